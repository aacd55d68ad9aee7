package list

import (
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

func TestCursor(t *testing.T) {
	keys := panes.CommonKeys()
	var c Cursor
	for _, step := range []struct {
		msg  tea.Msg
		want Cursor
	}{
		{tea.KeyPressMsg{Code: 'k', Text: "k"}, Cursor{0, 0}},
		{tea.KeyPressMsg{Code: tea.KeyDown}, Cursor{1, 0}},
		{tea.KeyPressMsg{Code: tea.KeyPgDown}, Cursor{10, 9}},
		{tea.MouseWheelMsg{Button: tea.MouseWheelUp}, Cursor{7, 6}},
		{tea.KeyPressMsg{Code: 'G', Text: "G"}, Cursor{99, 90}},
		{tea.KeyPressMsg{Code: 'x', Text: "x"}, Cursor{99, 90}},
		{tea.KeyPressMsg{Code: tea.KeyHome}, Cursor{0, 0}},
	} {
		rows, _ := Step(step.msg, &keys, 10)
		c.Move(rows)
		if c.Clamp(100, 10); c != step.want {
			t.Fatalf("after %v the cursor is %v, want %v", step.msg, c, step.want)
		}
	}
	c = Cursor{50, 45}
	if c.Clamp(0, 0); c != (Cursor{}) {
		t.Errorf("in an empty list the cursor is %v", c)
	}
}

func TestTableGivesUpWidthInOrder(t *testing.T) {
	table := NewTable(
		[]Column{{Name: "name", Elastic: true}, {Name: "spare", Spare: 1}, {Name: "n", Numeric: true}},
		[][]string{{"a rather long label", "x", "7"}, {"温度", "y", "1234"}, {"ragged"}})
	for width, want := range map[int]string{
		40: "a rather long label  x         7",
		26: "a rather lon…  x         7",
		22: "a rather long l…     7",
		10: "a r…     7",
	} {
		lines := table.Lines(&styled.Pens{}, width)
		if got := lines[1].String(); got != want || lines[2].Width() != lines[1].Width() {
			t.Errorf("in %d: got %q, want %q", width, got, want)
		}
	}
	window := table.Window(&styled.Pens{}, Cursor{Index: 2, Top: 1}, 13, 3)
	if got, want := styled.Screen(window, 13, 3), "  name     n\n  温度  1234\n▶ rag…       "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
