// Package filelock locks a file against other processes, on NFS too. The
// system drops such a lock when its holder dies.
package filelock

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"time"
)

// ErrBusy means that someone else held the lock for as long as we waited.
var ErrBusy = errors.New("another process holds the lock")

// Mode says whom a lock keeps out.
type Mode int

// The modes. Exclusive needs a file that is open for writing.
const (
	Shared Mode = iota
	Exclusive
)

// Lock waits up to patience for the lock on f, and returns what releases it.
// Two opens of one file exclude each other even within a process.
func Lock(ctx context.Context, f *os.File, mode Mode, patience time.Duration) (unlock func(), err error) {
	err = retry(ctx, patience, func() error { return tryLock(f, mode) })
	if errors.Is(err, errors.ErrUnsupported) {
		return lockBeside(ctx, f.Name(), mode, patience)
	}
	if err != nil {
		return nil, err
	}
	return func() { release(f) }, nil
}

// lockBeside stands in where the file system has no locks, as on Lustre without
// its flock option. Creating a file exclusively is atomic there, and on NFS.
// Such a lock outlives a killed holder, and only a person can tell that it is stale.
func lockBeside(ctx context.Context, path string, mode Mode, patience time.Duration) (unlock func(), err error) {
	name := path + ".lock"
	attempt := func() error {
		f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			return ErrBusy
		}
		if err != nil {
			return err
		}
		return f.Close()
	}
	unlock = func() { _ = os.Remove(name) } // if it stays, the next writer's error names it
	if mode == Shared {
		// A reader may have no right to create files, so it only waits for the writer.
		unlock = func() {}
		attempt = func() error {
			if _, err := os.Lstat(name); err == nil {
				return ErrBusy
			}
			return nil
		}
	}
	err = retry(ctx, patience, attempt)
	if errors.Is(err, ErrBusy) {
		return nil, fmt.Errorf("%w (remove %s if none does)", err, name)
	}
	if err != nil {
		return nil, err
	}
	return unlock, nil
}

// retry polls, because a blocking lock can't be given up. The pauses are
// random so that jobs which started together don't keep colliding.
func retry(ctx context.Context, patience time.Duration, attempt func() error) error {
	const longestPause = 100 * time.Millisecond
	deadline := time.Now().Add(patience)
	for pause := time.Millisecond; ; pause = min(2*pause, longestPause) {
		if err := attempt(); !errors.Is(err, ErrBusy) || !time.Now().Before(deadline) {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause/2 + rand.N(pause)):
		}
	}
}
