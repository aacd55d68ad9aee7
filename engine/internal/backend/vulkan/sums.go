package vulkan

import "github.com/ulpscope/ulpscope/engine/internal/ir"

const (
	// foldWidth is the most terms that a lane adds in a round.
	foldWidth = 8
	// scalarLoads is the most terms that a scalar sum may load, as each is code of its own.
	scalarLoads = 4
)

// terms lists the addresses that element i of a sum adds.
func (p *planner) terms(in *ir.Instruction, i int) []int32 {
	o, first := p.placed(in.Operands[0]), int(in.Segments[i])
	addresses := make([]int32, int(in.Segments[i+1])-first)
	for k := range addresses {
		addresses[k] = int32(o.Address(first + k))
	}
	return addresses
}

// addSums makes all the sums of a stage share one fold and one tree.
func (p *planner) addSums(stage *ir.Stage) {
	var scalar, shared []*ir.Instruction
	for k := range stage.Instructions {
		if in := &stage.Instructions[k]; p.isScalarSum(in) {
			scalar = append(scalar, in)
		} else {
			shared = append(shared, in)
		}
	}
	for _, in := range scalar {
		t := &task{kind: fold, narrow: in.Narrow, starts: inOrder(1), dest: ir.Operand{Base: in.Dest}}
		for _, address := range p.terms(in, 0) {
			t.operands = append(t.operands, operand{Operand: ir.Operand{Base: int(address)}, uniform: true})
		}
		p.addScalar(t)
	}
	if len(shared) == 0 {
		return
	}
	// A variant narrows all sums or none.
	folds, trees := p.newWeaver(), p.newWeaver()
	s := summer{p, folds.folder(shared...), trees.newStrand(&task{kind: tree, narrow: shared[0].Narrow}, 1)}
	for _, in := range shared {
		for i := range in.Count {
			s.add(in, i)
		}
	}
	folds.finish()
	trees.finish()
}

func (p *planner) isScalarSum(in *ir.Instruction) bool {
	if in.Count > 1 || in.Segments[1] > lanes || in.Op != ir.SerialSum {
		return false
	}
	loads := 0
	for _, address := range p.terms(in, 0) {
		if _, constant := p.constant(int(address)); !constant && !p.scalars[int(address)] {
			loads++
		}
	}
	return loads <= scalarLoads
}

// folder adds a fold that is no wider than the sums need.
func (w *weaver) folder(sums ...*ir.Instruction) *strand {
	width := 2
	for _, in := range sums {
		for i := range in.Count {
			length := int(in.Segments[i+1] - in.Segments[i])
			if in.Op == ir.LaneSum {
				if w.wholeMap(w.terms(in, i)) != nil {
					continue
				}
				length = (length + lanes - 1) / lanes
			}
			width = max(width, min(length, foldWidth))
		}
	}
	return w.newStrand(&task{kind: fold, narrow: sums[0].Narrow}, width)
}

// wholeMap is the task of a map stage whose results are exactly these, in order, or nil.
func (p *planner) wholeMap(addresses []int32) *task {
	t := p.maps[int(addresses[0])]
	if t == nil || t.count() != len(addresses) {
		return nil
	}
	for i, address := range addresses {
		if int(address) != t.dest.Base+i {
			return nil
		}
	}
	return t
}

// summer breaks sums into elements of a fold and of a tree.
type summer struct {
	*planner
	folds, trees *strand
}

// add takes element i of a sum.
func (s summer) add(in *ir.Instruction, i int) {
	terms := s.terms(in, i)
	if in.Op == ir.SerialSum {
		s.chain(in.Dest+i, terms, 1)
		return
	}
	var first int
	if t := s.wholeMap(terms); t != nil {
		// A map's lanes are the sum's, so the terms need never reach memory.
		if t.partials == nil {
			t.partials = &partials{s.scratch(lanes), in.Narrow}
		}
		first = t.partials.address
	} else {
		first = s.scratch(lanes)
		for lane := range lanes {
			s.chain(first+lane, terms[lane:], lanes)
		}
	}
	s.trees.add(in.Dest+i, int32(first))
}

// chain adds every stride-th term from left to right, in as many folds as that takes.
func (s summer) chain(dest int, terms []int32, stride int) {
	operands := make([]int32, 0, len(s.folds.operands))
	for k := 0; k < len(terms); k += stride {
		if len(operands) == cap(operands) {
			soFar := s.scratch(1)
			s.folds.add(soFar, operands...)
			operands = append(operands[:0], int32(soFar))
		}
		operands = append(operands, terms[k])
	}
	for len(operands) < cap(operands) {
		operands = append(operands, nothing)
	}
	s.folds.add(dest, operands...)
	s.folds.stored = true // a tree's operand names only the first of what it loads
}
