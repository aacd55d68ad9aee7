package vectors

import (
	"charm.land/bubbles/v2/key"

	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// Help implements [panes.Pane].
func (p *pane) Help() panes.Help {
	k, legend := &p.keys, panes.Legend
	files, back, search := legend("h l", "file"), k.Back, k.Search
	files.SetEnabled(len(p.files) > 1)
	back.SetEnabled(p.view != p.views()[0] || p.explaining() || p.matrix.picking)
	if p.search.Pattern != nil {
		search = k.NextMatch
	}
	var hints, own []key.Binding
	switch {
	case p.view == matrixView:
		enter := legend("⏎", "rows")
		if p.file() != nil && len(p.cell()) > 1 && !p.matrix.picking {
			enter = legend("⏎", "pick a file")
		}
		hints = []key.Binding{enter, back, k.Next, k.View, k.Filter, search}
		own = []key.Binding{legend("h l", "rounding mode"), legend("⏎", "the cell's files, or rows"), legend("f", "failing or all functions")}
	case p.view == diagnosisView:
		hints = []key.Binding{k.View, legend("j k", "scroll"), files, back, k.Next}
		own = []key.Binding{legend("h l", "previous, next file"), legend("⏎", "the file's rows")}
	case p.view == summaryView:
		own = []key.Binding{legend("j k", "scroll")}
		hints = []key.Binding{k.View, own[0], back}
	case p.explaining():
		hints = []key.Binding{back, k.Next, legend("h l", "row"), legend("j k", "scroll")}
		own = []key.Binding{legend("h l", "previous, next row"), legend("Esc ⏎", "back to the rows"), legend("guard", "the first bit dropped"), legend("sticky", "whether any later one is 1")}
	default:
		hints = []key.Binding{legend("⏎", "explain"), k.Filter, k.View, back, k.Next, files, search, k.line}
		own = []key.Binding{legend("h l", "previous, next file"), legend("⏎", "explain the row"), legend("f F", "failing, class, cause, all")}
	}
	return panes.Help{Hints: hints, Groups: []panes.KeyGroup{
		k.Movement(),
		{Title: "Find", Bindings: []key.Binding{
			legend("e E", "next, previous failure"), legend("/ n N", "search, next, previous"), legend(":", "go to a line or an id"),
			legend("v V", "next, previous view"), k.Back,
		}},
		{Title: "This view", Bindings: own},
		{Title: "Symbols", Bindings: []key.Binding{
			legend(theme.PassGlyph+" "+theme.FailGlyph, "passes, fails"), legend(theme.ToleratedGlyph, "within the target's rules"),
			legend(notRunGlyph+" *", "not run, partly not run"), legend(noFileGlyph+" (2)", "no file, two files"),
			legend("v i", "invalid, divide-by-zero"), legend("o u x", "overflow, underflow, inexact"),
		}},
	}}
}
