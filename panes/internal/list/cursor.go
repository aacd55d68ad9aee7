// Package list holds a scrolling cursor, and a table that formats only the rows on screen.
package list

import (
	"math"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/panes"
)

// WheelStep is how many rows one notch of the mouse wheel moves.
const WheelStep = 3

// Far is a step that reaches the end of any list.
const Far = math.MaxInt32

// Step is how many rows msg moves down a list that shows height rows, if it is
// one of the keys that move or the wheel.
func Step(msg tea.Msg, keys *panes.Keys, height int) (rows int, ok bool) {
	switch msg := msg.(type) {
	case tea.MouseWheelMsg:
		switch msg.Button {
		case tea.MouseWheelDown:
			return WheelStep, true
		case tea.MouseWheelUp:
			return -WheelStep, true
		}
	case tea.KeyPressMsg:
		for _, move := range []struct {
			down, up key.Binding
			rows     int
		}{
			{keys.Down, keys.Up, 1},
			{keys.HalfDown, keys.HalfUp, max(height/2, 1)},
			{keys.PageDown, keys.PageUp, max(height-1, 1)},
			{keys.Bottom, keys.Top, Far},
		} {
			if key.Matches(msg, move.down) {
				return move.rows, true
			}
			if key.Matches(msg, move.up) {
				return -move.rows, true
			}
		}
	}
	return 0, false
}

// Cursor is a position in a list, and the first row on screen.
type Cursor struct{ Index, Top int }

// Move goes rows down. A step of more than one row takes the screen with it.
// Call [Cursor.Clamp] afterwards.
func (c *Cursor) Move(rows int) {
	c.Index += rows
	if rows > 1 || rows < -1 {
		c.Top += rows
	}
}

// Clamp keeps the cursor within length rows, and on a screen that shows height of them.
func (c *Cursor) Clamp(length, height int) {
	height = max(height, 1)
	c.Index = max(min(c.Index, length-1), 0)
	c.Top = min(max(c.Top, c.Index-height+1), c.Index)
	c.Top = max(min(c.Top, length-height), 0)
}

// Find is the first index beyond from, going by step, that is wanted.
func Find(length, from, step int, wanted func(index int) bool) (index int, found bool) {
	for i := from + step; i >= 0 && i < length; i += step {
		if wanted(i) {
			return i, true
		}
	}
	return from, false
}

// Search is like [Find], except that a fresh search starts with from itself and goes round.
func Search(length, from, step int, fresh bool, wanted func(index int) bool) (index int, found bool) {
	if !fresh {
		return Find(length, from, step, wanted)
	}
	for i := range length {
		if index := (max(from, 0) + i) % length; wanted(index) {
			return index, true
		}
	}
	return from, false
}

// Click puts the cursor on the row that is y rows down a screen of height rows, if
// there is one. It reports whether the cursor was on that row already.
func (c *Cursor) Click(y, length, height int) (again bool) {
	if y < 0 || y >= height || c.Top+y >= length {
		return false
	}
	again, c.Index = c.Index == c.Top+y, c.Top+y
	return again
}
