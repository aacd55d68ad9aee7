// Package parity is the workbench's pane for the comparison of two posteriors.
package parity

import (
	"encoding/json"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/panes"
)

type pane struct{}

// New returns the pane for findings of a comparison.
func New(panes.Setup) panes.Pane { return &pane{} }

func (p *pane) Update(tea.Msg) tea.Cmd     { return nil }
func (p *pane) View() string               { return "" }
func (p *pane) Help() panes.Help           { return panes.Help{} }
func (p *pane) Selection() panes.Selection { return panes.Selection{} }
func (p *pane) State() json.RawMessage     { return nil }
