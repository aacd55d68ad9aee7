// Package memory turns a run that outgrows the system's limit on memory into an error that names the limit.
package memory

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"sync"
	"time"
)

// ErrExceeded is in every error that is about the limit.
var ErrExceeded = errors.New("out of memory")

// memoryCap is a limit that the system puts on this process.
type memoryCap struct {
	bytes int64
	// heap is how much of it the heap may have. The rest is for the program itself, its threads and waste.
	heap int64
	// from names what set it.
	from string
}

// capKey finds a context's func() (memoryCap, bool).
type capKey struct{}

// Within ends ctx once the work needs more memory than the system allows, and makes [Afford] heed that limit.
// Otherwise the process would die with a stack dump, or be killed without a word.
func Within(parent context.Context) context.Context {
	const period = 20 * time.Millisecond
	find := sync.OnceValues(func() (memoryCap, bool) {
		limit, capped := systemMemoryCap()
		if capped && limit.heap < debug.SetMemoryLimit(-1) { // GOMEMLIMIT may be lower
			debug.SetMemoryLimit(limit.heap)
		}
		return limit, capped
	})
	ctx, cancel := context.WithCancelCause(context.WithValue(parent, capKey{}, find))
	// Most commands are over before it is worth looking.
	time.AfterFunc(2*period, func() {
		limit, capped := find()
		if !capped {
			return
		}
		ticker := time.NewTicker(period)
		defer ticker.Stop()
		cancel(limit.await(ticker.C, liveHeap))
	})
	return ctx
}

// WithLimit makes [Afford] keep the heap within so many bytes, and name from as what set them.
func WithLimit(parent context.Context, bytes int64, from string) context.Context {
	return context.WithValue(parent, capKey{}, func() (memoryCap, bool) { return memoryCap{bytes, bytes, from}, true })
}

// Limited reports whether [Afford] has a limit to heed, so that a costly estimate can be spared.
func Limited(ctx context.Context) bool {
	_, capped := capOf(ctx)
	return capped
}

func capOf(ctx context.Context) (memoryCap, bool) {
	if find, found := ctx.Value(capKey{}).(func() (memoryCap, bool)); found {
		return find()
	}
	return memoryCap{}, false
}

// Afford fails if so many bytes more would not fit. It is for work that takes them too suddenly for
// [Within] to stop it. Without a limit in ctx, anything fits.
func Afford(ctx context.Context, bytes int64) error {
	const trifle = 4 << 20
	if bytes < trifle {
		return nil
	}
	limit, capped := capOf(ctx)
	if !capped || metric("/memory/classes/heap/objects:bytes")+bytes <= limit.heap {
		return nil
	}
	if runtime.GC(); liveHeap()+bytes > limit.heap {
		return limit.exceeded()
	}
	return nil
}

// ReadAll is [io.ReadAll] for an input that may be too large to hold.
func ReadAll(ctx context.Context, r io.Reader) (string, error) {
	var parts []string
	buffer := make([]byte, 64<<10)
	for size := int64(0); ; {
		n, err := r.Read(buffer)
		parts, size = append(parts, string(buffer[:n])), size+int64(n)
		ended := errors.Is(err, io.EOF)
		if err != nil && !ended {
			return "", err
		}
		// Joining the parts takes as much again.
		if err := Afford(ctx, size); err != nil {
			return "", err
		}
		if ended {
			return strings.Join(parts, ""), nil
		}
	}
}

// await returns when what can't be freed has outgrown the limit.
func (c memoryCap) await(ticks <-chan time.Time, live func() int64) error {
	for live() <= c.heap {
		<-ticks
	}
	return c.exceeded()
}

func (c memoryCap) exceeded() error {
	return fmt.Errorf("%w: this needs more than the %d MiB that %s allows; raise the limit, or give smaller inputs", ErrExceeded, c.bytes>>20, c.from)
}

func liveHeap() int64 { return metric("/gc/heap/live:bytes") }

func metric(name string) int64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
