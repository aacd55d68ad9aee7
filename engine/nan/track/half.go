package track

import "math"

// The fields of binary16.
const (
	halfFraction = 10
	halfBias     = 15
	halfSign     = 1 << 15
	halfInf      = 0x1f << halfFraction
	halfNaN      = halfInf | 1<<(halfFraction-1)
	// halfQuantum is the smallest subnormal.
	halfQuantum = 0x1p-24
	// halfOverflow lies midway between the largest finite value and 2¹⁶, and rounds up.
	halfOverflow = 65520
)

// The fields of binary64.
const (
	doubleFraction = 52
	doubleBias     = 1023
)

const (
	dropped = doubleFraction - halfFraction
	rebias  = (doubleBias - halfBias) << halfFraction
)

// narrow rounds x to the nearest binary16, ties to even.
func narrow(x float64) Half {
	sign, size := Half(math.Float64bits(x)>>48)&halfSign, math.Abs(x)
	switch {
	case math.IsNaN(x):
		return halfNaN
	case size >= halfOverflow:
		return sign | halfInf
	case size < halfQuantum*(1<<halfFraction):
		return sign | Half(math.RoundToEven(size/halfQuantum))
	}
	// A carry out of the fraction raises the exponent, as it should.
	wide := math.Float64bits(size)
	wide += 1<<(dropped-1) - 1 + wide>>dropped&1
	return sign | Half(wide>>dropped-rebias)
}

// widen is exact.
func widen(h Half) float64 {
	var x float64
	switch size := h &^ halfSign; {
	case size > halfInf:
		return math.NaN()
	case size == halfInf:
		x = math.Inf(1)
	case size < 1<<halfFraction:
		x = float64(size) * halfQuantum
	default:
		x = math.Float64frombits((uint64(size) + rebias) << dropped)
	}
	if h&halfSign != 0 {
		return -x
	}
	return x
}
