package widget

import (
	"math"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// wheelLines is how far one notch of the mouse wheel moves.
const wheelLines = 3

// step is how many lines down a key or the wheel asks to go.
func step(msg tea.Msg, page int) int {
	switch msg := msg.(type) {
	case tea.MouseWheelMsg:
		return map[tea.MouseButton]int{tea.MouseWheelUp: -wheelLines, tea.MouseWheelDown: wheelLines}[msg.Button]
	case tea.KeyPressMsg:
		keys := panes.CommonKeys()
		for _, pair := range []struct {
			up, down key.Binding
			lines    int
		}{
			{keys.Up, keys.Down, 1},
			{keys.HalfUp, keys.HalfDown, max(page/2, 1)},
			{keys.PageUp, keys.PageDown, max(page-1, 1)},
			{keys.Top, keys.Bottom, math.MaxInt32 / 2},
		} {
			if key.Matches(msg, pair.up) {
				return -pair.lines
			}
			if key.Matches(msg, pair.down) {
				return pair.lines
			}
		}
	}
	return 0
}

// Pager is the position in a text that may be longer than its window.
type Pager struct{ Top int }

// Update scrolls a text of count lines in a window of the given height.
func (p *Pager) Update(msg tea.Msg, count, height int) {
	p.Top = p.clamped(count, height) + step(msg, height)
	p.Top = p.clamped(count, height)
}

func (p *Pager) clamped(count, height int) int { return max(0, min(p.Top, count-height)) }

// View is the visible lines. The last says how many more follow, if any do, as in a pane.
func (p *Pager) View(t theme.Theme, lines []string, width, height int) []string {
	rest := lines[p.clamped(len(lines), height):]
	if len(rest) <= height || height < 3 {
		return rest
	}
	more := " " + t.Muted.Render("↓ "+finding.Plural(int64(len(rest)-height+1), "more line")) + " " + t.Rule.Render("─")
	return append(rest[:height-1:height-1], Cut(t.Rule.Render(strings.Repeat("─", max(width-Width(more), 0)))+more, width))
}

// Picker is the cursor in a list that may be longer than its window.
type Picker struct {
	Cursor int
	top    int
}

// Update moves the cursor among count items. It reports a click on the item
// that the cursor was on already.
func (p *Picker) Update(msg tea.Msg, count, height int) (chosen bool) {
	p.settle(count, height)
	if click, ok := msg.(tea.MouseClickMsg); ok && click.Y < height && p.top+click.Y < count {
		chosen, p.Cursor = p.Cursor == p.top+click.Y, p.top+click.Y
	}
	p.Cursor += step(msg, height)
	p.settle(count, height)
	return chosen
}

// Top is the first item that [Picker.View] drew.
func (p *Picker) Top() int { return p.top }

func (p *Picker) settle(count, height int) {
	p.Cursor = max(0, min(p.Cursor, count-1))
	p.top = max(0, min(p.top, p.Cursor, count-height), p.Cursor-max(height, 1)+1)
}

// View draws the visible items, each after a margin of three cells for the cursor.
func (p *Picker) View(t theme.Theme, count, height int, item func(i int) string) []string {
	p.settle(count, height)
	var lines []string
	for i := p.top; i < min(count, p.top+height); i++ {
		margin := "   "
		if i == p.Cursor {
			margin = " " + t.Accent.Render(theme.CursorGlyph) + " "
		}
		lines = append(lines, margin+item(i))
	}
	return lines
}
