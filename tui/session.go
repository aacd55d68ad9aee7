package tui

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/tui/internal/job"
)

// resume shows the session as it was left.
func (m *model) resume() {
	m.cursor = m.hub.store.Snapshot().Cursor
	m.syncSession() // there are no panes yet to have commands
	m.switchTo(m.indexOf(m.cursor.Entry))
}

// indexOf is the position of an entry's tab, or -1.
func (m *model) indexOf(id string) int {
	return slices.IndexFunc(m.tabs, func(t *tab) bool { return t.entry.ID == id })
}

// followSession takes in the next change to the session, from any screen or process.
func (m *model) followSession() tea.Cmd {
	changed := m.changed
	return func() tea.Msg {
		if _, open := <-changed; !open {
			return nil
		}
		return stepMsg(func() tea.Cmd { return tea.Batch(m.syncSession(), m.followSession()) })
	}
}

func (m *model) syncSession() tea.Cmd {
	session := m.hub.store.Snapshot()
	tabs := make(map[string]*tab, len(m.tabs))
	for _, t := range m.tabs {
		tabs[t.entry.ID] = t
	}
	for _, entry := range session.Entries {
		switch t := tabs[entry.ID]; {
		case t == nil:
			m.tabs = append(m.tabs, storedTab(entry))
		case !t.own && !t.entry.Created.Equal(entry.Created):
			m.replaceStored(t, entry)
		}
	}
	for _, warning := range session.Warnings {
		if !slices.Contains(m.warnings, warning) {
			m.complain(warning)
		}
	}
	m.warnings = session.Warnings
	if m.markWrites > 0 {
		return nil // the session is behind this screen
	}
	return m.setMarks(session.Marks)
}

func storedTab(entry sessions.Entry) *tab {
	f := entry.Finding
	t := &tab{entry: entry, recorded: true, task: task{request: f.Request}}
	t.request.Kind = f.Kind
	if f.OnlyTrouble() || isUnfinished(f) {
		t.stopped = f
	} else {
		t.result = &result{task: t.task, finding: f}
	}
	return t
}

// isUnfinished recognises the entry that holds the place of a run that was marked before it ended.
func isUnfinished(f *finding.Finding) bool {
	return f.Verdict == finding.Inconclusive && len(f.Figures) == 0 && len(f.Inputs) == 0 && len(f.Request.Inputs) > 0
}

// replaceStored shows the finding that someone else's rerun has put in a tab's place.
func (m *model) replaceStored(t *tab, entry sessions.Entry) {
	m.cursor = m.cursorNow()
	if t.pane != nil {
		t.closePane()
	}
	if t.following != nil {
		t.following.Cancel()
	}
	*t = *storedTab(entry)
	if t == m.tab() {
		m.say("This finding was rerun elsewhere; this is the new result.")
	}
}

// startRevival begins to make a stored finding browsable in full.
func (m *model) startRevival(t *tab) tea.Cmd {
	if t.own || t.result == nil || len(t.request.Inputs) == 0 {
		return nil
	}
	t.revival = m.hub.revive(t.entry)
	return m.watchRevival(t)
}

func (m *model) watchRevival(t *tab) tea.Cmd {
	watched := t.revival
	return watch(m.ctx, watched, t.revived.Version, func(now job.Status[revival]) tea.Cmd {
		if t.revival != watched {
			return nil
		}
		if t.revived = now; !now.Done {
			return m.watchRevival(t)
		}
		if now.State.inputs == nil || t.result.finding != t.entry.Finding {
			return nil
		}
		t.result.task, t.result.source = task{request: now.State.request, inputs: now.State.inputs}, now.State.source
		if t.own { // a rerun is under way, and cancelling it will come back to this
			return nil
		}
		t.task = t.result.task
		return t.send(panes.SourceMsg{Source: t.result.source})
	})
}

// cursorNow is where this screen is, with the places of the tabs that it never opened.
func (m *model) cursorNow() sessions.Cursor {
	cursor := sessions.Cursor{Panes: map[string]json.RawMessage{}}
	maps.Copy(cursor.Panes, m.hub.store.Snapshot().Cursor.Panes)
	maps.Copy(cursor.Panes, m.cursor.Panes)
	for _, t := range m.tabs {
		if t == m.tab() {
			cursor.Entry = t.entry.ID
		}
		if t.pane == nil {
			continue
		}
		if state := t.pane.State(); json.Valid(state) {
			cursor.Panes[t.entry.ID] = state
		}
	}
	return cursor
}

// noteCursor has the owner's cursor go out with the session's next write.
func (m *model) noteCursor() {
	if m.hub.role == owner && len(m.tabs) > 0 {
		_ = m.hub.store.SetCursor(m.cursorNow()) // it refuses only what is not JSON
	}
}

// record puts a tab's finding into the session.
func (m *model) record(t *tab, f *finding.Finding) tea.Cmd {
	t.recorded, t.grown = true, false
	store, id, inputs := m.hub.store, t.entry.ID, t.inputs
	if t.followed {
		inputs = nil // they are as they were before they grew
	}
	return m.write(func(ctx context.Context) error { return store.PutFinding(ctx, id, f, inputs) }, m.complainOf)
}

// write queues work on the session's file, and calls then with its outcome.
func (m *model) write(work func(context.Context) error, then func(error) tea.Cmd) tea.Cmd {
	m.noteCursor()
	hub := m.hub
	return m.await(hub.writes.Add(func() error { return work(hub.writeCtx) }), then)
}

// writeAside is write for long work, which notes should not have to wait for.
func (m *model) writeAside(work func(context.Context) error, then func(error) tea.Cmd) tea.Cmd {
	hub := m.hub
	return m.await(hub.writes.AddAside(func() error { return work(hub.writeCtx) }), then)
}

func (m *model) await(outcome <-chan error, then func(error) tea.Cmd) tea.Cmd {
	m.writes++
	return inBackground(func() error { return <-outcome }, func(err error) tea.Cmd {
		m.writes--
		next := then(err)
		if err != nil {
			m.leaving = leaving{} // let them read it
		}
		return tea.Batch(next, m.leaveIfReady())
	})
}

func (m *model) complainOf(err error) tea.Cmd {
	if err != nil {
		m.complain(err.Error())
	}
	return nil
}
