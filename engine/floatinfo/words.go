package floatinfo

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/internal/phrase"
)

// Decimal is the exact value of v, with an exponent where that spares a long run of zeros.
func Decimal(v ieee.Value) string {
	size := math.Abs(v.Float64())
	if !v.IsFinite() || size == 0 || 1e-4 <= size && size < 1e21 {
		return v.Exact()
	}
	const allDigits = 767 // the most that a float64 has
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(v.Float64(), 'e', allDigits, 64), "e")
	return strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".") + "e" + exponent
}

// Meaning reads the fields: "normal, +1.6 × 2^-4" or "quiet NaN, payload 0x1".
func (s Stored) Meaning() string {
	sign := [...]string{"+", "-"}[s.Sign]
	switch {
	case s.Value.IsNaN():
		return fmt.Sprintf("%s, sign %s, payload %#x", s.Class, sign, s.Fraction&^quietBit(s.Value.Format))
	case s.Value.IsInf() || s.Value.Class() == ieee.Zero:
		return s.Class + ", sign " + sign
	}
	// Enough digits to tell any two significands of the format apart.
	places := int(math.Ceil(float64(s.Value.Format.FractionBits()) * math.Log10(2)))
	significand := strconv.FormatFloat(s.significand(), 'f', -1, 64)
	if len(significand) > len("1.")+places {
		significand = strconv.FormatFloat(s.significand(), 'f', places, 64)
	}
	return fmt.Sprintf("%s, %s%s × 2^%d", s.Class, sign, significand, s.Power())
}

// Outcome says what rounding did: "exact", or "up by 5.6e-18 (0.4 ULP)".
func (s Stored) Outcome() string {
	switch s.Rounding {
	case Exact:
		return "exact"
	case Overflow:
		return "overflows"
	case Underflow:
		return "underflows to zero"
	}
	ulps := finding.Short(math.Abs(float64(s.ErrorULPs)), 2) + " ULP"
	switch {
	case s.ErrorULPs == 0: // too small for a float64 to hold
		return string(s.Rounding) + " by a trace"
	case math.Abs(float64(s.Error)) < 1e-320:
		return string(s.Rounding) + " by " + ulps
	}
	return fmt.Sprintf("%s by %s (%s)", s.Rounding, finding.Short(math.Abs(float64(s.Error)), 2), ulps)
}

// Spacing is the size of one ULP: "1.4e-17 = 2^-56". It is empty where the value is not finite.
func (s Stored) Spacing() string {
	if !s.Value.IsFinite() {
		return ""
	}
	return fmt.Sprintf("%s = 2^%d", finding.Short(float64(s.ULP), 3), s.Power()-s.Value.Format.FractionBits())
}

// Distance says how far apart two values are: "the same", "1 ULP apart". It is empty for one value.
func (v View) Distance() string {
	if len(v.Stored) != 2 {
		return ""
	}
	a, b := v.Stored[0], v.Stored[1]
	switch {
	case a.Value.IsNaN() && b.Value.IsNaN():
		return "both NaN"
	case v.ULPs == nil:
		return "unordered"
	case a.Value == b.Value && (a.Rounding == Overflow || b.Rounding == Overflow):
		return "both infinite"
	case *v.ULPs == 0 && (a.Rounding == Underflow || b.Rounding == Underflow):
		return "both rounded to zero"
	case a.Value == b.Value:
		return "the same"
	case *v.ULPs == 0:
		return "zeros of opposite sign"
	case a.Value.IsInf() || b.Value.IsInf():
		return "infinitely far apart"
	case *v.ULPs == 1:
		return "1 ULP apart"
	case *v.ULPs > math.MaxInt64:
		return strconv.FormatUint(*v.ULPs, 10) + " ULPs apart"
	}
	return finding.Count(int64(*v.ULPs)) + " ULPs apart"
}

func headline(values []given, figures Figures) string {
	view := figures.In(figures.Format)
	if len(values) == 2 {
		text := fmt.Sprintf("%s and %s are %s in %s", values[0].text, values[1].text, view.Distance(), view.Format.LongName())
		same := formatsWhere(figures, func(v View) bool { return v.Distance() == "the same" })
		if view.Distance() == "the same" {
			return fmt.Sprintf("%s and %s are the same in %s.", values[0].text, values[1].text, same)
		}
		if same != "" {
			text += ", and the same in " + same
		}
		return text + "."
	}
	return headlineOfOne(values[0], figures)
}

func headlineOfOne(g given, figures Figures) string {
	s, name := figures.In(figures.Format).Stored[0], figures.Format.LongName()
	exact := formatsWhere(figures, func(v View) bool { return v.Stored[0].Rounding == Exact })
	switch {
	case s.Value.IsNaN():
		return fmt.Sprintf("%s is a %s %s.", g.text, name, s.Class)
	case g.isPattern():
		return fmt.Sprintf("%s is the %s %s.", g.text, name, s.Shortest)
	case s.Rounding == Exact:
		return fmt.Sprintf("%s is exact in %s.", g.text, exact)
	}
	outcome := s.Outcome()
	if s.Rounding == Up || s.Rounding == Down {
		outcome = "rounds " + outcome
	}
	if exact == "" {
		return fmt.Sprintf("%s %s in %s, and is exact in no format.", g.text, outcome, name)
	}
	return fmt.Sprintf("%s %s in %s, and is exact in %s.", g.text, outcome, name, exact)
}

// formatsWhere names the formats that are wanted: "float32 and float64".
func formatsWhere(figures Figures, wanted func(View) bool) string {
	var names []string
	for _, view := range figures.Formats {
		if wanted(view) {
			names = append(names, view.Format.LongName())
		}
	}
	if len(names) == len(figures.Formats) {
		return "every format"
	}
	return phrase.Listed(names)
}

// notes own up to a guess about a bit pattern.
func notes(values []given, options Options) []string {
	for _, v := range values {
		if v.isPattern() && options.As == "" && v.pattern.Format == ieee.F16 {
			return []string{"16 bits are read as a float16. For a bfloat16, add --as bf16."}
		}
	}
	return nil
}
