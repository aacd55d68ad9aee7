package nuts

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/elementary"
)

// advanceFunc returns once a request has been carried out.
type advanceFunc func(*backend.Request) error

// walker is the state of one chain, and all the memory that it will need.
type walker struct {
	Settings
	random  stream
	advance advanceFunc
	request backend.Request

	current       backend.State
	stepSize      float64
	inverseMetric []float64
	gradients     int64
	// trace is set only for a replay.
	trace *Trace

	tree
}

func newWalker(s Settings, chain, ahead int, advance advanceFunc) *walker {
	dimension := len(s.Names)
	return &walker{
		Settings: s, random: newStream(s.Seed, chain), advance: advance,
		current: backend.NewState(dimension), stepSize: 1, inverseMetric: slices.Repeat([]float64{1}, dimension),
		tree: newTree(dimension, s.MaxDepth, ahead),
	}
}

// leap fills to with the states after each step from the given one.
func (w *walker) leap(from backend.State, step float64, to []backend.State) error {
	w.request = backend.Request{From: from, Step: step, InverseMetric: w.inverseMetric, To: to}
	return w.advance(&w.request)
}

// tryStep takes one step from the current state, outside any tree.
func (w *walker) tryStep(step float64) (*backend.State, error) {
	to := w.ends[forward].cache[:1]
	w.gradients++
	return &to[0], w.leap(w.current, step, to)
}

func (w *walker) drawMomentum() {
	for i, m := range w.inverseMetric {
		w.current.Momentum[i] = w.random.normal() / math.Sqrt(m)
	}
}

// energy is the Hamiltonian, or +Inf for a state that must never be chosen.
func (w *walker) energy(s *backend.State) float64 {
	twiceKinetic := 0.0
	for i, p := range s.Momentum {
		twiceKinetic += float64(p * (w.inverseMetric[i] * p))
	}
	if energy := float64(0.5*twiceKinetic) - s.LogDensity; isFinite(energy) {
		return energy
	}
	return math.Inf(1)
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// ErrNoStart is wrapped by the error for a chain that finds no point to start from.
var ErrNoStart = errors.New("no place to start")

// StartError is [ErrNoStart], with the last point that was tried.
type StartError struct {
	Point  []float64
	reason string
}

func (e *StartError) Error() string { return ErrNoStart.Error() + ": " + e.reason }

func (e *StartError) Unwrap() error { return ErrNoStart }

// initAttempts is how many random starting points are tried.
const initAttempts = 100

// initialise moves to a point where the log density and its gradient are finite.
func (w *walker) initialise() error {
	var refusal error
	for range initAttempts {
		for i := range w.current.Position {
			w.current.Position[i] = float64(w.InitRadius*w.random.symmetric()) + 0 // a radius of 0 gives no −0
		}
		given := 0
		if w.Init != nil {
			// A given value may be outside a bound that depends on a random one.
			if given, refusal = w.Init(w.current.Position); refusal != nil {
				continue
			}
		}
		start, err := w.tryStep(0)
		if err != nil {
			return err
		}
		fault := w.faultOf(start)
		if fault == "" {
			copyState(&w.current, start)
			return nil
		}
		if given == len(w.Names) || w.InitRadius == 0 {
			return &StartError{w.current.Position, "at the given point, " + fault}
		}
		refusal = &StartError{w.current.Position, fmt.Sprintf("at the last of %d random points, %s", initAttempts, fault)}
	}
	return refusal
}

// faultOf says what keeps a chain from starting at s, if anything.
func (w *walker) faultOf(s *backend.State) string {
	if !isFinite(s.LogDensity) {
		return fmt.Sprintf("the log density is %v", s.LogDensity)
	}
	for i, g := range s.Gradient {
		if !isFinite(g) {
			return fmt.Sprintf("the gradient by %s is %v", w.Names[i], g)
		}
	}
	return ""
}

func copyState(to, from *backend.State) {
	copy(to.Position, from.Position)
	copy(to.Momentum, from.Momentum)
	copy(to.Gradient, from.Gradient)
	to.LogDensity = from.LogDensity
}

var (
	errImproper = errors.New("the posterior is improper: no step is too large for it; give every parameter a prior or bounds")
	errNoStep   = errors.New("no step is small enough to be accepted; the density may not be continuous")
)

// findStepSize doubles or halves the step size until one step's acceptance crosses 0.8.
func (w *walker) findStepSize() error {
	const largest = 1e7
	threshold := elementary.Log(0.8)
	accepted := func() (bool, error) {
		w.drawMomentum()
		next, err := w.tryStep(w.stepSize)
		return w.energy(&w.current)-w.energy(next) > threshold, err
	}
	grows, err := accepted()
	for err == nil {
		var good bool
		if good, err = accepted(); err != nil || good != grows {
			break
		}
		if grows {
			w.stepSize *= 2
		} else {
			w.stepSize /= 2
		}
		switch {
		case w.stepSize > largest:
			err = errImproper
		case w.stepSize == 0:
			err = errNoStep
		}
	}
	return err
}
