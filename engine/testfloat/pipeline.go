package testfloat

import (
	"context"
	"sync"

	"github.com/ulpscope/ulpscope/engine/internal/spin"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/fault"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// pipeline checks blocks on several cores. Each worker cuts a block, checks it
// while it is in its cache, and then hands on whatever is ready, in order.
type pipeline struct {
	cutter     *cutter
	blockBytes int
	// keepsFailures and keepsResults fill a job's failing and deviations.
	keepsFailures, keepsResults bool
	// accept is called for each job, in order, one at a time.
	accept func(*job) error

	cutting sync.Mutex
	ended   bool
	// room has a token for each job that is cut but not accepted, to bound their memory.
	room chan struct{}

	accepting sync.Mutex
	queue     []*job
}

// job is a block on its way through the pipeline.
type job struct {
	block
	lineup func() *fault.Lineup
	tally  tally
	// failing is the failures as lines of a vector file.
	failing    []byte
	deviations []deviation
	err        error
	done       bool
}

// run returns the first error in the order of the inputs.
func (p *pipeline) run(outer context.Context, workers int) error {
	ctx, stop := context.WithCancelCause(outer)
	defer stop(nil)
	p.room = make(chan struct{}, 4*workers)
	var group sync.WaitGroup
	for range workers {
		group.Go(func() { p.work(ctx, stop) })
	}
	group.Wait()
	return context.Cause(ctx)
}

func (p *pipeline) work(ctx context.Context, stop context.CancelCauseFunc) {
	var b batch
	buffer := make([]byte, p.blockBytes)
	for {
		j, text := p.cut(ctx, buffer)
		if j == nil {
			return
		}
		if j.err == nil {
			j.err = p.check(ctx, &b, j, text)
		}
		p.accepting.Lock()
		for j.done = true; len(p.queue) > 0 && p.queue[0].done && ctx.Err() == nil; <-p.room {
			next := p.queue[0]
			if p.queue = p.queue[1:]; next.err == nil {
				next.err = p.accept(next)
			}
			if next.err != nil {
				stop(next.err)
			}
		}
		p.accepting.Unlock()
	}
}

// cut returns nil when there is no more to do.
func (p *pipeline) cut(ctx context.Context, buffer []byte) (*job, []byte) {
	spin.Lock(&p.cutting)
	defer p.cutting.Unlock()
	if p.ended || ctx.Err() != nil {
		return nil, nil
	}
	select {
	case p.room <- struct{}{}:
	case <-ctx.Done():
		return nil, nil
	}
	at, text, err := p.cutter.next(ctx, buffer)
	if p.ended = len(text) == 0; p.ended && err == nil {
		return nil, nil
	}
	j := &job{block: at, lineup: p.cutter.lineup, err: err}
	p.accepting.Lock()
	defer p.accepting.Unlock()
	p.queue = append(p.queue, j)
	return j, text
}

func (p *pipeline) check(ctx context.Context, b *batch, j *job, text []byte) error {
	if err := b.read(&j.block, text, p.cutter.shard, &j.tally); err != nil {
		return err
	}
	if err := b.check(ctx, j.lineup(), &j.tally); err != nil {
		return err
	}
	if p.keepsFailures && j.tally.Failed > 0 {
		j.failing = b.failingLines()
	}
	if p.keepsResults {
		j.deviations = b.deviations()
	}
	return nil
}

// failingLines writes a file's failures as they were. A target's get the right
// results, so that they can be run on it again.
func (b *batch) failingLines() []byte {
	var text []byte
	for i, want := range b.want {
		switch {
		case !want.Failed:
		case b.on == nil:
			text = b.layout.Append(text, &b.got[i])
		default:
			text = b.spec.Layout().Append(text, &vector.Vector{Operands: b.got[i].Operands, Result: want.Result, Flags: want.Flags})
		}
	}
	return text
}
