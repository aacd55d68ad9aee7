package numdiff

import (
	"context"
	"errors"
	"sync"

	"github.com/ulpscope/ulpscope/engine/internal/spin"
)

// pipeline compares blocks on several cores. Each worker cuts a block, while
// that is in its cache tallies it, and then adds up whatever is ready, in order.
type pipeline struct {
	cutter *cutter
	totals *totals
	// accepted is called for each block, in order, once it is in the totals.
	accepted func(*job)

	mu sync.Mutex
	// changed is signalled when a job is freed, or there is more to cut, or nothing.
	changed sync.Cond
	// queue holds the jobs that are cut but not accepted, in order.
	queue []*job
	free  []*job
	// ended says that the cutter is at the end. A wrong guess may yet move it back.
	ended bool
	// penalty grows with each wrong guess in a row, so that little work is wasted on them.
	penalty int64
	err     error
}

// job is a block on its way through the pipeline.
type job struct {
	cut
	hints         hints
	tally         tally
	done, dropped bool
}

func (p *pipeline) run(ctx context.Context, workers int) error {
	p.changed.L = &p.mu
	for range 2 * workers {
		p.free = append(p.free, new(job))
	}
	var group sync.WaitGroup
	for range workers - 1 {
		group.Go(func() { p.work(ctx) })
	}
	p.work(ctx)
	group.Wait()
	return p.err
}

func (p *pipeline) work(ctx context.Context) {
	tallier := newTallier(p.totals.rules, p.totals.names, p.totals.worst.keep)
	p.mu.Lock()
	defer p.mu.Unlock()
	for j := p.nextJob(ctx); j != nil; j = p.nextJob(ctx) {
		j.hints = p.hints()
		p.mu.Unlock()
		tallier.count(&j.cut, j.hints, &j.tally)
		spin.Lock(&p.mu)
		j.done = true
		if j.dropped {
			p.free = append(p.free, j)
		}
		p.acceptReady(tallier)
		p.changed.Broadcast()
	}
	p.changed.Broadcast()
}

// nextJob cuts a block. It returns nil when all is done or something has failed.
func (p *pipeline) nextJob(ctx context.Context) *job {
	for {
		if p.err == nil {
			p.err = context.Cause(ctx)
		}
		if p.err != nil || p.ended && len(p.queue) == 0 {
			return nil
		}
		if p.ended || len(p.free) == 0 {
			p.changed.Wait()
			continue
		}
		j := p.free[len(p.free)-1]
		err := p.cutter.next(&j.cut, p.totals.legacy, len(p.queue) == 0)
		if errors.Is(err, errUnsettled) {
			p.changed.Wait()
			continue
		}
		p.err = err
		if p.ended = len(j.script) == 0; p.err == nil && !p.ended {
			j.done, j.dropped = false, false
			p.free, p.queue = p.free[:len(p.free)-1], append(p.queue, j)
			return j
		}
	}
}

func (p *pipeline) hints() hints {
	return hints{p.totals.worst.floor(), p.totals.likeness, p.totals.legacy}
}

func (p *pipeline) acceptReady(tallier *tallier) {
	for p.err == nil && len(p.queue) > 0 && p.queue[0].done {
		j := p.queue[0]
		if guess, truth := j.hints.inherited, p.totals.legacy; guess.open != truth.open || (truth.open || j.tally.leansOnInherited) && !guess.equal(truth.headings) {
			tallier.count(&j.cut, p.hints(), &j.tally)
		}
		if p.err = j.tally.err; p.err != nil {
			return
		}
		if !p.totals.accept(j) {
			p.goBack()
			return
		}
		if j.guessed {
			p.penalty /= 2
		}
		p.accepted(j)
		p.queue, p.free = p.queue[1:], append(p.free, j)
	}
}

// goBack drops all jobs, since the first was a wrong guess.
func (p *pipeline) goBack() {
	cuts := make([]*cut, len(p.queue))
	for i, j := range p.queue {
		cuts[i], j.dropped = &j.cut, true
		if j.done {
			p.free = append(p.free, j)
		}
	}
	p.cutter.undo(cuts, p.penalty)
	p.queue, p.ended = nil, false
	p.penalty = min(2*p.penalty+alignedBlockBytes, maxPenaltyBytes)
}
