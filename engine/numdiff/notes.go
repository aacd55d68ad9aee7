package numdiff

import (
	"fmt"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/align"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
	"github.com/ulpscope/ulpscope/engine/internal/phrase"
)

func (t *totals) notes() []string {
	var notes []string
	add := func(n int64, format string, args ...any) {
		if n > 0 {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	for _, advice := range []string{t.decimalCommaAdvice(), t.widthAdvice()} {
		if advice != "" {
			notes = append(notes, advice)
		}
	}
	if _, far := t.histogram.split(-1); t.rules.lastDigit.given && !t.rules.abs.given && !t.rules.varies() {
		add(far.count-far.failing, "%s with a difference of over 10%%. With few digits printed, as in 1e+06 or 0.001, the last is worth a lot.",
			phrase.Counted(far.count-far.failing, "pair passes", "pairs pass"))
	}
	if longer := max(t.lines[sideA]-t.lines[sideB], t.lines[sideB]-t.lines[sideA]); t.failing+t.structure.mismatches.count > longer {
		add(longer-align.MaxLines, "If lines are missing before the end, there may be more than the %s that realigning looks past.", finding.Count(align.MaxLines))
	}
	add(t.optionLines, "--ignore matched in %s.", finding.Plural(t.optionLines, "line"))
	if t.rules.ignore != nil && t.optionLines == 0 {
		notes = append(notes, "--ignore matched nothing.")
	}
	add(t.strayBlanks, "%s on one side only, which counts as white space.", phrase.Counted(t.strayBlanks, "blank line is", "blank lines are"))
	if t.differing() > 0 || t.failing > 0 { // otherwise the headline has these
		zeros, rounded := t.outcomes[signedZero], t.outcomes[sameInFormat]
		add(zeros, "In %s only the sign of zero differs, which counts as equal.", finding.Plural(zeros, "place"))
		add(rounded, "%s to the same %s, which counts as equal.", phrase.Counted(rounded, "pair rounds", "pairs round"), t.rules.format.LongName())
	}
	return notes
}

// widthAdvice says so where the first failure comes only from printing fewer digits.
func (t *totals) widthAdvice() string {
	if t.firstFailure == nil || t.rules.lastDigit.given {
		return ""
	}
	textA, textB := []byte(t.firstFailure.A), []byte(t.firstFailure.B)
	a, okA := numtext.Parse(textA, t.rules.comma[sideA])
	b, okB := numtext.Parse(textB, t.rules.comma[sideB])
	if !okA || !okB || !a.Finite() || !b.Finite() || max(a.Exp-b.Exp, b.Exp-a.Exp) < 2 {
		return ""
	}
	if distanceBetween(number{&a, textA}, number{&b, textB}).lastDigits > 0.5 {
		return ""
	}
	return fmt.Sprintf("The sides print different numbers of digits (%s and %s on line %s); --last-digit 1 allows for that.",
		textA, textB, finding.Count(t.firstFailure.LineA))
}

// decimalCommaAdvice looks at the first failing rows for commas that the options don't account for.
func (t *totals) decimalCommaAdvice() string {
	if t.rules.DecimalComma != "" {
		return ""
	}
	for _, rows := range t.first[finding.Failing] {
		for _, row := range rows {
			a, b := []byte(row.A.Text), []byte(row.B.Text)
			commaA, commaB := usesDecimalComma(a), usesDecimalComma(b)
			if row.Status != finding.Failing || !commaA && !commaB {
				continue
			}
			side := map[[2]bool]string{{true, false}: "a", {false, true}: "b", {true, true}: "both"}[[2]bool{commaA, commaB}]
			reread := linePair{rules: &rules{comma: [2]bool{commaA, commaB}}}
			if reread.Scan(sideA, a).SameText(reread.Scan(sideB, b)) {
				return fmt.Sprintf("If the commas on line %s are decimal marks, add --decimal-comma %s.", finding.Count(row.A.Number), side)
			}
		}
	}
	return ""
}
