package main

import (
	"os"

	"github.com/charmbracelet/x/term"
)

// isTerminal reports whether stream is a terminal that can move its cursor.
func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(f.Fd()) && os.Getenv("TERM") != "dumb"
}

func wantsColor(stream any) bool { return isTerminal(stream) && os.Getenv("NO_COLOR") == "" }

// terminalWidth is 0 for anything but a terminal.
func terminalWidth(stream any) int {
	if f, ok := stream.(*os.File); ok {
		if width, _, err := term.GetSize(f.Fd()); err == nil {
			return width
		}
	}
	return 0
}
