package nuts

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/backend"
)

// Checkpoint is where a chain stood before an iteration. Nothing in it changes later.
type Checkpoint struct {
	StepSize      float64
	InverseMetric []float64

	state     backend.State
	random    randomState
	lastSteps int
}

type randomState struct {
	bits     rand.ChaCha8
	spare    float64
	hasSpare bool
}

// SharesRandomNumbers reports whether two chains of one seed have drawn equally many.
func (c *Checkpoint) SharesRandomNumbers(other *Checkpoint) bool { return c.random == other.random }

// checkpoint shares the previous one's metric, while that holds.
func (w *walker) checkpoint(metric []float64) Checkpoint {
	if !slices.Equal(metric, w.inverseMetric) {
		metric = slices.Clone(w.inverseMetric)
	}
	return Checkpoint{
		StepSize: w.stepSize, InverseMetric: metric, state: cloneState(&w.current), lastSteps: w.steps,
		random: randomState{*w.random.bits, w.random.spare, w.random.hasSpare},
	}
}

func cloneState(s *backend.State) backend.State {
	clone := backend.NewState(len(s.Position))
	copyState(&clone, s)
	return clone
}

// Trace is all that happened in one iteration.
type Trace struct {
	Iteration
	// Start has the momentum that was drawn.
	Start backend.State
	// Leaves and Calls are in the order of their making. A huge tree has only its first.
	Leaves []Leaf
	Calls  []Call

	times [2]int
}

// Leaf is the state after one leapfrog step.
type Leaf struct {
	backend.State
	// Time counts steps from the start, and is negative backwards.
	Time        int
	EnergyError float64
}

// CallKind is a sort of decision.
type CallKind uint8

// The kinds of call.
const (
	// DivergenceCall says yes if Value, the energy error, is above Threshold.
	DivergenceCall CallKind = iota
	// UTurnCall says yes unless Value, the least cosine between an end's velocity and the path, is above 0.
	UTurnCall
	// LeafCall moves the draw to the newer steps if Value, the chance of that, is above Threshold, a random number.
	LeafCall
)

// Certain is the Threshold of a [LeafCall] whose chance is over 1, which takes no random number.
const Certain = -1

// Call is one decision, made after so many steps.
type Call struct {
	Kind             CallKind
	Step             int
	Value, Threshold float64
	Yes              bool
	// Kept is the step that a [LeafCall] left as the draw.
	Kept int
}

// These bound a trace to some tens of megabytes.
const maxCalls, maxLeafValues = 1 << 18, 1 << 20

func (t *Trace) add(c Call) {
	if len(t.Calls) < maxCalls {
		t.Calls = append(t.Calls, c)
	}
}

func (t *Trace) addLeaf(s *backend.State, direction, step int, energyError float64) {
	t.times[direction] += 2*direction - 1
	if len(t.Leaves)*(len(s.Position)+4) < maxLeafValues {
		t.Leaves = append(t.Leaves, Leaf{cloneState(s), t.times[direction], energyError})
	}
	t.add(Call{Kind: DivergenceCall, Step: step, Value: energyError, Threshold: maxEnergyError, Yes: !(energyError <= maxEnergyError)})
}

// leastCosine measures how near the checks of [walker.join] came to a U-turn.
func (w *walker) leastCosine(older, newer *span) float64 {
	cosine := func(end, a, b []float64) float64 {
		var along, endSquared, pathSquared float64
		for i, m := range w.inverseMetric {
			path := a[i] + b[i]
			along += float64(end[i] * (m * path))
			endSquared += float64(end[i] * (m * end[i]))
			pathSquared += float64(path * (m * path))
		}
		return along / (math.Sqrt(endSquared) * math.Sqrt(pathSquared))
	}
	least := func(first, last, a, b []float64) float64 { return min(cosine(first, a, b), cosine(last, a, b)) }
	return min(least(older.first, newer.last, older.sum, newer.sum),
		least(older.first, newer.first, older.sum, newer.first), least(older.last, newer.last, older.last, newer.sum))
}

// Replay runs an iteration again, with the requests of a run whose own were of up to ahead steps.
func Replay(ctx context.Context, s Settings, from *Checkpoint, b backend.Backend, ahead int) (*Trace, error) {
	w := newWalker(s, 0, ahead, alone(ctx, b))
	*w.random.bits, w.random.spare, w.random.hasSpare = from.random.bits, from.random.spare, from.random.hasSpare
	w.stepSize, w.inverseMetric, w.steps, w.trace = from.StepSize, from.InverseMetric, from.lastSteps, &Trace{}
	copyState(&w.current, &from.state)
	return w.trace, w.transition(&w.trace.Iteration)
}

// Launch draws a momentum from the numbered chain's stream, and finds a step size from position as
// warm-up first does, with a unit metric. Where the density admits of none, the step size is 0.
func Launch(ctx context.Context, s Settings, number int, position []float64, b backend.Backend) (momentum []float64, stepSize float64, err error) {
	w := newWalker(s, number, 1, alone(ctx, b))
	copy(w.current.Position, position)
	start, err := w.tryStep(0)
	if err != nil {
		return nil, 0, err
	}
	copyState(&w.current, start)
	if err = w.findStepSize(); errors.Is(err, errImproper) || errors.Is(err, errNoStep) {
		w.stepSize, err = 0, nil
	}
	// The search takes as many random numbers as it needs, so the momentum starts afresh.
	w.random = newStream(s.Seed, number)
	w.drawMomentum()
	return w.current.Momentum, w.stepSize, err
}
