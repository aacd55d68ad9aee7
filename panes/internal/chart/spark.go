package chart

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// Sample is one cell of a sparkline.
type Sample struct {
	Value  float64
	Status finding.Status
}

// Sparkline draws positive values on a logarithmic scale, one a cell, with the
// cell at cursor picked out. Infinity is as high as can be. A cell without a
// value is a dot, or a cross if it fails.
func Sparkline(samples []Sample, cursor int, pens *styled.Pens) styled.Line {
	// A full block would touch the line above.
	levels := []rune("▁▂▃▄▅▆▇")
	heights := newScale(finding.Axis{Log: true})
	for _, sample := range samples {
		heights.include(sample.Value)
	}
	heights.toDecades()
	cells := make([]cell, len(samples))
	for i, sample := range samples {
		level, ok := heights.step(sample.Value, len(levels))
		switch {
		case i == cursor:
			cells[i] = cell{'┃', pens.Key}
		case ok:
			cells[i] = cell{levels[level], pens.Status(sample.Status)}
		case math.IsInf(sample.Value, 1):
			cells[i] = cell{levels[len(levels)-1], pens.Status(sample.Status)}
		case sample.Status == finding.Failing:
			cells[i] = cell{'×', pens.Fail}
		default:
			cells[i] = cell{'·', pens.Rule}
		}
	}
	return join(cells)
}
