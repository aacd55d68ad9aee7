package tui

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	"charm.land/lipgloss/v2"

	"github.com/ulpscope/ulpscope/panes/theme"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

// foot is the bottom of the screen: a dialog, a notice, or the key hints.
func (m *model) foot() []string {
	const mostNoticeLines = 4
	var lines []string
	switch {
	case len(m.dialogs) > 0:
		lines = m.dialogs[0].View(m.theme, m.width, max(m.height-1, 1))
	case m.leaving.waiting && m.writes > 0:
		lines = []string{" Finishing the writes before quitting…  " + m.theme.Key.Render("^c") + m.theme.Muted.Render(" give up")}
	case m.notice.Text != "":
		lead, style := " ", lipgloss.NewStyle()
		if m.notice.Problem {
			lead, style = " "+m.theme.Trouble.Render(theme.TroubleGlyph)+" ", m.theme.Fail
		}
		lines = widget.Head(widget.Hang(lead, m.notice.Text, style, m.width-1), max(1, min(mostNoticeLines, m.height-2)), m.width)
	default:
		return []string{m.hints()}
	}
	return m.ruledOff(lines)
}

// ruledOff sets off the lines that cover some of the pane. A dialog's one line
// of explanation goes into the rule, so that the cursor's values stay in sight.
func (m *model) ruledOff(lines []string) []string {
	switch {
	case len(lines) == 1 || len(lines)+minHeightForRule > m.height:
		return lines
	case len(lines) == 2 && len(m.dialogs) > 0 && widget.Width(lines[0])+4 <= m.width:
		return []string{widget.Rule(m.theme, strings.TrimPrefix(lines[0], " "), m.width), lines[1]}
	default:
		return append([]string{widget.Rule(m.theme, "", m.width)}, lines...)
	}
}

// hints lists the keys that fit. The way to help, or out of an overlay, always does.
func (m *model) hints() string {
	k := m.keys
	var first []key.Binding
	last := []key.Binding{k.help}
	switch t := m.tab(); {
	case m.atStart():
		first, last = m.overlay.hints(), append(last, k.quit)
	case m.overlay != nil:
		first, last = m.overlay.hints(), []key.Binding{k.back}
	case t == nil:
		first = []key.Binding{k.open, k.quit}
	case t.front() == nil:
		first = []key.Binding{k.rerun, k.open, k.quit}
	default:
		if m.width >= 60 {
			last = append(last, k.quit)
		}
		first = m.paneHints(t.pane.Help().Hints, m.width-widget.HintsWidth(last)-4)
	}
	right := widget.Hints(m.theme, last, m.width-2) + " "
	return widget.Spread(" "+widget.Hints(m.theme, first, m.width-widget.Width(right)-3), right, m.width)
}

// paneHints is the pane's hints and then the workbench's. Where they don't all
// fit, each side gives up its last ones, and the pane keeps its first few.
func (m *model) paneHints(pane []key.Binding, room int) []key.Binding {
	const paneKeeps, ownKeeps = 4, 2
	disabled := func(b key.Binding) bool { return !b.Enabled() }
	k := m.keys
	k.tabs.SetEnabled(len(m.tabs) > 1)
	next, hasNext := m.nextWay(m.tab())
	k.anotherWay.SetHelp("C", strings.ToLower(next.Title))
	k.anotherWay.SetEnabled(hasNext && m.hub.role == owner)
	pane = slices.DeleteFunc(slices.Clone(pane), disabled)
	own := []key.Binding{k.mark, k.anotherWay, k.save, k.export, k.annotate}
	if len(m.marks) > 0 { // marking has been found, and what to do with the marks comes next
		own = []key.Binding{k.export, k.anotherWay, k.save, k.mark, k.annotate}
	}
	own = slices.DeleteFunc(append(own, k.copy, k.tabs, k.details), disabled)
	for width := widget.HintsWidth(slices.Concat(pane, own)); len(own) > 0 && width > room; {
		giver := &own
		if len(pane) > paneKeeps && len(own) <= max(ownKeeps, len(pane)-paneKeeps) {
			giver = &pane
		}
		last := len(*giver) - 1
		width -= widget.HintsWidth((*giver)[last:]) + len("  ")
		*giver = (*giver)[:last]
	}
	return append(pane, own...)
}
