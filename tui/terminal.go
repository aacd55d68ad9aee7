package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// terminal is what has been learnt of a screen. The answers come in any order, or never.
type terminal struct {
	profile colorprofile.Profile
	noColor bool
	// Each is "light", "dark" or empty; the first that is set counts.
	chosen, reported, guessed string
}

func (t *terminal) learn(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.ColorProfileMsg:
		t.profile = msg.Profile
	case tea.BackgroundColorMsg:
		t.reported = "light"
		if msg.IsDark() {
			t.reported = "dark"
		}
	case tea.EnvMsg:
		t.noColor = msg.Getenv("NO_COLOR") != ""
		t.chosen = msg.Getenv("ULPSCOPE_THEME")
		if colors := msg.Getenv("COLORFGBG"); strings.HasSuffix(colors, ";7") || strings.HasSuffix(colors, ";15") {
			t.guessed = "light"
		}
	}
}

func (t terminal) theme() theme.Theme {
	profile := t.profile
	if t.noColor {
		profile = colorprofile.ASCII
	}
	for _, background := range []string{t.chosen, t.reported, t.guessed} {
		if background == "light" || background == "dark" {
			return theme.New(background == "dark", profile)
		}
	}
	return theme.New(true, profile)
}

func (m *model) restyle(msg tea.Msg) tea.Cmd {
	m.terminal.learn(msg)
	m.theme = m.terminal.theme()
	cmds := make([]tea.Cmd, len(m.tabs))
	for i, t := range m.tabs {
		cmds[i] = t.send(panes.ThemeMsg{Theme: m.theme})
	}
	return tea.Batch(cmds...)
}
