package bits

import (
	"fmt"
	"math"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"pgregory.net/rapid"

	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

func press(n *Inspector, letter rune) bool {
	return n.Update(tea.KeyPressMsg{Code: letter, Text: string(letter)})
}

// scrolledThrough is every row that scrolling shows, without the hint that there is more.
func scrolledThrough(n *Inspector, width, height int) []string {
	rows := strings.Split(screen(n, width, height), "\n")
	for range n.last.overflow {
		press(n, 'j')
		rows = append(rows, strings.Split(screen(n, width, height), "\n")[height-1])
	}
	for i, row := range rows {
		row, _, _ = strings.Cut(row, "↓")
		rows[i] = strings.TrimRight(row, " ")
	}
	return rows
}

func TestKeysAndClicksSwitchTheFormat(t *testing.T) {
	n := New(Subject{Values: []string{"3.3136053", "3.3136055"}})
	formats := []string{n.Format()}
	for _, letter := range "lvhhh" {
		press(n, letter)
		formats = append(formats, n.Format())
	}
	n.Update(tea.MouseClickMsg{X: strings.Index(screen(n, 80, 19), "f64")})
	if got, want := strings.Join(append(formats, n.Format()), " "), "f32 f64 f16 f64 f32 bf16 f64"; got != want {
		t.Errorf("the formats were %s, want %s", got, want)
	}
	if press(n, 'e') || n.Update(tea.KeyPressMsg{Code: tea.KeyEscape}) {
		t.Error("the inspector took a key of its owner's")
	}
}

func TestScrollingStopsAtBothEnds(t *testing.T) {
	n := New(Subject{Values: []string{"0.1", "0.2"}})
	top := screen(n, 30, 6)
	press(n, 'G')
	bottom := screen(n, 30, 6)
	press(n, 'j')
	if top == bottom || screen(n, 30, 6) != bottom || strings.Contains(bottom, "↓") {
		t.Errorf("at the bottom:\n%s", screen(n, 30, 6))
	}
	press(n, 'g')
	press(n, 'k')
	if screen(n, 30, 6) != top {
		t.Errorf("at the top:\n%s", screen(n, 30, 6))
	}
}

func TestUsersTextStaysText(t *testing.T) {
	for _, subject := range []Subject{{Title: "\x1b[2J", Values: []string{"1"}}, {Values: []string{"\x1b[2J"}}} {
		n := New(subject)
		press(n, 'l')
		if got := screen(n, 80, 19) + n.Text() + n.Format(); !strings.Contains(got, `\x1b[2J`) {
			t.Errorf("the escape sequence is not shown in:\n%s", got)
		}
	}
}

func anyValue() *rapid.Generator[string] {
	return rapid.OneOf(
		rapid.Map(rapid.Uint64(), func(bits uint64) string { return fmt.Sprint(math.Float64frombits(bits * 0x9e3779b97f4a7c15)) }),
		rapid.SampledFrom([]string{"0", "-0", "1", "0.1", "0.10000000000000002", "5e-324", "1.7976931348623157e308", "1e999", "-Inf", "NaN"}),
	)
}

func TestAnySizeIsFilledExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := New(Subject{Title: "日本語 title", Values: rapid.SliceOfN(anyValue(), 1, 2).Draw(t, "values")})
		for _, letter := range rapid.StringMatching(`[ljG]{4}`).Draw(t, "keys") {
			width, height := rapid.IntRange(1, 200).Draw(t, "width"), rapid.IntRange(1, 60).Draw(t, "height")
			rows := strings.Split(screen(n, width, height), "\n")
			for _, row := range rows {
				if styled.Width(row) > width || len(rows) != height {
					t.Fatalf("not %d×%d:\n%s", width, height, strings.Join(rows, "\n"))
				}
			}
			press(n, letter)
		}
	})
}

// Down to 20×5 and without colour, every bit can be seen, with a caret under each that differs.
func TestEveryBitAndCaretIsShown(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := New(Subject{Values: rapid.SliceOfN(anyValue(), 2, 2).Draw(t, "values"), Format: rapid.SampledFrom([]string{"f16", "bf16", "f32", "f64"}).Draw(t, "format")})
		rows := scrolledThrough(n, rapid.IntRange(20, 200).Draw(t, "width"), rapid.IntRange(5, 45).Draw(t, "height"))
		var shown [2]string
		for i := 0; !strings.HasPrefix(rows[i], "─"); i++ {
			if !strings.HasPrefix(strings.TrimSpace(rows[i]), "a ") {
				continue
			}
			for at, bit := range rows[i] {
				if bit != '0' && bit != '1' {
					continue
				}
				shown[0], shown[1] = shown[0]+string(bit), shown[1]+rows[i+1][at:at+1]
				if hasCaret := at < len(rows[i+2]) && rows[i+2][at] == '^'; hasCaret != (rows[i][at] != rows[i+1][at]) {
					t.Fatalf("column %d is marked wrongly:\n%s", at, strings.Join(rows, "\n"))
				}
			}
		}
		for side, s := range n.figures.Formats[n.shown].Stored {
			if want := fmt.Sprintf("%0*b", s.Value.Format.Width(), s.Value.Bits); shown[side] != want {
				t.Fatalf("shown %s, want %s:\n%s", shown[side], want, strings.Join(rows, "\n"))
			}
		}
	})
}

func TestAbridgedNeighboursNeverLookTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := New(Subject{Values: []string{anyValue().Draw(t, "value")}, Format: "f64"})
		c := canvas{pens: &styled.Pens{}, figures: n.figures, view: n.figures.Formats[n.shown]}
		seen := map[string]bool{}
		for _, v := range c.ladder(maxReach) {
			text := c.decimal(v, -1).abridged(1).String()
			if seen[text] {
				t.Fatalf("two neighbours are shown as %s", text)
			}
			seen[text] = true
		}
	})
}

func TestAComputedValueHasNoRoundingOfItsOwn(t *testing.T) {
	// The second is the tie between two float32 values, though its shortest digits lie above that.
	n := New(Subject{Values: []string{"0.1", "1.0000000596046448"}, Format: "f64", Computed: true})
	if text := screen(n, 80, 19); strings.Contains(text, "Rounding") || !strings.Contains(text, "Value     a 0.1 ") {
		t.Errorf("as float64:\n%s", text)
	}
	n.Show("f32")
	if text := screen(n, 80, 19); !strings.Contains(text, "Rounding") || !strings.Contains(text, "b 0x3f800000") {
		t.Errorf("as float32:\n%s", text)
	}
	if n := New(Subject{Values: []string{"NaN", "-Inf"}, Format: "f64", Computed: true}); n.err != nil {
		t.Error(n.err)
	}
}
