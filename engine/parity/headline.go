package parity

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
)

func (c *comparison) headline() string {
	var sentences []string
	switch c.verdict() {
	case finding.Pass:
		sentences = []string{c.agreement()}
		if n := len(c.OnlyInA) + len(c.OnlyInB); n > 0 {
			sentences = append(sentences, fmt.Sprintf("That leaves out %s that only one side has.", finding.Plural(n, "parameter")))
		}
	case finding.Fail:
		sentences = c.disagreement()
	default:
		sentences = c.doubt()
	}
	return finding.Visible(strings.Join(sentences, " "))
}

func (c *comparison) agreement() string {
	subject := finding.Plural(len(c.parameters), "parameter")
	if len(c.parameters) == 1 {
		subject = c.parameters[0].Name
	}
	switch c.contract {
	case Robust:
		return fmt.Sprintf("The medians and IQRs of %s are within tolerance.", subject)
	case Moments:
		return fmt.Sprintf("The means and sds of %s are within tolerance.", subject)
	default:
		text := fmt.Sprintf("The posteriors agree: the quantiles of %s are within %s sd", subject, boundText(c.Bound))
		if c.Correlations.Verdict != "" {
			text += ", and their rank correlations within " + boundText(c.Correlations.Bound)
		}
		return text + "."
	}
}

func (c *comparison) disagreement() []string {
	failing := len(c.where(func(p *parameter) bool { return p.Verdict == finding.Fail }))
	if all := &c.Correlations; failing == 0 {
		return []string{fmt.Sprintf("The posteriors differ in %s of %s.", finding.Count(all.Failing), finding.Plural(all.Pairs, "correlation")), all.Worst[0].Sentence()}
	}
	worst, share := c.worstFirst()[0], finding.Count(failing)+" of "+finding.Plural(len(c.parameters), "parameter")
	if c.contract == Quantile {
		return []string{"The posteriors differ in " + share + ".", worst.Reason}
	}
	sentences := []string{fmt.Sprintf("The %s contract fails for %s.", c.contract, share), worst.Reason}
	if c.contract == Moments && worst.HeavyTails {
		sentences = append(sentences, "Its tails are too heavy for moments to mean anything.")
	}
	if c.Verdicts.Quantile == finding.Pass {
		sentences = append(sentences, "The quantile test passes.")
	}
	return sentences
}

func (c *comparison) doubt() []string {
	if len(c.flaws) > 0 {
		return []string{c.flaws[0].text}
	}
	var sentences []string
	switch worst := c.worstFirst()[0]; {
	case c.unsettled != nil:
		sentences = []string{c.whyUnsettled(c.unsettled)}
		if suspects := c.where(func(p *parameter) bool { return p.differs && p.shortfall(toFail) == "" }); len(suspects) > 0 && c.contract == Quantile {
			sentences = append(sentences, fmt.Sprintf("Till that is mended, the difference in %s can't be believed.", namesOf(suspects)))
		}
	case worst.Oddity == NonFinite:
		sentences = []string{worst.Reason}
	case worst.Verdict == finding.Inconclusive:
		sentences = []string{"No difference was found, but none is ruled out.", worst.Reason}
	default:
		sentences = []string{"The quantiles agree, but a correlation is in doubt.", c.Correlations.Worst[0].Sentence()}
	}
	switch a, b := finding.Count(c.A.MoreDraws), finding.Count(c.B.MoreDraws); {
	case c.MoreDraws == 0:
		return sentences
	case a == b:
		return append(sentences, "About "+a+" more draws a side should settle it.")
	case c.A.MoreDraws == 0:
		return append(sentences, "About "+b+" more draws of b should settle it.")
	case c.B.MoreDraws == 0:
		return append(sentences, "About "+a+" more draws of a should settle it.")
	default:
		return append(sentences, "About "+a+" more draws of a and "+b+" of b should settle it.")
	}
}

// notes are the caveats that the headline has no room for.
func (c *comparison) notes() []string {
	var notes []string
	add := func(format string, args ...any) { notes = append(notes, finding.Visible(fmt.Sprintf(format, args...))) }
	for i, f := range c.flaws {
		if i > 0 || c.verdict() == finding.Fail {
			add("%s", f.text)
		}
		if f.advice != "" {
			add("%s", f.advice)
		}
	}
	if what := c.sides[0].Set.OtherOrigin(c.sides[1].Set); what != "" {
		add("The sides were drawn from different %s, by the digests in their comments.", what)
	}
	headline := c.headline()
	for _, oddity := range []Oddity{NonFinite, Frozen} {
		switch odd := c.where(func(p *parameter) bool { return p.Oddity == oddity }); {
		case len(odd) > 1 && oddity == Frozen:
			add("Some chain never moves in %s.", namesOf(odd))
		case len(odd) > 1:
			add("There are NaN or infinite draws of %s. Where those are meant, leave them out with --exclude.", namesOf(odd))
		case len(odd) == 1 && !strings.Contains(headline, finding.Visible(odd[0].Reason)):
			add("%s", odd[0].Reason)
		}
	}
	if heavy := c.where(func(p *parameter) bool { return p.HeavyTails }); len(heavy) > 0 && c.contract == Moments {
		add("The tails of %s are so heavy that means and sds hang on a few draws, and this contract passes or fails by luck. Use the default, or --contract robust.", namesOf(heavy))
	}
	if c.contract != Quantile && c.verdict() == finding.Pass && c.Verdicts.Quantile == finding.Fail {
		add("The default quantile test is sharper, and finds a difference.")
	}
	if all := &c.Correlations; all.Failing > 0 && c.contract == Quantile && !strings.Contains(headline, "rank correlation") {
		add("%s", all.Worst[0].Sentence())
	}
	for side, only := range [][]string{c.OnlyInA, c.OnlyInB} {
		if len(only) > 0 {
			add("Not compared, since only in %s: %s.", finding.SideName(side), some(only))
		}
	}
	if c.A.Divergences+c.B.Divergences > 0 {
		add("There were %s in a and %s in b. They can bias both sides alike.", finding.Plural(c.A.Divergences, "divergent transition"), finding.Count(c.B.Divergences))
	}
	for side, chains := range c.sides {
		for _, note := range chains.Set.Notes {
			add("In %s: %s", finding.SideName(side), note)
		}
	}
	return slices.DeleteFunc(append(notes, c.screeningNote()), func(note string) bool { return note == "" })
}
