package cpu

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/backend/cpu/isa"
	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

// wide is the fewest elements that are done as a block. Its other lanes compute what nothing reads.
const wide = 8

// longestRun bounds the memory that compiling a long scan takes.
const longestRun = 1 << 14

// compiler unrolls a program into straight code. A cell is an element of the program's work array.
type compiler struct {
	writer
	program *ir.Program
	// cells says where each cell is, and reads how often it has yet to be read from there.
	cells []value
	reads []int32
	// pending lists the cells that are nodes of the current run, and gathered the same of gathers.
	pending  []pendingCell
	gathered []pendingGather
	gathers  map[addresses]value
	// lanes holds the running sums of the instructions that are added up as they are made, by their first cell.
	lanes map[int]runningSum
}

type pendingCell struct {
	cell int
	home value
}

type pendingGather struct {
	from *addresses
	home value
}

// Compile prepares a program.
func Compile(program *ir.Program) *Code {
	c := &compiler{
		program: program, cells: make([]value, program.FullSize), reads: make([]int32, program.FullSize),
		gathers: map[addresses]value{}, lanes: map[int]runningSum{},
	}
	c.scalars, c.blocks = map[uint64]value{}, map[[isa.Width]uint64]value{}
	// The parameters stay at the start, where an evaluator puts them.
	c.lay(0, program.Parameters+len(program.Initial), c.reserve(program.Parameters+len(program.Initial)))
	copy(c.memory[program.Parameters:], program.Initial)
	c.countReads()
	c.place()
	for i := range program.Stages {
		c.stage(&program.Stages[i])
	}
	c.flush()
	c.endChunk()
	results := make([]value, program.ResultCount)
	for i := range results {
		results[i] = c.scalar(&program.Results, i)
	}
	return &Code{chunks: c.chunks, image: c.memory, parameters: program.Parameters, results: results}
}

func isWideMap(stage *ir.Stage) bool {
	return stage.Kind == ir.MapStage && stage.Instructions[0].Count >= wide
}

// countReads leaves out what passes from node to node within a block.
func (c *compiler) countReads() {
	mapped := map[int]int{}
	for s := range c.program.Stages {
		stage := &c.program.Stages[s]
		for k := range stage.Instructions {
			in := &stage.Instructions[k]
			if in.Op.IsSum() {
				c.countTerms(in, mapped)
				continue
			}
			if isWideMap(stage) {
				mapped[in.Dest] = in.Count
			}
			for j := range in.Operands {
				if o := &in.Operands[j]; o.From < 0 || !isWideMap(stage) {
					c.count(o, 0, in.Count)
				}
			}
		}
	}
	c.count(&c.program.Results, 0, c.program.ResultCount)
}

func (c *compiler) count(o *ir.Operand, first, end int) {
	for i := first; i < end && !o.Constant; i++ {
		c.reads[o.Address(i)]++
	}
}

func (c *compiler) isRead(cell, count int) bool {
	return slices.ContainsFunc(c.reads[cell:][:count], func(reads int32) bool { return reads > 0 })
}

// place gives an address to each cell that is read. A block that is stored may
// spill over the later cells of its instruction, but never over another's.
func (c *compiler) place() {
	for _, stage := range c.program.Stages {
		for _, in := range stage.Instructions {
			switch {
			case !c.isRead(in.Dest, in.Count):
			case in.Count < wide:
				c.lay(in.Dest, in.Count, c.reserve(in.Count))
			case stage.Kind == ir.ScanStage:
				c.lay(in.Dest, in.Count, c.reserveBlocks(in.Count+isa.Width))
			default:
				c.lay(in.Dest, in.Count, c.reserveBlocks(in.Count))
			}
		}
	}
}

func (c *compiler) lay(cell, count int, first value) {
	for i := range count {
		c.cells[cell+i] = first + value(i)
	}
}

func (c *compiler) stage(stage *ir.Stage) {
	if isWideMap(stage) {
		c.mapBlocks(stage.Instructions, 0, stage.Instructions[0].Count)
		return
	}
	for step := range max(1, stage.Steps) {
		for k := range stage.Instructions {
			in := &stage.Instructions[k]
			first, end := 0, in.Count
			if stage.Kind == ir.ScanStage {
				first, end = int(in.Starts[step]), int(in.Starts[step+1])
			}
			switch {
			case in.Op.IsSum():
				c.sums(in, first, end)
			case end-first >= wide:
				c.mapBlocks(stage.Instructions[k:k+1], first, end)
			default:
				c.mapScalars(in, first, end)
			}
		}
	}
}

func (c *compiler) mapScalars(in *ir.Instruction, first, end int) {
	for i := first; i < end; i++ {
		c.beginScalar()
		var operands [3]value
		for k := range in.Operands {
			operands[k] = c.scalar(&in.Operands[k], i)
		}
		c.define(in.Dest+i, c.operation(in.Op, in.Narrow, operands))
	}
}

// mapBlocks takes each block through all the instructions before it starts on the next.
func (c *compiler) mapBlocks(instructions []ir.Instruction, first, end int) {
	results := make([]value, len(instructions))
	for ; first < end; first += isa.Width {
		c.beginBlock()
		count := min(isa.Width, end-first)
		for k := range instructions {
			in := &instructions[k]
			var operands [3]value
			for j := range in.Operands {
				if o := &in.Operands[j]; o.From >= 0 {
					operands[j] = results[o.From]
				} else {
					operands[j] = c.block(o, first, count, true)
				}
			}
			results[k] = c.operation(in.Op, in.Narrow, operands)
			c.defineBlock(in.Dest+first, count, results[k])
			if sum, summed := c.lanes[in.Dest]; summed {
				c.accumulate(sum, results[k], first, count)
			}
		}
	}
}

func (c *compiler) beginScalar() {
	if c.size != 0 || len(c.nodes) >= longestRun {
		c.flush()
	}
	c.size = 0
}

func (c *compiler) beginBlock() {
	c.flush()
	c.size = isa.Block
}

// define makes a scalar node the value of a cell. Whether it is stored is known when its run ends.
func (c *compiler) define(cell int, v value) {
	c.pending = append(c.pending, pendingCell{cell, c.cells[cell]})
	c.cells[cell] = v
}

func (c *compiler) defineBlock(cell, count int, v value) {
	if c.isRead(cell, count) {
		c.storeAt(v, c.cells[cell])
	}
}

// flush writes the current run, after which all that is still needed is in memory.
func (c *compiler) flush() {
	for _, p := range c.pending {
		if c.reads[p.cell] > 0 {
			c.storeAt(c.cells[p.cell], p.home)
		}
		c.cells[p.cell] = p.home
	}
	for _, g := range c.gathered {
		c.gathers[*g.from] = g.home
	}
	c.pending, c.gathered = c.pending[:0], c.gathered[:0]
	c.writeRun()
}
