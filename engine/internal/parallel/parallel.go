// Package parallel shares numbered pieces of work among the cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls work with each index below n, on all cores, until ctx ends, and then gives
// the cause of that. It calls done, which may be nil, after each, one call at a time.
func For(ctx context.Context, n int, work func(index int), done func(finished, of int)) error {
	var (
		counting sync.Mutex
		finished int
	)
	return Among(ctx, runtime.GOMAXPROCS(0), n, func(index int) {
		if work(index); done != nil {
			counting.Lock()
			defer counting.Unlock()
			finished++
			done(finished, n)
		}
	})
}

// Among is like [For], with a given number of workers.
func Among(ctx context.Context, workers, n int, work func(index int)) error {
	var (
		next  atomic.Int64
		group sync.WaitGroup
	)
	for range min(n, workers) {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	group.Wait()
	return context.Cause(ctx)
}

// Cores is how many workers keep the cores busy, up to most. It leaves alone any
// thread beyond the cores, which the workbench adds for its keyboard.
func Cores(most int) int { return min(runtime.NumCPU(), runtime.GOMAXPROCS(0), most) }
