package parity

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// hopelessRhat is where chains disagree too much for more draws to be the cure.
	hopelessRhat = 1.1
	// missRate is the chance, for sides that agree, of still no pass with the draws advised.
	missRate = 0.1
	// leastFactor keeps the advice worth a new run.
	leastFactor = 1.5
)

// estimateDraws finds how many draws each side should have for a pass, if the sides agree.
func (c *comparison) estimateDraws() {
	if len(c.flaws) > 0 || slices.ContainsFunc(c.parameters, (*parameter).beyondHelp) {
		return
	}
	wanted := toPass
	if c.contract != Quantile {
		wanted = toFail
	}
	have := [2]float64{float64(c.A.Draws), float64(c.B.Draws)}
	target := leastFactor * min(have[0], have[1])
	var bounds []slack
	for _, p := range c.parameters {
		if len(p.Quantile.Cuts) == 0 {
			continue
		}
		// ESS grows with the draws, and the excess of R-hat shrinks with them. Both are noisy, so aim beyond.
		for side, m := range p.sides {
			for _, factor := range []float64{1.25 * wanted.ess / m.ess, 1.5 * (m.rhat - 1) / (wanted.rhat - 1)} {
				if factor > 1 {
					target = max(target, factor*have[side])
				}
			}
		}
		for _, cut := range p.Quantile.Cuts {
			bounds = append(bounds, slack{float64(p.Quantile.Tolerance / cut.SE), p.sides[1].ess / (p.sides[0].ess + p.sides[1].ess)})
		}
	}
	for _, pair := range c.pairs {
		bounds = append(bounds, slack{c.correlation.value / float64(pair.SE), have[1] / (have[0] + have[1])})
	}
	const step, most = 1.05, 1e10
	for c.contract == Quantile && target < most && chanceOfMiss(bounds, min(1, have[0]/target), min(1, have[1]/target)) > missRate {
		target *= step
	}
	if target < most {
		c.A.MoreDraws, c.B.MoreDraws = int64(roundUp(max(target-have[0], 0))), int64(roundUp(max(target-have[1], 0)))
		c.MoreDraws = max(c.A.MoreDraws, c.B.MoreDraws)
	}
}

// slack is a tolerance in standard errors, and the share of their square that comes from a.
type slack struct{ errors, fromA float64 }

func (p *parameter) beyondHelp() bool {
	if len(p.Quantile.Cuts) == 0 {
		return p.Oddity != Constant
	}
	return p.worstRhat() >= hopelessRhat && min(p.sides[0].shortest, p.sides[1].shortest) >= fewDraws
}

// chanceOfMiss bounds the chance that noise alone keeps some bound from its tolerance, once each side's variance is scaled.
func chanceOfMiss(bounds []slack, a, b float64) (chance float64) {
	for _, s := range bounds {
		chance += 2 * distuv.UnitNormal.Survival(s.errors/math.Sqrt(s.fromA*a+(1-s.fromA)*b)-oneSided)
	}
	return chance
}

// roundUp keeps two digits of a positive number.
func roundUp(x float64) float64 {
	if !(x > 0) || math.IsInf(x, 0) {
		return x
	}
	const hair = 1e-9 // so that 0.3 is not taken for a little more
	unit := math.Pow(10, math.Floor(math.Log10(x))-1)
	return roundTo(math.Ceil(x/unit-hair)*unit, 2)
}
