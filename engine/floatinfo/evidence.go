package floatinfo

import (
	"fmt"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
)

// evidenceOf describes the first format in facts, and all of them in tables.
func evidenceOf(figures Figures) finding.Evidence {
	evidence := finding.Evidence{Facts: factsOf(figures)}
	if len(figures.Values) == 1 {
		evidence.Tables = append(evidence.Tables, tableOf(figures, "bits", "Sign, exponent and fraction", bitsCells, "bits"))
	} else {
		evidence.Tables = append(evidence.Tables, distances(figures))
		evidence.Excerpts = append(evidence.Excerpts, differingBits(figures.In(figures.Format)))
		for _, view := range figures.Formats {
			if *view.DifferingBits > 0 && view.Format != figures.Format {
				evidence.Excerpts = append(evidence.Excerpts, differingBits(view))
			}
		}
	}
	evidence.Tables = append(evidence.Tables,
		tableOf(figures, "rounding", "Rounding", roundingCells, "hex", "class", "rounding"),
		tableOf(figures, "exact", "Exact values", exactCells, "value"),
		tableOf(figures, "neighbours", "Neighbours", neighbourCells, "below", "above", "1 ULP"),
	)
	evidence.Tables = slices.DeleteFunc(evidence.Tables, func(t finding.Table) bool { return len(t.Rows) == 0 })
	return evidence
}

func bitsCells(s Stored) []string { return []string{fields(s.Value)} }

func roundingCells(s Stored) []string { return []string{s.Bits, s.Class, s.Outcome()} }

func exactCells(s Stored) []string {
	if s.Value.IsNaN() {
		return nil
	}
	return []string{Decimal(s.Value)}
}

func neighbourCells(s Stored) []string {
	switch {
	case s.Value.IsNaN():
		return nil
	case s.Value.IsInf():
		return []string{s.Previous, s.Next, ""}
	}
	return []string{s.Previous, s.Next, finding.Short(float64(s.ULP), 3)}
}

func factsOf(figures Figures) []finding.Fact {
	var facts []finding.Fact
	for i, s := range figures.In(figures.Format).Stored {
		label := figures.Format.LongName()
		if len(figures.Values) == 2 {
			label = finding.SideName(i) + " in " + label
		}
		value := s.Meaning()
		if s.Value.IsFinite() {
			value += " = " + s.HexFloat
		}
		facts = append(facts, finding.Fact{Label: label, Value: value})
	}
	return facts
}

// tableOf has a row for each value in each format. Two values with the same cells share one.
func tableOf(figures Figures, id, title string, cells func(Stored) []string, names ...string) finding.Table {
	table := finding.Table{ID: id, Title: title, Columns: []finding.Column{{Name: "format"}}}
	for _, name := range names {
		table.Columns = append(table.Columns, finding.Column{Name: name})
	}
	add := func(name string, row []string) {
		if row != nil {
			table.Rows = append(table.Rows, append([]string{name}, row...))
		}
	}
	for _, view := range figures.Formats {
		name, a, b := view.Format.String(), cells(view.Stored[0]), cells(view.Stored[len(view.Stored)-1])
		if slices.Equal(a, b) {
			add(name, a)
		} else {
			add(name+" a", a)
			add(name+" b", b)
		}
	}
	return table
}

func distances(figures Figures) finding.Table {
	table := finding.Table{ID: "distance", Title: "Distance", Columns: []finding.Column{
		{Name: "format"}, {Name: "bits that differ", Numeric: true}, {Name: "a and b are"},
	}}
	for _, view := range figures.Formats {
		table.Rows = append(table.Rows, []string{view.Format.String(), fmt.Sprint(*view.DifferingBits), view.Distance()})
	}
	return table
}

// fields spells out the bits of v, with a space after the sign and after the exponent.
func fields(v ieee.Value) string {
	return fmt.Sprintf("%b %0*b %0*b", v.Sign(), v.Format.ExponentBits(), v.Exponent(), v.Format.FractionBits(), v.Fraction())
}

// differingBits quotes the fields of both values, with a span on each run of bits that differ.
func differingBits(view View) finding.Excerpt {
	a, b := fields(view.Stored[0].Value), fields(view.Stored[1].Value)
	var spans []finding.Span
	for i := range len(a) {
		switch last := len(spans) - 1; {
		case a[i] == b[i]:
		case last >= 0 && spans[last].End == i:
			spans[last].End++
		default:
			spans = append(spans, finding.Span{Start: i, End: i + 1, Status: finding.Failing})
		}
	}
	return finding.Excerpt{
		Title: "Sign, exponent and fraction in " + view.Format.LongName(),
		Rows:  []finding.ExcerptRow{{Lines: []finding.Line{{Input: 0, Text: a, Spans: spans}, {Input: 1, Text: b, Spans: spans}}}},
	}
}
