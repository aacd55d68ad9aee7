//go:build linux || darwin || freebsd || netbsd || openbsd || dragonfly

package recorder

import (
	"os"
	"syscall"
)

func mapFile(file *os.File, size int) []byte {
	memory, _ := syscall.Mmap(int(file.Fd()), 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	return memory
}
