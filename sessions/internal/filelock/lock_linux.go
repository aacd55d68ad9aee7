package filelock

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// tryLock takes an open-file-description lock. NFS carries it to the server
// like any fcntl lock, and unlike a classic one it survives the closing of
// another descriptor for the same file.
func tryLock(f *os.File, mode Mode) error {
	lock := unix.Flock_t{Type: unix.F_RDLCK}
	if mode == Exclusive {
		lock.Type = unix.F_WRLCK
	}
	err := unix.FcntlFlock(f.Fd(), unix.F_OFD_SETLK, &lock)
	if errors.Is(err, unix.EINVAL) { // a kernel before 3.15, or a sandbox
		return tryFlock(f, mode)
	}
	return classify(err)
}

func release(f *os.File) {
	if unix.FcntlFlock(f.Fd(), unix.F_OFD_SETLK, &unix.Flock_t{Type: unix.F_UNLCK}) != nil {
		releaseFlock(f)
	}
}
