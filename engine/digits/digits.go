// Package digits finds where two printed numbers part, so that panes and
// reports mark the same characters.
package digits

import (
	"strconv"
	"strings"
)

// Range is the bytes text[Start:End]. It may be empty.
type Range struct {
	Start, End int
}

// Differing returns the part of each text to mark: from the first decimal
// place in which a and b differ to the last digit, since the digits after a
// difference agree only by chance.
//
// Places are compared by value, so 1.25e-3 and 0.001251 part at the final 1,
// and a has nothing to mark. The same value, however it is printed, has nothing
// to mark on either side. Numbers of opposite sign, numbers with no digit in
// common, and different texts that are not numbers are marked whole.
func Differing(a, b string) (inA, inB Range) {
	if a == b {
		return Range{}, Range{}
	}
	x, okA := parse(a)
	y, okB := parse(b)
	switch {
	case !okA || !okB || x.hex != y.hex || x.negative != y.negative:
	case x.hex && x.exponent != y.exponent: // a power of two doesn't shift hex digits by whole places
	case len(x.digits) == 0 && len(y.digits) == 0:
		return Range{}, Range{}
	case len(x.digits) > 0 && len(y.digits) > 0 && x.leading == y.leading:
		shared, differ := sharedDigits(x.digits, y.digits)
		if !differ {
			return Range{}, Range{}
		}
		if shared > 0 {
			return x.from(shared), y.from(shared)
		}
	}
	return Range{0, len(a)}, Range{0, len(b)}
}

// number is a printed number, taken apart.
type number struct {
	negative, hex bool
	// digits starts at the first that is not zero; offsets says where each is in the text.
	digits  []byte
	offsets []int
	// leading is the place of digits[0]: 1 for units, 0 for tenths. It includes a decimal exponent.
	leading  int64
	exponent int64
}

// from is the range from the nth significant digit to the last.
func (n number) from(nth int) Range {
	end := n.offsets[len(n.offsets)-1] + 1
	if nth >= len(n.offsets) {
		return Range{end, end}
	}
	return Range{n.offsets[nth], end}
}

// sharedDigits counts the equal leading digits. A missing digit is a zero.
func sharedDigits(a, b []byte) (shared int, differ bool) {
	at := func(digits []byte, i int) byte {
		if i < len(digits) {
			return digits[i]
		}
		return '0'
	}
	for i := range max(len(a), len(b)) {
		if at(a, i) != at(b, i) {
			return i, true
		}
	}
	return 0, false
}

// parse reads C, Fortran and hex numbers, with a decimal point or comma.
func parse(text string) (n number, ok bool) {
	rest, negative := strings.CutPrefix(text, "-")
	if !negative {
		rest = strings.TrimPrefix(rest, "+")
	}
	n.negative = negative
	if n.hex = strings.HasPrefix(rest, "0x") || strings.HasPrefix(rest, "0X"); n.hex {
		rest = rest[2:]
	}
	i, inFraction := len(text)-len(rest), false
	for ; i < len(text); i++ {
		c := text[i]
		if (c == '.' || c == ',') && !inFraction {
			inFraction = true
			continue
		}
		if !isDigit(c, n.hex) {
			break
		}
		ok = true
		n.add(c|0x20, i, inFraction) // the bit lowers a letter and is set in every digit
	}
	return n, ok && n.readExponent(text[i:])
}

func (n *number) add(digit byte, offset int, inFraction bool) {
	if digit == '0' && len(n.digits) == 0 {
		if inFraction {
			n.leading--
		}
		return
	}
	n.digits, n.offsets = append(n.digits, digit), append(n.offsets, offset)
	if !inFraction {
		n.leading++
	}
}

func (n *number) readExponent(text string) bool {
	if text == "" {
		return true
	}
	if strings.IndexByte("eEdDqQpP", text[0]) >= 0 { // Fortran drops the letter in 1.5-104
		text = text[1:]
	}
	exponent, err := strconv.ParseInt(text, 10, 48)
	n.exponent = exponent
	if !n.hex {
		n.leading += exponent
	}
	return err == nil
}

func isDigit(c byte, hex bool) bool {
	return '0' <= c && c <= '9' || hex && 'a' <= c|0x20 && c|0x20 <= 'f'
}
