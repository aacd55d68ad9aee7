// Package special builds mathematical functions from the IR's primitives, so
// that every backend gets the same bits from them. Each is straight-line code,
// which makes the same operations for any varying operand, and has an analytic
// derivative. docs/stan.md states their errors.
package special

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

// Math adds functions to a builder.
type Math struct{ *ir.Builder }

// Varies reports whether x depends on the parameters.
func (m Math) Varies(x ir.Value) bool {
	_, constant := m.Constant(x)
	return !constant
}

// derived gives value, a function of x, the derivative that slope builds.
func (m Math) derived(value, x ir.Value, slope func() ir.Value) ir.Value {
	if !m.Varies(value) {
		return value
	}
	return m.Custom(value, []ir.Value{x}, []ir.Value{slope()})
}

// derived2 gives value, a function of x and y, its two partial derivatives.
func (m Math) derived2(value, x, y, byX, byY ir.Value) ir.Value {
	return m.Custom(value, []ir.Value{x, y}, []ir.Value{byX, byY})
}

func (m Math) polynomial(x ir.Value, coefficients []float64) ir.Value {
	sum := m.Literal(coefficients[0])
	for _, c := range coefficients[1:] {
		sum = m.Shift(m.Mul(sum, x), c)
	}
	return sum
}

func (m Math) below(x ir.Value, limit float64) ir.Value { return m.Less(x, m.Literal(limit)) }
func (m Math) is(x ir.Value, c float64) ir.Value        { return m.Equal(x, m.Literal(c)) }

// signed is size, negated where x is negative.
func (m Math) signed(size, x ir.Value) ir.Value { return m.Select(m.below(x, 0), m.Neg(size), size) }

// Exp is e^x.
func (m Math) Exp(x ir.Value) ir.Value { return m.Apply(ir.Exp, x) }

// Log is the natural logarithm.
func (m Math) Log(x ir.Value) ir.Value { return m.Apply(ir.Log, x) }

// Log1p is log(1 + x).
func (m Math) Log1p(x ir.Value) ir.Value { return m.Apply(ir.Log1p, x) }

// Log1m is log(1 − x).
func (m Math) Log1m(x ir.Value) ir.Value { return m.Log1p(m.Neg(x)) }

// Sqrt is the square root.
func (m Math) Sqrt(x ir.Value) ir.Value { return m.Apply(ir.Sqrt, x) }

// Abs is |x|.
func (m Math) Abs(x ir.Value) ir.Value { return m.Apply(ir.Abs, x) }

// Floor rounds down.
func (m Math) Floor(x ir.Value) ir.Value { return m.Apply(ir.Floor, x) }

// Less is 1 if x < y, and otherwise 0.
func (m Math) Less(x, y ir.Value) ir.Value { return m.Apply(ir.Less, x, y) }

// LessEqual is 1 if x ≤ y, and otherwise 0.
func (m Math) LessEqual(x, y ir.Value) ir.Value { return m.Apply(ir.LessEqual, x, y) }

// Equal is 1 if x = y, and otherwise 0.
func (m Math) Equal(x, y ir.Value) ir.Value { return m.Apply(ir.Equal, x, y) }

// Not is 1 if x is 0, and otherwise 0.
func (m Math) Not(x ir.Value) ir.Value { return m.is(x, 0) }

// IsInf is 1 if x is infinite, and otherwise 0.
func (m Math) IsInf(x ir.Value) ir.Value { return m.is(m.Abs(x), math.Inf(1)) }

// Shift is x + c.
func (m Math) Shift(x ir.Value, c float64) ir.Value { return m.Add(x, m.Literal(c)) }

// Scale is c × x.
func (m Math) Scale(c float64, x ir.Value) ir.Value { return m.Mul(m.Literal(c), x) }

// Complement is 1 − x.
func (m Math) Complement(x ir.Value) ir.Value { return m.Sub(m.Literal(1), x) }

// Inv is 1 / x.
func (m Math) Inv(x ir.Value) ir.Value { return m.Div(m.Literal(1), x) }

// Square is x².
func (m Math) Square(x ir.Value) ir.Value {
	return m.derived(m.Mul(x, x), x, func() ir.Value { return m.Add(x, x) })
}

// Ceil rounds up.
func (m Math) Ceil(x ir.Value) ir.Value { return m.Neg(m.Floor(m.Neg(x))) }

// Trunc rounds towards zero.
func (m Math) Trunc(x ir.Value) ir.Value { return m.signed(m.Floor(m.Abs(x)), x) }

// Round rounds to the nearest integer, and halves away from zero.
func (m Math) Round(x ir.Value) ir.Value {
	size := m.Abs(x)
	whole := m.Floor(size)
	return m.signed(m.Add(whole, m.LessEqual(m.Literal(0.5), m.Sub(size, whole))), x)
}

// Larger is y if x < y, and otherwise x.
func (m Math) Larger(x, y ir.Value) ir.Value { return m.Select(m.Less(x, y), y, x) }

// Smaller is y if y < x, and otherwise x.
func (m Math) Smaller(x, y ir.Value) ir.Value { return m.Select(m.Less(y, x), y, x) }

// Fmax is the larger operand, or the one that is not NaN.
func (m Math) Fmax(x, y ir.Value) ir.Value { return m.Select(m.Equal(x, x), m.Larger(x, y), y) }

// Fmin is the smaller operand, or the one that is not NaN.
func (m Math) Fmin(x, y ir.Value) ir.Value { return m.Select(m.Equal(x, x), m.Smaller(x, y), y) }

func (m Math) isOdd(whole ir.Value) ir.Value {
	half := m.Scale(0.5, whole)
	return m.Less(m.Floor(half), half)
}
