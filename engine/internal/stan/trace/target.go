package trace

import (
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

// collection holds terms by the site that made them, so that each site's are one regular sum.
type collection struct {
	indexOf map[ir.Site]int
	groups  []group
}

type group struct {
	site  ir.Site
	terms []ir.Value
}

func (c *collection) add(site ir.Site, term ir.Value) {
	i, found := c.indexOf[site]
	if !found {
		if c.indexOf == nil {
			c.indexOf = map[ir.Site]int{}
		}
		i, c.groups = len(c.groups), append(c.groups, group{site: site})
		c.indexOf[site] = i
	}
	c.groups[i].terms = append(c.groups[i].terms, term)
}

// sum adds up a collection. The terms of its small groups go straight into the last sum.
func (t *Tracer) sum(c *collection, s Spot) ir.Value {
	var varying, constant []ir.Value
	for _, g := range c.groups {
		terms := g.terms
		if t.enter(g.site); len(terms) > short {
			terms = []ir.Value{t.Total(terms)}
		}
		for _, term := range terms {
			if t.Varies(term) {
				varying = append(varying, term)
			} else {
				constant = append(constant, term)
			}
		}
	}
	t.Begin(s)
	if len(constant) > 0 {
		varying = append(varying, t.Sum(constant))
	}
	return t.Sum(varying)
}

// Increment adds a term to the log density, where the current path is taken.
func (t *Tracer) Increment(term ir.Value) {
	if x, constant := t.Constant(term); t.Strict && constant && !Finite.has(x) {
		t.Fail("this adds %v to the log density", x)
	}
	t.target.add(t.part(), t.Select(t.Path, term, t.Literal(0)))
}

// Require makes the log density −∞ where the current path is taken and holds is
// 0. If that is so for all parameters, it is an error, with the given message.
func (t *Tracer) Require(holds ir.Value, message func() string) {
	holds = t.Select(t.Path, holds, t.Literal(1))
	switch x, constant := t.Constant(holds); {
	case constant && x == 0:
		t.Fail("%s", message())
	case !constant && !t.checked[holds]:
		t.checked[holds] = true
		t.checks.add(t.part(), holds)
	}
}

// Density ends the run, and gives the log density and then its gradient. The
// checks stay out of the gradient, which means nothing where one fails.
func (t *Tracer) Density(target, checks Spot) []ir.Value {
	density := t.sum(&t.target, target)
	passed := t.Equal(t.sum(&t.checks, checks), t.Literal(float64(len(t.checked))))
	checked := t.Select(passed, density, t.Literal(math.Inf(-1)))
	return slices.Insert(t.Gradient(density), 0, checked)
}

// Domain is the values that an argument may have.
type Domain struct {
	// Words finish "it must be".
	Words     string
	Low, High float64
	// OpenLow and OpenHigh leave the ends out.
	OpenLow, OpenHigh bool
}

// The usual domains.
var (
	Number      = Domain{"a number", -infinity, infinity, false, false}
	Finite      = Domain{"finite", -infinity, infinity, true, true}
	Positive    = Domain{"positive and finite", 0, infinity, true, true}
	NonNegative = Domain{"at least 0", 0, infinity, false, false}
	Probability = Domain{"between 0 and 1", 0, 1, false, false}
)

var infinity = math.Inf(1)

func (d *Domain) has(x float64) bool {
	return (d.Low < x || d.Low == x && !d.OpenLow) && (x < d.High || x == d.High && !d.OpenHigh)
}

// Within requires each cell of x to be in a domain. Varying cells are compared
// with its finite ends only, since NaN and ∞ reach the log density by themselves.
func (t *Tracer) Within(x Tensor, d *Domain, function, argument string) {
	if !slices.ContainsFunc(x.Cells, func(v ir.Value) bool {
		value, constant := t.Constant(v)
		return constant && !d.has(value) || !constant && (d.Low > -infinity || d.High < infinity)
	}) {
		return
	}
	t.Each(len(x.Cells), func(i int) ir.Value {
		v := x.Cells[i]
		message := func() string {
			return function + ": " + ElementName(argument, x.Shape, i) + " is " + t.Show(v) + ", but must be " + d.Words
		}
		if value, constant := t.Constant(v); constant {
			if !d.has(value) {
				t.Require(t.Literal(0), message)
			}
			return v
		}
		if d.Low > -infinity {
			t.Require(t.ordered(t.Literal(d.Low), v, d.OpenLow), message)
		}
		if d.High < infinity {
			t.Require(t.ordered(v, t.Literal(d.High), d.OpenHigh), message)
		}
		return v
	})
}

func (t *Tracer) ordered(x, y ir.Value, strictly bool) ir.Value {
	if strictly {
		return t.Less(x, y)
	}
	return t.LessEqual(x, y)
}

// RequireSum requires cells to add up to a total, within Stan's tolerance.
func (t *Tracer) RequireSum(cells []ir.Value, total float64, name string) {
	const tolerance = 1e-8
	sum, want := t.Total(cells), t.Literal(total)
	t.Require(t.LessEqual(t.Abs(t.Sub(sum, want)), t.Literal(tolerance)), func() string {
		return name + " adds up to " + t.Show(sum) + ", but must add up to " + t.Show(want)
	})
}

// RequireOrder requires low ≤ high. Data that passes leaves no nodes behind.
func (t *Tracer) RequireOrder(low, high ir.Value, message func() string) {
	x, lowConstant := t.Constant(low)
	if y, highConstant := t.Constant(high); !lowConstant || !highConstant || !(x <= y) {
		t.Require(t.LessEqual(low, high), message)
	}
}
