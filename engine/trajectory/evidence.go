package trajectory

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/ulpscope/ulpscope/engine/finding"
)

func (c *comparison) evidence(f *Figures) finding.Evidence {
	e := finding.Evidence{Facts: c.facts(f)}
	// The headline has the doubts where they decide the verdict, and the remarks unless something worse does.
	if verdict := c.verdict(); verdict == finding.Fail || c.pattern == Amplified {
		e.Notes = slices.Concat(c.doubts, c.remarks)
	}
	e.Notes = append(e.Notes, c.notes...)
	ranked := c.ranked()
	for _, t := range []finding.Table{c.columnTable(ranked), c.crossingTable(f.Crossings), c.tableTable()} {
		if len(t.Rows) > 0 {
			e.Tables = append(e.Tables, t)
		}
	}
	if c.rows > 0 {
		e.Charts = c.charts(f, ranked)
	}
	return e
}

func (c *comparison) facts(f *Figures) (facts []finding.Fact) {
	add := func(label, format string, values ...any) {
		facts = append(facts, finding.Fact{Label: label, Value: fmt.Sprintf(format, values...)})
	}
	pair := func(label string, e *event) {
		lines := ""
		if e.whole != nil && e.whole.lines[0] > 0 && e.whole.lines[1] > 0 {
			if lines = ", line " + finding.Count(e.whole.lines[0]); e.whole.lines[0] != e.whole.lines[1] {
				lines += " of a and " + finding.Count(e.whole.lines[1]) + " of b"
			}
		}
		add(label, "%s %s%s: %s and %s", e.column.Name, c.on(e.moment), lines, valueText(e.a), valueText(e.b))
	}
	by := "position"
	if c.indexed {
		by = c.index
	}
	add("Compared", "%s, matched by %s", c.steps(c.rows), by)
	if c.first != nil {
		pair("First difference", c.first)
	}
	if f.OnsetStep != nil && c.key.whole != nil && (c.key.row != c.first.row || c.key.column != c.first.column) {
		pair("Onset", c.key)
	}
	if len(c.all) > 0 {
		worst := c.worst()
		add("Largest error", "%s of the scale of %s, %s; rounding is %s", short(worst.size), worst.column.Name, c.on(worst.moment), short(float64(f.RoundingLevel)))
	}
	if law := c.law(); law != "" {
		if c.pattern == Jump {
			law += " after the jump"
		}
		add("Growth", "%s, over %s powers of ten", law, short(c.growth.decades))
	}
	return facts
}

func (c *comparison) columnTable(ranked []int) finding.Table {
	const most = 50
	t := finding.Table{ID: "columns", Title: "Columns that differ", Columns: []finding.Column{
		{Name: "Column"}, {Name: "First at", Numeric: true}, {Name: "Differing", Numeric: true},
		{Name: "Max error", Numeric: true}, {Name: "Max abs", Numeric: true}, {Name: "Scale", Numeric: true}, {Name: "Remark"},
	}}
	for _, i := range ranked {
		col := &c.columns[i]
		if col.differing == 0 {
			continue
		}
		if len(t.Rows) == most {
			t.Omitted++
			continue
		}
		name, first := col.Name, ""
		if col.Title != "" && col.Title != name {
			name += " (" + col.Title + ")"
		}
		if col.first != nil {
			first = c.stepText(col.first.step)
		}
		t.Rows = append(t.Rows, []string{name, first, finding.Count(col.differing), short(col.worst), short(col.widest), finding.Short(col.scale, 3), c.remark(col)})
	}
	return t
}

func (c *comparison) remark(col *column) string {
	switch {
	case col.role != Judged:
		return string(col.role)
	case col.lone != nil:
		return "not finite from " + c.stepText(col.lone.step)
	case col.outside == 0:
		return "tolerated"
	case col.lag != nil:
		return "lags"
	case col.grows:
		return "scale grows"
	}
	return ""
}

// crossingTable has a line for each step that crosses, with the highest power that it reaches.
func (c *comparison) crossingTable(crossings []Crossing) finding.Table {
	t := finding.Table{ID: "crossings", Title: "Where each power of ten is crossed", Columns: []finding.Column{
		{Name: "Error", Numeric: true}, {Name: c.index, Numeric: true}, {Name: "Column"},
	}}
	for i, x := range crossings {
		if i+1 == len(crossings) || crossings[i+1].Row != x.Row {
			step := c.stepText(float64(x.Step))
			if c.byRow {
				step += " (row " + finding.Count(x.Row) + ")"
			}
			t.Rows = append(t.Rows, []string{"1e" + strconv.Itoa(x.Power), step, x.Column})
		}
	}
	if len(t.Rows) < 2 {
		t.Rows = nil
	}
	return t
}

func (c *comparison) tableTable() finding.Table {
	const most = 50
	t := finding.Table{ID: "tables", Title: "Tables in a (--table N picks one)", Columns: []finding.Column{
		{Name: "N", Numeric: true}, {Name: "Line", Numeric: true}, {Name: "Rows", Numeric: true}, {Name: "Columns"}, {Name: "Result"},
	}}
	if len(c.tables) < 2 {
		return t
	}
	for i, outcome := range c.tables[:min(len(c.tables), most)] {
		var names []string
		for _, col := range outcome.Columns {
			names = append(names, col.Name)
		}
		result := outcome.result
		if first := slices.IndexFunc(c.tables, func(o tableOutcome) bool { return o.Key == outcome.Key }); first < i && c.options.Table == 0 {
			result = "continues " + strconv.Itoa(first+1)
		}
		t.Rows = append(t.Rows, []string{strconv.Itoa(i + 1), finding.Count(outcome.Line), finding.Count(outcome.Rows), list(names), result})
	}
	t.Omitted = int64(len(c.tables) - len(t.Rows))
	return t
}

func (c *comparison) charts(f *Figures, ranked []int) []finding.Chart {
	const points, heatPoints, heatRows = 400, 100, 24
	axis, xOf := finding.Axis{Label: c.index}, func(m moment) finding.Float { return finding.Float(m.step) }
	if f.ByRow {
		axis.Label, xOf = "row", func(m moment) finding.Float { return finding.Float(m.row) }
	}
	along := func(name string, stretches []Stretch, y func(*Stretch) float64) finding.Series {
		s := finding.Series{Name: name}
		for i := range stretches {
			s.X, s.Y = append(s.X, xOf(moment{stretches[i].From, stretches[i].Step})), append(s.Y, finding.Float(y(&stretches[i])))
		}
		return s
	}
	var moments []finding.Moment
	if c.first != nil && (f.OnsetStep == nil || c.key.row != c.first.row) {
		moments = append(moments, finding.Moment{Label: "first difference", X: xOf(c.first.moment)})
	}
	if f.OnsetStep != nil {
		moments = append(moments, finding.Moment{Label: string(c.pattern), X: xOf(c.key.moment)})
	}
	fine, shown := c.stretches(0, len(c.profile.buckets), points), ranked[0]
	overlay := finding.Chart{
		ID: OverlayChart, Title: c.columns[shown].Name + " on both sides", Kind: finding.Lines, X: axis, Y: finding.Axis{Label: c.columns[shown].Name}, Moments: moments,
		Series: []finding.Series{along("a", fine, func(s *Stretch) float64 { return s.A[shown] }), along("b", fine, func(s *Stretch) float64 { return s.B[shown] })},
	}
	if len(c.all) == 0 {
		return []finding.Chart{overlay}
	}
	axis.Min, axis.Max = xOf(c.profile.buckets[0].first.moment), xOf(c.now.moment)
	errors := finding.Axis{Label: "error / scale", Log: true}
	heat := finding.Chart{ID: HeatChart, Title: "Error by column", Kind: finding.Heat, X: axis, Y: errors}
	coarse := c.stretches(0, len(c.profile.buckets), heatPoints)
	for _, i := range slices.SortedFunc(slices.Values(ranked[:min(len(ranked), heatRows)]), cmp.Compare) {
		if c.columns[i].role == Judged && !c.columns[i].hasNoValues {
			heat.Series = append(heat.Series, along(c.columns[i].Name, coarse, func(s *Stretch) float64 { return s.Errors[i] }))
		}
	}
	return []finding.Chart{{
		ID: ErrorChart, Title: "Error against " + axis.Label, Kind: finding.Lines, X: axis, Y: errors, Moments: moments,
		Series: []finding.Series{along("worst column", fine, func(s *Stretch) float64 { return s.Error })},
		Levels: []finding.Level{{Label: "rounding", Y: f.RoundingLevel}},
	}, overlay, heat}
}
