package vulkan

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/internal/elementary/recipe"
	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/spirv"
	"github.com/ulpscope/ulpscope/engine/internal/vk"
)

// arithmetic writes the operations of package ir. It is a [recipe.Arithmetic].
type arithmetic struct {
	*spirv.Module
	double, word, pair spirv.ID
	// fused says that the device's own fma rounds once.
	fused bool
	// zero is +0 from a buffer. Its user loads it before any arithmetic.
	zero spirv.Value
	// literals has the constants that the driver can see, and narrowed the values that float32 holds.
	literals map[spirv.Value]float64
	narrowed map[spirv.Value]bool
}

// newArithmetic starts a shader that asks for IEEE 754's behaviour as far as the device can be asked.
func newArithmetic(device vk.Info, fused bool) arithmetic {
	m := spirv.New(lanes)
	for _, c := range []struct {
		control vk.Controls
		mode    spirv.FloatControl
	}{
		{vk.SignedZeroInfNaNPreserve, spirv.SignedZeroInfNaNPreserve},
		{vk.DenormPreserve, spirv.DenormPreserve},
		{vk.RoundingModeRTE, spirv.RoundingModeRTE},
	} {
		for _, width := range append(device.Declarable(c.control, 64), device.Declarable(c.control, 32)...) {
			m.Declare(c.mode, width)
		}
	}
	return arithmetic{
		Module: m, double: m.Float(64), word: m.Int(32), pair: m.Vector(m.Int(32), 2), fused: fused,
		literals: map[spirv.Value]float64{}, narrowed: map[spirv.Value]bool{},
	}
}

// operate is [ir.Op.Apply].
func (a *arithmetic) operate(op ir.Op, narrow bool, operands ...spirv.Value) spirv.Value {
	var x [3]spirv.Value
	for k, operand := range operands {
		if x[k] = operand; narrow {
			x[k] = a.narrow(operand)
		}
	}
	result := a.wide(op, x[0], x[1], x[2])
	if narrow {
		return a.narrow(result)
	}
	return result
}

func (a *arithmetic) wide(op ir.Op, x, y, z spirv.Value) spirv.Value {
	switch op {
	case ir.Add:
		return a.Add(x, y)
	case ir.Sub:
		return a.Sub(x, y)
	case ir.Mul:
		return a.Mul(x, y)
	case ir.Div:
		return a.Div(x, y)
	case ir.Neg:
		return a.negative(x)
	case ir.Abs:
		return a.abs(x)
	case ir.Sqrt:
		return a.Apply(spirv.Sqrt, a.double, x)
	case ir.Floor:
		return a.Apply(spirv.Floor, a.double, x)
	case ir.Exp:
		return recipe.Exp(a, x)
	case ir.Log:
		return recipe.Log(a, x)
	case ir.Log1p:
		return recipe.Log1p(a, x)
	case ir.Less:
		return a.truth(a.Less(x, y))
	case ir.LessEqual:
		return a.truth(a.Apply(spirv.FOrdLessThanEqual, a.Bool(), x, y))
	case ir.Equal:
		return a.truth(a.Equal(x, y))
	case ir.Select:
		return a.Select(a.Equal(x, a.zero), z, y)
	case ir.FMA:
		return a.fma(x, y, z)
	case ir.FMS:
		return a.fma(x, y, a.negative(z))
	case ir.FNMA:
		return a.fma(a.negative(x), y, z)
	}
	panic("vulkan: no code for " + op.String())
}

func (a *arithmetic) narrow(x spirv.Value) spirv.Value {
	if value, literal := a.literals[x]; literal {
		return a.Const(float64(float32(value)))
	}
	if !a.narrowed[x] {
		x = a.Apply(spirv.FConvert, a.double, a.Apply(spirv.FConvert, a.Float(32), x))
		a.narrowed[x] = true
	}
	return x
}

const smallestNormal = 0x1p-1022

// Const hides from the driver all but normal numbers. With every protection on,
// lavapipe still takes NaN×0 for 0 and −0+0 for −0 where it sees the 0.
func (a *arithmetic) Const(x float64) spirv.Value {
	if magnitude := math.Abs(x); smallestNormal <= magnitude && magnitude <= math.MaxFloat64 {
		literal := a.Double(x)
		a.literals[literal] = x
		return literal
	}
	return a.hidden(x)
}

// hidden is a constant that the driver's compiler can't reason about.
func (a *arithmetic) hidden(x float64) spirv.Value {
	bits := math.Float64bits(x)
	if bits == 0 {
		return a.zero
	}
	return a.join(a.bitwise(spirv.BitwiseXor, a.high(a.zero), uint32(bits>>32)), a.Uint(uint32(bits)))
}

func (a *arithmetic) Add(x, y spirv.Value) spirv.Value { return a.Apply(spirv.FAdd, a.double, x, y) }
func (a *arithmetic) Sub(x, y spirv.Value) spirv.Value { return a.Apply(spirv.FSub, a.double, x, y) }
func (a *arithmetic) Mul(x, y spirv.Value) spirv.Value { return a.Apply(spirv.FMul, a.double, x, y) }

// Div hides a constant divisor, since Vulkan would let a driver multiply by its reciprocal.
func (a *arithmetic) Div(x, y spirv.Value) spirv.Value {
	if value, literal := a.literals[y]; literal {
		y = a.hidden(value)
	}
	return a.Apply(spirv.FDiv, a.double, x, y)
}

func (a *arithmetic) Less(x, y spirv.Value) spirv.Value {
	return a.Apply(spirv.FOrdLessThan, a.Bool(), x, y)
}

func (a *arithmetic) Equal(x, y spirv.Value) spirv.Value {
	return a.Apply(spirv.FOrdEqual, a.Bool(), x, y)
}

// Select takes integers too.
func (a *arithmetic) Select(c, yes, no spirv.Value) spirv.Value {
	return a.Apply(spirv.Select, yes.Type, c, yes, no)
}

func (a *arithmetic) Min(x, y spirv.Value) spirv.Value { return a.Select(a.Less(x, y), x, y) }
func (a *arithmetic) Max(x, y spirv.Value) spirv.Value { return a.Select(a.Less(y, x), x, y) }

func (a *arithmetic) PowerOfTwo(x spirv.Value) spirv.Value {
	return a.join(a.bitwise(spirv.ShiftLeftLogical, a.low(x), exponentShift), a.Uint(0))
}

func (a *arithmetic) Split(x spirv.Value) (m, k spirv.Value) {
	high := a.high(x)
	exponent := a.bitwise(spirv.ShiftRightArithmetic, a.minus(high, a.Uint(recipe.SplitAt)), exponentShift)
	m = a.join(a.minus(high, a.bitwise(spirv.ShiftLeftLogical, exponent, exponentShift)), a.low(x))
	return m, a.Apply(spirv.ConvertSToF, a.double, exponent)
}

func (a *arithmetic) negative(x spirv.Value) spirv.Value { return a.Apply(spirv.FNegate, a.double, x) }
func (a *arithmetic) abs(x spirv.Value) spirv.Value      { return a.Apply(spirv.FAbs, a.double, x) }
func (a *arithmetic) truth(c spirv.Value) spirv.Value    { return a.Select(c, a.Const(1), a.zero) }

// exponentShift is where the exponent starts in the high word of a float64.
const exponentShift = 20

func (a *arithmetic) low(x spirv.Value) spirv.Value {
	return a.Component(a.word, a.Apply(spirv.Bitcast, a.pair, x), 0)
}

func (a *arithmetic) high(x spirv.Value) spirv.Value {
	return a.Component(a.word, a.Apply(spirv.Bitcast, a.pair, x), 1)
}

func (a *arithmetic) join(high, low spirv.Value) spirv.Value {
	return a.Apply(spirv.Bitcast, a.double, a.Apply(spirv.CompositeConstruct, a.pair, low, high))
}

// Integers have 32 bits and a sign.

func (a *arithmetic) integer(n int) spirv.Value            { return a.Uint(uint32(n)) }
func (a *arithmetic) plus(i, j spirv.Value) spirv.Value    { return a.Apply(spirv.IAdd, a.word, i, j) }
func (a *arithmetic) minus(i, j spirv.Value) spirv.Value   { return a.Apply(spirv.ISub, a.word, i, j) }
func (a *arithmetic) smaller(i, j spirv.Value) spirv.Value { return a.Apply(spirv.SMin, a.word, i, j) }
func (a *arithmetic) larger(i, j spirv.Value) spirv.Value  { return a.Apply(spirv.SMax, a.word, i, j) }

func (a *arithmetic) times(i spirv.Value, n int) spirv.Value {
	return a.Apply(spirv.IMul, a.word, i, a.integer(n))
}

func (a *arithmetic) below(i, j spirv.Value) spirv.Value {
	return a.Apply(spirv.SLessThan, a.Bool(), i, j)
}

func (a *arithmetic) bitwise(op spirv.Op, i spirv.Value, n uint32) spirv.Value {
	return a.Apply(op, a.word, i, a.Uint(n))
}

func (a *arithmetic) both(c, d spirv.Value) spirv.Value {
	return a.Apply(spirv.LogicalAnd, a.Bool(), c, d)
}
