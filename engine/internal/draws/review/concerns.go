package review

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/draws"
)

const (
	goodRhat, badRhat = 1.01, 1.05
	goodESS           = 400
	// fewDraws is the length of chain below which R-hat is too noisy to fail a run.
	fewDraws = 100
	// manyDivergences is the share of draws at which divergences fail a run.
	manyDivergences = 0.01
	lowEBFMI        = 0.3
)

// concern is one thing to tell. With the verdict Pass, it doesn't bear on trust.
type concern struct {
	verdict      finding.Verdict
	text, advice string
}

// concerns lists the worst first. A chain that is cut short comes before all,
// and makes the verdict inconclusive: the whole run may have gone otherwise.
func (r *reviewer) concerns() []concern {
	var all []concern
	checks := []func() concern{r.nonFinite, r.frozen, r.copies, r.mixing, r.divergences, r.precision, r.energy, r.treeDepth, r.constants}
	for _, check := range checks {
		if c := check(); c.text != "" && r.Draws > 0 {
			all = append(all, c)
		}
	}
	rank := map[finding.Verdict]int{finding.Fail: 0, finding.Inconclusive: 1, finding.Pass: 2}
	slices.SortStableFunc(all, func(a, b concern) int { return rank[a.verdict] - rank[b.verdict] })
	if c := r.lengths(); c.text != "" {
		return append([]concern{c}, all...)
	}
	return all
}

func (r *reviewer) lengths() concern {
	c := concern{verdict: finding.Inconclusive}
	var off []*draws.Chain
	for _, chain := range r.set.Chains {
		if chain.Draws > 0 && chain.Len() != chain.Draws {
			off = append(off, chain)
		}
	}
	shortest := slices.MinFunc(r.set.Chains, func(a, b *draws.Chain) int { return a.Len() - b.Len() })
	switch {
	case len(off) > 0 && off[0].Len() > off[0].Draws:
		c.text = fmt.Sprintf("There are %s in %s, whose header says %s.", finding.Plural(off[0].Len(), "draw"), off[0].Label, finding.Count(off[0].Draws))
		c.advice = "Chains that were pasted together can't be told apart; name their own files."
	case len(off) > 0:
		c.text = fmt.Sprintf("The run is unfinished: %s has %s of the %s that its header says%s.",
			off[0].Label, finding.Count(off[0].Len()), finding.Plural(off[0].Draws, "draw"), others(len(off)-1, "chain", "short"))
	case r.Draws == 0:
		c.text = "There are no draws."
	case shortest.Len() < r.longest && shortest.Draws == 0:
		c.text = fmt.Sprintf("A chain may be cut short: %s has %s, and the longest has %s.", shortest.Label, finding.Plural(shortest.Len(), "draw"), finding.Count(r.longest))
	}
	return c
}

func (r *reviewer) nonFinite() concern {
	found, what := r.odd(HasNaN), "NaN or missing"
	if len(found) == 0 {
		found, what = r.odd(HasInf), "infinite"
	}
	if len(found) == 0 {
		return concern{}
	}
	return concern{verdict: finding.Fail, text: fmt.Sprintf("%s is %s in %s of %s%s.",
		found[0].Name, what, finding.Count(found[0].nonFinite), finding.Plural(r.Draws, "draw"), others(len(r.odd(HasNaN))+len(r.odd(HasInf))-1, "parameter", "not finite"))}
}

func (r *reviewer) frozen() concern {
	if len(r.odd(Constant)) == len(r.Parameters) {
		return concern{verdict: finding.Fail, text: "The chains are frozen: every parameter is constant."}
	}
	found := r.odd(Frozen)
	if len(found) == 0 {
		return concern{}
	}
	return concern{verdict: finding.Fail, text: fmt.Sprintf("%s is frozen in %s, where it never moves%s.",
		found[0].Name, found[0].frozenIn, others(len(found)-1, "parameter", "frozen"))}
}

// copies finds chains that are the same, and so agree for no good reason.
func (r *reviewer) copies() concern {
	moving := r.where(func(p *Parameter) bool { return p.Oddity == "" })
	for i, a := range r.set.Chains {
		for _, b := range r.set.Chains[:i] {
			differs := func(p *Parameter) bool { return !slices.Equal(a.Values[p.index], b.Values[p.index]) }
			if len(moving) > 0 && a.Len() >= stillDraws && !slices.ContainsFunc(moving, differs) {
				return concern{
					finding.Inconclusive, fmt.Sprintf("The draws of %s and %s are identical, so R-hat and ESS flatter them.", b.Label, a.Label),
					"Give each chain its own seed or chain number, and name it once.",
				}
			}
		}
	}
	return concern{}
}

func byRhat(a, b *Parameter) int { return cmp.Compare(a.Rhat, b.Rhat) }
func byESS(a, b *Parameter) int  { return cmp.Compare(a.ess(), b.ess()) }

func (r *reviewer) mixing() concern {
	high := r.where(func(p *Parameter) bool { return p.Rhat >= goodRhat })
	if len(high) == 0 {
		return concern{}
	}
	worst := slices.MaxFunc(high, byRhat)
	figures := fmt.Sprintf("R-hat is %s for %s%s.", rhatText(worst.Rhat), worst.Name, others(len(high)-1, "parameter", "at 1.01 or more"))
	subject := "The chains"
	if r.Chains == 1 {
		subject = "The chain's halves"
	}
	if worst.Rhat >= badRhat && r.shortest >= fewDraws {
		return concern{
			finding.Fail, subject + " disagree: " + figures,
			"R-hat should be below 1.01. Look for a stray chain or a second mode in the trace; a longer warm-up or --init may help.",
		}
	}
	return concern{finding.Inconclusive, subject + " may not have mixed: " + figures, "R-hat should be below 1.01; take more draws."}
}

func (r *reviewer) precision() concern {
	unknown := r.where(func(p *Parameter) bool {
		return p.Oddity == "" && (math.IsNaN(float64(p.Rhat)) || math.IsNaN(p.ess()))
	})
	low := r.where(func(p *Parameter) bool { return p.ess() < goodESS })
	switch {
	case len(unknown) > 0 && r.shortest < stillDraws:
		return concern{verdict: finding.Inconclusive, text: "There are too few draws to judge."}
	case len(low) > 0:
		worst := slices.MinFunc(low, byESS)
		return concern{
			finding.Inconclusive,
			fmt.Sprintf("The effective sample size is only %s for %s%s.", essText(worst.ess()), worst.Name, others(len(low)-1, "parameter", "under 400")),
			fmt.Sprintf("An ESS of 400 would take about %s times as many draws.", finding.Short(math.Ceil(10*goodESS/worst.ess())/10, 2)),
		}
	case len(unknown) > 0:
		return concern{verdict: finding.Inconclusive, text: unknown[0].Name + " takes too few values for R-hat to be computed."}
	}
	return concern{}
}

func (r *reviewer) divergences() concern {
	if r.Divergences == nil || *r.Divergences == 0 {
		return concern{}
	}
	c := concern{
		finding.Inconclusive, r.share(*r.Divergences) + " diverged, so the estimates may be biased.",
		"Against divergences, raise the target acceptance (--adapt-delta 0.95) or reparameterise the model.",
	}
	if float64(*r.Divergences) >= manyDivergences*float64(r.Draws) {
		c.verdict = finding.Fail
	}
	return c
}

func (r *reviewer) treeDepth() concern {
	if r.AtMaxDepth == nil || *r.AtMaxDepth == 0 {
		return concern{}
	}
	return concern{
		finding.Pass, r.share(*r.AtMaxDepth) + " hit the maximum tree depth, which slows mixing but adds no bias.",
		"Deep trees come of strongly correlated parameters; centre the predictors, or raise --max-depth.",
	}
}

// ebfmi is Betancourt's estimate of how well fresh momenta move a chain between energy levels.
func ebfmi(energy []float64) float64 {
	if len(energy) < 2 {
		return math.NaN()
	}
	squares := 0.0
	for i, e := range energy[1:] {
		squares += (e - energy[i]) * (e - energy[i])
	}
	return squares / float64(len(energy)-1) / stat.Variance(energy, nil)
}

func (r *reviewer) energy() concern {
	for _, c := range r.set.Chains {
		if value := ebfmi(c.Energy); value < lowEBFMI && len(c.Energy) >= fewDraws {
			return concern{
				finding.Inconclusive, fmt.Sprintf("E-BFMI is %s in %s, so the tails may not have been explored.", finding.Short(value, 2), c.Label),
				"E-BFMI should be above 0.3; a funnel or heavy tails lower it, and reparameterising helps.",
			}
		}
	}
	return concern{}
}

func (r *reviewer) constants() concern {
	found := r.odd(Constant)
	if len(found) == 0 || len(found) == len(r.Parameters) {
		return concern{}
	}
	return concern{verdict: finding.Pass, text: fmt.Sprintf("%s is constant, and has no diagnostics%s.", found[0].Name, others(len(found)-1, "parameter", "constant"))}
}

func (r *reviewer) allIsWell() string {
	judged := r.where(func(p *Parameter) bool { return p.Oddity == "" })
	subject := fmt.Sprintf("%s of %s agree", finding.Plural(r.Chains, "chain"), finding.Plural(r.shortest, "draw"))
	switch {
	case r.Chains == 1:
		subject = "The halves of one chain of " + finding.Plural(r.Draws, "draw") + " agree"
	case r.shortest != r.longest:
		subject = fmt.Sprintf("%s with %s in all agree", finding.Plural(r.Chains, "chain"), finding.Plural(r.Draws, "draw"))
	}
	ending := "."
	if r.Divergences != nil {
		ending = ", and no draw diverged."
	}
	return fmt.Sprintf("%s on %s: R-hat is at most %s, ESS at least %s%s", subject, finding.Plural(len(judged), "parameter"),
		rhatText(slices.MaxFunc(judged, byRhat).Rhat), essText(slices.MinFunc(judged, byESS).ess()), ending)
}
