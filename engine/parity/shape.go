package parity

import (
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/draws/chainstat"
)

const (
	// keptShapes is how many parameters a finding can draw without its inputs.
	keptShapes                         = 24
	storedTracePoints, liveTracePoints = 128, 640
	densityBins, qqPoints              = 48, 33
)

// Shape holds what the charts of one parameter are drawn from.
type Shape struct {
	Name string `json:"name"`
	// Log says that the values are positive and so skewed that they need a logarithmic axis.
	Log bool `json:"log,omitempty"`
	// At has the places of the densities. If Atoms is set, they are the only values taken, and each density is a share.
	At    []finding.Float `json:"at"`
	Atoms bool            `json:"atoms,omitempty"`
	A     Outline         `json:"a"`
	B     Outline         `json:"b"`
}

// Outline is one side of a [Shape].
type Outline struct {
	Density []finding.Float `json:"density"`
	// Quantiles are evenly spaced on the normal scale, from 1% to 99%.
	Quantiles []finding.Float `json:"quantiles"`
	// Trace has the chains end to end. Long ones keep the least and greatest draw of each stretch.
	Trace  []finding.Float `json:"trace"`
	Chains []int           `json:"chains"`
}

// Source has the draws of a comparison, so that every parameter can be drawn.
type Source struct{ draws map[string][2][][]float64 }

func newSource(c *comparison) *Source {
	s := &Source{draws: make(map[string][2][][]float64, len(c.parameters))}
	for _, p := range c.parameters {
		s.draws[p.Name] = p.draws
	}
	return s
}

// Shape sorts a parameter's draws, which takes a while if there are millions. It may be called from any goroutine.
func (s *Source) Shape(name string) Shape { return shapeOf(name, s.draws[name], liveTracePoints) }

func shapeOf(name string, draws [2][][]float64, tracePoints int) Shape {
	s := Shape{Name: name}
	sorted := [2][]float64{sortedFinite(draws[0]), sortedFinite(draws[1])}
	pooled := merged(sorted[0], sorted[1])
	if len(pooled) == 0 {
		return s
	}
	const skewed = 8
	low, middle, high := chainstat.Quantile(pooled, 0.01), chainstat.Quantile(pooled, 0.5), chainstat.Quantile(pooled, 0.99)
	values := slices.Compact(slices.Clone(pooled))
	s.Atoms = len(values) <= densityBins && len(values) <= len(pooled)/4
	s.Log = !s.Atoms && pooled[0] > 0 && high-middle > skewed*(middle-low) && high > 10*low
	// Digits that no chart can show would only swell the finding.
	brief := func(xs []float64) []finding.Float {
		kept := make([]finding.Float, len(xs))
		for i, x := range xs {
			kept[i] = finding.Float(roundTo(x, digitsFor(x, high-low, 4)))
		}
		return kept
	}
	var density [2][]float64
	if s.Atoms {
		density = [2][]float64{sharesAt(values, sorted[0]), sharesAt(values, sorted[1])}
	} else {
		values, density = densities(sorted, s.Log)
	}
	s.At = brief(values)
	for side, outline := range []*Outline{&s.A, &s.B} {
		outline.Quantiles, outline.Trace = brief(spacedQuantiles(sorted[side])), brief(envelope(slices.Concat(draws[side]...), tracePoints))
		for _, y := range density[side] {
			outline.Density = append(outline.Density, finding.Float(roundTo(y, 3)))
		}
		for _, chain := range draws[side] {
			outline.Chains = append(outline.Chains, len(chain))
		}
	}
	return s
}

func sharesAt(values, sorted []float64) []float64 {
	shares := make([]float64, len(values))
	for i, x := range values {
		shares[i] = float64(atMost(sorted, x)-below(sorted, x)) / float64(len(sorted))
	}
	return shares
}

// densities are smoothed histograms over the bulk of both sides. On a logarithmic axis they are per unit of the logarithm.
func densities(sorted [2][]float64, log bool) (at []float64, density [2][]float64) {
	const edge, reach = 0.002, 4
	same := func(x float64) float64 { return x }
	to, from := same, same
	if log {
		to, from = math.Log, math.Exp
	}
	low, high := math.Inf(1), math.Inf(-1)
	for _, values := range sorted {
		if len(values) == 0 {
			continue
		}
		q := func(p float64) float64 { return to(chainstat.Quantile(values, p)) }
		span := reach * (q(0.75) - q(0.25))
		if span == 0 {
			span = math.Inf(1)
		}
		low, high = min(low, max(q(edge), q(0.25)-span)), max(high, min(q(1-edge), q(0.75)+span))
	}
	width := (high - low) / densityBins
	for bin := range densityBins {
		start := low + float64(bin)*width
		at = append(at, from(start+width/2))
		for side, values := range sorted {
			inside := below(values, from(start+width)) - below(values, from(start))
			density[side] = append(density[side], float64(inside)/float64(len(values))/width)
		}
	}
	return at, [2][]float64{smoothed(density[0]), smoothed(density[1])}
}

func smoothed(heights []float64) []float64 {
	kernel := [...]float64{1, 6, 15, 20, 15, 6, 1}
	result := make([]float64, len(heights))
	for i := range result {
		total := 0.0
		for k, weight := range kernel {
			if at := i + k - len(kernel)/2; at >= 0 && at < len(heights) {
				result[i], total = result[i]+weight*heights[at], total+weight
			}
		}
		result[i] /= total
	}
	return result
}

func spacedQuantiles(sorted []float64) (quantiles []float64) {
	const lastScore = 2.326
	for i := 0; i < qqPoints && len(sorted) > 0; i++ {
		score := lastScore * (2*float64(i)/(qqPoints-1) - 1)
		quantiles = append(quantiles, chainstat.Quantile(sorted, math.Erfc(-score/math.Sqrt2)/2))
	}
	return quantiles
}

// envelope keeps excursions that thinning would drop. A stretch with a NaN shows as a gap.
func envelope(values []float64, points int) []float64 {
	if len(values) <= points {
		return values
	}
	kept, stretches := make([]float64, 0, points), points/2
	for i := range stretches {
		stretch := values[i*len(values)/stretches : (i+1)*len(values)/stretches]
		kept = append(kept, slices.Min(stretch), slices.Max(stretch))
	}
	return kept
}
