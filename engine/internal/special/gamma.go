package special

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

// HalfLogTwoPi is log(2π) / 2, and LogPi is log(π).
const (
	HalfLogTwoPi = 0.91893853320467274178032973640562
	LogPi        = 1.1447298858494001741434273513531
)

// The asymptotic series hold from seriesShift on. The log-gamma function uses its own from stirlingFrom.
const (
	seriesShift  = 6
	stirlingFrom = 6.5
)

// LogGammaPositive is log Γ(x) for x ≥ 0. It is cheaper than [Math.LogGamma].
func (m Math) LogGammaPositive(x ir.Value) ir.Value {
	return m.derived(m.logGamma(x), x, func() ir.Value { return m.digamma(x) })
}

func (m Math) logGamma(x ir.Value) ir.Value {
	// Γ(x) is Γ(2 + offset) times factors above 2.5, and divided by factors below 1.5.
	offset, product := m.Sub(x, m.Round(x)), m.Literal(1)
	for k := 1.0; k+1.5 < stirlingFrom; k++ {
		product = m.Select(m.below(x, k+1.5), product, m.Mul(product, m.Shift(x, -k)))
	}
	low := m.below(x, 1.5)
	divisor := m.Select(m.below(x, 0.5), m.Add(x, m.Mul(x, x)), x)
	moderate := m.below(x, stirlingFrom)
	log := m.Log(m.Select(low, divisor, m.Select(moderate, product, x)))
	near := m.Add(m.Mul(offset, m.polynomial(offset, logGammaSeries[:])), m.Select(low, m.Neg(log), log))
	far := m.Add(m.Mul(m.Shift(x, -0.5), m.Shift(log, -1)), m.Shift(m.stirlingTail(x), HalfLogTwoPi-0.5))
	return m.Select(moderate, near, far)
}

// stirlingTail is what Stirling's formula lacks of log Γ(x).
func (m Math) stirlingTail(x ir.Value) ir.Value {
	inverse := m.Inv(x)
	return m.Mul(inverse, m.polynomial(m.Mul(inverse, inverse), stirlingSeries[:]))
}

// digammaTail is ψ(x) − log(x), for large x.
func (m Math) digammaTail(x ir.Value) ir.Value {
	inverse := m.Inv(x)
	return m.Mul(inverse, m.Shift(m.Mul(inverse, m.polynomial(m.Mul(inverse, inverse), digammaSeries[:])), -0.5))
}

func (m Math) digamma(x ir.Value) ir.Value {
	shifted := m.Shift(x, seriesShift)
	sum := m.digammaTail(shifted)
	for k := seriesShift - 1.0; k >= 0; k-- {
		sum = m.Sub(sum, m.Inv(m.Shift(x, k)))
	}
	return m.Add(m.Log(shifted), sum)
}

func (m Math) trigamma(x ir.Value) ir.Value {
	inverse := m.Inv(m.Shift(x, seriesShift))
	square := m.Mul(inverse, inverse)
	sum := m.Add(inverse, m.Mul(square, m.Shift(m.Mul(inverse, m.polynomial(square, trigammaSeries[:])), 0.5)))
	for k := seriesShift - 1.0; k >= 0; k-- {
		term := m.Inv(m.Shift(x, k))
		sum = m.Add(sum, m.Mul(term, term))
	}
	return sum
}

// reflection holds what the reflection formulas need, which carry a function from 1 − x to a negative x.
type reflection struct {
	negative, argument, sin, cos ir.Value
}

func (m Math) reflect(x ir.Value) reflection {
	if value, constant := m.Constant(x); constant && value >= 0 {
		return reflection{m.Literal(0), x, m.Literal(1), m.Literal(1)}
	}
	negative := m.below(x, 0)
	sin, cos := m.sinCosPi(x)
	return reflection{negative, m.Select(negative, m.Complement(x), x), sin, cos}
}

func (m Math) reflectedDigamma(r reflection) ir.Value {
	direct := m.digamma(r.argument)
	return m.Select(r.negative, m.Sub(direct, m.Scale(math.Pi, m.Div(r.cos, r.sin))), direct)
}

// LogGamma is log |Γ(x)|.
func (m Math) LogGamma(x ir.Value) ir.Value {
	r := m.reflect(x)
	direct := m.logGamma(r.argument)
	value := m.Select(r.negative, m.Sub(m.Sub(m.Literal(LogPi), m.Log(m.Abs(r.sin))), direct), direct)
	return m.derived(value, x, func() ir.Value { return m.reflectedDigamma(r) })
}

// Gamma is Γ(x).
func (m Math) Gamma(x ir.Value) ir.Value {
	r := m.reflect(x)
	size := m.Exp(m.LogGamma(x))
	value := m.Select(r.negative, m.Select(r.sin, m.signed(size, r.sin), m.Literal(math.NaN())), size)
	// Small factorials are exact.
	value = m.Select(m.Equal(m.Floor(x), x), m.Round(value), value)
	return m.derived(value, x, func() ir.Value { return m.Mul(value, m.reflectedDigamma(r)) })
}

// Digamma is the derivative of [Math.LogGamma], and NaN at its poles.
func (m Math) Digamma(x ir.Value) ir.Value {
	r := m.reflect(x)
	value := m.Select(m.Select(r.negative, r.sin, x), m.reflectedDigamma(r), m.Literal(math.NaN()))
	return m.derived(value, x, func() ir.Value {
		direct := m.trigamma(r.argument)
		return m.Select(r.negative, m.Sub(m.Div(m.Literal(math.Pi*math.Pi), m.Mul(r.sin, r.sin)), direct), direct)
	})
}

// LogRising is log Γ(x + n) − log Γ(x), for x > 0 and n ≥ 0. It stays accurate where x is far above n.
func (m Math) LogRising(x, n ir.Value) ir.Value {
	sum, moderate := m.Add(x, n), m.below(x, stirlingFrom)
	growth := m.Log1p(m.Div(n, x))
	far := m.Add(m.Mul(m.Shift(x, -0.5), growth), m.Mul(n, m.Shift(m.Log(sum), -1)))
	far = m.Add(far, m.Sub(m.stirlingTail(sum), m.stirlingTail(x)))
	value := m.Select(moderate, m.Sub(m.logGamma(sum), m.logGamma(x)), far)
	if !m.Varies(value) {
		return value
	}
	byN := m.digamma(sum)
	byX := m.Select(moderate, m.Sub(byN, m.digamma(x)), m.Add(growth, m.Sub(m.digammaTail(sum), m.digammaTail(x))))
	return m.derived2(value, x, n, byX, byN)
}

// LogBeta is log B(a, b), for a, b ≥ 0.
func (m Math) LogBeta(a, b ir.Value) ir.Value {
	high, low, _ := m.sorted(a, b)
	value := m.Sub(m.LogGammaPositive(low), m.LogRising(high, low))
	return m.Select(m.below(low, 0), m.Literal(math.NaN()), value)
}

// LogChoose is the logarithm of the binomial coefficient, for −1 ≤ k ≤ n + 1.
func (m Math) LogChoose(n, k ir.Value) ir.Value {
	high, low, _ := m.sorted(k, m.Sub(n, k))
	value := m.Sub(m.LogRising(m.Shift(high, 1), low), m.LogGammaPositive(m.Shift(low, 1)))
	return m.Select(m.below(low, -1), m.Literal(math.NaN()), value)
}
