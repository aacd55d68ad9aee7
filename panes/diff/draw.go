package diff

import (
	"math"
	"strconv"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// The symbols of rows that differ in more than their numbers.
const (
	respelledGlyph = "="
	textGlyph      = "≠"
	onlyInAGlyph   = "<"
	onlyInBGlyph   = ">"
)

// drawLines draws the files' names and the rows. The cursor changes only the
// gutter and one number: tinting its row would send four lines for each step.
func (p *pane) drawLines(height int) []styled.Line {
	layout := p.layout()
	screen := styled.Fill([]styled.Line{p.drawNames(layout), p.drawLabels(layout)}, p.headingHeight())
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
	case p.running || p.traffic.Trip != nil || p.traffic.Refill != nil:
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
	heading := styled.Text(p.pens.Muted, "rel").Right(layout.margin - 1)
	if layout.stacked {
		room := p.width - line.Width() - 3
		b := name(1, max(room/2, room-name(0, room).Width()))
		line = line.Join(name(0, room-b.Width())).Space(3).Join(b)
		if gap := p.stackedMarginStart(layout) - line.Width(); gap >= 0 {
			line = line.Space(gap).Join(heading)
		}
		return line
	}
	line = line.Join(name(0, layout.text+2).Fit(layout.text+2)).Add(p.rowPens().Rule, divider)
	line = line.Space(layout.number - 1).Join(name(1, layout.text+2).Fit(layout.text + 2))
	return line.Join(heading)
}

func (p *pane) sideName(side int) styled.Line {
	return styled.Text(p.pens.Series[side], finding.SideName(side))
}

// drawRow draws r, with the given pair picked out unless that is -1.
func (p *pane) drawRow(r *row, layout layout, isCursor bool, pair int) []styled.Line {
	signs := p.drawSigns(r, isCursor)
	if r.hidden() {
		gap := layout.textStart(0) - signsWidth
		return []styled.Line{signs.Space(gap).Add(p.rowPens().Muted, theme.FoldGlyph+" "+p.hiddenName(r))}
	}
	number := func(side int) styled.Line {
		if r.sides[side].Number == 0 {
			return styled.Line{}.Space(layout.number + 1)
		}
		return styled.Text(p.rowPens().Muted, strconv.FormatInt(r.sides[side].Number, 10)).Right(layout.number).Space(1)
	}
	text := func(side int) styled.Line { return p.drawText(r, side, pair, layout.text) }
	name := func(side int) styled.Line { return styled.Text(p.rowPens().Series[side], finding.SideName(side)) }
	margin := p.drawMargin(r, layout.margin)
	switch {
	case !layout.stacked:
		return []styled.Line{signs.Join(number(0), text(0).Fit(layout.text)).Add(p.rowPens().Rule, divider).
			Join(number(1), text(1).Fit(layout.text), margin)}
	case r.same:
		return []styled.Line{signs.Join(number(0)).Space(2).Join(text(0))}
	}
	first := signs.Join(number(r.lead()), name(r.lead())).Space(1).Join(text(r.lead()))
	first = first.Space(p.stackedMarginStart(layout) - first.Width()).Join(margin)
	if r.height(true) == 1 {
		return []styled.Line{first}
	}
	second := styled.Line{}.Space(signsWidth + layout.number + 1)
	if r.sides[1].Number != r.sides[0].Number {
		second = styled.Line{}.Space(signsWidth).Join(number(1))
	}
	return []styled.Line{first, second.Join(name(1)).Space(1).Join(text(1))}
}

// stackedMarginStart keeps the margin near the text on a wide screen.
func (p *pane) stackedMarginStart(layout layout) int {
	return layout.textStart(0) + min(layout.text, p.lines.typical.width+2)
}

func (p *pane) hiddenName(r *row) string {
	switch {
	case r.Kind == numdiff.NotStored:
		return finding.Plural(r.Count, "line") + " not stored"
	case p.filter == numdiff.FailingRows:
		return finding.Plural(r.Count, "line") + " without a failure"
	case len(p.options.Ignore) > 0 || len(p.rules) > 0:
		return finding.Plural(r.Count, "equal or ignored line")
	default:
		return finding.Plural(r.Count, "equal line")
	}
}

func (p *pane) drawSigns(r *row, isCursor bool) styled.Line {
	var signs styled.Line
	if isCursor {
		signs = signs.Add(p.rowPens().Accent, theme.CursorGlyph)
	}
	if len(p.marksOn(r)) > 0 {
		signs = signs.Fit(1).Add(p.rowPens().Mark, theme.MarkGlyph)
	}
	return signs.Fit(2).Join(p.rowGlyph(r)).Space(1)
}

func (p *pane) rowGlyph(r *row) styled.Line {
	pen := p.rowPens().Status(r.Status)
	if r.Status == finding.Neutral {
		pen = p.rowPens().Muted
	}
	switch r.Kind {
	case numdiff.TextMismatch:
		return styled.Text(pen, textGlyph)
	case numdiff.OnlyInA:
		return styled.Text(pen, onlyInAGlyph)
	case numdiff.OnlyInB:
		return styled.Text(pen, onlyInBGlyph)
	case numdiff.Paired:
		if r.Status == finding.Neutral && !r.same {
			return styled.Text(pen, respelledGlyph)
		}
		return p.rowPens().Glyph(r.Status)
	default:
		return p.rowPens().Glyph(finding.Neutral)
	}
}

// drawMargin gives the relative error of the row's worst pair.
func (p *pane) drawMargin(r *row, width int) styled.Line {
	worst := r.worst
	if width == 0 || worst < 0 || r.status(worst) == finding.Neutral {
		return styled.Line{}
	}
	text := errorText(r.Pairs[worst].Rel, 2)
	if len(text) >= width-1 {
		text = errorText(r.Pairs[worst].Rel, 1)
	}
	return styled.Text(p.rowPens().Status(r.status(worst)), text).Right(width - 1)
}

func errorText(size finding.Float, digits int) string {
	if math.IsInf(float64(size), 0) {
		return "∞"
	}
	return finding.Short(float64(size), digits)
}
