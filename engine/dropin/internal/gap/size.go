package gap

import (
	"encoding/binary"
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
func (s Size) in(exp int) float64 { return float64(s.m * pow10(s.exp-exp)) }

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
	bits := math.Float64bits(s.m)
	order := (int(bits>>52) - 1023) * log2 >> 18
	// That may be one too low. Positive floats are ordered as their bits are, which spares a branch.
	order += int((math.Float64bits(pow10(order+1)) - 1 - bits) >> 63)
	m := float64(s.m * pow10(10-order))
	whole := int64(m)
	return uint64(whole), m - float64(whole), s.exp + order - 10
}

// nearPowers spares math.Pow10's division for the exponents of everyday numbers.
var nearPowers = func() (powers [128]float64) {
	for i := range powers {
		powers[i] = math.Pow10(i - len(powers)/2)
	}
	return powers
}()

func pow10(exp int) float64 {
	if i := uint(exp + len(nearPowers)/2); i < uint(len(nearPowers)) {
		return nearPowers[i]
	}
	return math.Pow10(exp)
}

// appendScientific writes digits × 10^exp as 1.2345678901e-5. Digits lie from 1e10 to 1e11.
func appendScientific(dst []byte, digits uint64, exp int) []byte {
	if exp += 10; digits >= 1e11 {
		digits, exp = digits/10, exp+1
	}
	high := uint32(digits / 1e8)
	dst = append(dst, '0'+byte(high/100), '.', '0'+byte(high/10%10), '0'+byte(high%10))
	dst = binary.LittleEndian.AppendUint64(dst, spellEight(digits%1e8))
	size := uint(max(exp, -exp))
	dst = append(dst, 'e', "+-"[uint64(exp)>>63])
	if size >= 100 {
		return strconv.AppendUint(dst, uint64(size), 10)
	}
	// A tens digit of 0 is written over.
	end := len(dst) + 1 + int((size+118)>>7)
	dst = append(dst, '0'+byte(size/10), 0)
	dst[end-1] = '0' + byte(size%10)
	return dst[:end]
}

// spellEight is the eight digits of n, the first in the lowest byte. It splits
// n into fours, then pairs, then digits, dividing all parts with one product.
func spellEight(n uint64) uint64 {
	fours := n/1e4 | n%1e4<<32
	hundreds := fours * 10486 >> 20 & 0x7f0000007f
	pairs := hundreds | (fours-100*hundreds)<<16
	tens := pairs * 103 >> 10 & 0x000f000f000f000f
	return tens | (pairs-10*tens)<<8 | 0x3030303030303030
}
