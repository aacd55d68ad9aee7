package gpu

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/internal/vk"
	"github.com/ulpscope/ulpscope/engine/softfloat"
)

// The rules are those of Vulkan 1.4.360, in the appendix on SPIR-V, "Precision and
// Operation of SPIR-V Instructions". This file has those for correctly rounded
// results, and bounds.go those with an error bound. Where the text leaves room, a
// result is permitted: a driver is accused only of what the text forbids.

type operands = [3]softfloat.Bits

// permits reports whether Vulkan allows the kernel to give got for in.
func (k kernel) permits(in operands, got softfloat.Bits) bool {
	f := k.function
	if !k.keepsSpecials() && slices.ContainsFunc(in[:f.Arity()], func(x softfloat.Bits) bool { return !isFinite(f.Operand, x) }) {
		return true
	}
	switch f.Op {
	case softfloat.Div:
		return k.permitsQuotient(in, got)
	case softfloat.Sqrt:
		return k.permitsRoot(in[0], got)
	case softfloat.MulAdd:
		return k.permitsMulAdd(in, got)
	}
	return slices.ContainsFunc(k.readings(in), func(in operands) bool {
		if f.Result.IsFloat() {
			return k.permitsRounded(in, got)
		}
		want, flags := f.Eval(softfloat.Mode{Rounding: k.toInteger}, in[0], in[1], in[2])
		return got == want || f.Result.IsInteger() && flags&softfloat.Invalid != 0
	})
}

// keepsSpecials reports whether NaNs, infinities and the sign of zero must be
// respected. Declaring so binds only some instructions.
func (k kernel) keepsSpecials() bool {
	f := k.function
	return (k.isPlain() || f.Op == softfloat.Div) && k.declared.has(f.Operand, vk.SignedZeroInfNaNPreserve) &&
		(!f.Result.IsFloat() || k.declared.has(f.Result, vk.SignedZeroInfNaNPreserve))
}

// mayFlush reports whether a subnormal of the type t may be taken for zero.
func (k kernel) mayFlush(t softfloat.Type) bool {
	binding := k.isPlain() || k.function.Op == softfloat.MulAdd
	return !binding || !k.declared.has(t, vk.DenormPreserve)
}

// isPlain reports whether the instruction is one that every float control binds.
func (k kernel) isPlain() bool {
	switch f := k.function; f.Op {
	case softfloat.Add, softfloat.Sub, softfloat.Mul:
		return true
	case softfloat.Convert:
		return f.Operand.IsFloat() && f.Result.IsFloat()
	default:
		return f.Op.IsComparison()
	}
}

// readings lists how the device may read the operands: each subnormal as itself
// or, where it may be flushed, as either zero.
func (k kernel) readings(in operands) []operands {
	t, all := k.function.Operand, []operands{in}
	for i := range k.function.Arity() {
		if t.Class(in[i]) != ieee.Subnormal || !k.mayFlush(t) {
			continue
		}
		for _, reading := range all {
			for _, negative := range []bool{false, true} {
				reading[i] = t.Zero(negative)
				all = append(all, reading)
			}
		}
	}
	return all
}

// rounded is what a correctly rounded instruction may give.
type rounded struct {
	// low and high are the extremes, and anything between them is permitted.
	low, high softfloat.Bits
	// orZero is set where the result may be flushed instead.
	orZero bool
}

// round applies f, which is the kernel's function or a step of it.
func (k kernel) round(f softfloat.Function, in operands) rounded {
	eval := func(direction softfloat.Rounding) (softfloat.Bits, softfloat.Flags) {
		if f.Op == softfloat.RoundToInt {
			direction = k.toInteger
		}
		return f.Eval(softfloat.Mode{Rounding: direction}, in[0], in[1], in[2])
	}
	t := f.Result
	// A result counts as subnormal if its exact value is, though it might round up to a normal.
	truncated, flags := eval(softfloat.MinMag)
	tiny := t.Class(truncated) == ieee.Subnormal || t.Class(truncated) == ieee.Zero && flags&softfloat.Inexact != 0
	r := rounded{low: truncated, high: truncated, orZero: tiny && k.mayFlush(t)}
	switch {
	case k.declared.has(t, vk.RoundingModeRTZ):
	case k.declared.has(t, vk.RoundingModeRTE):
		r.low, _ = eval(softfloat.NearEven)
		r.high = r.low
	default:
		r.low, _ = eval(softfloat.Min)
		r.high, _ = eval(softfloat.Max)
		r.low, r.high = coarsen(t, r.low, t.Negative(r.low)), coarsen(t, r.high, !t.Negative(r.high))
	}
	return r
}

// coarsen moves x, away from zero or toward it, to a value of the precision that Vulkan promises.
func coarsen(t softfloat.Type, x softfloat.Bits, away bool) softfloat.Bits {
	if !isFinite(t, x) {
		return x
	}
	spare := uint64(1)<<spareBits(t) - 1
	if away {
		x.Lo += spare
	}
	x.Lo &^= spare
	return x
}

// spareBits counts the low bits of t that Vulkan promises nothing about: of an
// f64, it asks only the precision of an f32.
func spareBits(t softfloat.Type) int { return max(0, t.Precision()-softfloat.F32.Precision()) }

func (k kernel) permitsRounded(in operands, got softfloat.Bits) bool {
	t, r := k.function.Result, k.round(k.function, in)
	switch {
	case !k.keepsSpecials() && (!isFinite(t, r.low) || !isFinite(t, r.high)):
		return true
	case t.IsNaN(r.low):
		return t.IsNaN(got)
	case t.Class(got) == ieee.Zero && r.orZero:
		return true
	case t.Class(got) == ieee.Zero && k.keepsSpecials():
		return got == r.low || got == r.high
	default:
		return valueOf(t, r.low) <= valueOf(t, got) && valueOf(t, got) <= valueOf(t, r.high)
	}
}

func isFinite(t softfloat.Type, x softfloat.Bits) bool {
	return !t.IsNaN(x) && t.Class(x) != ieee.Infinite
}

// valueOf is exact, since a float64 holds every f16, f32 and f64.
func valueOf(t softfloat.Type, x softfloat.Bits) float64 {
	format := ieee.F64
	switch t {
	case softfloat.F16:
		format = ieee.F16
	case softfloat.F32:
		format = ieee.F32
	}
	return ieee.Value{Format: format, Bits: x.Lo}.Float64()
}
