package errand

import (
	"slices"
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/panes"
)

// Traffic is the reading that is under way in a pane. A trip moves the cursor, and
// a refill tops up the window around it. Input that comes during a trip is queued,
// so that keys mean the same however fast they are typed.
type Traffic struct {
	Trip, Refill *Errand
	queue        []tea.Msg
	// queuedAt is when the queue last began to fill.
	queuedAt time.Time
}

// Abandon gives up the trip and the refill. It reports whether a refill is still owed.
func (t *Traffic) Abandon() (owed bool) {
	owed = t.Refill != nil
	t.Trip.Stop()
	t.Refill.Stop()
	t.Trip, t.Refill = nil, nil
	return owed
}

// Receive delivers the answer to the trip, the refill or one of a pane's other
// errands, and forgets that errand. Any other answer is no longer wanted.
func (t *Traffic) Receive(a Answer, others ...**Errand) error {
	for _, e := range append(others, &t.Trip, &t.Refill) {
		if *e == a.Errand {
			*e = nil
			return a.Deliver()
		}
	}
	return nil
}

// Enqueue queues input. If input shows that its user no longer waits for the trip, the
// queue is emptied and giveUp is called. If they no longer wait for the run's first
// rows, what needsRows is dropped from the queue.
func (t *Traffic) Enqueue(input tea.Msg, keys *panes.Keys, needsRows func(tea.Msg) bool, giveUp func()) {
	pressed, _ := input.(tea.KeyPressMsg)
	back := key.Matches(pressed, keys.Back)
	switch {
	case t.Trip != nil && t.Trip.GivenUp(back, key.Matches(pressed, keys.NextMatch, keys.PreviousMatch)):
		t.queue = nil
		if giveUp(); back {
			return
		}
	case t.Trip == nil && (back || time.Since(t.queuedAt) > Patience):
		t.queue = slices.DeleteFunc(t.queue, needsRows)
	}
	if len(t.queue) == 0 {
		t.queuedAt = time.Now()
	}
	t.queue = append(t.queue, input)
}

// Drain acts on queued input, until some has to wait: for a trip, or because it is held.
func (t *Traffic) Drain(held func(tea.Msg) bool, act func(tea.Msg)) {
	for len(t.queue) > 0 && t.Trip == nil && !held(t.queue[0]) {
		input := t.queue[0]
		t.queue = t.queue[1:]
		act(input)
	}
}

// Wait extends the user's patience with what is under way.
func (t *Traffic) Wait(longer time.Duration) {
	if t.Trip != nil {
		t.Trip.Started = t.Trip.Started.Add(longer)
	}
	t.queuedAt = t.queuedAt.Add(longer)
}
