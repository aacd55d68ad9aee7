package elementary

import (
	"math"
	"math/big"
)

// The references use math/big alone, at this many bits.
const precision = 192

func number(x float64) *big.Float { return new(big.Float).SetPrec(precision).SetFloat64(x) }

// exactExp sums Taylor's series at x/2^20, and squares the sum 20 times.
func exactExp(x *big.Float) *big.Float {
	const halvings = 20
	r, term, sum := number(0).SetMantExp(x, -halvings), number(1), number(1)
	for n := 1.0; n < 14; n++ {
		sum.Add(sum, term.Quo(term.Mul(term, r), number(n)))
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

// exactLog takes two of Halley's steps towards exp(y) = x. Each triples the digits of the guess.
func exactLog(x *big.Float) *big.Float {
	mantissa := number(0)
	exponent := x.MantExp(mantissa)
	m, _ := mantissa.Float64()
	y := number(math.Log(m) + float64(exponent)*math.Ln2)
	for range 2 {
		e := exactExp(y)
		step := number(0).Quo(number(0).Sub(x, e), number(0).Add(x, e))
		y.Add(y, step.Add(step, step))
	}
	return y
}

func exactLog1p(x *big.Float) *big.Float {
	if x.MantExp(nil) > -70 {
		return exactLog(number(0).Add(x, number(1)))
	}
	square := number(0).Mul(x, x)
	return number(0).Sub(x, square.Quo(square, number(2)))
}

// ulps is the error of got, in the spacing of float64 values at want.
func ulps(got float64, want *big.Float) float64 {
	gap := number(0).Sub(number(got), want)
	e, _ := gap.SetMantExp(gap, -max(want.MantExp(nil)-53, -1074)).Float64()
	return math.Abs(e)
}
