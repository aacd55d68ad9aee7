package rankcorr

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/ulpscope/ulpscope/engine/internal/draws/chainstat"
)

// ranks are those of one parameter's draws on one side, with the chains end to end.
type ranks struct {
	// centred is twice each draw's distance from the middle rank. Ties share their mean
	// rank. These are whole numbers, so their products add up exactly in any order.
	centred []float64
	// order lists the draws from least to greatest.
	order []int32
	norm  float64
	// tied says that so many draws are equal that the parameter is discrete, or partly so.
	tied bool
}

func ranksOf(values []float64) *ranks {
	n := len(values)
	r := &ranks{centred: make([]float64, n), order: make([]int32, n)}
	for i := range r.order {
		r.order[i] = int32(i)
	}
	slices.SortFunc(r.order, func(a, b int32) int {
		if values[a] < values[b] {
			return -1
		}
		if values[a] > values[b] {
			return 1
		}
		return 0
	})
	r.eachTie(values, func(start, end int) {
		r.tied = r.tied || end-start > n/20
		for _, draw := range r.order[start:end] {
			r.centred[draw] = float64(start + end - n)
		}
	})
	r.norm = math.Sqrt(floats.Dot(r.centred, r.centred))
	return r
}

// eachTie visits, from the least, each stretch of the order in which values are equal.
func (r *ranks) eachTie(values []float64, visit func(start, end int)) {
	for start, end := 0, 0; start < len(r.order); start = end {
		for end < len(r.order) && values[r.order[end]] == values[r.order[start]] {
			end++
		}
		visit(start, end)
	}
}

// correlation is Spearman's. It is NaN if either parameter is constant.
func (r *ranks) correlation(other *ranks) float64 {
	return max(-1, min(1, floats.Dot(r.centred, other.centred)/(r.norm*other.norm)))
}

// addInfluence adds to each draw's influence what comes by way of r's ranks, given the
// other parameter's. A draw counts for itself, and also lifts the rank of each draw above it.
func (r *ranks) addInfluence(influence []float64, other *ranks, rho float64) {
	// weight is the slope of the correlation against one draw's rank in r.
	weight := func(draw int32) float64 {
		return (other.centred[draw]/other.norm - rho*r.centred[draw]/r.norm) / r.norm
	}
	n, below := float64(len(influence)), 0.0
	r.eachTie(r.centred, func(start, end int) {
		level := 0.0
		for _, draw := range r.order[start:end] {
			level += weight(draw)
		}
		// The weights sum to zero, so those above are minus those below.
		lift := -2*below - level
		for _, draw := range r.order[start:end] {
			influence[draw] += n * (r.centred[draw]*weight(draw)/2 + lift)
		}
		below += level
	})
}

// estimate is a correlation on one side. Its squared standard error is variance / ess.
type estimate struct{ rho, variance, ess float64 }

// estimateOf takes the correlation as the mean of each draw's influence on it, a series
// whose variance and autocorrelation then give the error. Nothing is assumed of the joint distribution.
func estimateOf(x, y *ranks, chains [][]float64) estimate {
	e := estimate{rho: x.correlation(y)}
	influence := make([]float64, len(x.centred))
	x.addInfluence(influence, y, e.rho)
	y.addInfluence(influence, x, e.rho)
	e.variance = stat.Variance(influence, nil)

	byChain := make([][]float64, len(chains))
	for c, chain := range chains {
		byChain[c], influence = influence[:len(chain)], influence[len(chain):]
	}
	if e.ess = chainstat.ESS(chainstat.Split(byChain)); math.IsNaN(e.ess) {
		e.ess = float64(len(x.centred)) // the influence is constant, as for a correlation of 1
	}
	return e
}
