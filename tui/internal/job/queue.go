package job

import "sync"

// Queue does work in the order in which it was added. The work starts without
// being waited for, so it is done even if the screen has gone. The zero value
// is ready, and it is safe for goroutines.
type Queue struct {
	mu   sync.Mutex
	last chan struct{} // closed when the ordered work so far is done
	all  sync.WaitGroup
}

// Add queues work, and returns the channel that gets its error.
func (q *Queue) Add(work func() error) <-chan error { return q.add(work, true) }

// AddAside queues long work that later work need not wait for.
func (q *Queue) AddAside(work func() error) <-chan error { return q.add(work, false) }

func (q *Queue) add(work func() error, inOrder bool) <-chan error {
	q.mu.Lock()
	defer q.mu.Unlock()
	before, done, result := q.last, make(chan struct{}), make(chan error, 1)
	if inOrder {
		q.last = done
	}
	q.all.Go(func() {
		defer close(done)
		if before != nil {
			<-before
		}
		result <- Guard(work)
	})
	return result
}

// Wait returns once all the work added so far is done.
func (q *Queue) Wait() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.all.Wait()
}
