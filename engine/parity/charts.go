package parity

import (
	"fmt"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// paired cuts a series to the points that have both parts, since a stored shape may hold anything.
func paired(name string, x, y []finding.Float) finding.Series {
	n := min(len(x), len(y))
	return finding.Series{Name: name, X: x[:n], Y: y[:n]}
}

// Densities lays one side's density over the other's.
func (s *Shape) Densities() finding.Chart {
	chart := finding.Chart{
		ID: "density", Title: "Density of " + s.Name, Kind: finding.Lines,
		X: finding.Axis{Label: s.Name, Log: s.Log}, Y: finding.Axis{Label: "density"},
		Series: []finding.Series{paired("a", s.At, s.A.Density), paired("b", s.At, s.B.Density)},
	}
	for _, y := range slices.Concat(s.A.Density, s.B.Density) {
		if y > chart.Y.Max && isFinite(float64(y)) {
			chart.Y.Max = y // so that the axis starts at zero
		}
	}
	if s.Log {
		chart.Y.Label = "density of the logarithm"
	}
	if s.Atoms {
		chart.Title, chart.Kind, chart.Y.Label = "Shares of the values of "+s.Name, finding.Points, "share of draws"
	}
	return chart
}

// QQ sets b's quantiles against a's. Where the sides agree, they follow the diagonal.
func (s *Shape) QQ() finding.Chart {
	return finding.Chart{
		ID: "qq", Title: "Quantiles of " + s.Name + ", b against a", Kind: finding.Lines,
		X: finding.Axis{Label: "a", Log: s.Log}, Y: finding.Axis{Label: "b", Log: s.Log},
		Series: []finding.Series{paired("if equal", s.A.Quantiles, s.A.Quantiles), paired("b against a", s.A.Quantiles, s.B.Quantiles)},
	}
}

// Traces has a's chains end to end, and then b's. A trace that was shortened is
// drawn out to about the given number of points, so that its extremes fill a band.
func (s *Shape) Traces(points int) finding.Chart {
	const labelledChains = 6
	chart := finding.Chart{
		ID: "trace", Title: "Traces of " + s.Name + ", a's chains and then b's", Kind: finding.Lines,
		X: finding.Axis{Label: "draw"}, Y: finding.Axis{Label: s.Name, Log: s.Log},
	}
	end := 0
	for side, outline := range []*Outline{&s.A, &s.B} {
		start := end
		for i, length := range outline.Chains {
			if i == 0 || len(outline.Chains) <= labelledChains {
				chart.Moments = append(chart.Moments, finding.Moment{Label: fmt.Sprint(finding.SideName(side), i+1), X: finding.Float(end)})
			}
			end += length
		}
		trace := outline.Trace
		if n := len(trace); n > 0 && n < end-start {
			trace = nil
			for extremes := range slices.Chunk(outline.Trace, 2) {
				trace = append(trace, slices.Repeat(extremes, max(1, (points+n-1)/n))...)
			}
		}
		draws := make([]finding.Float, len(trace))
		for i := range draws {
			draws[i] = finding.Float(start + (i+1)*(end-start)/len(draws))
		}
		chart.Series = append(chart.Series, paired(finding.SideName(side), draws, trace))
	}
	return chart
}
