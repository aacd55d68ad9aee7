package serve

import (
	"errors"
	"net"
	"slices"
	"sync"
	"time"
)

const (
	// loginGrace is the time from connecting to browsing. It allows for checking a fingerprint and typing a passphrase.
	loginGrace = 2 * time.Minute
	// spareWaiting is how many more connections may wait than there are seats.
	spareWaiting = 16
)

var (
	errFull    = errors.New("the server is full; try again later, or ask for a higher --max-guests")
	errStopped = errors.New("the server has been stopped")
)

// lobby bounds the connections. Those that are not browsing, which includes all
// unauthenticated ones, wait apart from the guests, so they can't take a seat.
type lobby struct {
	seats int
	grace time.Duration

	mu      sync.Mutex
	waiting []waiter // the oldest first
	seated  int
	closed  bool
	visits  sync.WaitGroup
}

type waiter struct {
	conn    net.Conn
	timeout *time.Timer
}

func newLobby(seats int) *lobby { return &lobby{seats: seats, grace: loginGrace} }

// enter lets conn wait. If too many do, the oldest is dropped and not the
// newest, or a few silent connections could keep everyone out.
func (l *lobby) enter(conn net.Conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		_ = conn.Close()
		return
	}
	if len(l.waiting) >= l.seats+spareWaiting {
		oldest := l.waiting[0].conn
		l.stopWaiting(oldest)
		_ = oldest.Close()
	}
	l.waiting = append(l.waiting, waiter{conn, time.AfterFunc(l.grace, func() { _ = conn.Close() })})
}

// exit forgets a connection that has ended.
func (l *lobby) exit(conn net.Conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stopWaiting(conn)
}

func (l *lobby) stopWaiting(conn net.Conn) {
	if i := slices.IndexFunc(l.waiting, func(w waiter) bool { return w.conn == conn }); i >= 0 {
		l.waiting[i].timeout.Stop()
		l.waiting = slices.Delete(l.waiting, i, i+1)
	}
}

// sit gives conn a seat, which [lobby.rise] frees.
func (l *lobby) sit(conn net.Conn) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.closed:
		return errStopped
	case l.seated >= l.seats:
		return errFull
	}
	l.stopWaiting(conn)
	l.seated++
	l.visits.Add(1)
	return nil
}

func (l *lobby) rise() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.seated--
	l.visits.Done()
}

// close drops the waiting connections, and waits for the guests to rise.
func (l *lobby) close() {
	l.mu.Lock()
	l.closed = true
	for _, w := range l.waiting {
		_ = w.conn.Close()
	}
	l.mu.Unlock()
	l.visits.Wait()
}
