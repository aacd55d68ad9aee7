package chart

import (
	"math"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// A braille cell is two dots wide and four high.
const (
	dotsAcross, dotsDown = 2, 4
	blankBraille         = '\u2800'
)

// Point is a position on a plot's axes.
type Point struct{ X, Y float64 }

// Plot is a chart of points or lines, laid out for one size. Drawing it again
// with another cursor is cheap. The x axis has a cross under each point of a
// failing series, also under one whose y can't be shown.
type Plot struct {
	xAxis
	y       scale
	rows    int
	yLabels map[int]string
	// grid holds the rows from the top, and then the x axis.
	grid [][]cell
}

type cell struct {
	glyph rune
	pen   styled.Pen
}

// NewPlot lays out c in width by height cells, axes included.
func NewPlot(c finding.Chart, pens *styled.Pens, width, height int) *Plot {
	return NewAlignedPlot(c, pens, width, height, 0)
}

// NewAlignedPlot is [NewPlot] with a y axis at least margin wide, so that plots can share an x axis.
func NewAlignedPlot(c finding.Chart, pens *styled.Pens, width, height, margin int) *Plot {
	p := &Plot{
		xAxis: xAxis{pens: pens, width: width, x: newScale(c.X), margin: max(margin, 2)},
		y:     newScale(c.Y), rows: max(height-2, 1), yLabels: map[int]string{},
	}
	for _, series := range c.Series {
		for i := range min(len(series.X), len(series.Y)) {
			p.x.include(float64(series.X[i]))
			p.y.include(float64(series.Y[i]))
		}
	}
	for _, level := range c.Levels {
		p.y.include(float64(level.Y))
	}
	for _, moment := range c.Moments {
		p.x.include(float64(moment.X))
	}
	p.y.toDecades()
	p.labelYAxis()
	p.columns = max(width-p.margin, 1)
	p.clear()
	for _, level := range c.Levels {
		p.drawLevel(level)
	}
	for _, moment := range c.Moments {
		p.drawMoment(moment)
	}
	// Failures go on top.
	for _, failing := range []bool{false, true} {
		for i, series := range c.Series {
			if (series.Status == finding.Failing) == failing {
				p.drawSeries(series, seriesPen(pens, series, i), c.Kind == finding.Lines)
			}
		}
	}
	for _, level := range c.Levels {
		p.labelLevel(level)
	}
	for _, moment := range c.Moments {
		p.labelMoment(moment)
	}
	return p
}

func seriesPen(pens *styled.Pens, series finding.Series, index int) styled.Pen {
	if series.Status == finding.Neutral {
		return pens.Series[index%len(pens.Series)]
	}
	return pens.Status(series.Status)
}

func (p *Plot) labelYAxis() {
	ticks := p.y.ticks(max((p.rows+1)/2, 2))
	if len(ticks) < 2 && p.rows > 1 { // one label gives no scale
		ticks = p.y.ticks(max(p.rows, 5))
	}
	digits := digitsFor(ticks)
	for _, tick := range ticks {
		if row, ok := p.rowOf(tick); ok {
			p.yLabels[row] = finding.Short(tick, digits)
			p.margin = max(p.margin, len(p.yLabels[row])+2)
		}
	}
}

func (p *Plot) clear() {
	p.grid = make([][]cell, p.rows+1)
	for row := range p.grid {
		blank := cell{glyph: ' '}
		if row == p.rows {
			blank = cell{'─', p.pens.Rule}
		}
		for range p.columns {
			p.grid[row] = append(p.grid[row], blank)
		}
	}
}

func (p *Plot) rowOf(y float64) (int, bool) {
	dot, ok := p.y.step(y, p.rows*dotsDown)
	return p.rows - 1 - dot/dotsDown, ok
}

func (p *Plot) drawLevel(level finding.Level) {
	if row, ok := p.rowOf(float64(level.Y)); ok {
		for column := range p.grid[row] {
			p.grid[row][column] = cell{'╌', p.pens.Muted}
		}
	}
}

// labelLevel writes a level's label on the rightmost part of its line that no point is on.
func (p *Plot) labelLevel(level finding.Level) {
	row, ok := p.rowOf(float64(level.Y))
	label := []rune(" " + finding.Visible(level.Label) + " ")
	if !ok || level.Label == "" || styled.Width(string(label)) != len(label) {
		return
	}
	free := 0
	for column := p.columns - 2; column >= 0; column-- {
		if free++; p.grid[row][column].glyph != '╌' {
			free = 0
		}
		if free == len(label) {
			for i, glyph := range label {
				p.grid[row][column+i].glyph = glyph
			}
			return
		}
	}
}

const momentGlyph = '┊'

func (p *Plot) drawMoment(moment finding.Moment) {
	if column, ok := p.Column(float64(moment.X)); ok {
		for row := range p.rows {
			p.grid[row][column-p.margin] = cell{momentGlyph, p.pens.Muted}
		}
	}
}

// labelMoment writes a moment's label beside its line, as high up as there is room.
func (p *Plot) labelMoment(moment finding.Moment) {
	column, ok := p.Column(float64(moment.X))
	label := []rune(finding.Visible(moment.Label))
	if !ok || len(label) == 0 || styled.Width(string(label)) != len(label) {
		return
	}
	column -= p.margin
	for _, cells := range p.grid[:p.rows] {
		for _, start := range []int{column + 1, column - len(label)} {
			if start < 0 || start+len(label) > len(cells) || !isFree(cells[max(start-1, 0):min(start+len(label)+1, len(cells))]) {
				continue
			}
			for i, glyph := range label {
				cells[start+i] = cell{glyph, p.pens.Muted}
			}
			return
		}
	}
}

func isFree(cells []cell) bool {
	return !slices.ContainsFunc(cells, func(c cell) bool { return c.glyph != ' ' && c.glyph != momentGlyph })
}

// Cell is where a point is drawn, counted from the plot's top left corner.
func (p *Plot) Cell(at Point) (column, row int, ok bool) {
	column, hasX := p.Column(at.X)
	row, hasY := p.rowOf(at.Y)
	return column, row, hasX && hasY
}

// Stamp puts a glyph, one cell wide, on a point. It tells points apart without colour.
func (p *Plot) Stamp(at Point, glyph rune, pen styled.Pen) {
	if column, row, ok := p.Cell(at); ok {
		p.grid[row][column-p.margin] = cell{glyph, pen}
	}
}

// StampAxis puts a glyph, one cell wide, on the x axis.
func (p *Plot) StampAxis(x float64, glyph rune, pen styled.Pen) {
	if column, ok := p.Column(x); ok {
		p.grid[p.rows][column-p.margin] = cell{glyph, pen}
	}
}

func (p *Plot) drawSeries(series finding.Series, pen styled.Pen, joined bool) {
	var lastX, lastY int
	continues := false
	for i := range min(len(series.X), len(series.Y)) {
		x, hasX := p.x.step(float64(series.X[i]), p.columns*dotsAcross)
		y, hasY := p.y.step(float64(series.Y[i]), p.rows*dotsDown)
		if hasX && series.Status == finding.Failing {
			p.grid[p.rows][x/dotsAcross] = cell{[]rune(theme.FailGlyph)[0], pen}
		}
		if !hasX || !hasY {
			continues = false
			continue
		}
		if !continues {
			lastX, lastY = x, y
		}
		p.drawSegment(lastX, lastY, x, y, pen)
		if !joined && len(series.X) <= 4*p.columns {
			// One dot is easy to miss, so where there is room a point takes four.
			p.drawSegment(x^1, y, x^1, y^1, pen)
			p.drawDot(x, y^1, pen)
		}
		lastX, lastY, continues = x, y, joined
	}
}

func (p *Plot) drawSegment(x0, y0, x1, y1 int, pen styled.Pen) {
	steps := max(x1-x0, x0-x1, y1-y0, y0-y1, 1)
	along := func(from, to, i int) int { return from + int(math.Round(float64((to-from)*i)/float64(steps))) }
	for i := range steps + 1 {
		p.drawDot(along(x0, x1, i), along(y0, y1, i), pen)
	}
}

// drawDot counts dots from the bottom left.
func (p *Plot) drawDot(x, y int, pen styled.Pen) {
	bits := [dotsAcross][dotsDown]rune{{0x40, 0x04, 0x02, 0x01}, {0x80, 0x20, 0x10, 0x08}}
	c := &p.grid[p.rows-1-y/dotsDown][x/dotsAcross]
	if c.glyph&^0xff != blankBraille {
		c.glyph = blankBraille
	}
	c.glyph |= bits[x%dotsAcross][y%dotsDown]
	c.pen = pen
}

// Lines draws the plot. A cursor, if given, is an upright line through its point.
func (p *Plot) Lines(cursor *Point) []styled.Line {
	cursorColumn, cursorRow := -1, -1
	if cursor != nil {
		if column, ok := p.Column(cursor.X); ok {
			cursorColumn = column - p.margin
		}
		if row, ok := p.rowOf(cursor.Y); ok {
			cursorRow = row
		}
	}
	lines := make([]styled.Line, 0, p.rows+2)
	for row, cells := range p.grid {
		if cursorColumn >= 0 {
			cells = append([]cell(nil), cells...)
			cells[cursorColumn] = p.underCursor(cells[cursorColumn], row, cursorRow)
		}
		lines = append(lines, p.yAxis(row).Join(join(cells)).Slice(0, p.width))
	}
	return append(lines, p.labels())
}

func (p *Plot) underCursor(c cell, row, cursorRow int) cell {
	switch {
	case row == cursorRow:
		return cell{'●', p.pens.Accent}
	case row == p.rows:
		return cell{'▲', p.pens.Accent}
	case c.glyph == ' ' || c.glyph == momentGlyph:
		return cell{'│', p.pens.Accent}
	}
	return c
}

func (p *Plot) yAxis(row int) styled.Line {
	label, glyph := p.yLabels[row], " │"
	if row == p.rows {
		glyph = " └"
	} else if label != "" {
		glyph = " ┤"
	}
	return styled.Text(p.pens.Muted, label).Right(p.margin-2).Add(p.pens.Rule, glyph)
}

func join(cells []cell) styled.Line {
	var runs []styled.Line
	for len(cells) > 0 {
		var text strings.Builder
		pen := cells[0].pen
		for len(cells) > 0 && cells[0].pen == pen {
			text.WriteRune(cells[0].glyph)
			cells = cells[1:]
		}
		runs = append(runs, styled.Text(pen, text.String()))
	}
	return styled.Line{}.Join(runs...)
}
