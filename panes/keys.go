package panes

import "charm.land/bubbles/v2/key"

// Keys are the bindings that mean the same in every pane.
//
// The workbench keeps these for itself, and a pane never sees them:
// m a ' y s x o r i B C T M ? q [ ] 1 to 9, tab, shift+tab, and ctrl with c, l, o, r or z.
type Keys struct {
	Up, Down, Left, Right key.Binding
	HalfUp, HalfDown      key.Binding
	PageUp, PageDown      key.Binding
	Top, Bottom           key.Binding
	// Next and Previous go from one failure, or other thing found, to another.
	Next, Previous                   key.Binding
	Search, NextMatch, PreviousMatch key.Binding
	Filter, View, Inspect, Back      key.Binding
}

// CommonKeys returns a fresh set of the bindings, which the caller may relabel or disable.
func CommonKeys() Keys {
	return Keys{
		Up:            Bind("k ↑", "up", "k", "up"),
		Down:          Bind("j ↓", "down", "j", "down"),
		Left:          Bind("h ←", "left", "h", "left"),
		Right:         Bind("l →", "right", "l", "right"),
		HalfUp:        Bind("^u", "half a page up", "ctrl+u"),
		HalfDown:      Bind("^d", "half a page down", "ctrl+d"),
		PageUp:        Bind("PgUp", "a page up", "pgup", "ctrl+b"),
		PageDown:      Bind("PgDn", "a page down", "pgdown", "ctrl+f", "space"),
		Top:           Bind("g", "top", "g", "home"),
		Bottom:        Bind("G", "bottom", "G", "end"),
		Next:          Bind("e", "next failure", "e"),
		Previous:      Bind("E", "previous failure", "E"),
		Search:        Bind("/", "search", "/"),
		NextMatch:     Bind("n", "next match", "n"),
		PreviousMatch: Bind("N", "previous match", "N"),
		Filter:        Bind("f", "filter", "f"),
		View:          Bind("v", "view", "v"),
		Inspect:       Bind("⏎", "inspect", "enter"),
		Back:          Bind("Esc", "back", "esc"),
	}
}

// Movement is the help for the keys that move up and down, a line for each pair.
func (Keys) Movement() KeyGroup {
	return KeyGroup{Title: "Move", Bindings: []key.Binding{
		Legend("j k ↓ ↑", "down, up"),
		Legend("^d ^u", "half a page"),
		Legend("PgDn PgUp", "a page"),
		Legend("g G", "top, bottom"),
	}}
}

// Bind makes a binding for keys, which help shows as label and meaning.
func Bind(label, meaning string, keys ...string) key.Binding {
	return key.NewBinding(key.WithKeys(keys...), key.WithHelp(label, meaning))
}

// Legend makes a line of help that no key press matches. It explains a symbol,
// or several keys at once.
func Legend(label, meaning string) key.Binding {
	return Bind(label, meaning, "legend: "+label)
}
