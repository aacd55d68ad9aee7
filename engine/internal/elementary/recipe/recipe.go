// Package recipe defines exp, log and log1p once, as steps over an [Arithmetic].
// The Go functions of package elementary, the SIMD kernels and the shaders are
// all written from these steps, so they have the same bits.
package recipe

import "math"

//go:generate go run ../gen/fit

// Arithmetic works on float64 values F and conditions C. Each operation is
// rounded once, to nearest, and is never fused or regrouped.
type Arithmetic[F, C any] interface {
	// Const may be asked for an infinity or NaN.
	Const(x float64) F
	Add(x, y F) F
	Sub(x, y F) F
	Mul(x, y F) F
	Div(x, y F) F
	// Less and Equal are false if either operand is NaN.
	Less(x, y F) C
	Equal(x, y F) C
	Select(c C, yes, no F) F
	// Min is Select(Less(x, y), x, y), and Max is Select(Less(y, x), x, y).
	Min(x, y F) F
	Max(x, y F) F
	// PowerOfTwo has x's low 32-bit word << 20 as its high word, and 0 as its low word.
	PowerOfTwo(x F) F
	// Split writes a positive normal x as m × 2^k. With the signed 32-bit
	// k = (high word − SplitAt) >> 20, m is x with k << 20 taken from its high word.
	// For any other x, m and k may be anything.
	Split(x F) (m, k F)
}

// SplitAt is the high word of √½, so that m lies between about √½ and √2.
const SplitAt = 0x3fe6a09e

// ln2High has 32 bits, so its product with any exponent is exact.
const (
	ln2High = 0x1.62e42fee0p-1
	ln2Low  = math.Ln2 - ln2High
)

// Exp is e^x, as 2^k × e^r with |r| ≤ ln(2)/2.
func Exp[F, C any](a Arithmetic[F, C], x F) F {
	// Beyond these the result is already 0 or infinite. A NaN passes through.
	x = a.Max(a.Const(-746), a.Min(a.Const(710), x))
	// Adding this rounds to an integer, and leaves it in the low word with the exponent's bias.
	shifter := a.Const(0x1.8p52 + 1023)
	shifted := a.Add(a.Mul(x, a.Const(math.Log2E)), shifter)
	k := a.Sub(shifted, shifter)
	high, low := a.Sub(x, a.Mul(k, a.Const(ln2High))), a.Mul(k, a.Const(ln2Low))
	r := a.Sub(high, low)
	square := a.Mul(r, r)
	series := a.Mul(square, polynomial(a, expCoefficients[:], r, square))
	head, lost := exactSum(a, a.Const(1), high)
	y := a.Add(head, a.Add(series, a.Sub(lost, low)))
	// 2^k comes as two factors, since it may itself be subnormal or too large.
	half := a.Add(a.Mul(k, a.Const(0.5)), shifter)
	return a.Mul(a.Mul(y, a.PowerOfTwo(half)), a.PowerOfTwo(a.Add(a.Sub(shifted, half), shifter)))
}

// Log is the natural logarithm.
func Log[F, C any](a Arithmetic[F, C], x F) F {
	subnormal := a.Less(x, a.Const(0x1p-1022))
	m, k := a.Split(a.Select(subnormal, a.Mul(x, a.Const(0x1p54)), x))
	k = a.Select(subnormal, a.Sub(k, a.Const(54)), k)
	y := reducedLog(a, a.Sub(m, a.Const(1)), k, a.Mul(k, a.Const(ln2Low)))
	return withinDomain(a, x, y)
}

// Log1p is log(1+x), as log(u) + (1+x−u)/u where u is 1+x rounded.
func Log1p[F, C any](a Arithmetic[F, C], x F) F {
	u, lost := exactSum(a, a.Const(1), x)
	m, k := a.Split(u)
	// Where k is 0, x itself is the reduced argument and nothing is lost.
	near := a.Equal(m, u)
	low := a.Select(near, k, a.Add(a.Mul(k, a.Const(ln2Low)), a.Div(lost, u)))
	y := reducedLog(a, a.Select(near, x, a.Sub(m, a.Const(1))), k, low)
	y = withinDomain(a, u, y)
	return a.Select(a.Equal(x, a.Const(0)), x, y)
}

// reducedLog is k × ln2High + log(1+f) + low. With s = f/(2+f),
//
//	log(1+f) = 2 atanh(s) = f − f²/2 + s × f²/2 + s³ × (2/3 + 2s²/5 + …)
//
// so the rounding of s touches only the small terms.
func reducedLog[F, C any](a Arithmetic[F, C], f, k, low F) F {
	s := a.Div(f, a.Add(f, a.Const(2)))
	head, lost := exactSum(a, a.Mul(k, a.Const(ln2High)), f)
	halfSquare := a.Mul(a.Mul(f, a.Const(0.5)), f)
	small := a.Add(a.Mul(s, halfSquare), a.Add(low, lost))
	z := a.Mul(s, s)
	series := a.Mul(a.Mul(s, z), polynomial(a, logCoefficients[:], z, a.Mul(z, z)))
	return a.Add(head, a.Sub(a.Add(series, small), halfSquare))
}

// withinDomain is y if x is positive and finite, and otherwise log(x).
func withinDomain[F, C any](a Arithmetic[F, C], x, y F) F {
	zero := a.Const(0)
	outside := a.Select(a.Equal(x, zero), a.Const(math.Inf(-1)), a.Const(math.NaN()))
	return a.Select(a.Less(zero, x), a.Select(a.Less(x, a.Const(math.Inf(1))), y, x), outside)
}

// exactSum is large + small and what its rounding lost (Dekker's Fast2Sum).
func exactSum[F, C any](a Arithmetic[F, C], large, small F) (sum, lost F) {
	sum = a.Add(large, small)
	return sum, a.Sub(small, a.Sub(sum, large))
}

// polynomial uses Estrin's scheme, whose depth is logarithmic in the degree.
// The coefficients start with the constant.
func polynomial[F, C any](a Arithmetic[F, C], coefficients []float64, x, square F) F {
	powers := []F{x, square}
	var part func(c []float64) F
	part = func(c []float64) F {
		if len(c) == 1 {
			return a.Const(c[0])
		}
		level := 0
		for 2<<level < len(c) {
			level++
		}
		upper := part(c[1<<level:])
		for len(powers) <= level {
			powers = append(powers, a.Mul(powers[len(powers)-1], powers[len(powers)-1]))
		}
		upper = a.Mul(upper, powers[level])
		return a.Add(upper, part(c[:1<<level]))
	}
	return part(coefficients)
}
