package nan

import (
	"slices"

	"charm.land/bubbles/v2/key"

	"github.com/ulpscope/ulpscope/panes"
)

func when(enabled bool, binding key.Binding) key.Binding {
	binding.SetEnabled(enabled)
	return binding
}

// Help implements [panes.Pane].
func (p *pane) Help() panes.Help {
	k, legend := &p.keys, panes.Legend
	logged, fuzzed := slices.Contains(p.views(), timelineView), p.fuzzed != nil
	edit, load, search := when(p.canReadCode, k.edit), when(p.withheld(), k.load), k.Search
	if p.search.Pattern != nil {
		search = k.NextMatch
	}
	follow := when(p.canFollow(), k.follow)
	if p.following {
		follow = legend("w", "stop following")
	}
	kind, inspect := legend("f", "kind"), legend("⏎", "stack")
	if fuzzed {
		kind = legend("f", "outcome")
	}
	back := when(p.filter != filter{} || p.view == timelineView && p.timeline.site != nil, legend("Esc", "unfilter"))
	replay := when(fuzzed, legend("y", "copy replay"))

	var hints, own []key.Binding
	switch {
	case p.panel.open:
		hints = []key.Binding{k.Back, load, legend("j k", "frame"), edit, k.fold, legend("^d ^u", "source"), replay}
		own = []key.Binding{legend("j k g G", "choose a frame"), legend("^d ^u h l", "scroll the source"), legend("Esc ⏎", "back to the list")}
	case p.view == summaryView:
		own = []key.Binding{legend("j k", "scroll")}
		hints = []key.Binding{k.View, own[0], k.Back}
	case p.view == graphView:
		changes := when(p.graph.whole.Compared, legend("f", "changes only"))
		hints = []key.Binding{load, back, k.View, legend("h l", "fold"), changes, legend("S", "invert"), when(!p.graph.whole.Compared, kind), k.class, inspect, edit, search, follow}
		own = []key.Binding{legend("h l", "fold or go up, unfold or go down"), legend("S", "callers or events first"), changes}
	case p.view == timelineView:
		hints = []key.Binding{load, back, inspect, k.View, kind, k.class, follow, edit, search, k.file}
		own = []key.Binding{k.event, when(p.following, legend("G", "stay with the newest event"))}
	default:
		hints = []key.Binding{load, back, replay, inspect, k.View, kind, k.order, when(logged, k.siteEvents), edit, when(!fuzzed, k.class), k.file, search, follow}
		own = []key.Binding{legend("S", "sort "+p.order(true)), when(logged, legend("t", "the site's events")), when(fuzzed, legend("y", "copy the replay command"))}
	}
	if p.following {
		hints = slices.Insert(slices.DeleteFunc(hints, func(b key.Binding) bool { return b.Help().Key == "w" }), 1, follow)
	}
	return panes.Help{Hints: hints, Groups: []panes.KeyGroup{
		k.Movement(),
		{Title: "Find", Bindings: []key.Binding{
			legend("e E", "next, previous "+p.notableName()), legend("/ n N", "search, next, previous"), legend("v V", "next, previous view"),
			legend("f F", "filter by "+kind.Help().Desc), when(!fuzzed, legend("c", "NaN only, Inf only, both")), legend("p", "filter by file"), k.Back,
			when(p.canFollow(), legend("w", "follow the log as it grows")),
		}},
		{Title: "This view", Bindings: own},
		{Title: "Stack and source", Bindings: []key.Binding{
			legend("⏎", "give them the whole pane"), when(p.view != graphView && !p.panel.open, legend("h l", "inner, outer frame")), legend("z", "unfold library frames"),
			when(p.canReadCode, legend("O", "open $EDITOR on the line")), when(p.canReadCode, legend("L", "read the file, or again")),
		}},
		{Title: "Words", Bindings: []key.Binding{
			when(!fuzzed, legend("gen", "a NaN or Inf is born")), when(!fuzzed, legend("prop", "it is passed on")), when(!fuzzed, legend("kill", "it vanishes")),
			when(!fuzzed, legend("test", "deliberate, such as isnan")), when(!fuzzed, legend("?", "NaN or Inf; the log doesn't say")),
			when(p.compared != nil, legend("− + ≠", "only a, only b, changed")), when(fuzzed, legend("✗ ? ✓", "a fault, unclear, handled")),
		}},
	}}
}
