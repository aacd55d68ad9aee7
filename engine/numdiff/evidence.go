package numdiff

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
)

func (t *totals) evidence(f *Figures) finding.Evidence {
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
		{Label: "Numbers", Value: fmt.Sprintf("%s compared, %s, %s", finding.Count(f.Compared), counted(f.Differing, "differs", "differ"), counted(f.Failing, "fails", "fail"))},
		{Label: "Lines", Value: t.lineCounts(f)},
		{Label: "Tolerance", Value: cmp.Or(t.rules.described(), "none: values must be equal")},
	}
	if t.outcomes[finiteDifference] == 0 {
		return facts
	}
	if used := t.maxUsed; t.rules.hasLimit() && used <= 1 {
		facts = append(facts, finding.Fact{Label: "Margin", Value: "the worst pair uses " + finding.Short(roundedUp(100*used, 2), 2) + "% of the tolerance"})
	}
	var all extent
	var absLabel, relLabel string
	for _, c := range t.columns.all {
		before, finite := all, c.finite()
		if all.merge(&finite); all.maxAbs != before.maxAbs {
			absLabel = c.label
		}
		if all.maxRel != before.maxRel {
			relLabel = c.label
		}
	}
	const digits = 5
	percent := func(rel float64) string { return finding.Short(100*rel, digits) + "%" }
	return append(facts,
		finding.Fact{Label: "Largest difference", Value: fmt.Sprintf("%s in %s (%s)", measured(all.maxAbs.abs, digits+1), place(absLabel, all.maxAbs.line), relative(all.maxAbs.rel))},
		finding.Fact{Label: "Largest percent", Value: fmt.Sprintf("%s in %s (abs %s)", percent(all.maxRel.rel), place(relLabel, all.maxRel.line), absolute(all.maxRel.abs))},
		finding.Fact{Label: "Mean difference", Value: measured(float64(f.MeanAbs), digits+1)},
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
		text += ", " + counted(f.TextMismatches, "differs", "differ") + " in text"
	}
	return text
}

func (t *totals) notes() []string {
	var notes []string
	add := func(n int64, format string, args ...any) {
		if n > 0 {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	if advice := t.decimalCommaAdvice(); advice != "" {
		notes = append(notes, advice)
	}
	add(t.ignoredLines, "--ignore matched in %s.", finding.Plural(t.ignoredLines, "line"))
	if t.rules.ignore != nil && t.ignoredLines == 0 {
		notes = append(notes, "--ignore matched nothing.")
	}
	add(t.strayBlanks, "%s on one side only, which counts as white space.", counted(t.strayBlanks, "blank line is", "blank lines are"))
	if t.differing() > 0 || t.failing > 0 { // otherwise the headline has these
		zeros, rounded := t.outcomes[signedZero], t.outcomes[sameInFormat]
		add(zeros, "In %s only the sign of zero differs, which counts as equal.", finding.Plural(zeros, "place"))
		add(rounded, "%s to the same %s, which counts as equal.", counted(rounded, "pair rounds", "pairs round"), t.rules.format.LongName())
	}
	return notes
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

// excerpts joins the quoted rows into runs: those with the first failures, then
// those with the worst pairs, then those with the first tolerated differences.
func (t *totals) excerpts() []finding.Excerpt {
	type quotation struct {
		title string
		rank  int
		rows  []Row
	}
	var all []quotation
	add := func(title string, rows []Row) {
		if len(rows) > 0 {
			all = append(all, quotation{title, len(all), rows})
		}
	}
	for i, rows := range t.first[finding.Failing] {
		add(firstOr(i, "First failure", "Further failures"), rows)
	}
	for i, pair := range t.worst.pairs[:min(storedWorst, len(t.worst.pairs))] {
		add(firstOr(i, "Worst pair", "Among the worst"), pair.context)
	}
	for i, rows := range t.first[finding.Tolerated] {
		add(firstOr(i, "First tolerated difference", "Further tolerated differences"), rows)
	}

	slices.SortStableFunc(all, func(x, y quotation) int { return cmp.Compare(x.rows[0].Index, y.rows[0].Index) })
	var runs []quotation
	for _, q := range all {
		if len(runs) == 0 || q.rows[0].Index > runs[len(runs)-1].rows[len(runs[len(runs)-1].rows)-1].end() {
			runs = append(runs, quotation{q.title, q.rank, slices.Clone(q.rows)})
			continue
		}
		run := &runs[len(runs)-1]
		covered := run.rows[len(run.rows)-1].end() - q.rows[0].Index
		if run.rows = append(run.rows, q.rows[min(int(covered), len(q.rows)):]...); q.rank < run.rank {
			run.title, run.rank = q.title, q.rank
		}
	}
	slices.SortFunc(runs, func(x, y quotation) int { return x.rank - y.rank })
	var excerpts []finding.Excerpt
	for _, run := range runs {
		excerpts = append(excerpts, Excerpt(run.title, run.rows))
	}
	return excerpts
}

func firstOr(i int, first, later string) string {
	if i == 0 {
		return first
	}
	return later
}

func (t *totals) histogramChart() finding.Chart {
	chart := finding.Chart{
		ID: HistogramChart, Title: "Histogram of relative errors", Kind: finding.Bars,
		X: finding.Axis{Label: "relative error"}, Y: finding.Axis{Label: "pairs"},
	}
	tolerated, failing := newSeries(finding.Tolerated), newSeries(finding.Failing)
	add := func(category string, b bin) {
		x := float64(len(chart.Categories))
		chart.Categories = append(chart.Categories, category)
		addPoint(&tolerated, x, float64(b.count-b.failing))
		addPoint(&failing, x, float64(b.failing))
	}
	for i, b := range t.histogram {
		if upTo, above := t.histogram.split(i + lowestDecade); upTo.count > 0 && above.count+b.count > 0 {
			add("≤ "+finding.Short(min(decadeEdges[i], 2), 1), b)
		}
	}
	if n := t.outcomes[nonFiniteDifference]; n > 0 {
		add("NaN, Inf", bin{count: n, failing: n})
	}
	chart.Series = slices.DeleteFunc([]finding.Series{tolerated, failing}, func(s finding.Series) bool { return slices.Max(s.Y) == 0 })
	return chart
}

func (t *totals) errorChart(f *Figures) finding.Chart {
	chart := finding.Chart{
		ID: ErrorChart, Title: "Error along the file", Kind: finding.Points,
		X: finding.Axis{Label: "line of a", Min: 1, Max: finding.Float(f.LinesA)}, Y: finding.Axis{Label: "largest relative error", Log: true},
	}
	tolerated, failing := newSeries(finding.Tolerated), newSeries(finding.Failing)
	for _, s := range f.Profile {
		series := &tolerated
		if s.Failing > 0 {
			series = &failing
		}
		if s.MaxRel > 0 {
			addPoint(series, float64(s.WorstLine), float64(s.MaxRel))
		}
	}
	chart.Series = slices.DeleteFunc([]finding.Series{tolerated, failing}, func(s finding.Series) bool { return len(s.X) == 0 })
	if rel := t.rules.rel; rel.given && !math.IsInf(1/rel.inverse, 0) {
		chart.Levels = []finding.Level{{Label: "rel " + t.rules.Rel, Y: finding.Float(1 / rel.inverse)}}
	}
	return chart
}

func newSeries(status finding.Status) finding.Series {
	return finding.Series{Name: string(status), Status: status}
}

func addPoint(s *finding.Series, x, y float64) {
	s.X, s.Y = append(s.X, finding.Float(x)), append(s.Y, finding.Float(y))
}
