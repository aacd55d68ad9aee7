package parity

import (
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/draws/chainstat"
)

const (
	// stillDraws is how many equal draws show that a chain isn't moving, and didn't just reject a few proposals.
	stillDraws = 10
	// atomShare is the share of draws that one value must have for a parameter to count as discrete.
	atomShare = 0.05
	// noiseLevel is the relative range within which a computed constant, such as a correlation's diagonal, may wander.
	noiseLevel = 1e-14
	// infiniteVariance is the tail index from which a variance doesn't exist.
	infiniteVariance = 0.5
)

// marginal is what is known of one side's draws of a parameter.
type marginal struct {
	draws, nans, infinities int
	// shortest is the length of the shortest chain that has any draws.
	shortest int
	constant bool
	// frozen indexes the first chain with draws in which the parameter never moves, or is -1.
	frozen int
	// commonest is the share of the value that most draws have.
	commonest   float64
	mean, sd    float64
	median, iqr float64
	rhat, ess   float64
	heavyTailed bool
}

func (m *marginal) nonFinite() int { return m.nans + m.infinities }

// measure works out all that doesn't depend on the other parameters.
func (p *parameter) measure() {
	nan := finding.Float(math.NaN())
	p.Quantile = QuantileTest{Z: nan, Shift: nan, Bound: nan}
	sorted := [2][]float64{sortedFinite(p.draws[0]), sortedFinite(p.draws[1])}
	if side, digits, differ := finerSide(sorted); differ {
		p.draws[side] = rounded(p.draws[side], digits)
		sorted[side] = sortedFinite(p.draws[side])
	}
	a, b := &p.sides[0], &p.sides[1]
	*a, *b = marginalOf(p.draws[0], sorted[0]), marginalOf(p.draws[1], sorted[1])
	p.findOddity()
	for side := range p.sides {
		p.sides[side].measureSpread(sorted[side], p.Oddity == Discrete)
	}
	if (p.Oddity == "" || p.Oddity == Discrete) && !(math.IsNaN(a.ess) && math.IsNaN(b.ess)) {
		p.cut(sorted)
	}
	p.HeavyTails = a.heavyTailed || b.heavyTailed
	p.A, p.B = a.figures(sorted[0]), b.figures(sorted[1])
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func sortedFinite(chains [][]float64) []float64 {
	sorted := slices.DeleteFunc(slices.Concat(chains...), func(x float64) bool { return !isFinite(x) })
	slices.Sort(sorted)
	return sorted
}

func marginalOf(chains [][]float64, sorted []float64) marginal {
	nan := math.NaN()
	m := marginal{frozen: -1, mean: nan, sd: nan, median: nan, iqr: nan, rhat: nan, ess: nan}
	for i, chain := range chains {
		if m.draws += len(chain); i == 0 || len(chain) < m.shortest {
			m.shortest = len(chain)
		}
		for _, x := range chain {
			if math.IsNaN(x) {
				m.nans++
			}
		}
	}
	if m.infinities = m.draws - m.nans - len(sorted); len(sorted) == 0 {
		return m
	}
	m.constant = len(sorted) >= stillDraws && withinNoise(sorted[0], sorted[len(sorted)-1])
	m.commonest = commonestShare(sorted)
	m.mean, m.sd = chainstat.Moments(sorted)
	if m.nonFinite() == 0 && !m.constant && m.shortest >= stillDraws {
		bulk, folded, ess := chainstat.Mixing(chainstat.Split(chains), chainstat.Quantile(sorted, 0.5))
		// Two values that are equally far from the median leave nothing to fold.
		if m.rhat, m.ess = bulk, ess; folded > bulk {
			m.rhat = folded
		}
	}
	return m
}

func withinNoise(x, y float64) bool { return math.Abs(x-y) <= noiseLevel*max(math.Abs(x), math.Abs(y)) }

// atMost counts the sorted draws at or below x, and below those under it.
func atMost(sorted []float64, x float64) int {
	return sort.Search(len(sorted), func(i int) bool { return sorted[i] > x })
}

func below(sorted []float64, x float64) int { return sort.SearchFloat64s(sorted, x) }

func commonestShare(sorted []float64) float64 {
	most := 0
	for start, end := 0, 0; start < len(sorted); start = end {
		for end < len(sorted) && sorted[end] == sorted[start] {
			end++
		}
		most = max(most, end-start)
	}
	if most < 2 {
		return 0
	}
	return float64(most) / float64(len(sorted))
}

func (p *parameter) findOddity() {
	a, b := &p.sides[0], &p.sides[1]
	switch {
	case a.nonFinite()+b.nonFinite() > 0:
		p.Oddity = NonFinite
	case a.constant && b.constant:
		p.Oddity = Constant
	case p.findFrozen():
		p.Oddity = Frozen
	case max(a.commonest, b.commonest) >= atomShare:
		p.Oddity = Discrete
	}
}

func isStill(chain []float64) bool {
	return len(chain) >= stillDraws && !slices.ContainsFunc(chain, func(x float64) bool { return !withinNoise(x, chain[0]) })
}

// findFrozen spares a chain that keeps to a value which moving chains often take too, as a healthy one may with an indicator.
func (p *parameter) findFrozen() (found bool) {
	usual := map[float64]bool{}
	for side, chains := range p.draws {
		for i, chain := range chains {
			if !isStill(chain) || usual[chain[0]] {
				continue
			}
			if usual[chain[0]] = p.isUsual(chain[0]); !usual[chain[0]] {
				p.sides[side].frozen, found = i, true
				break
			}
		}
	}
	return found
}

func (p *parameter) isUsual(value float64) bool {
	return slices.ContainsFunc(slices.Concat(p.draws[:]...), func(chain []float64) bool {
		visits := 0
		for _, x := range chain {
			if x == value {
				visits++
			}
		}
		return float64(visits) >= atomShare*float64(len(chain)) && !isStill(chain)
	})
}

func (m *marginal) measureSpread(sorted []float64, discrete bool) {
	if len(sorted) == 0 {
		return
	}
	quantile := chainstat.Quantile
	if discrete {
		quantile = midQuantile
	}
	m.median, m.iqr = quantile(sorted, 0.5), quantile(sorted, 0.75)-quantile(sorted, 0.25)
	m.heavyTailed = !discrete && !m.constant && tailIndex(sorted, m.median) >= infiniteVariance
}

// midQuantile is Parzen's. It interpolates between the middles of the values' shares,
// so that it doesn't leap from one value to the next when a share changes a little.
func midQuantile(sorted []float64, p float64) float64 {
	middle := func(x float64) float64 { return float64(below(sorted, x)+atMost(sorted, x)) / float64(2*len(sorted)) }
	x := sorted[min(int(p*float64(len(sorted))), len(sorted)-1)]
	next := atMost(sorted, x)
	if p < middle(x) {
		next = below(sorted, x) - 1
	}
	if next < 0 || next == len(sorted) {
		return x
	}
	return x + (sorted[next]-x)*(p-middle(x))/(middle(sorted[next])-middle(x))
}

// tailIndex is Hill's estimate for the heavier tail: about 0.2 for a normal, and 1 for a Cauchy.
func tailIndex(sorted []float64, median float64) float64 {
	const fewest = 200
	n := len(sorted)
	if n < fewest {
		return math.NaN()
	}
	tail := int(math.Sqrt(float64(n)))
	lower, upper := 0.0, 0.0
	for i := range tail {
		lower += math.Log((median - sorted[i]) / (median - sorted[tail]))
		upper += math.Log((sorted[n-1-i] - median) / (sorted[n-1-tail] - median))
	}
	return max(lower, upper) / float64(tail)
}

func (m *marginal) figures(sorted []float64) Marginal {
	type f = finding.Float
	at := func(p float64) f {
		if len(sorted) == 0 {
			return f(math.NaN())
		}
		return f(chainstat.Quantile(sorted, p))
	}
	return Marginal{Mean: f(m.mean), SD: f(m.sd), Q05: at(0.05), Q25: at(0.25), Q50: at(0.5), Q75: at(0.75), Q95: at(0.95), Rhat: f(m.rhat), ESS: f(m.ess)}
}

// finerSide finds whether one side has ties and was written with fewer digits than
// the other. Then 0.333333 and 0.33333333 would pass for two values, each on one side only.
func finerSide(sorted [2][]float64) (side, digits int, found bool) {
	const fewestDigits, mostDigits, tiedShare = 6, 14, 0.01
	if len(sorted[0]) == 0 || len(sorted[1]) == 0 || max(commonestShare(sorted[0]), commonestShare(sorted[1])) < tiedShare {
		return 0, 0, false
	}
	whole := func(values []float64) bool {
		return !slices.ContainsFunc(values, func(x float64) bool { return x != math.Trunc(x) })
	}
	a, b := max(digitsOf(sorted[0]), fewestDigits), max(digitsOf(sorted[1]), fewestDigits)
	if b > a {
		side = 1
	}
	return side, min(a, b), a != b && min(a, b) <= mostDigits && (!whole(sorted[0]) || !whole(sorted[1]))
}

// digitsOf is the most significant digits that any of the values needs.
func digitsOf(sorted []float64) (most int) {
	const allThatMatter = 15
	for i := 0; i < len(sorted) && most < allThatMatter; i = atMost(sorted, sorted[i]) {
		mantissa, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(sorted[i]), 'e', -1, 64), "e")
		most = max(most, len(mantissa)-1)
	}
	return most
}

func roundTo(x float64, digits int) float64 {
	result, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64) // an overflow gives an infinity
	return result
}

func rounded(chains [][]float64, digits int) [][]float64 {
	results := make([][]float64, len(chains))
	for c, chain := range chains {
		results[c] = make([]float64, len(chain))
		for i, x := range chain {
			results[c][i] = roundTo(x, digits)
		}
	}
	return results
}
