// Package gap measures how far apart two printed numbers are.
//
// Every verdict and every digit of an error is that of exact decimal arithmetic.
// Floats give it where they are sure to; math/big decides the close calls.
package gap

import (
	"math"
	"math/bits"

	"github.com/ulpscope/ulpscope/engine/dropin/internal/field"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// Base is what a relative error is relative to.
type Base uint8

// The bases, numbered as -F does.
const (
	Smaller Base = iota
	First
	Second
)

// Kind is a way to state an error.
type Kind uint8

// The kinds.
const (
	Absolute Kind = iota
	Relative
)

// Limit is a tolerance. The zero value allows nothing.
type Limit struct {
	size   Size
	square numtext.Decimal
}

// NewLimit allows errors up to d.
func NewLimit(d numtext.Decimal) Limit { return Limit{sizeOf(d), d.Mul(d)} }

// Gap is the distance between two numbers.
type Gap struct {
	x, y *field.Number
	base Base
	// distance is |x−y|, and reference is the modulus of the base.
	distance, reference Size
	// units is the distance exactly, in units of 10^distance.exp, or 0 if that doesn't fit.
	units uint64
}

// Measure sets g to the gap between x and y, which must not change while g is in use.
func (g *Gap) Measure(x, y *field.Number, base Base) {
	g.x, g.y, g.base, g.units = x, y, base, 0
	if x.Long != nil || y.Long != nil {
		distance, reference := g.squares(Relative)
		g.distance, g.reference = sizeOf(distance).Root(), sizeOf(reference).Root()
		return
	}
	if x.Exp == y.Exp && x.Negative == y.Negative {
		// Most pairs are of this kind.
		smaller := min(x.Digits, y.Digits)
		g.units = max(x.Digits, y.Digits) - smaller
		g.distance, g.reference = Size{float64(g.units), x.Exp}, Size{float64([...]uint64{smaller, x.Digits, y.Digits}[base]), x.Exp}
		return
	}
	// Coarse is the one whose last place is higher. A zero has every place.
	coarse, fine := x, y
	if y.Digits == 0 || x.Digits != 0 && x.Exp < y.Exp {
		coarse, fine = y, x
	}
	shift, smaller := coarse.Exp-fine.Exp, fine
	var high, scaled uint64
	switch {
	case coarse.Digits == 0:
	case shift < len(numtext.PowersOfTen):
		high, scaled = bits.Mul64(coarse.Digits, numtext.PowersOfTen[shift])
	default:
		high = 1
	}
	if high == 0 && scaled < fine.Digits {
		smaller = coarse
	}
	reference := [...]*field.Number{smaller, x, y}[base]
	g.reference = Size{float64(reference.Digits), reference.Exp}

	opposite := x.Negative != y.Negative
	units := max(scaled, fine.Digits) - min(scaled, fine.Digits)
	if high == 0 && opposite {
		units, high = bits.Add64(scaled, fine.Digits, 0)
	}
	if high == 0 {
		g.units, g.distance = units, Size{float64(units), fine.Exp}
		return
	}
	// The two add up, or one is nearly twice the other at least, so little cancels.
	term := float64(float64(fine.Digits) * pow10(-shift))
	if !opposite {
		term = -term
	}
	g.distance = Size{float64(coarse.Digits) + term, coarse.Exp}
}

// Zero reports equal numbers.
func (g *Gap) Zero() bool { return g.distance.m == 0 }

// Distance is the absolute error.
func (g *Gap) Distance() Size { return g.distance }

// Moves reports whether some part of y is above that of x, for a sign of 1, or below it, for -1.
func (g *Gap) Moves(sign int) bool {
	x, y := g.x, g.y
	switch {
	case g.Zero():
		return false
	case x.Long == nil && y.Long == nil && x.Digits != 0 && y.Digits != 0:
		if x.Negative != y.Negative {
			return x.Negative == (sign > 0)
		}
		if order := (Size{float64(y.Digits), y.Exp}).order(Size{float64(x.Digits), x.Exp}); order != 0 {
			return (order == sign) != x.Negative
		}
	}
	from, to := x.Exact(), y.Exact()
	return to.Re.Cmp(from.Re) == sign || to.Im.Cmp(from.Im) == sign
}

func (g *Gap) infinite(kind Kind) bool { return kind == Relative && g.reference.m == 0 }

func (g *Gap) size(kind Kind) Size {
	if kind == Absolute {
		return g.distance
	}
	return Size{g.distance.m / g.reference.m, g.distance.exp - g.reference.exp}
}

// squares is the error's square exactly, as a fraction. Squares spare complex numbers a root.
func (g *Gap) squares(kind Kind) (numerator, denominator numtext.Decimal) {
	x, y := g.x.Exact(), g.y.Exact()
	numerator = norm(field.Complex{Re: x.Re.Sub(y.Re), Im: x.Im.Sub(y.Im)})
	if kind == Absolute {
		return numerator, numtext.NewDecimal(1, false, 0)
	}
	first, second := norm(x), norm(y)
	if g.base == Second || g.base == Smaller && second.Cmp(first) < 0 {
		return numerator, second
	}
	return numerator, first
}

func norm(z field.Complex) numtext.Decimal {
	if z.Im.Sign() == 0 {
		return z.Re.Mul(z.Re)
	}
	return z.Re.Mul(z.Re).Sub(z.Im.Mul(z.Im).Mul(numtext.NewDecimal(1, true, 0)))
}

// against is the sign of the error less the root of square.
func (g *Gap) against(kind Kind, square numtext.Decimal) int {
	numerator, denominator := g.squares(kind)
	return numerator.Cmp(square.Mul(denominator))
}

// Within reports whether the error of a gap that isn't zero is at most limit.
func (g *Gap) Within(kind Kind, limit *Limit) bool {
	if limit.size.m == 0 || g.infinite(kind) {
		return false
	}
	if order := g.size(kind).order(limit.size); order != 0 {
		return order < 0
	}
	return g.against(kind, limit.square) <= 0
}

// Compare is the sign of g's error less h's. Neither gap is zero.
func (g *Gap) Compare(kind Kind, h *Gap) int {
	switch {
	case g.infinite(kind) && h.infinite(kind):
		return 0
	case g.infinite(kind):
		return 1
	case h.infinite(kind):
		return -1
	}
	if order := g.size(kind).order(h.size(kind)); order != 0 {
		return order
	}
	a, b := g.squares(kind)
	c, d := h.squares(kind)
	return a.Mul(d).Cmp(c.Mul(b))
}

// Clone is a copy of g that outlives its numbers.
func (g *Gap) Clone() *Gap {
	clone, x, y := *g, *g.x, *g.y
	clone.x, clone.y = &x, &y
	return &clone
}

// Append writes the error of a gap that isn't zero, to 11 digits. Halves round up.
func (g *Gap) Append(dst []byte, kind Kind) []byte {
	if g.infinite(kind) {
		return append(dst, "Inf"...)
	}
	digits, fraction, exp := g.size(kind).leading()
	// Eleven digits leave the fraction good to 2e-4.
	const margin = 1e-3
	if math.Abs(fraction-0.5) < margin && g.reachesHalf(kind, digits, exp) {
		fraction = 1
	}
	return appendScientific(dst, digits+uint64(int64(fraction+(0.5-margin))), exp)
}

// reachesHalf reports whether the error is at least (digits + ½) × 10^exp, which it is near.
func (g *Gap) reachesHalf(kind Kind, digits uint64, exp int) bool {
	half := digits*10 + 5
	if shift := exp - 1 - g.distance.exp; kind == Absolute && g.units != 0 && shift >= 0 {
		high, low := bits.Mul64(half, numtext.PowersOfTen[shift])
		return high == 0 && g.units >= low
	}
	exact := numtext.NewDecimal(half, false, exp-1)
	return g.against(kind, exact.Mul(exact)) >= 0
}
