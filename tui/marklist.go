package tui

import (
	"slices"
	"strconv"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/theme"
	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

// markList is the overlay of all the session's marks, with the chosen one in full below.
type markList struct {
	m      *model
	picker widget.Picker
	// chosen is the ID of the mark under the cursor, which stays on it when others come and go.
	chosen             string
	goTo, edit, remove key.Binding
}

func newMarkList(m *model) *markList {
	l := &markList{
		m:      m,
		goTo:   panes.Bind("⏎", "go there", "enter"),
		edit:   panes.Bind("a", "edit the note", "a"),
		remove: panes.Bind("d", "delete", "d", "delete"),
	}
	l.edit.SetEnabled(m.hub.role != reader)
	l.remove.SetEnabled(m.hub.role != reader)
	return l
}

func (l *markList) title() string { return "Marks" }

func (l *markList) hints() []key.Binding {
	if len(l.m.marks) == 0 {
		return nil
	}
	return []key.Binding{l.goTo, l.edit, l.remove}
}

// rows is the height of the list, which leaves the rest to the chosen mark.
func (l *markList) rows() int {
	height := l.m.bodyHeight()
	if height < 10 {
		return height
	}
	return min(len(l.m.marks), height/2)
}

func (l *markList) follow() {
	if at := l.m.markIndex(l.chosen); at >= 0 {
		l.picker.Cursor = at
	}
}

func (l *markList) update(msg tea.Msg) tea.Cmd {
	m := l.m
	if len(m.marks) == 0 {
		return nil
	}
	l.follow()
	clicked := l.picker.Update(msg, len(m.marks), l.rows())
	mark := m.marks[l.picker.Cursor]
	l.chosen = mark.ID
	pressed, _ := msg.(tea.KeyPressMsg)
	switch {
	case clicked || key.Matches(pressed, l.goTo):
		return m.goTo(mark)
	case !key.Matches(pressed, l.edit, l.remove):
		return nil
	case m.hub.role != owner && mark.Author != m.author:
		return m.say("Guests can change only their own marks.")
	case key.Matches(pressed, l.edit):
		return m.askForNote(mark)
	default:
		return m.askToRemove(mark)
	}
}

func (m *model) goTo(mark sessions.Mark) tea.Cmd {
	at := m.indexOf(mark.Entry)
	if at < 0 {
		return m.say("This mark's finding is no longer in the session.")
	}
	m.switchTo(at)
	shown := m.arrange()
	if mark.Place == (finding.Place{}) {
		return shown
	}
	return tea.Batch(shown, m.tab().send(panes.GoToMsg{Place: mark.Place}))
}

func (l *markList) view() []string {
	m := l.m
	if len(m.marks) == 0 {
		text := "There are no marks yet."
		if m.keys.mark.Enabled() {
			text += " m marks the place under the cursor, and a writes a note on it."
		}
		return widget.Hang(" ", text, m.theme.Muted, m.width-1)
	}
	placeWidth, noteWidth := 0, 0
	for _, mark := range m.marks {
		placeWidth, noteWidth = max(placeWidth, widget.Width(placeName(mark.Place))), max(noteWidth, widget.Width(mark.Note))
	}
	l.follow()
	lines := l.picker.View(m.theme, len(m.marks), l.rows(), func(i int) string {
		return l.row(m.marks[i], min(placeWidth, max(m.width/3, 12, m.width*2/3-noteWidth)))
	})
	l.chosen = m.marks[l.picker.Cursor].ID
	return append(lines, l.inFull(m.marks[l.picker.Cursor])...)
}

func (l *markList) row(mark sessions.Mark, placeWidth int) string {
	m := l.m
	row := ""
	if len(m.tabs) > 1 {
		number := "-"
		if at := m.indexOf(mark.Entry); at >= 0 {
			number = strconv.Itoa(at + 1)
		}
		row = m.theme.Muted.Render(widget.Pad("tab "+number, 6+len(strconv.Itoa(len(m.tabs)))))
	}
	row += widget.Pad(finding.Visible(placeName(mark.Place)), placeWidth) + "  "
	if mark.Author != m.author && mark.Author != "" {
		row += m.theme.Muted.Render(widget.Cut(finding.Visible(mark.Author), 16)) + "  "
	}
	if mark.Outdated != "" {
		row += m.theme.Inconclusive.Render("earlier run") + "  "
	}
	return widget.Cut(row+m.theme.Mark.Render(finding.Visible(mark.Note)), m.width-4)
}

// inFull shows a mark's whole note, and the lines that it quotes.
func (l *markList) inFull(mark sessions.Mark) []string {
	m := l.m
	byline := mark.Created.Local().Format(timeLayout)
	if mark.Author != "" {
		byline = mark.Author + ", " + byline
	}
	label := m.theme.Strong.Render(finding.Visible(placeName(mark.Place))) + m.theme.Muted.Render(" · "+finding.Visible(byline))
	lines := []string{"", widget.Rule(m.theme, label, m.width)}
	if mark.Outdated != "" {
		lines = append(lines, widget.Hang(" ", "This mark and its lines are "+mark.Outdated+".", m.theme.Inconclusive, m.width-1)...)
	}
	if mark.Note != "" {
		lines = append(append(lines, widget.Hang(" ", mark.Note, m.theme.Mark, m.width-1)...), "")
	}
	for _, row := range mark.Evidence.Rows {
		at := slices.IndexFunc(row.Lines, func(line finding.Line) bool {
			return line.Input == mark.Place.Input && line.Number == mark.Place.Line
		})
		if at < 0 && (mark.Place.Key == "" || len(row.Lines) == 0) {
			continue
		}
		at = max(at, 0)
		// The marked span's partner on another side is the one in the same position.
		span := slices.IndexFunc(row.Lines[at].Spans, func(s finding.Span) bool { return s.Column == mark.Place.Column })
		for _, line := range row.Lines {
			lead := m.theme.Muted.Render(" "+finding.SideName(line.Input)+" "+finding.Count(line.Number)) + "  "
			if line.Number == 0 {
				lead = " "
			}
			lines = append(lines, widget.Cut(lead+l.quote(line, span, m.width-widget.Width(lead)), m.width))
		}
	}
	return lines
}

// quote shows a line with one of its spans picked out, and shifted into view.
func (l *markList) quote(line finding.Line, span, width int) string {
	if span < 0 || span >= len(line.Spans) {
		return finding.Visible(line.Text)
	}
	s := line.Spans[span]
	if s.Start < 0 || s.End < s.Start || s.End > len(line.Text) {
		return finding.Visible(line.Text)
	}
	before, marked := finding.Visible(line.Text[:s.Start]), finding.Visible(line.Text[s.Start:s.End])
	if excess := widget.Width(before) - width/2; excess > 0 && widget.Width(line.Text) > width {
		before = ansi.TruncateLeft(before, excess, theme.Ellipsis)
	}
	return before + l.m.theme.Status(s.Status).Bold(true).Underline(true).Render(marked) + finding.Visible(line.Text[s.End:])
}
