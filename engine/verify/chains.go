package verify

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/draws"
	"github.com/ulpscope/ulpscope/engine/internal/nuts"
	"github.com/ulpscope/ulpscope/engine/internal/sampling"
)

// chains is all that one side has drawn.
type chains struct {
	// all has the independent chains. Traced is the run whose first chain both sides
	// draw from one seed, which on a is all. Repeat is that chain again, on its own.
	all, traced, repeat *sampling.Run
	history             history
	// divergent has the first of each chain of all, after warm-up.
	divergent [][]divergence
}

// divergence has the unconstrained position where it began.
type divergence struct {
	Divergence
	brink []float64
}

// history is one chain, with each iteration's checkpoint.
type history struct {
	checkpoints []nuts.Checkpoint
	iterations  []nuts.Iteration
}

// checkSize bounds the histories of both sides, and the series that are made of them.
func (r *run) checkSize() error {
	const most, overhead = 1 << 29, 80
	width := 4*len(r.model.UnconstrainedNames) + 2*len(r.model.Names) + overhead
	if values := 2 * float64(r.plan.Warmup+r.plan.Draws) * float64(width); values > most {
		return fmt.Errorf("following one chain on both backends would take %s GB of memory; ask for fewer iterations and more --chains", finding.Short(8*values/1e9, 2))
	}
	return nil
}

// seedOf gives that of a side's independent chains.
func (r *run) seedOf(side int) uint32 { return r.plan.Seed + uint32(side) }

// sample makes all five runs at once, each on a backend of its own.
func (r *run) sample(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	numbers := r.plan.ChainNumbers()
	tick := r.ticker(2*len(numbers) + 3)
	start := func(side int, plan sampling.Plan, into **sampling.Run, watchers ...func(*nuts.Chain)) {
		job := sampling.Job{Plan: plan, Request: r.request, Side: r.sides[side], Progress: tick, Watch: func(c *nuts.Chain) {
			for _, watch := range watchers {
				watch(c)
			}
		}}
		group.Go(func() (err error) {
			if *into, err = sampling.Draw(ctx, job); err != nil {
				return fmt.Errorf("sampling on %v: %w", job.Side, err)
			}
			return nil
		})
	}
	for side := range r.chains {
		c, plan := &r.chains[side], r.plan
		if plan.Seed = r.seedOf(side); plan.Output != "" {
			plan.Output = draws.PathIn(plan.Output, finding.SideName(side))
		}
		c.divergent = make([][]divergence, len(numbers))
		divergences, trace := c.watchDivergences(numbers, plan.Warmup), c.history.watch(numbers[0])
		if side == 0 {
			start(side, plan, &c.all, divergences, trace)
		} else {
			start(side, plan, &c.all, divergences)
			start(side, r.plan.Alone(), &c.traced, trace)
		}
		start(side, r.plan.Alone(), &c.repeat)
	}
	err := group.Wait()
	r.chains[0].traced = r.chains[0].all
	return err
}

// ticker counts the iterations of so many chains.
func (r *run) ticker(chains int) func(engine.Progress) {
	if r.env.Progress == nil {
		return nil
	}
	var mu sync.Mutex
	progress := engine.Progress{Total: int64(chains) * int64(r.plan.Warmup+r.plan.Draws), Unit: "iteration"}
	return func(engine.Progress) {
		mu.Lock()
		defer mu.Unlock()
		progress.Done++
		r.env.Progress(progress)
	}
}

func alsoObserve(c *nuts.Chain, observe func(*nuts.Iteration)) {
	before := c.Observe
	c.Observe = func(it *nuts.Iteration) error {
		observe(it)
		return before(it)
	}
}

func (h *history) watch(number int) func(*nuts.Chain) {
	return func(c *nuts.Chain) {
		if c.Number != number {
			return
		}
		c.Before = func(at nuts.Checkpoint) { h.checkpoints = append(h.checkpoints, at) }
		alsoObserve(c, func(it *nuts.Iteration) {
			kept := *it
			kept.Position, kept.Brink, kept.InverseMetric = slices.Clone(it.Position), nil, h.checkpoints[it.Number].InverseMetric
			h.iterations = append(h.iterations, kept)
		})
	}
}

func (c *chains) watchDivergences(numbers []int, warmup int) func(*nuts.Chain) {
	return func(chain *nuts.Chain) {
		list := &c.divergent[slices.Index(numbers, chain.Number)]
		alsoObserve(chain, func(it *nuts.Iteration) {
			if it.Divergent && it.Number >= warmup && len(*list) < maxDivergences {
				*list = append(*list, divergence{
					Divergence{Chain: chain.Number, Iteration: it.Number + 1, Steps: it.Steps, EnergyError: finding.Float(it.EnergyError)}, slices.Clone(it.Brink),
				})
			}
		})
	}
}
