package search

import (
	"regexp"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/press"
)

// State is a pane's last search.
type State struct {
	last Msg
	// Pattern is what to highlight. It is nil once that is dismissed.
	Pattern *regexp.Regexp
}

// Query is the last search as it was typed, or empty.
func (s *State) Query() string { return s.last.Query }

// Start takes the answer to a [Prompt], and reports whether there is something to look for.
// It and Resume are for panes that word their own misses, or find in the background.
func (s *State) Start(answer Msg) bool {
	s.last = answer
	return s.Resume()
}

// Resume brings back a dismissed highlight, and reports whether there is a search to repeat.
func (s *State) Resume() bool {
	s.Pattern = s.last.Pattern
	return s.Pattern != nil
}

// Act takes the answer to a [Prompt] and the keys that repeat it, and reports whether
// input was one. Find moves the cursor to the next match going by way, or, in
// a fresh search, to the first from the cursor's own place. A miss gives a notice.
func (s *State) Act(input tea.Msg, keys *panes.Keys, find func(way int, fresh bool) bool) (notice string, taken bool) {
	way := press.Way(input, keys.NextMatch, keys.PreviousMatch)
	answer, fresh := input.(Msg)
	if fresh {
		s.last, way = answer, 1
	}
	if way == 0 {
		return "", false
	}
	s.Pattern = s.last.Pattern
	switch {
	case s.Pattern == nil && !fresh:
		return NoQuery, true
	case s.Pattern == nil || find(way, fresh):
		return "", true
	case fresh:
		return "Nothing matches " + s.last.Query + ".", true
	}
	return "No more matches for " + s.last.Query + ".", true
}
