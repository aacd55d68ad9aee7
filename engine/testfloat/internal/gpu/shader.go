package gpu

import (
	"github.com/ulpscope/ulpscope/engine/internal/spirv"
	"github.com/ulpscope/ulpscope/engine/internal/vk"
	"github.com/ulpscope/ulpscope/engine/softfloat"
)

// workgroupSize is within what every device allows.
const workgroupSize = 64

// shader is the kernel's SPIR-V. Each invocation reads one vector's operands
// from the first buffer, so the driver's compiler can't fold them, and writes
// its result to the second. Every value has 64 bits, read as two 32-bit halves:
// that needs no feature but the arithmetic under test.
func (k kernel) shader() []uint32 {
	w := writer{Module: spirv.New(workgroupSize)}
	w.word = w.Int(32)
	w.pair = w.Vector(w.word, 2)
	w.declare(k.declared)
	in, out := w.Buffer(w.pair), w.Buffer(w.pair)
	index := w.Invocation()
	operands := make([]spirv.Value, k.function.Arity())
	first := w.Apply(spirv.IMul, w.word, index, w.Uint(uint32(len(operands))))
	for i := range operands {
		bits := w.Load(in, w.Apply(spirv.IAdd, w.word, first, w.Uint(uint32(i))))
		operands[i] = w.unpack(k.function.Operand, bits)
	}
	w.Store(out, index, w.pack(k.function.Result, w.compute(k, operands)))
	return w.Words()
}

type writer struct {
	*spirv.Module
	word, pair spirv.ID
}

func (w writer) declare(declared declarations) {
	modes := []struct {
		control vk.Controls
		mode    spirv.FloatControl
	}{
		{vk.SignedZeroInfNaNPreserve, spirv.SignedZeroInfNaNPreserve},
		{vk.DenormPreserve, spirv.DenormPreserve},
		{vk.RoundingModeRTE, spirv.RoundingModeRTE},
		{vk.RoundingModeRTZ, spirv.RoundingModeRTZ},
	}
	for i, controls := range declared {
		for _, m := range modes {
			if controls.Has(m.control) {
				w.Declare(m.mode, 16<<i)
			}
		}
	}
}

func (w writer) typeOf(t softfloat.Type) spirv.ID {
	switch {
	case t.IsFloat():
		return w.Float(t.Width())
	case t.IsInteger():
		return w.Int(t.Width())
	default:
		return w.Bool()
	}
}

// unpack reads a value of type t from the low bits of a pair.
func (w writer) unpack(t softfloat.Type, bits spirv.Value) spirv.Value {
	typ := w.typeOf(t)
	if t.Width() == 64 {
		return w.Apply(spirv.Bitcast, typ, bits)
	}
	low := w.Component(w.word, bits, 0)
	switch t {
	case softfloat.F16:
		return w.Component(typ, w.Apply(spirv.Bitcast, w.Vector(typ, 2), low), 0)
	case softfloat.F32:
		return w.Apply(spirv.Bitcast, typ, low)
	default:
		return low
	}
}

// pack puts a value of type t in the low bits of a pair. The others are of no use.
func (w writer) pack(t softfloat.Type, value spirv.Value) spirv.Value {
	switch {
	case t.Width() == 64:
		return w.Apply(spirv.Bitcast, w.pair, value)
	case t == softfloat.Bool:
		value = w.Apply(spirv.Select, w.word, value, w.Uint(1), w.Uint(0))
	case t == softfloat.F16:
		value = w.Apply(spirv.Bitcast, w.word, w.Apply(spirv.CompositeConstruct, w.Vector(value.Type, 2), value, value))
	case t == softfloat.F32:
		value = w.Apply(spirv.Bitcast, w.word, value)
	}
	return w.Apply(spirv.CompositeConstruct, w.pair, value, value)
}

func (w writer) compute(k kernel, operands []spirv.Value) spirv.Value {
	f := k.function
	if f.Result.IsInteger() && k.toInteger != softfloat.MinMag {
		// The conversion itself truncates.
		operands[0] = w.Apply(integerRounding(k.toInteger), operands[0].Type, operands[0])
	}
	return w.Apply(k.instruction(), w.typeOf(f.Result), operands...)
}

func (k kernel) instruction() spirv.Op {
	switch k.function.Op {
	case softfloat.Convert:
		return conversion(k.function)
	case softfloat.RoundToInt:
		return integerRounding(k.toInteger)
	}
	// Quiet and signaling comparisons differ only in their flags.
	return map[softfloat.Op]spirv.Op{
		softfloat.Add: spirv.FAdd, softfloat.Sub: spirv.FSub, softfloat.Mul: spirv.FMul,
		softfloat.MulAdd: spirv.Fma, softfloat.Div: spirv.FDiv, softfloat.Sqrt: spirv.Sqrt,
		softfloat.Eq: spirv.FOrdEqual, softfloat.EqSignaling: spirv.FOrdEqual,
		softfloat.Le: spirv.FOrdLessThanEqual, softfloat.LeQuiet: spirv.FOrdLessThanEqual,
		softfloat.Lt: spirv.FOrdLessThan, softfloat.LtQuiet: spirv.FOrdLessThan,
	}[k.function.Op]
}

func conversion(f softfloat.Function) spirv.Op {
	switch {
	case f.Operand.IsInteger() && f.Operand.IsSigned():
		return spirv.ConvertSToF
	case f.Operand.IsInteger():
		return spirv.ConvertUToF
	case f.Result.IsFloat():
		return spirv.FConvert
	case f.Result.IsSigned():
		return spirv.ConvertFToS
	default:
		return spirv.ConvertFToU
	}
}

func integerRounding(direction softfloat.Rounding) spirv.Op {
	switch direction {
	case softfloat.MinMag:
		return spirv.Trunc
	case softfloat.Min:
		return spirv.Floor
	case softfloat.Max:
		return spirv.Ceil
	default:
		return spirv.RoundEven
	}
}
