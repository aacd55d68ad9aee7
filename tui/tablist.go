package tui

import (
	"fmt"
	"strconv"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

// tabList is the overlay of all the tabs with their headlines, for sessions of many findings.
type tabList struct {
	m                    *model
	picker               widget.Picker
	open, next, previous key.Binding
}

func newTabList(m *model) *tabList {
	return &tabList{
		m:        m,
		picker:   widget.Picker{Cursor: m.active},
		open:     panes.Bind("⏎", "open", "enter"),
		next:     panes.Bind("e", "next that didn't pass", "e"),
		previous: panes.Bind("E", "previous", "E"),
	}
}

func (l *tabList) title() string {
	counts, running := map[int]int64{}, int64(0)
	for _, t := range l.m.tabs {
		if t.running {
			running++
		} else {
			counts[t.current().Verdict.ExitStatus()]++
		}
	}
	title, separator := "Tabs", ": "
	for _, verdict := range []finding.Verdict{finding.Trouble, finding.Fail, finding.Inconclusive, finding.Pass} {
		if count := counts[verdict.ExitStatus()]; count > 0 {
			title, separator = title+separator+finding.Count(count)+" "+string(verdict), ", "
		}
	}
	if running > 0 {
		title += separator + finding.Count(running) + " running"
	}
	return title
}

func (l *tabList) hints() []key.Binding { return []key.Binding{l.open, l.next, l.previous} }

func (l *tabList) update(msg tea.Msg) tea.Cmd {
	clicked := l.picker.Update(msg, len(l.m.tabs), l.m.bodyHeight())
	switch pressed, _ := msg.(tea.KeyPressMsg); {
	case clicked || key.Matches(pressed, l.open):
		l.m.switchTo(l.picker.Cursor)
	case key.Matches(pressed, l.next):
		return l.seek(1)
	case key.Matches(pressed, l.previous):
		return l.seek(-1)
	}
	return nil
}

func (l *tabList) seek(step int) tea.Cmd {
	for i := l.picker.Cursor + step; i >= 0 && i < len(l.m.tabs); i += step {
		if l.m.tabs[i].current().Verdict != finding.Pass {
			l.picker.Cursor = i
			return nil
		}
	}
	return l.m.say("No more that way.")
}

func (l *tabList) view() []string {
	m := l.m
	name := func(t *tab) string { return m.title(t) + " " + m.theme.Muted.Render(t.subject()) }
	nameWidth := 0
	for _, t := range m.tabs {
		nameWidth = max(nameWidth, widget.Width(m.title(t))+1+widget.Width(t.subject()))
	}
	nameWidth = min(nameWidth, max(m.width*2/5, 10))
	return l.picker.View(m.theme, len(m.tabs), m.bodyHeight(), func(i int) string {
		t := m.tabs[i]
		text := headline(t.current())
		if t.running {
			text = "Running…"
		}
		number := m.theme.Muted.Render(fmt.Sprintf("%*d", len(strconv.Itoa(len(m.tabs))), i+1))
		return widget.Cut(number+" "+m.glyph(t)+" "+widget.Pad(name(t), nameWidth)+"  "+finding.Visible(text), m.width-4)
	})
}
