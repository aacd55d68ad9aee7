package verify

import (
	"cmp"
	"context"
	"fmt"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/leapfrog"
	"github.com/ulpscope/ulpscope/engine/probe"
	"github.com/ulpscope/ulpscope/engine/trajectory"
)

// maxLiveSteps is all of a tree of the usual greatest depth.
const maxLiveSteps = 1023

// Source is what [Run] hands to the Browse of its environment, once the chains
// have run. It is safe for goroutines, and holds no device between calls.
type Source struct {
	run        *run
	trajectory *trajectory.Source
	parity     any
}

// Trajectory is the live source of the trajectory finding, as that analysis gives it.
func (s *Source) Trajectory() any { return s.trajectory }

// Parity is likewise that of the parity finding.
func (s *Source) Parity() any { return s.parity }

// Descend runs an iteration again on both backends. It may take seconds.
func (s *Source) Descend(ctx context.Context, iteration int) (*Descent, error) {
	pair, err := leapfrog.Open(ctx, s.run.sides[0], s.run.sides[1])
	if err != nil {
		return nil, err
	}
	d, err := s.run.descend(ctx, pair, iteration, maxLiveSteps)
	return d, cmp.Or(err, pair.Close())
}

// Operation is the first that differs when both sides are given a's position after a step of an
// iteration, where step 0 is its start; or b's, if only b took that step. It is nil if none does.
func (s *Source) Operation(ctx context.Context, iteration, step int) (o *probe.Operation, err error) {
	pair, err := leapfrog.Open(ctx, s.run.sides[0], s.run.sides[1])
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, pair.Close()) }()
	traces, err := s.run.replayBoth(ctx, pair, iteration)
	if err != nil {
		return nil, err
	}
	for _, t := range traces {
		if positions := positionsOf(t); step >= 0 && step < len(positions) {
			if o, err = pair.FirstOperation(ctx, positions[step]); o != nil {
				o.Step = step
			}
			return o, err
		}
	}
	return nil, fmt.Errorf("iteration %s has no step %d", finding.Count(iteration), step)
}
