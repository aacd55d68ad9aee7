// Command gen writes the machine's AVX2 and AVX-512 engines as threaded code:
// each opcode has a handler with no frame, which ends by jumping to the next.
package main

import (
	. "github.com/mmcloughlin/avo/build" //nolint:revive // so that it reads as assembly
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // likewise
	"github.com/mmcloughlin/avo/reg"

	"github.com/ulpscope/ulpscope/engine/internal/backend/cpu/isa"
)

// These registers, and the accumulator, live from one handler to the next.
var code, memory, handlers = reg.RSI, reg.RDI, reg.R8

func main() {
	for c := range isa.Opcodes {
		if c.Exists() {
			writeHandler(c, avx2)
		}
		if c.Exists() && c.Has(isa.Block) {
			writeHandler(c, avx512)
		}
	}
	writeEntry("runAVX2", avx2)
	writeEntry("runAVX512", avx512)
	Generate()
}

// handlerName is private to the file. Both engines use the same handlers for scalars.
func handlerName(c isa.Opcode, blocks shape) string {
	if c.Has(isa.Block) {
		return c.String() + "_" + blocks.name + "<>"
	}
	return c.String() + "<>"
}

// functionAddress is a constant that avo has no type for.
type functionAddress struct {
	U64
	name string
}

func (f functionAddress) Asm() string { return "$·" + f.name + "(SB)" }

func writeEntry(name string, blocks shape) {
	table := GLOBL("handlers_"+blocks.name, RODATA|NOPTR)
	for c := range isa.Opcodes {
		if c.Exists() {
			DATA(8*int(c), functionAddress{name: handlerName(c, blocks)})
		}
	}
	TEXT(name, NOSPLIT|NOFRAME, "func(code []uint32, memory []float64)")
	Load(Param("code").Base(), code)
	Load(Param("memory").Base(), memory)
	LEAQ(table, handlers)
	dispatch(0, nil)
}

// dispatch skips some words and jumps to the handler of the opcode there.
func dispatch(words int, accumulator []Op) {
	MOVL(Mem{Base: code, Disp: 4 * words}, reg.EAX)
	if words > 0 {
		ADDQ(U32(4*words), code)
	}
	MOVQ(Mem{Base: handlers, Index: reg.RAX, Scale: 8}, reg.RAX)
	// avo's own JMP needs a label. Naming the accumulator as an input keeps temporaries out of it.
	Instruction(&ir.Instruction{Opcode: "JMP", Operands: []Op{reg.RAX}, Inputs: append([]Op{reg.RAX}, accumulator...), IsTerminal: true})
}
