package trajectory

import (
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/internal/chart"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// chartTrim is the lines of a chart's heading and x axis.
const chartTrim = 3

// xAxis turns a cell of the screen into a place on a chart.
type xAxis interface {
	XAt(column int) (float64, bool)
}

func (p *pane) drawChart() []styled.Line {
	column, chosen := p.columns.chosen()
	switch {
	case p.picture == nil && p.traffic.Refill == nil:
		return p.message("The steps could not be read.")
	case p.picture == nil:
		return p.message("Reading…")
	case p.view == heatView:
		return p.drawHeat()
	case p.view == overlayView && !chosen:
		return p.message("There is no column to draw at this step.")
	case p.view == overlayView:
		v, _ := p.valueOf(column)
		title := styled.Text(p.pens.Strong, p.columns.all[column].Name).Add(p.pens.Muted, " by "+p.xName())
		return p.framed(title, p.sidesLegend(), p.overlayPlot(column), float64(v.A))
	}
	plot, legend := p.errorPlot()
	title, y := styled.Text(p.pens.Strong, "Error").Add(p.pens.Muted, " by "+p.xName()+", scaled to each column"), math.NaN()
	if v, ok := p.chosenValue(); ok {
		y = float64(v.Error)
	}
	return p.framed(title, legend, plot, y)
}

func (p *pane) xName() string {
	if p.figures.ByRow {
		return "row"
	}
	return p.indexName()
}

// framed puts a plot under its heading and a sampler's windows, with the cursor at height y.
func (p *pane) framed(title, legend styled.Line, plot *chart.Plot, y float64) []styled.Line {
	for _, mark := range p.marks {
		if at, ok := parseAddress(mark.Place.Key); ok && at.Kind == stepAddress && p.inSight(at.Row) {
			plot.StampAxis(float64(p.x(at.Row, at.Step)), []rune(theme.MarkGlyph)[0], p.pens.Mark)
		}
	}
	lines := []styled.Line{p.heading(title, legend)}
	if p.hasStrip() {
		lines = append(lines, p.windowStrip(plot, p.picture.axis(), -1))
	}
	return page.Indent(append(lines, plot.Lines(&chart.Point{X: p.cursorX(), Y: y})...), 1)
}

func (p *pane) inSight(row int64) bool { return p.shown().From <= row && row < p.shown().To }

// heading drops the legend before it drops the word that the chart is zoomed.
func (p *pane) heading(title, legend styled.Line) styled.Line {
	if p.zoom.len() > 0 {
		title = title.Add(p.pens.Accent, "  zoom ×"+finding.Count(int64(math.Round(float64(p.source.Len())/float64(p.zoom.len())))))
	}
	return styled.Ends(title, legend, p.width-2)
}

func (p *pane) hasStrip() bool { return p.sampler != nil && p.chartHeight() > 8 }

func (p *pane) newPlot(c finding.Chart) *chart.Plot {
	c.Kind, c.X = finding.Lines, p.picture.axis()
	c.Moments = p.moments()
	height := p.chartHeight() - 1
	if p.hasStrip() {
		height--
	}
	return chart.NewPlot(c, &p.pens, p.width-2, height)
}

// moments has one line a row, and the first landmark's label.
func (p *pane) moments() []finding.Moment {
	var moments []finding.Moment
	axis := p.picture.axis()
	for _, l := range p.landmarks {
		if x := p.x(l.row, l.step); l.label != "" && axis.Min <= x && x <= axis.Max {
			moments = append(moments, finding.Moment{Label: l.label, X: x})
		}
	}
	return slices.CompactFunc(moments, func(a, b finding.Moment) bool { return a.X == b.X })
}

// errorPlot has the worst error, and that of the column that the cursor was put on.
func (p *pane) errorPlot() (*chart.Plot, styled.Line) {
	worst := p.picture.worst()
	worst.Name = "worst column"
	c := finding.Chart{Y: finding.Axis{Log: true}, Series: []finding.Series{worst}}
	if column, ok := p.columns.chosen(); ok && p.columns.pinned != "" {
		own := p.picture.errors(column)
		own.Name = p.columns.all[column].Name
		c.Series = append(c.Series, own)
	}
	if level := p.figures.RoundingLevel; level > 0 {
		c.Levels = []finding.Level{{Label: "one rounding", Y: level}}
	}
	plot, legend := p.newPlot(c), chart.Legend(c, &p.pens)
	if !slices.ContainsFunc(worst.Y, func(y finding.Float) bool { return y > 0 }) {
		legend = styled.Text(p.pens.Muted, "no difference here")
	}
	for i, y := range worst.Y {
		if math.IsInf(float64(y), 1) {
			plot.StampAxis(float64(worst.X[i]), []rune(theme.FailGlyph)[0], p.pens.Fail)
		}
	}
	return plot, legend
}

func (p *pane) overlayPlot(column int) *chart.Plot {
	sides := p.picture.sides(column)
	plot := p.newPlot(finding.Chart{Series: sides[:]})
	letter(plot, sides, &p.pens)
	return plot
}

// letter writes a and b on two lines every so often where they are apart, to tell them without colour.
func letter(plot *chart.Plot, sides [2]finding.Series, pens *styled.Pens) {
	const spacing = 14
	next := 0
	for i := range min(len(sides[0].X), len(sides[0].Y), len(sides[1].X), len(sides[1].Y)) {
		a := chart.Point{X: float64(sides[0].X[i]), Y: float64(sides[0].Y[i])}
		b := chart.Point{X: float64(sides[1].X[i]), Y: float64(sides[1].Y[i])}
		column, rowA, hasA := plot.Cell(a)
		_, rowB, hasB := plot.Cell(b)
		if column >= next && (hasA != hasB || hasA && max(rowA-rowB, rowB-rowA) > 1) {
			plot.Stamp(a, 'a', pens.Series[0]+pens.Strong)
			plot.Stamp(b, 'b', pens.Series[1]+pens.Strong)
			next = column + spacing
		}
	}
}

func (p *pane) sidesLegend() styled.Line {
	var line styled.Line
	for side, backend := range p.backends() {
		line = line.Space(2).Add(p.pens.Series[side], "⠶ "+finding.SideName(side))
		if backend != "" {
			line = line.Add(p.pens.Muted, " "+backend)
		}
	}
	return line
}

func (p *pane) heatMap() *chart.Heat {
	if p.heat == nil {
		c := finding.Chart{X: p.picture.axis(), Y: finding.Axis{Log: true}, Moments: p.moments()}
		for _, column := range p.columns.listed {
			series := p.picture.errors(column)
			series.Name = p.columns.all[column].Name
			c.Series = append(c.Series, series)
		}
		p.heat = chart.NewHeat(c, &p.pens, p.width-1)
	}
	return p.heat
}

func (p *pane) drawHeat() []styled.Line {
	c := &p.columns
	if len(c.listed) == 0 {
		return p.message("No column differs. f shows them all.")
	}
	heat, about := p.heatMap(), " by column, first to part first"
	if len(c.listed) > p.listHeight() {
		about += " (" + finding.Count(int64(c.cursor.Index+1)) + " of " + finding.Count(int64(len(c.listed))) + ")"
	}
	legend := styled.Text(p.pens.Rule, "·").Add(p.pens.Muted, " none  ").Join(heat.Legend())
	heading := styled.Line{}.Space(1).Join(p.heading(styled.Text(p.pens.Strong, "Error").Add(p.pens.Muted, about), legend))
	return append([]styled.Line{heading}, heat.Lines(c.cursor.Top, p.listHeight(), &chart.HeatCursor{Series: c.cursor.Index, X: p.cursorX()})...)
}

// clickChart moves the cursor to a cell of the open chart.
func (p *pane) clickChart(x, y int) {
	var axis xAxis
	switch column, chosen := p.columns.chosen(); {
	case p.picture == nil:
		return
	case p.view == heatView:
		p.columns.cursor.Click(y-1, len(p.columns.listed), p.listHeight())
		p.columns.pinChosen()
		axis = p.heatMap()
	case p.view == overlayView && chosen:
		axis, x = p.overlayPlot(column), x-1
	default:
		axis, _ = p.errorPlot()
		x--
	}
	if at, ok := axis.XAt(x); ok {
		p.goToX(at)
	}
}
