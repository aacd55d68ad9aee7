package vulkan

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

// addScan gives each instruction of a scan code of its own.
func (p *planner) addScan(stage *ir.Stage) {
	w := p.newWeaver()
	w.addStage(stage, w.strandFor, w.newSummer)
	w.finish()
}

// worthSharing counts the first stages whose instructions have at most so many
// elements. It is 0 if they have too few instructions to gain by sharing.
func worthSharing(stages []ir.Stage, elements int) int {
	const fewest = 64
	n, instructions := 0, 0
	for ; n < len(stages) && !slices.ContainsFunc(stages[n].Instructions, func(in ir.Instruction) bool { return in.Count > elements }); n++ {
		instructions += len(stages[n].Instructions)
	}
	if instructions < fewest {
		return 0
	}
	return n
}

// addShared runs any stages as one scan, with one piece of code for each
// operation. That is slower, as every value goes through memory, but its size is bounded.
func (p *planner) addShared(stages []ir.Stage) {
	w := p.newWeaver()
	var sums []*ir.Instruction
	for _, stage := range stages {
		for k := range stage.Instructions {
			if in := &stage.Instructions[k]; in.Op.IsSum() {
				sums = append(sums, in)
			}
		}
	}
	// A variant narrows all of an operation's instructions or none.
	strands, oneSummer := map[ir.Op]*strand{}, summer{}
	if len(sums) > 0 {
		oneSummer = w.newSummer(sums...)
	}
	strandFor := func(in *ir.Instruction) *strand {
		if strands[in.Op] == nil {
			strands[in.Op] = w.strandFor(in)
		}
		return strands[in.Op]
	}
	for i := range stages {
		w.addStage(&stages[i], strandFor, func(...*ir.Instruction) summer { return oneSummer })
	}
	w.finish()
}

func (w *weaver) strandFor(in *ir.Instruction) *strand {
	return w.newStrand(&task{kind: apply, op: in.Op, narrow: in.Narrow}, len(in.Operands))
}

func (w *weaver) newSummer(sums ...*ir.Instruction) summer {
	return summer{w.planner, w.folder(sums...), w.newStrand(&task{kind: tree, narrow: sums[0].Narrow}, 1)}
}

// addStage adds the elements of any stage, in the order in which the program runs them.
func (w *weaver) addStage(stage *ir.Stage, strandFor func(*ir.Instruction) *strand, summerFor func(...*ir.Instruction) summer) {
	adders, dests := make([]func(i int), len(stage.Instructions)), make([]int, len(stage.Instructions))
	for k := range stage.Instructions {
		in := &stage.Instructions[k]
		if dests[k] = in.Dest; in.Local {
			dests[k] = w.scratch(in.Count)
		}
		if in.Op.IsSum() {
			s := summerFor(in)
			adders[k] = func(i int) { s.add(in, i) }
		} else {
			adders[k] = w.adder(strandFor(in), in, dests[k], dests)
		}
	}
	for step := range max(1, stage.Steps) {
		for k := range stage.Instructions {
			in := &stage.Instructions[k]
			first, end := 0, in.Count
			if stage.Kind == ir.ScanStage {
				first, end = int(in.Starts[step]), int(in.Starts[step+1])
			}
			for i := first; i < end; i++ {
				adders[k](i)
			}
		}
	}
}

// adder returns a function that adds element i of in to s. Dests has those of the stage's earlier instructions.
func (w *weaver) adder(s *strand, in *ir.Instruction, dest int, dests []int) func(i int) {
	operands, addresses := make([]ir.Operand, len(in.Operands)), make([]int32, len(in.Operands))
	for k, o := range in.Operands {
		if operands[k] = w.placed(o); o.From >= 0 {
			operands[k] = ir.Operand{Base: dests[o.From], Stride: 1}
		}
	}
	return func(i int) {
		for k := range operands {
			addresses[k] = int32(operands[k].Address(i))
		}
		s.add(dest+i, addresses...)
	}
}
