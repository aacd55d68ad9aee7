package vectors

import (
	"strconv"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// flagLetters are TestFloat's, from invalid to inexact.
const flagLetters = "vioux"

// rowLayout is the widths of the columns of the rows. A column that is left out has 0.
type rowLayout struct {
	arity                                  int
	line, operand, got, want, flags, class int
}

func (l rowLayout) width() int {
	padded := func(width, gap int) int { return width + min(width, 1)*gap }
	results := padded(l.got, 2) + padded(l.flags, 1)
	if l.want > 0 {
		results *= 2
	}
	return gutter + 1 + padded(l.line, 1) + 1 + l.arity*padded(l.operand, 1) + results + padded(l.class, 2)
}

// rowLayout gives up, as far as it has to: the right result, digits of the
// operands, the class, the operands, digits of the result, and the flags.
func (p *pane) rowLayout() rowLayout {
	const fewestDigits = 9
	f := p.file()
	l := rowLayout{
		arity: f.function.Arity(), line: max(len(strconv.FormatInt(f.LastLine, 10)), len("line")),
		operand: f.function.Operand.Digits(), got: max(f.function.Result.Digits(), len("want")),
	}
	if f.FlagsChecked {
		l.flags = len(flagLetters)
	}
	for _, group := range f.Classes {
		l.class = max(l.class, styled.Width(finding.Visible(string(group.Class))), len("class"))
	}
	if f.Failed > 0 {
		l.want = l.got
	}
	shrink := func(column *int, least int) {
		for *column > least && l.width() > p.width {
			*column--
		}
	}
	drop := func(column *int) {
		if l.width() > p.width {
			*column = 0
		}
	}
	drop(&l.want)
	shrink(&l.operand, fewestDigits)
	drop(&l.class)
	shrink(&l.got, 2*fewestDigits)
	drop(&l.operand)
	shrink(&l.got, fewestDigits)
	drop(&l.flags)
	shrink(&l.got, 3)
	return l
}

func (p *pane) drawRows() []styled.Line {
	r, l := &p.rows, p.rowLayout()
	if len(r.entries) == 0 {
		return p.message(p.whyNoRows())
	}
	muted := func(text string) styled.Line { return styled.Text(p.pens.Muted, text) }
	heading := l.join(rowCells{
		signs: styled.Line{}.Space(gutter + 1), line: muted("line"), operands: [3]styled.Line{muted("a"), muted("b"), muted("c")},
		got: muted("got"), gotFlags: muted("flags"), want: muted("want"), wantFlags: muted("flags"), class: muted("class"), cause: muted("cause"),
	}, p.width)
	lines := styled.Fill([]styled.Line{heading}, p.headingHeight())
	for index := max(r.cursor.Top, 0); index < min(len(r.entries), r.cursor.Top+p.listHeight()); index++ {
		lines = append(lines, p.drawEntry(&r.entries[index], l, index == r.cursor.Index))
	}
	return lines
}

func (p *pane) whyNoRows() string {
	switch f := p.file(); {
	case p.problem != nil:
		return p.problem.Error()
	case p.traffic.Trip != nil || p.traffic.Refill != nil:
		return "Reading…"
	case f.Cases == 0:
		return p.outcome(f)
	case p.source == nil || !p.source.Complete(p.chosen):
		return "None of these rows is stored."
	default:
		return "No row to show. f changes the filter."
	}
}

// rowCells are the parts of a row, or their headings.
type rowCells struct {
	signs, line                                  styled.Line
	operands                                     [3]styled.Line
	got, gotFlags, want, wantFlags, class, cause styled.Line
}

func (l rowLayout) join(c rowCells, width int) styled.Line {
	const roomForCause = 14
	line := c.signs.Space(1).Join(c.line.Right(l.line)).Space(1)
	add := func(cell styled.Line, gap, width int) {
		if width > 0 {
			line = line.Space(gap).Join(abridge(cell, width).Fit(width))
		}
	}
	for _, operand := range c.operands[:l.arity] {
		add(operand, 1, l.operand)
	}
	add(c.got, 2, l.got)
	add(c.gotFlags, 1, l.flags)
	add(c.want, 2, l.want)
	add(c.wantFlags, 1, min(l.want, 1)*l.flags)
	add(c.class, 2, l.class)
	if l.class > 0 && width-line.Width() >= roomForCause {
		line = line.Space(2).Join(c.cause)
	}
	return line
}

// abridge leaves out the middle of digits, since the sign and exponent and the last bits say most.
func abridge(digits styled.Line, width int) styled.Line {
	if digits.Width() <= width {
		return digits
	}
	head := (width - 1) / 2
	tail := width - 1 - head
	return digits.Slice(0, head).Add(styled.Plain, theme.Ellipsis).Join(digits.Slice(digits.Width()-tail, tail))
}

// drawEntry leaves the cursor's row untinted: a tint would send two more lines for each step.
func (p *pane) drawEntry(e *entry, l rowLayout, isCursor bool) styled.Line {
	if e.gap > 0 {
		return p.drawGutter(isCursor, false).Space(l.line+4).Add(p.pens.Muted, theme.FoldGlyph+" "+p.gapName(e))
	}
	row, t := &e.Row, e.Function.Result
	c := rowCells{
		signs: p.drawGutter(isCursor, len(p.marksOn(row)) > 0).Join(p.pens.Glyph(statusOf(row))),
		line:  styled.Text(p.pens.Muted, strconv.FormatInt(row.Line, 10)),
		class: styled.Text(styled.Plain, string(row.Class)), cause: styled.Text(p.pens.Muted, row.Cause),
	}
	text := row.Text()
	strokes, at := p.matches(text), 0
	field := func(digits int, marks []styled.Stroke) styled.Line {
		for _, s := range strokes {
			marks = append(marks, styled.Stroke{Start: s.Start - at, End: s.End - at, Pen: s.Pen})
		}
		at += digits + 1
		return styled.Paint(text[at-digits-1:at-1], styled.Plain, marks)
	}
	for i := range row.Function.Arity() {
		c.operands[i] = field(row.Function.Operand.Digits(), nil)
	}
	c.got, c.gotFlags = field(t.Digits(), p.wrongDigits(row)), p.drawFlags(row, row.GotFlags)
	if row.Failed() {
		c.want, c.wantFlags = styled.Text(styled.Plain, t.Hex(row.Want)), p.drawFlags(row, row.WantFlags)
	}
	return l.join(c, p.width)
}

func (p *pane) gapName(e *entry) string {
	if p.rows.filter.Failing {
		return finding.Plural(e.gap, "line") + " not stored, or filtered out"
	}
	return finding.Plural(e.gap, "line") + " not stored"
}

func statusOf(row *testfloat.Row) finding.Status {
	switch {
	case !row.Failed():
		return finding.Neutral
	case row.Permitted:
		return finding.Tolerated
	}
	return finding.Failing
}

func wrongResult(row *testfloat.Row) bool { return row.Failed() && row.Class != testfloat.FlagsOnly }

func wrongFlags(row *testfloat.Row) softfloat.Flags {
	if !row.FlagsChecked {
		return 0
	}
	return row.GotFlags ^ row.WantFlags
}

func (p *pane) wrongPen(row *testfloat.Row) styled.Pen {
	if row.Permitted {
		return p.pens.ToleratedDigits
	}
	return p.pens.FailingDigits
}

// wrongDigits marks the result from its first wrong digit to its last.
func (p *pane) wrongDigits(row *testfloat.Row) []styled.Stroke {
	if !wrongResult(row) {
		return nil
	}
	got, want := row.Function.Result.Hex(row.Got), row.Function.Result.Hex(row.Want)
	stroke := styled.Stroke{Start: len(got), Pen: p.wrongPen(row)}
	for i := range got {
		if got[i] != want[i] {
			stroke.Start, stroke.End = min(stroke.Start, i), i+1
		}
	}
	return []styled.Stroke{stroke}
}

// flagText writes flags as testfloat_ver does.
func flagText(flags softfloat.Flags) string {
	letters := []byte(flagLetters)
	for i := range letters {
		if flags&(softfloat.Invalid>>i) == 0 {
			letters[i] = '.'
		}
	}
	return string(letters)
}

// drawFlags marks the flags that a row got wrong, raised or not.
func (p *pane) drawFlags(row *testfloat.Row, flags softfloat.Flags) styled.Line {
	if !row.FlagsChecked {
		return styled.Line{}
	}
	var strokes []styled.Stroke
	for i := range flagLetters {
		if (flags^row.WantFlags)&(softfloat.Invalid>>i) != 0 {
			strokes = append(strokes, styled.Stroke{Start: i, End: i + 1, Pen: p.wrongPen(row)})
		}
	}
	return styled.Paint(flagText(flags), styled.Plain, strokes)
}
