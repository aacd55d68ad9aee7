package trajectory

import (
	"cmp"
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
)

// Bounds on what a finding holds.
const (
	listedColumns = 200
	keptColumns   = 8
	keptRows      = 64
)

func (c *column) figures() ColumnFigures {
	f := ColumnFigures{
		Name: c.Name, Role: c.role, Scale: finding.Float(c.scale), Grows: c.grows,
		Differing: c.differing, MaxError: finding.Float(c.worst), MaxAbs: finding.Float(c.widest),
	}
	for _, r := range c.resolutions {
		if r.digits > 0 && (f.Digits == 0 || r.digits < f.Digits) {
			f.Digits = r.digits
		}
	}
	if c.first != nil {
		f.FirstStep = stepAt(c.first.step)
	}
	if c.lone != nil {
		f.MaxError = finding.Float(math.Inf(1))
	}
	return f
}

// ranked are the places of the columns: the one that shows the pattern, the judged ones from the worst, and the rest.
func (c *comparison) ranked() []int {
	leading := cmp.Or(c.key, c.first, &event{})
	ranks, places := make([]float64, len(c.columns)), make([]int, len(c.columns))
	for i := range c.columns {
		switch col := &c.columns[i]; {
		case col == leading.column:
			ranks[i] = 4
		case col.hasNoValues:
			ranks[i] = -2
		case col.role != Judged:
			ranks[i] = -1
		case col.lone != nil:
			ranks[i] = 3
		default:
			ranks[i] = col.worst // at most 2
		}
		places[i] = i
	}
	slices.SortStableFunc(places, func(i, j int) int { return cmp.Compare(ranks[j], ranks[i]) })
	return places
}

func (c *comparison) figures() Figures {
	f := Figures{
		Pattern: c.pattern, Index: c.index, Dated: c.dated, Rows: c.rows, ByRow: c.byRow || c.dated, Table: c.table,
		RoundingLevel: finding.Float(epsilonOf(ieee.F64)), GrowthPower: finding.Float(c.growth.power), Crossings: c.all.crossings(),
		NoiseColumns: bounded(c.named(Noise)), TimingColumns: bounded(c.named(Timing)), OnlyInA: c.coverage.only[0], OnlyInB: c.coverage.only[1],
	}
	f.OnlyInA.Columns, f.OnlyInB.Columns = bounded(c.only[0]), bounded(c.only[1])
	if c.coverage.early >= 0 {
		f.EndsEarly = finding.SideName(c.coverage.early)
	}
	if rate := c.growth.rate; rate > 0 {
		f.GrowthRate, f.DoublingSteps = finding.Float(rate), finding.Float(math.Ln2/rate)
	}
	if len(c.all) > 0 {
		col := c.all[0].column
		f.RoundingLevel = finding.Float(max(col.epsilon, col.unit(col.scale)/col.scale))
	}
	if e := c.first; e != nil {
		f.FirstStep, f.FirstRow, f.FirstColumn, f.Column = stepAt(e.step), e.row, e.column.Name, e.column.Name
	}
	switch e := c.key; c.pattern {
	case Lag:
		f.LagRows = c.lag.rows
		fallthrough
	case Jump, Nonfinite:
		f.OnsetStep, f.OnsetRow, f.Column = stepAt(e.step), e.row, e.column.Name
	case Precision:
		f.Format = formatName(c.format)
	}
	ranked := c.ranked()
	listed := slices.Sorted(slices.Values(ranked[:min(len(ranked), listedColumns)]))
	for _, i := range listed {
		f.Columns = append(f.Columns, c.columns[i].figures())
	}
	for i := range c.columns {
		if col := &c.columns[i]; col.role == Judged {
			f.MaxError = max(f.MaxError, col.figures().MaxError)
		}
	}
	f.Kept = c.keep(&f, listed, ranked[:min(len(ranked), keptColumns)])
	return f
}

func bounded(names []string) []string { return names[:min(len(names), listedColumns)] }

// keep picks the rows of [Figures.Kept]. Those that the result names have their own worst columns as well as the run's.
func (c *comparison) keep(f *Figures, listed, worst []int) []Row {
	rows := map[int64]Row{}
	add := func(whole *snapshot, columns []int) {
		row := newRow(whole)
		for _, i := range columns {
			col := &c.columns[i]
			place, _ := slices.BinarySearch(listed, i)
			a, b := whole.values[2*i], whole.values[2*i+1]
			row.Values = append(row.Values, col.value(place, a, b, c.peakAt(whole, i)))
		}
		row.sort(f.Columns)
		rank := 0
		row.Values = slices.DeleteFunc(row.Values, func(v Value) bool {
			rank++
			return rank > keptColumns && !slices.Contains(worst, listed[v.Column])
		})
		rows[row.Row] = row
	}
	buckets := c.profile.buckets
	for k := range min(len(buckets), keptRows) {
		add(buckets[k*len(buckets)/min(len(buckets), keptRows)].first, worst)
	}
	if c.rows > 0 {
		add(&c.now, worst)
	}
	for _, e := range c.all.envelope(false) {
		if e.whole != nil && slices.ContainsFunc(f.Crossings, func(x Crossing) bool { return x.Row == e.row }) {
			add(e.whole, listed)
		}
	}
	for _, e := range []*event{c.first, c.key} {
		if e != nil && e.whole != nil {
			add(e.whole, listed)
		}
	}
	kept := make([]Row, 0, len(rows))
	for _, row := range rows {
		kept = append(kept, row)
	}
	slices.SortFunc(kept, func(x, y Row) int { return cmp.Compare(x.Row, y.Row) })
	return kept
}

// peakAt is column i's largest magnitude by a row, as closely as the profile and the records tell.
func (t *tally) peakAt(row *snapshot, i int) float64 {
	peak := max(t.profile.buckets[row.row/t.profile.width].cells[i].before, math.Abs(row.values[2*i]), math.Abs(row.values[2*i+1]))
	records := t.columns[i].records
	if k, _ := slices.BinarySearchFunc(records, row.row+1, func(r record, row int64) int { return cmp.Compare(r.row, row) }); k > 0 {
		peak = max(peak, records[k-1].peak)
	}
	return peak
}
