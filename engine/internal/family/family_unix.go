//go:build unix

package family

import (
	"os"
	"os/exec"
	"syscall"
)

// SetApart gives the program a session of its own. That keeps it off the
// workbench's terminal, and makes a process group of it and its children.
func SetApart(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// Kill ends a program that was set apart, and its children.
func Kill(process *os.Process) error { return syscall.Kill(-process.Pid, syscall.SIGKILL) }

// KillOrphans ends whatever a program that has exited left running in its group.
func KillOrphans(process *os.Process) { _ = Kill(process) }

// Interrupt does to a program that was set apart what Ctrl-C would.
func Interrupt(process *os.Process) error { return syscall.Kill(-process.Pid, syscall.SIGINT) }
