package trajectory

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/internal/table"
)

// resolution is how finely one side prints a column: to some significant digits, and
// to no place below finest. That covers %e, %f and %g alike. The zero value is exact.
type resolution struct {
	digits int
	finest float64
}

// unit is the value of the last printed place of a number of the given size.
func (r resolution) unit(size float64) float64 {
	if r.digits == 0 || size == 0 {
		return r.finest
	}
	return max(r.finest, math.Pow10(decade(size)-r.digits+1))
}

// decade is the power of ten at or below x, which is positive and finite.
func decade(x float64) int {
	power := math.Ilogb(x)*1233>>12 + 1
	for math.Pow10(power) > x {
		power--
	}
	if math.Pow10(power+1) <= x {
		power++
	}
	return power
}

// style is what all the columns of one side say of its printing.
type style struct {
	digits, finest int32
	padded         bool
}

func styleOf(prints []table.Print) (s style) {
	for _, p := range prints {
		if p.Fraction && p.Digits > 0 {
			s.digits, s.finest = max(s.digits, p.Digits), min(s.finest, p.Finest)
		}
		s.padded = s.padded || p.Padded
	}
	return s
}

// resolution believes a column's own digits only where they can't be a trimmed form:
// 0.5 among numbers of 17 digits is exact, and 0.6 is no rounding of it.
func (s style) resolution(p table.Print) resolution {
	const usual, many = 6, 8
	switch {
	case p.Exact || !p.Seen:
		return resolution{}
	case !p.Fraction || p.Digits == 0:
	case p.Padded, s.padded && (p.Digits >= 4 || p.Full >= many),
		p.Full >= many && (p.Digits >= usual || p.Digits == s.digits || p.Finest == s.finest):
		return resolution{int(p.Digits), math.Pow10(int(p.Finest))}
	}
	r := resolution{digits: int(max(s.digits, p.Digits, usual))}
	if s.digits >= 4 && p.Finest == s.finest {
		r.finest = math.Pow10(int(s.finest))
	}
	return r
}
