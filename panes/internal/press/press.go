// Package press matches any input, be it a key or not, against bindings.
package press

import (
	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
)

// Is reports whether input is a press of one of the bindings.
func Is(input tea.Msg, bindings ...key.Binding) bool {
	pressed, ok := input.(tea.KeyPressMsg)
	return ok && key.Matches(pressed, bindings...)
}

// Way is 1 or -1 if input is one of a pair of keys, and otherwise 0.
func Way(input tea.Msg, forward, backward key.Binding) int {
	switch {
	case Is(input, forward):
		return 1
	case Is(input, backward):
		return -1
	}
	return 0
}
