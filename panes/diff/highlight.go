package diff

import (
	"sort"

	"charm.land/lipgloss/v2"

	"github.com/ulpscope/ulpscope/engine/digits"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// crowded is how many differences to a line call for quiet pens.
const crowded = 4

// quietPens are for files in which nearly every number differs. Only failures
// have a colour, so they still stand out, and it is one of the terminal's own,
// whose short escape sequence keeps scrolling cheap over SSH.
func quietPens(t theme.Theme) styled.Pens {
	plain, red := lipgloss.NewStyle(), lipgloss.NewStyle()
	if t.Color && t.Dark {
		red = red.Foreground(lipgloss.BrightRed)
	} else if t.Color {
		red = red.Foreground(lipgloss.Red)
	}
	t.Fail, t.FailingDigits = red, red.Underline(true).Bold(!t.Color)
	t.Tolerated, t.ToleratedDigits = plain, plain.Underline(true)
	t.Muted, t.Rule, t.Series = plain.Faint(true), plain.Faint(true), [3]lipgloss.Style{}
	return styled.PensOf(t)
}

func (p *pane) rowPens() *styled.Pens {
	if p.lines.typical.differences >= crowded {
		return &p.quietPens
	}
	return &p.pens
}

// drawText is what is in sight of one side's line, with a sign at each end beyond which it goes on.
func (p *pane) drawText(r *row, side, pair, width int) styled.Line {
	s, offset := &r.sides[side], p.lines.offsets[side]
	base := styled.Plain
	if r.Status == finding.Neutral && (r.Kind != numdiff.Paired || p.filter != numdiff.AllRows) {
		base = p.rowPens().Muted
	} else if r.Kind == numdiff.OnlyInA || r.Kind == numdiff.OnlyInB {
		base = p.rowPens().Status(r.Status)
	}
	var strokes []styled.Stroke
	var left, right finding.Status
	for i, e := range s.extents {
		status := s.Spans[i].Status
		if e.start <= offset && severity(status) > severity(left) {
			left = status
		}
		if e.end >= offset+width && severity(status) > severity(right) {
			right = status
		}
		if e.end > offset && e.start < offset+width {
			strokes = p.strokeSpan(strokes, r, side, i, i == pair)
		}
	}
	if p.search.Pattern != nil {
		strokes = append(strokes, p.matchStrokes(s.matches)...)
	}
	line := s.paint(base, strokes, offset, width)
	if offset > 0 && s.width > 0 {
		line = p.edge("‹", "«", left).Join(line.Slice(1, width-1))
	}
	if s.width > offset+width {
		line = line.Slice(0, width-1).Join(p.edge("›", "»", right))
	}
	return line
}

// paint draws width cells from offset. It skips the spans out of sight, of which there may be thousands.
func (s *side) paint(base styled.Pen, strokes []styled.Stroke, offset, width int) styled.Line {
	after := func(cell int) int {
		return sort.Search(len(s.extents), func(i int) bool { return s.extents[i].start > cell })
	}
	start, end := 0, len(s.Text)
	if i := after(offset + width); i < len(s.Spans) {
		end = s.Spans[i].Start
	}
	if i := after(offset) - 1; i >= 0 {
		start, offset = s.Spans[i].Start, offset-s.extents[i].start
	}
	for i := range strokes {
		strokes[i].Start -= start
		strokes[i].End -= start
	}
	return styled.Paint(s.Text[start:end], base, strokes).Slice(offset, width)
}

// edge is the sign that a line goes on, doubled where a difference lies that way.
func (p *pane) edge(plain, doubled string, beyond finding.Status) styled.Line {
	if beyond == finding.Neutral {
		return styled.Text(p.rowPens().Muted, plain)
	}
	return styled.Text(p.rowPens().Status(beyond), doubled)
}

func (p *pane) matchStrokes(matches [][]int) []styled.Stroke {
	strokes := make([]styled.Stroke, len(matches))
	for i, match := range matches {
		strokes[i] = styled.Stroke{Start: match[0], End: match[1], Pen: p.pens.Match}
	}
	return strokes
}

// strokeSpan picks out a word that differs, or the digits that do and the cursor's number.
func (p *pane) strokeSpan(strokes []styled.Stroke, r *row, side, index int, selected bool) []styled.Stroke {
	span := r.sides[side].Spans[index]
	if r.Kind == numdiff.TextMismatch {
		return append(strokes, styled.Stroke{Start: span.Start, End: span.End, Pen: p.rowPens().FailingDigits})
	}
	if index >= len(r.Pairs) {
		return strokes
	}
	pen, marked := digitsPen(p.rowPens(), span.Status), differingDigits(r.spanText(0, index), r.spanText(1, index), side, span.Status)
	if r.curious(index) {
		pen, marked = p.pens.Strong, digits.Range{End: span.End - span.Start}
	}
	if selected {
		pen += p.pens.Selected
		strokes = append(strokes, styled.Stroke{Start: span.Start, End: span.End, Pen: p.pens.Selected})
	}
	return append(strokes, styled.Stroke{Start: span.Start + marked.Start, End: span.Start + marked.End, Pen: pen})
}

// differingDigits is the part of one side's number to pick out.
func differingDigits(a, b string, side int, status finding.Status) digits.Range {
	if status == finding.Neutral {
		// Equal numbers may be written in ways that only the engine can read, such as with a decimal comma.
		return digits.Range{}
	}
	inA, inB := digits.Differing(a, b)
	return [2]digits.Range{inA, inB}[side]
}

func (r *row) spanText(side, index int) string {
	s := &r.sides[side]
	return s.Text[s.Spans[index].Start:s.Spans[index].End]
}

func digitsPen(pens *styled.Pens, status finding.Status) styled.Pen {
	if status == finding.Failing {
		return pens.FailingDigits
	}
	return pens.ToleratedDigits
}

// drawNumber is one side of a difference in at most width cells. If it has to
// be cut, the digits that agree go first, so that two values never look the same.
func (p *pane) drawNumber(d numdiff.Difference, status finding.Status, side, width int) styled.Line {
	texts := [2]string{finding.Visible(d.A), finding.Visible(d.B)}
	marked := differingDigits(texts[0], texts[1], side, status)
	line := styled.Paint(texts[side], styled.Plain, []styled.Stroke{{Start: marked.Start, End: marked.End, Pen: digitsPen(p.rowPens(), status)}})
	longest, agree := max(len(texts[0]), len(texts[1])), 0
	for agree < min(len(texts[0]), len(texts[1])) && texts[0][agree] == texts[1][agree] {
		agree++
	}
	if skip := min(agree-width/2, longest-width); skip > 0 {
		line = styled.Text(styled.Plain, theme.Ellipsis).Join(line.Slice(skip+1, longest))
	}
	return line.Cut(width)
}
