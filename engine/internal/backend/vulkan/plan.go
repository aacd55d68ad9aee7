package vulkan

import (
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

// lanes is the size of a chain's workgroup.
const lanes = ir.Lanes

// plan is one leapfrog step as a workgroup runs it: phases, one after another.
//
// Its addresses are those of the program's work array, with scratch after it.
// The constants, which chains share, have the negative addresses just below 0.
type plan struct {
	phases     []*phase
	parameters int
	constants  []float64
	initial    []float64
	// size is the length of a chain's work array.
	size int
	// density is the address of the log density.
	density int
}

// phase is a loop of rounds. In a round each task, in order, does at most one
// element on each lane. There are no loops within, so the rounds are all that a
// driver's cap on iterations counts, and a submit can stop after any of them.
type phase struct {
	tasks  []*task
	rounds int
	// scalar says that each task has one element. All lanes compute it, and
	// keep it in a register for the rest of the step.
	scalar bool
	// carries says that a lane reads what another wrote in an earlier round.
	carries bool
}

// loops reports whether the shader has a loop for it.
func (p *phase) loops() bool { return p.rounds > 1 }

type taskKind uint8

const (
	// apply is an operation of the program.
	apply taskKind = iota
	// fold adds its operands from left to right.
	fold
	// tree ends an ir.LaneSum. Its operand is the first of the lanes' partial sums.
	tree
	// drift starts a step and gives the position. Kick takes the gradient and ends it.
	drift
	kick
)

// task is one piece of code, and the elements that it is run on.
type task struct {
	kind   taskKind
	op     ir.Op
	narrow bool
	// Round r has the elements from starts[r] up to starts[r+1], the first on lane 0.
	starts   []int32
	dest     ir.Operand
	operands []operand
	// local says that dest is no address. Stored says that something loads a result.
	local, stored bool
	// waits says that it needs a barrier before it, in each round.
	waits bool
	// partials, if not nil, sums the results on each lane as they are made.
	partials *partials
}

func (t *task) count() int { return int(t.starts[len(t.starts)-1]) }

// partials is where the 32 partial sums of an ir.LaneSum go.
type partials struct {
	address int
	narrow  bool
}

// operand is the addresses of one operand of a task.
type operand struct {
	ir.Operand
	// from is the task that has just made each element on the same lane, if there is one.
	from *task
	// uniform says that there is one address, and that it is written before the phase.
	uniform bool
}

// planner lowers a program to a plan.
type planner struct {
	plan
	// scalars has the addresses whose values stay in registers.
	scalars map[int]bool
	// maps has the tasks of map stages, by their first address.
	maps map[int]*task
	// origins says, by address, where a weaver has put each element.
	origins []origin
	weavers int32
}

// newPlan has stages share their code where no instruction has more elements than shareUpTo.
func newPlan(program *ir.Program, shareUpTo int) *plan {
	p := planner{scalars: map[int]bool{}, maps: map[int]*task{}}
	p.plan = plan{parameters: program.Parameters, initial: program.Initial, size: program.Size}
	p.constants = append(slices.Clone(program.Constants), math.Copysign(0, -1))

	starts := inOrder(p.parameters)
	p.addMapPhase([]*task{{kind: drift, starts: starts, dest: ir.Operand{Stride: 1}}})
	for rest := program.Stages; len(rest) > 0; {
		rest = rest[p.addSome(rest, shareUpTo):]
	}
	gradient := p.placed(program.Results)
	p.density, gradient.Base = gradient.Address(0), gradient.Base+gradient.Stride
	if gradient.Index != nil {
		gradient.Index = gradient.Index[1:]
	}
	p.addMapPhase([]*task{{kind: kick, starts: starts, local: true, operands: []operand{{Operand: gradient}}}})
	p.markStores()
	return &p.plan
}

// addSome adds one or more of the first stages, and counts them.
func (p *planner) addSome(stages []ir.Stage, shareUpTo int) int {
	if n := worthSharing(stages, shareUpTo); n > 0 {
		p.addShared(stages[:n])
		return n
	}
	switch stage := &stages[0]; stage.Kind {
	case ir.MapStage:
		p.addMap(stage)
	case ir.SumStage:
		p.addSums(stage)
	case ir.ScanStage:
		p.addScan(stage)
	}
	return 1
}

// nothing is the address of −0, which changes no bit of what it is added to.
const nothing = -1

// placed is an operand of the program, with the plan's addresses.
func (p *planner) placed(o ir.Operand) ir.Operand {
	if o.Constant {
		o.Constant, o.Base = false, o.Base-len(p.constants)
	}
	return o
}

// constant gives the value at an address, if that never changes.
func (p *plan) constant(address int) (float64, bool) {
	if address < 0 {
		return p.constants[len(p.constants)+address], true
	}
	if i := address - p.parameters; 0 <= i && i < len(p.initial) {
		return p.initial[i], true
	}
	return 0, false
}

// scratch adds n words to the work array.
func (p *planner) scratch(n int) (address int) {
	p.size += n
	return p.size - n
}

// inOrder is the starts that put element i on lane i mod 32.
func inOrder(count int) []int32 {
	starts := make([]int32, (count+lanes-1)/lanes+1)
	for round := range starts {
		starts[round] = int32(min(round*lanes, count))
	}
	return starts
}

func (p *planner) addMap(stage *ir.Stage) {
	count := stage.Instructions[0].Count
	starts, tasks := inOrder(count), make([]*task, len(stage.Instructions))
	for i, in := range stage.Instructions {
		t := &task{kind: apply, op: in.Op, narrow: in.Narrow, starts: starts, dest: ir.Operand{Base: in.Dest, Stride: 1}, local: in.Local}
		for _, o := range in.Operands {
			lowered := operand{Operand: p.placed(o), uniform: o.From < 0 && o.Index == nil && o.Stride == 0}
			if o.From >= 0 {
				lowered.from = tasks[o.From]
			}
			t.operands = append(t.operands, lowered)
		}
		if tasks[i] = t; count == 1 {
			p.addScalar(t)
		} else if !in.Local {
			p.maps[in.Dest] = t
		}
	}
	if count > 1 {
		p.addMapPhase(tasks)
	}
}

func (p *planner) addMapPhase(tasks []*task) {
	p.phases = append(p.phases, &phase{tasks: tasks, rounds: len(tasks[0].starts) - 1})
}

// addScalar adds a task of one element.
func (p *planner) addScalar(t *task) {
	if !p.phases[len(p.phases)-1].scalar {
		p.phases = append(p.phases, &phase{rounds: 1, scalar: true})
	}
	last := p.phases[len(p.phases)-1]
	last.tasks = append(last.tasks, t)
	if !t.local {
		p.scalars[t.dest.Base] = true
	}
}

// markStores finds the tasks whose results are ever loaded.
func (p *planner) markStores() {
	loaded := make([]bool, p.size)
	mark := func(address int, uniform bool) {
		if address >= 0 && (!uniform || !p.scalars[address]) {
			loaded[address] = true
		}
	}
	mark(p.density, true)
	var tasks []*task
	for _, phase := range p.phases {
		tasks = append(tasks, phase.tasks...)
	}
	for _, t := range tasks {
		for _, o := range t.operands {
			switch {
			case o.uniform:
				mark(o.Address(0), true)
			case o.from == nil:
				for i := range t.count() {
					mark(o.Address(i), false)
				}
			}
		}
	}
	for _, t := range tasks {
		for i := 0; i < t.count() && !t.local && !t.stored; i++ {
			t.stored = loaded[t.dest.Address(i)]
		}
	}
}
