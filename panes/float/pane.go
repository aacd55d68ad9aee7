// Package float is the pane for a finding of kind "float": the bit inspector alone.
package float

import (
	"encoding/json"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/floatinfo"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/bits"
	"github.com/ulpscope/ulpscope/panes/theme"
)

type pane struct {
	inspector *bits.Inspector
	theme     theme.Theme
	size      panes.SizeMsg
}

type state struct {
	Format string `json:"format"`
}

// New makes the pane. The request holds the values, so it doesn't wait for a finding.
func New(setup panes.Setup) panes.Pane {
	// Options that can't be read give no values, which the inspector reports.
	options, _ := finding.OptionsOf[floatinfo.Options](setup.Request)
	subject := bits.Subject{Values: options.Values, Format: options.As, Patterns: !options.NoPatterns}
	return &pane{inspector: bits.New(subject), theme: setup.Theme}
}

func (p *pane) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case panes.SizeMsg:
		p.size = msg
	case panes.ThemeMsg:
		p.theme = msg.Theme
	case panes.RestoreMsg:
		var saved state
		if json.Unmarshal(msg.State, &saved) == nil {
			p.inspector.Show(saved.Format)
		}
	default:
		p.inspector.Update(msg)
	}
	return nil
}

func (p *pane) View() string { return p.inspector.View(p.size.Width, p.size.Height, p.theme) }

func (p *pane) Help() panes.Help { return p.inspector.Help() }

func (p *pane) Selection() panes.Selection { return panes.Selection{Text: p.inspector.Text()} }

func (p *pane) State() json.RawMessage {
	encoded, _ := json.Marshal(state{p.inspector.Format()}) // a string always encodes
	return encoded
}
