package numdiff

import (
	"math"
	"math/bits"

	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// number is a number and the line that it is in.
type number struct {
	*numtext.Number
	line []byte
}

func (n number) text() []byte { return n.Text(n.line) }

// distance is how far apart two finite numbers are. Each figure is good to a
// few ULPs, since the subtraction is done on the printed digits and not on
// rounded values. Abs is 0 only for equal values, and saturates beyond float64.
type distance struct {
	numtext.Gap
	// lastDigits is the difference in units of the last printed place.
	lastDigits float64
}

// distanceBetween measures two finite numbers.
func distanceBetween(a, b number) distance {
	switch {
	case a.Kind != numtext.Short || b.Kind != numtext.Short:
		return exactDistance(a, b)
	case a.Exp == b.Exp && a.Negative == b.Negative:
		return alignedDistance(a.Digits, b.Digits, a.Exp)
	case a.Digits == 0 && b.Digits == 0:
		return distance{}
	}
	coarse, fine := a.Number, b.Number
	if coarse.Exp < fine.Exp {
		coarse, fine = fine, coarse
	}
	shift := int(coarse.Exp) - int(fine.Exp)
	if coarse.Digits == 0 {
		return alignedDistance(0, fine.Digits, fine.Exp)
	}
	var d distance
	if aligned, fits := shifted(coarse.Digits, shift); fits && a.Negative == b.Negative {
		d = alignedDistance(aligned, fine.Digits, fine.Exp)
		if countsInOwnPlace(coarse) {
			d.lastDigits = numtext.Scale(d.lastDigits, -shift)
		}
		return d
	}
	// The signs or the sizes differ, so nothing cancels and float64 will do.
	x, y := float64(coarse.Digits), numtext.Scale(float64(fine.Digits), -shift)
	apart, larger := x+y, max(x, y)
	if a.Negative == b.Negative {
		apart = x - y
	}
	d = distance{numtext.Gap{Abs: nonZero(numtext.Scale(apart, int(coarse.Exp))), Rel: apart / larger, Size: numtext.Scale(larger, int(coarse.Exp))}, apart}
	if !countsInOwnPlace(coarse) {
		d.lastDigits = numtext.Scale(apart, shift)
	}
	return d
}

// alignedDistance measures x × 10^exp against y × 10^exp.
func alignedDistance(x, y uint64, exp int32) distance {
	if x == y {
		return distance{}
	}
	gap := numtext.GapBetween(x, y, int(exp))
	gap.Abs = nonZero(gap.Abs)
	return distance{gap, float64(max(x, y) - min(x, y))}
}

func shifted(digits uint64, places int) (value uint64, fits bool) {
	if places >= len(numtext.PowersOfTen) {
		return 0, false
	}
	high, low := bits.Mul64(digits, numtext.PowersOfTen[places])
	return low, high == 0
}

// countsInOwnPlace reports whether the last place of the more coarsely printed
// number says how it was rounded. That of 1 or 0.0, from %g, says nothing.
func countsInOwnPlace(coarse *numtext.Number) bool { return !coarse.Integer && coarse.Digits != 0 }

// nonZero keeps a difference that underflows from looking like none.
func nonZero(x float64) float64 {
	if x == 0 {
		return math.SmallestNonzeroFloat64
	}
	return x
}

// exactGap holds the parts of a distance as exact values.
type exactGap struct {
	apart, larger, unit numtext.Decimal
}

func exactGapBetween(a, b number) exactGap {
	x, unitA := a.Exact(a.line)
	y, unitB := b.Exact(b.line)
	gap := exactGap{apart: x.Sub(y).Abs(), larger: x.Abs()}
	if y.Abs().Cmp(gap.larger) > 0 {
		gap.larger = y.Abs()
	}
	coarse, coarseUnit, fineUnit := a, unitA, unitB
	if unitA.Cmp(unitB) < 0 {
		coarse, coarseUnit, fineUnit = b, unitB, unitA
	}
	gap.unit = fineUnit
	if countsInOwnPlace(coarse.Number) {
		gap.unit = coarseUnit
	}
	return gap
}

func exactDistance(a, b number) distance {
	if string(a.text()) == string(b.text()) {
		return distance{}
	}
	gap := exactGapBetween(a, b)
	if gap.apart.Sign() == 0 {
		return distance{}
	}
	measured := numtext.Gap{
		Abs:  nonZero(numtext.Scale(gap.apart.Scientific())),
		Rel:  nonZero(gap.apart.Ratio(gap.larger)),
		Size: numtext.Scale(gap.larger.Scientific()),
	}
	return distance{measured, gap.apart.Ratio(gap.unit)}
}
