// Package backend is the one narrow interface between the sampler and what
// computes its gradients.
package backend

import "context"

// MaxSteps is the most leapfrog steps that one request may ask for.
const MaxSteps = 32

// State is a point in phase space, with the log density there and its gradient.
type State struct {
	Position, Momentum, Gradient []float64
	LogDensity                   float64
}

// NewState makes a state of the given dimension.
func NewState(dimension int) State {
	all := make([]float64, 3*dimension)
	return State{Position: all[:dimension:dimension], Momentum: all[dimension : 2*dimension : 2*dimension], Gradient: all[2*dimension:]}
}

// Request asks for one chain to be advanced. With h = Step/2, m = InverseMetric
// and each operation rounded on its own, under every variant, a step is
//
//	p = p + h×g;  q = q + Step×(m×p);  g = gradient(q);  p = p + h×g
type Request struct {
	From State
	// Step is signed. A Step of 0 evaluates at From.Position, copies the momentum and ignores From.Gradient.
	Step          float64
	InverseMetric []float64
	// To receives the state after each step. Its length, from 1 to MaxSteps, is
	// their number. It doesn't share memory with From. A NaN in it may have any bits.
	To []State
}

// Backend runs a program whose results are the log density and then its gradient.
// One goroutine at a time may use it.
type Backend interface {
	// Advance carries out the requests, at most as many as the backend was opened
	// for. Values that are not finite are no error. It doesn't allocate.
	Advance(ctx context.Context, requests []Request) error
	// Device names what it runs on, and says in deviation why its bits may
	// differ from the program's definition, if they may.
	Device() (name, deviation string)
	Close() error
}
