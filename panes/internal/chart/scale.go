// Package chart draws a finding's charts with characters: plots in braille,
// heat maps, bars and sparklines. A value that an axis can't show, such as NaN, is skipped.
package chart

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// scale maps values to the range from 0 to 1. Its ends are logarithms on a log axis.
type scale struct {
	low, high float64
	log       bool
}

// newScale spans the axis's own range, if it has one, and otherwise nothing yet.
func newScale(axis finding.Axis) scale {
	s := scale{low: math.Inf(1), high: math.Inf(-1), log: axis.Log}
	if axis.Min < axis.Max {
		s.include(float64(axis.Min))
		s.include(float64(axis.Max))
	}
	return s
}

func (s scale) transform(value float64) (float64, bool) {
	if s.log {
		value = math.Log10(value)
	}
	return value, !math.IsNaN(value) && !math.IsInf(value, 0)
}

func (s *scale) include(value float64) {
	if t, ok := s.transform(value); ok {
		s.low, s.high = min(s.low, t), max(s.high, t)
	}
}

func (s scale) empty() bool { return s.low > s.high }

// toDecades widens a log scale to whole powers of ten, at least one apart.
func (s *scale) toDecades() {
	const slack = 1e-9 // Log10 of a power of ten may be off in its last place
	if s.log && !s.empty() {
		s.low = math.Floor(s.low + slack)
		s.high = max(math.Ceil(s.high-slack), s.low+1)
	}
}

// step is the nearest of steps even positions to value, from 0.
func (s scale) step(value float64, steps int) (int, bool) {
	t, ok := s.transform(value)
	if !ok || s.empty() {
		return 0, false
	}
	share := 0.5
	// Halving keeps the span finite for ends near the largest float.
	if span := s.high/2 - s.low/2; span > 0 {
		share = min(max((t/2-s.low/2)/span, 0), 1)
	}
	return int(math.Round(share * float64(steps-1))), true
}

// at is the value at a share of the scale, from 0 to 1.
func (s scale) at(share float64) float64 {
	t := s.low*(1-share) + s.high*share
	if s.log {
		return math.Pow(10, t)
	}
	return t
}

// ticks are at most limit round values within the scale, in rising order.
func (s scale) ticks(limit int) []float64 {
	if s.empty() {
		return nil
	}
	value := func(t float64) float64 {
		if s.log {
			return math.Pow(10, t)
		}
		return t
	}
	stride := roundUp((s.high - s.low) / float64(max(limit-1, 1)))
	if s.log {
		stride = math.Ceil((s.high - s.low) / float64(max(limit-1, 1)))
	}
	first := math.Ceil(s.low / stride)
	if math.IsNaN(first) || math.IsInf(first, 0) || math.IsInf(stride, 0) {
		return []float64{value(s.low)}
	}
	var ticks []float64
	for i := 0.0; len(ticks) < limit && (first+i)*stride <= s.high+stride*1e-9; i++ {
		ticks = append(ticks, value((first+i)*stride))
	}
	return ticks
}

// roundUp is the least of 1, 2 or 5 times a power of ten that is at least x.
func roundUp(x float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(x)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= x {
			return factor * power
		}
	}
	return 10 * power
}

// digitsFor is how many significant digits tell ticks apart, and at least the usual six.
func digitsFor(ticks []float64) int {
	const usual, most = 6, 17
	digits := usual
	for len(ticks) >= 2 && digits < most && math.Abs(ticks[0]) > (ticks[1]-ticks[0])*math.Pow10(digits-2) {
		digits++
	}
	return digits
}

// tickLabel writes whole numbers in full, since they are usually lines or steps.
func tickLabel(value float64) string {
	if value == math.Trunc(value) && math.Abs(value) < 1e10 {
		return finding.Count(int64(value))
	}
	return finding.Short(value, 6)
}
