// Package nuts is the No-U-Turn sampler, written once over [backend.Backend].
//
// It is the multinomial form of Betancourt, "A Conceptual Introduction to
// Hamiltonian Monte Carlo" (2017), with Stan's U-turn checks and warm-up.
//
// A chain's bits depend only on the settings, its number and the backend's
// results. So every product that feeds a sum is wrapped in float64(), which
// forbids fusing, and exp and log come from package elementary.
package nuts

import (
	"context"
	"fmt"
	"iter"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/ulpscope/ulpscope/engine/internal/backend"
)

// Settings are common to the chains of a run.
type Settings struct {
	// Names has a name for each unconstrained parameter, and so gives the dimension.
	Names         []string
	Seed          uint64
	Warmup, Draws int
	// AdaptDelta is the mean acceptance that warm-up aims for, between 0 and 1.
	AdaptDelta float64
	// MaxDepth is from 1 to [DepthLimit].
	MaxDepth int
	// InitRadius bounds each element of a random starting point.
	InitRadius float64
	// Init, if set, overwrites some of a random starting point, and counts what it
	// wrote. Chains may call it at the same time.
	Init func(point []float64) (given int, err error)
}

// UsualRadius is the InitRadius that Stan has.
const UsualRadius = 2

// DepthLimit is the largest MaxDepth.
const DepthLimit = 30

// Iteration is what one transition gave. Its slices are the sampler's, and hold
// only until the observer returns.
type Iteration struct {
	// Number counts from 0, through warm-up and on.
	Number   int
	Position []float64
	// Acceptance is the mean over the tree's leaves, and Energy that of the chosen one.
	LogDensity, Energy, Acceptance float64
	// StepSize and InverseMetric are those that the transition used.
	StepSize      float64
	InverseMetric []float64
	Depth, Steps  int
	// Chosen counts the steps up to the one that became the draw. It is 0 if the chain stayed.
	Chosen int
	// If the transition was Divergent, its last step had the EnergyError, and began at the position Brink.
	Divergent   bool
	EnergyError float64
	Brink       []float64
	// Gradients counts all that the chain has used so far, but none that it discarded.
	Gradients int64
}

// AppendStatistics adds those that start a row of CmdStan's CSV, from lp__ to energy__.
func (it *Iteration) AppendStatistics(row []float64) []float64 {
	divergent := 0.0
	if it.Divergent {
		divergent = 1
	}
	return append(row, it.LogDensity, it.Acceptance, it.StepSize, float64(it.Depth), float64(it.Steps), divergent, it.Energy)
}

// Chain is one chain to run.
type Chain struct {
	// Number picks its random stream.
	Number int
	// Observe is told of each iteration. An error ends the whole run.
	Observe func(*Iteration) error
	// Before, if set, is given what it takes to [Replay] each iteration.
	Before func(Checkpoint)
}

// chainsPerCore lets a few chains share a core, so that they keep pace with one
// another, and bounds the memory of hundreds.
const chainsPerCore = 4

// RunApart runs the chains in parallel, each on a backend of its own from open.
// It asks for no step that it doesn't use.
func RunApart(ctx context.Context, s Settings, chains []Chain, open func() backend.Backend) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(chainsPerCore * runtime.GOMAXPROCS(0))
	for _, c := range chains {
		group.Go(func() error {
			b := open()
			defer b.Close() //nolint:errcheck // its results are all in
			return newWalker(s, c.Number, 1, alone(ctx, b)).run(c)
		})
	}
	return group.Wait()
}

// alone sends each request straight to b.
func alone(ctx context.Context, b backend.Backend) advanceFunc {
	requests := make([]backend.Request, 1)
	return func(r *backend.Request) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		requests[0] = *r
		return b.Advance(ctx, requests)
	}
}

// RunTogether runs the chains on one backend, with one request of each in every
// call. A request runs up to ahead steps, from 1 to [backend.MaxSteps]. The
// iterations are the same as those of [RunApart].
func RunTogether(ctx context.Context, s Settings, chains []Chain, b backend.Backend, ahead int) error {
	var failure error
	waiting := make([]func() (*backend.Request, bool), len(chains))
	for i, c := range chains {
		next, stop := iter.Pull(requestsOf(s, c, ahead, &failure))
		defer stop()
		waiting[i] = next
	}
	requests := make([]backend.Request, 0, len(chains))
	for {
		requests = requests[:0]
		for _, next := range waiting {
			if request, running := next(); running {
				requests = append(requests, *request)
			} else if failure != nil {
				return failure
			}
		}
		if len(requests) == 0 {
			return nil
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := b.Advance(ctx, requests); err != nil {
			return err
		}
	}
}

// requestsOf runs a chain as a coroutine, which goes on once its request has been carried out.
func requestsOf(s Settings, c Chain, ahead int, failure *error) iter.Seq[*backend.Request] {
	return func(yield func(*backend.Request) bool) {
		advance := func(r *backend.Request) error {
			if !yield(r) {
				return context.Canceled
			}
			return nil
		}
		if err := newWalker(s, c.Number, ahead, advance).run(c); err != nil {
			*failure = err
		}
	}
}

// Start finds the point from which the numbered chain would start.
func Start(ctx context.Context, s Settings, number int, b backend.Backend) ([]float64, error) {
	w := newWalker(s, number, 1, alone(ctx, b))
	return w.current.Position, w.initialise()
}

// run takes a chain from its start to its last draw.
func (w *walker) run(c Chain) error {
	if err := w.initialise(); err != nil {
		return fmt.Errorf("chain %d: %w", c.Number, err)
	}
	tuner, err := newTuner(w)
	var it Iteration
	var latest Checkpoint
	for ; err == nil && it.Number < w.Warmup+w.Draws; it.Number++ {
		if c.Before != nil {
			latest = w.checkpoint(latest.InverseMetric)
			c.Before(latest)
		}
		if err = w.transition(&it); err != nil {
			break
		}
		if err := c.Observe(&it); err != nil {
			return err
		}
		if it.Number < w.Warmup {
			err = tuner.learn(&it)
		}
	}
	if err != nil {
		return fmt.Errorf("chain %d: %w", c.Number, err)
	}
	return nil
}
