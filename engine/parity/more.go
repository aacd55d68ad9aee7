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

// estimateDraws finds by what factor both runs should grow to pass, if the sides agree.
func (c *comparison) estimateDraws() {
	if len(c.flaws) > 0 || slices.ContainsFunc(c.parameters, (*parameter).beyondHelp) {
		return
	}
	wanted := toPass
	if c.contract != Quantile {
		wanted = toFail
	}
	// room has each tolerance in standard errors, which shrink as the root of the draws.
	var room []float64
	factor := leastFactor
	for _, p := range c.parameters {
		if len(p.Quantile.Cuts) == 0 {
			continue
		}
		// ESS grows with the draws, and the excess of R-hat shrinks with them. Both are noisy, so aim beyond.
		factor = max(factor, 1.25*wanted.ess/min(p.sides[0].ess, p.sides[1].ess), 1.5*(p.worstRhat()-1)/(wanted.rhat-1))
		for _, cut := range p.Quantile.Cuts {
			room = append(room, float64(p.Quantile.Tolerance/cut.SE))
		}
	}
	for _, pair := range c.pairs {
		room = append(room, c.correlation.value/float64(pair.SE))
	}
	const step, most = 1.05, 1e6
	for c.contract == Quantile && factor < most && chanceOfMiss(room, factor) > missRate {
		factor *= step
	}
	if factor < most {
		c.DrawsFactor = roundUp(factor)
		c.MoreDraws = int64(roundUp((c.DrawsFactor - 1) * float64(min(c.A.Draws, c.B.Draws))))
	}
}

func (p *parameter) beyondHelp() bool {
	if len(p.Quantile.Cuts) == 0 {
		return p.Oddity != Constant
	}
	return p.worstRhat() >= hopelessRhat && min(p.sides[0].shortest, p.sides[1].shortest) >= fewDraws
}

// chanceOfMiss bounds the chance that noise alone keeps some bound from its tolerance.
func chanceOfMiss(room []float64, factor float64) (chance float64) {
	for _, r := range room {
		chance += 2 * distuv.UnitNormal.Survival(r*math.Sqrt(factor)-oneSided)
	}
	return chance
}

// roundUp keeps two digits of a positive number.
func roundUp(x float64) float64 {
	if !(x > 0) || math.IsInf(x, 0) {
		return x
	}
	const slack = 1e-9 // so that 0.3 is not taken for a little more
	unit := math.Pow(10, math.Floor(math.Log10(x))-1)
	return roundTo(math.Ceil(x/unit-slack)*unit, 2)
}
