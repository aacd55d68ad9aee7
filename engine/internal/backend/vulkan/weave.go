package vulkan

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

// weaver makes a phase of elements that read one another. Each gets the first
// free lane of the first round in which its operands are done.
type weaver struct {
	*planner
	id      int32
	strands []*strand
	carries bool
}

// origin is where an element is computed.
type origin struct {
	// weaver is 0 for an element of none.
	weaver, strand, round, lane int32
}

// strand is a task whose elements are still arriving.
type strand struct {
	*task
	weaver *weaver
	index  int32
	// dests and each of operands have an address for each element, as they arrived.
	dests    []int32
	operands []source
	// filled counts the lanes taken in each round. For a full one, skip is a later round to try.
	filled, skip []int32
	// crosses is the last strand that it reads from another lane in the same round, or -1.
	crosses int32
}

type source struct {
	addresses []int32
	// from is the strand that has made every element on the same lane in the same round, or -1.
	from int32
	// inside says that some element is made in this phase.
	inside bool
}

func (p *planner) newWeaver() *weaver {
	p.weavers++
	return &weaver{planner: p, id: p.weavers}
}

func (w *weaver) newStrand(t *task, arity int) *strand {
	s := &strand{task: t, weaver: w, index: int32(len(w.strands)), operands: make([]source, arity), crosses: -1}
	w.strands = append(w.strands, s)
	return s
}

// originOf finds an element of this phase.
func (w *weaver) originOf(address int32) (origin, bool) {
	if address < 0 || int(address) >= len(w.origins) {
		return origin{}, false
	}
	return w.origins[address], w.origins[address].weaver == w.id
}

// add places an element. All that it reads must have been placed.
func (s *strand) add(dest int, operands ...int32) {
	w, reads := s.weaver, operands
	if s.kind == tree {
		reads = make([]int32, lanes)
		for lane := range reads {
			reads[lane] = operands[0] + int32(lane)
		}
	}
	at := s.take(s.earliest(reads))
	for _, address := range reads {
		switch from, inside := w.originOf(address); {
		case !inside || from.lane == at.lane:
		case from.round == at.round:
			s.crosses = max(s.crosses, from.strand)
		default:
			w.carries = true
		}
	}
	for k, address := range operands {
		o := &s.operands[k]
		from, inside := w.originOf(address)
		if len(o.addresses) == 0 {
			o.from = from.strand
		}
		if !inside || s.kind == tree || from != (origin{w.id, o.from, at.round, at.lane}) {
			o.from = -1
		}
		o.addresses, o.inside = append(o.addresses, address), o.inside || inside
	}
	if missing := w.size - len(w.origins); missing > 0 {
		w.origins = append(w.origins, make([]origin, missing)...)
	}
	w.origins[dest], s.dests = at, append(s.dests, int32(dest))
}

// earliest is the first round in which s can read these addresses.
func (s *strand) earliest(reads []int32) (round int32) {
	for _, address := range reads {
		if from, inside := s.weaver.originOf(address); inside && from.strand < s.index {
			round = max(round, from.round)
		} else if inside {
			round = max(round, from.round+1)
		}
	}
	return round
}

// take claims the first free lane from the given round on.
func (s *strand) take(earliest int32) origin {
	round := earliest
	for int(round) < len(s.filled) && s.filled[round] == lanes {
		round = s.skip[round]
	}
	for full := earliest; full < round; {
		full, s.skip[full] = s.skip[full], round
	}
	for int(round) >= len(s.filled) {
		s.filled, s.skip = append(s.filled, 0), append(s.skip, int32(len(s.skip)+1))
	}
	s.filled[round]++
	return origin{s.weaver.id, s.index, round, s.filled[round] - 1}
}

// finish adds the phase, unless it has no elements.
func (w *weaver) finish() {
	p := &phase{carries: w.carries}
	for _, s := range w.strands {
		p.rounds = max(p.rounds, len(s.filled))
	}
	var barrier int32 // is before this strand
	for _, s := range w.strands {
		if len(s.dests) == 0 {
			continue
		}
		if s.waits = s.crosses >= barrier; s.waits {
			barrier = s.index
		}
		s.complete(p.rounds)
		p.tasks = append(p.tasks, s.task)
	}
	if p.rounds > 0 {
		w.phases = append(w.phases, p)
	}
}

// complete fills in the task, with its elements in the order in which they are run.
func (s *strand) complete(rounds int) {
	s.starts = make([]int32, rounds+1)
	copy(s.starts[1:], s.filled)
	for round := range rounds {
		s.starts[round+1] += s.starts[round]
	}
	ordered := func(addresses []int32) ir.Operand {
		index := make([]int32, len(addresses))
		for i, dest := range s.dests {
			at := s.weaver.origins[dest]
			index[s.starts[at.round]+at.lane] = addresses[i]
		}
		return ir.Operand{Index: index}
	}
	s.dest = ordered(s.dests)
	for _, o := range s.operands {
		if o.from >= 0 {
			s.task.operands = append(s.task.operands, operand{from: s.weaver.strands[o.from].task})
			continue
		}
		uniform := !o.inside && s.kind != tree && slices.Min(o.addresses) == slices.Max(o.addresses)
		s.task.operands = append(s.task.operands, operand{Operand: ordered(o.addresses), uniform: uniform})
	}
}
