package input

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// controllingTerminal is where ssh asks its questions.
const controllingTerminal = "CONIN$"

// releaseFIFO has nothing to do: opening a Windows pipe doesn't wait for a writer.
func releaseFIFO(string) {}

// isRawTerminal reports whether file is a console that some program reads key by key.
func isRawTerminal(file *os.File) bool {
	var mode uint32
	err := windows.GetConsoleMode(windows.Handle(file.Fd()), &mode)
	return err == nil && mode&windows.ENABLE_LINE_INPUT == 0
}

// detach keeps cmd and its children, such as a jump host's ssh, off the console.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

func interrupt(process *os.Process) error { return process.Kill() }
