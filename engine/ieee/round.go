package ieee

import "math"

// FromFloat64 rounds x to the format. Overflow gives an infinity. In a
// narrower format a NaN becomes quiet, and keeps its sign and the top of its payload.
//
// To convert text use [Format.Parse], since going through a float64 rounds twice.
func (f Format) FromFloat64(x float64) Value {
	nearest, _ := f.round(x)
	return nearest
}

// round also reports whether x lay exactly half way between two values.
func (f Format) round(x float64) (nearest Value, tie bool) {
	wide := Value{F64, math.Float64bits(x)}
	dropped := F64.FractionBits() - f.FractionBits()
	switch {
	case dropped == 0:
		return Value{f, wide.Bits}, false
	case wide.IsNaN():
		return f.signed(wide.negative(), f.infinityBits()|f.quietBit()|wide.Fraction()>>dropped), false
	}

	exponent := int(wide.Exponent()) - F64.Bias() + f.Bias()
	if exponent > 2*f.Bias() {
		return f.signed(wide.negative(), f.infinityBits()), false
	}
	if exponent < 1 { // subnormal: fewer bits are left, perhaps none
		dropped = min(dropped+1-exponent, 63)
		exponent = 1
	}
	significand, _ := wide.parts()
	kept, rest, half := significand>>dropped, significand&(1<<dropped-1), uint64(1)<<(dropped-1)
	if rest > half || rest == half && kept&1 == 1 {
		kept++
	}
	// The hidden bit adds the last 1 to the exponent field, and a carry out of
	// the fraction goes on into it, as far as infinity.
	return f.signed(wide.negative(), uint64(exponent-1)<<f.FractionBits()+kept), rest == half
}
