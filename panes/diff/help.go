package diff

import (
	"slices"

	"charm.land/bubbles/v2/key"

	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// Help implements [panes.Pane].
func (p *pane) Help() panes.Help {
	help := p.viewHelp()
	if group, hints := p.rulesHelp(); p.canRerun && p.inspector == nil {
		after := 1 + slices.IndexFunc(help.Hints, func(b key.Binding) bool { return b.Help() == p.keys.tolerance.Help() })
		// While there are unsaved rules, the key that saves them comes first.
		help.Groups, help.Hints = append(help.Groups, group), slices.Concat(hints[:1], help.Hints[:after], hints[1:], help.Hints[after:])
	}
	return help
}

func (p *pane) viewHelp() panes.Help {
	if p.inspector != nil {
		return p.inspectorHelp()
	}
	k, legend := &p.keys, panes.Legend
	tolerance := k.tolerance
	tolerance.SetEnabled(p.canRerun)
	sought := soughtName(p.sought())
	help := panes.Help{Groups: []panes.KeyGroup{k.Movement(), {Title: "Find", Bindings: []key.Binding{
		legend("e E", "next, previous "+sought), legend("/ n N", "search, next, previous"), k.line, k.lead,
		legend("v V", "next, previous view"), tolerance, k.Back,
	}}}}
	var own, hints []key.Binding
	switch p.view {
	case linesView:
		help.Hints = p.linesHints(legend("e", "next "+sought), tolerance)
		help.Groups = append(help.Groups, p.linesGroups()...)
		return help
	case worstView:
		own = []key.Binding{legend("⏎", "go to the line"), legend("f", "failing or all")}
		if p.hasAside() {
			own[1] = legend("f", "failing, not set aside, all")
		}
		hints = []key.Binding{own[0], k.Filter}
	case columnsView:
		own = []key.Binding{legend("⏎", "worst line"), k.firstLine, legend("f", "failing or all")}
	case errorView:
		other := "absolute"
		if p.profile.absolute {
			other = "relative"
		}
		own = []key.Binding{legend("h l", "move"), legend("⏎", "go to the line"), legend("f", other)}
	case summaryView:
		own = []key.Binding{legend("j k", "scroll")}
	}
	help.Groups = append(help.Groups, panes.KeyGroup{Title: "This view", Bindings: own})
	if hints == nil {
		hints = own
	}
	help.Hints = append(append([]key.Binding{k.View}, hints...), tolerance, k.Back)
	return help
}

func (p *pane) linesHints(next, tolerance key.Binding) []key.Binding {
	k := &p.keys
	enter, back := panes.Legend("⏎", "bits"), panes.Legend("Esc", "back to "+string(p.back))
	if r, _ := p.lines.current(); r != nil && r.Kind == numdiff.Folded {
		enter = panes.Legend("⏎", "unfold")
	}
	back.SetEnabled(p.back != "")
	search := k.Search
	if p.search.Pattern != nil {
		search = k.NextMatch
	}
	return []key.Binding{back, next, k.View, enter, tolerance, k.Filter, search, k.line, panes.Legend("w", "layout")}
}

func (p *pane) linesGroups() []panes.KeyGroup {
	k, legend := &p.keys, panes.Legend
	return []panes.KeyGroup{
		{Title: "Lines", Bindings: []key.Binding{
			legend("h l ← →", "previous, next number"), legend("^ $", "first, last number"), legend("H L", "scroll sideways"),
			legend("⏎", "show the bits, or unfold"), k.refold, legend("f", "differing, failing or all"), k.arrange,
		}},
		{Title: "Symbols", Bindings: []key.Binding{
			legend(theme.FailGlyph+" "+theme.ToleratedGlyph, "outside, within tolerance"), legend(textGlyph, "the text differs"),
			legend(respelledGlyph, "written differently, but equal"),
			legend(onlyInAGlyph+" "+onlyInBGlyph, "only in a, only in b"), legend("« »", "a difference off screen"), legend(theme.MarkGlyph, "a mark"),
		}},
	}
}
