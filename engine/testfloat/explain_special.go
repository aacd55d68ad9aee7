package testfloat

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/exact"
)

// is reports whether the function has an operand i, and it is of that class.
func (x *explainer) is(i int, class ieee.Class) bool {
	return i < len(x.Operands) && x.function.Operand.Class(x.in[i]) == class
}

func (x *explainer) negative(i int) bool { return x.function.Operand.Negative(x.in[i]) }

// first names the first operand of one of the classes.
func (x *explainer) first(classes ...ieee.Class) (name string, found bool) {
	i := slices.IndexFunc(x.Operands, func(d Datum) bool { return slices.Contains(classes, d.Type.Class(d.Bits)) })
	return finding.SideName(i), i >= 0
}

// invalid concludes an operation that has no meaningful result.
func (x *explainer) invalid(cause string) {
	x.flag(softfloat.Invalid, true, "%s", cause)
	x.leaveOpen(cause)
}

// leaveOpen concludes with the NaN or the integer that the convention gives.
func (x *explainer) leaveOpen(cause string) {
	t, convention := x.function.Result, x.mode.Convention
	result, _ := x.function.Eval(x.mode, x.in[0], x.in[1], x.in[2])
	x.open = true
	if t.IsInteger() {
		x.conclude(result, "%s IEEE 754 leaves the result open; %s gives %s.", cause, convention, t.Hex(result))
		return
	}
	x.conclude(result, "%s The result is a quiet NaN, whose bits IEEE 754 leaves open; %s gives %s.", cause, convention, x.originOfNaN(result))
}

func (x *explainer) originOfNaN(result softfloat.Bits) string {
	t := x.function.Result
	if result == x.mode.Convention.DefaultNaN(t) {
		return "its default NaN"
	}
	if x.function.Op == softfloat.Convert {
		return "one made from the sign and the payload of a"
	}
	for i, operand := range x.Operands {
		if operand.Bits == result && x.is(i, ieee.SignalingNaN) {
			return finding.SideName(i) + " itself, left signaling by a slip in SoftFloat that TestFloat's vectors share"
		} else if operand.Bits == result {
			return finding.SideName(i) + " itself"
		}
	}
	for i, operand := range x.Operands {
		quieted := exact.Int(operand.Bits)
		if x.is(i, ieee.SignalingNaN) && exact.Bits(quieted.SetBit(quieted, t.Precision()-2, 1)) == result {
			return finding.SideName(i) + ", made quiet"
		}
	}
	return t.Hex(result)
}

func (x *explainer) zeroTimesInfinity() bool {
	multiplies := x.function.Op == softfloat.Mul || x.function.Op == softfloat.MulAdd
	return multiplies && (x.is(0, ieee.Zero) && x.is(1, ieee.Infinite) || x.is(0, ieee.Infinite) && x.is(1, ieee.Zero))
}

func (x *explainer) settledByNaN() bool {
	name, found := x.first(ieee.QuietNaN, ieee.SignalingNaN)
	signaling, signals := x.first(ieee.SignalingNaN)
	switch {
	case !found:
	case x.function.Result.IsInteger():
		x.invalid("No integer stands for a NaN.")
	case signals:
		x.invalid(signaling + " is a signaling NaN.")
	case x.zeroTimesInfinity():
		x.invalid("0 × ∞ has no value.")
		x.flag(softfloat.Invalid, true, "0 × ∞ has no value. With a quiet NaN as c, IEEE 754 leaves this flag to the platform, and TestFloat expects it.")
	default:
		x.leaveOpen(name + " is a quiet NaN.")
		x.flag(softfloat.Invalid, false, "A quiet NaN passes through without a flag.")
	}
	return found
}

func (x *explainer) settledByInfinity() bool {
	if _, found := x.first(ieee.Infinite); !found {
		return false
	}
	t, product := x.function.Result, x.negative(0) != x.negative(1)
	switch op := x.function.Op; {
	case t.IsInteger():
		x.invalid("No integer stands for an infinity.")
	case x.zeroTimesInfinity():
		x.invalid("0 × ∞ has no value.")
	case op == softfloat.Add || op == softfloat.Sub:
		x.infiniteSum(x.is(0, ieee.Infinite), x.negative(0), x.is(1, ieee.Infinite), x.negative(1) != (op == softfloat.Sub))
	case op == softfloat.MulAdd:
		x.infiniteSum(x.is(0, ieee.Infinite) || x.is(1, ieee.Infinite), product, x.is(2, ieee.Infinite), x.negative(2))
	case op == softfloat.Mul:
		x.infinite(product, "Infinity times a nonzero number is infinite, and negative if the signs differ.")
	case op == softfloat.Div:
		x.infiniteQuotient(product)
	case op == softfloat.Rem && x.is(0, ieee.Infinite):
		x.invalid("An infinity has no remainder.")
	case op == softfloat.Rem:
		x.deliver("exact", exact.Of(t, x.in[0]), "")
		x.Reason = "An infinite b goes into a no times, so the remainder is a."
	case op == softfloat.Sqrt && x.negative(0):
		x.invalid("A number below zero has no square root.")
	default:
		x.infinite(x.negative(0), "An infinity stays the same infinity.")
	}
	return true
}

func (x *explainer) infinite(negative bool, reason string) {
	x.conclude(x.function.Result.Infinity(negative), "%s", reason)
	x.flag(softfloat.Overflow, false, "This infinity is exact: overflow is for a finite result that is too large.")
}

// infiniteSum adds two terms, of which at least one is infinite.
func (x *explainer) infiniteSum(firstInfinite, firstNegative, secondInfinite, secondNegative bool) {
	const reason = "An infinite term decides the sum, and its sign."
	switch {
	case firstInfinite && secondInfinite && firstNegative != secondNegative:
		x.invalid("∞ − ∞ has no value.")
	case firstInfinite:
		x.infinite(firstNegative, reason)
	default:
		x.infinite(secondNegative, reason)
	}
}

func (x *explainer) infiniteQuotient(negative bool) {
	switch {
	case !x.is(0, ieee.Infinite):
		x.conclude(x.function.Result.Zero(negative), "A finite number over infinity is exactly zero, and negative if the signs differ.")
	case x.is(1, ieee.Infinite):
		x.invalid("∞ ÷ ∞ has no value.")
	default:
		x.infinite(negative, "Infinity over a finite number is infinite, and negative if the signs differ.")
		x.flag(softfloat.DivideByZero, false, "a is infinite already, and the flag is for an infinity that comes from finite operands.")
	}
}

// settledByDomain takes the finite operands for which there is no finite result.
func (x *explainer) settledByDomain() bool {
	switch op := x.function.Op; {
	case op == softfloat.Sqrt && x.negative(0) && !x.is(0, ieee.Zero):
		x.invalid("A number below zero has no square root.")
	case op == softfloat.Rem && x.is(1, ieee.Zero):
		x.invalid("There is no remainder on division by zero.")
		x.flag(softfloat.DivideByZero, false, "The flag is for an infinite result; this one is invalid instead.")
	case op == softfloat.Div && x.is(1, ieee.Zero) && x.is(0, ieee.Zero):
		x.invalid("0 ÷ 0 has no value.")
		x.flag(softfloat.DivideByZero, false, "The flag is for an infinite result; this one is invalid instead.")
	case op == softfloat.Div && x.is(1, ieee.Zero):
		x.infinite(x.negative(0) != x.negative(1), "A nonzero number over zero is infinite, and negative if the signs differ.")
		x.flag(softfloat.DivideByZero, true, "A finite nonzero number is divided by zero.")
	default:
		return false
	}
	return true
}

func (x *explainer) compare() {
	op := x.function.Op
	if name, unordered := x.first(ieee.QuietNaN, ieee.SignalingNaN); unordered {
		x.conclude(softfloat.Bits{}, "%s is a NaN, which is neither less than, equal to nor greater than anything, so %s is false.", name, op)
		signaling, signals := x.first(ieee.SignalingNaN)
		switch {
		case op == softfloat.Le || op == softfloat.Lt || op == softfloat.EqSignaling:
			x.flag(softfloat.Invalid, true, "%s is a signaling comparison, which raises it for any NaN.", op)
		case signals:
			x.flag(softfloat.Invalid, true, "%s is a signaling NaN, for which even a quiet comparison raises it.", signaling)
		default:
			x.flag(softfloat.Invalid, false, "%s is a quiet comparison, which raises it only for a signaling NaN.", op)
		}
		return
	}
	difference := x.ordered(0).Add(x.ordered(1).Neg())
	relation, holds := "a is greater than b", false
	if difference.IsZero() {
		relation, holds = "a equals b", op != softfloat.Lt && op != softfloat.LtQuiet
	} else if difference.Negative {
		relation, holds = "a is less than b", op != softfloat.Eq && op != softfloat.EqSignaling
	}
	if difference.IsZero() && x.negative(0) != x.negative(1) {
		relation += ", since a zero's sign doesn't count"
	}
	var result softfloat.Bits
	if holds {
		result.Lo = 1
	}
	x.conclude(result, "%s, so %s is %t.", relation, op, holds)
	x.flag(softfloat.Invalid, false, "Neither operand is a NaN.")
}

// ordered is an operand's value, with an infinity as a number beyond all finite ones.
func (x *explainer) ordered(i int) exact.Number {
	t := x.function.Operand
	if x.is(i, ieee.Infinite) {
		return exact.New(x.negative(i), exact.Int(softfloat.Bits{Lo: 1}), t.Bias()+1)
	}
	return exact.Of(t, x.in[i])
}
