package arrays

import (
	"cmp"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/arrays"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/internal/bits"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/press"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

func indexText(e *arrays.Element) string { return (&arrays.Element{Index: e.Index}).Place() }

func errorText(x finding.Float) string { return finding.Short(float64(x), 2) }

// drawElements measures the whole window, so that columns keep their widths while it scrolls.
func (p *pane) drawElements() []styled.Line {
	const glyphColumn, indexColumn, aColumn, bColumn = 0, 1, 2, 3
	if p.table == nil {
		rows := make([][]string, len(p.elements))
		for i := range p.elements {
			e := &p.elements[i]
			if rows[i] = []string{"   ", indexText(e), e.A, e.B}; e.Abs != 0 {
				rows[i] = append(rows[i], errorText(e.Abs), errorText(e.Rel), arrays.ULPsText(e.ULPs))
			}
		}
		p.table = list.NewTable([]list.Column{
			{}, {Name: "index"}, {Name: "a", Numeric: true}, {Name: "b", Numeric: true},
			{Name: "abs", Numeric: true, Spare: 3}, {Name: "rel", Numeric: true, Spare: 1}, {Name: "ULPs", Numeric: true, Spare: 2},
		}, rows)
	}
	p.table.Paint = func(row, column int, text string, _ int) styled.Line {
		e := &p.elements[row]
		switch {
		case column == glyphColumn:
			gap, mark := " ", " "
			if row > 0 && p.elements[row-1].Position != e.Position-1 {
				gap = theme.FoldGlyph
			}
			if p.markOn(p.placeOf(e)) != nil {
				mark = theme.MarkGlyph
			}
			return styled.Text(p.pens.Mark, mark).Join(p.pens.Glyph(e.Status)).Add(p.pens.Muted, gap)
		case p.search.Pattern != nil && column <= bColumn && p.search.Pattern.MatchString(text):
			return page.Highlight(&p.pens, styled.Plain, text, p.search.Pattern)
		case column == indexColumn:
			return styled.Text(p.pens.Muted, text)
		case column == aColumn || column == bColumn:
			return p.value(e, column-aColumn)
		}
		return styled.Text(p.pens.Status(e.Status), text)
	}
	return p.table.Window(&p.pens, p.cursor, p.width, p.rows()+1)
}

// parts splits a complex number before the sign of its imaginary part, and drops the j.
func parts(text string) [2]string {
	body, isComplex := strings.CutSuffix(text, "j")
	for i := len(body) - 1; isComplex && i > 0; i-- {
		if (body[i] == '+' || body[i] == '-') && body[i-1] != 'e' {
			return [2]string{body[:i], body[i:]}
		}
	}
	return [2]string{text, ""}
}

// value draws one side, with the digits in which it parts from the other picked out.
func (p *pane) value(e *arrays.Element, side int) styled.Line {
	texts := [2]string{e.A, e.B}
	if e.Status == finding.Neutral {
		return styled.Text(styled.Plain, texts[side])
	}
	pen := p.pens.ToleratedDigits
	if e.Failing {
		pen = p.pens.FailingDigits
	}
	own, other := parts(texts[side]), parts(texts[1-side])
	line := page.Differing(pen, own[0], other[0])
	if own[1] != "" {
		line = line.Join(page.Differing(pen, own[1], other[1])).Add(styled.Plain, "j")
	}
	return line
}

func (p *pane) explainElement() []styled.Line {
	e, a := p.current(), p.array()
	width := max(styled.Width(finding.Visible(e.A)), styled.Width(finding.Visible(e.B)))
	lines := []styled.Line{page.Title(&p.pens, e.Place(), finding.Count(e.Position+1)+" of "+finding.Count(a.Compared), p.width)}
	for side, stored := range []string{e.BitsA, e.BitsB} {
		lines = append(lines, styled.Text(p.pens.Muted, "  "+finding.SideName(side)+" ").Join(p.value(e, side).Fit(width)).Add(p.pens.Muted, "   "+stored))
	}
	lines = append(lines, styled.Line{}.Space(2).Join(p.pens.Glyph(e.Status)).Add(styled.Plain, " "+judgement(e, a)))
	if mark := p.markOn(p.placeOf(e)); mark != nil {
		lines = append(lines, page.Mark(&p.pens, mark, p.width)...)
	}
	return lines
}

// judgement says in words how far apart a pair is, and what became of it.
func judgement(e *arrays.Element, a *arrays.Array) string {
	switch {
	case e.Abs == 0 && e.Failing:
		return "NaN on both sides, which --fail-on-nan fails"
	case e.Abs == 0 && e.A == e.B && strings.Contains(e.A, "NaN"):
		return "NaN on both sides, which counts as equal"
	case e.Abs == 0 && e.A != e.B:
		return "counted as equal"
	case e.Abs == 0:
		return "equal"
	case e.Rel > 2:
		return "NaN equals only NaN, and Inf only the same Inf"
	}
	text := "abs " + finding.Short(float64(e.Abs), 3) + ", rel " + finding.Short(float64(e.Rel), 3)
	if e.ULPs != nil {
		if text += ", " + arrays.ULPsText(e.ULPs) + " " + a.Format + " ULP"; *e.ULPs != 1 {
			text += "s"
		}
	}
	switch {
	case a.Tolerance == "":
		return text + "; values must be equal" + byRule(a)
	case e.Failing:
		return text + "; outside " + a.Tolerance + byRule(a)
	}
	return text + "; within " + a.Tolerance + byRule(a)
}

func byRule(a *arrays.Array) string {
	if a.Rule == 0 {
		return ""
	}
	return fmt.Sprintf(" (rule on line %d)", a.Rule)
}

// inspect opens the bits of the cursor's pair: the stored patterns where the sides have one format, which keeps a NaN's payload.
func (p *pane) inspect(format string) {
	e, a := p.current(), p.array()
	if p.inspector = nil; e == nil || a.A == nil || a.B == nil {
		return
	}
	if a.Format == "" {
		p.notify("Integers have no fields to inspect; their bits are under the list.")
		return
	}
	subject := bits.Subject{Title: e.Place(), Format: cmp.Or(format, a.Format)}
	words := [2][]string{strings.Fields(e.BitsA), strings.Fields(e.BitsB)}
	if len(words[0]) < 2 && len(words[1]) < 2 {
		p.part = 0
	} else {
		subject.Title += [...]string{", real part", ", imaginary part"}[p.part]
	}
	stored := map[string]string{"float16": "f16", "bfloat16": "bf16", "float32": "f32", "float64": "f64", "complex64": "f32", "complex128": "f64"}[a.A.DType]
	if a.A.DType == a.B.DType && stored != "" && p.part < min(len(words[0]), len(words[1])) {
		subject.Values, subject.Patterns, subject.Format = []string{words[0][p.part], words[1][p.part]}, true, stored
	} else {
		truth := strings.NewReplacer("True", "1", "False", "0")
		subject.Values = []string{cmp.Or(truth.Replace(parts(e.A)[p.part]), "0"), cmp.Or(truth.Replace(parts(e.B)[p.part]), "0")}
	}
	p.inspector = bits.New(subject)
	p.inspector.Show(cmp.Or(format, a.Format))
}

// followCursor keeps an open inspector on the cursor's element.
func (p *pane) followCursor() {
	if p.inspector != nil {
		p.inspect(p.inspector.Format())
	}
}

func (p *pane) actOnInspector(input tea.Msg) {
	if press.Is(input, p.keys.part) {
		p.part = 1 - p.part
		p.followCursor()
	} else if !p.inspector.Update(input) && press.Is(input, p.keys.Back, p.keys.Inspect) {
		p.inspector = nil
	}
}
