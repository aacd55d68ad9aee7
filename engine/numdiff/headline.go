package numdiff

import (
	"fmt"
	"math"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/internal/phrase"
)

// headline says what a colleague would: first what happened to the lines, then to the numbers.
func (t *totals) headline() string {
	if open, _ := t.rules.openBlock(); open != "" {
		return open + ". " + t.aboutRows()
	}
	return t.aboutRows()
}

func (t *totals) aboutRows() string {
	if t.verdictOfRows() == finding.Inconclusive {
		if t.ignoresAny() {
			return "No number was compared: none is left once the ignored text is set aside."
		}
		return "Nothing was compared: both inputs are empty."
	}
	if t.verdictOfRows() == finding.Fail && t.imbalance == 0 && !t.rules.FailOnNaN && t.rules.sameBytesAreEqual() && t.differing() == t.failing {
		return "The lines are the same, but in another order, from line " + finding.Count(t.profile.firstFailing()) + "."
	}
	sentences := append(t.aboutLines(), t.aboutNumbers()...)
	if n := t.outcomes[bothNaN]; n > 0 && !t.rules.FailOnNaN {
		sentences = append(sentences, fmt.Sprintf("%s NaN on both sides, %s", phrase.Counted(n, "number is", "numbers are"), from(n, t.firstNaN)))
	}
	return strings.Join(append(sentences, t.aboutIgnored()...), ". ") + "."
}

// aboutIgnored says how much a pass owes to rules that ignore.
func (t *totals) aboutIgnored() []string {
	var parts []string
	if t.ignoredPairs > 0 {
		parts = append(parts, finding.Plural(t.ignoredPairs, "more number"))
	}
	if lines := t.ignoredLines - t.optionLines; lines > 0 {
		parts = append(parts, "text on "+finding.Plural(lines, "line"))
	}
	if parts == nil || t.verdictOfRows() != finding.Pass {
		return nil
	}
	return []string{"The rules ignore " + phrase.Listed(parts)}
}

func (t *totals) aboutLines() []string {
	var sentences, clauses []string
	s := t.structure
	for side := range s.only {
		if !s.endsEarly(side, t.lines) {
			continue
		}
		sentences = append(sentences, t.aboutEarlyEnd(side))
		if extra := &s.only[1-side]; s.missingEnd(side, t.lines) > 0 {
			extra.count, extra.runs, extra.last = extra.count-extra.runCount, extra.runs-1, 0
		}
		if s.cutShort[side] || t.structure.lastWords(side) == 1 {
			s.mismatches.count--
		}
	}
	for side, extra := range s.only {
		if extra.count == 0 {
			continue
		}
		where := from(extra.count, extra.first)
		if extra.runs == 1 && extra.last > extra.first {
			where = finding.Count(extra.first) + "–" + finding.Count(extra.last)
		}
		clauses = append(clauses, fmt.Sprintf("%s has %s (%s)", finding.SideName(side), finding.Plural(extra.count, "extra line"), where))
	}
	if n := s.mismatches.count; n > 0 {
		where := from(n, s.mismatches.first)
		if s.firstReason != "" {
			where += ": " + s.firstReason
		}
		clauses = append(clauses, fmt.Sprintf("%s in text (%s)", phrase.Counted(n, "line differs", "lines differ"), where))
	}
	if clauses != nil {
		sentences = append(sentences, strings.Join(clauses, "; "))
	}
	return sentences
}

func (t *totals) aboutEarlyEnd(side int) string {
	name, other := finding.SideName(side), finding.SideName(1-side)
	where := "at"
	switch {
	case t.lines[side] == 0:
		return fmt.Sprintf("%s is empty; %s has %s", name, other, finding.Plural(t.lines[1-side], "line"))
	case t.structure.cutShort[side]:
		where = "partway through"
	}
	sentence := fmt.Sprintf("%s ends early, %s line %s", name, where, finding.Count(t.lines[side]))
	if !t.structure.cutShort[side] && t.structure.lastWords(side) == 1 {
		row := t.structure.lastMismatch()[0]
		sentence += ", with " + quoted([...]string{row.A.Text, row.B.Text}[side])
	}
	if missing := t.structure.missingEnd(side, t.lines); missing > 0 {
		sentence += fmt.Sprintf("; %s has %s", other, finding.Plural(missing, "more line"))
	}
	return sentence
}

func (t *totals) aboutNumbers() []string {
	switch {
	case t.compared == 0 && t.structure.differs():
		return nil
	case t.compared == 0:
		return []string{"The text is the same, and there are no numbers in it"}
	case t.failing == 0 && t.differing() == 0:
		return []string{t.aboutEqualNumbers()}
	case t.failing == 0:
		return t.aboutToleratedNumbers()
	}
	return t.aboutFailingNumbers()
}

func (t *totals) aboutEqualNumbers() string {
	sentence := "All " + finding.Count(t.compared) + " numbers"
	verb := " are equal"
	if t.compared == 1 {
		sentence, verb = "The one number", " is equal"
	}
	if t.structure.differs() {
		sentence += " compared"
	}
	sentence += verb
	if n := t.outcomes[sameInFormat]; n > 0 {
		sentence += fmt.Sprintf(" as %s, though %s printed differently", t.rules.format.LongName(), phrase.Counted(n, "is", "are"))
	}
	if n := t.outcomes[signedZero]; n > 0 {
		sentence += "; only the sign of zero differs, in " + finding.Plural(n, "place")
	}
	return sentence
}

func (t *totals) aboutToleratedNumbers() []string {
	size := t.likenessClause()
	noise, isNoise := t.aboutTinyValues()
	if size == "" && !isNoise {
		size = t.sizeClause()
	} else if size == "" && t.rules.abs.given && !t.rules.varies() {
		size = "by at most " + absolute(phrase.RoundedUp(t.histogram.total().maxAbs, 2))
	}
	sentence := t.share(t.differing(), "differs", "differ")
	if size != "" {
		sentence += ", " + size
	}
	within := fmt.Sprintf("All are within %s", t.rules.described())
	if t.differing() == 1 {
		within = "That is within " + t.rules.described()
	}
	if t.rules.hasLimit() {
		within += ", " + phrase.Margin(t.maxUsed)
	}
	if isNoise && t.likenessClause() == "" {
		return []string{sentence, noise, within}
	}
	return []string{sentence, within}
}

func (t *totals) aboutFailingNumbers() []string {
	sentence := t.share(t.failing, "differs", "differ")
	if t.rules.hasLimit() || t.rules.ulps == 0 {
		sentence = t.share(t.failing, "is", "are") + " outside " + t.rules.described()
	}
	if nans := t.outcomes[bothNaN]; t.rules.FailOnNaN && nans > 0 {
		aboutNaN := fmt.Sprintf("%s NaN on both sides, %s", t.share(nans, "is", "are"), from(nans, t.firstNaN))
		if nans == t.failing {
			return []string{aboutNaN}
		}
		return []string{aboutNaN, phrase.Counted(t.failing-nans, "other fails", "others fail") + " too"}
	}
	if first := t.firstNonFinite; first != nil {
		sentences := []string{sentence, fmt.Sprintf("%s NaN or Inf, %s %s", phrase.Counted(t.outcomes[nonFiniteDifference], "involves", "involve"), firstOrOnly(t.outcomes[nonFiniteDifference]), pairAt(first))}
		if t.firstFailure != nil && t.firstFailure.Row < first.Row {
			sentences = append(sentences, "Differences start earlier, in "+place(t.firstFailure.Label, t.firstFailure.LineA))
		}
		return sentences
	}
	if t.failing == 1 && t.firstFailure != nil {
		size := t.likenessClause()
		if size == "" || t.differing() > 1 {
			size = "by " + phrase.Relative(float64(t.firstFailure.Rel))
		}
		return []string{sentence + ", " + size + ": " + pairAt(t.firstFailure)}
	}
	if likeness := t.likenessClause(); likeness != "" && t.failing == t.differing() {
		return []string{sentence + ", " + likeness, t.aboutFirstFailure()}
	}
	if noise, isNoise := t.aboutTinyValues(); isNoise && !t.rules.abs.given {
		return []string{sentence, noise}
	}
	return append([]string{sentence}, t.story()...)
}

func (t *totals) aboutFirstFailure() string { return "The first is " + pairAt(t.firstFailure) }

// share starts a sentence: "7 of 64 numbers differ".
func (t *totals) share(n int64, singular, plural string) string {
	if t.compared == 1 {
		return "The one number " + singular
	}
	if n != 1 {
		singular = plural
	}
	return finding.Count(n) + " of " + finding.Plural(t.compared, "number") + " " + singular
}

// likenessClause describes all differing pairs at once, if something simple does.
func (t *totals) likenessClause() string {
	l := &t.likeness
	each := "each "
	if t.differing() == 1 {
		each = ""
	}
	inULPs := func(s spread, format ieee.Format) string {
		amount := finding.Plural(int64(s.high), format.LongName()+" ULP")
		if s.low == s.high {
			return each + "by exactly " + amount
		}
		return each + "by at most " + amount
	}
	inLastDigit := l.lastDigits.holds() && t.integerPairs() == 0
	asked := t.rules.format != ieee.F64
	switch {
	case l.doubleULPs.holds():
		return inULPs(l.doubleULPs, ieee.F64)
	// Any seven-digit decimals are close to float32 values, so that proves little.
	case l.narrowULPs.holds() && (asked || !inLastDigit || l.narrowULPs.high == 1 && l.lastDigits.high > 1):
		return inULPs(l.narrowULPs, t.rules.narrowFormat())
	case inLastDigit && t.allSmall():
		if l.lastDigits.high < 1 {
			return "by less than 1 in the last digit that both sides print"
		}
		bound := "at most "
		if l.lastDigits.low == l.lastDigits.high {
			bound = ""
		}
		return each + "by " + bound + finding.Short(math.Ceil(l.lastDigits.high*10)/10, 2) + " in the last printed digit"
	case !l.absVaries && phrase.InRange(l.sameAbs) && parsesBack(l.sameAbs) && t.differing() > 1:
		return "each by exactly " + finding.Short(l.sameAbs, 6)
	}
	return ""
}

// allSmall reports that no pair differs by over 1%. "In the last
// digit" would play down 0.1 against 0.9.
func (t *totals) allSmall() bool {
	_, large := t.histogram.split(-2)
	return large.count == 0
}

func (t *totals) integerPairs() (n int64) {
	for _, c := range t.columns.all {
		n += c.finite().integers
	}
	return n
}

func (t *totals) sizeClause() string {
	all := t.histogram.total()
	bound := "by at most "
	if all.count == 1 {
		bound = "by "
	}
	if t.rules.abs.given && !t.rules.rel.given {
		return bound + absolute(phrase.RoundedUp(all.maxAbs, 2))
	}
	return bound + phrase.Relative(phrase.RoundedUp(all.maxRel, 2))
}

// described names the tolerance: "abs 1e-12 or rel 1e-9".
func (r *rules) described() string {
	if r.varies() {
		return "what the rules allow"
	}
	var limits []string
	if r.abs.given {
		limits = append(limits, "abs "+r.Abs)
	}
	if r.rel.given {
		limits = append(limits, "rel "+r.Rel)
	}
	if r.ulps >= 0 {
		limits = append(limits, finding.Plural(int64(r.ulps), r.format.LongName()+" ULP"))
	}
	if r.lastDigit.given {
		limits = append(limits, r.LastDigit+" in the last digit")
	}
	return strings.Join(limits, " or ")
}
