package ieee

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Parse reads a decimal or hexadecimal number as Go or C write it, or NaN, Inf
// or Infinity in any case and with any sign. The exact value is rounded once.
// Overflow gives an infinity and no error. The time is linear in the length of
// the text, and usual numbers need no allocation.
func (f Format) Parse(text string) (Value, error) {
	unsigned, negative := cutSign(text)
	if isNaNText(unsigned) {
		return f.signed(negative, f.infinityBits()|f.quietBit()), nil
	}
	number := text
	if len(text) > maxDigits {
		number = shorten(unsigned, negative)
	} else if isHex(unsigned) && !strings.ContainsAny(text, "pP") {
		number += "p0" // C's strtod may leave the exponent out
	}
	x, err := strconv.ParseFloat(number, 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return Value{Format: f}, notANumber(text)
	}
	nearest, tie := f.round(x)
	if tie {
		return f.breakTie(number, x), nil
	}
	return nearest, nil
}

// breakTie rounds a number whose nearest float64, x, is half way between two
// values of f. Only then can rounding twice go wrong, since every such midpoint
// is itself a float64 and rounding never jumps over one.
func (f Format) breakTie(number string, x float64) Value {
	// ParseFloat accepted the text, and its size is that of x, so this succeeds and is quick.
	exact, _ := new(big.Rat).SetString(strings.Clone(number))
	if side := exact.Cmp(new(big.Rat).SetFloat64(x)); side != 0 {
		x = math.Nextafter(x, math.Inf(side))
	}
	return f.FromFloat64(x)
}

func cutSign(text string) (unsigned string, negative bool) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-'
	}
	return text, false
}

func isHex(unsigned string) bool {
	return len(unsigned) > 2 && unsigned[0] == '0' && (unsigned[1] == 'x' || unsigned[1] == 'X')
}

// isNaNText accepts "nan" and C's "nan(…)", whose payload has no portable meaning.
func isNaNText(unsigned string) bool {
	if len(unsigned) < 3 || unsigned[0] <= '9' || !strings.EqualFold(unsigned[:3], "nan") {
		return false
	}
	rest := unsigned[3:]
	return rest == "" || rest[0] == '(' && strings.IndexByte(rest, ')') == len(rest)-1
}

// maxDigits is enough to decide any rounding: a midpoint of two float64s has at
// most 768 significant digits. It is also below the 800 that strconv keeps.
const maxDigits = 780

// shorten rewrites a very long number as a short one that rounds the same way,
// or as "" if it is malformed. strconv loses the scale of numbers that have
// over 800 digits before the point, or an exponent of six digits.
func shorten(unsigned string, negative bool) string {
	prefix, alphabet, marker, powerPerDigit := "0.", "0123456789", "e", int64(1)
	unsigned = strings.ToLower(unsigned)
	if isHex(unsigned) {
		prefix, alphabet, marker, powerPerDigit = "0x0.", "0123456789abcdef", "p", 4
		unsigned = unsigned[2:]
	}
	if negative {
		prefix = "-" + prefix
	}
	mantissa, power, hasPower := strings.Cut(unsigned, marker)
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := whole + fraction
	if !hasPower {
		power = "0"
	}
	powerDigits, _ := cutSign(power)
	if !consistsOf(digits, alphabet) || !consistsOf(powerDigits, "0123456789") {
		return ""
	}

	exponent, _ := strconv.ParseInt(power, 10, 60) // saturates, leaving room for the sum below
	significant := strings.TrimLeft(digits, "0")
	exponent += powerPerDigit * int64(len(significant)-len(fraction))
	significant = strings.TrimRight(significant, "0")
	if len(significant) > maxDigits {
		significant = significant[:maxDigits] + "1" // stands for all the digits dropped
	}
	return prefix + significant + marker + strconv.FormatInt(exponent, 10)
}

func consistsOf(text, alphabet string) bool {
	return text != "" && strings.Trim(text, alphabet) == ""
}

func notANumber(text string) error {
	const longest = 40
	if len(text) > longest {
		text = text[:longest] + "…"
	}
	return errors.New(strconv.Quote(text) + " is not a number; write it like 0.1, -2.5e-8, 0x1.8p3, Inf or NaN")
}
