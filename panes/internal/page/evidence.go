package page

import (
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/internal/chart"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// ProseWidth keeps sentences readable on a wide screen.
const ProseWidth = 120

const chartHeight = 10

// Evidence lays out notes, facts, tables and charts, in that order.
func Evidence(pens *styled.Pens, evidence finding.Evidence, width int) []styled.Line {
	prose := min(width, ProseWidth)
	blocks := [][]styled.Line{Notes(pens, evidence.Notes, prose), Facts(pens, evidence.Facts, prose)}
	for _, table := range evidence.Tables {
		blocks = append(blocks, Table(pens, table, width))
	}
	for _, c := range evidence.Charts {
		blocks = append(blocks, Section(pens, c.Title, Chart(pens, c, prose)))
	}
	return Paragraphs(blocks...)
}

// Table lays out a table under its title, and counts the rows that were not kept.
func Table(pens *styled.Pens, table finding.Table, width int) []styled.Line {
	lines := list.TableOf(table).Lines(pens, width)
	if table.Omitted > 0 {
		lines = append(lines, styled.Text(pens.Muted, "and "+finding.Count(table.Omitted)+" more"))
	}
	return Section(pens, table.Title, lines)
}

// Chart draws a chart of any kind, with its legend.
func Chart(pens *styled.Pens, c finding.Chart, width int) []styled.Line {
	switch c.Kind {
	case finding.Bars:
		return chart.Bars(c, pens, width)
	case finding.Heat:
		heat := chart.NewHeat(c, pens, width)
		return append(heat.Lines(0, len(c.Series), nil), styled.Ends(styled.Line{}.Space(heat.Margin()).Join(heat.Legend()), styled.Text(pens.Muted, c.X.Label), width))
	default:
		plot := chart.NewPlot(c, pens, width, chartHeight)
		return append(plot.Lines(nil), styled.Ends(styled.Line{}.Space(plot.Margin()).Join(chart.Legend(c, pens)), styled.Text(pens.Muted, c.X.Label), width))
	}
}
