package table

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/bits"
	"strconv"

	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// missingBits is a NaN that no text or arithmetic gives. Its low half is free for a hash.
const missingBits = 0x7ff8_6d69 << 32

// Missing is the value of an empty cell. It is a NaN.
func Missing() float64 { return math.Float64frombits(missingBits) }

// IsMissing tells a cell that is empty, or holds text, from any other NaN. Other text has other bits.
func IsMissing(x float64) bool { return math.Float64bits(x)>>32 == missingBits>>32 }

func textValue(text []byte) float64 {
	return math.Float64frombits(missingBits | uint64(crc32.ChecksumIEEE(text)))
}

// Print says how a column's numbers have been printed so far.
type Print struct {
	// Digits is the most significant digits of any, and Finest the lowest power of ten printed.
	Digits, Finest int32
	// Full counts the numbers that have all those digits and differ from the last such.
	Full int64
	// Seen says that there was a number, and Fraction that one was no plain integer.
	Seen, Fraction bool
	// Padded says that one had a trailing zero, which a format that trims never leaves.
	Padded bool
	// Exact marks binary and hexadecimal values, which lose nothing.
	Exact bool
	// Date says that the values are dates, in seconds since 1970.
	Date bool

	last uint64
}

func (p *Print) note(n *numtext.Number) {
	p.Seen = true
	if n.Kind > numtext.Long {
		p.Exact = p.Exact || n.Kind == numtext.Hex
		return
	}
	p.Fraction = p.Fraction || !n.Integer
	if n.Digits == 0 {
		p.Padded = p.Padded || n.Exp < -1
		return
	}
	digits := int32(bits.Len64(n.Digits)*1233) >> 12
	if n.Digits >= numtext.PowersOfTen[digits] {
		digits++
	}
	if p.Digits == 0 || n.Exp < p.Finest {
		p.Finest = n.Exp
	}
	if digits >= p.Digits && n.Digits != p.last {
		if digits > p.Digits {
			p.Full = 0
		}
		p.Digits, p.last = digits, n.Digits
		p.Full++
	}
	// Python and others write 2.0 even where they trim.
	if !p.Padded && !n.Integer && n.Exp != -1 && n.Digits%10 == 0 {
		p.Padded = true
	}
}

// valueOf is the float64 nearest to n, which was found in text.
func valueOf(n *numtext.Number, text []byte) float64 {
	var x float64
	switch n.Kind {
	case numtext.NaN:
		return math.NaN()
	case numtext.Inf:
		x = math.Inf(1)
	case numtext.Hex:
		return math.Float64frombits(n.Digits)
	default:
		var ok bool
		if x, ok = scaled(n.Digits, int(n.Exp)); !ok || n.Kind == numtext.Long {
			var room [48]byte
			x, _ = strconv.ParseFloat(string(n.AppendPlain(room[:0], text)), 64) // out of range gives the infinity wanted
			return x
		}
	}
	if n.Negative {
		return -x
	}
	return x
}

var powersOfFive = func() (powers [28]uint64) {
	for i, p := 0, uint64(1); i < len(powers); i, p = i+1, 5*p {
		powers[i] = p
	}
	return powers
}()

// scaled is digits × 10^exp, correctly rounded, where 5^|exp| fits a word. The product or
// quotient is exact in 128 bits; its leading 62 or more and a sticky bit are rounded once.
func scaled(digits uint64, exp int) (x float64, ok bool) {
	if digits == 0 {
		return 0, true
	}
	if exp <= -len(powersOfFive) || exp >= len(powersOfFive) {
		return 0, false
	}
	five := powersOfFive[max(exp, -exp)]
	left, right := bits.LeadingZeros64(digits), bits.LeadingZeros64(five)
	digits, five = digits<<left, five<<right
	var high, rest uint64
	if exp < 0 {
		high, rest = bits.Div64(digits>>1, digits<<63, five)
		exp += right - left - 63
	} else {
		high, rest = bits.Mul64(digits, five)
		exp += 64 - left - right
	}
	high = high>>1 | high&1 | min(rest, 1)
	return float64(int64(high)) * math.Float64frombits(uint64(1024+exp)<<52), true
}

// readPlain reads a decimal of up to 19 digits at text[i:], such as -1.5e-07, and returns
// its end, or 0. It is the fast path: any other spelling is left to numtext.
func readPlain(text []byte, i int, mark byte, n *numtext.Number) int {
	*n = numtext.Number{Start: int32(i), Integer: true}
	if c := text[i]; c == '-' || c == '+' {
		n.Negative = c == '-'
		i++
	}
	first := i
	var digits uint64
	for ; i < len(text) && text[i]-'0' < 10; i++ {
		digits = 10*digits + uint64(text[i]-'0')
	}
	count := i - first
	if count == 0 || count > 19 {
		return 0
	}
	if i < len(text) && text[i] == mark {
		i++
		first = i
		for ; digits == 0 && i < len(text) && text[i] == '0'; i++ {
			count = first - i - 1 // leading zeros take no room
		}
		for ; i+8 <= len(text); i += 8 {
			w := binary.LittleEndian.Uint64(text[i:]) ^ 0x3030303030303030
			if (w|(w+0x7676767676767676))&0x8080808080808080 != 0 {
				break
			}
			w = (w*10 + w>>8) & 0x00ff00ff00ff00ff
			w = (w*100 + w>>16) & 0x0000ffff0000ffff
			digits = digits*1e8 + (w*10000+w>>32)&0xffffffff
		}
		for ; i < len(text) && text[i]-'0' < 10; i++ {
			digits = 10*digits + uint64(text[i]-'0')
		}
		if count+i-first > 19 {
			return 0
		}
		n.Exp, n.Integer = int32(first-i), i == first
	}
	if i+1 < len(text) && text[i]|0x20 == 'e' {
		if i = readExponent(text, i+1, n); i == 0 {
			return 0
		}
	}
	n.Digits, n.End = digits, int32(i)
	return i
}

func readExponent(text []byte, i int, n *numtext.Number) int {
	sign, exp := int32(1), int32(0)
	if text[i] == '-' {
		sign = -1
	}
	if text[i] == '-' || text[i] == '+' {
		i++
	}
	first := i
	for ; i < len(text) && text[i]-'0' < 10; i++ {
		exp = 10*exp + int32(text[i]-'0')
	}
	if i == first || i > first+3 {
		return 0
	}
	n.Exp, n.Integer = n.Exp+sign*exp, false
	return i
}
