//go:build unix

package input

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// controllingTerminal is where ssh asks its questions.
const controllingTerminal = "/dev/tty"

// releaseFIFO ends our own blocked open of path, by being its writer for a moment.
func releaseFIFO(path string) {
	if file, err := os.OpenFile(path, os.O_WRONLY|syscall.O_NONBLOCK, 0); err == nil {
		_ = file.Close()
	}
}

// isRawTerminal reports whether file is a terminal that some program reads key by key.
func isRawTerminal(file *os.File) (raw bool) {
	if conn, err := file.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) {
			modes, err := unix.IoctlGetTermios(int(fd), getTermios)
			raw = err == nil && modes.Lflag&unix.ICANON == 0
		})
	}
	return raw
}

// detach keeps cmd and its children, such as a jump host's ssh, off the terminal.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// interrupt asks a process to end, so that ssh can put the terminal back after a password prompt.
func interrupt(process *os.Process) error { return process.Signal(syscall.SIGTERM) }
