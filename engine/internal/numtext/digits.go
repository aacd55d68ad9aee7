package numtext

import (
	"encoding/binary"
	"math/bits"
)

const (
	// shortDigits is how many digits always fit a uint64.
	shortDigits = 19
	// maxLength and maxExponentDigits bound the cost of exact arithmetic. A longer
	// run of digits is text, which still has to be equal.
	maxLength         = 4000
	maxExponentDigits = 9
)

// PowersOfTen are those that fit a uint64.
var PowersOfTen = [...]uint64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9,
	1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

// readDecimal reads the longest decimal number at start into n. It reports
// false where there is none, or where the digits are more likely a hash.
func readDecimal(text []byte, start int, comma bool, n *Number) bool {
	negative, first := signAt(text, start)
	digits, i := uint64(0), first
	for ; i < len(text) && isDigit(text[i]); i++ {
		digits = digits*10 + uint64(text[i]-'0')
	}
	count, places := i-first, 0
	pointed := isPointAt(text, i, comma && count > 0)
	if pointed {
		fraction := i + 1
		digits, i = readFraction(text, fraction, digits)
		places = i - fraction
	}
	if count += places; count == 0 {
		return false
	}
	exponent, end, ok := readExponent(text, i, pointed)
	if !ok || !pointed && end > i && looksLikeHash(text[start:end]) {
		return false
	}
	*n = Number{
		Digits: digits, Start: int32(start), End: int32(end), Exp: int32(exponent - places),
		Negative: negative, Integer: places == 0 && end == i,
	}
	if count > shortDigits {
		n.keepLeadingDigits(text[first:i])
		return end-start <= maxLength
	}
	return true
}

// isPointAt reports a decimal mark. The first dot of "1..5" or "1..." is none.
func isPointAt(text []byte, i int, comma bool) bool {
	c := at(text, i)
	return c == '.' && at(text, i+1) != '.' || comma && c == ',' && isDigit(at(text, i+1))
}

// readFraction appends the digits from i on to value, eight at a time. It wraps
// on overflow, which the caller sees from their count.
func readFraction(text []byte, i int, value uint64) (uint64, int) {
	const zeros, tooHigh, signs = 0x3030303030303030, 0x7676767676767676, 0x8080808080808080
	for i+8 <= len(text) {
		eight := binary.LittleEndian.Uint64(text[i:]) ^ zeros
		others := (eight + tooHigh | eight) & signs
		if others != 0 {
			count := bits.TrailingZeros64(others) >> 3 & 7
			return value*PowersOfTen[count] + eightDigits(eight<<8<<(56-8*count&63)), i + count
		}
		value, i = value*1e8+eightDigits(eight), i+8
	}
	for ; i < len(text) && isDigit(text[i]); i++ {
		value = value*10 + uint64(text[i]-'0')
	}
	return value, i
}

// eightDigits joins eight digit values, the first in the lowest byte, by
// merging neighbours into pairs, then fours, then all.
func eightDigits(v uint64) uint64 {
	v = (v * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff
	v = (v * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
	return v * (10000<<32 + 1) >> 32
}

// readExponent reads an optional exponent at i. Fortran leaves out the letter
// when the exponent has three digits, as in 1.5-270.
func readExponent(text []byte, i int, pointed bool) (exponent, end int, ok bool) {
	c := at(text, i)
	first := i + 1
	switch letter := lower(c); {
	case letter == 'e' || letter == 'd' || letter == 'q':
		if isSign(at(text, first)) {
			first++
		}
	case pointed && isSign(c) && isBareExponent(text, first):
	default:
		return 0, i, true
	}
	for end = first; end < len(text) && isDigit(text[end]); end++ {
		exponent = exponent*10 + int(text[end]-'0')
	}
	if end == first {
		return 0, i, true
	}
	if text[first-1] == '-' {
		exponent = -exponent
	}
	return exponent, end, end-first <= maxExponentDigits
}

func isBareExponent(text []byte, first int) bool {
	return skipWhile(text, first, isDigit) == first+3 && at(text, first+3) != '.'
}

// looksLikeHash reports a run of hexadecimal digits as long as an abbreviated commit.
func looksLikeHash(word []byte) bool {
	const shortest = 7
	return len(word) >= shortest && skipWhile(word, 0, isHex) == len(word)
}

// keepLeadingDigits redoes Digits for a mantissa that may have overflowed it.
func (n *Number) keepLeadingDigits(mantissa []byte) {
	n.Digits = 0
	for _, c := range mantissa {
		switch {
		case !isDigit(c):
		case n.Digits < PowersOfTen[shortDigits-1]:
			n.Digits = n.Digits*10 + uint64(c-'0')
		default:
			n.Kind = Long
			n.Exp++
		}
	}
}
