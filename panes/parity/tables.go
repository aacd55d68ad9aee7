package parity

import (
	"fmt"
	"math"

	"github.com/ulpscope/ulpscope/engine/parity"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// field is a column of a table, with its text for each row and, unless it is plain, its look.
type field struct {
	list.Column
	text  func(item) string
	paint func(row item, text string, width int) styled.Line
}

func (p *pane) layOutTable() *list.Table {
	fields := []field{{
		list.Column{Name: "  Name", Elastic: true},
		// The blanks leave room for the verdict and a mark.
		func(row item) string { return "  " + row.name + "  " },
		p.paintName,
	}}
	switch p.view {
	case correlationsView:
		fields = append(fields, p.pairFields()...)
	case contractsView:
		fields = append(fields, p.contractFields()...)
	default:
		fields = append(fields, p.intervalFields()...)
	}
	shown := p.listing().shown
	columns, rows := make([]list.Column, len(fields)), make([][]string, len(shown))
	for c, f := range fields {
		columns[c] = f.Column
		for r, row := range shown {
			rows[r] = append(rows[r], f.text(row))
		}
	}
	table := list.NewTable(columns, rows)
	table.Paint = func(r, c int, text string, width int) styled.Line {
		if fields[c].paint == nil {
			return styled.Text(styled.Plain, text)
		}
		return fields[c].paint(shown[r], text, width)
	}
	return table
}

func (p *pane) paintName(row item, _ string, width int) styled.Line {
	line := p.glyph(row.verdict).Space(1).Join(page.Highlight(&p.pens, styled.Plain, row.name, p.search.Pattern))
	if len(p.marksOn(row)) > 0 {
		return line.Cut(max(width-2, 1)).Space(1).Add(p.pens.Mark, theme.MarkGlyph)
	}
	return line
}

// of makes a column's text from a parameter's.
func (p *pane) of(text func(*parity.Parameter) string) func(item) string {
	return func(row item) string { return text(&p.figures.Parameters[row.index]) }
}

func (p *pane) measureField(contract parity.Contract, which, spare int) field {
	return field{
		Column: list.Column{Name: contract.Measures()[which], Numeric: true, Spare: spare},
		text:   p.of(func(x *parity.Parameter) string { return x.Measures(contract)[which] }),
	}
}

func (p *pane) remarkField(spare int) field {
	return field{list.Column{Spare: spare}, p.of((*parity.Parameter).Remark), func(_ item, text string, _ int) styled.Line {
		return styled.Text(p.pens.Muted, text)
	}}
}

func (p *pane) intervalFields() []field {
	picture := fmt.Sprintf("%-*s", min(max(p.width/6, 14), 36), "a ⠒⠓⠒  b ⠤⡤⠤")
	return []field{
		{Column: list.Column{Name: "a: median [5%, 95%]", Spare: 1}, text: p.of(func(x *parity.Parameter) string { return x.Interval(x.A) })},
		{Column: list.Column{Name: "b: median [5%, 95%]", Spare: 1}, text: p.of(func(x *parity.Parameter) string { return x.Interval(x.B) })},
		p.measureField(p.figures.Contract, 0, 3),
		p.measureField(p.figures.Contract, 1, 2),
		{list.Column{Name: picture, Spare: 4}, func(item) string { return "" }, func(row item, _ string, width int) styled.Line {
			return p.drawIntervals(&p.figures.Parameters[row.index], width)
		}},
		p.remarkField(5),
	}
}

// drawIntervals draws a's interval above b's on one line of braille, with a tick at each median.
func (p *pane) drawIntervals(x *parity.Parameter, width int) styled.Line {
	const blank = '\u2800'
	low, high := float64(min(x.A.Q05, x.B.Q05)), float64(max(x.A.Q95, x.B.Q95))
	if span := high - low; !(span > 0) || math.IsInf(span, 0) || width < 1 {
		return styled.Line{}
	}
	dot := func(value float64) int { return max(0, min(int((value-low)/(high-low)*float64(2*width)), 2*width-1)) }
	bars, ticks := [2][2]rune{{0x02, 0x10}, {0x04, 0x20}}, [2][2]rune{{0x01, 0x08}, {0x40, 0x80}}
	cells := make([][2]rune, width)
	for side, m := range []parity.Marginal{x.A, x.B} {
		for at := dot(float64(m.Q05)); at <= dot(float64(m.Q95)); at++ {
			cells[at/2][side] |= bars[side][at%2]
		}
		median := dot(float64(m.Q50))
		cells[median/2][side] |= ticks[side][median%2]
	}
	var line styled.Line
	for _, cell := range cells {
		pen := styled.Plain
		if cell[1] == 0 {
			pen = p.pens.Series[0]
		} else if cell[0] == 0 {
			pen = p.pens.Series[1]
		}
		line = line.Add(pen, string(blank|cell[0]|cell[1]))
	}
	return line
}

func (p *pane) contractFields() []field {
	var fields []field
	for _, contract := range parity.Contracts() {
		name := string(contract) + ": Δ, ratio"
		if contract == parity.Quantile {
			name = string(contract) + ": z, bound"
		}
		text := p.of(func(x *parity.Parameter) string {
			measures := x.Measures(contract)
			return fmt.Sprintf("  %6s %6s", measures[0], measures[1])
		})
		fields = append(fields, field{list.Column{Name: name}, text, func(row item, text string, _ int) styled.Line {
			return p.glyph(p.figures.Parameters[row.index].Verdicts.Of(contract)).Add(styled.Plain, text[1:])
		}})
	}
	return append(fields, p.remarkField(1))
}

func (p *pane) pairFields() []field {
	// The report's table has the same rows, after a name and a verdict.
	const skipped = 2
	table := p.figures.Correlations.Table()
	var fields []field
	for i, column := range table.Columns[skipped:] {
		fields = append(fields, field{
			Column: list.Column{Name: column.Name, Numeric: true, Spare: i},
			text:   func(row item) string { return table.Rows[row.index][skipped+i] },
		})
	}
	return fields
}
