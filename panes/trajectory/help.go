package trajectory

import (
	"charm.land/bubbles/v2/key"

	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// Help implements [panes.Pane].
func (p *pane) Help() panes.Help {
	k, legend := &p.keys, panes.Legend
	if p.inspector != nil {
		help := p.inspector.Help()
		help.Hints = append(help.Hints, k.Back)
		return help
	}
	hints, own := p.viewHelp()
	decision := legend("d", "the first decision that differs")
	decision.SetEnabled(p.sampler != nil)
	return panes.Help{Hints: hints, Groups: []panes.KeyGroup{
		{Title: "This view", Bindings: own},
		{Title: "Find", Bindings: []key.Binding{
			legend("/ n N", "search, next, previous"), k.step, decision, legend("v V", "next, previous view"), k.Back,
		}},
	}}
}

func (p *pane) viewHelp() (hints, own []key.Binding) {
	k, legend := &p.keys, panes.Legend
	scroll := legend("j k", "scroll")
	switch {
	case p.descent != nil && p.descent.sheet != nil:
		return []key.Binding{legend("⏎", "bits"), k.Back, legend("h l", "leapfrog step"), scroll},
			[]key.Binding{legend("⏎", "the bits of both results"), legend("h l", "previous, next leapfrog step"), scroll}
	case p.descent != nil:
		return []key.Binding{legend("⏎", "operation"), k.Back, legend("j k", "step"), legend("h l", "iteration"), legend("e", "next event"), k.bits},
			[]key.Binding{
				legend("⏎", "the first operation that differs"), legend("j k", "next, previous leapfrog step"), legend("h l", "previous, next iteration"),
				legend("e E", "next, previous step with a remark"), legend("b", "the bits of what differs most"),
				legend("time", "steps from the start; − is backwards"), legend("q p", "position, momentum"), legend("ΔH", "energy error"),
			}
	case p.view == summaryView:
		return []key.Binding{k.View, scroll, k.Back, k.Search}, k.Movement().Bindings
	case p.view == warmupView:
		return []key.Binding{legend("h l", "window"), k.View, legend("⏎", "its errors"), k.Back, legend("j k", "row"), k.bits, k.Filter},
			[]key.Binding{
				legend("h l", "previous, next window"), legend("⏎", "zoom the error chart to it"), legend("j k", "next, previous row"),
				legend("b", "the row's bits"), legend("f", "differing or all elements"), legend("M⁻¹", "the inverse metric"),
			}
	case p.view == divergencesView:
		return []key.Binding{legend("j k", "transition"), legend("h l", "side"), k.View, k.Back, legend("f", "parameter")},
			[]key.Binding{
				legend("j k", "next, previous transition"), legend("h l", "side a, side b"), legend("e E", "next, previous, on either side"),
				legend("f", "plot another parameter"), legend("× ⠂", "divergent, ordinary draw"), legend("ΔH", "energy error"),
			}
	}
	return p.chartHelp()
}

func (p *pane) chartHelp() (hints, own []key.Binding) {
	k, legend := &p.keys, panes.Legend
	enter, enterHelp, decision, back := legend("⏎", "bits"), legend("⏎ b", "the bits of both values"), k.decision, k.Back
	if p.sampler != nil {
		enter, enterHelp = legend("⏎", "descend"), legend("⏎, b", "leapfrog steps; the values' bits")
	}
	decision.SetEnabled(p.sampler != nil && p.sampler.Decision != nil)
	back.SetEnabled(p.view != errorView || p.zoom != p.atHome())
	hints = []key.Binding{enter, legend("e", "next 10×"), k.View, decision, legend("h l", "step"), legend("+ -", "zoom"), legend("j k", "column"), back, k.Filter, k.Search, k.step}
	return hints, []key.Binding{
		legend("h l", "previous, next step"), legend("H L", "a twentieth of the chart"), legend("g G", "first, last step"),
		legend("e E", "first difference, each power of ten"), legend("+ - 0", "zoom in, out, to every step"),
		legend("j k ^d ^u", "among the columns"), enterHelp, legend("f", "differing or all columns"),
		legend("error", "|a−b| over the column's scale"), legend(theme.FailGlyph+" ×", "NaN or Inf on one side"),
	}
}
