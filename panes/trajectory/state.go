package trajectory

import (
	"encoding/json"
	"slices"
)

// state is what a session keeps of the pane.
type state struct {
	View      view   `json:"view"`
	Row       int64  `json:"row"`
	Zoom      span   `json:"zoom,omitzero"`
	Column    string `json:"column,omitempty"`
	Differing bool   `json:"differing,omitempty"`
	// Place is the key of the cursor's place in a sampler's views, and Top the first line of the summary.
	Place string `json:"place,omitempty"`
	Top   int    `json:"top,omitempty"`
}

// State implements [panes.Pane].
func (p *pane) State() json.RawMessage {
	s := p.restored
	if s == nil && p.opening {
		return nil
	}
	if s == nil {
		s = &state{View: p.view, Row: p.row, Zoom: p.zoom, Column: p.columns.pinned, Differing: p.columns.differingOnly, Top: p.summary.Top}
		if p.descent != nil || !p.view.hasCursor() {
			s.Place = p.Selection().Place.Key
		}
	}
	encoded, _ := json.Marshal(s) // it holds only strings, integers and booleans
	return encoded
}

func decodeState(encoded json.RawMessage) *state {
	var s state
	if json.Unmarshal(encoded, &s) != nil {
		return nil
	}
	return &s
}

// restore ignores a state that doesn't suit the finding.
func (p *pane) restore() {
	s := p.restored
	if p.restored = nil; !slices.Contains(p.views(), s.View) {
		return
	}
	p.opening, p.row, p.zoom, p.summary.Top = false, s.Row, s.Zoom, s.Top
	if p.zoom.From < 0 || p.zoom.To <= p.zoom.From {
		p.zoom = span{}
	}
	p.setView(s.View)
	p.columns.pin(s.Column)
	p.columns.differingOnly = s.Differing
	p.goToKey(s.Place)
}
