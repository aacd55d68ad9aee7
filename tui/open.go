package tui

import (
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/tui/internal/paths"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

func (m *model) askToOpen() tea.Cmd {
	prompt := &widget.Prompt{Label: "Open", Hint: "Two to compare, any other input, or a session. Tab completes a name.", Complete: paths.CompleteLast}
	if len(m.recoverable) > 0 {
		prompt.Hint += " ⏎ alone opens the unsaved " + describeRecovery(m.recoverable[0]) + "."
	}
	prompt.Submit = func(text string) (tea.Cmd, error) {
		names, err := paths.Split(text)
		switch {
		case err != nil:
			return nil, err
		case len(names) == 0 && len(m.recoverable) > 0:
			return m.openSession(m.recoverable[0].Path), nil
		case len(names) == 0:
			return nil, errNoName
		case slices.Contains(names, "-"):
			return nil, errors.New("standard input can only be given on the command line")
		case len(names) > 1:
			return m.openInputs(names), nil
		}
		return inBackground(func() bool { return sessions.IsSession(names[0]) }, func(isSession bool) tea.Cmd {
			if isSession {
				return m.openSession(names[0])
			}
			return m.openInputs(names)
		}), nil
	}
	return m.ask(prompt.Open(""))
}

// openInputs runs whatever analysis recognises the files, in a new tab.
func (m *model) openInputs(names []string) tea.Cmd {
	cmd := m.addRun(task{request: finding.Request{Inputs: names}})
	m.switchTo(len(m.tabs) - 1)
	return cmd
}

// openSession leaves this session for another.
func (m *model) openSession(path string) tea.Cmd {
	leave := func() tea.Cmd { return m.leave(path) }
	if len(m.tabs) == 0 {
		return leave()
	}
	return m.ask(widget.Confirm("Close these tabs and open the session "+path+"?", "open", leave))
}
