package growth

import (
	"encoding/json"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/growth"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/sessions"
)

// state is what a session keeps of the pane. Names outlast a rerun, where indices would not.
type state struct {
	View        view         `json:"view"`
	Series      string       `json:"series,omitempty"`
	Class       growth.Class `json:"class,omitempty"`
	Size        string       `json:"size,omitempty"`
	OnlyTrouble bool         `json:"not_passing,omitempty"`
}

func (p *pane) state() state {
	st := state{View: p.view, OnlyTrouble: p.onlyTrouble}
	if len(p.all) == 0 {
		return st
	}
	s := p.current()
	if st.Series = s.Name; len(s.Matches) > 0 {
		st.Class = s.Matches[p.onMatch.Index].Class
	}
	if len(s.Points) > 0 {
		st.Size = page.Exact(s.Points[p.onPoint.Index].N)
	}
	return st
}

// State implements [panes.Pane].
func (p *pane) State() json.RawMessage {
	encoded, _ := json.Marshal(p.state()) // it holds only strings and a boolean
	return encoded
}

func (p *pane) restore(encoded json.RawMessage) {
	var s state
	if json.Unmarshal(encoded, &s) == nil {
		p.apply(s)
	}
}

// apply puts the cursor on the largest size unless st names another.
func (p *pane) apply(st state) {
	if p.view = st.View; !slices.Contains(p.views(), p.view) {
		p.view = p.views()[0]
	}
	p.onlyTrouble, p.summary = st.OnlyTrouble, page.Reader{}
	if p.filter(st.Series); len(p.all) == 0 {
		return
	}
	s := p.current()
	p.onMatch = list.Cursor{Index: slices.IndexFunc(s.Matches, func(m growth.Match) bool { return m.Class == st.Class })}
	p.onPoint = list.Cursor{Index: slices.IndexFunc(s.Points, func(at growth.Point) bool { return page.Exact(at.N) == st.Size })}
	if p.onPoint.Index < 0 {
		p.onPoint.Index = len(s.Points) - 1
	}
}

// A place's key is this, a size, a colon and the name of a series. The size is empty for a whole series.
const placeKey = "size:"

func (p *pane) place(point int) finding.Place {
	s := p.current()
	n := s.Points[point].N
	return finding.Place{Key: placeKey + page.Exact(n) + ":" + s.Name, Label: strings.TrimSpace(s.Name + " n = " + amount(n))}
}

func (p *pane) markOn(key string) *sessions.Mark {
	if at := slices.IndexFunc(p.marks, func(m sessions.Mark) bool { return m.Place.Key == key }); at >= 0 {
		return &p.marks[at]
	}
	return nil
}

// Selection implements [panes.Pane].
func (p *pane) Selection() panes.Selection {
	if len(p.all) == 0 {
		return panes.Selection{}
	}
	switch s := p.current(); {
	case p.view == summaryView || len(s.Points) == 0:
		return panes.Selection{Text: s.headline()}
	case p.view == seriesView:
		return panes.Selection{Place: finding.Place{Key: placeKey + ":" + s.Name, Label: s.Name}, Text: s.headline()}
	}
	return panes.Selection{Place: p.place(p.onPoint.Index), Text: p.describePoint()}
}

func (p *pane) goTo(place finding.Place) tea.Cmd {
	rest, ours := strings.CutPrefix(place.Key, placeKey)
	size, name, _ := strings.Cut(rest, ":")
	switch {
	case !ours:
	case !slices.ContainsFunc(p.all, func(s series) bool { return s.Name == name }):
		return panes.Notify(place.Label + " is not in this result.")
	case size == "":
		p.apply(state{View: seriesView, Series: name})
	default:
		p.apply(state{View: fitView, Series: name, Size: size})
	}
	return nil
}
