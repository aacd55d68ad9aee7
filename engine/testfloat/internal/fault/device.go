package fault

import (
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// device is an implementation of one function, with faults built in.
type device struct {
	function softfloat.Function
	mode     softfloat.Mode

	flush          flushing
	denormalsZero  bool
	exactUnderflow bool
	quietsOperands bool
	quietAddend    bool
	keepsFlags     bool
	split          splitting
	detour         detour
	never, always  softfloat.Flags
}

// flushing is one form of flush-to-zero. The zero value doesn't flush.
type flushing struct {
	when flushTest
	// raises replaces the flags of a flushed result, unless keepsFlags is set.
	raises     softfloat.Flags
	keepsFlags bool
	dropsSign  bool
}

// flushTest says which results count as too small.
type flushTest uint8

const (
	tinyAfterRounding flushTest = iota + 1
	tinyBeforeRounding
	roundedToSubnormal
)

// splitting does a mulAdd or a division as two rounded operations.
type splitting struct {
	on, truncatesFirst, dropsFirstFlags bool
}

// detour computes in another format, and converts the result.
type detour struct {
	on        bool
	format    softfloat.Type
	precision softfloat.Precision
}

// trial runs a device, and notes those of the watched traits that its steps show.
type trial struct {
	*device
	watched, seen traits
	// before is the flags that are still up, on a device that never clears them.
	before softfloat.Flags
}

// reproduces reports whether the device would have given what got holds.
func (t *trial) reproduces(strict vector.Strictness, got *vector.Vector) bool {
	result, flags := t.compute(&got.Operands)
	t.seen |= flagTraits(flags)
	reported := flags&^t.never | t.always
	if t.keepsFlags {
		reported |= t.before
	}
	// A conversion is invalid, and so free in its result, whether or not its flag gets out.
	return (strict.NoFlags || got.Flags == reported) &&
		(got.Result == result || strict.ValuePasses(t.function, got, result, flags))
}

func (t *trial) compute(x *[3]softfloat.Bits) (softfloat.Bits, softfloat.Flags) {
	f := t.function
	if !t.detour.on {
		return t.operate(f, t.mode, x)
	}
	via, mode := t.detour.format, t.mode
	mode.Precision = t.detour.precision
	var converted [3]softfloat.Bits
	var flags, raised softfloat.Flags
	for i := range f.Arity() {
		converted[i], raised = t.step(softfloat.Function{Operand: f.Operand, Result: via}, mode, &[3]softfloat.Bits{x[i]})
		flags |= raised
	}
	if f.Op != softfloat.Convert {
		converted[0], raised = t.operate(softfloat.Function{Op: f.Op, Operand: via, Result: via}, mode, &converted)
		flags |= raised
	}
	result, raised := t.step(softfloat.Function{Operand: via, Result: f.Result}, mode, &converted)
	return result, flags | raised
}

// operate is one step, or two where the operation is split. The x87 has no mulAdd to keep whole.
func (t *trial) operate(f softfloat.Function, mode softfloat.Mode, x *[3]softfloat.Bits) (softfloat.Bits, softfloat.Flags) {
	if !t.split.on && (f.Op != softfloat.MulAdd || f.Operand != softfloat.ExtF80) {
		return t.step(f, mode, x)
	}
	first, second, firstMode := f, f, mode
	if t.split.truncatesFirst {
		firstMode.Rounding = softfloat.MinMag
	}
	var next [3]softfloat.Bits
	var flags softfloat.Flags
	if f.Op == softfloat.MulAdd {
		first.Op, second.Op, next[1] = softfloat.Mul, softfloat.Add, x[2]
		next[0], flags = t.step(first, firstMode, x)
	} else {
		one := f.Operand.FromFields(false, f.Operand.Bias(), softfloat.Bits{})
		second.Op, next[0] = softfloat.Mul, x[0]
		next[1], flags = t.step(first, firstMode, &[3]softfloat.Bits{one, x[1]})
	}
	if t.split.dropsFirstFlags {
		flags = 0
	}
	result, raised := t.step(second, mode, &next)
	return result, flags | raised
}

// step is one rounded operation, as the device's unit does it.
func (t *trial) step(f softfloat.Function, mode softfloat.Mode, given *[3]softfloat.Bits) (softfloat.Bits, softfloat.Flags) {
	x := given
	if t.denormalsZero || t.quietsOperands {
		read := t.read(f.Operand, *given)
		x = &read
	}
	result, flags := f.Eval(mode, x[0], x[1], x[2])
	if t.watched&valueTraits != 0 {
		t.seen |= traitsOf(f, given, result, flags, t.watched)
	}
	if t.quietAddend && f.Op == softfloat.MulAdd && f.Operand.Class(x[2]) == ieee.QuietNaN && !f.Operand.IsNaN(x[0]) && !f.Operand.IsNaN(x[1]) {
		return f.Eval(mode, x[2], x[2], x[2])
	}
	if t.flush.when == 0 && !t.exactUnderflow || !f.Result.IsFloat() {
		return result, flags
	}
	subnormal := f.Result.Class(result) == ieee.Subnormal
	if t.exactUnderflow && subnormal {
		flags |= softfloat.Underflow
	}
	if t.flush.when == 0 || !subnormal && !t.flush.findsTiny(f, mode, x, result, flags) {
		return result, flags
	}
	if !t.flush.keepsFlags {
		flags = t.flush.raises
	}
	return f.Result.Zero(f.Result.Negative(result) && !t.flush.dropsSign), flags
}

// read is the operands as the device takes them.
func (d *device) read(t softfloat.Type, x [3]softfloat.Bits) [3]softfloat.Bits {
	for i := range x {
		switch class := t.Class(x[i]); {
		case class == ieee.Subnormal && d.denormalsZero:
			x[i] = t.Zero(t.Negative(x[i]))
		case class == ieee.SignalingNaN && d.quietsOperands:
			if quietBit := t.Precision() - 2; quietBit < 64 {
				x[i].Lo |= 1 << quietBit
			} else {
				x[i].Hi |= 1 << (quietBit - 64)
			}
		}
	}
	return x
}

// findsTiny tests a result that is not subnormal: a zero, or the least normal number.
func (fl flushing) findsTiny(f softfloat.Function, mode softfloat.Mode, x *[3]softfloat.Bits, result softfloat.Bits, flags softfloat.Flags) bool {
	switch {
	case fl.when == roundedToSubnormal || flags&softfloat.Inexact == 0:
		return false
	case !isLeastNormal(f.Result, result):
		return flags&softfloat.Underflow != 0
	}
	if mode.Tininess = softfloat.AfterRounding; fl.when == tinyBeforeRounding {
		mode.Tininess = softfloat.BeforeRounding
	}
	_, flags = f.Eval(mode, x[0], x[1], x[2])
	return flags&softfloat.Underflow != 0
}
