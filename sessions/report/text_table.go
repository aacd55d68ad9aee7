package report

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/ulpscope/ulpscope/engine/finding"
)

const (
	columnGap = "  "
	// minWrapWidth is as far as a column of words is squeezed.
	minWrapWidth = 12
)

// textColumn is a column of cells, each of one or more lines. The first cell is the heading.
type textColumn struct {
	cells [][]string
	right bool
	// words is set where cells may be wrapped.
	words bool
}

func (c textColumn) width() int {
	widest := 0
	for _, cell := range c.cells {
		for _, text := range cell {
			widest = max(widest, width(text))
		}
	}
	return widest
}

func totalWidth(columns []textColumn) int {
	total := len(indent) - len(columnGap)
	for _, c := range columns {
		total += c.width() + len(columnGap)
	}
	return total
}

// table cuts no cell. To fit, it puts b's values under a's, then wraps words,
// then prints the columns in several bands.
func (p *page) table(t table) {
	columns := p.textColumns(t)
	if a, ok := t.sides(); ok && totalWidth(columns) > p.width {
		columns = slices.Replace(columns, a, a+2, stacked(columns[a], columns[a+1]))
	}
	for i := len(columns) - 1; i >= 0; i-- {
		if excess := totalWidth(columns) - p.width; excess > 0 && columns[i].words {
			columns[i].wrap(max(columns[i].width()-excess, minWrapWidth))
		}
	}
	p.title(t.Title)
	for i, band := range bands(columns, p.width) {
		if i > 0 {
			p.gap()
		}
		p.band(band)
	}
	if t.Omitted > 0 {
		p.line(indent + p.paint(faint, "… "+finding.Count(t.Omitted)+" more"))
	}
}

func (p *page) textColumns(t table) []textColumn {
	columns := make([]textColumn, len(t.Columns))
	for c, column := range t.Columns {
		columns[c] = textColumn{cells: [][]string{{column.Name}}, right: column.Numeric, words: !column.Numeric}
		for _, row := range t.Rows {
			columns[c].cells = append(columns[c].cells, []string{p.piece(row[c])})
			columns[c].words = columns[c].words && !row[c].Value && !strings.HasPrefix(row[c].Before, "ulpscope ") // a command is for pasting
		}
	}
	return columns
}

// stacked aligns to the left, so that the digits that agree stand above each other.
func stacked(a, b textColumn) textColumn {
	both := textColumn{cells: [][]string{{a.cells[0][0] + " / " + b.cells[0][0]}}}
	for i := 1; i < len(a.cells); i++ {
		pair := []string{a.cells[i][0], b.cells[i][0]}
		for side := range pair {
			if isSigned(pair[1-side]) && !isSigned(pair[side]) {
				pair[side] = " " + pair[side]
			}
		}
		both.cells = append(both.cells, pair)
	}
	return both
}

func isSigned(cell string) bool { return strings.IndexAny(ansi.Strip(cell), "+-") == 0 }

func (c textColumn) wrap(columns int) {
	for i, cell := range c.cells {
		c.cells[i] = wrap(cell[0], columns)
	}
}

// bands splits columns into groups that fit. Each starts with the first column, which names the rows.
func bands(columns []textColumn, room int) [][]textColumn {
	all := [][]textColumn{{columns[0]}}
	for _, c := range columns[1:] {
		last := &all[len(all)-1]
		if len(*last) > 1 && totalWidth(*last)+len(columnGap)+c.width() > room {
			all = append(all, []textColumn{columns[0], c})
		} else {
			*last = append(*last, c)
		}
	}
	return all
}

func (p *page) band(columns []textColumn) {
	widths := make([]int, len(columns))
	for i, c := range columns {
		widths[i] = c.width()
	}
	for row := range columns[0].cells {
		height := 0
		for _, c := range columns {
			height = max(height, len(c.cells[row]))
		}
		for part := range height {
			cells := make([]string, len(columns))
			for i, c := range columns {
				cells[i] = c.pad(elementAt(c.cells[row], part), widths[i])
			}
			text := strings.TrimRight(strings.Join(cells, columnGap), " ")
			if row == 0 {
				text = p.paint(faint, text)
			}
			if text != "" {
				p.line(indent + text)
			}
		}
	}
}

func (c textColumn) pad(text string, columns int) string {
	if c.right {
		return padLeft(text, columns)
	}
	return padRight(text, columns)
}
