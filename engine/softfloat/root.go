package softfloat

import (
	"math/bits"

	"github.com/ulpscope/ulpscope/engine/ieee"
)

// Square roots are estimated in fixed point and then made exact by their
// remainder. Qn below is a number with n bits after the point.

func highProduct(x, y uint64) uint64 {
	hi, _ := bits.Mul64(x, y)
	return hi
}

// rootSeeds holds c0, c1 and c2 (Q31) of the quadratics c0 − c1·x + c2·x² that
// are within 0.33% of 1/√x on [1, 2) and on [2, 4). It is never written.
var rootSeeds = [2][3]uint64{
	{3392249124, 1568767568, 317156676},
	{2398682359, 554643093, 56065909},
}

// seedInverseRoot is roughly 1/√x (Q63) for x in [1, 4) (Q62).
func seedInverseRoot(x uint64) uint64 {
	c, short := &rootSeeds[x>>63], x>>34
	return (c[0] - (c[1]-c[2]*short>>28)*short>>28) << 32
}

// refineInverseRoot is one step of Newton's iteration, which needs no division.
func refineInverseRoot(x, y uint64) uint64 {
	return highProduct(y, (3<<60-highProduct(x, highProduct(y, y)))<<2) << 1
}

// rootFromInverse is nearly √x (Q62). It is off by less than 2^−30 if y has
// been refined once, and 2^−58 if twice.
func rootFromInverse(x, y uint64) uint64 {
	// The iteration approaches from below. The margin covers its truncations,
	// so that the shortfall is never negative.
	root := highProduct(x, y)<<1 - 32
	shortfall := x - highProduct(root, root)<<2
	return root + highProduct(shortfall, y)
}

func squareRoot(a number) number {
	switch {
	case a.class == ieee.Zero:
		return a
	case a.negative:
		return noNumber()
	case a.class == ieee.Infinite:
		return a
	}
	x := a.sig.shr(uint(^a.exp & 1)) // Q126, with an even exponent left over
	// One step of Heron's method from just below doubles the bits: Q62 to Q115.
	inverse := refineInverseRoot(x.Hi, refineInverseRoot(x.Hi, seedInverseRoot(x.Hi)))
	below := rootFromInverse(x.Hi, inverse) - 16
	shortfall := x.shr(2).sub(product(below, below)).shl(52)
	step, _ := bits.Div64(shortfall.Hi, shortfall.Lo, below)
	root := Bits{Lo: below}.shl(53).add(Bits{Lo: step + 1})
	// Now root is a few units too large at most, so 128 bits hold the remainder.
	rest := x.shl(104).sub(fullProduct(root, root).lo)
	for rest.Hi&topBit != 0 {
		rest = rest.add(root)
		root = root.sub(Bits{Lo: 1})
		rest = rest.add(root)
	}
	return number{root.shl(12).stickyIf(!rest.isZero()), a.exp >> 1, false, ieee.Normal}
}
