package filelock

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func openTwice(t *testing.T) (first, second *os.File) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	open := func() *os.File {
		f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = f.Close() })
		return f
	}
	return open(), open()
}

func TestWhoExcludesWhom(t *testing.T) {
	for _, c := range []struct {
		held, wanted Mode
		want         error
	}{{Exclusive, Exclusive, ErrBusy}, {Exclusive, Shared, ErrBusy}, {Shared, Exclusive, ErrBusy}, {Shared, Shared, nil}} {
		first, second := openTwice(t)
		unlock, err := Lock(t.Context(), first, c.held, 0)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Lock(t.Context(), second, c.wanted, 5*time.Millisecond); !errors.Is(err, c.want) {
			t.Errorf("holding %v and wanting %v: got %v, want %v", c.held, c.wanted, err, c.want)
		}
		unlock()
		if _, err := Lock(t.Context(), second, c.wanted, 0); err != nil {
			t.Errorf("after unlocking: %v", err)
		}
	}
}

func TestClosingAnotherDescriptorKeepsTheLock(t *testing.T) {
	first, second := openTwice(t)
	if _, err := Lock(t.Context(), first, Exclusive, 0); err != nil {
		t.Fatal(err)
	}
	if _, err := os.ReadFile(first.Name()); err != nil {
		t.Fatal(err)
	}
	if _, err := Lock(t.Context(), second, Exclusive, 0); !errors.Is(err, ErrBusy) {
		t.Errorf("got %v, want the lock still held", err)
	}
}

func TestWaitingEndsWithTheContextOrTheHolder(t *testing.T) {
	first, second := openTwice(t)
	unlock, err := Lock(t.Context(), first, Exclusive, 0)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Lock(ctx, second, Exclusive, time.Hour); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want it cancelled", err)
	}
	released := make(chan struct{})
	time.AfterFunc(5*time.Millisecond, func() { unlock(); close(released) })
	if _, err := Lock(t.Context(), second, Exclusive, time.Hour); err != nil {
		t.Error(err)
	}
	<-released
}

func TestLockFileStandsIn(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	unlock, err := lockBeside(t.Context(), path, Exclusive, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, mode := range []Mode{Shared, Exclusive} {
		if _, err := lockBeside(t.Context(), path, mode, 0); !errors.Is(err, ErrBusy) || !strings.Contains(err.Error(), path+".lock") {
			t.Errorf("got %v, want busy and the file to remove", err)
		}
	}
	unlock()
	for _, mode := range []Mode{Shared, Exclusive} {
		if _, err := lockBeside(t.Context(), path, mode, 0); err != nil {
			t.Errorf("after unlocking: %v", err)
		}
	}
}
