//go:build unix

package serve

import (
	"context"
	"fmt"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
)

// probe shows what the server told it, and misbehaves on request.
type probe struct {
	author  string
	size    tea.WindowSizeMsg
	profile colorprofile.Profile
	keys    string
}

func newProbe(_ context.Context, author string) tea.Model {
	if author == "unlucky" {
		panic("while making the model")
	}
	return probe{author: author}
}

func (probe) Init() tea.Cmd { return nil }

func (p probe) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		p.size = msg
	case tea.ColorProfileMsg:
		p.profile = msg.Profile
	case tea.KeyPressMsg:
		p.keys += msg.String()
		switch msg.String() {
		case "q":
			return p, tea.Quit
		case "z":
			return p, tea.Suspend
		case "!":
			panic("in Update")
		case "?":
			return p, func() tea.Msg { panic("in a command") }
		}
	}
	return p, nil
}

func (p probe) View() tea.View {
	view := tea.NewView(fmt.Sprintf("%s %dx%d %v\nkeys: %s.", p.author, p.size.Width, p.size.Height, p.profile, p.keys))
	view.AltScreen = true
	return view
}
