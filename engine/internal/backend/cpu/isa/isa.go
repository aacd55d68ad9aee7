// Package isa is the instruction set of the machine that the CPU backend runs.
//
// The machine has one array of float64 values, one accumulator and no branches.
// An instruction works on a scalar or on a block of [Width] neighbours, and
// leaves its result in the accumulator. Its words are an [Opcode], the address
// of each operand that is not in the accumulator, and the address to store the
// result at if it does.
package isa

import (
	"fmt"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

// Width is the length of a block. One block holds the lanes of a sum.
const Width = ir.Lanes

// Op is an operation. Those with a name of package ir have its meaning.
type Op uint8

// The operations.
const (
	// Stop ends the code.
	Stop Op = iota
	// Gather reads a block from Width addresses, which follow the opcode.
	Gather

	// Splat fills a block with a scalar.
	Splat
	// Reduce adds a block up to a scalar, by the tree of [ir.LaneSum].
	Reduce
	Move
	Neg
	Abs
	Square
	Sqrt
	Floor
	// Narrow rounds to float32.
	Narrow
	Exp
	Log
	Log1p

	Add
	Sub
	Mul
	Div
	Less
	LessEqual
	Equal
	// Min is x if x < y, and Max is x if y < x. Otherwise each is y.
	Min
	Max

	Select
	// MulAdd is x×y + z, with the product rounded.
	MulAdd
	FMA
	FMS
	FNMA
	ops
)

var names = [ops]string{
	"stop", "gather", "splat", "reduce", "move", "neg", "abs", "square", "sqrt", "floor", "narrow", "exp", "log", "log1p",
	"add", "sub", "mul", "div", "less", "lessEqual", "equal", "min", "max", "select", "mulAdd", "fma", "fms", "fnma",
}

// Arity is the number of operands.
func (op Op) Arity() int {
	switch {
	case op >= Select:
		return 3
	case op >= Add:
		return 2
	case op >= Splat:
		return 1
	}
	return 0
}

// Commutes reports whether the order of the first two operands bears only on the bits of a NaN.
func (op Op) Commutes() bool { return op == Add || op == Mul || op == Equal || op == MulAdd }

// IsElementary reports the functions of package elementary.
func (op Op) IsElementary() bool { return op >= Exp && op <= Log1p }

// Opcode is an operation and its form.
type Opcode uint32

// The flags of an opcode.
const (
	Stores Opcode = 1 << iota
	Block
	// Bundled does [BundleSize] scalars side by side, with that many addresses in
	// place of each one. Only another bundle can use what it leaves in the accumulator.
	Bundled
)

// BundleSize is the number of scalars in a bundle. A smaller one repeats its last.
const BundleSize = 4

// Opcodes is above every opcode.
const Opcodes = Opcode(ops) << 5

// Opcode is the form on scalars that reads only memory, and doesn't store.
func (op Op) Opcode() Opcode { return Opcode(op) << 5 }

// Op is what c computes.
func (c Opcode) Op() Op { return Op(c >> 5) }

// Holding is c with operand k in the accumulator.
func (c Opcode) Holding(k int) Opcode { return c&^(3<<3) | Opcode(k+1)<<3 }

// Held is the operand that is in the accumulator, or -1.
func (c Opcode) Held() int { return int(c>>3&3) - 1 }

// Has reports a flag.
func (c Opcode) Has(flag Opcode) bool { return c&flag != 0 }

// Clobbers reports an instruction that needs every register, and so works
// from memory to memory and leaves nothing in the accumulator.
func (c Opcode) Clobbers() bool { return c.Has(Block) && c.Op().IsElementary() }

// Exists reports whether the machine has this form. Each operation has the one
// that reads only memory and stores; the others are there where they pay.
func (c Opcode) Exists() bool {
	op, held := c.Op(), c.Held()
	switch {
	case op == Stop:
		return c == 0
	case held >= op.Arity(), op <= Reduce && !c.Has(Block), op.Commutes() && held == 1:
		return false
	case c.Has(Bundled):
		return op.IsElementary() && c.Has(Stores) && !c.Has(Block)
	case op == Splat, op >= FMA, c.Clobbers():
		return held < 0 && c.Has(Stores)
	}
	return c.Has(Stores) || op != Reduce && !op.IsElementary()
}

// String is a name such as "sub_block_held1_stores".
func (c Opcode) String() string {
	name := names[c.Op()]
	if c.Has(Block) {
		name += "_block"
	}
	if c.Has(Bundled) {
		name += "_bundled"
	}
	if c.Held() >= 0 {
		name += fmt.Sprint("_held", c.Held())
	}
	if c.Has(Stores) {
		name += "_stores"
	}
	return name
}
