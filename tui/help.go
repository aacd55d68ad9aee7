package tui

import (
	"slices"

	"charm.land/bubbles/v2/key"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/theme"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

// helpColumn is the least width of a column of help, its margin included.
const helpColumn = 38

// help lists the pane's keys and then the workbench's, in as many columns as fit.
func (m *model) help() []string {
	var groups []panes.KeyGroup
	if pane := m.front(); pane != nil {
		groups = pane.Help().Groups
	} else if m.home != nil && len(m.tabs) == 0 {
		groups = []panes.KeyGroup{m.home.help()}
	}
	count := max(1, min(m.width/helpColumn, 4))
	width := min(m.width/count, helpColumn+14)
	// Each group goes under the shortest column, which keeps the pane's at the top.
	columns := make([][]string, count)
	for _, group := range slices.Concat(groups, m.keys.groups()) {
		block := m.helpBlock(group, width-1)
		shortest := 0
		for i, column := range columns {
			if len(column) < len(columns[shortest]) {
				shortest = i
			}
		}
		if len(columns[shortest]) > 0 && block != nil {
			columns[shortest] = append(columns[shortest], "")
		}
		columns[shortest] = append(columns[shortest], block...)
	}
	var lines []string
	for i, column := range columns {
		for row, text := range column {
			if row == len(lines) {
				lines = append(lines, "")
			}
			lines[row] = widget.Pad(lines[row], i*width) + text
		}
	}
	return lines
}

func (m *model) helpBlock(group panes.KeyGroup, width int) []string {
	bindings := slices.DeleteFunc(slices.Clone(group.Bindings), func(b key.Binding) bool { return !b.Enabled() })
	if len(bindings) == 0 {
		return nil
	}
	keyWidth := 0
	for _, binding := range bindings {
		keyWidth = max(keyWidth, widget.Width(binding.Help().Key))
	}
	lines := []string{" " + m.theme.Strong.Render(widget.Cut(finding.Visible(group.Title), width-1))}
	for _, binding := range bindings {
		lead := "  " + widget.Pad(m.theme.Key.Render(binding.Help().Key), min(keyWidth, width/2)) + "  "
		lines = append(lines, widget.Hang(lead, binding.Help().Desc, m.theme.Status(finding.Neutral), width)...)
	}
	return lines
}

func (k keys) groups() []panes.KeyGroup {
	// The help screen has room to say more than the footer.
	say := func(binding key.Binding, meaning string) key.Binding {
		binding.SetHelp(binding.Help().Key, meaning)
		return binding
	}
	return []panes.KeyGroup{
		{Title: "Keep and share", Bindings: []key.Binding{
			say(k.mark, "mark this place, or unmark it"), say(k.annotate, "write a note here"), say(k.marks, "list the marks and notes"),
			say(k.copy, "copy what is under the cursor"), say(k.save, "save the session"), say(k.export, "export a report"),
		}},
		{Title: "Tabs and runs", Bindings: []key.Binding{
			panes.Legend("[ ]", "previous, next tab"), k.tabNumber, say(k.tabs, "list the tabs"), say(k.details, "inputs, command and warnings"),
			say(k.open, "open files in a new tab"), say(k.start, "start screen and file picker"), say(k.form, "verify a model on two backends"),
			say(k.anotherWay, "diff, trajectory or parity"), say(k.rerun, "rerun on the files as they are"), say(k.watch, "rerun whenever they change"), k.cancel,
		}},
		{Title: "Terminal", Bindings: []key.Binding{say(k.mouse, "mouse off, to select text"), k.redraw, k.suspend, k.quit}},
		{Title: "Verdicts", Bindings: []key.Binding{
			panes.Legend(theme.PassGlyph+" "+theme.FailGlyph, "pass, fail"),
			panes.Legend(theme.InconclusiveGlyph+" "+theme.TroubleGlyph, "inconclusive, trouble"),
			panes.Legend(theme.FoldGlyph, "running"),
		}},
	}
}
