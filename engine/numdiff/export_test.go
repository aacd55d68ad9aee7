package numdiff

import "testing"

// SetWorkers fixes the number of workers until the test ends.
func SetWorkers(t *testing.T, n int) {
	was := workers
	workers = func() int { return n }
	t.Cleanup(func() { workers = was })
}
