package operation

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/probe"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// Part is the gap in one part of a state.
type Part struct {
	Part string
	probe.Gap
}

// Parts are the gaps in the order in which they are shown.
func Parts(g probe.Gaps) [4]Part {
	return [4]Part{{"q", g.Position}, {"p", g.Momentum}, {"gradient", g.Gradient}, {"logp", g.LogP}}
}

// Differs reports whether any bit of two states does.
func Differs(g probe.Gaps) bool {
	return g.Position.Differing > 0 || g.Momentum.Differing > 0 || g.Gradient.Differing > 0 || g.LogP.Differing > 0
}

// ULPs is a distance in units in the last place: in full while that is short.
func ULPs(ulps finding.Float) string {
	if math.Abs(float64(ulps)) < 1e6 {
		return finding.Count(int64(ulps))
	}
	return finding.Short(float64(ulps), 2)
}

// Gaps draws a row for each part of a state.
func Gaps(pens *styled.Pens, g probe.Gaps, width int) []styled.Line {
	columns := []list.Column{
		{}, {Name: "abs", Numeric: true}, {Name: "rel", Numeric: true}, {Name: "ULPs", Numeric: true},
		{Name: "worst in", Elastic: true}, {Name: "a", Numeric: true}, {Name: "b", Numeric: true},
	}
	var rows [][]string
	for _, part := range Parts(g) {
		row := []string{"|Δ" + part.Part + "|", "0", "0", "0"}
		if part.Differing > 0 {
			row = append(row[:1], finding.Short(float64(part.Abs), 2), finding.Short(float64(part.Rel), 2), ULPs(part.ULPs),
				part.Name, page.Exact(part.A), page.Exact(part.B))
		}
		rows = append(rows, row)
	}
	const roomForValues = 100 // one side's value is no use without the other's
	if !Differs(g) {
		columns = columns[:4]
	} else if width < roomForValues {
		columns = columns[:5]
	}
	table := list.NewTable(columns, rows)
	table.Paint = func(row, column int, text string, _ int) styled.Line {
		switch {
		case column == 0:
			return styled.Text(pens.Muted, text)
		case column >= 5 && text != "":
			return page.Differing(pens.FailingDigits, text, rows[row][11-column])
		}
		return styled.Text(styled.Plain, text)
	}
	return table.Lines(pens, width)
}
