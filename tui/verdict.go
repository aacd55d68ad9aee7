package tui

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/theme"
	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

// glyph is a tab's styled symbol: its verdict, or that it is running.
func (m *model) glyph(t *tab) string {
	if t.running {
		return m.theme.Accent.Render(theme.FoldGlyph)
	}
	verdict := t.current().Verdict
	return m.theme.Verdict(verdict).Bold(true).Render(theme.Glyph(verdict))
}

func (m *model) verdict(t *tab) []string {
	switch {
	case t == nil && m.hub.role == owner:
		return []string{" Nothing is open. Press o and name two files to compare."}
	case t == nil:
		return []string{" This session has no findings yet."}
	}
	return widget.Head(m.wrappedVerdict(t), m.verdictHeight(t), m.width)
}

func (m *model) wrappedVerdict(t *tab) []string {
	lead := " " + m.glyph(t) + " "
	if t.running {
		return []string{widget.Cut(lead+m.progressLine(t.progress), m.width)}
	}
	return widget.Hang(lead, headline(t.current()), lipgloss.NewStyle(), m.width-1)
}

// headline names trouble as such, since its sentence is an error's.
func headline(f *finding.Finding) string {
	if f.Verdict == finding.Trouble {
		return "Trouble: " + f.Headline
	}
	return f.Headline
}

// progressLine has no spinner or clock, so that a stalled pipe sends nothing.
func (m *model) progressLine(p engine.Progress) string {
	const barWidth, roomForBar = 24, 70
	line := "Running"
	switch {
	case p.Total > 0:
		share := shareDone(p)
		if filled := int(share * barWidth); m.width >= roomForBar {
			line += "  " + m.theme.Accent.Render(strings.Repeat("━", filled)) + m.theme.Rule.Render(strings.Repeat("─", barWidth-filled))
		}
		line += fmt.Sprintf(" %3d%% of %s", int(share*100), byteSize(p.Total))
	case p.Done > 0:
		line += "  " + byteSize(p.Done) + " so far"
	}
	return line + "   " + m.theme.Key.Render("^c") + m.theme.Muted.Render(" cancel")
}

func shareDone(p engine.Progress) float64 { return max(0, min(1, float64(p.Done)/float64(p.Total))) }

// afterProgress is " at 42%", " after 1.2 GB" or empty.
func afterProgress(p engine.Progress) string {
	switch {
	case p.Total > 0:
		return fmt.Sprintf(" at %d%%", int(shareDone(p)*100))
	case p.Done > 0:
		return " after " + byteSize(p.Done)
	default:
		return ""
	}
}

func byteSize(bytes int64) string {
	if bytes < 1000 {
		return finding.Plural(bytes, "byte")
	}
	size, units := float64(bytes)/1000, []string{"kB", "MB", "GB", "TB"}
	for ; size >= 999.5 && len(units) > 1; units = units[1:] {
		size /= 1000
	}
	return finding.Short(size, 3) + " " + units[0]
}

// status labels the rule: with the overlay's name, or with what the pane is not showing.
func (m *model) status() string {
	t := m.tab()
	switch {
	case m.overlay != nil:
		return m.theme.Strong.Render(m.overlay.title())
	case t == nil || t.running:
		return ""
	case t.stopped != nil && t.result != nil:
		return m.theme.Inconclusive.Render("The earlier result, which may be out of date")
	case t.stopped != nil && t.front() != nil:
		return m.theme.Muted.Render("What was read before cancelling; r runs it again")
	case t.own || t.revival == nil:
		return ""
	}
	text, style := finding.Visible(m.storedStatus(t)), m.theme.Muted
	changed := func(c sessions.InputCheck) bool {
		return c.State == sessions.Changed || c.State == sessions.Embedded && c.Path != ""
	}
	if t.revived.Err != nil || slices.ContainsFunc(t.revived.State.checks, changed) {
		text, style = theme.TroubleGlyph+" "+text, m.theme.Inconclusive
	}
	if text == "" {
		return ""
	}
	return style.Render(text)
}

// storedStatus says how much of a stored finding's inputs can be browsed.
func (m *model) storedStatus(t *tab) string {
	state := t.revived.State
	switch {
	case !t.revived.Done && state.checks == nil:
		return "Stored evidence; checking the inputs…"
	case !t.revived.Done:
		return "Stored evidence; reading the inputs" + strings.Replace(afterProgress(state.progress), " at", ",", 1) + "…"
	case t.inputs == nil:
		return "Stored evidence only: " + m.whyStored(t)
	}
	var embedded []string
	for _, check := range state.checks {
		if check.State == sessions.Embedded && check.Path != "" {
			return check.String()
		}
		if check.State == sessions.Embedded {
			embedded = append(embedded, check.Input.Name)
		}
	}
	if embedded == nil {
		return ""
	}
	return "From the session's copy of " + strings.Join(embedded, " and ")
}
