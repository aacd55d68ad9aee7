package special

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

// largestAngle keeps the count of quarter turns below 2³⁰, so that its products with halfPiPieces are exact.
const largestAngle = 1e9

// sinCos gives NaN beyond largestAngle, where it could not be right.
func (m Math) sinCos(x ir.Value) (sin, cos ir.Value) {
	quarters := m.Floor(m.Shift(m.Scale(2/math.Pi, x), 0.5))
	rest := m.Select(m.LessEqual(m.Abs(x), m.Literal(largestAngle)), x, m.Literal(math.NaN()))
	for _, piece := range halfPiPieces {
		rest = m.Sub(rest, m.Scale(piece, quarters))
	}
	return m.turned(rest, quarters)
}

// sinCosPi is the sine and cosine of πx.
func (m Math) sinCosPi(x ir.Value) (sin, cos ir.Value) {
	quarters := m.Round(m.Add(x, x))
	return m.turned(m.Scale(math.Pi, m.Sub(x, m.Scale(0.5, quarters))), quarters)
}

// turned is the sine and cosine of a small angle plus some quarter turns.
func (m Math) turned(angle, quarters ir.Value) (sin, cos ir.Value) {
	square := m.Mul(angle, angle)
	sin = m.Add(angle, m.Mul(m.Mul(angle, square), m.polynomial(square, sinSeries[:])))
	cos = m.Shift(m.Mul(square, m.polynomial(square, cosSeries[:])), 1)
	odd, opposite := m.isOdd(quarters), m.isOdd(m.Floor(m.Scale(0.5, quarters)))
	sin, cos = m.Select(odd, cos, sin), m.Select(odd, m.Neg(sin), cos)
	return m.Select(opposite, m.Neg(sin), sin), m.Select(opposite, m.Neg(cos), cos)
}

// Sin is the sine.
func (m Math) Sin(x ir.Value) ir.Value {
	sin, cos := m.sinCos(x)
	return m.derived(sin, x, func() ir.Value { return cos })
}

// Cos is the cosine.
func (m Math) Cos(x ir.Value) ir.Value {
	sin, cos := m.sinCos(x)
	return m.derived(cos, x, func() ir.Value { return m.Neg(sin) })
}

// Tan is the tangent.
func (m Math) Tan(x ir.Value) ir.Value {
	sin, cos := m.sinCos(x)
	return m.derived(m.Div(sin, cos), x, func() ir.Value { return m.Inv(m.Mul(cos, cos)) })
}

// angle is that of the point (x, y) in the first quadrant.
func (m Math) angle(y, x ir.Value) ir.Value {
	high, low, steep := m.sorted(x, y)
	// On the diagonal the quotient may be 0/0 or ∞/∞.
	ratio := m.Select(m.Equal(x, y), m.Less(m.Literal(0), x), m.Div(low, high))
	square := m.Mul(ratio, ratio)
	small := m.Add(ratio, m.Mul(m.Mul(ratio, square), m.polynomial(square, atanSeries[:])))
	return m.Select(steep, m.Sub(m.Literal(math.Pi/2), small), small)
}

// Atan is the inverse tangent.
func (m Math) Atan(x ir.Value) ir.Value {
	value := m.signed(m.angle(m.Abs(x), m.Literal(1)), x)
	return m.derived(value, x, func() ir.Value { return m.Inv(m.Shift(m.Mul(x, x), 1)) })
}

// Atan2 is the angle of the point (x, y). It takes −0 as 0.
func (m Math) Atan2(y, x ir.Value) ir.Value {
	acute := m.angle(m.Abs(y), m.Abs(x))
	value := m.signed(m.Select(m.below(x, 0), m.Sub(m.Literal(math.Pi), acute), acute), y)
	norm := m.Add(m.Mul(x, x), m.Mul(y, y))
	return m.derived2(value, y, x, m.Div(x, norm), m.Div(m.Neg(y), norm))
}

// Asin is the inverse sine.
func (m Math) Asin(x ir.Value) ir.Value {
	cos := m.Sqrt(m.oneMinusSquare(x))
	return m.derived(m.signed(m.angle(m.Abs(x), cos), x), x, func() ir.Value { return m.Inv(cos) })
}

// Acos is the inverse cosine.
func (m Math) Acos(x ir.Value) ir.Value {
	sin := m.Sqrt(m.oneMinusSquare(x))
	return m.derived(m.Atan2(sin, x), x, func() ir.Value { return m.Div(m.Literal(-1), sin) })
}
