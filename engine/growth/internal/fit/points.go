package fit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Sample is one measurement.
type Sample struct{ N, Cost float64 }

// Check refuses a sample that is no measurement.
func (s Sample) Check() error {
	switch {
	case s.N != 0 && !(s.N >= 1 && s.N <= 1e30):
		return fmt.Errorf("the size is %v, but must be from 1 to 1e30", s.N)
	case !(s.Cost >= 0) || math.IsInf(s.Cost, 0):
		return fmt.Errorf("the cost at size %v is %v, but must be finite and not negative", s.N, s.Cost)
	}
	return nil
}

// Point stands for the samples of one size. Cost is their median.
type Point struct {
	N, Cost, Low, High float64
	Runs               int
}

// mostPoints bounds the work of a fit, and the size of its evidence.
const mostPoints = 200

func gather(samples []Sample) (points []Point) {
	samples = slices.SortedFunc(slices.Values(samples), func(a, b Sample) int {
		return cmp.Or(cmp.Compare(a.N, b.N), cmp.Compare(a.Cost, b.Cost))
	})
	for len(samples) > 0 {
		runs := 1
		for runs < len(samples) && samples[runs].N == samples[0].N {
			runs++
		}
		below, above := samples[(runs-1)/2].Cost, samples[runs/2].Cost
		points = append(points, Point{samples[0].N, below + (above-below)/2, samples[0].Cost, samples[runs-1].Cost, runs})
		samples = samples[runs:]
	}
	return points
}

// thin keeps the largest size, and the point of median cost from each of equal stretches
// of log n. An average would be smoother, but would no longer be an exact count.
func thin(points []Point) (kept []Point) {
	if len(points) <= mostPoints {
		return points
	}
	first, last := points[0], points[len(points)-1]
	stretch := func(p Point) int { return int((mostPoints - 2) * ln(p.N/first.N) / ln(last.N/first.N)) }
	for rest := points[:len(points)-1]; len(rest) > 0; {
		count, here := 1, stretch(rest[0])
		for count < len(rest) && stretch(rest[count]) == here {
			count++
		}
		slices.SortStableFunc(rest[:count], func(a, b Point) int { return cmp.Compare(a.Cost, b.Cost) })
		kept, rest = append(kept, rest[count/2]), rest[count:]
	}
	return append(kept, last)
}
