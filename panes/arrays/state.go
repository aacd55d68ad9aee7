package arrays

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/arrays"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/sessions"
)

// state is what a session keeps of the pane. Names and indices outlast a rerun.
type state struct {
	View  view           `json:"view"`
	Array string         `json:"array,omitempty"`
	Index []int64        `json:"index,omitempty"`
	Least finding.Status `json:"least,omitempty"`
}

func (p *pane) state() state { return state{p.view, p.array().Name, p.index(), p.least} }

// State implements [panes.Pane].
func (p *pane) State() json.RawMessage {
	encoded, _ := json.Marshal(p.state()) // it holds only strings and integers
	return encoded
}

func (p *pane) restore(encoded json.RawMessage) {
	var s state
	switch {
	case json.Unmarshal(encoded, &s) != nil || !slices.Contains([]finding.Status{finding.Neutral, finding.Tolerated, finding.Failing}, s.Least):
	case p.finding == nil:
		p.restored = &s
	default:
		p.apply(s)
	}
}

func (p *pane) apply(s state) {
	p.traffic.Abandon()
	if !p.pick(s.Array) {
		p.members.Index, s.Index = 0, nil
	}
	if !slices.Contains(p.views(), s.View) {
		s.View = elementsView
	}
	p.least, p.window = s.Least, window{sought: s.Index}
	p.open(s.View)
}

// A place's key is this, an index in brackets if it is an element's, a colon, and the array's name.
const placeKey = "array"

func (p *pane) placeOf(e *arrays.Element) finding.Place {
	return finding.Place{Key: placeKey + indexText(e) + ":" + p.array().Name, Label: e.Place()}
}

func (p *pane) markOn(place finding.Place) *sessions.Mark {
	if at := slices.IndexFunc(p.marks, func(m sessions.Mark) bool { return m.Place.Key == place.Key }); at >= 0 {
		return &p.marks[at]
	}
	return nil
}

// Selection implements [panes.Pane].
func (p *pane) Selection() panes.Selection {
	switch e, a := p.current(), p.array(); {
	case p.view == arraysView:
		text := strings.TrimSpace(fmt.Sprintf("%s: %s. %s", a.Name, a.State, a.Where))
		return panes.Selection{Place: finding.Place{Key: placeKey + ":" + a.Name, Label: a.Name}, Text: text}
	case p.view != elementsView || e == nil:
		return panes.Selection{}
	case p.inspector != nil:
		return panes.Selection{Place: p.placeOf(e), Text: p.inspector.Text()}
	default:
		return panes.Selection{Place: p.placeOf(e), Text: fmt.Sprintf("%s: a %s, b %s: %s", e.Place(), e.A, e.B, judgement(e, a))}
	}
}

func (p *pane) goToPlace(place finding.Place) {
	rest, ours := strings.CutPrefix(place.Key, placeKey)
	text, name, _ := strings.Cut(rest, ":")
	switch index, err := parseIndex(text); {
	case !ours:
	case err != nil || !p.pick(name):
		p.notify(place.Label + " is not in this result.")
	case text == "":
		p.open(p.views()[0])
	default:
		p.goToIndex(index)
	}
}
