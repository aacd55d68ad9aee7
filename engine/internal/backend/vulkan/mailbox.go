package vulkan

import (
	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/spirv"
)

// The fields of a mailbox's header. Counts are held as floats too.
const (
	// fieldZero is always 0, which the driver's compiler can't know.
	fieldZero = iota
	fieldStep
	fieldHalfStep
	// fieldMoves is 0 where the step is, even for a device that takes a subnormal for 0.
	fieldMoves
	// A submit takes the steps from first up to end, and of each the rounds from first up to end.
	fieldFirstStep
	fieldEndStep
	fieldFirstRound
	fieldEndRound
	// fieldIterations is the shader's count of the iterations of its loops.
	fieldIterations
	headerWords
)

// mailbox lays out what the host and one chain tell each other, for a dimension:
// a header, the inverse metric, the first state, and the state after each step.
type mailbox struct{ dimension int }

// The parts of a state, in their order.
const (
	partPosition = iota
	partMomentum
	partGradient
	partLogDensity
)

func (m mailbox) part(part int) int { return part * m.dimension }
func (m mailbox) stateWords() int   { return m.part(partLogDensity) + 1 }
func (m mailbox) state(k int) int   { return headerWords + m.dimension + k*m.stateWords() }
func (m mailbox) words() int        { return m.state(backend.MaxSteps + 1) }

// post writes a request into box.
func (m mailbox) post(box []float64, r *backend.Request) {
	box[fieldStep], box[fieldHalfStep], box[fieldMoves] = r.Step, r.Step/2, 0
	from := box[m.state(0):]
	copy(from[m.part(partPosition):][:m.dimension], r.From.Position)
	copy(from[m.part(partMomentum):][:m.dimension], r.From.Momentum)
	if r.Step != 0 {
		box[fieldMoves] = 1
		copy(from[m.part(partGradient):][:m.dimension], r.From.Gradient)
		copy(box[headerWords:][:m.dimension], r.InverseMetric)
	}
}

// collect reads the answer out of box.
func (m mailbox) collect(box []float64, r *backend.Request) {
	for k := range r.To {
		to, state := &r.To[k], box[m.state(k+1):]
		copy(to.Position, state[m.part(partPosition):][:m.dimension])
		copy(to.Momentum, state[m.part(partMomentum):][:m.dimension])
		copy(to.Gradient, state[m.part(partGradient):][:m.dimension])
		to.LogDensity = state[m.part(partLogDensity)]
	}
}

// request is the shader's view of its mailbox. In a submit, no lane reads from
// it what another has written, so it needs no barriers.
type request struct {
	mailbox
	// start is the index of the mailbox, and before and after those of the current step's states.
	start, before, after  spirv.Value
	step, halfStep, moves spirv.Value
	firstRound, endRound  spirv.Value
	// density is the current step's log density.
	density spirv.Value
}

// serve reads the header, and runs oneStep for each step that it asks for.
func (w *writer) serve(oneStep func()) {
	w.mailbox = mailbox{w.plan.parameters}
	w.start = w.times(w.Workgroup(), w.words())
	place := func(field int) spirv.Value { return w.plus(w.start, w.integer(field)) }
	number := func(field int) spirv.Value { return w.Load(w.mailBuffer, place(field)) }
	count := func(field int) spirv.Value { return w.Apply(spirv.ConvertFToS, w.word, number(field)) }

	w.zero = number(fieldZero)
	w.step, w.halfStep, w.moves = number(fieldStep), number(fieldHalfStep), w.below(w.integer(0), count(fieldMoves))
	if w.sliced {
		w.firstRound, w.endRound = count(fieldFirstRound), count(fieldEndRound)
	}
	w.iterations = w.Local(w.integer(0))
	first, end := count(fieldFirstStep), count(fieldEndStep)
	w.If(w.below(first, end), func() {
		w.loop(first, end, func(k spirv.Value) {
			w.before = w.plus(place(w.state(0)), w.times(k, w.stateWords()))
			w.after = w.plus(w.before, w.integer(w.stateWords()))
			oneStep()
			w.onLanes(1, func() { w.Store(w.mailBuffer, w.within(w.after, partLogDensity, w.integer(0)), w.density) })
		})
	})
	w.onLanes(1, func() {
		w.Store(w.mailBuffer, place(fieldIterations), w.Apply(spirv.ConvertSToF, w.double, w.Get(w.iterations)))
	})
}

// within is the index of element i of a part of a state.
func (w *writer) within(state spirv.Value, part int, i spirv.Value) spirv.Value {
	return w.plus(w.plus(state, w.integer(w.part(part))), i)
}

// kicked is p + h×g, or p for a step of 0.
func (w *writer) kicked(p, g spirv.Value) spirv.Value {
	return w.Select(w.moves, w.Add(p, w.Mul(w.halfStep, g)), p)
}

// midway is element i of the momentum after half a step. Drift and kick each work it out, so that either can be repeated.
func (w *writer) midway(i spirv.Value) spirv.Value {
	return w.kicked(w.Load(w.mailBuffer, w.within(w.before, partMomentum, i)), w.Load(w.mailBuffer, w.within(w.before, partGradient, i)))
}

// drift reports element i of the new position, and returns it.
func (w *writer) drift(i spirv.Value) spirv.Value {
	q := w.Load(w.mailBuffer, w.within(w.before, partPosition, i))
	metric := w.Load(w.mailBuffer, w.plus(w.plus(w.start, w.integer(headerWords)), i))
	q = w.Select(w.moves, w.Add(q, w.Mul(w.step, w.Mul(metric, w.midway(i)))), q)
	w.Store(w.mailBuffer, w.within(w.after, partPosition, i), q)
	return q
}

// kick reports element i of the new gradient and momentum, and returns the latter.
func (w *writer) kick(i, gradient spirv.Value) spirv.Value {
	p := w.kicked(w.midway(i), gradient)
	w.Store(w.mailBuffer, w.within(w.after, partGradient, i), gradient)
	w.Store(w.mailBuffer, w.within(w.after, partMomentum, i), p)
	return p
}
