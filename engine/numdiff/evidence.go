package numdiff

import (
	"cmp"
	"fmt"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/phrase"
)

func (t *totals) evidence(f *Figures) finding.Evidence {
	e := t.evidenceOfRows(f)
	if t.rules.Rules != nil && !t.rules.SharedRules {
		ofRules := t.rules.Rules.Evidence(f.Rules)
		e.Notes, e.Tables = append(ofRules.Notes, e.Notes...), append(e.Tables, ofRules.Tables...)
	}
	return e
}

func (t *totals) evidenceOfRows(f *Figures) finding.Evidence {
	e := finding.Evidence{Notes: t.notes(), Excerpts: t.excerpts()}
	if t.failing == 0 && f.Differing == 0 && !t.structure.differs() {
		return e
	}
	e.Facts = t.facts(f)
	if len(f.Worst) > 0 {
		e.Tables = append(e.Tables, worstTable(f))
	}
	if t.outcomes[finiteDifference] > 0 {
		e.Tables = append(e.Tables, thresholdsTable(f))
		e.Charts = []finding.Chart{t.histogramChart(), t.errorChart(f)}
	}
	if len(f.Columns) > 0 {
		e.Tables = append(e.Tables, columnsTable(f))
	}
	return e
}

// facts holds the figures of Sharp's report.
func (t *totals) facts(f *Figures) []finding.Fact {
	facts := []finding.Fact{
		{Label: "Numbers", Value: fmt.Sprintf("%s compared, %s, %s", finding.Count(f.Compared), phrase.Counted(f.Differing, "differs", "differ"), phrase.Counted(f.Failing, "fails", "fail"))},
		{Label: "Lines", Value: t.lineCounts(f)},
		{Label: "Tolerance", Value: cmp.Or(t.rules.described(), "none: values must be equal")},
	}
	if t.outcomes[finiteDifference] == 0 {
		return facts
	}
	if used := t.maxUsed; t.rules.hasLimit() && used <= 1 {
		facts = append(facts, finding.Fact{Label: "Margin", Value: "the worst pair uses " + finding.Short(phrase.RoundedUp(100*used, 2), 2) + "% of the tolerance"})
	}
	all, absLabel, relLabel := t.columns.total()
	const digits = 5
	percent := func(rel float64) string { return finding.Short(100*rel, digits) + "%" }
	return append(facts,
		finding.Fact{Label: "Largest difference", Value: fmt.Sprintf("%s in %s (%s)", phrase.Measured(all.maxAbs.abs, digits+1), place(absLabel, all.maxAbs.line), phrase.Relative(all.maxAbs.rel))},
		finding.Fact{Label: "Largest percent", Value: fmt.Sprintf("%s in %s (abs %s)", percent(all.maxRel.rel), place(relLabel, all.maxRel.line), absolute(all.maxRel.abs))},
		finding.Fact{Label: "Mean difference", Value: phrase.Measured(float64(f.MeanAbs), digits+1)},
		finding.Fact{Label: "Mean percent", Value: percent(float64(f.MeanPercent) / 100)},
	)
}

func (t *totals) lineCounts(f *Figures) string {
	text := finding.Count(f.LinesA) + " in a, " + finding.Count(f.LinesB) + " in b"
	for side, extra := range t.structure.only {
		if extra.count > 0 {
			text += fmt.Sprintf(", %s only in %s", finding.Count(extra.count), finding.SideName(side))
		}
	}
	if f.TextMismatches > 0 {
		text += ", " + phrase.Counted(f.TextMismatches, "differs", "differ") + " in text"
	}
	return text
}
