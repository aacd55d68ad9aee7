// Package decades bins relative errors by their power of ten.
package decades

import "math"

// Lowest is the power of ten at the upper end of the first bin, and Count the number of bins.
const (
	Lowest = -18
	Count  = 20
)

// Edges are the upper ends of the bins. A relative error is at most 2.
var Edges = [Count]float64{
	1e-18, 1e-17, 1e-16, 1e-15, 1e-14, 1e-13, 1e-12, 1e-11, 1e-10, 1e-9,
	1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1, 1, 10,
}

// Of is the index of the bin for a relative error.
func Of(rel float64) int64 {
	// The binary exponent gives the decade, or the one before. 1233/4096 is log10(2).
	bits := int64(math.Float64bits(rel))
	i := max(0, ((bits>>52-1023)*1233+4095)>>12-Lowest)
	return i - (int64(math.Float64bits(Edges[i]))-bits)>>63
}

// Thresholds gives row the five rows of Sharp's table, from the coarsest, and then finer ones where
// these say more. Above sums up the pairs whose relative error is over a power of ten.
func Thresholds(above func(decade int) (count int64, maxAbs float64), row func(percent, maxAbs float64, count int64)) {
	const coarsest, sharpsFinest, mostFiner = -1, -5, 4
	rows, last := 0, 0.0
	for decade := coarsest; decade >= Lowest && rows < coarsest-sharpsFinest+1+mostFiner; decade-- {
		if count, maxAbs := above(decade); decade >= sharpsFinest || maxAbs > last {
			row(Edges[decade+2-Lowest], maxAbs, count)
			rows, last = rows+1, maxAbs
		}
	}
}
