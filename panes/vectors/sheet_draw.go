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
	// label, hex and decimal are the widths of the first columns, and width of them all.
	label, hex, decimal, width int
	// roomy is whether the screen is tall enough for what only illustrates.
	roomy bool
}

// layOutSheet leaves out the blank lines between its parts on a screen that is short of room.
func (p *pane) layOutSheet(row *testfloat.Row, e *testfloat.Explanation) []styled.Line {
	d := drafter{Explanation: e, pens: &p.pens, row: row, width: max(p.width-2, 1), roomy: p.height >= 30}
	d.label, d.hex = min(len("toward 0")+3, d.width/3), max(row.Function.Operand.Digits(), row.Function.Result.Digits())
	d.decimal = d.decimalWidth()
	verdict := page.Hang(p.rowGlyph(row).Space(1), styled.Plain, strings.TrimSpace(p.verdict(row)+" "+p.blame(row)), min(d.width, proseWidth))
	parts := [][]styled.Line{verdict, d.operands(), d.rounding(), d.differences(), d.flags()}
	if wrongFlags(row) != 0 && !wrongResult(row) {
		parts[3], parts[4] = parts[4], parts[3]
	}
	lines := page.Paragraphs(parts...)
	if operands := d.operandBits(); len(lines)+len(operands) < p.height {
		parts[1] = append(parts[1], operands...)
		lines = page.Paragraphs(parts...)
	} else if !d.roomy && len(lines) >= p.height {
		lines = slices.Concat(parts...)
	}
	return append(p.noteLines(), page.Indent(lines, 1)...)
}

// decimalWidth lines up the remarks, unless that would push them onto lines of their own.
func (d drafter) decimalWidth() int {
	const roomForRemarks = 16
	width, values := 0, append([]testfloat.Datum{d.Result, testfloat.DatumOf(d.Result.Type, d.row.Got)}, d.Operands...)
	if d.Cut != nil {
		values = append(values, d.Cut.Candidates[:]...)
	}
	for _, value := range values {
		width = max(width, styled.Width(value.Decimal))
	}
	return min(width, d.width-d.label-d.hex-2-roomForRemarks)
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
	switch aligned := line.Space(d.hex + 2 + d.decimal - line.Width()); {
	case remark.Width() == 0:
	case len(lines) == 0 && aligned.Width()+2+remark.Width() <= room:
		line = aligned.Space(2).Join(remark)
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
	var remark styled.Line
	for _, more := range append(remarks, styled.Text(pen, datum.Class)) {
		remark = remark.Space(2 * min(remark.Width(), more.Width(), 1)).Join(more)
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
		// The exact result of a conversion is its operand.
		if d.row.Function.Arity() > 1 || d.row.Function.Op == softfloat.Sqrt {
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
		if datum.Class == ieee.Normal.String() {
			datum.Class = ""
		}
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
		lines = append(lines, d.numberLine()...)
		shown = shown && (inRange || d.Result.Bits != d.row.Got)
	}
	if !inRange {
		show("result", d.Result, true)
	}
	if !shown {
		got = styled.Text(d.pens.Muted, "passes")
		if wrongResult(d.row) {
			got = d.pens.Glyph(statusOf(d.row)).Add(d.pens.Status(statusOf(d.row)), " wrong")
		}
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

// numberLine shows where the exact result lies between the candidates.
func (d drafter) numberLine() []styled.Line {
	const cells = 41
	position, err := strconv.ParseFloat(strings.TrimSuffix(d.Cut.Position, theme.Ellipsis), 64)
	if err != nil || !d.roomy || d.width < d.label+cells+len("toward 0 [] away") {
		return nil
	}
	// Only a tie is drawn in the very middle.
	at := min(int(position*cells), cells/2-1)
	if d.Cut.Guard && d.Cut.Sticky {
		at = max(int(position*cells), cells/2+1)
	} else if d.Cut.Guard {
		at = cells / 2
	}
	axis := styled.Line{}.Repeat(d.pens.Muted, "─", cells/2).Add(d.pens.Muted, "┼").Repeat(d.pens.Muted, "─", cells/2)
	axis = axis.Slice(0, at).Add(d.pens.Accent, "●").Join(axis.Slice(at+1, cells))
	pens := [2]styled.Pen{d.pens.Muted, d.pens.Muted}
	pens[d.Cut.Chosen] = d.pens.Pass + d.pens.Strong
	return []styled.Line{d.lead("").Add(pens[0], "toward 0 ├").Join(axis).Add(pens[1], "┤ away")}
}

func bit(set bool) string {
	if set {
		return "1"
	}
	return "0"
}

// differences draws the bits of the right result over those that the row got.
func (d drafter) differences() []styled.Line {
	t := d.Result.Type
	if t == softfloat.Bool || d.row.Got == d.Result.Bits && !d.roomy {
		return nil
	}
	if d.row.Got == d.Result.Bits {
		return d.diagram(t, []string{"result"}, d.Result.Bits).Lines(t.IsFloat(), true)
	}
	return d.diagram(t, []string{"want", "got"}, d.Result.Bits, d.row.Got).Lines(d.roomy && t.IsFloat(), d.roomy)
}

func (d drafter) operandBits() []styled.Line {
	lines := []styled.Line{{}}
	for i, operand := range d.Operands {
		lines = append(lines, d.diagram(operand.Type, []string{finding.SideName(i)}, operand.Bits).Lines(false, false)...)
	}
	return lines
}

func (d drafter) diagram(t softfloat.Type, labels []string, values ...softfloat.Bits) bits.Diagram {
	diagram := bits.Diagram{Pens: d.pens, Bits: t.Width(), Fraction: t.Width(), IntegerBit: t == softfloat.ExtF80, Values: values, Width: d.width}
	if t.IsFloat() {
		diagram.Fraction -= 1 + t.ExponentBits()
	}
	labels = append([]string{""}, labels...)
	diagram.Gutter = func(value int) styled.Line { return d.lead(labels[value+1]) }
	return diagram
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
