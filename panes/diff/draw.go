package diff

import (
	"math"
	"strconv"

	"github.com/ulpscope/ulpscope/engine/digits"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// The symbols of rows that differ in more than their numbers.
const (
	textGlyph    = "≠"
	onlyInAGlyph = "<"
	onlyInBGlyph = ">"
)

// drawLines draws the files' names and the rows. The cursor changes only the
// gutter and one number: tinting its row would send four lines for each step.
func (p *pane) drawLines(height int) []styled.Line {
	layout := p.layout()
	screen := styled.Fill([]styled.Line{p.drawNames(layout)}, p.headingHeight())
	if len(p.lines.window.rows) == 0 {
		return append(screen, p.message(p.whyNoRows())...)
	}
	current, pair := p.lines.current()
	for _, r := range p.rowsOnScreen() {
		if r.Index == current.Index {
			screen = append(screen, p.drawRow(&r, layout, true, pair)...)
		} else {
			screen = append(screen, p.drawRow(&r, layout, false, -1)...)
		}
	}
	return screen[:min(len(screen), height)]
}

func (p *pane) whyNoRows() string {
	switch {
	case p.problem != nil:
		return p.problem.Error()
	case p.running || p.trip != nil || p.refill != nil:
		return "Reading…"
	case p.finding == nil:
		return p.unfinished()
	case p.figures.Rows > 0:
		return "None of the lines is stored in this session."
	default:
		return "Both inputs are empty."
	}
}

func (p *pane) drawNames(layout layout) styled.Line {
	name := func(side, width int) styled.Line {
		return p.sideName(side).Space(1).Add(p.pens.Strong, styled.Tail(p.inputName(side), width-2))
	}
	line := styled.Line{}.Space(layout.textStart(0) - 2)
	if layout.stacked {
		room := p.width - line.Width() - 3
		b := name(1, max(room/2, room-name(0, room).Width()))
		return line.Join(name(0, room-b.Width())).Space(3).Join(b)
	}
	line = line.Join(name(0, layout.text+2).Fit(layout.text+2)).Add(p.pens.Rule, divider)
	line = line.Space(layout.number - 1).Join(name(1, layout.text+2).Fit(layout.text + 2))
	return line.Join(styled.Text(p.pens.Muted, "rel").Right(layout.margin))
}

func (p *pane) sideName(side int) styled.Line {
	return styled.Text(p.pens.Series[side], finding.SideName(side))
}

// drawRow draws r, with the given pair picked out unless that is -1.
func (p *pane) drawRow(r *row, layout layout, isCursor bool, pair int) []styled.Line {
	signs := p.drawSigns(r, isCursor)
	if r.hidden() {
		gap := layout.textStart(0) - signsWidth
		return []styled.Line{signs.Space(gap).Add(p.pens.Muted, theme.FoldGlyph+" "+p.hiddenName(r))}
	}
	number := func(side int) styled.Line {
		if r.sides[side].Number == 0 {
			return styled.Line{}.Space(layout.number + 1)
		}
		return styled.Text(p.pens.Muted, strconv.FormatInt(r.sides[side].Number, 10)).Right(layout.number).Space(1)
	}
	text := func(side int) styled.Line { return p.drawText(r, side, pair, layout.text) }
	margin := p.drawMargin(r, layout.margin)
	switch {
	case !layout.stacked:
		return []styled.Line{signs.Join(number(0), text(0).Fit(layout.text)).Add(p.pens.Rule, divider).
			Join(number(1), text(1).Fit(layout.text), margin)}
	case r.same:
		return []styled.Line{signs.Join(number(0)).Space(2).Join(text(0))}
	}
	first := signs.Join(number(r.lead()), p.sideName(r.lead())).Space(1).Join(text(r.lead()).Fit(layout.text), margin)
	if r.height(true) == 1 {
		return []styled.Line{first}
	}
	second := styled.Line{}.Space(signsWidth + layout.number + 1)
	if r.sides[1].Number != r.sides[0].Number {
		second = styled.Line{}.Space(signsWidth).Join(number(1))
	}
	return []styled.Line{first, second.Join(p.sideName(1)).Space(1).Join(text(1))}
}

func (p *pane) hiddenName(r *row) string {
	switch {
	case r.Kind == numdiff.NotStored:
		return finding.Plural(r.Count, "line") + " not stored"
	case p.filter == numdiff.FailingRows:
		return finding.Plural(r.Count, "line") + " without a failure"
	case len(p.options.Ignore) > 0:
		return finding.Plural(r.Count, "equal or ignored line")
	default:
		return finding.Plural(r.Count, "equal line")
	}
}

func (p *pane) drawSigns(r *row, isCursor bool) styled.Line {
	var signs styled.Line
	if isCursor {
		signs = signs.Add(p.pens.Accent, theme.CursorGlyph)
	}
	if len(p.marksOn(r)) > 0 {
		signs = signs.Fit(1).Add(p.pens.Mark, theme.MarkGlyph)
	}
	return signs.Fit(2).Join(p.rowGlyph(r)).Space(1)
}

func (p *pane) rowGlyph(r *row) styled.Line {
	pen := p.pens.Status(r.Status)
	if r.Status == finding.Neutral {
		pen = p.pens.Muted
	}
	switch r.Kind {
	case numdiff.TextMismatch:
		return styled.Text(pen, textGlyph)
	case numdiff.OnlyInA:
		return styled.Text(pen, onlyInAGlyph)
	case numdiff.OnlyInB:
		return styled.Text(pen, onlyInBGlyph)
	case numdiff.Paired:
		return p.pens.Glyph(r.Status)
	default:
		return p.pens.Glyph(finding.Neutral)
	}
}

// drawMargin gives the relative error of the row's worst pair.
func (p *pane) drawMargin(r *row, width int) styled.Line {
	worst := r.best(r.harm)
	if width == 0 || worst < 0 || r.status(worst) == finding.Neutral {
		return styled.Line{}
	}
	text := errorText(r.Pairs[worst].Rel, 2)
	if len(text) >= width {
		text = errorText(r.Pairs[worst].Rel, 1)
	}
	return styled.Text(p.pens.Status(r.status(worst)), text).Right(width)
}

func errorText(size finding.Float, digits int) string {
	if math.IsInf(float64(size), 0) {
		return "∞"
	}
	return finding.Short(float64(size), digits)
}

// drawText is what is in sight of one side's line, with a sign at each end beyond which it goes on.
func (p *pane) drawText(r *row, side, pair, width int) styled.Line {
	s, offset := &r.sides[side], p.lines.offsets[side]
	base := styled.Plain
	if r.Status == finding.Neutral && !r.same || r.same && p.filter != numdiff.AllRows {
		base = p.pens.Muted
	} else if r.Kind == numdiff.OnlyInA || r.Kind == numdiff.OnlyInB {
		base = p.pens.Status(r.Status)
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
	if p.pattern != nil {
		strokes = append(strokes, p.matchStrokes(s.matches)...)
	}
	line := styled.Paint(s.Text, base, strokes).Slice(offset, width)
	if offset > 0 && s.width > 0 {
		line = p.edge("‹", "«", left).Join(line.Slice(1, width-1))
	}
	if s.width > offset+width {
		line = line.Slice(0, width-1).Join(p.edge("›", "»", right))
	}
	return line
}

// edge is the sign that a line goes on, doubled where a difference lies that way.
func (p *pane) edge(plain, doubled string, beyond finding.Status) styled.Line {
	if beyond == finding.Neutral {
		return styled.Text(p.pens.Muted, plain)
	}
	return styled.Text(p.pens.Status(beyond), doubled)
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
		return append(strokes, styled.Stroke{Start: span.Start, End: span.End, Pen: p.pens.FailingDigits})
	}
	if index >= len(r.Pairs) {
		return strokes
	}
	pen := p.digitsPen(span.Status)
	if selected {
		pen += p.pens.Selected
		strokes = append(strokes, styled.Stroke{Start: span.Start, End: span.End, Pen: p.pens.Selected})
	}
	marked := differingDigits(r.spanText(0, index), r.spanText(1, index), side, span.Status)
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

func (p *pane) digitsPen(status finding.Status) styled.Pen {
	if status == finding.Failing {
		return p.pens.FailingDigits
	}
	return p.pens.ToleratedDigits
}

// drawNumber is one side of a difference in at most width cells. If it has to
// be cut, the digits that agree go first, so that two values never look the same.
func (p *pane) drawNumber(d numdiff.Difference, status finding.Status, side, width int) styled.Line {
	texts := [2]string{finding.Visible(d.A), finding.Visible(d.B)}
	marked := differingDigits(texts[0], texts[1], side, status)
	line := styled.Paint(texts[side], styled.Plain, []styled.Stroke{{Start: marked.Start, End: marked.End, Pen: p.digitsPen(status)}})
	longest, agree := max(len(texts[0]), len(texts[1])), 0
	for agree < min(len(texts[0]), len(texts[1])) && texts[0][agree] == texts[1][agree] {
		agree++
	}
	if skip := min(agree-width/2, longest-width); skip > 0 {
		line = styled.Text(styled.Plain, theme.Ellipsis).Join(line.Slice(skip+1, longest))
	}
	return line.Cut(width)
}
