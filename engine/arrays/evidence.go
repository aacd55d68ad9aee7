package arrays

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/ulpscope/ulpscope/engine/arrays/internal/compare"
	"github.com/ulpscope/ulpscope/engine/arrays/internal/stored"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/decades"
	"github.com/ulpscope/ulpscope/engine/internal/phrase"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// The IDs of the evidence that the diff of texts doesn't have.
const (
	arraysTableID = "arrays"
	mapChartID    = "map"
)

func (c *comparison) evidence(f *Figures) finding.Evidence {
	e := finding.Evidence{Notes: c.notes()}
	if c.verdict() == finding.Fail || f.Differing > 0 {
		e.Facts = c.facts(f)
		if len(c.results) > 1 {
			e.Tables = append(e.Tables, arraysTable(f))
		}
	}
	if len(f.Worst) > 0 {
		e.Tables = append(e.Tables, worstTable(f))
	}
	if c.total.Outcomes[compare.Finite] > 0 {
		thresholds := decades.Table(numdiff.ThresholdsTable)
		for _, row := range f.Thresholds {
			thresholds.Rows = append(thresholds.Rows, decades.Row(row.Percent, row.MaxAbs, row.Count))
		}
		e.Tables = append(e.Tables, thresholds)
		e.Charts = append(e.Charts, c.histogram())
	}
	if at := slices.IndexFunc(f.Arrays, func(a Array) bool { return a.Map != nil }); at >= 0 && f.Arrays[at].Differing > 1 {
		e.Charts = append(e.Charts, mapChart(&f.Arrays[at]))
	}
	if c.Rules != nil && !c.SharedRules {
		rules := c.Rules.Evidence(f.Rules)
		e.Notes, e.Tables = append(rules.Notes, e.Notes...), append(e.Tables, rules.Tables...)
	}
	return e
}

func (c *comparison) notes() []string {
	var notes []string
	add := func(applies bool, format string, args ...any) {
		if applies {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	having := func(test func(*result) bool) []*result {
		return slices.DeleteFunc(slices.Clone(c.results), func(r *result) bool { return !test(r) })
	}
	if mixed := having(func(r *result) bool { return r.judge != nil && r.A.DType != r.B.DType }); len(mixed) > 0 {
		notes = append(notes, aboutTypes(mixed))
	}
	if mismatched := c.among(ShapeMismatch); len(mismatched) > 0 && shapeHint(mismatched[0]) != "" {
		notes = append(notes, shapeHint(mismatched[0]))
	}
	ignored := c.among(Ignored)
	add(len(ignored) > 0 && ignored[0].Name != "", "Ignored: %s.", names(ignored))
	add(c.ignore != nil && len(having(func(r *result) bool { return r.flagged })) == 0, "--ignore matched nothing. With arrays it selects members of a .npz, by name.")
	add(len(having(func(r *result) bool { return r.countsDigits && r.Failing > 0 })) > 0, "Arrays have no printed digits, so last-digit allows nothing here; ulps is its like.")
	add(c.ULPs != "" && len(having(func(r *result) bool { return r.Failing > 0 && r.Format == "" })) > 0, "Integers have no ULPs; --abs allows for a difference in them.")
	add(c.Raw.DType != "" && c.files[0].Form != stored.Raw && c.files[1].Form != stored.Raw, "--dtype was not used: both inputs say what they hold.")
	if c.total.Differing() > 0 { // otherwise the headline has these
		zeros, rounded := c.total.Outcomes[compare.SignedZero], c.total.Outcomes[compare.SameInFormat]
		add(zeros > 0, "In %s only the sign of zero differs, which counts as equal.", finding.Plural(zeros, "place"))
		add(rounded > 0, "%s to the same value, which counts as equal.", phrase.Counted(rounded, "pair rounds", "pairs round"))
	}
	return notes
}

func aboutTypes(mixed []*result) string {
	r, subject := mixed[0], "The types differ"
	switch {
	case len(mixed) > 1:
		subject += " in " + names(mixed) + ", as in " + r.Name
	case r.Name != "":
		subject += " in " + r.Name
	}
	note := fmt.Sprintf("%s: %s in a, %s in b.", subject, r.A.DType, r.B.DType)
	switch {
	case r.Failing > 0 && r.NonFinite == 0 && r.MaxULPs != nil && *r.MaxULPs == 0:
		note += " The values round to the same " + r.judge.Format.LongName() + ", so --as " + r.Format + " would pass them."
	case r.Differing > 0 && r.Format != "":
		note += " ULPs are those of " + r.judge.Format.LongName() + "."
	}
	return note
}

// shapeHint says how two shapes are related, if they are.
func shapeHint(r *result) string {
	a, b := r.A.Shape, r.B.Shape
	long := func(shape []int64) []int64 {
		return slices.DeleteFunc(slices.Clone(shape), func(length int64) bool { return length == 1 })
	}
	backward := slices.Clone(b)
	slices.Reverse(backward)
	switch {
	case slices.Equal(long(a), long(b)):
		return "The shapes differ only by axes of length 1, which numpy.squeeze removes."
	case slices.Equal(a, backward):
		return "One shape is the other reversed, as a transpose would be."
	case len(a) == len(b) && slices.Equal(a[1:], b[1:]):
		shorter := 0
		if b[0] < a[0] {
			shorter = 1
		}
		return fmt.Sprintf("%s is shorter along the first axis, by %s.", finding.SideName(shorter), finding.Count(max(a[0]-b[0], b[0]-a[0])))
	}
	return ""
}

func (c *comparison) facts(f *Figures) []finding.Fact {
	var facts []finding.Fact
	add := func(label, value string) { facts = append(facts, finding.Fact{Label: label, Value: value}) }
	if r := c.results[0]; len(c.results) == 1 && r.A.String() == r.B.String() && r.A != nil {
		add("Array", r.A.String())
	} else if len(c.results) == 1 && (r.A != nil || r.B != nil) {
		add("Array in a", r.A.String())
		add("Array in b", r.B.String())
	}
	if f.Compared == 0 {
		return facts
	}
	add("Numbers", fmt.Sprintf("%s compared, %s, %s", finding.Count(f.Compared), phrase.Counted(f.Differing, "differs", "differ"), phrase.Counted(f.Failing, "fails", "fail")))
	differing := c.among(Failed, Tolerated)
	if len(differing) == 0 {
		return facts
	}
	if limit := tolerance(differing); limit == differing[0].Tolerance {
		add("Tolerance", cmp.Or(limit, "none: values must be equal"))
	}
	if lead := differing[0]; lead.Failing > 1 {
		add("First failure", lead.pairAt(&lead.tally.First[1][0]))
	} else if lead.Failing == 0 && lead.Where != "" {
		add("Differences", lead.Where)
	}
	if c.total.Outcomes[compare.Finite] == 0 {
		return facts
	}
	if used := c.total.MaxUsed; used > 0 && used <= 1 {
		add("Margin", "the worst pair uses "+finding.Short(phrase.RoundedUp(100*used, 2), 2)+"% of the tolerance")
	}
	// An array that has lost its details can still be named.
	at := func(has func(*result) bool, pick func(*compare.Tally) *compare.Pair) string {
		r := differing[slices.IndexFunc(differing, has)]
		if r.tally == nil {
			return " in " + r.Name
		}
		return " at " + r.place(pick(r.tally))
	}
	const digits = 5
	add("Largest difference", phrase.Measured(float64(f.MaxAbs), digits+1)+
		at(func(r *result) bool { return r.MaxAbs == f.MaxAbs }, func(t *compare.Tally) *compare.Pair { return &t.MaxAbs }))
	add("Largest percent", finding.Short(100*float64(f.MaxRel), digits)+"%"+
		at(func(r *result) bool { return r.MaxRel == f.MaxRel }, func(t *compare.Tally) *compare.Pair { return &t.MaxRel }))
	add("Mean difference", phrase.Measured(float64(f.MeanAbs), digits+1))
	add("Mean percent", finding.Short(float64(f.MeanPercent), digits)+"%")
	return facts
}

// columns are numeric, but for the first few.
func columns(worded int, names ...string) []finding.Column {
	all := make([]finding.Column, len(names))
	for i, name := range names {
		all[i] = finding.Column{Name: name, Numeric: i >= worded && name != ""}
	}
	return all
}

// ULPsText writes a distance in ULPs briefly, or a dash for none.
func ULPsText(ulps *uint64) string {
	switch {
	case ulps == nil:
		return "–"
	case *ulps < 1e6:
		return finding.Count(int64(*ulps))
	}
	return finding.Short(float64(*ulps), 2)
}

func errorCell(x finding.Float) string { return phrase.Measured(float64(x), 2) }

func worstTable(f *Figures) finding.Table {
	table := finding.Table{
		ID: numdiff.WorstTable, Title: "Worst pairs", Columns: columns(1, "index", "a", "b", "abs", "rel", "ULPs", ""),
		Omitted: max(0, max(f.Differing, f.Failing)-int64(len(f.Worst))),
	}
	for _, e := range f.Worst {
		mark := ""
		if e.Failing {
			mark = "✗"
		}
		table.Rows = append(table.Rows, []string{e.Place(), e.A, e.B, errorCell(e.Abs), errorCell(e.Rel), ULPsText(e.ULPs), mark})
	}
	return table
}

// Holding says what the sides hold, as in "float32 (100, 3)", with b's type or shape too if it differs.
func (a *Array) Holding() string {
	if a.A == nil || a.B == nil {
		return ""
	}
	either := func(x, y string) string {
		if x == y {
			return x
		}
		return x + " ≠ " + y
	}
	return either(a.A.DType, a.B.DType) + " " + either(shapeText(a.A.Shape), shapeText(a.B.Shape))
}

func arraysTable(f *Figures) finding.Table {
	const most, essential = 200, 12
	table := finding.Table{
		ID: arraysTableID, Title: "Arrays", Columns: columns(3, "name", "result", "holds", "differ", "fail", "max rel", "ULPs"),
		Omitted: f.Omitted + int64(max(0, len(f.Arrays)-most)),
	}
	for _, a := range f.Arrays[:min(len(f.Arrays), most)] {
		row := []string{a.Name, a.State.String(), a.Holding(), "", "", "", ""}
		if a.Differing+a.Failing > 0 {
			row = append(row[:3], finding.Count(a.Differing), finding.Count(a.Failing), errorCell(a.MaxRel), ULPsText(a.MaxULPs))
		}
		if table.Rows = append(table.Rows, row); a.State.Status() == finding.Failing {
			table.Essential = min(len(table.Rows), essential)
		}
	}
	return table
}

func (c *comparison) histogram() finding.Chart {
	var tolerated, failing [decades.Count]int64
	for i := range compare.Level(decades.Count) {
		tolerated[i], failing[i] = c.total.Bins[compare.ToleratedLevel+i].Count, c.total.Bins[compare.FailingLevel+i].Count
	}
	return decades.Histogram(numdiff.HistogramChart, &tolerated, &failing, c.total.Outcomes[compare.NonFinite])
}

// mapChart draws a map with few enough rows and columns for a report.
func mapChart(a *Array) finding.Chart {
	const mostRows, mostColumns = 8, 64
	m := a.Map
	chart := finding.Chart{
		ID: mapChartID, Title: "Relative error over " + cmp.Or(a.Name, "the array"), Kind: finding.Heat,
		X: finding.Axis{Label: "index on axis " + strconv.Itoa(m.ColumnAxis)}, Y: finding.Axis{Label: "relative error", Log: true},
	}
	if m.RowAxis >= 0 {
		chart.Title += ", in rows by axis " + strconv.Itoa(m.RowAxis)
	}
	tall, wide := (len(m.Rows)+mostRows-1)/mostRows, (len(m.Rows[0])+mostColumns-1)/mostColumns
	for top := 0; top < len(m.Rows); top += tall {
		series := finding.Series{Name: ":"}
		if m.RowAxis >= 0 {
			length := a.A.Shape[m.RowAxis]
			series.Name = slice(int64(top)*m.RowStep, min(int64(top+tall)*m.RowStep, length), length)
		}
		for left := 0; left < len(m.Rows[0]); left += wide {
			shade := 0.0
			for _, row := range m.Rows[top:min(top+tall, len(m.Rows))] {
				for _, cell := range []byte(row[left:min(left+wide, len(row))]) {
					if _, decade, finite := Cell(cell).Read(); finite {
						shade = max(shade, decades.Edges[decade-decades.Lowest])
					} else if Cell(cell) == nonFiniteCell {
						shade = math.Inf(1)
					}
				}
			}
			series.X, series.Y = append(series.X, finding.Float(int64(left)*m.ColumnStep)), append(series.Y, finding.Float(shade))
		}
		chart.Series = append(chart.Series, series)
	}
	return chart
}
