//go:build unix

package program

import (
	"os"
	"os/exec"
	"syscall"
)

// setApart gives the program a session of its own. That keeps it off the
// workbench's terminal, and makes a process group of it and its children.
func setApart(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

func killFamily(process *os.Process) error { return syscall.Kill(-process.Pid, syscall.SIGKILL) }

// killOrphans ends whatever a program that has exited left running in its group.
func killOrphans(process *os.Process) { _ = killFamily(process) }
