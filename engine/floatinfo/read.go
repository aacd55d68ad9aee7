package floatinfo

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
)

// maxValueLength bounds the time of exact arithmetic. The longest float64 has 1,077 characters.
const maxValueLength = 20_000

// given is a value as the user wrote it.
type given struct {
	text string
	// number is text in the syntax of [ieee.Format.Parse]. It is empty for a bit pattern.
	number  string
	pattern ieee.Value
}

func (g given) isPattern() bool { return g.number == "" }

// in rounds g to format, once.
func (g given) in(format ieee.Format) ieee.Value {
	switch {
	case !g.isPattern():
		v, _ := format.Parse(g.number) // readValue has checked the syntax
		return v
	case g.pattern.Format == format:
		return g.pattern
	}
	v := format.FromFloat64(g.pattern.Float64())
	if v.IsNaN() {
		v.Bits |= quietBit(format) // as any conversion does
	}
	return v
}

func quietBit(format ieee.Format) uint64 { return 1 << (format.FractionBits() - 1) }

// exact is g's value. It is nil unless float64 can tell g from zero and from
// infinity, which keeps 1e999999999 from being multiplied out.
func (g given) exact() *big.Rat {
	v := g.in(ieee.F64)
	if !v.IsFinite() || v.Class() == ieee.Zero {
		return nil
	}
	if exact, ok := new(big.Rat).SetString(g.number); ok {
		return exact
	}
	return new(big.Rat).SetFloat64(v.Float64())
}

// mantissaDigits are a number's digits, from the first that is not zero. NaN and Inf have none.
func (g given) mantissaDigits() string {
	mantissa, exponentMark := strings.TrimLeft(strings.ToLower(g.number), "+-"), "e"
	if hex, ok := strings.CutPrefix(mantissa, "0x"); ok {
		mantissa, exponentMark = hex, "p"
	} else if strings.HasPrefix(mantissa, "n") || strings.HasPrefix(mantissa, "i") {
		return ""
	}
	mantissa, _, _ = strings.Cut(mantissa, exponentMark)
	return strings.TrimLeft(strings.NewReplacer(".", "", "_", "").Replace(mantissa), "0")
}

// isOrdinary reports whether g was written as a finite value other than zero.
func (g given) isOrdinary() bool {
	if g.isPattern() {
		return g.pattern.IsFinite() && g.pattern.Class() != ieee.Zero
	}
	return g.mantissaDigits() != ""
}

// readValues also gives the format to describe first.
func readValues(options Options) ([]given, ieee.Format, error) {
	if n := len(options.Values); n < 1 || n > 2 {
		return nil, 0, fmt.Errorf("float takes one value or two, not %d: ulpscope float 0.1", n)
	}
	var named *ieee.Format
	if options.As != "" {
		format, err := ieee.FormatNamed(options.As)
		if err != nil {
			return nil, 0, err
		}
		named = &format
	}
	values := make([]given, len(options.Values))
	for i, text := range options.Values {
		var err error
		if values[i], err = readValue(strings.TrimSpace(text), named, options.NoPatterns); err != nil {
			return nil, 0, err
		}
	}
	if named != nil {
		return values, *named, nil
	}
	return values, likelyFormat(values), nil
}

func readValue(text string, named *ieee.Format, noPatterns bool) (given, error) {
	if len(text) > maxValueLength {
		return given{}, fmt.Errorf("a value has %s characters; the most is %s", finding.Count(len(text)), finding.Count(maxValueLength))
	}
	lower := strings.ToLower(text)
	unsigned := strings.TrimLeft(lower, "+-")
	isHex := strings.HasPrefix(unsigned, "0x")
	isWhole := !strings.ContainsAny(unsigned, ".p")
	number := lower
	switch {
	case !noPatterns && isWhole && (isHex || strings.HasPrefix(unsigned, "0b")):
		pattern, err := readPattern(lower, named)
		if err != nil {
			return given{}, fmt.Errorf("the bit pattern %q: %w", text, err)
		}
		return given{text: text, pattern: pattern}, nil
	case isHex && !strings.Contains(unsigned, "p"):
		number += "p0"
	case !isHex && !strings.HasPrefix(unsigned, "n"):
		number = strings.NewReplacer("d", "e", "q", "e").Replace(lower) // Fortran's exponents
	}
	if _, err := ieee.F64.Parse(number); err != nil {
		return given{}, fmt.Errorf("%q is not a number; write it as 0.1, -2.5e-8, 0x1.8p3, nan, inf, or as bits such as 0x3f800000", text)
	}
	return given{text: text, number: number}, nil
}

func readPattern(text string, named *ieee.Format) (ieee.Value, error) {
	if text[0] != '0' {
		return ieee.Value{}, errors.New("its sign is its first bit; drop the sign, or add p0 for a whole number")
	}
	digits, bitsPerDigit := strings.NewReplacer("_", "", " ", "").Replace(text[2:]), 4
	if text[1] == 'b' {
		bitsPerDigit = 1
	}
	pattern, err := strconv.ParseUint(digits, 1<<bitsPerDigit, 64)
	if errors.Is(err, strconv.ErrRange) {
		return ieee.Value{}, errors.New("it has more than 64 bits")
	}
	if err != nil {
		return ieee.Value{}, errors.New("0x takes hex digits, and 0b takes 0 and 1")
	}
	if named != nil {
		if pattern>>named.Width() != 0 {
			return ieee.Value{}, fmt.Errorf("it doesn't fit the %d bits of %s", named.Width(), named.LongName())
		}
		return ieee.Value{Format: *named, Bits: pattern}, nil
	}
	for _, format := range []ieee.Format{ieee.F16, ieee.F32, ieee.F64} {
		if len(digits)*bitsPerDigit == format.Width() {
			return ieee.Value{Format: format, Bits: pattern}, nil
		}
	}
	return ieee.Value{}, errors.New("it is not 16, 32 or 64 bits long; name its format with --as f16, bf16, f32 or f64")
}

// likelyFormat is the narrowest format whose values would print as these do,
// if they have so many digits that this is more than chance.
func likelyFormat(values []given) ieee.Format {
	telling := 0
	for _, v := range values {
		if v.isPattern() {
			return v.pattern.Format
		}
		if strings.Contains(v.number, ".") && !strings.Contains(v.number, "x") {
			telling = max(telling, len(strings.TrimRight(v.mantissaDigits(), "0")))
		}
	}
	// Any 7 digits might be a float32, so one value needs 8. Two that agree so far are evidence too.
	if telling < 9-len(values) {
		return ieee.F64
	}
	for _, format := range []ieee.Format{ieee.BF16, ieee.F16, ieee.F32} {
		if !slices.ContainsFunc(values, func(v given) bool { return !v.isPrintOf(format) }) {
			return format
		}
	}
	return ieee.F64
}

// isPrintOf reports whether printing a value of format to as many digits gives g.
func (g given) isPrintOf(format ieee.Format) bool {
	exact := g.exact()
	if exact == nil {
		return !g.isOrdinary()
	}
	printed := strconv.FormatFloat(g.in(format).Float64(), 'e', len(g.mantissaDigits())-1, 64)
	back, ok := new(big.Rat).SetString(printed)
	return ok && back.Cmp(exact) == 0
}
