package growth

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/growth"
	"github.com/ulpscope/ulpscope/panes/internal/chart"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// fewestForPlots is the least height that has room for plots as well as a list.
const fewestForPlots = 12

// View implements [panes.Pane].
func (p *pane) View() string { return styled.Screen(p.draw(), p.width, p.height) }

func (p *pane) draw() []styled.Line {
	message := func(text string) []styled.Line { return page.Message(&p.pens, text, p.width, p.height) }
	switch {
	case p.problem != nil:
		return message(p.problem.Error())
	case len(p.all) == 0 && p.running:
		return message("Measuring…")
	case len(p.all) == 0:
		return message("There is no result.")
	case p.view == summaryView:
		return p.summary.Draw(&p.pens, p.search.Pattern, p.width, p.height)
	}
	cursor, _ := p.cursor()
	rows := p.table().Window(&p.pens, *cursor, p.width, p.listHeight())
	if p.listTop() == 0 {
		return rows
	}
	height := p.listTop() - 1
	plots := p.drawFit(height)
	if p.view == seriesView {
		plots = p.drawSeries(height)
	}
	return slices.Concat(styled.Fill(plots, height), []styled.Line{page.Title(&p.pens, p.caption(), "", p.width)}, rows)
}

// listHeight is the lines of the open view's table, heading included. The plots have the rest.
func (p *pane) listHeight() int {
	if p.height < fewestForPlots {
		return p.height
	}
	_, length := p.cursor()
	if p.view == sizesView {
		return min(length+1, p.height/2)
	}
	return min(length+1, p.height*3/10)
}

func (p *pane) listTop() int { return p.height - p.listHeight() }

func (p *pane) caption() string {
	s := p.current()
	if p.view == seriesView || len(s.Points) == 0 {
		return s.headline()
	}
	text := p.describePoint()
	if mark := p.markOn(p.place(p.onPoint.Index).Key); mark != nil {
		text = theme.MarkGlyph + " " + text + "  " + mark.Note
	}
	return text
}

// fitted is the value of the cursor's curve at a point, or NaN.
func (p *pane) fitted(point int) finding.Float {
	if s := p.current(); len(s.Matches) > 0 && point < len(s.Matches[p.onMatch.Index].Fitted) {
		return s.Matches[p.onMatch.Index].Fitted[point]
	}
	return finding.Float(math.NaN())
}

// residual is how far a point is above the cursor's curve, in percent.
func (p *pane) residual(point int) float64 {
	cost, fitted := p.current().Points[point].Cost, p.fitted(point)
	if cost == fitted {
		return 0
	}
	return math.Round(1e4*float64(cost/fitted-1))/100 + 0
}

func (p *pane) describePoint() string {
	s := p.current()
	point := s.Points[p.onPoint.Index]
	text := fmt.Sprintf("n = %s: %s", amount(point.N), amount(point.Cost))
	if s.Unit != "" {
		text += " " + s.Unit
	}
	switch off := p.residual(p.onPoint.Index); {
	case math.IsNaN(off):
		return text
	case off > 0:
		text += ", " + finding.Short(off, 3) + "% above"
	case off < 0:
		text += ", " + finding.Short(-off, 3) + "% below"
	default:
		text += ", on"
	}
	return text + " the curve for " + string(s.Matches[p.onMatch.Index].Class)
}

func amount(x finding.Float) string {
	if x == finding.Float(math.Trunc(float64(x))) && math.Abs(float64(x)) < 1e15 {
		return finding.Count(int64(x))
	}
	return finding.Short(float64(x), 6)
}

// drawFit sets the log-log plot beside the residuals.
func (p *pane) drawFit(height int) []styled.Line {
	s := p.current()
	if len(s.Points) == 0 {
		return nil
	}
	const fewestForTwo = 60
	charts, point := s.Charts(p.onMatch.Index), s.Points[p.onPoint.Index]
	costs, width := charts[0], p.width
	if len(charts) > 1 && width >= fewestForTwo {
		width = width * 3 / 5
	}
	// The measurements are stamped, so that they differ from the curve without colour.
	curves := len(costs.Series) - 1
	measured := costs.Series[curves]
	costs.Series[curves] = finding.Series{X: measured.X, Y: slices.Repeat([]finding.Float{finding.Float(math.NaN())}, len(measured.X))}
	costs.Y.Min, costs.Y.Max = slices.Min(measured.Y), slices.Max(measured.Y)*1.0001
	plot := chart.NewPlot(costs, &p.pens, width-2, height-1)
	for i, n := range measured.X {
		plot.Stamp(chart.Point{X: float64(n), Y: float64(measured.Y[i])}, 'o', p.pens.Strong)
	}
	legend := styled.Text(p.pens.Strong, costs.Y.Label+" against n").Space(2).Add(p.pens.Strong, "o").Add(styled.Plain, " measured")
	if curves > 0 {
		legend = legend.Space(2).Add(p.pens.Series[0], "⠔⠊").Add(styled.Plain, " "+costs.Series[0].Name)
	}
	left := page.Indent(append([]styled.Line{legend.Cut(width - 2)}, plot.Lines(&chart.Point{X: float64(point.N), Y: float64(point.Cost)})...), 1)
	if width == p.width {
		return left
	}
	residuals := chart.NewPlot(charts[1], &p.pens, p.width-width-1, height-1).Lines(&chart.Point{X: float64(point.N), Y: p.residual(p.onPoint.Index)})
	return styled.Beside(left, append([]styled.Line{styled.Text(p.pens.Strong, "Residuals, %")}, residuals...), width)
}

// drawSeries plots the series round the cursor's together, and stamps that one.
func (p *pane) drawSeries(height int) []styled.Line {
	together := len(p.pens.Series)
	first := p.onSeries.Index / together * together
	c := p.current().Charts()[0]
	own := c.Series[0]
	c.Series = nil
	for _, at := range p.shown[first:min(first+together, len(p.shown))] {
		line := p.all[at].Charts()[0].Series[0]
		line.Name = p.all[at].Name
		c.Series = append(c.Series, line)
	}
	plot := chart.NewPlot(c, &p.pens, p.width-2, height-1)
	for i, n := range own.X {
		plot.Stamp(chart.Point{X: float64(n), Y: float64(own.Y[i])}, 'o', p.pens.Series[p.onSeries.Index-first])
	}
	legend := styled.Text(p.pens.Strong, c.Y.Label+" against n").Space(2).Join(chart.Legend(c, &p.pens))
	return page.Indent(append([]styled.Line{legend}, plot.Lines(nil)...), 1)
}

func tableOf(f *finding.Finding, id string) finding.Table {
	if at := slices.IndexFunc(f.Evidence.Tables, func(t finding.Table) bool { return t.ID == id }); at >= 0 {
		return f.Evidence.Tables[at]
	}
	return finding.Table{}
}

// table is the open view's list. It has as many rows as the cursor has places, whatever a stored finding holds.
func (p *pane) table() *list.Table {
	if p.view == sizesView {
		return p.highlighted(p.sizesTable(), nil)
	}
	_, length := p.cursor()
	stored, rows := tableOf(p.current().finding, growth.CandidatesTable), make([][]string, length)
	if p.view == seriesView {
		stored = tableOf(p.finding, growth.SeriesTable)
	}
	for i := range rows {
		at := i
		if p.view == seriesView {
			at = p.shown[i]
		}
		if at < len(stored.Rows) {
			rows[i] = slices.Clone(stored.Rows[at])
		}
		if p.view == seriesView && len(rows[i]) > 0 {
			rows[i][0] = theme.Glyph(p.all[at].finding.Verdict) + " " + rows[i][0]
		}
	}
	stored.Rows = rows
	return p.highlighted(list.TableOf(stored), func(row int) styled.Pen {
		switch {
		case p.view == seriesView && p.all[p.shown[row]].finding.Verdict == finding.Fail:
			return p.pens.Fail
		case p.view == fitView && !p.current().Matches[row].Plausible:
			return p.pens.Muted
		}
		return styled.Plain
	})
}

func (p *pane) highlighted(table *list.Table, penOf func(row int) styled.Pen) *list.Table {
	table.Paint = func(row, _ int, text string, _ int) styled.Line {
		pen := styled.Plain
		if penOf != nil {
			pen = penOf(row)
		}
		return page.Highlight(&p.pens, pen, text, p.search.Pattern)
	}
	return table
}

func (p *pane) sizesTable() *list.Table {
	s := p.current()
	columns := []list.Column{
		{Name: "n", Numeric: true}, {Name: cmp.Or(s.Unit, "Cost"), Numeric: true}, {Name: "Curve", Numeric: true, Spare: 1}, {Name: "Off by", Numeric: true},
		{Name: "Slope", Numeric: true, Spare: 2}, {Name: "Runs", Numeric: true, Spare: 3}, {Name: "Range", Spare: 4}, {},
	}
	rows := make([][]string, len(s.Points))
	for i, point := range s.Points {
		rows[i] = []string{amount(point.N), amount(point.Cost), "", "", "", strconv.Itoa(point.Runs), "", ""}
		if off := p.residual(i); !math.IsNaN(off) {
			rows[i][2], rows[i][3] = amount(p.fitted(i)), fmt.Sprintf("%+.2f%%", off)
		}
		if before := s.Points[max(i-1, 0)]; i > 0 && before.Cost > 0 {
			rows[i][4] = fmt.Sprintf("%.2f", math.Log(float64(point.Cost/before.Cost))/math.Log(float64(point.N/before.N)))
		}
		if point.Low != point.High {
			rows[i][6] = amount(point.Low) + " to " + amount(point.High)
		}
		if p.markOn(p.place(i).Key) != nil {
			rows[i][7] = theme.MarkGlyph
		}
	}
	return list.NewTable(columns, rows)
}

func (p *pane) layOutSummary() []styled.Line {
	f, width := p.current().finding, min(p.width, page.ProseWidth)-2
	evidence := finding.Evidence{Notes: p.notes(), Facts: f.Evidence.Facts, Tables: f.Evidence.Tables}
	return page.Indent(page.Paragraphs(styled.Wrap(styled.Plain, p.current().headline(), width), page.Evidence(&p.pens, evidence, width)), 1)
}
