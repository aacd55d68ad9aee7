package special

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

// decay is e^−|x|, which can't overflow.
func (m Math) decay(x ir.Value) ir.Value { return m.Exp(m.Neg(m.Abs(x))) }

// shares divides 1 in the ratio of 1 to odds.
func (m Math) shares(odds ir.Value) (major, minor ir.Value) {
	major = m.Inv(m.Shift(odds, 1))
	return major, m.Mul(odds, major)
}

// InvLogit is 1 / (1 + e^−x).
func (m Math) InvLogit(x ir.Value) ir.Value {
	major, minor := m.shares(m.decay(x))
	return m.derived(m.Select(m.below(x, 0), minor, major), x, func() ir.Value { return m.Mul(major, minor) })
}

// Logit is log(p / (1 − p)).
func (m Math) Logit(p ir.Value) ir.Value {
	rest := m.Complement(p)
	value := m.Select(m.below(p, 0.25), m.Log(m.Div(p, rest)), m.Log1p(m.Div(m.Shift(m.Add(p, p), -1), rest)))
	return m.derived(value, p, func() ir.Value { return m.Inv(m.Mul(p, rest)) })
}

// Log1pExp is log(1 + e^x).
func (m Math) Log1pExp(x ir.Value) ir.Value {
	decay, negative := m.decay(x), m.below(x, 0)
	return m.derived(m.Add(m.Select(negative, m.Literal(0), x), m.Log1p(decay)), x, func() ir.Value {
		return m.Div(m.Select(negative, decay, m.Literal(1)), m.Shift(decay, 1))
	})
}

// LogInvLogit is log(InvLogit(x)).
func (m Math) LogInvLogit(x ir.Value) ir.Value {
	decay, negative := m.decay(x), m.below(x, 0)
	return m.derived(m.Sub(m.Select(negative, x, m.Literal(0)), m.Log1p(decay)), x, func() ir.Value {
		return m.Div(m.Select(negative, m.Literal(1), decay), m.Shift(decay, 1))
	})
}

// LogLogistic is the logarithm of the derivative of InvLogit.
func (m Math) LogLogistic(x ir.Value) ir.Value {
	decay := m.decay(x)
	return m.derived(m.Sub(m.Scale(-2, m.Log1p(decay)), m.Abs(x)), x, func() ir.Value {
		return m.signed(m.Div(m.Shift(decay, -1), m.Shift(decay, 1)), x)
	})
}

// Log1mExp is log(1 − e^x), after Mächler's "Accurately computing log(1 − exp(−|a|))".
func (m Math) Log1mExp(x ir.Value) ir.Value {
	power, shortfall := m.Exp(x), m.Expm1(x)
	value := m.Select(m.below(x, -math.Ln2), m.Log1m(power), m.Log(m.Neg(shortfall)))
	return m.derived(value, x, func() ir.Value { return m.Div(power, shortfall) })
}

// LogSumExp is log(e^x + e^y).
func (m Math) LogSumExp(x, y ir.Value) ir.Value {
	high, low, swapped := m.sorted(x, y)
	// Equal infinities have no difference.
	odds := m.Exp(m.Select(m.Equal(x, y), m.Literal(0), m.Sub(low, high)))
	value := m.Add(high, m.Log1p(odds))
	major, minor := m.shares(odds)
	return m.derived2(value, x, y, m.Select(swapped, minor, major), m.Select(swapped, major, minor))
}

// LogDiffExp is log(e^x − e^y).
func (m Math) LogDiffExp(x, y ir.Value) ir.Value {
	gap := m.Select(m.is(y, math.Inf(-1)), y, m.Sub(y, x))
	byX := m.Div(m.Literal(-1), m.Expm1(gap))
	return m.derived2(m.Add(x, m.Log1mExp(gap)), x, y, byX, m.Neg(m.Mul(byX, m.Exp(gap))))
}

// MultiplyLog is x log(y), and 0 where both are 0.
func (m Math) MultiplyLog(x, y ir.Value) ir.Value {
	zero, log := m.Literal(0), m.Log(y)
	either := m.Add(m.Abs(x), m.Abs(y))
	return m.derived2(m.Select(either, m.Mul(x, log), zero), x, y, m.Select(either, log, zero), m.Select(either, m.Div(x, y), zero))
}
