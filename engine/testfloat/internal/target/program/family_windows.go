package program

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

// setApart keeps the program off the workbench's console.
func setApart(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

func killFamily(process *os.Process) error {
	if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(process.Pid)).Run() == nil {
		return nil
	}
	return process.Kill()
}

// killOrphans can do nothing: Windows forgets the children of a process that has exited.
func killOrphans(*os.Process) {}
