// Package theme holds the workbench's styles and symbols, for light and dark
// terminals with any number of colours, or none. Colour never carries meaning
// alone: each state also has a symbol, or bold, underlined or reversed text.
package theme

import (
	"image/color"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// The symbols. Each is one cell wide and needs no patched font.
const (
	PassGlyph         = "✓"
	FailGlyph         = "✗"
	InconclusiveGlyph = "?"
	TroubleGlyph      = "!"
	ToleratedGlyph    = "≈"
	CursorGlyph       = "▶"
	MarkGlyph         = "◆"
	FoldGlyph         = "⋯"
	Ellipsis          = "…"
)

// Theme is a set of styles. Ordinary text has none, and so keeps the terminal's own colours.
type Theme struct {
	Dark bool
	// Color is false under NO_COLOR and on terminals that have none.
	Color bool

	// Strong is for headings, Muted for context such as line numbers, and Rule
	// for separators and axes.
	Strong, Muted, Rule lipgloss.Style
	// Accent is for the cursor's symbol and whatever else is in focus; Key for the names of keys.
	Accent, Key lipgloss.Style

	Pass, Fail, Inconclusive, Trouble, Tolerated lipgloss.Style
	// FailingDigits and ToleratedDigits pick out the digits or bits that differ.
	FailingDigits, ToleratedDigits lipgloss.Style

	// CursorRow tints the cursor's row; draw each piece with style.Inherit(CursorRow).
	// It is empty below 256 colours, so the row needs [CursorGlyph] too.
	CursorRow lipgloss.Style
	// Selected is the item under the cursor, and Match is what a search found.
	Selected, Match lipgloss.Style
	// Mark is for [MarkGlyph] and notes.
	Mark lipgloss.Style
	// Series tell apart things of equal standing: sides a and b, or a float's fields.
	Series [3]lipgloss.Style
}

// shade is one colour, chosen for each kind of terminal, since the nearest of
// 16 colours is often the wrong one. True-colour terminals get the 256-colour
// palette too: its escape sequences are half as long, which counts over SSH.
type shade struct{ ansi, dark, light string }

func (s shade) on(dark bool, profile colorprofile.Profile) color.Color {
	switch {
	case profile < colorprofile.ANSI:
		return lipgloss.NoColor{}
	case profile == colorprofile.ANSI:
		return lipgloss.Color(s.ansi)
	case dark:
		return lipgloss.Color(s.dark)
	default:
		return lipgloss.Color(s.light)
	}
}

// New returns the theme for a terminal with the given background and colours.
func New(dark bool, profile colorprofile.Profile) Theme {
	plain := lipgloss.NewStyle()
	ink := func(s shade) lipgloss.Style { return plain.Foreground(s.on(dark, profile)) }
	var (
		red    = ink(shade{"1", "210", "160"})
		green  = ink(shade{"2", "114", "28"})
		amber  = ink(shade{"3", "179", "94"})
		blue   = ink(shade{"6", "111", "25"})
		violet = ink(shade{"5", "183", "91"})
		teal   = ink(shade{"2", "80", "23"})
		grey   = ink(shade{"", "246", "242"})
		line   = ink(shade{"", "240", "250"})
	)
	t := Theme{
		Dark: dark, Color: profile >= colorprofile.ANSI,
		Strong: plain.Bold(true), Muted: grey, Rule: line,
		Accent: blue, Key: blue.Bold(true),
		Pass: green, Fail: red, Inconclusive: amber, Trouble: red.Bold(true), Tolerated: amber,
		FailingDigits:   red.Bold(true).Underline(true),
		ToleratedDigits: amber.Underline(true),
		Selected:        plain.Reverse(true),
		Match:           amber.Reverse(true),
		Mark:            violet,
		Series:          [3]lipgloss.Style{blue, violet, teal},
	}
	if profile < colorprofile.ANSI256 {
		t.Muted, t.Rule = plain.Faint(true), plain.Faint(true)
		return t
	}
	t.CursorRow = plain.Background(shade{"", "236", "255"}.on(dark, profile))
	return t
}

// Glyph is the symbol for a verdict. An unknown verdict is trouble.
func Glyph(verdict finding.Verdict) string {
	switch verdict {
	case finding.Pass:
		return PassGlyph
	case finding.Fail:
		return FailGlyph
	case finding.Inconclusive:
		return InconclusiveGlyph
	default:
		return TroubleGlyph
	}
}

// Verdict is the style for a verdict. An unknown verdict is trouble.
func (t Theme) Verdict(verdict finding.Verdict) lipgloss.Style {
	switch verdict {
	case finding.Pass:
		return t.Pass
	case finding.Fail:
		return t.Fail
	case finding.Inconclusive:
		return t.Inconclusive
	default:
		return t.Trouble
	}
}

// Status is the style for a piece of evidence. Neutral evidence is plain.
func (t Theme) Status(status finding.Status) lipgloss.Style {
	switch status {
	case finding.Failing:
		return t.Fail
	case finding.Tolerated:
		return t.Tolerated
	default:
		return lipgloss.NewStyle()
	}
}
