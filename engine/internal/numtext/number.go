// Package numtext finds the numbers in lines of text, in the spellings of C,
// Fortran and their runtimes, and keeps their printed values exactly.
package numtext

import (
	"math"
	"strconv"
	"strings"
)

// Kind says how a [Number] holds its value.
type Kind uint8

// The kinds of number.
const (
	Short Kind = iota // exactly Digits × 10^Exp
	Long              // more than 19 digits; Digits × 10^Exp holds the leading ones
	Hex               // a hexadecimal float; Digits holds the bits of the nearest float64
	NaN
	Inf
)

// Number is one number in a line. It is small, so what it can't hold is read
// from the line again: methods that take text want the line it was found in.
type Number struct {
	Digits     uint64
	Start, End int32
	Exp        int32
	Kind       Kind
	Negative   bool
	// Integer says that neither a fraction digit nor an exponent was printed.
	Integer bool
}

// Finite reports whether n is neither NaN nor an infinity.
func (n *Number) Finite() bool { return n.Kind < NaN }

// Text is n as it was printed.
func (n *Number) Text(text []byte) []byte { return text[n.Start:n.End] }

// Approx is n's value to within a few ULPs of float64, saturating beyond its range.
func (n *Number) Approx() float64 {
	var x float64
	switch n.Kind {
	case Short, Long:
		x = Scale(float64(n.Digits), int(n.Exp))
	case Hex:
		x = math.Float64frombits(n.Digits)
	case Inf:
		x = math.Inf(1)
	case NaN:
		x = math.NaN()
	}
	if n.Negative {
		return -x
	}
	return x
}

// AppendPlain appends n in the syntax that strconv reads, with every digit kept.
func (n *Number) AppendPlain(dst, text []byte) []byte {
	if n.Kind == NaN {
		return append(dst, "NaN"...)
	}
	if n.Negative {
		dst = append(dst, '-')
	}
	if n.Kind == Inf {
		return append(dst, "Inf"...)
	}
	_, body := signAt(n.Text(text), 0)
	printed := n.Text(text)[body:]
	if n.Kind == Hex {
		return append(dst, printed...)
	}
	for i, c := range printed {
		switch {
		case c == ',':
			dst = append(dst, '.')
		case isLetter(c):
			dst = append(dst, 'e')
		case isSign(c) && !isLetter(printed[i-1]):
			dst = append(dst, 'e', c)
		default:
			dst = append(dst, c)
		}
	}
	return dst
}

// Plain is AppendPlain as a string.
func (n *Number) Plain(text []byte) string { return string(n.AppendPlain(nil, text)) }

// Exact is the value of a finite n, and the value of one unit in its last printed place.
func (n *Number) Exact(text []byte) (value, unit Decimal) {
	if n.Kind == Short {
		return NewDecimal(n.Digits, n.Negative, int(n.Exp)), NewDecimal(1, false, int(n.Exp))
	}
	plain := strings.ToLower(strings.TrimPrefix(n.Plain(text), "-"))
	if n.Kind == Hex {
		digits, places, exponent := splitPlain(strings.TrimPrefix(plain, "0x"), "p")
		unit = powerOfTwo(exponent - 4*places)
		return parseInteger(digits, 16, n.Negative).Mul(unit), unit
	}
	digits, places, exponent := splitPlain(plain, "e")
	unit = NewDecimal(1, false, exponent-places)
	return parseInteger(digits, 10, n.Negative).Mul(unit), unit
}

// splitPlain takes apart a number that the scanner has already checked.
func splitPlain(plain, exponentLetter string) (digits string, places, exponent int) {
	mantissa, power, _ := strings.Cut(plain, exponentLetter)
	whole, fraction, _ := strings.Cut(mantissa, ".")
	exponent, _ = strconv.Atoi(power) // no exponent reads as 0
	return whole + fraction, len(fraction), exponent
}

// divisors holds 10^i. Dividing by these, and not multiplying by their inverses,
// rounds ordinary values correctly, so that 1 × 10^-2 is 0.01.
var divisors = func() (powers [256]float64) {
	for i := range powers {
		powers[i] = math.Pow10(i)
	}
	return powers
}()

// Scale is x × 10^exp to within a few ULPs, for x of ordinary size.
func Scale(x float64, exp int) float64 {
	if uint(-exp) < uint(len(divisors)) {
		return x / divisors[-exp]
	}
	return scaleFar(x, exp)
}

func scaleFar(x float64, exp int) float64 {
	// Two steps, since 10^exp alone may be out of range where the product is not.
	const limit = 300
	first := max(-limit, min(limit, exp))
	second := max(-limit, min(limit, exp-first))
	return float64(float64(x*math.Pow10(first)) * math.Pow10(second))
}
