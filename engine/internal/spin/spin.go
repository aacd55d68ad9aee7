// Package spin takes the lock under which workers read their blocks.
package spin

import (
	"sync"
	"time"
)

// Lock spins for as long as it takes to read a block from the page cache. To
// sleep and be woken takes longer, and would leave one core doing everything.
func Lock(m *sync.Mutex) {
	const patience = 200 * time.Microsecond
	for start := time.Now(); !m.TryLock(); {
		if time.Since(start) > patience {
			m.Lock()
			return
		}
	}
}
