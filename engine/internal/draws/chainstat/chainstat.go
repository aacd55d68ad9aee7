// Package chainstat summarises the draws of one parameter.
//
// The diagnostics are those of Vehtari, Gelman, Simpson, Carpenter and Bürkner,
// "Rank-normalization, folding, and localization: an improved R-hat" (2021), with
// the conventions of R's posterior 1.4. What can't be computed is NaN.
package chainstat

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Summary describes one parameter.
type Summary struct {
	Mean, SD                         float64
	Q05, Q25, Q50, Q75, Q95          float64
	Rhat, ESSBulk, ESSTail, MCSEMean float64
}

// Summarise takes a parameter's draws, by chain. Where chains differ in length,
// the moments and quantiles use all draws, and the diagnostics the start of each.
func Summarise(chains [][]float64) Summary {
	nan := math.NaN()
	s := Summary{nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan}
	sorted := slices.Concat(chains...)
	if len(sorted) == 0 || slices.ContainsFunc(sorted, math.IsNaN) {
		return s
	}
	slices.Sort(sorted)
	s.Q05, s.Q25, s.Q50 = Quantile(sorted, 0.05), Quantile(sorted, 0.25), Quantile(sorted, 0.5)
	s.Q75, s.Q95 = Quantile(sorted, 0.75), Quantile(sorted, 0.95)

	halves := Split(chains)
	bulk, folded, ess := Mixing(halves, s.Q50)
	s.Rhat, s.ESSBulk = max(bulk, folded), ess

	largest := max(-sorted[0], sorted[len(sorted)-1])
	if math.IsInf(largest, 0) {
		s.Mean = sorted[0] + sorted[len(sorted)-1]
		return s
	}
	s.ESSTail = min(ESS(AtMost(halves, s.Q05)), ESS(AtMost(halves, s.Q95)))

	s.Mean, s.SD = Moments(sorted)
	scaled, _ := nearOne(halves, largest)
	s.MCSEMean = s.SD / math.Sqrt(ESS(scaled))
	return s
}

// Mixing gives the R-hat of the ranks of chains from [Split], that of the ranks of their
// distances from the median, and the bulk ESS. The draws must hold no NaN.
func Mixing(halves [][]float64, median float64) (bulkRhat, foldedRhat, ess float64) {
	order := rankingOf(halves)
	scores := order.normalScores(len(halves))
	if foldedRhat = math.NaN(); math.Abs(median) <= math.MaxFloat64 {
		foldedRhat = rhat(order.folded(median).normalScores(len(halves)))
	}
	return rhat(scores), foldedRhat, ESS(scores)
}

// Moments gives the mean and sd of sorted, finite draws, of which there must be some.
func Moments(sorted []float64) (mean, sd float64) {
	if len(sorted) > 1 && sorted[0] == sorted[len(sorted)-1] {
		return sorted[0], 0
	}
	scaled, exponent := nearOne([][]float64{sorted}, max(-sorted[0], sorted[len(sorted)-1]))
	mean, sd = stat.MeanStdDev(scaled[0], nil)
	return math.Ldexp(mean, exponent), math.Ldexp(sd, exponent)
}

// nearOne divides draws by a power of two, which keeps squares in range and changes no digit.
func nearOne(chains [][]float64, largest float64) (scaled [][]float64, exponent int) {
	_, exponent = math.Frexp(largest)
	return mapped(chains, func(x float64) float64 { return math.Ldexp(x, -exponent) }), exponent
}

// Quantile interpolates between sorted draws, of which there must be some, as R's type 7 does.
func Quantile(sorted []float64, p float64) float64 {
	whole, fraction := math.Modf(1 + float64(float64(len(sorted)-1)*p))
	low := sorted[int(whole)-1]
	if fraction == 0 || sorted[int(whole)] == low {
		return low
	}
	return float64((1-fraction)*low) + float64(fraction*sorted[int(whole)])
}

// Split cuts chains to the shortest, and each into halves. A middle draw is left out.
func Split(chains [][]float64) [][]float64 {
	length := math.MaxInt
	for _, c := range chains {
		length = min(length, len(c))
	}
	var halves [][]float64
	for _, c := range chains {
		halves = append(halves, c[:length/2], c[length-length/2:length])
	}
	return halves
}

// AtMost is 1 for each draw at or below cut, and 0 for the others.
func AtMost(chains [][]float64, cut float64) [][]float64 {
	return mapped(chains, func(x float64) float64 {
		if x <= cut {
			return 1
		}
		return 0
	})
}

func mapped(chains [][]float64, f func(float64) float64) [][]float64 {
	results := make([][]float64, len(chains))
	for i, c := range chains {
		results[i] = make([]float64, len(c))
		for k, x := range c {
			results[i][k] = f(x)
		}
	}
	return results
}

func isConstant(chains [][]float64) bool {
	for _, c := range chains {
		if slices.ContainsFunc(c, func(x float64) bool { return x != chains[0][0] }) {
			return false
		}
	}
	return true
}

// variances gives the mean variance within chains of one length, and the estimate of that of the whole distribution.
func variances(chains [][]float64) (within, pooled float64) {
	means := make([]float64, len(chains))
	for i, c := range chains {
		var variance float64
		means[i], variance = stat.MeanVariance(c, nil)
		within += variance / float64(len(chains))
	}
	n := float64(len(chains[0]))
	return within, within*(n-1)/n + stat.Variance(means, nil)
}

func rhat(halves [][]float64) float64 {
	if len(halves[0]) < 2 || isConstant(halves) {
		return math.NaN()
	}
	within, pooled := variances(halves)
	return math.Sqrt(pooled / max(within, 0))
}
