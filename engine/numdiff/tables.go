package numdiff

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/decades"
	"github.com/ulpscope/ulpscope/engine/internal/phrase"
)

func numeric(names ...string) []finding.Column {
	columns := make([]finding.Column, len(names))
	for i, name := range names {
		columns[i] = finding.Column{Name: name, Numeric: true}
	}
	return columns
}

func errorCell(x finding.Float) string { return phrase.Measured(float64(x), 2) }

func worstTable(f *Figures) finding.Table {
	table := finding.Table{
		ID: WorstTable, Title: "Worst pairs",
		Columns: slices.Concat(numeric("line", "col"), []finding.Column{{Name: "label"}}, numeric("a", "b", "abs", "rel"), []finding.Column{{}}),
		Omitted: max(0, f.Differing-int64(len(f.Worst))),
	}
	for _, pair := range f.Worst {
		mark := ""
		if pair.Failing {
			mark = "✗"
		}
		table.Rows = append(table.Rows, []string{
			finding.Count(pair.LineA), strconv.Itoa(pair.Column), pair.Label, pair.A, pair.B, errorCell(pair.Abs), errorCell(pair.Rel), mark,
		})
	}
	return table
}

func thresholdsTable(f *Figures) finding.Table {
	table := decades.Table(ThresholdsTable)
	for _, row := range f.Thresholds {
		table.Rows = append(table.Rows, decades.Row(row.Percent, row.MaxAbs, row.Count))
	}
	return table
}

// columnsTable lists failing columns before the others, each in order of first difference.
func columnsTable(f *Figures) finding.Table {
	const most = 50
	columns := slices.Clone(f.Columns)
	slices.SortStableFunc(columns, func(x, y Column) int { return cmp.Compare(min(1, y.Failing), min(1, x.Failing)) })
	table := finding.Table{
		ID: columnsTableID, Title: "Columns",
		Columns: append([]finding.Column{{Name: "label"}}, numeric("differ", "fail", "max abs", "max rel", "first line", "worst line")...),
		Omitted: int64(max(0, len(columns)-most)),
	}
	for _, c := range columns[:min(most, len(columns))] {
		table.Rows = append(table.Rows, []string{
			c.Label, finding.Count(c.Differing), finding.Count(c.Failing), errorCell(c.MaxAbs), errorCell(c.MaxRel), finding.Count(c.FirstLine), finding.Count(c.WorstLine),
		})
	}
	return table
}
