// Package density traces Stan's distributions.
package density

import (
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/special"
	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

// Form is the kind of value that an argument takes.
type Form uint8

// The forms.
const (
	// Reals is a real, a vector, a row vector or an array of reals, and Ints an int or an array of them.
	Reals Form = iota
	Ints
	// Vector is one vector, and Vectors a vector or a row vector, or an array of either.
	Vector
	Vectors
	// Design is a matrix with a row for each outcome, or one row vector for all.
	Design
)

// Argument describes one argument of a distribution. The first is the outcome.
type Argument struct {
	Name   string
	Form   Form
	domain *trace.Domain
}

// Distribution is a family of distributions.
type Distribution struct {
	Name      string
	Arguments []Argument
	terms     func(*evaluation)
	// logTail, if there is one, is the logarithm of the probability below an outcome, or above it.
	logTail func(t *trace.Tracer, x []ir.Value, above bool) ir.Value
}

// Discrete says that the distribution has a mass function.
func (d *Distribution) Discrete() bool { return d.Arguments[0].Form == Ints }

// Find looks up a distribution by name, and gives nil if there is none.
func Find(name string) *Distribution {
	all := All()
	if i := slices.IndexFunc(all, func(d *Distribution) bool { return d.Name == name }); i >= 0 {
		return all[i]
	}
	return nil
}

// evaluation is one use of a distribution.
type evaluation struct {
	*trace.Tracer
	name string
	args []trace.Tensor
	// count is the number of outcomes.
	count         int
	dropConstants bool
	terms         []ir.Value
}

// Terms gives values that add up to the log density. Those that a loop is least
// likely to change come first, so that their partial sums are hoisted too.
func (d *Distribution) Terms(t *trace.Tracer, args []trace.Tensor, dropConstants bool) []ir.Value {
	e := d.start(t, args)
	if e.dropConstants = dropConstants; e.count > 0 {
		d.terms(e)
	}
	return e.terms
}

// start checks the arguments.
func (d *Distribution) start(t *trace.Tracer, args []trace.Tensor) *evaluation {
	e, first := &evaluation{Tracer: t, name: d.Name, args: args, count: 1}, -1
	for i, x := range args {
		argument := &d.Arguments[i]
		t.Spend(t.Position(), len(x.Cells))
		t.Within(x, argument.domain, d.Name, argument.Name)
		switch {
		case argument.Form > Ints || x.IsScalar():
		case first < 0:
			first, e.count = i, len(x.Cells)
		case len(x.Cells) != e.count:
			t.Fail("%s: %s has size %d, but %s has size %d", d.Name, d.Arguments[first].Name, e.count, argument.Name, len(x.Cells))
		}
	}
	return e
}

// keeps reports whether a term that depends on these arguments is needed.
func (e *evaluation) keeps(args ...trace.Tensor) bool {
	return !e.dropConstants || slices.ContainsFunc(args, func(x trace.Tensor) bool { return e.AnyVaries(x.Cells) })
}

// width is 1 if all these arguments are scalars, and otherwise the count of outcomes.
func (e *evaluation) width(args ...trace.Tensor) int {
	if anyContainer(args) {
		return e.count
	}
	return 1
}

func anyContainer(args []trace.Tensor) bool {
	return slices.ContainsFunc(args, func(x trace.Tensor) bool { return !x.IsScalar() })
}

// column computes something of each outcome, or once if it depends only on scalars.
func (e *evaluation) column(element func(i int) ir.Value, dependsOn ...trace.Tensor) trace.Tensor {
	cells := e.Each(e.width(dependsOn...), element)
	if len(cells) == 1 {
		return trace.Tensor{Cells: cells}
	}
	return trace.Vector(cells)
}

// total adds something up over the outcomes.
func (e *evaluation) total(element func(i int) ir.Value, dependsOn ...trace.Tensor) ir.Value {
	width := e.width(dependsOn...)
	return e.Scale(float64(e.count/width), e.Total(e.Each(width, element)))
}

// add and subtract count a term for each outcome, unless it is a constant to be dropped.
func (e *evaluation) add(element func(i int) ir.Value, dependsOn ...trace.Tensor) {
	if e.keeps(dependsOn...) {
		e.terms = append(e.terms, e.total(element, dependsOn...))
	}
}

func (e *evaluation) subtract(element func(i int) ir.Value, dependsOn ...trace.Tensor) {
	if e.keeps(dependsOn...) {
		e.terms = append(e.terms, e.Neg(e.total(element, dependsOn...)))
	}
}

// addProduct counts factor × element for each outcome, with a scalar factor outside the sum.
func (e *evaluation) addProduct(factor trace.Tensor, element func(i int) ir.Value, dependsOn ...trace.Tensor) {
	switch all := append([]trace.Tensor{factor}, dependsOn...); {
	case !factor.IsScalar():
		e.add(func(i int) ir.Value { return e.Mul(factor.Cells[i], element(i)) }, all...)
	case e.keeps(all...):
		e.terms = append(e.terms, e.Mul(factor.Cells[0], e.total(element, dependsOn...)))
	}
}

func (e *evaluation) addConstant(c float64) {
	if !e.dropConstants {
		e.terms = append(e.terms, e.Literal(float64(c*float64(e.count))))
	}
}

func (e *evaluation) subtractLog(x trace.Tensor) { e.subtract(e.of(e.Log, x), x) }

// of is a function of each element of x.
func (e *evaluation) of(f func(ir.Value) ir.Value, x trace.Tensor) func(int) ir.Value {
	return func(i int) ir.Value { return f(x.At(i)) }
}

func (e *evaluation) negated(x trace.Tensor) trace.Tensor { return e.column(e.of(e.Neg, x), x) }

func (e *evaluation) shifted(x trace.Tensor, c float64) trace.Tensor {
	return e.column(func(i int) ir.Value { return e.Shift(x.At(i), c) }, x)
}

var logGamma = trace.Costly{Build: special.Math.LogGammaPositive}

func (e *evaluation) logGamma(x ir.Value) ir.Value { return e.Once(&logGamma, x) }

// times is weight × log, and 0 where a constant weight is, even if log is −∞.
func (e *evaluation) times(weight, log ir.Value) ir.Value {
	if e.Varies(weight) {
		return e.Mul(weight, log)
	}
	return e.Select(weight, e.Mul(weight, log), e.Literal(0))
}

// supported is value where inside holds, and otherwise the logarithm of 0.
func (e *evaluation) supported(inside, value ir.Value) ir.Value {
	return e.Select(inside, value, e.Literal(math.Inf(-1)))
}
