package testfloat

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/exact"
)

// parted is an exact result, parted at the bit worth 2^unit.
type parted struct {
	value         exact.Number
	unit          int
	kept          *big.Int
	guard, sticky bool
}

func cutAt(value exact.Number, unit int) parted {
	withGuard, sticky := value.Floor(unit - 1)
	return parted{value, unit, new(big.Int).Rsh(withGuard, 1), withGuard.Bit(0) == 1, sticky}
}

func (p parted) inexact() bool { return p.guard || p.sticky }

// away reports whether an inexact result goes to the candidate farther from zero, and why.
func (p parted) away(r softfloat.Rounding) (bool, string) {
	odd, sign := p.kept.Bit(0) == 1, "positive"
	if p.value.Negative {
		sign = "negative"
	}
	switch {
	case r == softfloat.MinMag:
		return false, "minMag drops the extra bits, whatever they are, and so rounds toward zero."
	case r == softfloat.Min:
		return p.value.Negative, "min rounds toward -∞, which for a " + sign + " result is " + explainedWay(p.value.Negative) + "."
	case r == softfloat.Max:
		return !p.value.Negative, "max rounds toward +∞, which for a " + sign + " result is " + explainedWay(!p.value.Negative) + "."
	case r == softfloat.Odd:
		return !odd, "odd takes the candidate whose last bit is 1, which here is " + explainedWay(!odd) + "."
	case !p.guard:
		return false, "Guard 0 is less than half way, so " + r.String() + " rounds toward zero."
	case p.sticky:
		return true, "Guard 1 and sticky 1 are more than half way, so " + r.String() + " rounds away from zero."
	case r == softfloat.NearMaxMag:
		return true, "Guard 1 and sticky 0 are a tie, which near_maxMag rounds away from zero."
	default:
		return odd, "Guard 1 and sticky 0 are a tie, so near_even takes the candidate whose last bit is 0, " + explainedWay(odd) + "."
	}
}

func explainedWay(away bool) string {
	if away {
		return "away from zero"
	}
	return "toward zero"
}

// candidate is the kept bits, plus 0 or 1.
func (p parted) candidate(index int) *big.Int {
	return new(big.Int).Add(p.kept, big.NewInt(int64(index)))
}

func (p parted) choice(r softfloat.Rounding) int {
	if away, _ := p.away(r); away && p.inexact() {
		return 1
	}
	return 0
}

func (p parted) rounded(r softfloat.Rounding) *big.Int { return p.candidate(p.choice(r)) }

// draw writes out the bits on both sides of the cut.
func (p parted) draw(kept string, exponent int) *Cut {
	const shown = 24
	bits, more := p.value.Floor(p.unit - shown)
	dropped := fmt.Sprintf("%0*b", shown, bits)
	if dropped = dropped[len(dropped)-shown:]; more {
		dropped += "…"
	} else {
		dropped = dropped[:1] + strings.TrimRight(dropped[1:], "0")
	}
	return &Cut{
		Negative: p.value.Negative, Kept: kept, Exponent: exponent, Dropped: dropped,
		Guard: p.guard, Sticky: p.sticky, Position: p.value.Fraction(p.unit, 4),
	}
}

// choose settles on one of the cut's candidates.
func (x *explainer) choose(choice func(softfloat.Rounding) int, reason string) {
	x.Cut.Chosen = choice(x.mode.Rounding)
	x.Result, x.Reason = x.Cut.Candidates[x.Cut.Chosen], reason
	for _, r := range softfloat.Roundings() {
		if choice(r) != x.Cut.Chosen {
			x.rivals = append(x.rivals, r)
		}
	}
}

// precision is the number of significant bits that the result keeps.
func (e *Explanation) precision() int {
	if e.function.UsesPrecision() {
		return e.mode.Precision.Bits()
	}
	return e.function.Result.Precision()
}

// encode is ±magnitude × 2^unit, which the result's type holds exactly unless it is too large.
func (x *explainer) encode(negative bool, magnitude *big.Int, unit int) Datum {
	t := x.function.Result
	top := unit + magnitude.BitLen() - 1
	switch {
	case magnitude.Sign() == 0:
		return DatumOf(t, t.Zero(negative))
	case top > t.Bias():
		return DatumOf(t, t.Infinity(negative))
	}
	significand, _ := exact.New(false, magnitude, unit).Floor(max(top, 1-t.Bias()) - t.Precision() + 1)
	return DatumOf(t, t.FromFields(negative, max(top+t.Bias(), 0), exact.Bits(significand)))
}

// roundToFloat takes an exact result that is not zero.
func (x *explainer) roundToFloat(value exact.Number) {
	precision, bias, top := x.precision(), x.function.Result.Bias(), value.Log2()
	exponent := max(top, 1-bias)
	p := cutAt(value, exponent-precision+1)
	x.judgeUnderflow(value, p.inexact())
	if !p.inexact() && top <= bias {
		x.Result = x.encode(value.Negative, p.kept, p.unit)
		x.Reason = fmt.Sprintf("The exact result fits in %s, so it is the result in every rounding mode.", finding.Plural(int64(precision-exponent+top), "bit"))
		x.flag(softfloat.Inexact, false, "The result equals the exact one.")
		return
	}
	kept := fmt.Sprintf("%0*b", precision, p.kept)
	x.Cut = p.draw(kept[:1]+"."+kept[1:], exponent)
	x.flag(softfloat.Inexact, true, "The result differs from the exact one.")
	if top > bias {
		x.overflow(value.Negative)
		return
	}
	for i := range x.Cut.Candidates {
		x.Cut.Candidates[i] = x.encode(value.Negative, p.candidate(i), p.unit)
	}
	_, reason := p.away(x.mode.Rounding)
	if top < exponent {
		reason = explainedSubnormal(precision-exponent+top, precision) + reason
	} else if precision < x.function.Result.Precision() {
		reason = fmt.Sprintf("precision%s keeps %d bits. %s", x.mode.Precision, precision, reason)
	}
	x.choose(p.choice, reason)
	if carries := p.candidate(1).BitLen() > precision; carries && top == bias && x.Cut.Chosen == 1 {
		x.flag(softfloat.Overflow, true, "Rounding carries it up to 2^%d, beyond the largest finite number.", bias+1)
	} else if carries && top == bias {
		x.flag(softfloat.Overflow, false, "It exceeds the largest finite number, but rounds back to it, and overflow is judged after rounding.")
	}
}

func explainedSubnormal(kept, precision int) string {
	if kept <= 0 {
		return "The exact result is below the least subnormal. "
	}
	return fmt.Sprintf("A subnormal this small keeps %d of the %d bits. ", kept, precision)
}

// overflow takes an exact result of 2^(bias+1) or more, where the dropped bits no longer matter.
func (x *explainer) overflow(negative bool) {
	t, precision := x.function.Result, x.precision()
	ones := new(big.Int).Lsh(big.NewInt(1), uint(precision))
	ones.Sub(ones, big.NewInt(1))
	x.Cut.Candidates = [2]Datum{x.encode(negative, ones, t.Bias()-precision+1), DatumOf(t, t.Infinity(negative))}
	x.Cut.Position = ""
	// It rounds as a number well over half way beyond the largest would.
	beyond := parted{value: exact.New(negative, ones, 0), kept: ones, guard: true, sticky: true}
	outcome := [2]string{"stops at the largest finite number", "goes to infinity"}[beyond.choice(x.mode.Rounding)]
	x.choose(beyond.choice, fmt.Sprintf("The exact result is too large for %s. With this sign, %s %s.", t, x.mode.Rounding, outcome))
	x.flag(softfloat.Overflow, true, "Its exponent is %d, and the largest is %d.", x.Cut.Exponent, t.Bias())
	x.flag(softfloat.Inexact, true, "A result that overflows is never exact.")
}

func (x *explainer) judgeUnderflow(value exact.Number, inexact bool) {
	precision, least, top := x.precision(), 1-x.function.Result.Bias(), value.Log2()
	// The rule "after" rounds to the full precision, as if there were no subnormals.
	escapes := top == least-1 && cutAt(value, top-precision+1).rounded(x.mode.Rounding).BitLen() > precision
	flag := func(due bool, format string, args ...any) { x.flag(softfloat.Underflow, due, format, args...) }
	switch {
	case top >= least:
		flag(false, "The exact result is not tiny: it is at least 2^%d in magnitude.", least)
	case !inexact:
		flag(false, "The result is tiny (below 2^%d) but exact, and underflow takes both tiny and inexact.", least)
	case !escapes:
		flag(true, "It is inexact, and tiny by either rule: below 2^%d both before and after rounding to %d bits.", least, precision)
	case x.mode.Tininess == softfloat.BeforeRounding:
		flag(true, "It is inexact, and tiny before rounding, the rule in force: below 2^%d. Rounding to %d bits reaches 2^%[1]d, so tininess after rounding would not raise it.", least, precision)
	default:
		flag(false, "Rounding to %d bits reaches 2^%d, so it is not tiny after rounding, the rule in force. Tininess before rounding would raise it.", precision, least)
	}
}

// roundToInteger serves roundToInt and the conversions to integers.
func (x *explainer) roundToInteger(value exact.Number) {
	t, p := x.function.Result, cutAt(value, 0)
	x.step("exact", value)
	x.flag(softfloat.Underflow, false, "Rounding to an integer never underflows.")
	x.flag(softfloat.Overflow, false, "Rounding to an integer never overflows; a result that doesn't fit is invalid instead.")
	x.Result, x.Reason = x.integer(value.Negative, p.kept), "a is a whole number already, so it is the result in every rounding mode."
	if p.inexact() {
		x.Cut = p.draw(p.kept.Text(2)+".", 0)
		x.Cut.Candidates = [2]Datum{x.Result, x.integer(value.Negative, p.candidate(1))}
		_, reason := p.away(x.mode.Rounding)
		x.choose(p.choice, reason)
	}
	if rounded := p.rounded(x.mode.Rounding); rounded.Sign() == 0 && value.Negative && t.IsFloat() {
		x.Reason += " The zero keeps the sign of a."
	} else if rounded.Sign() == 0 && value.Negative && !t.IsSigned() {
		x.flag(softfloat.Invalid, false, "a is negative, but the range is checked after rounding, and 0 fits.")
	}
	switch {
	case x.Result.Class == OutOfRange:
		cause := fmt.Sprintf("%s is outside the range of %s.", x.Result.Decimal, t)
		x.flag(softfloat.Inexact, false, "An invalid conversion raises invalid alone.")
		if !p.inexact() {
			x.invalid(cause)
			return
		}
		reason := x.Reason
		x.invalid(cause)
		x.Reason = reason + " But " + x.Reason
	case !p.inexact():
	case x.mode.Exact:
		x.flag(softfloat.Inexact, true, "a has a fraction, and the exact variant (-exact) reports that.")
	default:
		x.flag(softfloat.Inexact, false, "a has a fraction, but only the exact variant (-exact) reports that.")
	}
}

// integer is a whole number in the result's type.
func (x *explainer) integer(negative bool, magnitude *big.Int) Datum {
	t := x.function.Result
	if t.IsFloat() {
		return x.encode(negative, magnitude, 0)
	}
	n := new(big.Int).Set(magnitude)
	if negative {
		n.Neg(n)
	}
	bits := softfloat.Bits{Lo: exact.Bits(n).Lo << (64 - t.Width()) >> (64 - t.Width())}
	// It fits if its bits read back as the same number.
	if value := exact.New(negative, magnitude, 0); !exact.Of(t, bits).Add(value.Neg()).IsZero() {
		return Datum{Type: t, Decimal: value.Decimal(explainedDigits(t)), Class: OutOfRange}
	}
	return DatumOf(t, bits)
}
