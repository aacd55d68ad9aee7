package report

import (
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// chart holds only what can be drawn, and at least one point.
type chart struct {
	finding.Chart
	// Skipped counts the points that its axes can't show.
	Skipped int64
}

// Caveat owns up to the skipped points, which may be the worst ones.
func (c chart) Caveat() string {
	if c.Skipped == 0 {
		return ""
	}
	return "Not drawn: " + finding.Plural(c.Skipped, "point") + " off the scale, such as NaN, Inf, or zero on a log scale."
}

func (c chart) points() (xs, ys []finding.Float) {
	for _, s := range c.Series {
		xs, ys = append(xs, s.X...), append(ys, s.Y...)
	}
	return xs, ys
}

// extentAcross spans xs and the moments.
func (c chart) extentAcross(xs []finding.Float) extent {
	xs = slices.Clip(xs)
	for _, m := range c.Moments {
		xs = append(xs, m.X)
	}
	return extentOf(c.X, xs)
}

// newChart keeps only the points and levels that c's axes can show. It reports whether any point is left.
func newChart(c finding.Chart) (chart, bool) {
	shown := chart{Chart: finding.Chart{Title: finding.Visible(c.Title), Kind: c.Kind, X: c.X, Y: c.Y, Categories: visibleAll(c.Categories)}}
	shown.X.Label, shown.Y.Label = finding.Visible(c.X.Label), finding.Visible(c.Y.Label)
	for _, m := range c.Moments {
		if onAxis(c.X, m.X) && c.Kind != finding.Bars {
			shown.Moments = append(shown.Moments, finding.Moment{Label: finding.Visible(m.Label), X: m.X})
		}
	}
	if c.Kind == finding.Heat {
		shown.Series, shown.Skipped = heatOf(c)
		return shown, len(shown.Series) > 0
	}
	for _, s := range c.Series {
		kept := finding.Series{Name: finding.Visible(s.Name), Status: knownStatus(s.Status)}
		for i := range min(len(s.X), len(s.Y)) {
			if canShow(c, s.X[i], s.Y[i]) {
				kept.X, kept.Y = append(kept.X, s.X[i]), append(kept.Y, s.Y[i])
			} else if c.Kind != finding.Bars || s.Y[i] != 0 {
				shown.Skipped++
			}
		}
		if len(kept.X) > 0 {
			shown.Series = append(shown.Series, kept)
		}
	}
	for _, level := range c.Levels {
		if onAxis(c.Y, level.Y) {
			shown.Levels = append(shown.Levels, finding.Level{Label: finding.Visible(level.Label), Y: level.Y})
		}
	}
	return shown, len(shown.Series) > 0
}

func canShow(c finding.Chart, x, y finding.Float) bool {
	if c.Kind == finding.Bars {
		return x >= 0 && x < finding.Float(len(c.Categories)) && y > 0 && onAxis(c.Y, y)
	}
	return onAxis(c.X, x) && onAxis(c.Y, y)
}

func onAxis(axis finding.Axis, v finding.Float) bool {
	return math.Abs(float64(v)) <= math.MaxFloat64 && (v > 0 || !axis.Log)
}

// bar is one category of a bar chart, with a value for each series.
type bar struct {
	label  string
	values []float64
	total  float64
}

// barsOf lists the categories from the first that has a value to the last.
func barsOf(c chart) []bar {
	bars := make([]bar, len(c.Categories))
	for i, label := range c.Categories {
		bars[i] = bar{label: label, values: make([]float64, len(c.Series))}
	}
	first, last := len(bars), 0
	for s, series := range c.Series {
		for i, x := range series.X {
			b := &bars[int(x)]
			b.values[s] = min(b.values[s]+float64(series.Y[i]), math.MaxFloat64)
			b.total = min(b.total+float64(series.Y[i]), math.MaxFloat64)
			first, last = min(first, int(x)), max(last, int(x))
		}
	}
	return bars[first : last+1]
}

// amount formats a count in full, and any other value briefly.
func amount(v float64) string {
	if v == math.Trunc(v) && math.Abs(v) < 1e15 {
		return finding.Count(int64(v))
	}
	return finding.Short(v, 3)
}

// extent is the range of the values on one axis.
type extent struct {
	low, high float64
	log       bool
}

// extentOf spans values, of which there is at least one, and the range that axis asks for.
func extentOf(axis finding.Axis, values []finding.Float) extent {
	low, high := slices.Min(values), slices.Max(values)
	if axis.Min < axis.Max && onAxis(axis, axis.Min) && onAxis(axis, axis.Max) {
		low, high = min(low, axis.Min), max(high, axis.Max)
	}
	return extent{float64(low), float64(high), axis.Log}
}

// share is how far along e the value v is, from 0 to 1.
func (e extent) share(v float64) float64 {
	scale := func(x float64) float64 {
		if e.log {
			return math.Log2(x)
		}
		return x / 2 // so that the widest range doesn't overflow
	}
	span := scale(e.high) - scale(e.low)
	if span <= 0 {
		return 0.5
	}
	return min(max((scale(v)-scale(e.low))/span, 0), 1)
}
