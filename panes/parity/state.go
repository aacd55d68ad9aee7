package parity

import (
	"encoding/json"
	"slices"
)

// state is what a session keeps of the pane. Names outlast a rerun, where indices would not.
type state struct {
	View      view   `json:"view"`
	Parameter string `json:"parameter,omitempty"`
	Pair      string `json:"pair,omitempty"`
	Filter    filter `json:"filter,omitempty"`
	FileOrder bool   `json:"file_order,omitempty"`
}

func (p *pane) state() state {
	return state{p.view, p.parameters.current().name, p.pairs.current().name, p.filter, p.fileOrder}
}

// State implements [panes.Pane].
func (p *pane) State() json.RawMessage {
	encoded, _ := json.Marshal(p.state()) // it holds only strings and a boolean
	return encoded
}

func (p *pane) restore(encoded json.RawMessage) {
	var s state
	if json.Unmarshal(encoded, &s) == nil && slices.Contains(views(), s.View) && slices.Contains(filters(), s.Filter) {
		p.apply(s)
	}
}

func (p *pane) apply(s state) {
	p.view, p.filter, p.fileOrder = s.View, s.Filter, s.FileOrder
	p.relist()
	p.parameters.goTo(s.Parameter)
	p.pairs.goTo(s.Pair)
}
