package field

import (
	"bytes"

	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

const (
	// shortDigits is how many digits always fit a uint64.
	shortDigits = 19
	// maxLength and maxExponent bound the cost of exact arithmetic. A field beyond them is text.
	maxLength   = 4000
	maxExponent = 999_999_999
)

// Format is how a file spells its numbers.
type Format struct {
	Point, Thousands, Plus, Minus, Exponent, Imaginary byte
	// Group is the number of digits between thousands marks, or 0 if there are none.
	Group int
	// Currency may stand between a sign and the digits.
	Currency string
	// Places is how many digits after the point are read.
	Places int
}

// Usual is the format of C's printf, with commas between thousands.
func Usual() Format {
	return Format{Point: '.', Thousands: ',', Plus: '+', Minus: '-', Exponent: 'e', Imaginary: 'i', Group: 3, Places: maxLength}
}

// Number is a value as it was printed: ±Digits × 10^Exp, unless it is Long.
type Number struct {
	Digits   uint64
	Exp      int
	Negative bool
	// Long holds a value that is complex or has too many digits.
	Long *Complex
}

// Complex is an exact value.
type Complex struct {
	Re, Im numtext.Decimal
}

// Exact is n for exact arithmetic.
func (n *Number) Exact() Complex {
	if n.Long != nil {
		return *n.Long
	}
	return Complex{numtext.NewDecimal(n.Digits, n.Negative, n.Exp), numtext.NewDecimal(0, false, 0)}
}

// Parse reads text that is one number, real or complex, and nothing else.
func (f *Format) Parse(text []byte) (Number, bool) {
	if len(text) > maxLength {
		return Number{}, false
	}
	first, rest, ok := f.readReal(text)
	if !ok || len(rest) == 0 {
		return first, ok
	}
	if text[len(text)-1] != f.Imaginary {
		return Number{}, false
	}
	if len(rest) == 1 {
		z := first.Exact()
		return Number{Long: &Complex{Re: z.Im, Im: z.Re}}, true
	}
	rest = bytes.TrimLeft(rest, " \t\r\v\f")
	if c := at(rest, 0); c != f.Plus && c != f.Minus {
		return Number{}, false
	}
	second, rest, ok := f.readReal(rest)
	if !ok || len(rest) != 1 {
		return Number{}, false
	}
	return Number{Long: &Complex{Re: first.Exact().Re, Im: second.Exact().Re}}, true
}

// readReal reads the real number that text starts with.
func (f *Format) readReal(text []byte) (n Number, rest []byte, ok bool) {
	negative := at(text, 0) == f.Minus
	if negative || at(text, 0) == f.Plus {
		text = text[1:]
	}
	if size := len(f.Currency); size <= len(text) && string(text[:size]) == f.Currency {
		text = text[size:]
	}
	whole, text := cutDigits(text)
	var room [2 * shortDigits]byte
	digits := append(room[:0], whole...)
	for len(whole) > 0 && len(whole) <= f.Group && at(text, 0) == f.Thousands {
		group, after := cutDigits(text[1:])
		if len(group) != f.Group {
			break
		}
		digits, text = append(digits, group...), after
	}
	var fraction []byte
	if at(text, 0) == f.Point {
		fraction, text = cutDigits(text[1:])
	}
	if len(digits)+len(fraction) == 0 {
		return n, nil, false
	}
	fraction = fraction[:min(len(fraction), f.Places)]
	exp, end := 0, 0
	if Lower(at(text, 0)) == Lower(f.Exponent) {
		exp, end = readExponent(text, 0)
	}
	return numberOf(append(digits, fraction...), exp-len(fraction), negative), text[end:], true
}

func numberOf(digits []byte, exp int, negative bool) Number {
	significant := bytes.TrimRight(digits, "0")
	exp += len(digits) - len(significant)
	significant = bytes.TrimLeft(significant, "0")
	if len(significant) <= shortDigits {
		value, _ := numtext.ReadDigits(significant, 0, 0)
		return Number{Digits: value, Exp: exp, Negative: negative}
	}
	sum := new(Number).Exact()
	for len(significant) > 0 {
		size := min(len(significant), shortDigits)
		value, _ := numtext.ReadDigits(significant[:size], 0, 0)
		significant = significant[size:]
		sum.Re = sum.Re.Sub(numtext.NewDecimal(value, !negative, exp+len(significant)))
	}
	return Number{Long: &sum}
}

// readExponent reads the exponent whose letter is text[letter]. If there is none, it ends at the letter.
func readExponent(text []byte, letter int) (exp, end int) {
	first := letter + 1
	sign := at(text, first)
	if sign == '+' || sign == '-' {
		first++
	}
	for end = first; end < len(text) && text[end]-'0' < 10; end++ {
		if exp > maxExponent/10 {
			return 0, letter
		}
		exp = exp*10 + int(text[end]-'0')
	}
	if end == first {
		return 0, letter
	}
	if sign == '-' {
		exp = -exp
	}
	return exp, end
}

// readPlain reads a short number as printf writes it, and returns where it ends: at start if there is none.
func readPlain(line []byte, start int, n *Number) int {
	i, sign := start, line[start]
	n.Negative, n.Long = sign == '-', nil
	// Signs come at random, so a branch on them would be mispredicted.
	i += int(signLength[sign])
	first, digits := i, uint64(0)
	for ; i < len(line) && line[i]-'0' < 10; i++ {
		digits = digits*10 + uint64(line[i]-'0')
	}
	count, places := i-first, 0
	if at(line, i) == '.' {
		fraction := i + 1
		digits, i = numtext.ReadDigits(line, fraction, digits)
		places = i - fraction
	}
	if count += places; count == 0 || count > shortDigits && !isShort(line[first:i]) {
		return start
	}
	exp := 0
	if at(line, i)|0x20 == 'e' {
		exp, i = readExponent(line, i)
	}
	n.Digits, n.Exp = digits, exp-places
	return i
}

var signLength = [256]uint8{'+': 1, '-': 1}

// isShort reports a mantissa that only leading zeros make long.
func isShort(mantissa []byte) bool {
	i := 0
	for i < len(mantissa) && mantissa[i] <= '0' {
		i++
	}
	return len(mantissa)-i <= shortDigits && i < maxLength/2
}

func cutDigits(text []byte) (digits, rest []byte) {
	_, end := numtext.ReadDigits(text, 0, 0)
	return text[:end], text[end:]
}

func at(text []byte, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

// Lower folds the case of an ASCII letter.
func Lower(c byte) byte {
	if c-'A' < 26 {
		return c | 0x20
	}
	return c
}
