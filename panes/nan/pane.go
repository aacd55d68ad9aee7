// Package nan is the workbench's pane for NaN and Inf events.
package nan

import (
	"encoding/json"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

type pane struct {
	pens  styled.Pens
	size  panes.SizeMsg
	lines []styled.Line
}

// New returns the pane for the findings of nan log, run, diff and fuzz.
func New(setup panes.Setup) panes.Pane { return &pane{pens: styled.PensOf(setup.Theme)} }

// Update implements [panes.Pane].
func (p *pane) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case panes.SizeMsg:
		p.size = msg
	case panes.FindingMsg:
		p.lines = page.Facts(&p.pens, msg.Finding.Evidence.Facts, p.size.Width)
	}
	return nil
}

// View implements [panes.Pane].
func (p *pane) View() string { return styled.Screen(p.lines, p.size.Width, p.size.Height) }

// Help implements [panes.Pane].
func (p *pane) Help() panes.Help { return panes.Help{} }

// Selection implements [panes.Pane].
func (p *pane) Selection() panes.Selection { return panes.Selection{} }

// State implements [panes.Pane].
func (p *pane) State() json.RawMessage { return nil }
