package diff

import (
	"encoding/json"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// bookmark is the cursor of the lines, in terms that outlast a source.
type bookmark struct {
	// Place has line 0 on a fold or a gap, and then Row counts.
	Place finding.Place `json:"place"`
	Row   int64         `json:"row"`
	// Y is the cursor's line on the screen.
	Y int `json:"y"`
}

// state is what a session keeps of the pane.
type state struct {
	View        view        `json:"view"`
	Filter      string      `json:"filter"`
	Cursor      *bookmark   `json:"cursor,omitempty"`
	Arrangement arrangement `json:"arrangement,omitempty"`
	Worst       int         `json:"worst,omitempty"`
	Column      int         `json:"column,omitempty"`
	Stretch     int         `json:"stretch,omitempty"`
	Absolute    bool        `json:"absolute,omitempty"`
	HideAside   bool        `json:"hide_aside,omitempty"`
}

func (p *pane) bookmark() bookmark {
	b := bookmark{Row: p.lines.row}
	if r, pair := p.lines.current(); r != nil {
		b.Y = p.cursorY()
		if !r.hidden() {
			b.Place = r.place(pair)
		}
	}
	return b
}

// State implements [panes.Pane].
func (p *pane) State() json.RawMessage {
	s := state{
		View: p.view, Filter: filterName(p.filter), Cursor: p.lines.wanted, Arrangement: p.lines.arrangement,
		Worst: p.worst.cursor.Index, Column: p.columns.cursor.Index, Stretch: p.profile.index, Absolute: p.profile.absolute,
		HideAside: p.hideAside,
	}
	if s.Cursor == nil && !p.lines.opening {
		here := p.bookmark()
		s.Cursor = &here
	}
	encoded, _ := json.Marshal(s) // it holds only strings and integers
	return encoded
}

// restore takes what it understands of a saved state, and ignores the rest.
func (p *pane) restore(encoded json.RawMessage) {
	var s state
	if json.Unmarshal(encoded, &s) != nil {
		return
	}
	if slices.Contains(views, s.View) {
		p.view, p.inspector = s.View, nil
	}
	for _, filter := range []numdiff.Filter{numdiff.AllRows, numdiff.DifferingRows, numdiff.FailingRows} {
		if filterName(filter) == s.Filter {
			p.filter = filter
		}
	}
	if s.Arrangement == sideBySide || s.Arrangement == stacked {
		p.lines.arrangement = s.Arrangement
	}
	p.worst.cursor.Index, p.columns.cursor.Index = max(s.Worst, 0), max(s.Column, 0)
	p.worst.placed = s.Worst > 0 || s.View == worstView
	p.columns.placed, p.hideAside = s.Column > 0 || s.View == columnsView, s.HideAside
	p.profile.index, p.profile.absolute = max(s.Stretch, 0), s.Absolute
	if s.Cursor != nil {
		s.Cursor.Place.Input = min(max(s.Cursor.Place.Input, 0), 1)
		p.lines.wanted, p.lines.untouched = s.Cursor, false
	}
	p.abandon()
	p.lines.probed, p.lines.outdated = false, true
	p.forgetDrawings()
}
