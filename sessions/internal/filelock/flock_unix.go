//go:build unix

package filelock

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func tryFlock(f *os.File, mode Mode) error {
	how := unix.LOCK_SH
	if mode == Exclusive {
		how = unix.LOCK_EX
	}
	return classify(unix.Flock(int(f.Fd()), how|unix.LOCK_NB))
}

// releaseFlock ignores failure, since closing the file releases the lock too.
func releaseFlock(f *os.File) { _ = unix.Flock(int(f.Fd()), unix.LOCK_UN) }

func classify(err error) error {
	switch {
	case errors.Is(err, unix.EAGAIN), errors.Is(err, unix.EACCES), errors.Is(err, unix.EINTR):
		return ErrBusy
	case errors.Is(err, unix.ENOLCK): // NFS without a lock daemon
		return errors.ErrUnsupported
	default: // ENOSYS and EOPNOTSUPP already match errors.ErrUnsupported
		return err
	}
}
