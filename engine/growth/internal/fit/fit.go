// Package fit decides which class a cost grows by.
//
// Each class is fitted to the relative error with an intercept, and with a lower-order term
// where that earns its place. A class is named only if every other is ruled out.
package fit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// Doubt is why no class is named.
type Doubt string

// The doubts.
const (
	Decided    Doubt = ""
	ZeroCost   Doubt = "zero-cost"
	FewSizes   Doubt = "few-sizes"
	Narrow     Doubt = "narrow-range"
	Close      Doubt = "close"
	NoFit      Doubt = "no-fit"
	RisingTail Doubt = "rising-tail"
)

const (
	fewestSizes = 4
	// leastSpan is the least ratio of the largest size to the smallest. Exponentials need less.
	leastSpan = 8
	// mostScatter is the relative error beyond which a curve is no description of the data.
	mostScatter = 0.5
)

// Options say what is fitted.
type Options struct {
	// Extra classes are tried beside the standard ones.
	Extra []Class
	// Timed says that the costs are times, which drift with caches and clocks.
	Timed bool
	// ZeroIsReal says that a cost of 0 at every size is a result, and no counter that was forgotten.
	ZeroIsReal bool
}

// Match is how well one class does.
type Match struct {
	Class   Class
	Formula string
	// Error is the root mean square of the relative error, and Behind is the score less the best one.
	Error, Behind float64
	Plausible     bool
	// Fitted has the curve's value for each of the result's points.
	Fitted []float64
}

// Result is what the samples say.
type Result struct {
	Doubt Doubt
	// Exact says that the best curve gives the costs to within their rounding.
	Exact bool
	// Points are those that were fitted, and Matches are the best first.
	Points   []Point
	Matches  []Match
	Exponent Interval
	Notes    []string

	data *data
	// scatter is the error of the closest curve, be it of a class or a free power.
	scatter float64
}

// Samples fits samples, which have passed [Sample.Check].
func Samples(samples []Sample, options Options) *Result {
	all := slices.DeleteFunc(gather(samples), func(p Point) bool { return p.N == 0 })
	points := slices.DeleteFunc(slices.Clone(all), func(p Point) bool { return p.Cost == 0 })
	if len(all) == 0 || all[len(all)-1].Cost == 0 {
		return withoutCost(all, options.ZeroIsReal && len(points) == 0)
	}
	var notes []string
	if zeros := len(all) - len(points); zeros > 0 {
		notes = append(notes, fmt.Sprintf("Left out: %s with a cost of 0, which has no relative error.", finding.Plural(int64(zeros), "size")))
	}
	if len(points) > mostPoints {
		notes = append(notes, fmt.Sprintf("The %s sizes were thinned, evenly in log n.", finding.Count(int64(len(points)))))
	}
	points = thin(points)
	classes := Standard()
	for _, c := range options.Extra {
		at := slices.IndexFunc(classes[1:], func(s Class) bool { return compare(s, c, points[len(points)-1].N) > 0 })
		if at < 0 {
			at = len(classes) - 1
		}
		classes = slices.Insert(classes, at+1, c)
	}
	r := decide(points, classes, options.Timed)
	// Small inputs often take another path, or fit in a cache. The class is a matter of the large ones.
	const fewestUpper, upperSpan, closer = 6, 30, 3
	if upper := points[len(points)/3:]; len(upper) >= fewestUpper && !r.Exact && r.scatter > closer*r.data.floor && upper[len(upper)-1].N >= upperSpan*upper[0].N {
		if u := decide(upper, classes, options.Timed); u.Doubt == Decided && closer*u.Matches[0].Error < r.scatter {
			r = u
			notes = append(notes, fmt.Sprintf("Left out: the sizes below %s, which follow another curve.", Amount(upper[0].N)))
		}
	}
	r.Notes = append(notes, r.Notes...)
	return r
}

func withoutCost(points []Point, zeroIsReal bool) *Result {
	r := &Result{Doubt: ZeroCost, Points: thin(points), Exponent: Interval{math.NaN(), math.NaN(), math.NaN()}}
	switch {
	case len(points) == 0 || zeroIsReal && len(points) < fewestSizes:
		r.Doubt = FewSizes
	case zeroIsReal:
		r.Doubt, r.Exact, r.Exponent = Decided, true, Interval{}
		r.Matches = []Match{{Class: Standard()[0], Formula: "0", Plausible: true, Fitted: make([]float64, len(r.Points))}}
	}
	return r
}

func decide(points []Point, classes []Class, timed bool) *Result {
	d := newData(points, timed)
	r := &Result{Points: points, data: d, Doubt: FewSizes}
	if len(points) < 3 {
		r.Exponent = d.slope(0, Class{}, 0)
		return r
	}
	terms := d.terms(classes)
	ranked, independent := d.rank(classes, terms)
	if len(ranked) == 0 { // the costs span more than float64 can divide
		r.Doubt, r.Exponent = NoFit, d.slope(0, Class{}, 0)
		return r
	}
	p, free := d.freePower()
	best, bar := ranked[0], ranked[0].score+lead
	r.scatter = math.Sqrt(min(free.misfit, best.misfit))
	// Between classes, a pure power can be matched very closely by three of them.
	purePower := free.misfit < 1e-11 && best.misfit > 1e-8 && math.Abs(2*p-math.Round(2*p)) > 1e-3

	exact, isExact := d.formula(classes, terms)
	stepped := false
	if !isExact {
		exact, stepped = d.formulaBeforeStep(classes, terms)
	}
	if (isExact || stepped) && !purePower {
		best = exact
	} else {
		isExact, stepped = false, false
	}
	switch {
	case len(points) < fewestSizes:
	case d.span() < leastSpan && (!best.class.steep(d.n[d.last()]) || slices.Max(d.cost) < leastSpan*leastSpan*slices.Min(d.cost)):
		r.Doubt = Narrow
	case isExact || stepped:
		r.Doubt, r.Exact, bar = Decided, isExact, math.Inf(-1)
		exact.score = min(d.score(exact.curve, independent), ranked[0].score)
		ranked = slices.Insert(slices.DeleteFunc(ranked, func(e entry) bool { return e.class.Name == exact.class.Name }), 0, exact)
		if stepped {
			r.Notes = append(r.Notes, "The formula is exact but for the largest size, which is taken to be on another step.")
		}
	case purePower, best.misfit > mostScatter*mostScatter, d.score(free, independent)+growthPrice+termPrice+lead/2 < best.score:
		r.Doubt, bar = NoFit, math.Inf(-1)
	case d.risesAtEnd(best):
		r.Doubt = RisingTail
	default:
		r.Doubt = Decided
	}
	r.list(ranked, bar)
	if r.Doubt == Decided && !isExact && !stepped {
		r.challenge(best, classes, terms, independent)
	}
	if r.Exponent = d.exponent(p, free); best.class.constant() {
		r.Exponent = d.slope(0, Class{}, 0)
	}
	return r
}

// list fills in the matches. Those with a score below bar are plausible.
func (r *Result) list(ranked []entry, bar float64) {
	for i, e := range ranked {
		m := Match{Class: e.class, Formula: r.data.spell(e.curve), Error: math.Sqrt(e.misfit), Behind: e.score - ranked[0].score}
		m.Plausible = e.score < bar || i == 0 && r.Doubt == Decided
		for j := range r.Points {
			m.Fitted = append(m.Fitted, e.at(j))
		}
		r.Matches = append(r.Matches, m)
	}
}

// challenge withdraws a decision that is close, or that rests on too little.
func (r *Result) challenge(best entry, classes []Class, terms map[string]term, independent float64) {
	d, rival := r.data, ""
	switch {
	case d.timed && best.faint && len(best.terms) > 2:
		rival = best.terms[1].name // caches add as much
	case best.strained && len(d.n) > fewestSizes:
		if without, _ := d.first(d.last()).rank(classes, terms); len(without) > 0 {
			rival = without[0].class.Name // one point shouldn't decide
		}
	}
	isNoise := independent >= max(manySizes, float64(len(d.n))/2) // and no staircase
	for i := 1; i < len(r.Matches); i++ {
		m := &r.Matches[i]
		hidden := isNoise && m.Behind < hiddenLead && slices.Contains(m.Class.lower, best.class.Name) && m.Class.power == best.class.power
		if m.Plausible || m.Class.Name == rival || hidden {
			r.Doubt, m.Plausible = Close, true
		}
	}
}

// risesAtEnd reports that the largest cost is far above where the smaller sizes lead. A fit to
// them all would take that for noise, though it may be where a faster class begins.
func (d *data) risesAtEnd(e entry) bool {
	const leastRise, deviations = 0.4, 6
	for _, left := range []int{1, 2, len(d.n) / 3} {
		count := len(d.n) - left
		if count < len(e.terms)+2 {
			continue
		}
		part := d.first(count)
		c := part.fit(e.terms)
		// A leading term that hasn't yet shown itself can't be extrapolated.
		if c.factors[0]*c.terms[0].values[count-1] < plainShare*c.at(count-1) && e.strained {
			continue
		}
		scatter := math.Sqrt(c.misfit * float64(count) / float64(count-len(e.terms)))
		if d.residual(c, d.last()) > max(leastRise, deviations*scatter) {
			return true
		}
	}
	return false
}

// spell writes a curve as a formula, without the terms that are too small to matter at any size.
func (d *data) spell(c curve) string {
	var text strings.Builder
	for j, t := range c.terms {
		matters := j == 0
		for i, cost := range d.cost {
			matters = matters || math.Abs(c.factors[j]*t.values[i]) > 1e-5*cost
		}
		switch {
		case !matters:
			continue
		case c.factors[j] < 0:
			text.WriteString(" - ")
		case j > 0:
			text.WriteString(" + ")
		}
		switch number := finding.Short(math.Abs(c.factors[j]), 3); {
		case t.name == "":
			text.WriteString(number)
		case number == "1":
			text.WriteString(t.name)
		case t.name[0] >= '0' && t.name[0] <= '9':
			text.WriteString(number + " × " + t.name)
		default:
			text.WriteString(number + " " + t.name)
		}
	}
	return text.String()
}

// Amount formats a whole size or cost in full, and any other briefly.
func Amount(x float64) string {
	if x == math.Trunc(x) && math.Abs(x) < 1e15 {
		return finding.Count(int64(x))
	}
	return finding.Short(x, 4)
}
