package machine

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/internal/backend/cpu/isa"
	"github.com/ulpscope/ulpscope/engine/internal/elementary"
	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

type block = [isa.Width]float64

func runPortable(code []uint32, memory []float64) {
	var held block
	for code[0] != uint32(isa.Stop) {
		switch c := isa.Opcode(code[0]); {
		case c.Has(isa.Block):
			code = runBlock(code, memory, &held)
		case c.Has(isa.Bundled):
			code = runBundle(code, memory, held[:isa.BundleSize])
		default:
			code = runScalars(code, memory)
		}
	}
}

// runScalars goes on up to the next instruction of another kind, and returns the code from there.
func runScalars(code []uint32, memory []float64) []uint32 {
	var held float64
	for at := 0; ; at++ {
		c := isa.Opcode(code[at])
		if c == 0 || c.Has(isa.Block|isa.Bundled) {
			return code[at:]
		}
		op, x, y, z := c.Op(), held, held, held
		if c.Held() != 0 {
			at++
			x = memory[code[at]]
		}
		if op >= isa.Add && c.Held() != 1 {
			at++
			y = memory[code[at]]
		}
		if op >= isa.Select && c.Held() != 2 {
			at++
			z = memory[code[at]]
		}
		switch op {
		case isa.Add:
			held = x + y
		case isa.Sub:
			held = x - y
		case isa.Mul:
			held = float64(x * y)
		case isa.MulAdd:
			held = float64(x*y) + z
		default:
			held = apply(op, x, y, z)
		}
		if c.Has(isa.Stores) {
			at++
			memory[code[at]] = held
		}
	}
}

// runBundle carries out one instruction, and returns the code after it.
func runBundle(code []uint32, memory, held []float64) []uint32 {
	c, code := isa.Opcode(code[0]), code[1:]
	if c.Held() < 0 {
		for i := range held {
			held[i] = memory[code[i]]
		}
		code = code[len(held):]
	}
	for i, home := range code[:len(held)] {
		if i > 0 && home == code[i-1] {
			held[i] = held[i-1]
		} else {
			held[i] = apply(c.Op(), held[i], 0, 0)
			memory[home] = held[i]
		}
	}
	return code[len(held):]
}

// runBlock carries out one instruction, and returns the code after it.
func runBlock(code []uint32, memory []float64, held *block) []uint32 {
	c, code := isa.Opcode(code[0]), code[1:]
	operands := [...]*block{held, held, held}
	for k := range c.Op().Arity() {
		if k != c.Held() {
			operands[k], code = (*block)(memory[code[0]:]), code[1:]
		}
	}
	switch c.Op() {
	case isa.Gather:
		for i, address := range code[:isa.Width] {
			held[i] = memory[address]
		}
		code = code[isa.Width:]
	case isa.Reduce:
		memory[code[0]] = ir.LaneSum.Total(operands[0][:], false)
		return code[1:]
	default:
		applyToBlock(c.Op(), held, operands[0], operands[1], operands[2])
	}
	if c.Has(isa.Stores) {
		*(*block)(memory[code[0]:]), code = *held, code[1:]
	}
	return code
}

// applyToBlock has a loop of its own for each of the commonest operations.
func applyToBlock(op isa.Op, out, x, y, z *block) {
	switch op {
	case isa.Splat:
		for i := range out {
			out[i] = x[0]
		}
	case isa.Neg:
		for i := range out {
			out[i] = -x[i]
		}
	case isa.Add:
		for i := range out {
			out[i] = x[i] + y[i]
		}
	case isa.Sub:
		for i := range out {
			out[i] = x[i] - y[i]
		}
	case isa.Square:
		y = x
		fallthrough
	case isa.Mul:
		for i := range out {
			out[i] = x[i] * y[i]
		}
	case isa.MulAdd:
		for i := range out {
			out[i] = float64(x[i]*y[i]) + z[i]
		}
	case isa.Div:
		for i := range out {
			out[i] = x[i] / y[i]
		}
	default:
		for i := range out {
			out[i] = apply(op, x[i], y[i], z[i])
		}
	}
}

// apply has the element-wise operations but Add, Sub, Mul and MulAdd.
func apply(op isa.Op, x, y, z float64) float64 {
	switch op {
	case isa.Neg:
		return -x
	case isa.Abs:
		return math.Abs(x)
	case isa.Square:
		return float64(x * x)
	case isa.Sqrt:
		return math.Sqrt(x)
	case isa.Floor:
		return math.Floor(x)
	case isa.Narrow:
		return float64(float32(x))
	case isa.Exp:
		return elementary.Exp(x)
	case isa.Log:
		return elementary.Log(x)
	case isa.Log1p:
		return elementary.Log1p(x)
	case isa.Div:
		return x / y
	case isa.Less:
		return choose(x < y, 1, 0)
	case isa.LessEqual:
		return choose(x <= y, 1, 0)
	case isa.Equal:
		return choose(x == y, 1, 0)
	case isa.Min:
		return choose(x < y, x, y)
	case isa.Max:
		return choose(y < x, x, y)
	case isa.Select:
		return choose(x == 0, z, y)
	case isa.FMA:
		return math.FMA(x, y, z)
	case isa.FMS:
		return math.FMA(x, y, -z)
	case isa.FNMA:
		return math.FMA(-x, y, z)
	}
	return x
}

func choose(condition bool, yes, no float64) float64 {
	if condition {
		return yes
	}
	return no
}
