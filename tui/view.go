package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

// The screen is the tab bar, the verdict, a rule, the body and the footer.
// Notices and dialogs are drawn over the body, so nothing moves for them.

// minHeightForRule is the lowest screen that can spare a line for the rule.
const minHeightForRule = 8

// View implements [tea.Model].
func (m *model) View() tea.View {
	view := tea.View{Content: strings.Join(m.lines(), "\n"), AltScreen: true}
	if !m.mouseOff {
		view.MouseMode = tea.MouseModeCellMotion
	}
	return view
}

func (m *model) lines() []string {
	if m.width == 0 {
		return nil
	}
	header := append([]string{m.tabBar()}, widget.Block(m.verdict(m.tab()), m.verdictHeight(m.tab()))...)
	if m.height >= minHeightForRule {
		header = append(header, m.rule())
	}
	screen := widget.Block(slices.Concat(header, widget.Block(m.body(), m.bodyHeight())), m.height)
	foot := m.foot()
	foot = widget.Block(foot, min(len(foot), m.height))
	copy(screen[m.height-len(foot):], foot)
	m.clipper.Clip(screen, m.width)
	return screen
}

func (m *model) rule() string {
	if m.overlay != nil {
		return widget.Rule(m.theme, m.theme.Strong.Render(m.overlay.title()), m.width)
	}
	if ruler, ok := m.front().(panes.Ruler); ok {
		return ruler.Rule(m.width)
	}
	return widget.Rule(m.theme, "", m.width)
}

func (m *model) body() []string {
	switch t := m.tab(); {
	case m.overlay != nil:
		return m.overlay.view()
	case t == nil:
		return nil
	case t.front() == nil:
		return t.page.View(m.theme, m.details(), m.width, m.bodyHeight())
	default:
		return strings.Split(t.pane.View(), "\n")
	}
}

// verdictHeight is the number of lines kept for a tab's verdict and status. A
// long run keeps as many as most headlines take, and none is ever given back.
func (m *model) verdictHeight(t *tab) int {
	const usualHeadline, mostLines = 150, 6
	if t == nil {
		return 1
	}
	lines := max(t.verdictLines, len(m.wrappedVerdict(t))+len(m.status(t)))
	if t.watch.changing { // that status soon passes, so it borrows the headline's last line
		lines = max(t.verdictLines, 2)
	}
	if t.running && t.progress.Done > 0 {
		lines = max(lines, min(2, 1+usualHeadline/m.width))
	}
	return max(1, min(lines, mostLines, (m.height-1)/4))
}

func (m *model) headerHeight(t *tab) int {
	if m.height < minHeightForRule {
		return 1 + m.verdictHeight(t)
	}
	return 2 + m.verdictHeight(t)
}

func (m *model) paneSize(t *tab) panes.SizeMsg {
	return panes.SizeMsg{Width: max(m.width, 1), Height: max(m.height-m.headerHeight(t)-1, 1)}
}

func (m *model) bodyHeight() int { return m.paneSize(m.tab()).Height }
