package parity

import (
	"charm.land/bubbles/v2/key"

	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// Help implements [panes.Pane].
func (p *pane) Help() panes.Help {
	k, legend := p.keys, panes.Legend
	k.contract.SetEnabled(p.canRerun)
	k.tolerance.SetEnabled(p.canRerun)
	k.Back.SetEnabled(p.view != parametersView)
	find := k.Search
	if p.search.Pattern != nil {
		find = k.NextMatch
	}
	var hints []key.Binding
	switch p.view {
	case summaryView:
		hints = []key.Binding{k.View, k.Back, legend("j k", "scroll")}
	case chartsView:
		hints = []key.Binding{legend("j k", "parameter"), k.Back, k.View, k.Next, find}
	default:
		hints = []key.Binding{legend("⏎", "charts"), k.View, k.Back, k.Next, k.Filter, find, k.contract, k.tolerance}
	}
	return panes.Help{Hints: hints, Groups: []panes.KeyGroup{
		k.Movement(),
		{Title: "Find", Bindings: []key.Binding{
			legend("e E", "next, previous that doesn't pass"), legend("/ n N", "search, next, previous"),
			legend("f", "all, not passing, failing"), k.order, legend("v V", "next, previous view"), legend("⏎", "the parameter's charts"), k.Back,
		}},
		{Title: "Judge again", Bindings: []key.Binding{k.contract, k.tolerance}},
		{Title: "Symbols", Bindings: []key.Binding{
			legend(theme.PassGlyph+" "+theme.FailGlyph+" "+theme.InconclusiveGlyph, "passes, fails, inconclusive"),
			legend("z", "b − a, in standard errors"), legend("Bound", "most that they may differ"), legend("Δ", "b's centre less a's"),
		}},
	}}
}
