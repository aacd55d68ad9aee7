package styled

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

func TestLayout(t *testing.T) {
	text := func(s string) Line { return Text(Plain, s) }
	for want, got := range map[string]Line{
		"ab  ":          text("ab").Fit(4),
		"abc…":          text("abcdef").Fit(4),
		"  ab":          text("ab").Right(4),
		"温 …":           text("温度計").Fit(4),
		" 度 ":           text("温度計").Slice(1, 4),
		"bc":            text("ab").Add(Plain, "cd").Slice(1, 2),
		`\x1b[2J\x0a`:   text("\x1b[2J\n"),
		"a    b":        Ends(text("a"), text("b"), 6),
		"─ ab ─── cd ─": Rule(Plain, text("ab"), text("cd"), 13),
		"─ ab ───":      Rule(Plain, text("ab"), text("cd"), 8),
		"…/a.log":       text(Tail("/long/path/a.log", 7)),
	} {
		if got.String() != want || got.Width() != ansi.StringWidth(want) {
			t.Errorf("got %q of width %d, want %q", got, got.Width(), want)
		}
	}
}

func TestWrap(t *testing.T) {
	for text, want := range map[string]string{
		"": `[""]`, "one two three": `["one two" "three"]`, "rel  1e-19": `["rel" "1e-19"]`,
		"温度計温度計 x": `["温度計温" "度計 x"]`, "abcdefghijk": `["abcdefgh" "ijk"]`,
	} {
		lines := Wrap(Plain, text, 8)
		if got := fmt.Sprintf("%q", lines); got != want {
			t.Errorf("%q became %s, in %d lines", text, got, len(lines))
		}
	}
}

func TestLinesDoNotShareTheirEnds(t *testing.T) {
	base := Text(Plain, "a").Add(Plain, "b").Add(Plain, "c")
	one, other := base.Add(Plain, "1"), base.Join(Text(Plain, "2"))
	if one.String() != "abc1" || other.String() != "abc2" {
		t.Errorf("got %q and %q", one, other)
	}
}

func TestPaint(t *testing.T) {
	bold := PenOf(lipgloss.NewStyle().Bold(true))
	got := Paint("a温bc", Plain, []Stroke{{Start: 2, End: 99, Pen: bold}, {Start: 4, End: 5}, {Start: -5, End: -1, Pen: bold}})
	if want := "a\x1b[1m温\x1b[mb\x1b[1mc\x1b[m"; got.String() != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWidthsAreTrue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"a", "1", " ", "温", "e\u0301", "\u0301", "\ufe0f", "❤", "🇳🇴", "\xe6", "\x1b[1m", "👩\u200d🔬"}
	for range 5000 {
		var line Line
		for range random.IntN(4) {
			var text strings.Builder
			for range random.IntN(6) {
				text.WriteString(pieces[random.IntN(len(pieces))])
			}
			line = line.Join(Paint(text.String(), Plain, []Stroke{{random.IntN(9), random.IntN(19), "\x1b[1m"}}))
		}
		width := random.IntN(12)
		got := Screen([]Line{line.Slice(random.IntN(6), 20).Fit(width)}, width, 1)
		if ansi.StringWidth(got) > width {
			t.Fatalf("%q is %d wide, not %d", got, ansi.StringWidth(got), width)
		}
	}
}
