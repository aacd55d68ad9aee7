// Package errand reads rows for a pane in the background, so that no key waits.
package errand

import (
	"context"
	"errors"
	"time"

	tea "charm.land/bubbletea/v2"
)

// Patience is how long keys queue behind a search, or behind a run that has no
// rows yet. A key that comes later is from someone who has stopped waiting.
const Patience = 500 * time.Millisecond

// Errand is one reading of rows.
type Errand struct {
	Started time.Time
	// Searching marks an errand that may take long, and that Escape stops.
	Searching bool
	cancel    context.CancelFunc
}

// Answer is the message that ends an errand. A pane drops it if the errand is no longer wanted.
type Answer struct {
	Errand *Errand
	arrive func()
	err    error
}

// Start makes the command that runs read, which must not touch the pane.
func Start[T any](ctx context.Context, read func(context.Context) (T, error), arrive func(T)) (*Errand, tea.Cmd) {
	ctx, cancel := context.WithCancel(ctx)
	e := &Errand{Started: time.Now(), cancel: cancel}
	return e, func() tea.Msg {
		defer cancel()
		result, err := read(ctx)
		return Answer{Errand: e, arrive: func() { arrive(result) }, err: err}
	}
}

// Stop cancels e, which may be nil.
func (e *Errand) Stop() {
	if e != nil {
		e.cancel()
	}
}

// GivenUp reports whether a key means that its user no longer waits for e: the
// key that goes back, or during a long search any that doesn't repeat it.
func (e *Errand) GivenUp(back, repeats bool) bool {
	slow := time.Since(e.Started) > Patience
	return back && (slow || e.Searching) || e.Searching && slow && !repeats
}

// Deliver hands over what was read, or returns why it could not be. Being cancelled is no error.
func (a Answer) Deliver() error {
	if a.err == nil {
		a.arrive()
	} else if !errors.Is(a.err, context.Canceled) {
		return a.err
	}
	return nil
}
