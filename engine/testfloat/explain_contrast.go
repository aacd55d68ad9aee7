package testfloat

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/exact"
)

// Contrast says how a reported result differs from the right one, in words that
// follow "The reported result is": "1 ULP too large". It is empty if they have the same bits.
func (e Explanation) Contrast(reported softfloat.Bits) string {
	t, right := e.Result.Type, e.Result.Bits
	switch class := t.Class(reported); {
	case reported == right:
		return ""
	case t == softfloat.Bool:
		return "the opposite"
	case e.open && t.IsInteger():
		return "not the integer that " + e.mode.Convention.String() + " gives"
	case e.open && class == ieee.QuietNaN:
		return "a quiet NaN too, with other bits than " + e.mode.Convention.String() + " gives"
	case class == ieee.SignalingNaN:
		return "a signaling NaN, which no operation may return"
	case e.open:
		return "a number, where a NaN is due"
	case class == ieee.QuietNaN:
		return "a NaN, where a number is due"
	case !t.Canonical(reported):
		return "not canonical: its integer bit contradicts its exponent"
	case t.IsFloat() && reported == t.Negate(right):
		return "of the wrong sign"
	default:
		return e.distanceTo(reported) + e.likeness(reported)
	}
}

// distanceTo counts from the right result to a reported one that is no NaN.
func (e Explanation) distanceTo(reported softfloat.Bits) string {
	t, right := e.Result.Type, e.Result.Bits
	switch {
	case t.IsFloat() && t.Class(reported) == ieee.Infinite && t.Class(right) != ieee.Infinite:
		return "infinite, where a finite number is due"
	case t.IsFloat() && t.Class(reported) != ieee.Infinite && t.Class(right) == ieee.Infinite:
		return "finite, where an infinity is due"
	case t.IsFloat() && t.Negative(reported) != t.Negative(right):
		return "of the wrong sign and magnitude"
	}
	steps, unit := new(big.Int).Sub(explainedRank(t, reported), explainedRank(t, right)), ""
	if t.IsFloat() {
		unused := uint(t.Precision() - e.precision())
		if steps.TrailingZeroBits() < unused {
			return fmt.Sprintf("not rounded to %d bits", e.precision())
		}
		steps, unit = steps.Rsh(steps, unused), " ULP"
	}
	way := " too large"
	if steps.Sign() < 0 {
		way = " too small"
	}
	if t.IsFloat() && t.Negative(right) {
		way += " in magnitude"
	}
	if steps.Abs(steps).Cmp(big.NewInt(1)) > 0 && unit != "" {
		unit += "s"
	}
	if steps.BitLen() > 40 {
		return fmt.Sprintf("at least 2^%d%s%s", steps.BitLen()-1, unit, way)
	}
	return finding.Count(steps.Int64()) + unit + way
}

// explainedRank is an integer's value, or how many steps a float is from zero.
func explainedRank(t softfloat.Type, x softfloat.Bits) *big.Int {
	if !t.IsFloat() {
		negative, magnitude, _ := t.Value(x)
		rank := exact.Int(magnitude)
		if negative {
			rank.Neg(rank)
		}
		return rank
	}
	_, exponent, fraction := t.Fields(x)
	rank := new(big.Int).Lsh(big.NewInt(int64(exponent)), uint(t.Precision()-1))
	return rank.Add(rank, exact.Int(fraction))
}

// likeness says what else a wrong result is.
func (e Explanation) likeness(reported softfloat.Bits) string {
	t := e.Result.Type
	if t.Class(reported) == ieee.Zero && t.Class(e.Result.Bits) == ieee.Subnormal {
		return ": zero in place of a subnormal"
	}
	if e.Cut == nil {
		return ""
	}
	if other := e.Cut.Candidates[1-e.Cut.Chosen]; other.Class == OutOfRange || other.Bits != reported {
		return ": neither candidate, so no single rounding gives it"
	}
	names := make([]string, len(e.rivals))
	for i, r := range e.rivals {
		names[i] = r.String()
	}
	return ": the other candidate, as under " + strings.Join(names, ", ")
}
