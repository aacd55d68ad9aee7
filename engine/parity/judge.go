package parity

import (
	"fmt"
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// The chances of any false alarm, among the quantiles and among the correlations.
const quantileRate, correlationRate = 0.01, 0.002

// standard is how well chains must have converged: R-hat below one figure, and ESS at least the other.
type standard struct{ rhat, ess float64 }

var (
	toFail = standard{1.05, 100}
	toPass = standard{1.01, 400}
)

// fewDraws is the length of chain below which R-hat is mostly noise.
const fewDraws = 100

// judgement is a verdict on a parameter, and the sentence that gives its grounds.
type judgement struct {
	verdict finding.Verdict
	reason  string
}

func judged(verdict finding.Verdict, format string, args ...any) judgement {
	return judgement{verdict, fmt.Sprintf(format, args...)}
}

func (c *comparison) judgeParameters() {
	cuts := 0
	for _, p := range c.parameters {
		cuts += len(p.Quantile.Cuts)
		if p.shortfall(toFail) != "" && (c.unsettled == nil || p.unrest() > c.unsettled.unrest()) {
			c.unsettled = p
		}
	}
	c.Threshold = finding.Float(threshold(quantileRate, int64(cuts)))
	c.Parameters = make([]Parameter, len(c.parameters))
	for i, p := range c.parameters {
		c.judge(p)
		c.Parameters[i] = p.Parameter
	}
}

func (c *comparison) judge(p *parameter) {
	a, b := &p.sides[0], &p.sides[1]
	margin, _ := c.limitsOf(Quantile, p.Name, quantileTolerance)
	p.Quantile.Tolerance = finding.Float(margin.value)
	p.differs = slices.ContainsFunc(p.Quantile.Cuts, func(cut Cut) bool { return margin.exceeded(cut.Shift, cut.Z, c.Threshold) })
	p.Robust = c.rule(Robust, p.Name, robustTolerance, b.median-a.median, a.iqr, b.iqr)
	p.Moments = c.rule(Moments, p.Name, momentsTolerance, b.mean-a.mean, a.sd, b.sd)

	all := map[Contract]judgement{}
	if j, settled := c.judgeOddity(p); settled {
		all[Quantile], all[Robust], all[Moments] = j, j, j
	} else if all[Quantile] = c.judgeQuantiles(p); a.constant || b.constant {
		// No ratio can be taken to a spread of zero, and a rare value may be missing by chance.
		all[Robust], all[Moments] = all[Quantile], all[Quantile]
	} else {
		all[Robust], all[Moments] = p.judgeRule(p.Robust, "median", "IQR"), p.judgeRule(p.Moments, "mean", "sd")
	}
	if p.Oddity == Constant && all[Quantile].verdict == finding.Pass {
		p.Quantile.Bound = 0
	}
	p.Verdicts = Verdicts{all[Quantile].verdict, all[Robust].verdict, all[Moments].verdict}
	p.Verdict, p.Reason = all[c.contract].verdict, all[c.contract].reason
}

// exceeded reports whether a difference is surely real, and not excused by a tolerance that was given.
func (t tolerance) exceeded(difference, z, threshold finding.Float) bool {
	return math.Abs(float64(z)) > float64(threshold) && (!t.given || math.Abs(float64(difference)) >= t.value)
}

// judgeOddity settles the parameters that no contract applies to.
func (c *comparison) judgeOddity(p *parameter) (j judgement, settled bool) {
	switch void := c.voided(); {
	case p.Oddity == NonFinite && min(c.A.Draws, c.B.Draws) > 0:
		return p.judgeNonFinite(), true
	case void != nil:
		return judgement{finding.Inconclusive, void.text}, true
	case p.Oddity == Frozen:
		return judgement{finding.Inconclusive, c.whyUnsettled(p)}, true
	case p.Oddity == Constant && withinNoise(p.sides[0].median, p.sides[1].median):
		return judged(finding.Pass, "%s is %v in every draw of both sides.", p.Name, p.A.Q50), true
	case p.Oddity == Constant:
		return judged(finding.Fail, "%s is always %v in a, and always %v in b.", p.Name, p.A.Q50, p.B.Q50), true
	}
	return j, false
}

func (p *parameter) judgeNonFinite() judgement {
	a, b := &p.sides[0], &p.sides[1]
	what := "NaN or infinite"
	if a.infinities+b.infinities == 0 {
		what = "NaN or missing"
	} else if a.nans+b.nans == 0 {
		what = "infinite"
	}
	share := func(side int) string {
		return fmt.Sprintf("%s of %s's %s", finding.Count(p.sides[side].nonFinite()), finding.SideName(side), finding.Plural(p.sides[side].draws, "draw"))
	}
	for side := range p.sides {
		if p.sides[1-side].nonFinite() == 0 {
			return judged(finding.Fail, "%s is %s in %s, and in none of %s's.", p.Name, what, share(side), finding.SideName(1-side))
		}
	}
	return judged(finding.Inconclusive, "%s is %s in %s and in %s.", p.Name, what, share(0), share(1))
}

// shortfall says how the sides' chains fall short of a standard, and is empty if they don't.
func (p *parameter) shortfall(s standard) string {
	if p.Oddity == NonFinite || p.Oddity == Constant {
		return ""
	}
	worse := func(figure func(*marginal) float64) (string, *marginal) {
		if a, b := figure(&p.sides[0]), figure(&p.sides[1]); b > a || math.IsNaN(a) {
			return "b", &p.sides[1]
		}
		return "a", &p.sides[0]
	}
	shortName, short := worse(func(m *marginal) float64 { return -float64(m.shortest) })
	rhatName, rhat := worse(func(m *marginal) float64 { return m.rhat })
	essName, ess := worse(func(m *marginal) float64 { return -m.ess })
	switch {
	case len(p.Quantile.Cuts) > 0 && rhat.rhat < s.rhat && ess.ess >= s.ess:
		return ""
	case short.shortest < fewDraws:
		return fmt.Sprintf("There are too few draws: %s has a chain of only %s.", shortName, finding.Plural(short.shortest, "draw"))
	case rhat.rhat >= toFail.rhat:
		return fmt.Sprintf("The chains of %s disagree on %s: R-hat is %s, and must be below %v.", rhatName, p.Name, rhatText(rhat.rhat), toPass.rhat)
	case ess.ess < s.ess:
		return fmt.Sprintf("The chains of %s say too little of %s: ESS is %s, and must reach %v.", essName, p.Name, finding.Count(int(ess.ess)), toPass.ess)
	}
	return fmt.Sprintf("The chains of %s may not have mixed for %s: R-hat is %s, and must be below %v.", rhatName, p.Name, rhatText(rhat.rhat), toPass.rhat)
}

// unrest ranks the parameters that have not converged.
func (p *parameter) unrest() float64 {
	if p.Oddity == Frozen {
		return math.Inf(1)
	}
	return p.worstRhat()
}

// worstRhat passes over a side that has none.
func (p *parameter) worstRhat() float64 {
	worst := 1.0
	for _, m := range p.sides {
		if m.rhat > worst {
			worst = m.rhat
		}
	}
	return worst
}

func (c *comparison) whyUnsettled(p *parameter) string {
	for side, m := range p.sides {
		if m.frozen >= 0 && m.constant {
			return fmt.Sprintf("%s is frozen in every chain of %s, where it never moves.", p.Name, finding.SideName(side))
		} else if m.frozen >= 0 {
			return fmt.Sprintf("%s is frozen in %s, where it never moves.", p.Name, chainName(side, c.drawn(side)[m.frozen]))
		}
	}
	return p.shortfall(toFail)
}

func (c *comparison) judgeQuantiles(p *parameter) judgement {
	test := &p.Quantile
	switch own := p.shortfall(toFail); {
	case own != "":
		return judgement{finding.Inconclusive, own}
	case p.differs && c.unsettled != nil:
		return judged(finding.Inconclusive, "%s That may only be because %s has not converged.", p.difference(), c.unsettled.Name)
	case p.differs:
		return judgement{finding.Fail, p.difference()}
	case p.shortfall(toPass) != "":
		return judgement{finding.Inconclusive, p.shortfall(toPass)}
	case test.Bound < test.Tolerance:
		return judged(finding.Pass, "The quantiles of %s agree to within %s sd.", p.Name, boundText(test.Bound))
	}
	return judged(finding.Inconclusive, "The quantiles of %s may differ by up to %s sd, and a pass needs less than %v.", p.Name, boundText(test.Bound), test.Tolerance)
}

// difference words the surest difference, and the change of width that it is part of, if there is one.
func (p *parameter) difference() string {
	const plain = 2
	cuts := p.Quantile.Cuts
	surest := cuts[slices.IndexFunc(cuts, func(c Cut) bool { return c.Z == p.Quantile.Z })]
	z := fmt.Sprintf("(z = %.1f)", math.Abs(float64(surest.Z)))
	if p.Oddity == Discrete {
		return fmt.Sprintf("%s is at most %s in %s of a's draws and %s of b's %s.", p.Name, p.Text(surest.At), percent(surest.A), percent(surest.B), z)
	}
	direction, size := "higher", finding.Short(math.Abs(float64(surest.Shift)), 2)
	if surest.Shift < 0 {
		direction = "lower"
	}
	first, last := cuts[0].Z, cuts[len(cuts)-1].Z
	switch {
	case p.A.Q95 < p.B.Q05 || p.B.Q95 < p.A.Q05:
		return fmt.Sprintf("%s hardly overlaps: its median is %s in a and %s in b %s.", p.Name, p.Text(p.A.Q50), p.Text(p.B.Q50), z)
	case first*last < 0 && min(math.Abs(float64(first)), math.Abs(float64(last))) > plain:
		width := finding.Short(float64((p.B.Q95-p.B.Q05)/(p.A.Q95-p.A.Q05)), 3)
		return fmt.Sprintf("%s has another spread: its 90%% interval is %s times as wide in b %s.", p.Name, width, z)
	}
	return fmt.Sprintf("%s is %s sd %s in b at its %.0f%% quantile %s.", p.Name, size, direction, 100*surest.P, z)
}

func (c *comparison) rule(contract Contract, name string, usual, shift, spreadA, spreadB float64) Rule {
	limit, ratio := c.limitsOf(contract, name, usual)
	type f = finding.Float
	return Rule{Shift: f(shift / spreadA), Ratio: f(spreadB / spreadA), Tolerance: f(limit.value), MaxRatio: f(ratio)}
}

func (r Rule) shifted() bool   { return !(math.Abs(float64(r.Shift)) < float64(r.Tolerance)) }
func (r Rule) stretched() bool { return !(r.Ratio <= r.MaxRatio && r.Ratio >= 1/r.MaxRatio) }

// strain is how much of its nearer limit a rule uses.
func (r Rule) strain() float64 {
	return max(math.Abs(float64(r.Shift/r.Tolerance)), math.Abs(math.Log(float64(r.Ratio)))/math.Log(float64(r.MaxRatio)))
}

func (p *parameter) judgeRule(r Rule, centre, spread string) judgement {
	shift, ratio := finding.Short(math.Abs(float64(r.Shift)), 3), finding.Short(float64(r.Ratio), 3)
	switch own := p.shortfall(toFail); {
	case own != "":
		return judgement{finding.Inconclusive, own}
	case r.stretched():
		return judged(finding.Fail, "The %s of %s is %s times as large in b, outside %s to %v.", spread, p.Name, ratio, finding.Short(float64(1/r.MaxRatio), 3), r.MaxRatio)
	case r.shifted():
		return judged(finding.Fail, "The %s of %s differs by %s %s, and the tolerance is %v.", centre, p.Name, shift, spread, r.Tolerance)
	}
	return judged(finding.Pass, "The %s of %s differs by %s %s, and its %s is %s times as large in b.", centre, p.Name, shift, spread, spread, ratio)
}

func (c *comparison) judgeWhole() {
	whole := func(contract Contract, others ...finding.Verdict) finding.Verdict {
		for _, p := range c.parameters {
			others = append(others, p.Verdicts.Of(contract))
		}
		if len(c.flaws) > 0 {
			others = append(others, finding.Inconclusive)
		}
		return finding.Worst(others...)
	}
	c.Verdicts = Verdicts{whole(Quantile), whole(Robust), whole(Moments)}
	if c.Correlations.Verdict != "" {
		c.Verdicts.Quantile = whole(Quantile, c.Correlations.Verdict)
	}
	for _, p := range c.parameters {
		c.Bound = max(c.Bound, p.Quantile.Bound)
	}
	if len(c.parameters) == 0 {
		c.Bound = finding.Float(math.NaN())
	}
	if c.verdict() == finding.Inconclusive {
		c.estimateDraws()
	}
}
