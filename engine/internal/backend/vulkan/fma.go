package vulkan

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/internal/spirv"
)

const (
	exponentBias = 1023
	// With an exponent this far above the product's, z is the result. This far below, it only breaks ties.
	farAbove, farBelow = 60, -200
	// farOut bounds the product's exponent. Beyond it, the result has already overflowed or vanished.
	farOut = 1200
)

// fma is x×y + z, rounded once. Vulkan lets a driver round twice, and for one
// that does, this follows Boldo and Melquiond, "Emulation of FMA and correctly
// rounded sums: proved algorithms using rounding to odd" (2008). Their method
// fails on overflow and underflow, so it works on operands scaled to near 1.
func (a *arithmetic) fma(x, y, z spirv.Value) spirv.Value {
	if a.fused {
		return a.Apply(spirv.Fma, a.double, x, y, z)
	}
	mx, ex := a.normalise(x)
	my, ey := a.normalise(y)
	mz, ez := a.normalise(z)
	exponent := a.plus(ex, ey)
	gap := a.minus(ez, exponent)
	product, productLost := a.exactProduct(mx, my)
	sum, sumLost := a.exactSum(product, a.Mul(mz, a.twoTo(a.clamp(gap, farBelow, farAbove))))
	rounded, lost := a.exactSum(sum, a.sumToOdd(sumLost, productLost))
	result := a.scale(rounded, lost, a.clamp(exponent, -farOut, farOut))

	plain := a.Mul(x, y)
	result = a.Select(a.both(a.isOrdinary(z), a.below(gap, a.integer(farAbove))), result, z)
	result = a.Select(a.Equal(z, a.zero), plain, result)
	// With a zero, an infinity or a NaN in it, the product is exact.
	return a.Select(a.both(a.isOrdinary(x), a.isOrdinary(y)), result, a.Add(plain, z))
}

// isOrdinary reports a finite number other than zero.
func (a *arithmetic) isOrdinary(x spirv.Value) spirv.Value {
	magnitude := a.abs(x)
	return a.both(a.Less(a.zero, magnitude), a.Apply(spirv.FOrdLessThanEqual, a.Bool(), magnitude, a.Const(math.MaxFloat64)))
}

// normalise writes an ordinary x as m × 2^e, with 1 ≤ |m| < 2.
func (a *arithmetic) normalise(x spirv.Value) (m, e spirv.Value) {
	const lift, exponentBits, signAndFraction = 54, 0x7ff, 0x800fffff
	subnormal := a.Less(a.abs(x), a.Const(smallestNormal))
	x = a.Select(subnormal, a.Mul(x, a.Const(1<<lift)), x)
	high := a.high(x)
	biased := a.bitwise(spirv.BitwiseAnd, a.bitwise(spirv.ShiftRightArithmetic, high, exponentShift), exponentBits)
	m = a.join(a.bitwise(spirv.BitwiseOr, a.bitwise(spirv.BitwiseAnd, high, signAndFraction), exponentBias<<exponentShift), a.low(x))
	return m, a.minus(biased, a.Select(subnormal, a.integer(exponentBias+lift), a.integer(exponentBias)))
}

func (a *arithmetic) clamp(i spirv.Value, least, most int) spirv.Value {
	return a.larger(a.smaller(i, a.integer(most)), a.integer(least))
}

// twoTo is 2^e, which must be normal.
func (a *arithmetic) twoTo(e spirv.Value) spirv.Value {
	return a.join(a.bitwise(spirv.ShiftLeftLogical, a.plus(e, a.integer(exponentBias)), exponentShift), a.Uint(0))
}

// exactSum is x + y and what its rounding lost (Knuth's TwoSum).
func (a *arithmetic) exactSum(x, y spirv.Value) (sum, lost spirv.Value) {
	sum = a.Add(x, y)
	ofY := a.Sub(sum, x)
	return sum, a.Add(a.Sub(x, a.Sub(sum, ofY)), a.Sub(y, ofY))
}

// exactProduct is x × y and what its rounding lost (Dekker's, with Veltkamp's split).
func (a *arithmetic) exactProduct(x, y spirv.Value) (product, lost spirv.Value) {
	halves := func(x spirv.Value) (upper, lower spirv.Value) {
		spread := a.Mul(x, a.Const(1<<27+1))
		upper = a.Sub(spread, a.Sub(spread, x))
		return upper, a.Sub(x, upper)
	}
	x1, x2 := halves(x)
	y1, y2 := halves(y)
	product = a.Mul(x, y)
	lost = a.Add(a.Add(a.Sub(a.Mul(x1, y1), product), a.Mul(x1, y2)), a.Mul(x2, y1))
	return product, a.Add(lost, a.Mul(x2, y2))
}

// sumToOdd is x + y if that is exact, and otherwise its neighbour whose last bit is 1.
func (a *arithmetic) sumToOdd(x, y spirv.Value) spirv.Value {
	sum, lost := a.exactSum(x, y)
	high, low := a.high(sum), a.low(sum)
	// Rounding toward zero takes 1 from the bits of a sum that went away from it. Down is −1 then, and else 0.
	down := a.bitwise(spirv.ShiftRightArithmetic, a.Apply(spirv.BitwiseXor, a.word, high, a.high(lost)), 31)
	borrow := a.Select(a.Apply(spirv.IEqual, a.Bool(), low, a.Uint(0)), down, a.Uint(0))
	odd := a.join(a.plus(high, borrow), a.bitwise(spirv.BitwiseOr, a.plus(low, down), 1))
	return a.Select(a.Equal(lost, a.zero), sum, odd)
}

// scale rounds (x + lost) × 2^e, where x is that sum rounded. Only a subnormal
// result is rounded again, and that errs only if x lies midway between two.
func (a *arithmetic) scale(x, lost, e spirv.Value) spirv.Value {
	const halfOfLeast = -1075
	// The power comes as two factors, of which the first is exact.
	half := a.bitwise(spirv.ShiftRightArithmetic, e, 1)
	rest := a.minus(e, half)
	first, second := a.twoTo(half), a.twoTo(rest)
	scaled := a.Mul(a.Mul(x, first), second)
	back := a.Mul(a.Mul(scaled, a.twoTo(a.minus(a.Uint(0), rest))), a.twoTo(a.minus(a.Uint(0), half)))
	cut := a.Sub(x, back)
	midway := a.Equal(a.abs(cut), a.twoTo(a.larger(a.minus(a.integer(halfOfLeast), e), a.integer(1-exponentBias))))
	beyond := a.both(midway, a.Less(a.zero, a.Mul(cut, lost)))
	return a.Select(beyond, a.Mul(a.Mul(a.Add(x, cut), first), second), scaled)
}
