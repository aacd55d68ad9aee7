package tui

import (
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/theme"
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
	case m.home != nil && (t == nil || m.overlay == overlay(m.home)):
		return []string{widget.Cut(" "+m.home.prompt(), m.width)}
	case t == nil:
		return []string{" This session has no findings yet."}
	}
	lines, status := m.verdictRoom(t)
	return append(widget.Head(m.wrappedVerdict(t), lines, m.width), status...)
}

// verdictRoom shares out the header's lines: how many the headline may take,
// and the status, which gets one of any two.
func (m *model) verdictRoom(t *tab) (lines int, status []string) {
	height := m.verdictHeight(t)
	status = widget.Head(m.status(t), min(height-1, max(1, height-len(m.wrappedVerdict(t)))), m.width)
	return height - len(status), status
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
		line += fmt.Sprintf(" %3d%% of %s", int(share*100), amount(p.Total, p.Unit))
	case p.Done > 0:
		line += "  " + amount(p.Done, p.Unit) + " so far"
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
		return " after " + amount(p.Done, p.Unit)
	default:
		return ""
	}
}

func amount(n int64, unit string) string {
	if unit == "" {
		return byteSize(n)
	}
	return finding.Plural(n, unit)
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
