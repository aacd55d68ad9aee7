package fit

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Interval is an estimate with its 95% limits.
type Interval struct{ Value, Low, High float64 }

const lowestPower, highestPower = -3, 9

// powerCurve fits a + b·n^p, in a form that tends to a + b·log n as p tends to 0.
func (d *data) powerCurve(p float64) curve {
	largest := d.n[d.last()]
	t := d.term("", func(n float64) float64 {
		if math.Abs(p) < 1e-6 {
			return ln(n)
		}
		return exp(p * ln(n/largest))
	})
	return d.fit([]term{t, d.one()})
}

// freePower is the best a + b·n^p.
func (d *data) freePower() (p float64, c curve) {
	p = minimise(func(p float64) float64 { return d.powerCurve(p).misfit }, lowestPower, highestPower, 24)
	return p, d.powerCurve(p)
}

func student(freedom float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: max(freedom, 1)}.Quantile(0.975)
}

// exponent is the profile-likelihood interval of p, where best is its curve. If the
// cost is too flat or too steep to fix p, it is the slope of the log-log plot.
func (d *data) exponent(p float64, best curve) Interval {
	if len(d.n) < fewestSizes {
		return d.slope(0, Class{}, 0)
	}
	freedom := max(d.independent(best)-3, 1)
	t := student(freedom)
	limit := best.misfit * (1 + t*t/freedom)
	if d.powerCurve(lowestPower).misfit <= limit || d.powerCurve(highestPower).misfit <= limit {
		return d.slope(0, Class{}, 0)
	}
	edge := func(outside float64) float64 {
		inside := p
		for range 16 {
			if middle := (inside + outside) / 2; d.powerCurve(middle).misfit <= limit {
				inside = middle
			} else {
				outside = middle
			}
		}
		return outside
	}
	return Interval{p, edge(lowestPower), edge(highestPower)}
}

// slope is that of cost/class on a log-log plot, from the point at index from. The scatter is taken to be at least floor.
func (d *data) slope(from int, over Class, floor float64) Interval {
	var xs, ys []float64
	for i := from; i < len(d.n); i++ {
		xs, ys = append(xs, ln(d.n[i])), append(ys, ln(d.cost[i])-over.logAt(d.n[i]))
	}
	intercept, slope := stat.LinearRegression(xs, ys, nil, false)
	if len(xs) < 3 {
		return Interval{slope, math.Inf(-1), math.Inf(1)}
	}
	var square float64
	for i, x := range xs {
		r := ys[i] - intercept - float64(slope*x)
		square += float64(r * r)
	}
	freedom := float64(len(xs) - 2)
	margin := max(student(freedom)*math.Sqrt(square/freedom), 2*floor) / math.Sqrt(stat.Variance(xs, nil)*(freedom+1))
	return Interval{slope, slope - margin, slope + margin}
}
