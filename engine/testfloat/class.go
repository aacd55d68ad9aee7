package testfloat

import (
	"math/bits"

	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// Class says how a result is wrong. A failure has the first class that fits it.
type Class string

// The classes.
const (
	FlagsOnly        Class = "flags only"
	WrongComparison  Class = "comparison"
	InvalidInteger   Class = "invalid integer"
	NaNBits          Class = "NaN bits"
	NaNOrNumber      Class = "NaN or number"
	SignOfZero       Class = "sign of zero"
	WrongSign        Class = "sign"
	Subnormal        Class = "subnormal"
	InfinityOrFinite Class = "infinity"
	OneULP           Class = "1 ULP"
	FewULPs          Class = "2 to 16 ULPs"
	WrongValue       Class = "other value"
)

// classify takes a failure. Subnormal covers operands too, since they are what such a failure has in common.
func classify(spec vector.Spec, strict vector.Strictness, got *vector.Vector, want softfloat.Bits, flags softfloat.Flags) Class {
	f, t := spec.Function, spec.Function.Result
	switch {
	case strict.ValuePasses(f, got, want, flags):
		return FlagsOnly
	case t.IsInteger() && flags&softfloat.Invalid != 0:
		return InvalidInteger
	case t.IsFloat():
		if class, ok := classifySpecial(t, got.Result, want); ok {
			return class
		}
	}
	for _, operand := range got.Operands[:f.Arity()] {
		if f.Operand.Class(operand) == ieee.Subnormal {
			return Subnormal
		}
	}
	if t == softfloat.Bool {
		return WrongComparison
	}
	switch steps := stepsBetween(spec, got.Result, want); {
	case steps == 1:
		return OneULP
	case steps > 1 && steps <= 16:
		return FewULPs
	}
	return WrongValue
}

func classifySpecial(t softfloat.Type, got, want softfloat.Bits) (Class, bool) {
	gotClass, wantClass := t.Class(got), t.Class(want)
	switch {
	case t.IsNaN(got) && t.IsNaN(want):
		return NaNBits, true
	case t.IsNaN(got) || t.IsNaN(want):
		return NaNOrNumber, true
	case gotClass == ieee.Zero && wantClass == ieee.Zero:
		return SignOfZero, true
	case got == t.Negate(want):
		return WrongSign, true
	case gotClass == ieee.Subnormal || wantClass == ieee.Subnormal, gotClass == ieee.Zero && want == t.FromFields(t.Negative(want), 1, softfloat.Bits{}):
		// The least normal number may have been a subnormal before rounding.
		return Subnormal, true
	}
	return InfinityOrFinite, gotClass == ieee.Infinite || wantClass == ieee.Infinite
}

// stepsBetween counts the results that the spec can give from one value to the
// other. It is 0 where they are very far apart, or no whole number of steps.
func stepsBetween(spec vector.Spec, a, b softfloat.Bits) uint64 {
	t := spec.Function.Result
	if t.IsInteger() {
		mask := ^uint64(0) >> (64 - t.Width())
		if !t.IsSigned() {
			return max(a.Lo, b.Lo) - min(a.Lo, b.Lo)
		}
		return min((a.Lo-b.Lo)&mask, (b.Lo-a.Lo)&mask)
	}
	if t.Negative(a) != t.Negative(b) {
		return 0
	}
	if t == softfloat.ExtF80 {
		a, b = withoutIntegerBit(a), withoutIntegerBit(b)
	}
	if a.Hi < b.Hi || a.Hi == b.Hi && a.Lo < b.Lo {
		a, b = b, a
	}
	low, borrow := bits.Sub64(a.Lo, b.Lo, 0)
	unused := 0
	if spec.Function.UsesPrecision() {
		unused = 64 - spec.Mode.Precision.Bits()
	}
	if a.Hi-b.Hi != borrow || bits.TrailingZeros64(low) < unused {
		return 0
	}
	return low >> unused
}

// withoutIntegerBit packs an extF80 so that neighbours differ by one, as in the other formats.
func withoutIntegerBit(x softfloat.Bits) softfloat.Bits {
	return softfloat.Bits{Hi: x.Hi >> 1, Lo: x.Hi<<63 | x.Lo&^(1<<63)}
}
