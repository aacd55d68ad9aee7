package compare

import (
	"context"
	"sync"

	"github.com/ulpscope/ulpscope/engine/arrays/internal/stored"
)

// Block is how many elements a worker reads at a time.
const Block = 32 * chunk

// Scan is one pass over two arrays with the same shape and order.
type Scan struct {
	Arrays [2]*stored.Array
	Judge  *Judge
	Order  Order
	// Done is told of each block: its number, its length and its highest level. Calls don't overlap.
	Done func(block, count int64, highest Level)

	// turns has a lock for each side. A worker takes b's before it gives up a's, so that
	// both streams are read in order, and yet at the same time.
	turns   [2]sync.Mutex
	next    int64
	telling sync.Mutex
}

// Run compares every element, and checks that both arrays end where they should.
func (s *Scan) Run(ctx context.Context, cores int) (*Tally, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	workers := make([]*worker, max(1, min(int64(cores), (s.Arrays[0].Len()+Block-1)/Block)))
	var running sync.WaitGroup
	for i := range workers {
		workers[i] = newWorker(s.Judge, s.Order)
		running.Go(func() { s.work(ctx, stop, workers[i]) })
	}
	running.Wait()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	for _, array := range s.Arrays {
		if err := array.Finish(ctx); err != nil {
			return nil, err
		}
	}
	for _, w := range workers[1:] {
		workers[0].merge(w.Tally)
	}
	return workers[0].Tally, nil
}

func (s *Scan) work(ctx context.Context, stop context.CancelCauseFunc, w *worker) {
	length := s.Arrays[0].Len()
	var raw [2][]byte
	for side, array := range s.Arrays {
		raw[side] = make([]byte, min(length, Block)*int64(array.Type.Size))
	}
	for {
		s.turns[0].Lock()
		position := s.next
		count := min(Block, length-position)
		if s.next += count; count == 0 || ctx.Err() != nil {
			s.turns[0].Unlock()
			return
		}
		read := func(side int, random bool) {
			if array := s.Arrays[side]; array.IsRandom() == random && ctx.Err() == nil {
				raw[side] = raw[side][:count*int64(array.Type.Size)]
				if err := array.Read(raw[side], position); err != nil {
					stop(err)
				}
			}
		}
		read(0, false)
		s.turns[1].Lock()
		s.turns[0].Unlock()
		read(1, false)
		s.turns[1].Unlock()
		read(0, true)
		if read(1, true); ctx.Err() != nil {
			return
		}
		highest := w.block(raw, position)
		s.telling.Lock()
		s.Done(position/Block, count, highest)
		s.telling.Unlock()
	}
}
