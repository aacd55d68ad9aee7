package tui

import (
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/theme"
	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

// status goes under the headline, where the pane shows anything but a fresh, whole result.
func (m *model) status(t *tab) []string {
	const mostLines = 2
	text, warn := m.statusText(t)
	if text == "" {
		return nil
	}
	lead, style := "   ", m.theme.Muted
	if warn {
		lead, style = " "+m.theme.Inconclusive.Bold(true).Render(theme.TroubleGlyph)+" ", m.theme.Inconclusive
	}
	return widget.Head(widget.Hang(lead, text, style, m.width-1), mostLines, m.width)
}

func (m *model) statusText(t *tab) (text string, warn bool) {
	switch {
	case t.running:
		return "", false
	case t.watch.changing && t.following == nil:
		return "The inputs are changing. The rerun comes when they have settled.", true
	case t.stopped != nil && t.result != nil:
		return "Below is the earlier result, which may be out of date.", true
	case t.stopped != nil && t.front() != nil:
		return "r runs it again.", false
	case t.own || t.revival == nil:
		return "", false
	}
	changed := func(c sessions.InputCheck) bool { return c.State == sessions.Changed || replaced(c) }
	return m.storedStatus(t), t.revived.Err != nil || slices.ContainsFunc(t.revived.State.checks, changed)
}

// replaced reports that an embedded copy stands in for a file that has changed.
func replaced(c sessions.InputCheck) bool { return c.State == sessions.Embedded && c.Path != "" }

// storedStatus says how much of a stored finding's inputs can be browsed.
func (m *model) storedStatus(t *tab) string {
	state := t.revived.State
	switch {
	case !t.revived.Done && state.checks == nil:
		return "Stored evidence; checking the inputs…"
	case !t.revived.Done:
		return "Stored evidence; reading the inputs" + strings.Replace(afterProgress(state.progress), " at", ",", 1) + "…"
	case t.inputs == nil:
		return "Stored evidence only: " + m.whyStored(t) + "."
	}
	var embedded, elsewhere []string
	for _, check := range state.checks {
		if replaced(check) {
			return check.String() + "."
		}
		if check.State == sessions.Embedded {
			embedded = append(embedded, check.Input.Name)
		} else if check.Elsewhere() {
			elsewhere = append(elsewhere, check.Path)
		}
	}
	if embedded == nil && elsewhere != nil {
		return "From the session. The inputs are unchanged, and read from " + foldersOf(elsewhere) + "."
	}
	if embedded == nil {
		return "From the session. The inputs are unchanged, and shown in full."
	}
	if len(embedded) > mostNamed {
		embedded = []string{finding.Plural(int64(len(embedded)), "input")}
	}
	return "From the session's copy of " + strings.Join(embedded, " and ") + "."
}

// whyStored says why a tab has only stored evidence.
func (m *model) whyStored(t *tab) string {
	checks := t.revived.State.checks
	switch {
	case t.revived.Err != nil:
		return t.revived.Err.Error()
	case checks.Intact():
		return "opening a session doesn't run this analysis"
	case m.hub.role != owner:
		return "the session doesn't embed its inputs"
	}
	var reasons []string
	// A change comes first, since there may be room for one reason only.
	for _, check := range checks {
		if check.State == sessions.Changed {
			reasons = slices.Insert(reasons, 0, check.String())
		} else if !(sessions.InputChecks{check}).Intact() {
			reasons = append(reasons, check.String())
		}
	}
	if more := len(reasons) - 1; more >= mostNamed {
		return reasons[0] + ", and " + finding.Plural(int64(more), "more input") + " can't be shown"
	}
	return strings.Join(reasons, "; ")
}
