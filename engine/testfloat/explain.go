package testfloat

import (
	"fmt"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/exact"
)

// Explanation derives the right result and flags of one operation from its exact value.
type Explanation struct {
	// Operands are called a, b and c.
	Operands []Datum
	// Steps lead to the exact result, which is the last: "a × b", then "a × b + c".
	// There are none where a rule for NaNs, infinities or comparisons settles the result.
	Steps []finding.Fact
	// Cut is set where the exact result has to be rounded.
	Cut *Cut
	// Result is the right result, and Reason says why.
	Result Datum
	Reason string
	// Flags are those that are due. FlagReasons has all five, inexact first.
	Flags       softfloat.Flags
	FlagReasons []FlagReason

	function softfloat.Function
	mode     softfloat.Mode
	// open is whether IEEE 754 leaves the bits of Result to the platform.
	open bool
	// rivals are the rounding directions that would choose the other candidate.
	rivals []softfloat.Rounding
}

// Datum is an operand or a result, written out.
type Datum struct {
	Type softfloat.Type
	Bits softfloat.Bits
	// Decimal has enough digits to tell the value from its neighbours. They are
	// cut and not rounded, and "…" stands for any that follow.
	Decimal string
	// Class is "subnormal", "quiet NaN" and so on. It is empty for integers and comparisons.
	Class string
}

// Cut is the exact result in binary, parted at the last bit that the result keeps.
type Cut struct {
	Negative bool
	// Kept is the significand, "1.0110", to be multiplied by 2^Exponent. In
	// rounding to an integer it is the whole part, "110.", and Exponent is 0.
	Kept     string
	Exponent int
	// Dropped is the guard bit and those that follow it, ending in "…" if there are more.
	Dropped string
	// Guard is the first dropped bit, and Sticky whether any later one is set.
	Guard, Sticky bool
	// Candidates are the results on either side, the one nearer zero first. An
	// integer that its type can't hold has the class "out of range" and no bits.
	Candidates [2]Datum
	// Chosen indexes Candidates.
	Chosen int
	// Position is how far the exact result lies from the first candidate to the
	// second, as in "0.25". It is empty beyond the largest finite number.
	Position string
}

// FlagReason says why one flag is due, or is not.
type FlagReason struct {
	Flag softfloat.Flags
	Why  string
}

// OutOfRange is the class of a candidate that its integer type can't hold.
const OutOfRange = "out of range"

// Explain works through one operation in exact arithmetic. It asks
// [softfloat.Function.Eval] only for the bits that IEEE 754 leaves open: those
// of a NaN, and of an invalid conversion to an integer.
func Explain(f softfloat.Function, mode softfloat.Mode, operands [3]softfloat.Bits) Explanation {
	x := explainer{in: operands, Explanation: Explanation{function: f, mode: mode}}
	for _, operand := range operands[:f.Arity()] {
		x.Operands = append(x.Operands, DatumOf(f.Operand, operand))
	}
	x.presumeNoFlags()
	switch {
	case f.Op.IsComparison():
		x.compare()
	case x.settledByNaN() || x.settledByInfinity() || x.settledByDomain():
	default:
		x.compute()
		x.tellStepsApart()
	}
	return x.Explanation
}

// DatumOf writes out a value of type t.
func DatumOf(t softfloat.Type, x softfloat.Bits) Datum {
	d := Datum{Type: t, Bits: x}
	if t.IsFloat() {
		d.Class = t.Class(x).String()
	}
	if !t.Canonical(x) {
		d.Class += ", not canonical"
	}
	switch class := t.Class(x); {
	case t == softfloat.Bool:
		d.Decimal = fmt.Sprint(x.Lo&1 == 1)
	case t.IsNaN(x):
		d.Decimal = "NaN"
	case class == ieee.Infinite && t.Negative(x):
		d.Decimal = "-∞"
	case class == ieee.Infinite:
		d.Decimal = "+∞"
	case class == ieee.Zero && t.IsFloat() && !t.Negative(x):
		d.Decimal = "+0"
	default:
		d.Decimal = exact.Of(t, x).Decimal(explainedDigits(t))
	}
	return d
}

// explainedDigits is two more decimal digits than tell the values of t apart.
func explainedDigits(t softfloat.Type) int {
	if !t.IsFloat() {
		return 20
	}
	return max(t.Precision()*30103/100000+4, 9)
}

// String is the bits, the value and any class but the usual one.
func (d Datum) String() string {
	text := d.Type.Hex(d.Bits) + " = " + d.Decimal
	if d.Class == OutOfRange {
		text = d.Decimal
	}
	if d.Class != "" && d.Class != ieee.Normal.String() {
		text += " (" + d.Class + ")"
	}
	return text
}

// Facts is the short form, for a report. It gives the reasons for the flags that
// are due and for those in also, such as any that were raised wrongly.
func (e Explanation) Facts(also softfloat.Flags) []finding.Fact {
	var facts []finding.Fact
	for i, operand := range e.Operands {
		facts = append(facts, finding.Fact{Label: finding.SideName(i), Value: operand.String()})
	}
	facts = append(facts, e.Steps...)
	facts = append(facts, finding.Fact{Label: "Right", Value: e.Result.String()}, finding.Fact{Label: "Why", Value: e.Reason})
	for _, reason := range e.FlagReasons {
		if name := reason.Flag.String(); e.Flags&reason.Flag != 0 {
			facts = append(facts, finding.Fact{Label: strings.ToUpper(name[:1]) + name[1:], Value: reason.Why})
		} else if also&reason.Flag != 0 {
			facts = append(facts, finding.Fact{Label: "No " + name, Value: reason.Why})
		}
	}
	return facts
}

// explainer builds an [Explanation].
type explainer struct {
	Explanation
	in [3]softfloat.Bits
	// values are those of Steps.
	values []exact.Number
}

// presumeNoFlags gives each flag the reason that holds unless a later step says otherwise.
func (x *explainer) presumeNoFlags() {
	x.FlagReasons = []FlagReason{
		{softfloat.Inexact, "Nothing is rounded."},
		{softfloat.Underflow, "No tiny result is rounded."},
		{softfloat.Overflow, "No finite result is too large."},
		{softfloat.DivideByZero, "No finite nonzero number is divided by zero."},
		{softfloat.Invalid, "The operation is defined for its operands."},
	}
}

func (x *explainer) flag(flag softfloat.Flags, due bool, format string, args ...any) {
	if due {
		x.Flags |= flag
	}
	for i := range x.FlagReasons {
		if x.FlagReasons[i].Flag == flag {
			x.FlagReasons[i].Why = fmt.Sprintf(format, args...)
		}
	}
}

func (x *explainer) conclude(result softfloat.Bits, format string, args ...any) {
	x.Result, x.Reason = DatumOf(x.function.Result, result), fmt.Sprintf(format, args...)
}

func (x *explainer) step(label string, value exact.Number) {
	digits := explainedDigits(x.function.Result)
	if x.function.Op == softfloat.Convert {
		digits = max(digits, explainedDigits(x.function.Operand))
	}
	x.values = append(x.values, value)
	x.Steps = append(x.Steps, finding.Fact{Label: label, Value: value.Decimal(digits)})
}

// compute takes finite operands for which the operation is defined.
func (x *explainer) compute() {
	value := func(i int) exact.Number { return exact.Of(x.function.Operand, x.in[i]) }
	switch a := value(0); x.function.Op {
	case softfloat.Add:
		x.sum("a + b", a, value(1))
	case softfloat.Sub:
		x.sum("a − b", a, value(1).Neg())
	case softfloat.MulAdd:
		x.step("a × b", a.Mul(value(1)))
		x.sum("a × b + c", a.Mul(value(1)), value(2))
	case softfloat.Mul:
		x.deliver("a × b", a.Mul(value(1)), "A product of zero is negative only if the factors' signs differ.")
	case softfloat.Div:
		x.deliver("a ÷ b", a.Quo(value(1)), "A quotient of zero is negative only if the operands' signs differ.")
	case softfloat.Sqrt:
		x.deliver("√a", a.Sqrt(), "The square root of a zero is that zero, with its sign.")
	case softfloat.Rem:
		x.remainder(a, value(1))
	case softfloat.RoundToInt:
		x.roundToInteger(a)
	default:
		x.convert(a)
	}
}

func (x *explainer) sum(label string, p, q exact.Number) {
	sum, ifZero := p.Add(q), "Zeros of one sign add up to a zero of that sign."
	switch {
	case !sum.IsZero():
	case p.Negative == q.Negative:
		sum.Negative = p.Negative
	default:
		sum.Negative = x.mode.Rounding == softfloat.Min
		ifZero = "Terms that cancel exactly give +0, except that min gives -0."
	}
	x.deliver(label, sum, ifZero)
}

func (x *explainer) remainder(a, b exact.Number) {
	quotient := a.Quo(b)
	n := exact.New(quotient.Negative, cutAt(quotient, 0).rounded(softfloat.NearEven), 0)
	rest := a.Add(n.Mul(b).Neg())
	if rest.IsZero() {
		rest.Negative = a.Negative
	}
	x.step("n", n)
	x.deliver("a − n × b", rest, "A remainder of zero has the sign of a.")
	if !rest.IsZero() {
		x.Reason = "n is the integer nearest a ÷ b, the even one at a tie, in every rounding mode. The remainder is always exact."
	}
}

func (x *explainer) convert(a exact.Number) {
	switch {
	case x.function.Result.IsInteger():
		x.roundToInteger(a)
	case x.function.Operand.IsInteger():
		x.deliver("exact", a, "The integer 0 becomes +0 in every rounding mode.")
	default:
		x.deliver("exact", a, "A zero keeps its sign.")
	}
}

// deliver turns an exact result into a floating-point one.
func (x *explainer) deliver(label string, value exact.Number, ifZero string) {
	x.step(label, value)
	if value.IsZero() {
		x.conclude(x.function.Result.Zero(value.Negative), "%s", ifZero)
		return
	}
	x.roundToFloat(value)
}
