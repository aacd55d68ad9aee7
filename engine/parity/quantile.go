package parity

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/draws/chainstat"
)

const (
	// outermost is the share of draws beyond the first and the last cut.
	outermost = 0.05
	// oneSided is the normal quantile that makes a bound hold with 95% confidence.
	oneSided = 1.645
)

// threshold is the two-sided Bonferroni limit on |z| that keeps the chance of any false alarm to rate.
func threshold(rate float64, tests int64) float64 {
	return -distuv.UnitNormal.Quantile(rate / float64(2*max(tests, 1)))
}

// cut compares the sides at five quantiles of their pooled draws.
func (p *parameter) cut(sorted [2][]float64) {
	if min(p.sides[0].shortest, p.sides[1].shortest) < stillDraws {
		return
	}
	pooled := merged(sorted[0], sorted[1])
	halves := [2][][]float64{chainstat.Split(p.draws[0]), chainstat.Split(p.draws[1])}
	bulk := p.borrowESS([2]float64{p.sides[0].ess, p.sides[1].ess})
	least := bulk
	test := &p.Quantile
	for _, level := range []float64{outermost, 0.25, 0.5, 0.75, 1 - outermost} {
		at := nearestCut(pooled, level)
		if slices.ContainsFunc(test.Cuts, func(c Cut) bool { return float64(c.At) == at }) {
			continue
		}
		var share, ess [2]float64
		for side := range halves {
			share[side] = float64(atMost(sorted[side], at)) / float64(len(sorted[side]))
			// A side that never crosses the cut says nothing of how slowly it would.
			if ess[side] = chainstat.ESS(chainstat.AtMost(halves[side], at)); math.IsNaN(ess[side]) {
				ess[side] = bulk[side]
			}
			least[side] = min(least[side], ess[side])
		}
		test.add(cutOf(at, float64(atMost(pooled, at))/float64(len(pooled)), share, ess))
	}
	p.sides[0].ess, p.sides[1].ess = least[0], least[1]
}

// borrowESS lets a side on which a discrete parameter never moves mix as the other side does.
func (p *parameter) borrowESS(ess [2]float64) [2]float64 {
	for side, own := range ess {
		if math.IsNaN(own) {
			ess[side] = ess[1-side] * float64(p.sides[side].draws) / float64(p.sides[1-side].draws)
		}
	}
	return ess
}

func (t *QuantileTest) add(c Cut) {
	bound := finding.Float(math.Abs(float64(c.Shift))) + oneSided*c.SE
	if len(t.Cuts) == 0 || math.Abs(float64(c.Z)) > math.Abs(float64(t.Z)) {
		t.Z, t.Shift = c.Z, c.Shift
	}
	if len(t.Cuts) == 0 || bound > t.Bound {
		t.Bound = bound
	}
	t.Cuts = append(t.Cuts, c)
}

func merged(a, b []float64) []float64 {
	all := make([]float64, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		if a[0] <= b[0] {
			all, a = append(all, a[0]), a[1:]
		} else {
			all, b = append(all, b[0]), b[1:]
		}
	}
	return append(append(all, a...), b...)
}

// nearestCut is the value whose share at or below it comes nearest to level, and
// leaves some draws above. The draws must not all be equal.
func nearestCut(sorted []float64, level float64) float64 {
	wanted := level * float64(len(sorted))
	x := sorted[min(int(wanted), len(sorted)-1)]
	under, upTo := below(sorted, x), atMost(sorted, x)
	if under > 0 && (upTo == len(sorted) || wanted-float64(under) < float64(upTo)-wanted) {
		return sorted[under-1]
	}
	return x
}

func cutOf(at, pooled float64, share, ess [2]float64) Cut {
	normal := distuv.UnitNormal
	s := math.Sqrt(pooled * (1 - pooled) * (1/ess[0] + 1/ess[1]))
	gap := share[0] - share[1]
	// The likelihood ratio all but equals gap/s, except where few draws are beyond the cut, and gap/s cries wolf.
	z := math.Copysign(min(math.Abs(gap)/s, likelihoodRatio(share, ess)), gap)

	// No claim is made of the far tails, so a rarer value of a discrete parameter is measured as the outermost cut is.
	slope := normal.Prob(normal.Quantile(max(outermost, min(pooled, 1-pooled))))
	shift := gap / slope
	if min(pooled, 1-pooled) > outermost/2 {
		score := func(side int) float64 {
			edge := min(0.5/ess[side], outermost/2)
			return normal.Quantile(max(edge, min(1-edge, share[side])))
		}
		shift, slope = score(0)-score(1), normal.Prob(normal.Quantile(pooled))
	}
	type f = finding.Float
	return Cut{At: f(at), P: f(pooled), A: f(share[0]), B: f(share[1]), Z: f(z), Shift: f(shift), SE: f(s / slope)}
}

// likelihoodRatio is the root of the G statistic for two shares of so many effective draws.
func likelihoodRatio(share, ess [2]float64) float64 {
	common := (share[0]*ess[0] + share[1]*ess[1]) / (ess[0] + ess[1])
	term := func(seen, expected float64) float64 {
		if seen == 0 {
			return 0
		}
		return seen * math.Log(seen/expected)
	}
	g := 0.0
	for side, own := range share {
		g += 2 * ess[side] * (term(own, common) + term(1-own, 1-common))
	}
	return math.Sqrt(max(g, 0))
}
