package family

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

// SetApart keeps the program off the workbench's console.
func SetApart(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

// Kill ends a program that was set apart, and its children.
func Kill(process *os.Process) error {
	if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(process.Pid)).Run() == nil {
		return nil
	}
	return process.Kill()
}

// KillOrphans can do nothing: Windows forgets the children of a process that has exited.
func KillOrphans(*os.Process) {}

// Interrupt is Kill, since a program with no console can't be sent Ctrl-C.
func Interrupt(process *os.Process) error { return Kill(process) }
