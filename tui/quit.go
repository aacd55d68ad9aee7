package tui

import (
	tea "charm.land/bubbletea/v2"
	"context"

	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

// leaving is the state of a wish to quit.
type leaving struct {
	// waiting is set until the writes under way have ended.
	waiting bool
	// next is the session to open afterwards, if any.
	next string
	// discard drops the unsaved notes, where they would otherwise be kept for recovery.
	discard bool
	// pastRules is set once the question about unsaved rules has been answered.
	pastRules bool
}

// quit closes the overlay if there is one, and otherwise the workbench.
func (m *model) quit() tea.Cmd {
	if m.overlay != nil && !m.atStart() {
		m.overlay = nil
		return nil
	}
	return m.leave("")
}

func (m *model) leave(next string) tea.Cmd {
	if m.hub.role != owner {
		return tea.Quit // the hub finishes a guest's writes
	}
	m.leaving = leaving{waiting: true, next: next}
	return m.leaveIfReady()
}

// leaveIfReady quits once nothing is being written, asking first if rules or notes are unsaved.
func (m *model) leaveIfReady() tea.Cmd {
	if !m.leaving.waiting || m.writes > 0 {
		return nil
	}
	next := m.leaving.next
	if rules := m.unsavedRules(); rules != nil && !m.leaving.pastRules {
		m.leaving = leaving{}
		return m.askAboutRules(rules, next)
	}
	if !m.hub.store.Unsaved() {
		return tea.Quit
	}
	m.leaving = leaving{}
	quit := func(discard bool) tea.Cmd {
		m.leaving = leaving{next: next, discard: discard}
		return tea.Quit
	}
	store := m.hub.store
	keep := func() tea.Cmd {
		return m.write(func(context.Context) error { return store.KeepNotes() }, func(err error) tea.Cmd {
			if err != nil {
				return m.complain("Still open: " + err.Error())
			}
			return quit(false)
		})
	}
	return m.ask(&widget.Question{Text: "Your marks and notes are not saved.", Answers: []widget.Answer{
		{Key: panes.Bind("s", "save", "s"), Do: func() tea.Cmd { return m.askToSave(func() tea.Cmd { return m.leavePastRules(next) }) }},
		{Key: panes.Bind("k", "keep for recovery", "k", "ctrl+c"), Do: keep},
		{Key: panes.Bind("d", "discard", "d"), Do: func() tea.Cmd { return quit(true) }},
		{Key: panes.Bind("Esc", "stay", "esc")},
	}})
}

// Leave saves a note that was being typed when the screen was lost. It is
// called once the model's program has ended.
func (m *model) Leave() {
	for _, dialog := range m.dialogs {
		if prompt, ok := dialog.(*widget.Prompt); ok && prompt.Rescue && prompt.Text() != "" {
			_, _ = prompt.Submit(prompt.Text()) // the write is queued by now; its command would only report
		}
	}
}
