package nan

import (
	"encoding/json"
	"slices"
)

// state is what a session keeps of the pane. It never brings back following, which reads files.
type state struct {
	View     view       `json:"view"`
	Filter   filter     `json:"filter,omitzero"`
	Site     string     `json:"site,omitempty"`
	Resorted bool       `json:"resorted,omitempty"`
	Event    int64      `json:"event,omitempty"`
	Graph    graphState `json:"graph,omitzero"`
	// EventsOfSite says that the timeline has only the events of Site.
	EventsOfSite bool `json:"events_of_site,omitempty"`
	Inspecting   bool `json:"inspecting,omitempty"`
	Unfolded     bool `json:"unfolded,omitempty"`
	// Frame is the chosen one in the stack of the row with the key FrameOf.
	Frame   int    `json:"frame,omitempty"`
	FrameOf string `json:"frame_of,omitempty"`
}

// State implements [panes.Pane].
func (p *pane) State() json.RawMessage {
	if !p.touched {
		return nil
	}
	s := state{
		View: p.view, Filter: p.filter, Site: p.sites.at, Resorted: p.sites.resorted, Event: p.timeline.at, Graph: p.graph.graphState,
		Inspecting: p.panel.open, Unfolded: p.panel.unfolded, Frame: p.panel.frame, FrameOf: p.panel.of,
	}
	if site := p.timeline.site; site != nil {
		s.Site, s.EventsOfSite = newSiteRow(site).key, true
	}
	encoded, _ := json.Marshal(s) // it holds only strings, integers and booleans
	return encoded
}

// restore ignores a state that doesn't suit the finding.
func (p *pane) restore(encoded json.RawMessage) {
	var s state
	if json.Unmarshal(encoded, &s) != nil || !slices.Contains(p.views(), s.View) {
		return
	}
	p.touched, p.view = true, s.View
	p.sites.at, p.sites.resorted, p.timeline.at = s.Site, s.Resorted, max(s.Event, 0)
	p.graph.graphState, p.graph.rows = s.Graph, nil
	p.panel = panel{open: s.Inspecting && s.View != summaryView, unfolded: s.Unfolded, of: s.FrameOf, frame: max(s.Frame, 0)}
	if at := slices.IndexFunc(p.sites.all, func(row *siteRow) bool { return row.key == s.Site }); at >= 0 && s.EventsOfSite {
		p.timeline.site = p.sites.all[at].site
	}
	p.setFilter(s.Filter)
}
