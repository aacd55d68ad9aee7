package styled

import (
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// Pen is the escape sequence that starts a style. Adding two pens lays the
// second over the first. A screen of numbers has thousands of pieces, too many
// to send each through Lip Gloss between two keys.
type Pen string

// Plain is the terminal's own style.
const Plain Pen = ""

const reset = "\x1b[m"

// PenOf is the pen for the colours and attributes of style.
func PenOf(style lipgloss.Style) Pen {
	start, _, _ := strings.Cut(style.Render("x"), "x")
	return Pen(start)
}

// Pens holds a pen for each style of a [theme.Theme], under the same name.
type Pens struct {
	Strong, Muted, Rule, Accent, Key Pen
	Pass, Fail, Tolerated            Pen
	FailingDigits, ToleratedDigits   Pen
	CursorRow, Selected, Match, Mark Pen
	Series                           [3]Pen
}

// PensOf makes the pens of a theme.
func PensOf(t theme.Theme) Pens {
	return Pens{
		Strong: PenOf(t.Strong), Muted: PenOf(t.Muted), Rule: PenOf(t.Rule), Accent: PenOf(t.Accent), Key: PenOf(t.Key),
		Pass: PenOf(t.Pass), Fail: PenOf(t.Fail), Tolerated: PenOf(t.Tolerated),
		FailingDigits: PenOf(t.FailingDigits), ToleratedDigits: PenOf(t.ToleratedDigits),
		CursorRow: PenOf(t.CursorRow), Selected: PenOf(t.Selected), Match: PenOf(t.Match), Mark: PenOf(t.Mark),
		Series: [3]Pen{PenOf(t.Series[0]), PenOf(t.Series[1]), PenOf(t.Series[2])},
	}
}

// Status is the pen for a piece of evidence. Neutral evidence is plain.
func (p *Pens) Status(status finding.Status) Pen {
	switch status {
	case finding.Failing:
		return p.Fail
	case finding.Tolerated:
		return p.Tolerated
	default:
		return Plain
	}
}

// Glyph is the symbol for a piece of evidence, in its pen: one cell, blank if it is neutral.
func (p *Pens) Glyph(status finding.Status) Line {
	switch status {
	case finding.Failing:
		return Text(p.Fail, theme.FailGlyph)
	case finding.Tolerated:
		return Text(p.Tolerated, theme.ToleratedGlyph)
	default:
		return Text(Plain, " ")
	}
}
