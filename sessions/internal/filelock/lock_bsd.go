//go:build unix && !linux

package filelock

import "os"

// On macOS and the BSDs, flock shares one table with fcntl, and NFS carries both.
func tryLock(f *os.File, mode Mode) error { return tryFlock(f, mode) }

func release(f *os.File) { releaseFlock(f) }
