package numdiff

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/decades"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

func (t *totals) histogramChart() finding.Chart {
	var tolerated, failing [decades.Count]int64
	for i, b := range t.histogram {
		tolerated[i], failing[i] = b.count-b.failing, b.failing
	}
	return decades.Histogram(HistogramChart, &tolerated, &failing, t.outcomes[nonFiniteDifference])
}

func (t *totals) errorChart(f *Figures) finding.Chart {
	chart := finding.Chart{
		ID: errorChartID, Title: "Error along the file", Kind: finding.Points,
		X: finding.Axis{Label: "line of a", Min: 1, Max: finding.Float(f.LinesA)}, Y: finding.Axis{Label: "largest relative error", Log: true},
	}
	tolerated, failing := newSeries(finding.Tolerated), newSeries(finding.Failing)
	for _, s := range f.Profile {
		series := &tolerated
		if s.Failing > 0 {
			series = &failing
		}
		if s.MaxRel > 0 {
			addPoint(series, float64(s.WorstLine), float64(s.MaxRel))
		}
	}
	chart.Series = slices.DeleteFunc([]finding.Series{tolerated, failing}, func(s finding.Series) bool { return len(s.X) == 0 })
	if rel := t.rules.rel; rel.given && !rel.isExtreme() {
		chart.Levels = []finding.Level{{Label: "rel " + t.rules.Rel, Y: finding.Float(numtext.Scale(rel.exact.Scientific()))}}
	}
	return chart
}

func newSeries(status finding.Status) finding.Series {
	return finding.Series{Name: string(status), Status: status}
}

func addPoint(s *finding.Series, x, y float64) {
	s.X, s.Y = append(s.X, finding.Float(x)), append(s.Y, finding.Float(y))
}
