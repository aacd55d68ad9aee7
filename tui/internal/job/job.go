// Package job runs the workbench's slow work away from its keyboard loop.
package job

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// pace is the shortest time between two updates made with [Job.Soon].
const pace = 100 * time.Millisecond

// Job is work in the background that reports a state S to any number of watchers.
type Job[S any] struct {
	cancel context.CancelFunc
	ended  chan struct{}

	mu      sync.Mutex
	status  Status[S]
	changed chan struct{} // closed and replaced with each new version
	due     *time.Timer   // set while an update is being held back
}

// Status is a job's state at one moment.
type Status[S any] struct {
	State S
	// Version counts the updates. It is 0 before the first.
	Version int
	Done    bool
	// Err is why the work ended, if it failed or panicked.
	Err error
}

// Start begins work once the job before it, if any, has ended.
func Start[S any](ctx context.Context, before *Job[S], work func(context.Context, *Job[S]) error) *Job[S] {
	ctx, cancel := context.WithCancel(ctx)
	j := &Job[S]{cancel: cancel, ended: make(chan struct{}), changed: make(chan struct{})}
	go func() {
		defer close(j.ended)
		if before != nil {
			<-before.ended
		}
		err := ctx.Err()
		if err == nil {
			err = Guard(func() error { return work(ctx, j) })
		}
		j.mu.Lock()
		defer j.mu.Unlock()
		j.status.Done, j.status.Err = true, err
		j.publish()
	}()
	return j
}

// Guard calls work, and turns a panic in it into an error.
func Guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("ulpscope has a bug: %v; please report it, with the inputs", cause)
		}
	}()
	return work()
}

// Cancel asks the work to stop, and doesn't wait for it.
func (j *Job[S]) Cancel() { j.cancel() }

// Now changes the state and tells the watchers at once.
func (j *Job[S]) Now(change func(*S)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	change(&j.status.State)
	j.publish()
}

// Soon changes the state, and tells the watchers of many such changes at a time.
func (j *Job[S]) Soon(change func(*S)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	change(&j.status.State)
	if j.due == nil {
		j.due = time.AfterFunc(pace, func() { j.Now(func(*S) {}) })
	}
}

// publish wakes the watchers. The caller holds mu.
func (j *Job[S]) publish() {
	if j.due != nil {
		j.due.Stop()
		j.due = nil
	}
	j.status.Version++
	close(j.changed)
	j.changed = make(chan struct{})
}

// Status is the job's status now.
func (j *Job[S]) Status() Status[S] {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.status
}

// Watch waits for a status later than the version seen. It returns false if ctx ends first.
func (j *Job[S]) Watch(ctx context.Context, seen int) (Status[S], bool) {
	for {
		j.mu.Lock()
		status, changed := j.status, j.changed
		j.mu.Unlock()
		if status.Version > seen {
			return status, true
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return status, false
		}
	}
}
