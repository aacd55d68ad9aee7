package nuts

import (
	"math"
	"math/bits"

	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/elementary"
)

// maxEnergyError is the rise in energy beyond which a step is a divergence.
const maxEnergyError = 1000

// The directions in time, which index a tree's ends.
const (
	backward = 0
	forward  = 1
)

// span sums up a run of neighbouring leaves.
type span struct {
	// first, last and sum are of the leaves' momenta. The span grows after last.
	first, last, sum []float64
	// logWeight is the log of the sum of exp(starting energy − energy).
	logWeight float64
	// chosen is a leaf drawn by weight.
	chosen numbered
}

// numbered is the state after so many of a tree's steps.
type numbered struct {
	backend.State
	step int
}

func newSpan(dimension int) span {
	momenta := backend.NewState(dimension)
	return span{first: momenta.Position, last: momenta.Momentum, sum: momenta.Gradient, chosen: numbered{State: backend.NewState(dimension)}}
}

func (s *span) setLeaf(leaf *backend.State, step int, logWeight float64) {
	copy(s.first, leaf.Momentum)
	copy(s.last, leaf.Momentum)
	copy(s.sum, leaf.Momentum)
	copyState(&s.chosen.State, leaf)
	s.chosen.step, s.logWeight = step, logWeight
}

// tree is the trajectory of one transition.
type tree struct {
	ends [2]end
	// whole is all that has been accepted. newer[d] holds the newer of two spans of depth d.
	whole span
	newer []span
	// branch is the subtree that doubles whole.
	branch span

	// Bit d of directions is the direction of the doubling at depth d. They are
	// drawn at the start, so that running ahead knows which end will need steps.
	directions uint64
	// depth counts the doublings so far, and lastDepth those that the previous tree began.
	depth, lastDepth int
	steps            int
	startEnergy      float64
	acceptanceSum    float64
	divergent        bool
	// energyError is that of the step that diverged, and brink the position before it.
	energyError float64
	brink       []float64
}

func newTree(dimension, maxDepth, ahead int) tree {
	t := tree{
		ends:  [2]end{newEnd(dimension, ahead), newEnd(dimension, ahead)},
		whole: newSpan(dimension), branch: newSpan(dimension), newer: make([]span, maxDepth),
	}
	for d := range t.newer {
		t.newer[d] = newSpan(dimension)
	}
	return t
}

func (t *tree) directionAt(depth int) int { return int(t.directions >> depth & 1) }

// transition moves to the next draw, and describes the move in it.
func (w *walker) transition(it *Iteration) error {
	w.plant()
	for facing, turned := forward, false; !turned && w.depth < w.MaxDepth; w.depth++ {
		direction := w.directionAt(w.depth)
		valid, err := w.grow(&w.branch, w.depth, direction)
		if err != nil {
			return err
		}
		if !valid {
			break // a subtree that diverges or turns within itself has no part in the draw
		}
		if direction != facing {
			w.whole.first, w.whole.last, facing = w.whole.last, w.whole.first, direction
		}
		// Favouring the new half moves further, and still keeps the distribution.
		if gain := w.branch.logWeight - w.whole.logWeight; gain > 0 {
			w.choose(&w.whole, &w.branch, elementary.Exp(gain), Certain)
		} else {
			w.choose(&w.whole, &w.branch, elementary.Exp(gain), w.random.uniform())
		}
		w.whole.logWeight, _ = addWeights(w.whole.logWeight, w.branch.logWeight)
		turned = w.join(&w.whole, &w.branch)
	}
	w.current, w.whole.chosen.State = w.whole.chosen.State, w.current
	w.gradients += int64(w.steps)
	*it = Iteration{
		Number: it.Number, Position: w.current.Position, LogDensity: w.current.LogDensity, Energy: w.energy(&w.current),
		Acceptance: w.acceptanceSum / float64(w.steps), StepSize: w.stepSize, InverseMetric: w.inverseMetric,
		Depth: w.depth, Steps: w.steps, Chosen: w.whole.chosen.step, Divergent: w.divergent, Gradients: w.gradients,
		EnergyError: w.energyError, Brink: w.brink,
	}
	return nil
}

// plant starts a tree at the current position, with a fresh momentum.
func (w *walker) plant() {
	w.drawMomentum()
	w.directions = w.random.bits.Uint64()
	w.whole.setLeaf(&w.current, 0, 0)
	w.ends[backward].reset(&w.current)
	w.ends[forward].reset(&w.current)
	w.lastDepth = bits.Len(uint(w.steps))
	w.startEnergy, w.depth, w.steps, w.acceptanceSum, w.divergent = w.energy(&w.current), 0, 0, 0, false
	if w.energyError, w.brink = 0, nil; w.trace != nil {
		w.trace.Start = cloneState(&w.current)
	}
}

// choose moves older's draw to that of newer, if the random number is below the chance.
func (w *walker) choose(older, newer *span, chance, random float64) {
	moves := random < chance
	if moves {
		older.chosen, newer.chosen = newer.chosen, older.chosen
	}
	if w.trace != nil {
		w.trace.add(Call{Kind: LeafCall, Step: w.steps, Value: chance, Threshold: random, Yes: moves, Kept: older.chosen.step})
	}
}

// grow takes 2^depth steps and sums them up in s. It stops early, and reports
// them invalid, at a divergence or a U-turn.
func (w *walker) grow(s *span, depth, direction int) (valid bool, err error) {
	if depth == 0 {
		return w.growLeaf(s, direction)
	}
	if valid, err := w.grow(s, depth-1, direction); !valid {
		return false, err
	}
	newer := &w.newer[depth-1]
	if valid, err := w.grow(newer, depth-1, direction); !valid {
		return false, err
	}
	var share float64
	s.logWeight, share = addWeights(s.logWeight, newer.logWeight)
	w.choose(s, newer, share, w.random.uniform())
	return !w.join(s, newer), nil
}

func (w *walker) growLeaf(s *span, direction int) (valid bool, err error) {
	leaf, err := w.nextLeaf(direction)
	if err != nil {
		return false, err
	}
	w.steps++
	logWeight := w.startEnergy - w.energy(leaf)
	if w.trace != nil {
		w.trace.addLeaf(leaf, direction, w.steps, -logWeight)
	}
	if !(logWeight >= -maxEnergyError) {
		w.divergent, w.energyError, w.brink = true, -logWeight, w.ends[direction].beforeLeaf().Position
		return false, nil
	}
	w.acceptanceSum += elementary.Exp(min(logWeight, 0))
	s.setLeaf(leaf, w.steps, logWeight)
	return true, nil
}

// addWeights gives log(e^a + e^b), and the share of that sum that is e^b.
func addWeights(a, b float64) (logSum, shareOfB float64) {
	ratio := elementary.Exp(-math.Abs(a - b))
	if b > a {
		return b + elementary.Log1p(ratio), 1 / (1 + ratio)
	}
	return a + elementary.Log1p(ratio), ratio / (1 + ratio)
}

// join adds the momenta of newer to older, and reports a U-turn: of the two
// together, or of either with the other's nearest leaf. The last two catch a
// turn that falls between the halves, as near-normal targets have.
func (w *walker) join(older, newer *span) (turned bool) {
	turned = w.turns(older.first, newer.last, older.sum, newer.sum) ||
		w.turns(older.first, newer.first, older.sum, newer.first) ||
		w.turns(older.last, newer.last, older.last, newer.sum)
	if w.trace != nil {
		w.trace.add(Call{Kind: UTurnCall, Step: w.steps, Value: w.leastCosine(older, newer), Yes: turned})
	}
	for i, p := range newer.sum {
		older.sum[i] += p
	}
	older.last, newer.last = newer.last, older.last
	return turned
}

// turns reports whether the velocity at either end of a run opposes the sum of its momenta, a + b.
func (w *walker) turns(first, last, a, b []float64) bool {
	var alongFirst, alongLast float64
	for i, m := range w.inverseMetric {
		scaled := m * (a[i] + b[i])
		alongFirst += float64(first[i] * scaled)
		alongLast += float64(last[i] * scaled)
	}
	return !(alongFirst > 0 && alongLast > 0)
}
