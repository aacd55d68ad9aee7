package gpu

import (
	"math"
	"math/big"

	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/softfloat"
)

// The bounds, in ULPs.
const (
	divisionULPs    = 2.5
	inverseSqrtULPs = 2
)

// isSafeDivisor reports whether division's bound holds for a finite divisor of the
// magnitude y. That of f64 has the range of f32's, as nothing more is promised.
func isSafeDivisor(t softfloat.Type, y float64) bool {
	limit := 0x1p126
	if t == softfloat.F16 {
		limit = 0x1p14
	}
	return y == 0 || 1/limit <= y && y <= limit
}

// isNeighbour reports whether got is a nonzero float next to the exact result.
// Every bound allows that, and most results need no more thought.
func (k kernel) isNeighbour(in operands, got softfloat.Bits) bool {
	down, _ := k.function.Eval(softfloat.Mode{Rounding: softfloat.Min}, in[0], in[1], in[2])
	up, _ := k.function.Eval(softfloat.Mode{Rounding: softfloat.Max}, in[0], in[1], in[2])
	return (got == down || got == up) && k.function.Result.Class(got) != ieee.Zero
}

func (k kernel) permitsQuotient(in operands, got softfloat.Bits) bool {
	t := k.function.Result
	x, y := math.Abs(valueOf(t, in[0])), math.Abs(valueOf(t, in[1]))
	negative := t.Negative(in[0]) != t.Negative(in[1])
	flushable := t.Class(in[0]) == ieee.Subnormal
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return t.IsNaN(got)
	case math.IsInf(y, 0):
		return math.IsInf(x, 0) || got == t.Zero(negative) || flushable && t.Class(got) == ieee.Zero
	case !isSafeDivisor(t, y), y == 0 && (x == 0 || flushable):
		return true // no bound, or no exact result to have one from
	case y == 0 || math.IsInf(x, 0):
		return got == t.Infinity(negative) || !k.keepsSpecials()
	case x == 0 && t.Class(got) == ieee.Zero:
		return got == t.Zero(negative) || !k.keepsSpecials()
	case k.isNeighbour(in, got):
		return true
	}
	if negative {
		got = t.Negate(got)
	}
	return k.isNearQuotient(rational(x), rational(y), got) || flushable && k.isNearQuotient(new(big.Rat), rational(y), got)
}

// isNearQuotient reports whether got is within the bound of x/y, which is not negative.
func (k kernel) isNearQuotient(x, y *big.Rat, got softfloat.Bits) bool {
	floats, quotient := grid{k.function.Result}, exact{value: new(big.Rat).Quo(x, y)}
	bound := floats.ulps(divisionULPs, quotient)
	low, high := difference(quotient.value, bound), sum(quotient.value, bound)
	overflows := high.Cmp(floats.at(floats.largest())) > 0
	switch value := valueOf(floats.t, got); {
	case overflows && (!k.keepsSpecials() || value >= floats.value(floats.largest())):
		return true
	case !isFinite(floats.t, got):
		return false
	case value == 0:
		// Either the exact quotient or a permitted one may be subnormal, and flushed.
		smallestNormal := floats.smallestNormal()
		return quotient.cmp(floats.at(smallestNormal)) < 0 || low.Cmp(floats.at(smallestNormal-1)) <= 0
	default:
		return low.Cmp(rational(value)) <= 0 && rational(value).Cmp(high) <= 0
	}
}

// permitsRoot follows the formula 1/inversesqrt(a).
func (k kernel) permitsRoot(operand, got softfloat.Bits) bool {
	t := k.function.Result
	a := valueOf(t, operand)
	switch {
	case a == 0:
		return t.Class(got) == ieee.Zero
	case a < 0, k.isNeighbour(operands{operand}, got):
		return true
	}
	floats, inverse := grid{t}, exact{value: new(big.Rat).Inv(rational(a)), isRoot: true}
	least, most := floats.within(inverseSqrtULPs, inverse)
	if !isSafeDivisor(t, floats.value(least)) || !isSafeDivisor(t, floats.value(most)) {
		return true
	}
	// The extremes come from the extreme divisors, or from the one just under a
	// power of two, whose reciprocal has a larger ULP than the next one's.
	underPower := max(least, most&^(floats.smallestNormal()-1)-1)
	var results extremes
	for _, divisor := range []uint64{least, underPower, most} {
		low, high := floats.within(divisionULPs, exact{value: new(big.Rat).Inv(floats.at(divisor))})
		results.add(floats.value(low), floats.value(high))
	}
	if t.Class(operand) == ieee.Subnormal {
		results.add(0)
	}
	return results.permit(valueOf(t, got), func() exact { return exact{value: rational(a), isRoot: true} })
}

// permitsMulAdd follows the formula a×b + c, with each step correctly rounded.
func (k kernel) permitsMulAdd(in operands, got softfloat.Bits) bool {
	t := k.function.Result
	multiply := softfloat.Function{Op: softfloat.Mul, Operand: t, Result: t}
	add := softfloat.Function{Op: softfloat.Add, Operand: t, Result: t}
	var results extremes
	addTo := func(product, c softfloat.Bits) {
		total := k.round(add, operands{product, c})
		results.add(valueOf(t, total.low), valueOf(t, total.high))
		if total.orZero {
			results.add(0)
		}
	}
	for _, reading := range k.readings(in) {
		// A fused result is never wrong, and may be flushed where the formula's is not tiny.
		if fused := k.round(k.function, reading); got == fused.low || fused.orZero && t.Class(got) == ieee.Zero {
			return true
		}
		product := k.round(multiply, reading)
		addTo(product.low, reading[2])
		if product.high != product.low {
			addTo(product.high, reading[2])
		}
		if product.orZero {
			addTo(t.Zero(false), reading[2])
		}
	}
	return results.permit(valueOf(t, got), func() exact {
		product := new(big.Rat).Mul(rational(valueOf(t, in[0])), rational(valueOf(t, in[1])))
		return exact{value: sum(product, rational(valueOf(t, in[2])))}
	})
}

// extremes are the least and the greatest results that a formula may give.
type extremes struct {
	least, most float64
	seen        bool
}

func (e *extremes) add(results ...float64) {
	for _, r := range results {
		if !e.seen {
			e.least, e.most, e.seen = r, r, true
		}
		e.least, e.most = min(e.least, r), max(e.most, r)
	}
}

// permit reports whether got is no further from the exact result than the worse
// of the extremes. That result is worked out only where it is needed.
func (e *extremes) permit(got float64, result func() exact) bool {
	switch {
	case !(math.Abs(e.least) <= math.MaxFloat64 && math.Abs(e.most) <= math.MaxFloat64):
		return true // no float control binds these instructions where a NaN or an infinity arises
	case e.least <= got && got <= e.most:
		return true
	case math.IsNaN(got) || math.IsInf(got, 0):
		return false
	case got > e.most:
		return result().cmp(midpoint(got, e.least)) >= 0
	default:
		return result().cmp(midpoint(got, e.most)) <= 0
	}
}
