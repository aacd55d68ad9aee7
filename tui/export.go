package tui

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/sessions/report"
	"github.com/ulpscope/ulpscope/tui/internal/paths"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

// reportWidth is the width of an exported text report.
const reportWidth = 100

func (m *model) askToExport() tea.Cmd {
	if len(m.tabs)+len(m.marks) == 0 {
		return m.say("There is nothing to export yet. o opens files.")
	}
	prompt := &widget.Prompt{
		Label:     "Export report",
		Hint:      "Every tab and note, as .html, .md, .json, .xml (JUnit) or .txt",
		Complete:  paths.Complete,
		Suggested: true,
	}
	prompt.Submit = func(text string) (tea.Cmd, error) {
		name := strings.TrimSpace(text)
		if name == "" {
			return nil, errNoName
		}
		if _, err := report.FormatOf(name); err != nil {
			return nil, err
		}
		return m.confirmExport(name), nil
	}
	return m.ask(prompt.Open(m.defaultStem() + ".html"))
}

// confirmExport exports, asking first if a file would be replaced. The look
// goes through the queue, so that quitting straight away waits for it.
func (m *model) confirmExport(name string) tea.Cmd {
	exists := false
	return m.writeAside(func(context.Context) error {
		_, err := os.Lstat(paths.ExpandHome(name))
		exists = err == nil
		return nil
	}, func(error) tea.Cmd {
		if !exists {
			return m.export(name)
		}
		m.leaving = leaving{}
		return m.ask(widget.Confirm(name+" exists. Replace it?", "replace", func() tea.Cmd { return m.export(name) }))
	})
}

func (m *model) export(name string) tea.Cmd {
	m.say("Writing " + name + "…")
	session := m.sessionOf(m.tabs)
	session.Marks = m.marks // orphans too
	done := "Wrote " + name + "."
	if slices.ContainsFunc(m.tabs, func(t *tab) bool { return t.running }) {
		done += " It has the unfinished run as inconclusive."
	}
	hub := m.hub
	return m.writeAside(func(ctx context.Context) error {
		return hub.writeReports(ctx, session, paths.ExpandHome(name))
	}, func(err error) tea.Cmd {
		m.say(done)
		return m.complainOf(err)
	})
}

// writeReports flags the inputs that have changed, and overwrites none of the whole session's.
func (h *Hub) writeReports(ctx context.Context, session *sessions.Session, paths ...string) error {
	if len(paths) == 0 {
		return nil
	}
	if _, err := h.store.FlagInputs(ctx, session); err != nil {
		return err
	}
	var errs []error
	for _, path := range paths {
		errs = append(errs, report.WriteFile(path, session, report.Options{Width: reportWidth, Protected: h.store.InputPaths()}))
	}
	return errors.Join(errs...)
}

// sessionOf is what a report says of tabs: their findings as they stand on the screen.
func (m *model) sessionOf(tabs []*tab) *sessions.Session {
	recorded := map[string]sessions.Entry{}
	for _, entry := range m.hub.store.Snapshot().Entries {
		recorded[entry.ID] = entry
	}
	session := &sessions.Session{Warnings: m.warnings}
	for _, t := range tabs {
		// The session's own entry is preferred for the inputs' hashes, once it has caught up.
		entry, ok := recorded[t.entry.ID]
		if !ok || t.own && (t.running || t.grown || t.stopped != nil || m.writes > 0) {
			entry = sessions.NewEntry(t.current())
			entry.ID = t.entry.ID
		}
		session.Entries = append(session.Entries, entry)
		session.Marks = append(session.Marks, m.marksIn(t)...)
	}
	return session
}
