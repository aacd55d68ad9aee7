package generate

import (
	"math/big"

	"github.com/ulpscope/ulpscope/engine/softfloat"
)

// candidates is how many random operands are tried for the one that comes closest to a fixed point.
const candidates = 16

// solve finds operands whose exact result is the goal.
func (g *generator) solve(want goal) (operands, bool) {
	var values []exact
	switch g.function.Op {
	case softfloat.Add, softfloat.Sub:
		values = g.terms(want)
	case softfloat.Mul:
		values = g.factors(want)
	case softfloat.MulAdd:
		values = g.factorsAndTerm(want)
	case softfloat.Div:
		values = g.ratio(want)
	case softfloat.Sqrt:
		values = g.radicand(want)
	default:
		values = []exact{g.in.beside(want.point, want.side)}
	}
	if values == nil {
		return operands{}, false
	}
	return g.encode(g.signed(values, want.negative)...)
}

// signed turns operands with a positive result, terms of a sum for Sub, into the function's own.
func (g *generator) signed(values []exact, negative bool) []exact {
	flip := [3]bool{negative, false, negative}
	switch g.function.Op {
	case softfloat.Add:
		flip[1] = negative
	case softfloat.Sub:
		flip[1] = !negative
	case softfloat.Mul, softfloat.MulAdd, softfloat.Div:
		flip[1] = g.coin()
		flip[0] = flip[0] != flip[1]
	}
	for i := range values {
		if flip[i] {
			values[i] = values[i].negated()
		}
	}
	return values
}

// lesserTerm is a part of the point that leaves a number with no half place.
func (g *generator) lesserTerm(point exact, length int) exact {
	n := g.digits(length)
	n.SetBit(n, 0, point.n.Bit(0))
	if g.coin() && point.top() < g.in.maxExp {
		n.Neg(n)
	}
	return exact{n, point.exp}
}

// speck is far below the last place of a point, if the range has room for that.
func (g *generator) speck(want goal) exact {
	exp := want.point.exp - g.between(2, 2*g.in.precision)
	return scaled(int64(want.side), max(exp, min(g.in.ulp(g.in.minExp), want.point.exp-2)))
}

func (g *generator) terms(want goal) []exact {
	length := 1 // the shorter the lesser term, the finer its own last place
	if want.side == on {
		length = g.between(2, min(g.in.precision, want.point.n.BitLen()))
	}
	b := g.lesserTerm(want.point, length)
	a := want.point.minus(b)
	if a.top() > g.in.maxExp { // the point itself is out of range
		return []exact{g.in.beside(a.timesPower(-1), want.side), a.timesPower(-1)}
	}
	if b.n.Sign() == 0 {
		b = g.speck(want)
	} else if ulp := g.in.ulp(b.top()); want.side != on {
		b = b.plus(scaled(int64(want.side), min(ulp, b.exp-1)))
	}
	if g.coin() {
		a, b = b, a
	}
	return []exact{a, b}
}

// spread shares the exponent of a product between its factors, so that both are normal if they can be.
func (g *generator) spread(a, b exact) []exact {
	total := a.top() + b.top()
	top := g.exponent(max(g.in.minExp, total-g.in.maxExp), min(g.in.maxExp, total-g.in.minExp))
	return []exact{a.withTop(top), b.withTop(total - top)}
}

// justUnder is (1+ε)(1−ε) × 2^exp, which falls short of it only in the product's last places.
func (g *generator) justUnder(exp int) []exact {
	unit, epsilon := scaled(1, 0), scaled(int64(g.between(1, 1+min(g.turn, g.in.precision/4))), 1-g.in.precision)
	return g.spread(unit.plus(epsilon).timesPower(exp), unit.minus(epsilon))
}

func (g *generator) factors(want goal) []exact {
	point := want.point.odd()
	switch {
	case want.loose && point.n.BitLen() > 4:
		if a, b := g.hardProduct(point.n, want.side); a != nil {
			product := exact{n: a}.times(exact{n: b})
			return g.spread(exact{a, point.top() - product.top()}, exact{n: b})
		}
	case point.n.BitLen() == 1 && want.side == below:
		return g.justUnder(point.exp)
	}
	if want.side == on {
		// The points at the ends of the range, 2^k − 1, have small factors.
		for d := int64(63); ; d -= 2 {
			if q, r := new(big.Int).QuoRem(point.n, big.NewInt(d), new(big.Int)); r.Sign() == 0 {
				return g.spread(exact{q, point.exp}, scaled(d, 0))
			}
		}
	}
	top := g.spread(point, scaled(1, 0))[1].top()
	return g.closest(top, func(b exact) (a, miss exact) {
		extra := 2 * g.in.precision
		quotient := shifted(point.n, extra)
		quotient.Quo(quotient, b.n).SetBit(quotient, 0, 1)
		a = g.in.beside(exact{quotient, point.exp - b.exp - extra}, want.side)
		return a, a.times(b).minus(point)
	})
}

// closest tries second operands with the given exponent, and keeps the one
// whose partner misses by least.
func (g *generator) closest(top int, partner func(b exact) (a, miss exact)) (best []exact) {
	var least exact
	for range candidates {
		b := g.full(top)
		a, miss := partner(b)
		if best == nil || miss.top() < least.top() {
			best, least = []exact{a, b}, miss
		}
	}
	return best
}

func (g *generator) factorsAndTerm(want goal) []exact {
	point := want.point
	switch {
	case g.turn > 1 && g.coin(), point.top() > g.in.maxExp:
		// The product is the point, and the term only tips it.
		factors := g.factors(goal{point: point, loose: want.loose})
		return append(factors, g.speck(want))
	case want.side == on:
		a, b := exact{g.oddDigits(g.between(1, g.in.precision/2)), point.exp}, exact{n: g.oddDigits(g.between(1, g.in.precision/2))}
		a = a.timesPower(1 - int(point.n.Bit(0)))
		return append(g.spread(a, b), point.minus(a.times(b)))
	case point.n.Bit(0) == 0:
		// The term is the point, and the product only tips it.
		tip := scaled(int64(want.side), point.exp-g.between(5, g.in.precision))
		return append(g.spread(g.full(0), tip), point)
	}
	// The term is half a place beyond the tie, and the product almost takes that back.
	factors := g.justUnder(point.exp)
	factors[0] = factors[0].times(scaled(-int64(want.side), 0))
	return append(factors, point.plus(scaled(int64(want.side), point.exp)))
}

func (g *generator) ratio(want goal) []exact {
	point := want.point.odd()
	top := g.exponent(max(g.in.minExp, g.in.minExp-point.top()), min(g.in.maxExp, g.in.maxExp-point.top()-1))
	if want.side == on { // fails for a point too long to be a quotient, such as a normal tie
		b := exact{n: g.oddDigits(g.between(1, g.in.precision-point.n.BitLen()))}.withTop(top)
		return []exact{point.times(b), b}
	}
	if want.loose && point.n.BitLen() > 4 {
		if a, b := g.hardQuotient(point.n, want.side); a != nil {
			divisor := exact{n: b}.withTop(top)
			return []exact{{a, point.exp + point.n.BitLen() + divisor.exp}, divisor}
		}
	}
	return g.closest(top, func(b exact) (a, miss exact) {
		a = g.in.beside(point.times(b), want.side)
		return a, a.minus(point.times(b))
	})
}

func (g *generator) radicand(want goal) []exact {
	point := want.point.odd()
	excess := 2*point.n.BitLen() - g.in.precision
	switch {
	case want.side == on && excess > 0: // no operand is so long a square, so settle for a shorter
		point = exact{n: g.oddDigits(g.in.precision / 2)}.withTop(point.top())
	case want.side != on && excess > 4:
		if square := g.hardSquare(point.n, excess, want.side); square != nil {
			return []exact{{square, 2 * point.exp}}
		}
	}
	return []exact{g.in.beside(point.times(point), want.side)}
}
