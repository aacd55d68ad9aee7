package generate

import (
	"math/big"

	"github.com/ulpscope/ulpscope/engine/softfloat"
)

// Everything is drawn from the generator's 64-bit words, whose sequence is
// fixed, so that a seed means the same on every platform and Go release.

func (g *generator) coin() bool { return g.random.Uint64()&1 != 0 }

// between is from lo to hi inclusive, or lo if there is no such number.
func (g *generator) between(lo, hi int) int {
	if hi <= lo {
		return lo
	}
	return lo + int(g.random.Uint64()%uint64(hi-lo+1))
}

// exponent is from lo to hi. In the first turns, and often later, it is near
// zero, which gives numbers that people can read.
func (g *generator) exponent(lo, hi int) int {
	if g.turn < 4 || g.coin() {
		const spread = 4
		middle := max(lo, min(hi, 0))
		return g.between(max(lo, middle-spread), min(hi, middle+spread))
	}
	return g.between(lo, hi)
}

// digits is a positive integer with exactly so many bits, and at least one.
func (g *generator) digits(length int) *big.Int {
	length = max(length, 1)
	n := new(big.Int)
	for range (length + 63) / 64 {
		n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(g.random.Uint64()))
	}
	return n.Rsh(n, uint(-length&63)).SetBit(n, length-1, 1)
}

func (g *generator) oddDigits(length int) *big.Int {
	n := g.digits(length)
	return n.SetBit(n, 0, 1)
}

// full is a positive number that uses an operand's whole precision.
func (g *generator) full(top int) exact { return exact{n: g.oddDigits(g.in.precision)}.withTop(top) }

// pattern is bits that are random, or sparse, or in runs, which exercise long carries.
func (g *generator) pattern(length int) softfloat.Bits {
	var x softfloat.Bits
	style := g.between(0, 3)
	if style == 0 {
		return softfloat.Bits{Hi: g.random.Uint64(), Lo: g.random.Uint64()}
	}
	for range g.between(1, 4) {
		at := uint(g.between(0, length))
		flip := softfloat.Bits{Hi: 1 << (at - 64), Lo: 1 << at}
		if style > 1 { // every bit below it instead
			flip.Lo--
			flip.Hi -= min(flip.Hi, 1)
		}
		x.Hi, x.Lo = x.Hi^flip.Hi, x.Lo^flip.Lo
	}
	return x
}

// withField is an operand of either sign with the given exponent field.
func (g *generator) withField(field int) softfloat.Bits {
	t := g.in.typ
	return t.FromFields(g.coin(), max(0, min(field, 2*t.Bias()+1)), g.pattern(g.in.precision-1))
}

// anyOperand is often close to the exponent field given, or to an end of the range.
func (g *generator) anyOperand(near int) softfloat.Bits {
	t := g.in.typ
	if t.IsInteger() {
		n := g.in.integer(g.pattern(t.Width()).Lo).Lo >> max(0, g.between(-t.Width(), t.Width()-1))
		if g.coin() {
			n = -n
		}
		return g.in.integer(n)
	}
	spread, last := min(g.in.precision+3, t.Bias()/2), 2*t.Bias()+1
	switch g.between(0, 7) {
	case 0:
		return g.withField(g.between(-spread/2, spread))
	case 1:
		return g.withField(g.between(last-spread, last))
	case 2, 3:
		return g.withField(g.between(0, last))
	case 4:
		return g.withField(near + g.between(-2, 2))
	}
	return g.withField(near + g.between(-spread, spread))
}

// anyOperands are random, but tend to be of sizes at which they interact.
func (g *generator) anyOperands() (x operands) {
	t, op := g.in.typ, g.function.Op
	field := func(x softfloat.Bits) int {
		_, exponent, _ := t.Fields(x)
		return exponent
	}
	centre := t.Bias()
	if op == softfloat.Convert && g.out.typ.IsFloat() {
		centre += g.between(g.out.minExp-g.out.precision, g.out.maxExp)
	} else if op == softfloat.Convert {
		centre += g.between(0, g.out.maxExp)
	}
	if centre < 0 || centre > 2*t.Bias() {
		centre = t.Bias()
	}
	x[0] = g.anyOperand(centre)
	switch {
	case op == softfloat.MulAdd:
		x[1] = g.anyOperand(centre)
		x[2] = g.anyOperand(field(x[0]) + field(x[1]) - t.Bias())
	case op == softfloat.Mul:
		x[1] = g.anyOperand(centre)
	case g.function.Arity() == 2:
		x[1] = g.anyOperand(field(x[0]))
	}
	return x
}
