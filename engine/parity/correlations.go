package parity

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/parity/internal/rankcorr"
)

// keptPairs is how many pairs a finding lists.
const keptPairs = 100

// correlates leaves out a parameter that nearly always has one value: its correlations rest on a handful of draws.
func (p *parameter) correlates() bool {
	return len(p.Quantile.Cuts) > 0 && max(p.sides[0].commonest, p.sides[1].commonest) <= 1-outermost && !p.sides[0].constant && !p.sides[1].constant
}

func (c *comparison) compareCorrelations(ctx context.Context, env engine.Env) error {
	varying := c.where((*parameter).correlates)
	if c.noCorrelations || len(varying) < 2 || c.voided() != nil {
		return nil
	}
	columns := make([]rankcorr.Parameter, len(varying))
	for i, p := range varying {
		columns[i] = rankcorr.Parameter{Draws: p.draws, ESS: [2]float64{p.sides[0].ess, p.sides[1].ess}}
	}
	result, err := rankcorr.Compare(ctx, columns, rankcorr.Usual(), progress(env, "step"))
	if err != nil || len(result.Tested) == 0 {
		return err
	}
	type f = finding.Float
	n := int64(len(varying))
	all := &c.Correlations
	*all = Correlations{
		Pairs: n * (n - 1) / 2, Screened: result.Screened, Tested: int64(len(result.Tested)),
		Threshold: f(threshold(correlationRate, result.Screened)), Tolerance: f(c.correlation.value),
	}
	for _, tested := range result.Tested {
		first, second := varying[tested.First], varying[tested.Second]
		pair := Pair{
			First: first.Name, Second: second.Name, Verdict: finding.Inconclusive, A: f(tested.A), B: f(tested.B), Z: f(tested.Z), SE: f(tested.SE),
			Bound: f(math.Abs(tested.B-tested.A) + oneSided*tested.SE),
		}
		switch differs := c.correlation.exceeded(pair.B-pair.A, pair.Z, all.Threshold); {
		case differs && c.unsettled == nil:
			pair.Verdict = finding.Fail
			all.Failing++
		case !differs && pair.Bound < all.Tolerance && first.shortfall(toFail)+second.shortfall(toFail) == "":
			pair.Verdict = finding.Pass
		}
		c.pairs, all.Bound = append(c.pairs, pair), max(all.Bound, pair.Bound)
	}
	slices.SortStableFunc(c.pairs, func(x, y Pair) int {
		return cmp.Or(gravity(y.Verdict)-gravity(x.Verdict), cmp.Compare(y.Bound, x.Bound))
	})
	all.Verdict, all.Worst, c.screenedDraws = c.pairs[0].Verdict, c.pairs[:min(len(c.pairs), keptPairs)], result.Draws
	return nil
}

// Name joins those of its parameters.
func (p Pair) Name() string { return p.First + " × " + p.Second }

// Sentence gives the grounds of the pair's verdict.
func (p Pair) Sentence() string {
	both := fmt.Sprintf("The rank correlation of %s and %s is %.3f in a and %.3f in b", p.First, p.Second, p.A, p.B)
	switch p.Verdict {
	case finding.Fail:
		return fmt.Sprintf("%s (z = %.1f).", both, math.Abs(float64(p.Z)))
	case finding.Pass:
		return fmt.Sprintf("%s; they agree to within %s.", both, boundText(p.Bound))
	default:
		return fmt.Sprintf("%s; they may differ by up to %s.", both, boundText(p.Bound))
	}
}

// screeningNote says what was left out to keep the work within bounds.
func (c *comparison) screeningNote() string {
	all := &c.Correlations
	if all.Tested == all.Pairs {
		return ""
	}
	screened := "All " + finding.Count(all.Pairs) + " rank correlations"
	if all.Screened < all.Pairs {
		screened = fmt.Sprintf("Of %s rank correlations, the %s between parameters near one another in the files", finding.Count(all.Pairs), finding.Count(all.Screened))
	}
	thinning := ""
	if c.screenedDraws < max(c.A.Draws, c.B.Draws) {
		thinning = " on " + finding.Plural(c.screenedDraws, "draw") + " a side"
	}
	return fmt.Sprintf("%s were screened%s. The %s that differed most were tested on all draws, and the bound is theirs.", screened, thinning, finding.Count(all.Tested))
}
