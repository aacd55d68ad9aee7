package main

import (
	"context"
	"fmt"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// memoryCap is a limit that the system puts on this process.
type memoryCap struct {
	bytes int64
	// heap is how much of it the heap may have. The rest is for the program itself, its threads and waste.
	heap int64
	// from names what set it.
	from string
}

// withinMemory ends ctx once the work needs more memory than the system allows.
// Otherwise the process would die with a stack dump, or be killed without a word.
func withinMemory(parent context.Context) context.Context {
	const period = 20 * time.Millisecond
	ctx, cancel := context.WithCancelCause(parent)
	// Most commands are over before it is worth looking.
	time.AfterFunc(10*period, func() {
		limit, capped := systemMemoryCap()
		if !capped {
			return
		}
		if limit.heap < debug.SetMemoryLimit(-1) { // GOMEMLIMIT may be lower
			debug.SetMemoryLimit(limit.heap)
		}
		ticker := time.NewTicker(period)
		defer ticker.Stop()
		cancel(limit.await(ticker.C, liveHeap))
	})
	return ctx
}

// await returns when what can't be freed has outgrown the limit.
func (c memoryCap) await(ticks <-chan time.Time, live func() int64) error {
	for live() <= c.heap {
		<-ticks
	}
	return fmt.Errorf("out of memory: this needs more than the %d MiB that %s allows; raise the limit, or give smaller inputs", c.bytes>>20, c.from)
}

func liveHeap() int64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
