package tui

import (
	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

// overlay is a screen of the workbench's own, in the pane's place.
type overlay interface {
	title() string
	update(msg tea.Msg) tea.Cmd
	view() []string
	// hints are its keys, which come before the workbench's.
	hints() []key.Binding
}

// toggle shows an overlay, or closes it if it is the one on the screen.
func (m *model) toggle(o overlay) tea.Cmd {
	if m.overlay != nil && m.overlay.title() == o.title() {
		o = nil
	}
	m.overlay = o
	return nil
}

// toOverlay gives the overlay its own keys, and those that would act on the hidden cursor.
func (m *model) toOverlay(pressed tea.KeyPressMsg) (cmd tea.Cmd, taken bool) {
	switch {
	case key.Matches(pressed, m.keys.back):
		if home, ok := m.overlay.(*startScreen); !ok || !home.back() && !m.atStart() {
			m.overlay = nil
		}
		return nil, true
	case key.Matches(pressed, m.overlay.hints()...):
		return m.overlay.update(pressed), true
	case key.Matches(pressed, m.keys.mark, m.keys.annotate, m.keys.copy, m.keys.rerun, m.keys.watch, m.keys.anotherWay) && len(m.tabs) > 0:
		m.overlay = nil // so that what they act on can be seen
	}
	return nil, false
}

// page is an overlay of text.
type page struct {
	m     *model
	name  string
	lines func() []string
	pager widget.Pager
}

func newPage(m *model, name string, lines func() []string) *page {
	return &page{m: m, name: name, lines: lines}
}

func (p *page) title() string { return p.name }

func (p *page) update(msg tea.Msg) tea.Cmd {
	p.pager.Update(msg, len(p.lines()), p.m.bodyHeight())
	return nil
}

func (p *page) view() []string {
	return p.pager.View(p.m.theme, p.lines(), p.m.width, p.m.bodyHeight())
}

func (p *page) hints() []key.Binding {
	if len(p.lines()) <= p.m.bodyHeight() {
		return nil
	}
	return []key.Binding{panes.Legend("j k", "scroll")}
}
