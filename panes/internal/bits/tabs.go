package bits

import (
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/floatinfo"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// tab is the cells of the row of tabs that select one format.
type tab struct {
	index, start, end int
}

// head draws the rows that don't scroll: the title, where there is room, and the tabs, which come last.
func (c canvas) head(title string, height int) ([]styled.Line, []tab) {
	row, tabs := c.tabs()
	heading := styled.Text(c.pens.Strong, title)
	switch {
	case title == "":
	case row.Width()+heading.Width()+3 <= c.width:
		row = styled.Ends(row, heading.Space(1), c.width)
	case height >= titledHeight:
		return []styled.Line{c.margin().Join(heading), row}, tabs
	}
	return []styled.Line{row}, tabs
}

// tabs names the formats, with as many of their summaries as fit.
func (c canvas) tabs() (styled.Line, []tab) {
	if row, tabs := c.tabsWith(func(floatinfo.View) bool { return true }); row.Width() <= c.width {
		return row, tabs
	}
	if row, tabs := c.tabsWith(func(v floatinfo.View) bool { return v.Format == c.view.Format }); row.Width() <= c.width {
		return row, tabs
	}
	// There is room only for the format on screen.
	return styled.Text(c.pens.Accent+c.pens.Strong, "‹"+c.view.Format.String()+"›").Space(1).Add(styled.Plain, summary(c.view)), nil
}

func (c canvas) tabsWith(summarise func(floatinfo.View) bool) (styled.Line, []tab) {
	var row styled.Line
	var tabs []tab
	for i, view := range c.figures.Formats {
		name, text := view.Format.String(), ""
		if summarise(view) {
			text = " " + summary(view)
		}
		start := row.Width()
		if view.Format == c.view.Format {
			row = row.Add(c.pens.Accent+c.pens.Strong, "["+name+text+"]")
		} else {
			row = row.Space(1).Add(c.pens.Strong, name).Add(c.pens.Muted, text).Space(1)
		}
		tabs = append(tabs, tab{i, start, row.Width()})
		row = row.Join(c.margin())
	}
	return c.margin().Join(row), shift(tabs, c.margin().Width())
}

func shift(tabs []tab, cells int) []tab {
	for i := range tabs {
		tabs[i].start += cells
		tabs[i].end += cells
	}
	return tabs
}

// summary is a word or two on the distance of two values, or on the rounding of one.
func summary(view floatinfo.View) string {
	a := view.Stored[0]
	if len(view.Stored) == 1 {
		if a.Rounding == floatinfo.Up || a.Rounding == floatinfo.Down {
			return "rounded"
		}
		return string(a.Rounding)
	}
	b := view.Stored[1]
	switch {
	case a.Rounding == floatinfo.Overflow || b.Rounding == floatinfo.Overflow:
		return string(floatinfo.Overflow)
	case a.Rounding == floatinfo.Underflow || b.Rounding == floatinfo.Underflow:
		return string(floatinfo.Underflow)
	case view.ULPs == nil:
		return "NaN"
	case a.Value == b.Value:
		return "same"
	case a.Value.IsInf() || b.Value.IsInf():
		return "Inf"
	case *view.ULPs == 0:
		return "±0"
	case *view.ULPs < 1e6:
		return finding.Plural(int64(*view.ULPs), "ULP")
	}
	return finding.Short(float64(*view.ULPs), 2) + " ULPs"
}
