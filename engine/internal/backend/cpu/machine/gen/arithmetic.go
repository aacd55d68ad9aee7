package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive // so that it reads as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // likewise

	"github.com/ulpscope/ulpscope/engine/internal/backend/cpu/isa"
	"github.com/ulpscope/ulpscope/engine/internal/elementary/recipe"
)

// value is a register for each of the interleaved parts. A constant is its bits
// alone, so that it takes up a register only where it is used.
type value []Op

// arithmetic writes the steps of a recipe.
type arithmetic struct{ shape }

func bits(pattern uint64) value { return value{U64(pattern)} }

// each calls write on the operands' registers, part by part.
func (a arithmetic) each(write func(x []Op) Op, operands ...value) value {
	loaded := make([]Op, len(operands))
	for k, operand := range operands {
		if pattern, constant := operand[0].(U64); constant {
			loaded[k] = a.constant(uint64(pattern))
		}
	}
	result := make(value, a.interleaved)
	for i := range result {
		x := make([]Op, len(operands))
		for k := range x {
			if x[k] = loaded[k]; x[k] == nil {
				x[k] = operands[k][i]
			}
		}
		result[i] = write(x)
	}
	return result
}

func (a arithmetic) apply(instruction func(...Op), x, y value) value {
	return a.each(func(x []Op) Op {
		out := a.register()
		instruction(x[1], x[0], out)
		return out
	}, x, y)
}

func (a arithmetic) shift(instruction func(...Op), x value) value {
	return a.each(func(x []Op) Op {
		out := a.register()
		instruction(U8(52), x[0], out)
		return out
	}, x)
}

func (a arithmetic) test(op isa.Op, x, y value) value {
	return a.each(func(x []Op) Op { return a.compare(op, x[0], x[1]) }, x, y)
}

func (arithmetic) Const(x float64) value      { return bits(math.Float64bits(x)) }
func (a arithmetic) Add(x, y value) value     { return a.apply(VADDPD, x, y) }
func (a arithmetic) Sub(x, y value) value     { return a.apply(VSUBPD, x, y) }
func (a arithmetic) Mul(x, y value) value     { return a.apply(VMULPD, x, y) }
func (a arithmetic) Div(x, y value) value     { return a.apply(VDIVPD, x, y) }
func (a arithmetic) Min(x, y value) value     { return a.apply(VMINPD, x, y) }
func (a arithmetic) Max(x, y value) value     { return a.apply(VMAXPD, x, y) }
func (a arithmetic) Less(x, y value) value    { return a.test(isa.Less, x, y) }
func (a arithmetic) Equal(x, y value) value   { return a.test(isa.Equal, x, y) }
func (a arithmetic) PowerOfTwo(x value) value { return a.shift(VPSLLQ, x) }

func (a arithmetic) Select(condition, yes, no value) value {
	return a.each(func(x []Op) Op {
		out := a.register()
		a.blend(x[0], x[1], x[2], out)
		return out
	}, condition, yes, no)
}

// Split keeps the exponent's bias until it is a float64, since AVX2 can neither
// shift a signed 64-bit integer nor convert one.
func (a arithmetic) Split(x value) (m, k value) {
	const bias, at = 1023, recipe.SplitAt << 32
	moved := a.apply(VPADDQ, x, bits(bias<<52-at))
	m = a.apply(VPADDQ, a.apply(VANDPD, moved, bits(1<<52-1)), bits(at))
	return m, a.Sub(a.apply(VORPD, a.shift(VPSRLQ, moved), a.Const(0x1p52)), a.Const(0x1p52+bias))
}
