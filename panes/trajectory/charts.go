package trajectory

import (
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/trajectory"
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
	_, chosen := p.columns.chosen()
	switch {
	case p.picture == nil && p.traffic.Refill == nil:
		return p.message("The steps could not be read.")
	case p.picture == nil:
		return p.message("Reading…")
	case p.view == heatView:
		return p.drawHeat()
	case p.view == overlayView && !chosen:
		return p.message("There is no column to draw at this step.")
	}
	var lines []styled.Line
	for i, f := range p.plots() {
		lines = append(lines, p.framed(f, i == 0)...)
	}
	return lines
}

// plotted is a plot with its heading, and the height of the cursor in it.
type plotted struct {
	title, legend styled.Line
	plot          *chart.Plot
	cursor        float64
}

// plots are the open view's plot and, under the error on a tall screen, the overlay on the same x axis.
func (p *pane) plots() []plotted {
	const roomForTwo = 30
	height := p.chartHeight() - 1
	if p.hasStrip() {
		height--
	}
	column, chosen := p.columns.chosen()
	switch {
	case p.view == overlayView && chosen:
		return []plotted{p.overlayPlot(column, height, 0)}
	case !chosen || height < roomForTwo:
		return []plotted{p.errorPlot(height, 0)}
	}
	// A margin to spare keeps the plots still while the worst column changes.
	const usualMargin = 10
	lower := p.overlayPlot(column, height/3, usualMargin)
	return []plotted{p.errorPlot(height-height/3-1, lower.plot.Margin()), lower}
}

func (p *pane) xName() string {
	if p.figures.ByRow {
		return "row"
	}
	return p.indexName()
}

// framed puts a plot under its heading and, if it is the top one, a sampler's windows.
func (p *pane) framed(f plotted, top bool) []styled.Line {
	for _, mark := range p.marks {
		if at, ok := parseAddress(mark.Place.Key); ok && at.Kind == stepAddress && p.inSight(at.Row) {
			f.plot.StampAxis(float64(p.x(at.Row, at.Step)), []rune(theme.MarkGlyph)[0], p.pens.Mark)
		}
	}
	lines := []styled.Line{p.heading(f.title, f.legend)}
	if top && p.hasStrip() {
		lines = append(lines, p.windowStrip(f.plot, p.picture.axis(), -1))
	}
	return page.Indent(append(lines, f.plot.Lines(&chart.Point{X: p.cursorX(), Y: f.cursor})...), 1)
}

func (p *pane) inSight(row int64) bool { return p.shown().From <= row && row < p.shown().To }

// heading drops the legend before it drops the word that the chart is zoomed.
func (p *pane) heading(title, legend styled.Line) styled.Line {
	if p.zoom.len() > 0 {
		title = title.Add(p.pens.Accent, "  zoom ×"+finding.Count(int64(math.Round(float64(p.source.Len())/float64(p.zoom.len()))))).
			Add(p.pens.Muted, ", 0 for all")
	}
	return styled.Ends(title, legend, p.width-2)
}

func (p *pane) hasStrip() bool { return p.sampler != nil && p.chartHeight() > 8 }

func (p *pane) newPlot(c finding.Chart, height, margin int) *chart.Plot {
	c.Kind, c.X, c.Moments = finding.Lines, p.picture.axis(), p.moments()
	return chart.NewAlignedPlot(c, &p.pens, p.width-2, height, margin)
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
func (p *pane) errorPlot(height, margin int) plotted {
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
	plot, legend := p.newPlot(c, height, margin), chart.Legend(c, &p.pens)
	if !slices.ContainsFunc(worst.Y, func(y finding.Float) bool { return y > 0 }) {
		legend = styled.Text(p.pens.Muted, "no difference here")
	}
	for i, y := range worst.Y {
		if math.IsInf(float64(y), 1) {
			plot.StampAxis(float64(worst.X[i]), []rune(theme.FailGlyph)[0], p.pens.Fail)
		}
	}
	title, cursor := styled.Text(p.pens.Strong, "Error").Add(p.pens.Muted, " by "+p.xName()), math.NaN()
	if p.zoom.len() == 0 || p.width >= page.ProseWidth {
		title = title.Add(p.pens.Muted, ", scaled to each column")
	}
	if v, ok := p.chosenValue(); ok {
		cursor = float64(v.Error)
	}
	return plotted{title, legend, plot, cursor}
}

func (p *pane) overlayPlot(column, height, margin int) plotted {
	sides := p.picture.sides(column)
	plot := p.newPlot(finding.Chart{Series: sides[:]}, height, margin)
	letter(plot, sides, &p.pens)
	v, _ := p.valueOf(column)
	return plotted{styled.Text(p.pens.Strong, p.columns.all[column].Name).Add(p.pens.Muted, " by "+p.xName()), p.sidesLegend(), plot, float64(v.A)}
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
			f := &p.columns.all[column]
			if series.Name = f.Name; f.Role != trajectory.Judged {
				series.Name, series.Status = f.Name+" ("+string(f.Role)+")", finding.Tolerated
			}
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
	heat, about := p.heatMap(), " by column"
	if p.zoom.len() == 0 || p.width >= page.ProseWidth {
		about += ", first to part on top"
	}
	if len(c.listed) > p.listHeight() {
		about += " (" + finding.Count(int64(c.cursor.Index+1)) + "/" + finding.Count(int64(len(c.listed))) + ")"
	}
	legend := styled.Text(p.pens.Rule, "·").Add(p.pens.Muted, " none  ").Join(heat.Legend())
	heading := styled.Line{}.Space(1).Join(p.heading(styled.Text(p.pens.Strong, "Error").Add(p.pens.Muted, about), legend))
	return append([]styled.Line{heading}, heat.Lines(c.cursor.Top, p.listHeight(), &chart.HeatCursor{Series: c.cursor.Index, X: p.cursorX()})...)
}

// clickChart moves the cursor to a cell of the open chart.
func (p *pane) clickChart(x, y int) {
	var axis xAxis
	switch {
	case p.picture == nil:
		return
	case p.view == heatView:
		p.columns.cursor.Click(y-1, len(p.columns.listed), p.listHeight())
		p.columns.pinChosen()
		axis = p.heatMap()
	default:
		axis, x = p.plots()[0].plot, x-1
	}
	if at, ok := axis.XAt(x); ok {
		p.goToX(at)
	}
}
