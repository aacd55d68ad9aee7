package theme

import (
	"strings"
	"testing"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
)

func TestMeaningSurvivesWithoutColour(t *testing.T) {
	plain := New(true, colorprofile.ASCII)
	seen := map[string]bool{"x": true}
	for _, style := range []lipgloss.Style{plain.FailingDigits, plain.ToleratedDigits, plain.Selected} {
		drawn := style.Render("x")
		if seen[drawn] || strings.Contains(drawn, "38;") {
			t.Errorf("%q is coloured, or looks like another style", drawn)
		}
		seen[drawn] = true
	}
}

func TestColoursSuitTheTerminal(t *testing.T) {
	for want, theme := range map[string]Theme{
		"x":                     New(true, colorprofile.ASCII),
		"\x1b[31mx\x1b[m":       New(true, colorprofile.ANSI),
		"\x1b[38;5;210mx\x1b[m": New(true, colorprofile.TrueColor),
		"\x1b[38;5;160mx\x1b[m": New(false, colorprofile.ANSI256),
	} {
		if got := theme.Fail.Render("x"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
