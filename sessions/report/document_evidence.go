package report

import (
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/digits"
	"github.com/ulpscope/ulpscope/engine/finding"
)

// piece is a run of text whose middle, if any, is what differs from the other side.
type piece struct {
	Before, Marked, After string
	Status                finding.Status
	// Value is set for a number or another span, which is shown whole or not at all.
	Value bool
	// Pointed is set for the value that a mark is on.
	Pointed bool
}

func (p piece) String() string { return p.Before + p.Marked + p.After }

// markedPiece splits text, which is not yet visible, at r.
func markedPiece(text string, r digits.Range, status finding.Status) piece {
	return piece{
		Before: finding.Visible(text[:r.Start]), Marked: finding.Visible(text[r.Start:r.End]), After: finding.Visible(text[r.End:]),
		Status: status, Value: true,
	}
}

// table has a cell for every column in every row, and no empty column.
type table struct {
	Title   string
	Columns []finding.Column
	Rows    [][]piece
	Omitted int64
	// Essential rows are shown in a brief report too.
	Essential int
}

func newTable(t finding.Table) table {
	squared := table{Title: finding.Visible(t.Title), Rows: make([][]piece, len(t.Rows)), Omitted: max(t.Omitted, 0), Essential: t.Essential}
	count := 0
	for _, row := range t.Rows {
		count = max(count, len(row))
	}
	for c := range count {
		if !slices.ContainsFunc(t.Rows, func(row []string) bool { return elementAt(row, c) != "" }) {
			continue
		}
		column := elementAt(t.Columns, c)
		column.Name = finding.Visible(column.Name)
		squared.Columns = append(squared.Columns, column)
		for r, row := range t.Rows {
			squared.Rows[r] = append(squared.Rows[r], piece{Before: finding.Visible(elementAt(row, c))})
		}
	}
	if c, ok := squared.sides(); ok {
		for _, row := range squared.Rows {
			a, b := row[c].Before, row[c+1].Before
			inA, inB := digits.Differing(a, b)
			if inA.Start == 0 { // with no digit in common, there is nothing to point out
				inA, inB = digits.Range{}, digits.Range{}
			}
			row[c], row[c+1] = markedPiece(a, inA, finding.Neutral), markedPiece(b, inB, finding.Neutral)
		}
	}
	return squared
}

// sides finds the column of a's values, where the next one holds b's.
func (t table) sides() (column int, ok bool) {
	column = slices.IndexFunc(t.Columns, func(c finding.Column) bool { return c.Name == finding.SideName(0) })
	return column, column >= 0 && elementAt(t.Columns, column+1).Name == finding.SideName(1)
}

// head is the table's first rows. The others count as omitted.
func (t table) head(rows int) table {
	if more := len(t.Rows) - rows; more > 0 {
		t.Rows, t.Omitted = t.Rows[:rows], t.Omitted+int64(more)
	}
	return t
}

// elementAt is list[i], or the zero value beyond its end.
func elementAt[T any](list []T, i int) (element T) {
	if i < len(list) {
		return list[i]
	}
	return element
}

// knownStatus takes a status that it doesn't know for a failure, never for agreement.
func knownStatus(s finding.Status) finding.Status {
	if s == finding.Neutral || s == finding.Tolerated {
		return s
	}
	return finding.Failing
}

// statusSymbol tells statuses apart without colour.
func statusSymbol(s finding.Status) string {
	switch s {
	case finding.Failing:
		return "✗"
	case finding.Tolerated:
		return "≈"
	}
	return " "
}

type excerpt struct {
	Title string
	Rows  []excerptRow
}

type excerptRow struct {
	Status finding.Status
	Remark string
	Lines  []line
	// AfterGap is set where rows before this one were skipped.
	AfterGap bool
	// Pointed is set for the row that a mark is on.
	Pointed bool
}

type line struct {
	Input int
	// Side names the input, unless the excerpt needs no such name.
	Side   string
	Number int64
	Pieces []piece
}

func (l line) String() string {
	var text strings.Builder
	for _, p := range l.Pieces {
		text.WriteString(p.String())
	}
	return text.String()
}

func newExcerpt(e finding.Excerpt) excerpt {
	quoted := excerpt{Title: finding.Visible(e.Title)}
	for i, row := range e.Rows {
		if len(row.Lines) > 0 {
			made := newExcerptRow(row)
			made.AfterGap = len(quoted.Rows) > 0 && row.Index > e.Rows[i-1].Index+1
			quoted.Rows = append(quoted.Rows, made)
		}
	}
	return quoted
}

// withoutSides drops the inputs' short names, if all the lines are from one.
func (e excerpt) withoutSides() excerpt {
	for _, row := range e.Rows {
		if slices.ContainsFunc(row.Lines, func(l line) bool { return l.Input != e.Rows[0].Lines[0].Input }) {
			return e
		}
	}
	for _, row := range e.Rows {
		for i := range row.Lines {
			row.Lines[i].Side = ""
		}
	}
	return e
}

func newExcerptRow(row finding.ExcerptRow) excerptRow {
	made := excerptRow{Status: knownStatus(row.Status), Remark: finding.Visible(row.Remark)}
	lines := slices.Clone(row.Lines)
	for i := range lines {
		lines[i].Spans = validSpans(lines[i])
	}
	for i, l := range lines {
		var other *finding.Line
		if len(lines) == 2 && len(lines[0].Spans) == len(lines[1].Spans) {
			other = &lines[1-i]
		}
		made.Lines = append(made.Lines, line{l.Input, finding.SideName(l.Input), l.Number, piecesOf(l, other)})
	}
	return made
}

// validSpans drops the spans that are out of bounds or out of order.
func validSpans(l finding.Line) []finding.Span {
	var valid []finding.Span
	end := 0
	for _, s := range l.Spans {
		if end <= s.Start && s.Start < s.End && s.End <= len(l.Text) {
			valid, end = append(valid, s), s.End
		}
	}
	return valid
}

// piecesOf cuts l at its spans. Where there is another line, its spans pair up with l's.
func piecesOf(l finding.Line, other *finding.Line) []piece {
	var pieces []piece
	end := 0
	addPlain := func(text string) {
		if text != "" {
			pieces = append(pieces, piece{Before: finding.Visible(text)})
		}
	}
	for i, s := range l.Spans {
		addPlain(l.Text[end:s.Start])
		text := l.Text[s.Start:s.End]
		marked := digits.Range{End: len(text)}
		if s.Status == finding.Neutral {
			marked.Start = len(text)
		} else if other != nil {
			twin := other.Spans[i]
			// With no digit to point at, as when NaN fails against NaN, the whole value stays marked.
			if here, there := digits.Differing(text, other.Text[twin.Start:twin.End]); here.Start < here.End || there.Start < there.End {
				marked = here
			}
		}
		pieces, end = append(pieces, markedPiece(text, marked, knownStatus(s.Status))), s.End
	}
	addPlain(strings.TrimRight(l.Text[end:], " \t\r"))
	return pieces
}

// excerpts sets the first apart. It says where the matter begins, so it leads the evidence.
func (s *section) excerpts() (first, others []excerpt) { return split(s.Excerpts, 1) }

func split(excerpts []excerpt, at int) (head, tail []excerpt) {
	at = min(at, len(excerpts))
	return excerpts[:at], excerpts[at:]
}

// around keeps at most count rows, from just before the first of the worst status.
func (e excerpt) around(count int) excerpt {
	first := max(0, min(e.focus()-1, len(e.Rows)-count))
	e.Rows = e.Rows[first:min(first+count, len(e.Rows))]
	return e
}

// focus is the index of the row that the excerpt is about.
func (e excerpt) focus() int {
	if i := slices.IndexFunc(e.Rows, func(row excerptRow) bool { return row.Pointed }); i >= 0 {
		return i
	}
	for _, status := range []finding.Status{finding.Failing, finding.Tolerated} {
		if i := slices.IndexFunc(e.Rows, func(row excerptRow) bool { return row.Status == status }); i >= 0 {
			return i
		}
	}
	return 0
}
