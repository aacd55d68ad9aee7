package fault

import (
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/softfloat"
)

// traits are the things about a vector that most faults need before they can
// change its outcome. A model is not replayed on a vector that lacks them.
// The low five bits are the flags that are raised, and the next five those that are not.
type traits uint16

const (
	subnormalOperand traits = 1 << (iota + 10)
	nanOperand
	// tinyResult is subnormal, underflowed or the least normal number.
	tinyResult
	// invalidStep is set even where the flag is lost later.
	invalidStep

	valueTraits = subnormalOperand | nanOperand | tinyResult | invalidStep
)

func raising(flags softfloat.Flags) traits { return traits(flags) }

func notRaising(flags softfloat.Flags) traits { return traits(flags) << 5 }

func flagTraits(flags softfloat.Flags) traits {
	return raising(flags) | notRaising(softfloat.AllFlags&^flags)
}

// traitsOf finds at least the watched ones of an operation's valueTraits.
func traitsOf(f softfloat.Function, x *[3]softfloat.Bits, result softfloat.Bits, flags softfloat.Flags, watched traits) traits {
	var found traits
	if flags&softfloat.Invalid != 0 {
		found = invalidStep
	}
	if watched&(subnormalOperand|nanOperand) != 0 {
		for _, operand := range x[:f.Arity()] {
			if isOrdinary(f.Operand, operand) {
				continue
			}
			if class := f.Operand.Class(operand); class == ieee.Subnormal {
				found |= subnormalOperand
			} else if class == ieee.QuietNaN || class == ieee.SignalingNaN {
				found |= nanOperand
			}
		}
	}
	if watched&tinyResult != 0 && f.Result.IsFloat() {
		_, exponent, fraction := f.Result.Fields(result)
		// Of those with the two lowest exponents, only zero and the normal numbers past the least are not tiny.
		if flags&softfloat.Underflow != 0 || exponent <= 1 && (exponent == 1) == (fraction == softfloat.Bits{}) {
			found |= tinyResult
		}
	}
	return found
}

// isOrdinary is a quick test that rules out most operands: those with an exponent field at neither end.
func isOrdinary(t softfloat.Type, x softfloat.Bits) bool {
	switch t {
	case softfloat.F32:
		return (x.Lo>>23+1)&0xff > 1
	case softfloat.F64:
		return (x.Lo>>52+1)&0x7ff > 1
	default:
		return false
	}
}

func isLeastNormal(t softfloat.Type, x softfloat.Bits) bool {
	_, exponent, fraction := t.Fields(x)
	return exponent == 1 && fraction == softfloat.Bits{}
}
