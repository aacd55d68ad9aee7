package special

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

// Expm1 is e^x − 1.
func (m Math) Expm1(x ir.Value) ir.Value {
	power := m.Exp(x)
	near := m.Add(x, m.Mul(m.Mul(x, x), m.polynomial(x, expm1Series[:])))
	return m.derived(m.Select(m.below(m.Abs(x), 0.7), near, m.Shift(power, -1)), x, func() ir.Value { return power })
}

// Log2 is the logarithm to base 2.
func (m Math) Log2(x ir.Value) ir.Value { return m.logTo(2, math.Log2E, x) }

// Log10 is the logarithm to base 10.
func (m Math) Log10(x ir.Value) ir.Value { return m.logTo(10, math.Log10E, x) }

// logTo is exact on data that is a power of the base, where a floor often follows.
func (m Math) logTo(base, factor float64, x ir.Value) ir.Value {
	value := m.Scale(factor, m.Log(x))
	if estimate, constant := m.Constant(value); constant && math.Abs(estimate-math.Round(estimate)) < 1e-9 {
		whole := m.Round(value)
		return m.Select(m.Equal(m.Pow(m.Literal(base), whole), x), whole, value)
	}
	return value
}

// Pow is x^y.
func (m Math) Pow(x, y ir.Value) ir.Value {
	if n, constant := m.Constant(y); constant {
		const mostVarying, mostConstant = 64, 1000
		switch {
		case n == 0.5:
			return m.Sqrt(x)
		case n == math.Trunc(n) && (math.Abs(n) <= mostVarying || math.Abs(n) <= mostConstant && !m.Varies(x)):
			return m.wholePower(x, int(n))
		}
	}
	zero, one := m.Literal(0), m.Literal(1)
	log := m.Log(m.Abs(x))
	size := m.Exp(m.Select(m.is(x, 1), zero, m.Mul(y, log)))
	ofNegative := m.Select(m.Equal(m.Floor(y), y), m.Select(m.isOdd(y), m.Neg(size), size), m.Literal(math.NaN()))
	value := m.Select(y, m.Select(m.below(x, 0), ofNegative, size), one)
	// At x = 0 the usual formulas give 0/0 and 0 × ∞.
	return m.derived2(value, x, y, m.Select(x, m.Div(m.Mul(y, value), x), m.is(y, 1)), m.Select(x, m.Mul(value, log), zero))
}

func (m Math) wholePower(x ir.Value, n int) ir.Value {
	switch {
	case n < 0:
		return m.Inv(m.wholePower(x, -n))
	case n == 0:
		return m.Literal(1)
	case n%2 == 1:
		return m.Mul(m.wholePower(x, n-1), x)
	}
	return m.Square(m.wholePower(x, n/2))
}

// Cbrt is the cube root.
func (m Math) Cbrt(x ir.Value) ir.Value {
	size := m.Abs(x)
	guess := m.Exp(m.Scale(1.0/3, m.Log(size)))
	root := m.Add(guess, m.Scale(1.0/3, m.Sub(m.Div(size, m.Mul(guess, guess)), guess)))
	value := m.Select(m.Equal(root, root), m.signed(root, x), x)
	return m.derived(value, x, func() ir.Value { return m.Inv(m.Scale(3, m.Mul(value, value))) })
}

// Hypot is √(x² + y²), without overflow on the way.
func (m Math) Hypot(x, y ir.Value) ir.Value {
	high, low, _ := m.sorted(m.Abs(x), m.Abs(y))
	ratio := m.Select(m.Equal(low, high), m.Literal(1), m.Div(low, high))
	value := m.Mul(high, m.Sqrt(m.Shift(m.Mul(ratio, ratio), 1)))
	return m.derived2(value, x, y, m.Div(x, value), m.Div(y, value))
}

// sorted orders x and y, and keeps a NaN as one of the two.
func (m Math) sorted(x, y ir.Value) (high, low, swapped ir.Value) {
	swapped = m.Less(x, y)
	return m.Select(swapped, y, x), m.Select(swapped, x, y), swapped
}

// Sinh is the hyperbolic sine.
func (m Math) Sinh(x ir.Value) ir.Value {
	size := m.Abs(x)
	grown := m.Expm1(size)
	near := m.Scale(0.5, m.Add(grown, m.Div(grown, m.Shift(grown, 1))))
	value := m.signed(m.Select(m.below(size, 700), near, m.halfExp(size)), x)
	return m.derived(value, x, func() ir.Value { return m.cosh(size) })
}

// Cosh is the hyperbolic cosine.
func (m Math) Cosh(x ir.Value) ir.Value {
	return m.derived(m.cosh(m.Abs(x)), x, func() ir.Value { return m.Sinh(x) })
}

func (m Math) cosh(size ir.Value) ir.Value {
	power := m.Exp(size)
	return m.Select(m.below(size, 700), m.Scale(0.5, m.Add(power, m.Inv(power))), m.halfExp(size))
}

// halfExp is e^x / 2, which overflows later than e^x.
func (m Math) halfExp(x ir.Value) ir.Value {
	root := m.Exp(m.Scale(0.5, x))
	return m.Mul(m.Scale(0.5, root), root)
}

// Tanh is the hyperbolic tangent.
func (m Math) Tanh(x ir.Value) ir.Value {
	exponent := m.Scale(-2, m.Abs(x))
	shrunk := m.Expm1(exponent)
	sum := m.Shift(shrunk, 2)
	return m.derived(m.signed(m.Div(m.Abs(shrunk), sum), x), x, func() ir.Value {
		return m.Div(m.Scale(4, m.Exp(exponent)), m.Mul(sum, sum))
	})
}

// huge is where 1 no longer counts beside x².
const huge = 1e9

// Asinh is the inverse hyperbolic sine.
func (m Math) Asinh(x ir.Value) ir.Value {
	size, square := m.Abs(x), m.Mul(x, x)
	root, moderate := m.Sqrt(m.Shift(square, 1)), m.below(size, huge)
	near := m.Log1p(m.Add(size, m.Div(square, m.Shift(root, 1))))
	value := m.signed(m.Select(moderate, near, m.Shift(m.Log(size), math.Ln2)), x)
	return m.derived(value, x, func() ir.Value { return m.Inv(m.Select(moderate, root, size)) })
}

// Acosh is the inverse hyperbolic cosine.
func (m Math) Acosh(x ir.Value) ir.Value {
	excess := m.Shift(x, -1)
	root := m.Mul(m.Sqrt(excess), m.Sqrt(m.Shift(x, 1)))
	value := m.Select(m.below(x, huge), m.Log1p(m.Add(excess, root)), m.Shift(m.Log(x), math.Ln2))
	return m.derived(value, x, func() ir.Value { return m.Inv(root) })
}

// Atanh is the inverse hyperbolic tangent.
func (m Math) Atanh(x ir.Value) ir.Value {
	value := m.Scale(0.5, m.Sub(m.Log1p(x), m.Log1m(x)))
	return m.derived(value, x, func() ir.Value { return m.Inv(m.oneMinusSquare(x)) })
}

func (m Math) oneMinusSquare(x ir.Value) ir.Value { return m.Mul(m.Complement(x), m.Shift(x, 1)) }
