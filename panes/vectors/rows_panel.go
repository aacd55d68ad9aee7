package vectors

import (
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// drawRowPanel gives the cursor's row in decimal, and what is wrong with it.
func (p *pane) drawRowPanel() []styled.Line {
	e, f := p.rows.entry(), p.file()
	switch {
	case e == nil:
		return nil
	case p.problem != nil:
		return append([]styled.Line{page.Title(&p.pens, "The rows can't be read", "r checks again", p.width)}, page.Prose(p.pens.Fail, p.problem.Error(), p.width)...)
	case e.gap > 0:
		const why = "A finding keeps the first failures, the first of each class and the rows around each mark."
		return append([]styled.Line{page.Title(&p.pens, p.gapName(e), "", p.width)}, page.Prose(p.pens.Muted, why, p.width)...)
	}
	row := &e.Row
	lines := []styled.Line{page.Title(&p.pens, row.ID(), styled.Tail(f.Name, p.width-len(row.ID())-8), p.width)}
	if p.panelHeight() > 3 {
		lines = append(lines, p.drawOperands(row))
	}
	lines = append(lines, p.drawResult("got ", row, row.Got, row.GotFlags))
	if row.Failed() {
		lines = append(lines, p.drawResult("want", row, row.Want, row.WantFlags))
	}
	verdict := styled.Line{}.Space(1).Join(p.rowGlyph(row)).Add(styled.Plain, " "+abridgeProse(p.verdict(row), p.width-3))
	return append(styled.Fill(append(lines, verdict), 5), p.noteLines()...)
}

// abridgeProse first leaves out what follows a colon in a sentence, and then whole words from the end.
func abridgeProse(text string, width int) string {
	if lead, rest, ok := strings.Cut(text, ": "); ok && styled.Width(text) > width && strings.HasPrefix(lead, "The result is") && !strings.Contains(lead, ". ") {
		_, later, _ := strings.Cut(rest, ". ")
		text = strings.TrimSpace(lead + ". " + later)
	}
	if styled.Width(text) <= width {
		return text
	}
	words := strings.Fields(text)
	for len(words) > 1 && styled.Width(strings.Join(words, " ")) >= width {
		words = words[:len(words)-1]
	}
	return strings.Join(words, " ") + theme.Ellipsis
}

func (p *pane) rowGlyph(row *testfloat.Row) styled.Line {
	if !row.Failed() {
		return styled.Text(p.pens.Pass, theme.PassGlyph)
	}
	return p.pens.Glyph(statusOf(row))
}

func (p *pane) drawOperands(row *testfloat.Row) styled.Line {
	var line styled.Line
	arity := row.Function.Arity()
	for i, bits := range row.Operands[:arity] {
		value := shorten(testfloat.DatumOf(row.Function.Operand, bits).Decimal, p.width/arity-6)
		line = line.Add(styled.Plain, " "+finding.SideName(i)+" = "+value+" ")
	}
	return line
}

// shorten drops the last digits of a decimal number, but none that its magnitude depends on.
func shorten(decimal string, width int) string {
	if styled.Width(decimal) <= width {
		return decimal
	}
	digits, power, scientific := strings.Cut(decimal, "e")
	whole, fraction, _ := strings.Cut(strings.TrimSuffix(digits, theme.Ellipsis), ".")
	if first := strings.IndexAny(whole, "123456789") + 1; len(whole)+3 > width && first > 0 && !scientific {
		whole, fraction, power = whole[:first], whole[first:]+fraction, strconv.Itoa(len(whole)-first)
	}
	if power != "" {
		power = "e" + power
	}
	keep := max(width-len(whole)-len(power)-2, 1)
	if keep >= len(fraction) {
		return decimal
	}
	return whole + "." + fraction[:keep] + theme.Ellipsis + power
}

func (p *pane) drawResult(label string, row *testfloat.Row, bits softfloat.Bits, flags softfloat.Flags) styled.Line {
	d := testfloat.DatumOf(row.Function.Result, bits)
	text := " " + label + " " + d.Type.Hex(bits)
	if row.FlagsChecked {
		text += " " + flagText(flags)
	}
	line := styled.Text(styled.Plain, text+"  ")
	value := d.Decimal
	if d.Class != "" && d.Class != ieee.Normal.String() {
		value += ", " + d.Class
	}
	return line.Join(abridge(styled.Text(styled.Plain, value), max(p.width-line.Width()-1, 3)))
}
