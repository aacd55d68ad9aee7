package chart

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// xAxis is what plots and heat maps share: the cells that x runs along.
type xAxis struct {
	pens  *styled.Pens
	x     scale
	width int
	// margin is the width of the y axis and its labels, and columns that of the rest.
	margin, columns int
}

// Margin is the width of the y axis and its labels.
func (a *xAxis) Margin() int { return a.margin }

// Column is the cell at which x is drawn, counted from the left edge.
func (a *xAxis) Column(x float64) (int, bool) {
	dot, ok := a.x.step(x, a.columns*dotsAcross)
	return a.margin + dot/dotsAcross, ok
}

// XAt is the x in the middle of a cell, counted from the left edge. There is none in the margin.
func (a *xAxis) XAt(column int) (float64, bool) {
	column -= a.margin
	if column < 0 || column >= a.columns || a.x.empty() {
		return 0, false
	}
	return a.x.at((float64(column*dotsAcross) + 0.5) / float64(a.columns*dotsAcross-1)), true
}

func (a *xAxis) labels() styled.Line {
	const labelRoom = 9
	limit := max(a.columns/labelRoom, 2)
	// Whole ends suggest a count, which has no fractions.
	if span := a.x.high - a.x.low; span >= 1 && span < float64(limit) && span == math.Trunc(span) && (span >= 2 || a.x.low >= 1) {
		limit = int(span) + 1
	}
	ticks := a.x.ticks(limit)
	if len(ticks) < 2 { // one label gives no scale
		ticks = a.x.ticks(2*limit + 1)
	}
	var line styled.Line
	for _, tick := range ticks {
		label := tickLabel(tick)
		column, ok := a.Column(tick)
		if start := min(column-len(label)/2, a.margin+a.columns-len(label)); ok && start > line.Width() {
			line = line.Space(start-line.Width()).Add(a.pens.Muted, label)
		}
	}
	return line.Slice(0, a.width)
}

// Legend names the series of a plot, each in its pen.
func Legend(c finding.Chart, pens *styled.Pens) styled.Line {
	var line styled.Line
	for i, series := range c.Series {
		if series.Name == "" || len(series.X) == 0 {
			continue
		}
		if line.Width() > 0 {
			line = line.Space(2)
		}
		line = line.Add(seriesPen(pens, series, i), "⠶").Add(pens.Muted, " "+series.Name)
	}
	return line
}
