package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// data is the points of one fit, as columns.
type data struct {
	n, cost []float64
	// weight is below 1 where sizes crowd together on a log scale, and where a count
	// is so small that being a whole number is a large relative error.
	weight       []float64
	whole, timed bool
	// floor is the relative error below which a closer fit is no evidence.
	floor float64

	matrix, right, work []float64
}

func newData(points []Point, timed bool) *data {
	d := &data{whole: true, timed: timed, work: make([]float64, 256)}
	for _, p := range points {
		d.n, d.cost = append(d.n, p.N), append(d.cost, p.Cost)
		d.whole = d.whole && p.Low == math.Trunc(p.Low) && p.High == math.Trunc(p.High)
	}
	gaps := make([]float64, len(d.n))
	for i := range gaps {
		before, after := max(i-1, 0), min(i+1, d.last())
		gaps[i] = ln(d.n[after]/d.n[before]) / float64(max(after-before, 1))
	}
	const crowding = 8
	ample := min(slices.Max(gaps), crowding*slices.Min(gaps), math.Ln2/2)
	for i, cost := range d.cost {
		weight := 1.0
		if gaps[i] < ample {
			weight = math.Sqrt(max(gaps[i]/ample, 1.0/crowding))
		}
		if d.whole {
			weight /= math.Hypot(1, smallCount/cost)
		}
		d.weight = append(d.weight, weight)
	}
	// A count is trusted relative to how much it changes, so that a long start-up hides nothing.
	d.floor = max(countFloor*(1-slices.Min(d.cost)/slices.Max(d.cost)), leastFloor)
	if timed {
		d.floor = timeFloor
	}
	return d
}

func (d *data) last() int     { return len(d.n) - 1 }
func (d *data) span() float64 { return d.n[d.last()] / d.n[0] }

// first is the data of the smallest count sizes.
func (d *data) first(count int) *data {
	part := *d
	part.n, part.cost, part.weight = d.n[:count], d.cost[:count], d.weight[:count]
	return &part
}

// term is a function of n at each size. It may cover more sizes than a fit uses.
type term struct {
	name   string
	values []float64
}

func (d *data) term(name string, f func(n float64) float64) term {
	t := term{name, make([]float64, len(d.n))}
	for i, n := range d.n {
		t.values[i] = f(n)
	}
	return t
}

func (d *data) one() term { return d.term("", func(float64) float64 { return 1 }) }

// curve is a sum of terms, the leading one first and the intercept last.
type curve struct {
	terms   []term
	factors []float64
	// misfit is the mean square of ln(cost/curve). It is infinite for a curve that isn't positive.
	misfit float64
}

func (c curve) at(i int) (sum float64) {
	for j, t := range c.terms {
		sum += float64(c.factors[j] * t.values[i])
	}
	return sum
}

func (d *data) residual(c curve, i int) float64 { return d.weight[i] * ln(d.cost[i]/c.at(i)) }

func (d *data) curve(terms []term, factors []float64) curve {
	c := curve{terms: terms, factors: factors}
	var weights float64
	for i, w := range d.weight {
		r := d.residual(c, i)
		c.misfit, weights = c.misfit+float64(r*r), weights+float64(w*w)
	}
	if c.misfit /= weights; math.IsNaN(c.misfit) {
		c.misfit = math.Inf(1)
	}
	return c
}

// solve is weighted least squares by QR. Row gives a size's target and weight. The factors are 0 if there is no solution.
func (d *data) solve(terms []term, row func(i int) (target, weight float64)) []float64 {
	rows, columns := len(d.n), len(terms)
	d.matrix, d.right = d.matrix[:0], d.right[:0]
	for i := range rows {
		target, weight := row(i)
		for _, t := range terms {
			d.matrix = append(d.matrix, weight*t.values[i])
		}
		d.right = append(d.right, weight*target)
	}
	factors := make([]float64, columns)
	a := blas64.General{Rows: rows, Cols: columns, Stride: columns, Data: d.matrix}
	b := blas64.General{Rows: rows, Cols: 1, Stride: 1, Data: d.right}
	if rows >= columns && lapack64.Gels(blas.NoTrans, a, b, d.work, len(d.work)) {
		copy(factors, d.right)
	}
	return factors
}

// fit minimises the relative error. The fixed factors are those of the first terms.
func (d *data) fit(terms []term, fixed ...float64) curve {
	held, free := curve{terms: terms[:len(fixed)], factors: fixed}, terms[len(fixed):]
	// Dividing by the cost gives a linear problem, but one in which a curve can be at most 100% too low.
	start := d.solve(free, func(i int) (float64, float64) { return d.cost[i] - held.at(i), d.weight[i] / d.cost[i] })
	c := d.curve(terms, slices.Concat(fixed, start))
	if math.IsInf(c.misfit, 1) {
		start = make([]float64, len(terms))
		start[0] = d.cost[d.last()] / terms[0].values[d.last()]
		start[len(terms)-1] = slices.Min(d.cost)
		copy(start, fixed)
		c = d.curve(terms, start)
	}
	// Gauss-Newton steps then treat too high and too low alike.
	const steps, enough = 20, 1e-3
	for range steps {
		if math.IsInf(c.misfit, 1) {
			break
		}
		step := d.solve(free, func(i int) (float64, float64) {
			at := c.at(i)
			return at * ln(d.cost[i]/at), d.weight[i] / at
		})
		before := c.misfit
		if c = d.descend(c, step); c.misfit >= before*(1-enough) {
			break
		}
	}
	return c
}

// descend adds as much of step to the last factors as makes the curve better.
func (d *data) descend(c curve, step []float64) curve {
	for share := 1.0; share > 0.1; share /= 2 {
		factors := slices.Clone(c.factors)
		for j, s := range step {
			factors[len(factors)-len(step)+j] += float64(share * s)
		}
		if next := d.curve(c.terms, factors); next.misfit < c.misfit {
			return next
		}
	}
	return c
}

// independent is how many independent points the residuals of c amount to. Neighbouring
// sizes on one step of a staircase err alike, and say less than their number suggests.
func (d *data) independent(c curve) float64 {
	var square, lagged, previous float64
	for i := range d.n {
		r := d.residual(c, i)
		square, lagged, previous = square+float64(r*r), lagged+float64(r*previous), r
	}
	count := float64(len(d.n))
	alike := lagged / (square + count*d.floor*d.floor)
	if !(alike > 0) {
		alike = 0
	}
	const fewest, most = 6, 60
	return min(max(count*(1-alike)/(1+alike), fewest), count, most)
}

// minimise finds the x in [low, high] with the least f: on a grid, and then by golden section.
func minimise(f func(float64) float64, low, high float64, cells int) float64 {
	width := (high - low) / float64(cells)
	best, least := low, math.Inf(1)
	for i := range cells + 1 {
		x := low + float64(float64(i)*width)
		if y := f(x); y < least {
			best, least = x, y
		}
	}
	const steps = 28
	low, high = max(low, best-width), min(high, best+width)
	left, right := high-(high-low)/math.Phi, low+(high-low)/math.Phi
	atLeft, atRight := f(left), f(right)
	for range steps {
		if atLeft < atRight {
			high, right, atRight = right, left, atLeft
			left = high - (high-low)/math.Phi
			atLeft = f(left)
		} else {
			low, left, atLeft = left, right, atRight
			right = low + (high-low)/math.Phi
			atRight = f(right)
		}
	}
	if least <= atLeft {
		return best
	}
	return left
}
