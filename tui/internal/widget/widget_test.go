package widget

import (
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/ulpscope/ulpscope/panes/theme"
)

func TestWrap(t *testing.T) {
	for text, want := range map[string][]string{
		"within 1e-9 of it": {"within", "1e-9 of it"},
		"a 0123456789012 b": {"a", "0123456789", "012 b"},
		"宽宽宽宽宽宽":            {"宽宽宽宽宽", "宽"},
		"a\x1b[m":           {`a\x1b[m`},
		"":                  {""},
	} {
		if got := Wrap(text, 10); !slices.Equal(got, want) {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestPromptKeepsItsCursorInView(t *testing.T) {
	look := theme.New(true, colorprofile.ASCII)
	p := (&Prompt{Label: "Note"}).Open(strings.Repeat("宽x", 30))
	for range 60 {
		p.Update(tea.KeyPressMsg{Code: tea.KeyLeft})
		line := p.View(look, 20, 1)[0]
		under := look.Selected.Render(string([]rune(p.Text())[p.input.Position()]))
		if !strings.Contains(line, strings.TrimSuffix(under, ansi.ResetStyle)) || Width(line) > 20 {
			t.Fatalf("at %d the line is %q", p.input.Position(), line)
		}
	}
}

func TestPickerScrollsWithItsCursor(t *testing.T) {
	var p Picker
	p.Update(tea.KeyPressMsg{Code: 'G', Text: "G"}, 10, 3)
	click := tea.MouseClickMsg{Y: 0}
	if p.Update(click, 10, 3) || p.Cursor != 7 || !p.Update(click, 10, 3) {
		t.Errorf("two clicks on the top row left the cursor on %d, or didn't choose it", p.Cursor)
	}
}
