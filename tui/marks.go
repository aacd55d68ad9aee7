package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

func (m *model) marksIn(t *tab) []sessions.Mark {
	return slices.DeleteFunc(slices.Clone(m.marks), func(mark sessions.Mark) bool { return mark.Entry != t.entry.ID })
}

// setMarks replaces the marks on this screen, and tells the panes.
func (m *model) setMarks(marks []sessions.Mark) tea.Cmd {
	same := func(a, b sessions.Mark) bool {
		return a.ID == b.ID && a.Note == b.Note && a.Outdated == b.Outdated && a.Author == b.Author
	}
	looksSame := slices.EqualFunc(m.marks, marks, same)
	if m.marks = marks; looksSame {
		return nil
	}
	var cmds []tea.Cmd
	for _, t := range m.tabs {
		if t.pane != nil {
			cmds = append(cmds, t.send(panes.MarksMsg{Marks: m.marksIn(t)}))
		}
	}
	return tea.Batch(cmds...)
}

// markHere is this person's mark under the cursor, or else a new one for that place.
func (m *model) markHere() (mark sessions.Mark, exists bool) {
	t := m.tab()
	var here panes.Selection
	if pane := t.front(); pane != nil {
		here = pane.Selection()
	}
	for _, mark := range m.marksIn(t) {
		at := mark.Place
		if mark.Author == m.author && at.Input == here.Place.Input && at.Line == here.Place.Line && at.Column == here.Place.Column && at.Key == here.Place.Key {
			return mark, true
		}
	}
	return sessions.Mark{
		ID: sessions.NewID(), Entry: t.entry.ID, Place: here.Place, Evidence: quoteOf(here),
		Author: m.author, Created: time.Now().UTC(), Basis: t.basis(),
	}, false
}

// quoteOf is a selection's evidence. A place that is no line, and has none, quotes the text that would be copied.
func quoteOf(here panes.Selection) finding.Excerpt {
	const mostLines, width = 16, 72
	if here.Place.Key == "" || len(here.Evidence.Rows) > 0 {
		return here.Evidence
	}
	var quote finding.Excerpt
	text := strings.ReplaceAll(strings.TrimPrefix(here.Text, here.Place.Label+"\n"), "\t", "  ")
	for line := range strings.Lines(text) {
		parts := []string{strings.TrimSuffix(line, "\n")}
		if isTableRow := strings.Contains(line, "  "); !isTableRow {
			parts = widget.Wrap(parts[0], width)
		}
		for _, part := range parts[:min(len(parts), mostLines-len(quote.Rows))] {
			quote.Rows = append(quote.Rows, finding.ExcerptRow{Index: int64(len(quote.Rows)), Lines: []finding.Line{{Text: part}}})
		}
	}
	return quote
}

// basis is the run whose rows the tab shows.
func (t *tab) basis() *sessions.Basis {
	if t.running || t.result == nil {
		return sessions.BasisOf(t.current())
	}
	return sessions.BasisOf(t.result.finding)
}

// completeMarks tells the marks that were made during a run what that run has read.
func (m *model) completeMarks(t *tab, found *finding.Finding) tea.Cmd {
	var cmds []tea.Cmd
	for _, mark := range m.marksIn(t) {
		if mark.Basis != nil && len(mark.Basis.Inputs) == 0 && len(found.Inputs) > 0 {
			mark.Basis = &sessions.Basis{Options: mark.Basis.Options, Inputs: found.Inputs}
			cmds = append(cmds, m.putMark(mark))
		}
	}
	return tea.Batch(cmds...)
}

func (m *model) toggleMark() tea.Cmd {
	if m.tab() == nil {
		return nil
	}
	mark, exists := m.markHere()
	if exists {
		return m.askToRemove(mark)
	}
	m.say("Marked " + placeName(mark.Place) + ". a adds a note; ' lists the marks.")
	return m.putMark(mark)
}

func (m *model) annotate() tea.Cmd {
	if m.tab() == nil {
		return nil
	}
	mark, _ := m.markHere()
	return m.askForNote(mark)
}

func (m *model) askForNote(mark sessions.Mark) tea.Cmd {
	prompt := &widget.Prompt{Label: "Note on " + placeName(mark.Place), Rescue: true}
	shown, existed := "", m.markIndex(mark.ID) >= 0
	prompt.Submit = func(text string) (tea.Cmd, error) {
		if existed && text == shown { // the prompt flattens a note of several lines
			return nil, nil
		}
		mark.Note, mark.Author = strings.TrimSpace(text), m.author
		m.say("Noted on " + placeName(mark.Place) + ".")
		if existed {
			return m.reviseMark(mark), nil
		}
		return m.putMark(mark), nil
	}
	shown = prompt.Open(mark.Note).Text()
	return m.ask(prompt)
}

// askToRemove removes a mark, asking first if a note would go with it.
func (m *model) askToRemove(mark sessions.Mark) tea.Cmd {
	remove := func() tea.Cmd {
		m.say("Removed the mark on " + placeName(mark.Place) + ".")
		store := m.hub.store
		marks := slices.DeleteFunc(slices.Clone(m.marks), func(other sessions.Mark) bool { return other.ID == mark.ID })
		return m.writeMarks(marks, func(ctx context.Context) error { return store.RemoveMark(ctx, mark.ID) })
	}
	if mark.Note == "" {
		return remove()
	}
	return m.ask(widget.Confirm("Remove this mark and its note, “"+widget.Cut(finding.Visible(mark.Note), 100)+"”?", "remove", remove))
}

func (m *model) putMark(mark sessions.Mark) tea.Cmd {
	var placeHolder tea.Cmd
	if at := m.indexOf(mark.Entry); at >= 0 && !m.tabs[at].recorded {
		placeHolder = m.record(m.tabs[at], m.tabs[at].current()) // so that the mark is never an orphan
	} else if at >= 0 {
		placeHolder = m.recordGrowth(m.tabs[at])
	}
	if at := m.indexOf(mark.Entry); at >= 0 && m.tabs[at].following != nil && m.markIndex(mark.ID) < 0 {
		mark.Basis = m.tabs[at].basis() // the inputs may have grown while its note was typed
	}
	marks := slices.Clone(m.marks)
	if at := m.markIndex(mark.ID); at >= 0 {
		marks[at] = mark
	} else {
		marks = append(marks, mark)
	}
	store := m.hub.store
	return tea.Batch(placeHolder, m.writeMarks(marks, func(ctx context.Context) error { return store.PutMark(ctx, mark) }))
}

// reviseMark replaces a mark's note. If someone else has done so meanwhile, both notes stay.
func (m *model) reviseMark(mark sessions.Mark) tea.Cmd {
	store, old, marks := m.hub.store, mark.ID, slices.Clone(m.marks)
	mark.ID = sessions.NewID()
	if at := m.markIndex(old); at >= 0 {
		marks[at] = mark
	} else {
		marks = append(marks, mark)
		m.say("Someone else changed this mark meanwhile, so yours is kept as a new one. ' lists the marks.")
	}
	return m.writeMarks(marks, func(ctx context.Context) error { return store.ReviseMark(ctx, old, mark) })
}

// markIndex is the position of a mark on this screen, or -1.
func (m *model) markIndex(id string) int {
	return slices.IndexFunc(m.marks, func(mark sessions.Mark) bool { return mark.ID == id })
}

// writeMarks shows marks at once, while work makes the session agree.
func (m *model) writeMarks(marks []sessions.Mark, work func(context.Context) error) tea.Cmd {
	m.markWrites++
	return tea.Batch(m.setMarks(marks), m.write(work, func(err error) tea.Cmd {
		m.markWrites--
		return tea.Batch(m.syncSession(), m.complainOf(err))
	}))
}

// placeName is a place as people say it: "Temp, line 41".
func placeName(place finding.Place) string {
	if place.Line == 0 {
		return cmp.Or(place.Label, "the whole finding")
	}
	name := "line " + finding.Count(place.Line)
	if place.Input != 0 {
		name += " of " + finding.SideName(place.Input)
	}
	if place.Label != "" {
		return place.Label + ", " + name
	}
	return name
}

// copy puts the selection, or else the headline, on the terminal's clipboard.
func (m *model) copy() tea.Cmd {
	t := m.tab()
	if t == nil {
		return nil
	}
	text := t.current().Headline
	if pane := t.front(); pane != nil {
		text = cmp.Or(pane.Selection().Text, text)
	}
	// What is pasted into a shell must be as harmless as what is shown.
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = finding.Visible(line)
	}
	if len(lines) > 1 {
		m.say(fmt.Sprintf("Copied %s.", finding.Plural(int64(len(lines)), "line")))
	} else {
		m.say("Copied " + widget.Cut(lines[0], m.width-10))
	}
	return tea.SetClipboard(strings.Join(lines, "\n"))
}
