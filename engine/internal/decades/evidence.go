package decades

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/phrase"
)

// Histogram charts the counts in each bin, from the first with any to the last, and then the pairs with a NaN or an infinity.
func Histogram(id string, tolerated, failing *[Count]int64, nonFinite int64) finding.Chart {
	chart := finding.Chart{
		ID: id, Title: "Histogram of relative errors", Kind: finding.Bars,
		X: finding.Axis{Label: "relative error"}, Y: finding.Axis{Label: "pairs"},
		Series: []finding.Series{{Name: string(finding.Tolerated), Status: finding.Tolerated}, {Name: string(finding.Failing), Status: finding.Failing}},
	}
	add := func(category string, counts ...int64) {
		for i, n := range counts {
			s := &chart.Series[i]
			s.X, s.Y = append(s.X, finding.Float(len(chart.Categories))), append(s.Y, finding.Float(n))
		}
		chart.Categories = append(chart.Categories, category)
	}
	first, last := Count, -1
	for i := range Count {
		if tolerated[i]+failing[i] > 0 {
			first, last = min(first, i), i
		}
	}
	for i := first; i <= last; i++ {
		add("≤ "+finding.Short(min(Edges[i], 2), 1), tolerated[i], failing[i])
	}
	if nonFinite > 0 {
		add("NaN, Inf", 0, nonFinite)
	}
	chart.Series = slices.DeleteFunc(chart.Series, func(s finding.Series) bool { return len(s.Y) == 0 || slices.Max(s.Y) == 0 })
	return chart
}

// Table lays out the rows of [Thresholds].
func Table(id string) finding.Table {
	return finding.Table{ID: id, Title: "Thresholds", Columns: []finding.Column{
		{Name: "differ by over", Numeric: true}, {Name: "pairs", Numeric: true}, {Name: "largest difference", Numeric: true},
	}}
}

// Row is one row of a [Table].
func Row(percent, maxAbs finding.Float, count int64) []string {
	largest := "–"
	if count > 0 {
		largest = phrase.Measured(float64(maxAbs), 6)
	}
	return []string{finding.Short(float64(percent), 1) + "%", finding.Count(count), largest}
}
