package diff

import (
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// Rule implements [panes.Ruler]. It names the views, with the open one picked out, and the state of things.
func (p *pane) Rule(width int) string {
	var names styled.Line
	for _, v := range views {
		pen := p.pens.Muted
		if v == p.view {
			pen = p.pens.Accent + p.pens.Selected
		}
		names = names.Add(pen, " "+string(v)+" ")
	}
	if names.Width()+2 > width {
		names = styled.Text(p.pens.Key, " "+string(p.view)+" ")
	}
	rest := styled.Rule(p.pens.Rule, styled.Line{}, p.status(width-names.Width()-5), width-names.Width()-1)
	return styled.Text(p.pens.Rule, "─").Join(names, rest).Slice(0, width).String()
}

// viewAt is the view whose name the rule has at column x.
func (p *pane) viewAt(x int) (view, bool) {
	end, found := 1, view("")
	for _, v := range views {
		if end += len(v) + 2; found == "" && x < end {
			found = v
		}
	}
	return found, found != "" && end < p.width
}

// status is as much as fits of what qualifies the view, the most pressing first.
func (p *pane) status(width int) styled.Line {
	var parts []string
	if p.trip != nil && p.trip.searching {
		parts = append(parts, "searching, Esc stops")
	}
	if p.stored {
		parts = append(parts, "stored excerpts")
	}
	if isList := p.view == worstView || p.view == columnsView; p.view == linesView || isList && p.filter == numdiff.FailingRows {
		parts = append(parts, filterName(p.filter))
	}
	var line styled.Line
	for _, part := range append(parts, p.options.String()) {
		if line.Width() > 0 {
			part = " · " + part
		}
		if longer := line.Add(p.pens.Muted, part); longer.Width() <= width {
			line = longer
		}
	}
	return line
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
