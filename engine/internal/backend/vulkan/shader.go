package vulkan

import (
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/spirv"
)

// writer turns a plan into SPIR-V.
//
// If a step is sliced over several submits, each runs the whole shader, and each
// loop only its rounds that lie in the submit's window. What is outside loops is
// simply done again: it depends on nothing but memory that is written once a
// step, so it is right from the submit on in which its operands are.
type writer struct {
	arithmetic
	plan   *plan
	sliced bool

	workBuffer, tableBuffer, mailBuffer spirv.Buffer
	tables                              []int32
	tableAt                             map[tableKey]int

	lane, workStart spirv.Value
	request
	// iterations counts those of all loops, for the host to check.
	iterations spirv.Local

	// roundsBefore counts the rounds of the loops written so far.
	roundsBefore int
	// uniforms has the values, by address, that all lanes hold for the rest of the step.
	uniforms map[int]spirv.Value
	// round is the current phase's.
	round spirv.Value
	// results has those of the current block's tasks. Variables carry them to later blocks.
	results      map[*task]spirv.Value
	variables    map[*task]spirv.Local
	sums         map[*task]spirv.Local
	blockElement spirv.Value
}

// writeShader returns the code, and the tables that it reads. Its buffers are
// the work arrays, those tables, and the mailboxes.
func writeShader(a arithmetic, p *plan, sliced bool) (code []uint32, tables []int32) {
	w := &writer{
		arithmetic: a, plan: p, sliced: sliced, tableAt: map[tableKey]int{}, uniforms: map[int]spirv.Value{},
		results: map[*task]spirv.Value{}, variables: map[*task]spirv.Local{}, sums: map[*task]spirv.Local{},
	}
	w.workBuffer, w.tableBuffer, w.mailBuffer = w.CoherentBuffer(w.double), w.Buffer(w.word), w.Buffer(w.double)
	w.lane = w.Lane()
	w.workStart = w.plus(w.integer(len(p.constants)), w.times(w.Workgroup(), p.size))
	w.serve(func() {
		for i, phase := range p.phases {
			if i == len(p.phases)-1 {
				w.density = w.uniform(p.density) // before the last barrier, after which the next step may write
			}
			if phase.scalar {
				w.scalarPhase(phase)
			} else {
				w.parallelPhase(phase)
			}
		}
	})
	return w.Words(), w.tables
}

// loop counts its iterations. It runs at least once.
func (w *writer) loop(first, end spirv.Value, body func(i spirv.Value)) {
	w.Loop(first, end, func(i spirv.Value) {
		body(i)
		w.Set(w.iterations, w.plus(w.Get(w.iterations), w.integer(1)))
	})
}

func (w *writer) onFirstLane(body func()) { w.If(w.below(w.lane, w.integer(1)), body) }

// uniform is the value at an address. Its first use must be outside any phase's loop or block.
func (w *writer) uniform(address int) spirv.Value {
	if _, known := w.uniforms[address]; !known {
		if x, constant := w.plan.constant(address); constant {
			w.uniforms[address] = w.Const(x)
		} else {
			w.uniforms[address] = w.Load(w.workBuffer, w.locate(w.integer(address), false))
		}
	}
	return w.uniforms[address]
}

func (w *writer) scalarPhase(p *phase) {
	for _, t := range p.tasks {
		if w.results[t] = w.compute(t); !t.local {
			w.uniforms[t.dest.Base] = w.results[t]
		}
	}
	stored := slices.DeleteFunc(slices.Clone(p.tasks), func(t *task) bool { return !t.stored })
	if len(stored) == 0 {
		return
	}
	w.onFirstLane(func() {
		for _, t := range stored {
			w.Store(w.workBuffer, w.locate(w.integer(t.dest.Base), false), w.results[t])
		}
	})
	w.Barrier()
}

func (w *writer) parallelPhase(p *phase) {
	synchronised, widest := p.carries, int32(0)
	for _, t := range p.tasks {
		for _, o := range t.operands {
			if o.uniform {
				w.uniform(o.Address(0))
			}
		}
		synchronised, widest = synchronised || t.waits, max(widest, slices.Max(widths(t.starts)))
	}
	switch {
	case !p.loops():
		w.round = w.integer(0)
		w.oneRound(p)
	case synchronised || widest == lanes:
		w.rounds(p)
	default:
		// Lanes with nothing to do needn't go round.
		w.If(w.below(w.lane, w.integer(int(widest))), func() { w.rounds(p) })
	}
	w.Barrier()
}

// rounds is the loop of a phase, over as many of its rounds as this submit has.
func (w *writer) rounds(p *phase) {
	first, end := w.integer(0), w.integer(p.rounds)
	if w.sliced {
		before := w.integer(w.roundsBefore)
		first = w.larger(first, w.minus(w.firstRound, before))
		end = w.smaller(end, w.minus(w.endRound, before))
		w.If(w.below(first, end), func() { w.someRounds(p, first, end) })
	} else {
		w.someRounds(p, first, end)
	}
	w.roundsBefore += p.rounds
}

func (w *writer) someRounds(p *phase, first, end spirv.Value) {
	summed := slices.DeleteFunc(slices.Clone(p.tasks), func(t *task) bool { return t.partials == nil })
	place := func(t *task) spirv.Value { return w.locate(w.plus(w.integer(t.partials.address), w.lane), false) }
	for _, t := range summed {
		soFar := w.Const(math.Copysign(0, -1))
		if w.sliced {
			soFar = w.Select(w.below(w.integer(0), first), w.Load(w.workBuffer, place(t)), soFar)
		}
		w.sums[t] = w.Local(soFar)
	}
	w.loop(first, end, func(round spirv.Value) {
		w.round = round
		if w.oneRound(p); p.carries {
			w.Barrier()
		}
	})
	for _, t := range summed {
		w.Store(w.workBuffer, place(t), w.Get(w.sums[t]))
	}
}

// oneRound runs the tasks in blocks: runs of them that keep the same lanes busy.
func (w *writer) oneRound(p *phase) {
	var blocks [][]*task
	blockOf := map[*task]int{}
	for i, t := range p.tasks {
		if i == 0 || t.waits || !slices.Equal(t.starts, p.tasks[i-1].starts) {
			blocks = append(blocks, nil)
		}
		blockOf[t], blocks[len(blocks)-1] = len(blocks), append(blocks[len(blocks)-1], t)
		for _, o := range t.operands {
			if _, has := w.variables[o.from]; o.from != nil && !has && blockOf[o.from] != blockOf[t] {
				w.variables[o.from] = w.Local(w.zero)
			}
		}
	}
	for _, block := range blocks {
		if block[0].waits {
			w.Barrier()
		}
		if busy := widths(block[0].starts); slices.Min(busy) == lanes {
			w.block(block)
		} else {
			w.If(w.below(w.lane, w.ofRound(busy)), func() { w.block(block) })
		}
	}
}

func (w *writer) block(tasks []*task) {
	clear(w.results)
	w.blockElement = spirv.Value{}
	for _, t := range tasks {
		result := w.compute(t)
		if w.results[t] = result; t.stored {
			w.Store(w.workBuffer, w.place(t, t.dest), result)
		}
		if variable, wanted := w.variables[t]; wanted {
			w.Set(variable, result)
		}
		if t.partials != nil {
			w.Set(w.sums[t], w.operate(ir.Add, t.partials.narrow, w.Get(w.sums[t]), result))
		}
	}
}

// compute gives this lane's element of a task.
func (w *writer) compute(t *task) spirv.Value {
	if t.kind == tree {
		return w.tree(w.place(t, t.operands[0].Operand), t.narrow)
	}
	operands := make([]spirv.Value, len(t.operands))
	for k := range operands {
		operands[k] = w.read(t, t.operands[k])
	}
	switch t.kind {
	case drift:
		return w.drift(w.element(t))
	case kick:
		return w.kick(w.element(t), operands[0])
	case fold:
		sum := operands[0]
		for _, term := range operands[1:] {
			sum = w.operate(ir.Add, t.narrow, sum, term)
		}
		return sum
	}
	return w.operate(t.op, t.narrow, operands...)
}

func (w *writer) read(t *task, o operand) spirv.Value {
	switch result, inBlock := w.results[o.from]; {
	case inBlock:
		return result
	case o.from != nil:
		return w.Get(w.variables[o.from])
	case o.uniform:
		return w.uniform(o.Address(0))
	}
	return w.Load(w.workBuffer, w.place(t, o.Operand))
}

// tree adds 32 partial sums on one lane. That takes no barrier, and other lanes do other sums meanwhile.
func (w *writer) tree(first spirv.Value, narrow bool) spirv.Value {
	// total is what a lane of ir.LaneSum holds once the given width has been added.
	var total func(lane, width int) spirv.Value
	total = func(lane, width int) spirv.Value {
		if width == lanes {
			return w.Load(w.workBuffer, w.plus(first, w.integer(lane)))
		}
		return w.operate(ir.Add, narrow, total(lane, 2*width), total(lane+width, 2*width))
	}
	return total(0, 1)
}
