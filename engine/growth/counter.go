package growth

import (
	"sync/atomic"

	"github.com/ulpscope/ulpscope/engine/growth/internal/measure"
)

// Counter counts the steps of a computation. The zero value is ready, and it is safe for
// goroutines. A nil Counter counts nothing, so code can keep its counting outside tests.
type Counter struct{ steps atomic.Int64 }

// Inc counts one step.
func (c *Counter) Inc() { c.Add(1) }

// Add counts several steps.
func (c *Counter) Add(steps int) {
	if c != nil {
		c.steps.Add(int64(steps))
	}
}

// Reset forgets the steps so far, such as those of building the input.
func (c *Counter) Reset() {
	if c != nil {
		c.steps.Store(0)
	}
}

// Count is the number of steps so far.
func (c *Counter) Count() int64 {
	if c == nil {
		return 0
	}
	return c.steps.Load()
}

// Sample is the cost of one run at size N. A size may have several, of which the median counts.
type Sample struct{ N, Cost float64 }

// Sizes doubles from low, and ends with high. A short range takes smaller
// steps, to give seven sizes or more. It is nil unless 1 ≤ low ≤ high.
func Sizes(low, high int) (sizes []int) {
	if low < 1 || high < low {
		return nil
	}
	for _, n := range measure.Range(int64(low), int64(high)) {
		sizes = append(sizes, int(n))
	}
	return sizes
}

// Measure calls work for each of the sizes in turn, with a fresh counter. To run each three times, pass slices.Repeat(sizes, 3).
func Measure(sizes []int, work func(n int, steps *Counter)) []Sample {
	samples := make([]Sample, len(sizes))
	for i, n := range sizes {
		var steps Counter
		work(n, &steps)
		samples[i] = Sample{float64(n), float64(steps.Count())}
	}
	return samples
}
