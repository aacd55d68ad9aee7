package verify

import (
	"context"
	"errors"

	"github.com/ulpscope/ulpscope/engine/probe"
)

// Source is what [Run] hands to the Browse of its environment, once the same-seed
// chains have run. It is safe for goroutines, and holds no device between calls.
type Source struct {
	trajectory any
}

// Trajectory is the live source of the trajectory finding, as that analysis gives it.
func (s *Source) Trajectory() any { return s.trajectory }

// Descend runs an iteration again on both backends. It may take seconds.
func (s *Source) Descend(ctx context.Context, iteration int) (*Descent, error) {
	return nil, errors.ErrUnsupported
}

// Operation is the first that differs when both sides are given a's position after
// a step of an iteration, where step 0 is its start. It is nil if none does.
func (s *Source) Operation(ctx context.Context, iteration, step int) (*probe.Operation, error) {
	return nil, errors.ErrUnsupported
}
