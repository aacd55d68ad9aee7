package bits

import (
	"fmt"
	"slices"

	"github.com/ulpscope/ulpscope/engine/digits"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/floatinfo"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

const (
	labelWidth = len("Rounding") + 2
	columnGap  = 2
)

// detail is one labelled row, with a cell for each value.
type detail struct {
	label string
	cells []styled.Line
}

// details tabulates the values side by side, or one after the other where that is too wide.
func (c canvas) details() []styled.Line {
	details := []detail{c.givenDetail()}
	for _, row := range []struct {
		label string
		text  func(floatinfo.Stored) string
	}{
		{"Rounding", floatinfo.Stored.Outcome},
		{"Fields", floatinfo.Stored.Meaning},
		{"Hex", func(s floatinfo.Stored) string { return s.Bits }},
	} {
		if row.label == "Rounding" && c.computed && !slices.ContainsFunc(c.view.Stored, isRounded) {
			continue
		}
		d := detail{label: row.label}
		for _, s := range c.view.Stored {
			d.cells = append(d.cells, styled.Text(styled.Plain, row.text(s)))
		}
		details = append(details, d)
	}

	rows := c.detailsHeading()
	// Each row that can sits beside the same column; the others are stacked.
	column := c.columnWidth(details)
	for _, d := range details {
		rows = append(rows, c.detailRows(d, column)...)
	}
	return rows
}

func isRounded(s floatinfo.Stored) bool { return s.Rounding != floatinfo.Exact }

func (c canvas) detailsHeading() []styled.Line {
	format := c.view.Format
	if !c.isPair() {
		return []styled.Line{c.rule(format.LongName(), fmt.Sprintf("1 + %d + %d bits, bias %d", format.ExponentBits(), format.FractionBits(), format.Bias()))}
	}
	const ruleEnds = len("- " + " - " + " -")
	verdict := styled.Text(c.pens.Strong, c.verdict())
	if len(format.LongName())+verdict.Width()+ruleEnds <= c.width {
		return []styled.Line{styled.Rule(c.pens.Rule, styled.Text(c.pens.Strong, format.LongName()), verdict, c.width)}
	}
	return append([]styled.Line{c.rule(format.LongName(), "")}, c.fold(c.margin(), verdict)...)
}

func (c canvas) givenDetail() detail {
	d := detail{label: "Given"}
	if c.computed {
		d.label = "Value"
	}
	for side, text := range c.figures.Values {
		var differ digits.Range
		if c.isPair() {
			differ, _ = digits.Differing(text, c.figures.Values[1-side])
		}
		d.cells = append(d.cells, c.marked(text, differ))
	}
	return d
}

func (c canvas) marked(text string, r digits.Range) styled.Line {
	return styled.Paint(text, styled.Plain, []styled.Stroke{{Start: r.Start, End: r.End, Pen: c.pens.FailingDigits}})
}

// side puts a value's name before its cell.
func (c canvas) side(side int) styled.Line {
	if !c.isPair() {
		return styled.Line{}
	}
	return styled.Text(c.pens.Muted, finding.SideName(side)).Space(1)
}

// columnWidth is the width of the widest cell that can still stand beside another.
func (c canvas) columnWidth(details []detail) int {
	most := (c.width-c.margin().Width()-labelWidth-columnGap)/2 - c.side(0).Width()
	widest := 0
	for _, d := range details {
		if w := max(d.cells[0].Width(), d.cells[len(d.cells)-1].Width()); w <= most {
			widest = max(widest, w)
		}
	}
	return widest
}

func (c canvas) detailRows(d detail, column int) []styled.Line {
	label := c.margin().Add(c.pens.Muted, d.label).Space(labelWidth - len(d.label))
	if c.isPair() && max(d.cells[0].Width(), d.cells[1].Width()) <= column {
		return []styled.Line{label.Join(c.side(0), d.cells[0].Fit(column+columnGap), c.side(1), d.cells[1])}
	}
	var rows []styled.Line
	if c.width < narrowWidth {
		rows, label = append(rows, styled.Text(c.pens.Muted, d.label)), styled.Line{}
	}
	for side, cell := range d.cells {
		rows = append(rows, c.fold(label.Join(c.side(side)), cell)...)
		label = styled.Line{}.Space(label.Width())
	}
	return rows
}
