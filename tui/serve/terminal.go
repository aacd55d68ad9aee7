package serve

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"runtime"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/ssh"
)

// The largest screen that is drawn, which bounds a guest's memory.
const maxColumns, maxRows = 500, 200

// screenOf is where Bubble Tea draws. A session sends each LF as CR LF, which
// Bubble Tea expects except on Windows, where it means LF to keep the column.
func screenOf(session io.Writer) io.Writer {
	if runtime.GOOS == "windows" {
		return indexWriter{session}
	}
	return session
}

// indexWriter writes LF as the control sequence IND, which moves down and nothing else.
type indexWriter struct{ writer io.Writer }

func (w indexWriter) Write(p []byte) (int, error) {
	if _, err := w.writer.Write(bytes.ReplaceAll(p, []byte("\n"), []byte("\x1bD"))); err != nil {
		return 0, err
	}
	return len(p), nil
}

// neverSuspend keeps a guest from stopping the server's process.
func neverSuspend(_ tea.Model, msg tea.Msg) tea.Msg {
	if _, ok := msg.(tea.SuspendMsg); ok {
		return nil
	}
	return msg
}

// followResizes passes on the latest size until the session closes, and then
// ends the visit. It never blocks, as that would stall the whole connection.
func followResizes(c *connection, end context.CancelCauseFunc) <-chan tea.WindowSizeMsg {
	if c.resizes == nil {
		return nil
	}
	sizes := make(chan tea.WindowSizeMsg, 1)
	go func() {
		defer close(sizes)
		defer end(errHungUp)
		for window := range c.resizes {
			select {
			case <-sizes: // superseded
			default:
			}
			sizes <- screenSize(window)
		}
	}()
	return sizes
}

func screenSize(window ssh.Window) tea.WindowSizeMsg {
	return tea.WindowSizeMsg{
		Width:  min(cmp.Or(max(window.Width, 0), 80), maxColumns),
		Height: min(cmp.Or(max(window.Height, 0), 24), maxRows),
	}
}

// guestEnvironment holds what the guest said about their terminal, and nothing of the server's.
func guestEnvironment(term string, sent []string) []string {
	// SSH_TTY tells Bubble Tea not to send queries that some terminals print.
	environment := []string{"TERM=" + term, "SSH_TTY=ulpscope"}
	for _, setting := range sent {
		switch name, value, _ := strings.Cut(setting, "="); {
		case name == "NO_COLOR" && value != "":
			environment = append(environment, "NO_COLOR=1") // any value counts, but colorprofile wants a boolean
		case slices.Contains([]string{"COLORTERM", "COLORFGBG", "ULPSCOPE_THEME"}, name):
			environment = append(environment, setting)
		}
	}
	return environment
}
