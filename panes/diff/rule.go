package diff

import (
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes/internal/page"
)

// Rule implements [panes.Ruler]. It names the views, with the open one picked out, and the state of things.
func (p *pane) Rule(width int) string {
	var parts []string
	if p.traffic.Trip != nil && p.traffic.Trip.Searching {
		parts = append(parts, "searching, Esc stops")
	}
	if p.stored {
		parts = append(parts, "stored excerpts")
	}
	if isList := p.view == worstView || p.view == columnsView; p.view == linesView || isList && p.filter == numdiff.FailingRows {
		parts = append(parts, filterName(p.filter))
	}
	if p.view == worstView && p.hideAside && p.hasAside() {
		parts = append(parts, "not set aside")
	}
	return page.ViewRule(&p.pens, views, p.view, append(parts, p.rulesState()), width)
}

func filterName(filter numdiff.Filter) string {
	switch filter {
	case numdiff.AllRows:
		return "all"
	case numdiff.FailingRows:
		return "failing"
	default:
		return "differing"
	}
}
