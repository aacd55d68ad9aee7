package gap

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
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
	raw := math.Float64bits(s.m)
	order := (int(raw>>52) - 1023) * log2 >> 18
	// The order is far inside nearPowers, since m is at most a sum of squares of 19 digits, or of their ratios.
	// It may be one too low. Positive floats are ordered as their bits are, which spares a branch.
	order += int((math.Float64bits(nearPowers[uint8(order+1)]) - 1 - raw) >> 63)
	m := float64(s.m * nearPowers[uint8(10-order)])
	whole := int64(m)
	return uint64(whole), m - float64(whole), s.exp + order - 10
}

// nearPowers spares math.Pow10's division for the exponents of everyday numbers. Its index is the exponent's lowest byte.
var nearPowers = func() (powers [256]float64) {
	for i := range powers {
		powers[i] = math.Pow10(int(int8(i)))
	}
	return powers
}()

// in is s in units of 10^exp. It saturates far beyond where the difference could show.
func (s Size) in(exp int) float64 { return float64(s.m * pow10(s.exp-exp)) }

func pow10(exp int) float64 { return nearPowers[uint8(min(max(exp, math.MinInt8), math.MaxInt8))] }

// triples spells the numbers below 1000, the first digit in the lowest byte.
var triples = func() (table [1024]uint32) {
	for n := range uint32(1000) {
		table[n] = n/100 | n/10%10<<8 | n%10<<16 | 0x303030
	}
	return table
}()

// appendScientific writes digits × 10^exp as 1.2345678901e-5. Digits lie from 1e10 to 1e11.
func appendScientific(dst []byte, digits uint64, exp int) []byte {
	if exp += 10; digits >= 1e11 {
		digits, exp = digits/10, exp+1
	}
	start := len(dst)
	dst = slices.Grow(dst, 18)
	text := (*[18]byte)(dst[start : start+18])
	// Each store's last byte is written over by the next.
	high := digits / 1e6
	low := digits - high*1e6
	first, third := high*thousandth>>32, low*thousandth>>32
	lead := triples[first%1024]
	binary.LittleEndian.PutUint32(text[0:], lead>>8&0xff|'.'<<8|lead&0xff0000)
	binary.LittleEndian.PutUint32(text[3:], triples[(high-first*1000)%1024])
	binary.LittleEndian.PutUint32(text[6:], triples[third%1024])
	binary.LittleEndian.PutUint32(text[9:], triples[(low-third*1000)%1024]|'e'<<24)
	sign := exp >> (bits.UintSize - 1)
	size := uint(exp ^ sign - sign)
	if text[13] = '+' + byte(sign&2); size >= 100 {
		return strconv.AppendUint(dst[:start+14], uint64(size), 10)
	}
	// Exponents of one digit and two come at random, so a branch would be mispredicted.
	tens := (size + 118) >> 7
	binary.LittleEndian.PutUint32(text[14:], triples[size]>>((16-8*tens)%32))
	return dst[:start+15+int(tens)]
}

// thousandth is 2^32/1000, rounded up. A product with it divides any number below a million.
const thousandth = 1<<32/1000 + 1
