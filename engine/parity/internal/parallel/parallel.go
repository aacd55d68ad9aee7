// Package parallel shares numbered pieces of work among the cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls work with each index below n, until ctx ends. It calls done after each, one call at a time.
func For(ctx context.Context, n int, work func(index int), done func(finished, of int)) error {
	var (
		next     atomic.Int64
		workers  sync.WaitGroup
		counting sync.Mutex
		finished int
	)
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				work(i)
				counting.Lock()
				finished++
				done(finished, n)
				counting.Unlock()
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}
