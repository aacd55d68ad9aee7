package vectors

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/panes/internal/bits"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// drafter lays out one row's explanation.
type drafter struct {
	*testfloat.Explanation
	pens *styled.Pens
	row  *testfloat.Row
	// label and hex are the widths of the first two columns, and width of them all.
	label, hex, width int
}

// layOutSheet leaves out the blank lines between its parts on a screen that is short of room.
func (p *pane) layOutSheet(row *testfloat.Row, e *testfloat.Explanation) []styled.Line {
	d := drafter{Explanation: e, pens: &p.pens, row: row, width: max(p.width-2, 1)}
	d.label, d.hex = min(len("toward 0")+3, d.width/3), max(row.Function.Operand.Digits(), row.Function.Result.Digits())
	verdict := page.Hang(p.rowGlyph(row).Space(1), styled.Plain, strings.TrimSpace(p.verdict(row)+" "+p.blame(row)), min(d.width, proseWidth))
	parts := [][]styled.Line{verdict, d.operands(), d.rounding(), d.differences(p.height >= 30), d.flags()}
	if wrongFlags(row) != 0 && !wrongResult(row) {
		parts[3], parts[4] = parts[4], parts[3]
	}
	lines := page.Paragraphs(parts...)
	if p.height < 24 && len(lines) >= p.height {
		lines = slices.Concat(parts...)
	}
	return append(p.noteLines(), page.Indent(lines, 1)...)
}

func (d drafter) lead(label string) styled.Line {
	return styled.Text(d.pens.Muted, label).Fit(d.label)
}

// value writes hex digits, a decimal value and a remark in columns, or on as many lines as they need.
func (d drafter) value(label, hex, decimal string, remark styled.Line) []styled.Line {
	room := d.width - d.label
	var lines []styled.Line
	line := styled.Text(d.pens.Strong, hex)
	if d.hex+2+styled.Width(decimal) <= room {
		line = line.Fit(d.hex+2).Add(styled.Plain, decimal)
	} else {
		if hex != "" {
			lines = styled.Wrap(d.pens.Strong, hex, room)
		}
		lines = append(lines, styled.Wrap(styled.Plain, decimal, room)...)
		lines, line = lines[:len(lines)-1], lines[len(lines)-1]
	}
	switch {
	case remark.Width() == 0:
	case line.Width()+2+remark.Width() <= room:
		line = line.Space(2).Join(remark)
	case len(lines) > 0 && lines[0].Width()+2+remark.Width() <= room:
		lines[0] = lines[0].Space(2).Join(remark)
	default:
		lines, line = append(lines, line), remark
	}
	return styled.Beside([]styled.Line{d.lead(label)}, append(lines, line), d.label)
}

func (d drafter) datum(label string, datum testfloat.Datum, remarks ...styled.Line) []styled.Line {
	hex, pen := datum.Type.Hex(datum.Bits), d.pens.Tolerated
	if datum.Class == testfloat.OutOfRange {
		hex = ""
	} else if datum.Class == ieee.Normal.String() {
		pen = d.pens.Muted
	}
	remark := styled.Text(pen, datum.Class)
	for _, more := range remarks {
		remark = remark.Space(2 * min(remark.Width(), 1)).Join(more)
	}
	return d.value(label, hex, datum.Decimal, remark)
}

func (d drafter) prose(label, text string) []styled.Line {
	return page.Hang(d.lead(label), styled.Plain, text, min(d.width, proseWidth))
}

func (d drafter) operands() []styled.Line {
	var lines []styled.Line
	for i, operand := range d.Operands {
		lines = append(lines, d.datum(finding.SideName(i), operand)...)
	}
	for _, step := range d.Steps {
		if d.row.Function.Arity() > 1 || step.Value != d.Operands[0].Decimal && d.row.Function.Op == softfloat.Sqrt {
			lines = append(lines, d.value(step.Label, "", step.Value, styled.Line{})...)
		}
	}
	return lines
}

// rounding shows the candidates, or the one right result, and what the row got if that is neither.
func (d drafter) rounding() []styled.Line {
	right, got := styled.Text(d.pens.Pass, theme.PassGlyph+" right"), styled.Text(d.pens.Accent, "← got")
	if wrongResult(d.row) {
		got = d.pens.Glyph(statusOf(d.row)).Add(d.pens.Status(statusOf(d.row)), " got")
	}
	var lines []styled.Line
	shown := false
	show := func(label string, datum testfloat.Datum, isRight bool) {
		var remarks []styled.Line
		if isRight {
			remarks = append(remarks, right)
		}
		if datum.Class != testfloat.OutOfRange && datum.Bits == d.row.Got && !shown {
			remarks, shown = append(remarks, got), true
		}
		lines = append(lines, d.datum(label, datum, remarks...)...)
	}
	inRange := d.Cut != nil && d.Cut.Candidates[d.Cut.Chosen].Class != testfloat.OutOfRange
	if d.Cut != nil {
		lines = d.cut()
		// An invalid conversion's result may have a candidate's bits by chance.
		shown = !inRange && d.Result.Bits == d.row.Got
		for i, label := range []string{"toward 0", "away"} {
			show(label, d.Cut.Candidates[i], inRange && i == d.Cut.Chosen)
		}
		shown = shown && (inRange || d.Result.Bits != d.row.Got)
	}
	if !inRange {
		show("result", d.Result, true)
	}
	if !shown {
		show("got", testfloat.DatumOf(d.Result.Type, d.row.Got), false)
	}
	return append(lines, d.prose("why", d.Reason)...)
}

// cut draws the exact result in binary, with a bar after the last bit that is kept.
func (d drafter) cut() []styled.Line {
	const fewestDropped = 6
	c, room := d.Cut, d.width-d.label
	sign, scale := "+", ""
	if c.Negative {
		sign = "-"
	}
	if !strings.HasSuffix(c.Kept, ".") {
		scale = " × 2^" + strconv.Itoa(c.Exponent)
	}
	legend := styled.Text(d.pens.Series[0], "guard "+bit(c.Guard)).Add(styled.Plain, ", ").Add(d.pens.Series[1], "sticky "+bit(c.Sticky))
	if c.Position != "" {
		legend = legend.Add(d.pens.Muted, ": "+c.Position+" ULP")
	}
	bar := styled.Text(d.pens.Muted, " │ ")
	right := max(legend.Width(), 2+fewestDropped+styled.Width(scale))
	kept := abridge(styled.Text(styled.Plain, sign+c.Kept), max(room-bar.Width()-right, 7))
	rest := styled.Text(d.pens.Series[1], c.Dropped[1:]).Cut(max(room-kept.Width()-bar.Width()-2-styled.Width(scale), 1))
	dropped := styled.Text(d.pens.Series[0]+d.pens.Strong, c.Dropped[:1]).Space(min(rest.Width(), 1)).Join(rest)
	under := styled.Text(d.pens.Muted, "kept")
	if kept.Width() < under.Width() {
		kept = kept.Right(under.Width())
	}
	return []styled.Line{
		d.lead("exact").Join(kept, bar, dropped).Add(styled.Plain, scale),
		d.lead("").Join(under.Right(kept.Width()), bar, legend),
	}
}

func bit(set bool) string {
	if set {
		return "1"
	}
	return "0"
}

// differences draws the bits of the right result over those that the row got.
func (d drafter) differences(roomy bool) []styled.Line {
	t := d.Result.Type
	if t == softfloat.Bool || d.row.Got == d.Result.Bits && !roomy {
		return nil
	}
	diagram := bits.Diagram{Pens: d.pens, Bits: t.Width(), Fraction: t.Width(), IntegerBit: t == softfloat.ExtF80, Width: d.width}
	if t.IsFloat() {
		diagram.Fraction -= 1 + t.ExponentBits()
	}
	labels := []string{"", "want", "got"}
	if diagram.Values = []softfloat.Bits{d.Result.Bits, d.row.Got}; d.row.Got == d.Result.Bits {
		diagram.Values, labels = diagram.Values[:1], []string{"", "bits"}
	}
	diagram.Gutter = func(value int) styled.Line { return d.lead(labels[value+1]) }
	return diagram.Lines(roomy && t.IsFloat(), roomy)
}

// flags puts first those that the row got wrong, and then those that are due.
func (d drafter) flags() []styled.Line {
	var wrong, due, others []styled.Line
	for _, reason := range d.FlagReasons {
		isDue := d.Flags&reason.Flag != 0
		state, pen, textPen, group := "not due", d.pens.Muted, d.pens.Muted, &others
		switch isWrong := wrongFlags(d.row)&reason.Flag != 0; {
		case isWrong && isDue:
			state, pen, textPen, group = theme.FailGlyph+" missing", d.pens.Fail, styled.Plain, &wrong
		case isWrong:
			state, pen, textPen, group = theme.FailGlyph+" not due", d.pens.Fail, styled.Plain, &wrong
		case isDue && d.row.FlagsChecked:
			state, pen, textPen, group = theme.PassGlyph+" due", d.pens.Pass, styled.Plain, &due
		case isDue:
			state, pen, textPen, group = "due", styled.Plain, styled.Plain, &due
		}
		name := reason.Flag.String()
		if reason.Flag == softfloat.DivideByZero {
			name = "÷ by zero"
		}
		lead := styled.Text(textPen, name).Fit(d.label).Join(styled.Text(pen, state).Fit(len("x missing") + 2))
		if d.width < 3*lead.Width() {
			*group = append(append(*group, lead), page.Indent(styled.Wrap(textPen, reason.Why, d.width-2), 2)...)
		} else {
			*group = append(*group, page.Hang(lead, textPen, reason.Why, min(d.width, proseWidth))...)
		}
	}
	return slices.Concat(wrong, due, others)
}
