package cpu

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/internal/backend/cpu/isa"
	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

// nothing is −0, the one term that changes no sum.
func nothing(int) float64 { return math.Copysign(0, -1) }

// runningSum is the lanes of a sum that a map stage adds to, block by block.
type runningSum struct {
	home   value
	count  int
	narrow bool
}

func terms(in *ir.Instruction, i int) (first, end int) {
	return int(in.Segments[i]), int(in.Segments[i+1])
}

// wholeRun is the first cell of sum i's terms, if they are neighbours in order, or else -1.
func wholeRun(in *ir.Instruction, i int) int {
	o := &in.Operands[0]
	first, end := terms(in, i)
	for k := first; k < end; k++ {
		if o.Constant || o.Address(k) != o.Address(first)+k-first {
			return -1
		}
	}
	return o.Address(first)
}

// countTerms finds the sums of a whole instruction of a map stage, whose terms
// need never be stored. Mapped has those instructions' lengths, by their first cell.
func (c *compiler) countTerms(in *ir.Instruction, mapped map[int]int) {
	for i := range in.Count {
		first, end := terms(in, i)
		if in.Op == ir.LaneSum && mapped[wholeRun(in, i)] == end-first {
			c.lanes[wholeRun(in, i)] = runningSum{c.reserveBlocks(isa.Width), end - first, in.Narrow}
		} else {
			c.count(&in.Operands[0], first, end)
		}
	}
}

// accumulate adds count terms, from the given one on, to a running sum.
func (c *compiler) accumulate(sum runningSum, block value, first, count int) {
	if first > 0 {
		block = c.addToLanes(sum.home, block, count, sum.narrow)
	}
	c.storeAt(block, sum.home)
}

func (c *compiler) addToLanes(lanes, block value, count int, narrow bool) value {
	if count < isa.Width {
		used := c.constantBlock(func(lane int) float64 { return float64(max(0, count-lane)) })
		block = c.add(isa.Select, used, block, c.constantBlock(nothing))
	}
	return c.operation(ir.Add, narrow, [3]value{lanes, block})
}

func (c *compiler) sums(in *ir.Instruction, first, end int) {
	for ; first < end; first += isa.Width {
		count := min(isa.Width, end-first)
		if c.worthSideBySide(in, first, count) {
			c.sumsSideBySide(in, first, count)
			continue
		}
		for i := first; i < first+count; i++ {
			if in.Op == ir.LaneSum {
				c.laneSum(in, i)
			} else {
				c.serialSum(in, i)
			}
		}
	}
}

func (c *compiler) serialSum(in *ir.Instruction, i int) {
	c.beginScalar()
	first, end := terms(in, i)
	total := c.scalar(&in.Operands[0], first)
	for k := first + 1; k < end; k++ {
		total = c.operation(ir.Add, in.Narrow, [3]value{total, c.scalar(&in.Operands[0], k)})
	}
	c.define(in.Dest+i, total)
}

// worthSideBySide reports whether count sums are faster with one in each lane of a block.
func (c *compiler) worthSideBySide(in *ir.Instruction, first, count int) bool {
	starts := in.Segments[first:][:count+1]
	if in.Op == ir.SerialSum {
		return int(starts[count]-starts[0]) >= longestSum(starts)*wide*3/2
	}
	// Long sums fill blocks by themselves, so they gain only if they are the columns of a matrix.
	o, length := &in.Operands[0], int(starts[1]-starts[0])
	for lane := range count {
		if _, running := c.running(in, first+lane); running || int(starts[lane+1]-starts[lane]) != length {
			return false
		}
		for k := range length {
			if o.Address(int(starts[lane])+k) != o.Address(int(starts[0])+k)+lane {
				return false
			}
		}
	}
	return count >= wide
}

func longestSum(starts []int32) (longest int) {
	for i := range len(starts) - 1 {
		longest = max(longest, int(starts[i+1]-starts[i]))
	}
	return longest
}

func (c *compiler) sumsSideBySide(in *ir.Instruction, first, count int) {
	c.beginBlock()
	starts := in.Segments[first:][:count+1]
	rows := make([]value, longestSum(starts))
	for k := range int32(len(rows)) {
		var from addresses
		for lane := range from {
			if lane < count && starts[lane]+k < starts[lane+1] {
				from[lane] = uint32(c.scalar(&in.Operands[0], int(starts[lane]+k)))
			} else {
				from[lane] = uint32(c.constant(nothing(lane)))
			}
		}
		rows[k] = c.blockAt(&from, count, false)
	}
	c.defineBlock(in.Dest+first, count, c.total(in, rows))
}

// total adds the nodes for [ir.Op.Total]. It overwrites terms.
func (c *compiler) total(in *ir.Instruction, terms []value) value {
	width := 1
	if in.Op == ir.LaneSum {
		width = ir.Lanes
	}
	add := func(to, from int) { terms[to] = c.operation(ir.Add, in.Narrow, [3]value{terms[to], terms[from]}) }
	for k := width; k < len(terms); k++ {
		add(k%width, k)
	}
	for width /= 2; width > 0; width /= 2 {
		for lane := range width {
			add(lane, lane+width)
		}
	}
	return terms[0]
}

func (c *compiler) laneSum(in *ir.Instruction, i int) {
	c.beginBlock()
	lanes := c.lanesOf(in, i)
	if !in.Narrow {
		c.defineBlock(in.Dest+i, 1, c.add(isa.Reduce, lanes))
		return
	}
	home := c.reserveBlocks(isa.Width)
	c.storeAt(lanes, home)
	c.beginScalar()
	var tree [isa.Width]value
	for lane := range tree {
		tree[lane] = home + value(lane)
	}
	c.define(in.Dest+i, c.total(in, tree[:]))
}

// running finds the lanes of sum i, if a map stage has added it up.
func (c *compiler) running(in *ir.Instruction, i int) (home value, found bool) {
	first, end := terms(in, i)
	sum := c.lanes[wholeRun(in, i)]
	return sum.home, sum.count == end-first
}

func (c *compiler) lanesOf(in *ir.Instruction, i int) (lanes value) {
	if home, found := c.running(in, i); found {
		return home
	}
	first, end := terms(in, i)
	for k := first; k < end; k += isa.Width {
		count := min(isa.Width, end-k)
		block := c.block(&in.Operands[0], k, count, false)
		if k == first {
			lanes = block
		} else {
			lanes = c.addToLanes(lanes, block, count, in.Narrow)
		}
	}
	return lanes
}
