package chart

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// Bars draws a chart of bars lying down, a line for each category, with the
// series stacked and the total beside it. A legend follows. No part of a bar is
// rounded away, since the smallest is often the one that matters.
func Bars(c finding.Chart, pens *styled.Pens, width int) []styled.Line {
	values, totals := tally(c)
	var labelWidth, totalWidth int
	var longest float64
	for i, category := range c.Categories {
		labelWidth = max(labelWidth, styled.Width(finding.Visible(category)))
		totalWidth = max(totalWidth, len(tickLabel(totals[i])))
		longest = max(longest, totals[i])
	}
	labelWidth = min(labelWidth, width/2)
	room := max(width-labelWidth-totalWidth-3-len(c.Series), 1)
	var lines []styled.Line
	for i, category := range c.Categories {
		line := styled.Text(styled.Plain, category).Right(labelWidth).Space(2).
			Join(styled.Text(pens.Muted, tickLabel(totals[i])).Right(totalWidth)).Space(1)
		for s, value := range values[i] {
			if value > 0 {
				length := max(int(math.Round(value/longest*float64(room))), 1)
				line = line.Repeat(seriesPen(pens, c.Series[s], s), texture(c.Series[s], s), length)
			}
		}
		lines = append(lines, line.Cut(width))
	}
	if len(lines) == 0 {
		return nil
	}
	legend := styled.Line{}.Space(labelWidth + totalWidth + 3)
	for s, series := range c.Series {
		if len(series.X) > 0 {
			legend = legend.Add(seriesPen(pens, series, s), texture(series, s)).Add(pens.Muted, " "+series.Name+"  ")
		}
	}
	return append(lines, legend.Slice(0, width))
}

// tally is each category's value in each series, and their sum.
func tally(c finding.Chart) (values [][]float64, totals []float64) {
	values, totals = make([][]float64, len(c.Categories)), make([]float64, len(c.Categories))
	for i := range values {
		values[i] = make([]float64, len(c.Series))
	}
	for s, series := range c.Series {
		for i := range min(len(series.X), len(series.Y)) {
			x, y := float64(series.X[i]), float64(series.Y[i])
			if x >= 0 && x < float64(len(values)) && y > 0 && !math.IsInf(totals[int(x)]+y, 0) {
				values[int(x)][s] += y
				totals[int(x)] += y
			}
		}
	}
	return values, totals
}

// texture tells series apart without colour.
func texture(series finding.Series, index int) string {
	switch series.Status {
	case finding.Failing:
		return "▇"
	case finding.Tolerated:
		return "▒"
	}
	return [...]string{"▇", "▒", "░"}[index%3]
}
