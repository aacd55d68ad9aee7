package list

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

const (
	gap = 2
	// narrowest is the width below which a column is not squeezed while another can be dropped.
	narrowest = 12
)

// Column describes one column of a [Table].
type Column struct {
	Name string
	// Numeric columns align to the right.
	Numeric bool
	// Elastic columns are the first to be cut when the table is too wide.
	Elastic bool
	// Spare columns are then dropped, the highest first. Zero is never dropped.
	Spare int
}

// Table lays out rows under headings. Its columns keep their widths while it scrolls.
type Table struct {
	columns []Column
	rows    [][]string
	natural []int
	// Paint draws a cell, which is then cut or padded to width. If it is nil, cells are plain.
	Paint func(row, column int, text string, width int) styled.Line
}

// NewTable measures rows, which may hold users' text and may be ragged.
func NewTable(columns []Column, rows [][]string) *Table {
	t := &Table{columns: columns, rows: rows, natural: make([]int, len(columns))}
	for c, column := range columns {
		t.natural[c] = styled.Width(finding.Visible(column.Name))
		for r := range rows {
			t.natural[c] = max(t.natural[c], styled.Width(finding.Visible(t.cell(r, c))))
		}
	}
	return t
}

// TableOf lays out a table of a finding's evidence.
func TableOf(evidence finding.Table) *Table {
	columns := make([]Column, len(evidence.Columns))
	for i, column := range evidence.Columns {
		columns[i] = Column{Name: column.Name, Numeric: column.Numeric, Elastic: !column.Numeric}
	}
	return NewTable(columns, evidence.Rows)
}

// Len is the number of rows.
func (t *Table) Len() int { return len(t.rows) }

// Row is the text of the cells of a row.
func (t *Table) Row(index int) []string { return t.rows[index] }

func (t *Table) cell(row, column int) string {
	if column < len(t.rows[row]) {
		return t.rows[row][column]
	}
	return ""
}

// Lines draws the heading and every row.
func (t *Table) Lines(pens *styled.Pens, width int) []styled.Line {
	widths := t.widths(width)
	lines := []styled.Line{t.heading(pens, widths)}
	for row := range t.rows {
		lines = append(lines, t.line(row, widths))
	}
	return lines
}

// Window draws the heading and the rows from the cursor's top, in height lines.
func (t *Table) Window(pens *styled.Pens, cursor Cursor, width, height int) []styled.Line {
	const gutter = 2
	widths := t.widths(width - gutter - 1)
	lines := []styled.Line{styled.Line{}.Space(gutter).Join(t.heading(pens, widths))}
	for row := cursor.Top; row < len(t.rows) && len(lines) < height; row++ {
		line := styled.Line{}.Space(gutter).Join(t.line(row, widths))
		if row == cursor.Index {
			line = styled.Text(pens.Accent, theme.CursorGlyph).Space(gutter - 1).Join(t.line(row, widths)).Fit(width).Over(pens.CursorRow)
		}
		lines = append(lines, line)
	}
	return styled.Fill(lines, height)
}

func (t *Table) heading(pens *styled.Pens, widths []int) styled.Line {
	return t.align(widths, func(column int) styled.Line { return styled.Text(pens.Muted, t.columns[column].Name) })
}

func (t *Table) line(row int, widths []int) styled.Line {
	return t.align(widths, func(column int) styled.Line {
		if t.Paint == nil {
			return styled.Text(styled.Plain, t.cell(row, column))
		}
		return t.Paint(row, column, t.cell(row, column), widths[column])
	})
}

func (t *Table) align(widths []int, cell func(column int) styled.Line) styled.Line {
	var line styled.Line
	for c, width := range widths {
		if width == 0 {
			continue
		}
		if line.Width() > 0 {
			line = line.Space(gap)
		}
		if t.columns[c].Numeric {
			line = line.Join(cell(c).Right(width))
		} else {
			line = line.Join(cell(c).Fit(width))
		}
	}
	return line
}

// widths shares room among the columns. A dropped column gets 0.
func (t *Table) widths(room int) []int {
	kept := slices.Clone(t.natural)
	for {
		widths := slices.Clone(kept)
		if squeeze(widths, room, narrowest, func(c int) bool { return t.columns[c].Elastic }) {
			return widths
		}
		spare := -1
		for c, column := range t.columns {
			if kept[c] > 0 && column.Spare > 0 && (spare < 0 || column.Spare > t.columns[spare].Spare) {
				spare = c
			}
		}
		if spare < 0 {
			squeeze(widths, room, 1, func(int) bool { return true })
			return widths
		}
		kept[spare] = 0
	}
}

// squeeze narrows the widest of the eligible columns, to no less than floor,
// and reports whether all then fit in room.
func squeeze(widths []int, room, floor int, eligible func(column int) bool) bool {
	total := -gap
	for c := range widths {
		if eligible(c) {
			widths[c] = min(widths[c], max(room, floor))
		}
		if widths[c] > 0 {
			total += widths[c] + gap
		}
	}
	for ; total > room; total-- {
		widest := -1
		for c, width := range widths {
			if eligible(c) && width > floor && (widest < 0 || width > widths[widest]) {
				widest = c
			}
		}
		if widest < 0 {
			return false
		}
		widths[widest]--
	}
	return true
}
