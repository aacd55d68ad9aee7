package gap

import (
	"math"
	"strconv"

	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// Size is about m × 10^exp, and never negative. Its range is as wide as that of printed numbers.
type Size struct {
	m   float64
	exp int
}

func sizeOf(d numtext.Decimal) Size {
	m, exp := d.Scientific()
	return Size{m, exp}
}

// in is s in units of 10^exp, saturating.
func (s Size) in(exp int) float64 { return float64(s.m * math.Pow10(s.exp-exp)) }

// order compares sizes above zero. It is 0 where they are too close to tell.
func (s Size) order(t Size) int {
	// A Size is good to a few ULPs, which is about 1e-15.
	const margin = 1e-13
	switch m := s.in(t.exp); {
	case m < t.m*(1-margin):
		return -1
	case m > t.m*(1+margin):
		return 1
	}
	return 0
}

// Add is s + t.
func (s Size) Add(t Size) Size {
	switch {
	case t.m == 0:
		return s
	case s.m == 0:
		return t
	}
	exp := max(s.exp, t.exp)
	return Size{s.in(exp) + t.in(exp), exp}
}

// Square is s².
func (s Size) Square() Size { return Size{float64(s.m * s.m), 2 * s.exp} }

// Root is the square root of s.
func (s Size) Root() Size {
	if s.exp&1 != 0 {
		s = Size{s.m * 10, s.exp - 1}
	}
	return Size{math.Sqrt(s.m), s.exp / 2}
}

// Over is s/count, or 0 for a count of 0.
func (s Size) Over(count int64) Size { return Size{s.m / float64(max(count, 1)), s.exp} }

// String is s to 11 digits.
func (s Size) String() string {
	if s.m == 0 {
		return "0.0000000000"
	}
	digits, fraction, exp := s.leading()
	// A sum of short decimals that lands this near a half is one, and rounds up.
	if fraction > 0.5-1e-4 {
		digits++
	}
	return string(appendScientific(nil, digits, exp))
}

// leading writes s, which is above zero, as (digits + fraction) × 10^exp with 11 digits.
func (s Size) leading() (digits uint64, fraction float64, exp int) {
	const log2 = 78913 // 2^18 × log10(2)
	binary := int(math.Float64bits(s.m)>>52) - 1023
	shift := 10 - binary*log2>>18
	m := float64(s.m * math.Pow10(shift))
	if m >= 1e11 {
		m, shift = m/10, shift-1
	}
	whole := int64(m)
	return uint64(whole), m - float64(whole), s.exp - shift
}

const digitPairs = "00010203040506070809101112131415161718192021222324252627282930313233343536373839404142434445464748495051525354555657585960616263646566676869707172737475767778798081828384858687888990919293949596979899"

// appendScientific writes digits × 10^exp as 1.2345678901e-5. Digits lie from 1e10 to 1e11.
func appendScientific(dst []byte, digits uint64, exp int) []byte {
	if exp += 10; digits >= 1e11 {
		digits, exp = digits/10, exp+1
	}
	high, low := uint32(digits/1e8), uint32(digits%1e8)
	a, b, c, d, e := high%100*2, low/1e6*2, low/1e4%100*2, low/100%100*2, low%100*2
	sign := byte('+')
	if exp < 0 {
		sign, exp = '-', -exp
	}
	const p = digitPairs
	dst = append(dst, '0'+byte(high/100), '.', p[a], p[a+1], p[b], p[b+1], p[c], p[c+1], p[d], p[d+1], p[e], p[e+1], 'e', sign)
	switch {
	case exp < 10:
		return append(dst, '0'+byte(exp))
	case exp < 100:
		return append(dst, p[2*exp], p[2*exp+1])
	}
	return strconv.AppendInt(dst, int64(exp), 10)
}
