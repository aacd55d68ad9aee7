package tui

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions"
)

// judged are the tabs that the exit status and the reports are about.
func (m *model) judged() []*tab {
	if m.options.resumes() {
		return m.tabs
	}
	return slices.DeleteFunc(slices.Clone(m.tabs), func(t *tab) bool { return t.entry.Finding != nil })
}

func (m *model) verdicts() []finding.Verdict {
	var all []finding.Verdict
	for _, t := range m.judged() {
		if !t.demo {
			all = append(all, t.current().Verdict)
		}
	}
	if m.options.resumes() && len(m.warnings) > 0 { // what was lost may have been a failure
		all = append(all, finding.Inconclusive)
	}
	return all
}

// finish writes what is still to be written, however the screen ended.
func (m *model) finish() error {
	store := m.hub.store
	m.Leave()
	m.recordGrowth(m.tabs...)
	for _, t := range m.tabs {
		if !t.recorded && m.options.Session != "" && !m.options.resumes() {
			m.record(t, t.current()) // a job that didn't finish must not go missing from the session
		}
	}
	m.noteCursor()
	m.hub.stop()
	m.hub.finishWrites()

	session := m.sessionOf(m.judged())
	errs := []error{m.hub.writeReports(context.Background(), session, m.options.Reports...)}
	if m.options.Session != "" && !m.options.resumes() {
		errs = append(errs, m.checkSaved())
	}
	if m.leaving.discard {
		errs = append(errs, store.Discard())
	}
	sessions.Remember(store.Path())
	closeErr := m.hub.Close()
	m.sayLast(closeErr == nil)
	return errors.Join(append(errs, closeErr)...)
}

// checkSaved makes sure that a session that was asked for on the command line has been written.
func (m *model) checkSaved() error {
	ctx, cancel := context.WithTimeout(context.Background(), writePatience)
	defer cancel()
	return m.hub.store.SaveAs(ctx, cmp.Or(m.hub.store.Path(), m.options.Session))
}

// sayLast leaves on the terminal what must not vanish with the screen. After a
// hang-up nobody reads it, and the next start points to the notes again.
func (m *model) sayLast(notesKept bool) {
	var text strings.Builder
	for _, t := range m.tabs {
		if f := t.current(); t.own && f.Verdict == finding.Trouble {
			text.WriteString("ulpscope: " + finding.Visible(f.Headline) + "\n")
		}
	}
	if path := m.hub.store.RecoveryPath(); notesKept && path != "" && m.hub.store.Unsaved() {
		text.WriteString("Your unsaved notes are kept. To get them back:\n  ulpscope " + finding.Visible(finding.ShellQuote(path)) + "\n")
	}
	_, _ = io.WriteString(m.options.Stderr, text.String())
}
