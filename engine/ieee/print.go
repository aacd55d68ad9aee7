package ieee

import (
	"math"
	"strconv"
	"strings"
)

// String is the shortest decimal that [Format.Parse] reads back as v, laid out
// as strconv's 'g' format does, or "NaN", "+Inf" or "-Inf".
func (v Value) String() string {
	x := v.Float64()
	switch {
	case v.Format == F32:
		return strconv.FormatFloat(x, 'g', -1, 32)
	case v.Format.Width() == 16 && v.IsFinite():
		x = math.Copysign(v.Format.signed(false, v.magnitude()).shortest(), x)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// shortest finds the shortest decimal for a narrow, finite, non-negative v, by
// trying each length in turn.
func (v Value) shortest() float64 {
	for digits := 1; ; digits++ {
		mantissa, power, _ := strings.Cut(strconv.FormatFloat(v.Float64(), 'e', digits-1, 64), "e")
		nearest, _ := strconv.Atoi(strings.Replace(mantissa, ".", "", 1)) // FormatFloat wrote both
		exponent, _ := strconv.Atoi(power)
		// A power of two has twice the room above it, so the decimal above may
		// read back where the nearer one below does not.
		for _, candidate := range []int{nearest, nearest + 1} {
			text := strconv.Itoa(candidate) + "e" + strconv.Itoa(exponent-digits+1)
			if back, _ := v.Format.Parse(text); back == v {
				x, _ := strconv.ParseFloat(text, 64)
				return x
			}
		}
	}
}

// Exact is the whole decimal expansion of v, with no exponent: up to 1,077
// characters for a float64. NaN and the infinities are as in [Value.String].
func (v Value) Exact() string {
	if !v.IsFinite() {
		return v.String()
	}
	_, power := v.parts() // 2^-n has n decimal places
	text := strconv.FormatFloat(v.Float64(), 'f', max(-power, 1), 64)
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}
