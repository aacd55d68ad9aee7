package vulkan

import (
	"hash/maphash"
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
	tables                              tables
	// accesses counts the loads and stores written for the plan's tasks.
	accesses int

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
	block block
	// variables carry results to later blocks, and sums carry partial sums to later rounds.
	variables, sums map[*task]spirv.Local
}

// block has what is known within a run of tasks that keep the same lanes busy.
type block struct {
	results map[*task]spirv.Value
	loaded  map[addresses]spirv.Value
	// entries has this lane's entry of each table, by the table's start.
	entries map[int]spirv.Value
	element spirv.Value
}

func newBlock() block {
	return block{results: map[*task]spirv.Value{}, loaded: map[addresses]spirv.Value{}, entries: map[int]spirv.Value{}}
}

// shader is a plan as a device takes it. Its buffers are the work arrays, the tables and the mailboxes.
type shader struct {
	code   []uint32
	tables []int32
	// accesses counts the loads and stores in the code.
	accesses int
}

func writeShader(a arithmetic, p *plan, sliced bool) shader {
	w := &writer{
		arithmetic: a, plan: p, sliced: sliced, tables: tables{seed: maphash.MakeSeed(), starts: map[uint64]int{}},
		uniforms: map[int]spirv.Value{}, variables: map[*task]spirv.Local{}, sums: map[*task]spirv.Local{},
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
	return shader{w.Words(), w.tables.numbers, w.accesses}
}

// loop counts its iterations. It runs at least once.
func (w *writer) loop(first, end spirv.Value, body func(i spirv.Value)) {
	w.Loop(first, end, func(i spirv.Value) {
		body(i)
		w.Set(w.iterations, w.plus(w.Get(w.iterations), w.integer(1)))
	})
}

// onLanes runs body on the first n lanes.
func (w *writer) onLanes(n int, body func()) { w.If(w.below(w.lane, w.integer(n)), body) }

// uniform is the value at an address. Its first use must be outside any phase's loop or block.
func (w *writer) uniform(address int) spirv.Value {
	if _, known := w.uniforms[address]; !known {
		if x, constant := w.plan.constant(address); constant {
			w.uniforms[address] = w.Const(x)
		} else {
			w.uniforms[address] = w.load(w.locate(w.integer(address), false))
		}
	}
	return w.uniforms[address]
}

func (w *writer) scalarPhase(p *phase) {
	w.block = newBlock()
	for _, t := range p.tasks {
		if w.block.results[t] = w.compute(t); !t.local {
			w.uniforms[t.dest.Base] = w.block.results[t]
		}
	}
	stored := slices.DeleteFunc(slices.Clone(p.tasks), func(t *task) bool { return !t.stored })
	if len(stored) == 0 {
		return
	}
	// Every lane has all the results, so one store can take 32 of them.
	for some := range slices.Chunk(stored, lanes) {
		address, value := w.integer(some[0].dest.Base), w.block.results[some[0]]
		for lane := 1; lane < len(some); lane++ {
			earlier := w.below(w.lane, w.integer(lane))
			address, value = w.Select(earlier, address, w.integer(some[lane].dest.Base)), w.Select(earlier, value, w.block.results[some[lane]])
		}
		w.onLanes(len(some), func() { w.store(w.locate(address, false), value) })
	}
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
		w.onLanes(int(widest), func() { w.rounds(p) })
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
			soFar = w.Select(w.below(w.integer(0), first), w.load(place(t)), soFar)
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
		w.store(place(t), w.Get(w.sums[t]))
	}
}

// oneRound runs the tasks, block by block.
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
	for _, tasks := range blocks {
		if tasks[0].waits {
			w.Barrier()
		}
		if busy := widths(tasks[0].starts); slices.Min(busy) == lanes {
			w.runBlock(tasks)
		} else {
			w.If(w.below(w.lane, w.ofRound(busy)), func() { w.runBlock(tasks) })
		}
	}
}

func (w *writer) runBlock(tasks []*task) {
	w.block = newBlock()
	for _, t := range tasks {
		result := w.compute(t)
		if w.block.results[t] = result; t.stored {
			w.store(w.place(t, w.describe(t, t.dest)), result)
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
		return w.tree(w.place(t, w.describe(t, t.operands[0].Operand)), t.narrow)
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
	switch result, inBlock := w.block.results[o.from]; {
	case inBlock:
		return result
	case o.from != nil:
		return w.Get(w.variables[o.from])
	case o.uniform:
		return w.uniform(o.Address(0))
	}
	a := w.describe(t, o.Operand)
	if _, loaded := w.block.loaded[a]; !loaded {
		w.block.loaded[a] = w.load(w.place(t, a))
	}
	return w.block.loaded[a]
}

// tree adds 32 partial sums on one lane. That takes no barrier, and other lanes do other sums meanwhile.
func (w *writer) tree(first spirv.Value, narrow bool) spirv.Value {
	// total is what a lane of ir.LaneSum holds once the given width has been added.
	var total func(lane, width int) spirv.Value
	total = func(lane, width int) spirv.Value {
		if width == lanes {
			return w.load(w.plus(first, w.integer(lane)))
		}
		return w.operate(ir.Add, narrow, total(lane, 2*width), total(lane+width, 2*width))
	}
	return total(0, 1)
}
