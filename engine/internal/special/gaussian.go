package special

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

const invSqrtTwoPi = 1 / (math.Sqrt2 * math.SqrtPi)

// bell is e^(−c x²) for x ≥ 0 and c a power of two. Rounding x² would cost x²
// ULPs, so x is split into a part that squares exactly, and the rest.
func (m Math) bell(c float64, x ir.Value) ir.Value {
	const grid, vanished = 1 << 20, 40
	x = m.Smaller(x, m.Literal(vanished))
	coarse := m.Scale(1.0/grid, m.Floor(m.Scale(grid, x)))
	return m.Mul(m.Exp(m.Scale(-c, m.Mul(coarse, coarse))), m.Exp(m.Scale(-c, m.Mul(m.Sub(x, coarse), m.Add(x, coarse)))))
}

// scaledErfc is e^(x²) erfc(x), for x ≥ 0.
func (m Math) scaledErfc(x ir.Value) ir.Value {
	x = m.Smaller(x, m.Literal(1e300))
	return m.Div(m.polynomial(m.Div(m.Shift(x, -3), m.Shift(x, 3)), erfcSeries[:]), m.Shift(m.Add(x, x), 1))
}

// Erf is the error function.
func (m Math) Erf(x ir.Value) ir.Value {
	size := m.Abs(x)
	bell := m.bell(1, size)
	far := m.signed(m.Complement(m.Mul(bell, m.scaledErfc(size))), x)
	value := m.Select(m.below(size, 1), m.Mul(x, m.polynomial(m.Mul(x, x), erfSeries[:])), far)
	return m.derived(value, x, func() ir.Value { return m.Scale(2/math.SqrtPi, bell) })
}

// Erfc is 1 − erf(x).
func (m Math) Erfc(x ir.Value) ir.Value {
	size := m.Abs(x)
	bell := m.bell(1, size)
	tail := m.Mul(bell, m.scaledErfc(size))
	value := m.Select(m.below(x, 0), m.Sub(m.Literal(2), tail), tail)
	return m.derived(value, x, func() ir.Value { return m.Scale(-2/math.SqrtPi, bell) })
}

// normalTail gives Φ(−|x|) as the product of e^(−x²/2) and a ratio.
func (m Math) normalTail(x ir.Value) (bell, ratio ir.Value) {
	size := m.Abs(x)
	return m.bell(0.5, size), m.Scale(0.5, m.scaledErfc(m.Scale(1/math.Sqrt2, size)))
}

// Phi is the standard normal distribution function.
func (m Math) Phi(x ir.Value) ir.Value {
	bell, ratio := m.normalTail(x)
	tail := m.Mul(bell, ratio)
	return m.derived(m.Select(m.below(x, 0), tail, m.Complement(tail)), x, func() ir.Value { return m.Scale(invSqrtTwoPi, bell) })
}

// LogPhi is log Φ(x), which stays finite far into the lower tail.
func (m Math) LogPhi(x ir.Value) ir.Value {
	bell, ratio := m.normalTail(x)
	tail, negative := m.Mul(bell, ratio), m.below(x, 0)
	value := m.Select(negative, m.Sub(m.Log(ratio), m.Scale(0.5, m.Mul(x, x))), m.Log1m(tail))
	return m.derived(value, x, func() ir.Value {
		return m.Scale(invSqrtTwoPi, m.Select(negative, m.Inv(ratio), m.Div(bell, m.Complement(tail))))
	})
}
