package diff

import (
	"fmt"
	"math"
	"strconv"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes/internal/chart"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// profile is the state of the chart of the error along the file.
type profile struct {
	// index is the cursor's stretch.
	index    int
	absolute bool
	// ceiling is no less than any finite error in the plot.
	ceiling finding.Float
	// plot and samples are nil when they have to be worked out again.
	plot    *chart.Plot
	samples []chart.Sample
}

// lineOf is the line that stands for a stretch.
func lineOf(s numdiff.Stretch) int64 {
	if s.FirstFailing > 0 && (s.NonFinite > 0 || s.MaxRel == 0) { // WorstLine knows only finite pairs
		return s.FirstFailing
	}
	return max(s.WorstLine, s.FirstLine, 1)
}

func (pr *profile) size(s numdiff.Stretch) finding.Float {
	if pr.absolute {
		return s.MaxAbs
	}
	return s.MaxRel
}

// height is where a stretch is drawn. NaN and Inf have no size, so they get a line of their own above the rest.
func (pr *profile) height(s numdiff.Stretch) finding.Float {
	if s.NonFinite > 0 {
		return 10 * pr.ceiling
	}
	return pr.size(s)
}

func (pr *profile) moveNear(stretches []numdiff.Stretch, line int64) {
	away := func(s numdiff.Stretch) int64 { return max(s.FirstLine-line, line-s.LastLine, 0) }
	pr.index = 0
	for i, s := range stretches {
		if away(s) < away(stretches[pr.index]) {
			pr.index = i
		}
	}
}

func (p *pane) stretch() (numdiff.Stretch, bool) {
	if p.profile.index >= len(p.figures.Profile) {
		return numdiff.Stretch{}, false
	}
	return p.figures.Profile[p.profile.index], true
}

func (p *pane) arrangeProfile() {
	pr, stretches := &p.profile, p.figures.Profile
	if len(stretches) == 0 {
		return
	}
	pr.index = min(max(pr.index, 0), len(stretches)-1)
	if pr.plot != nil {
		return
	}
	c := finding.Chart{
		Kind: finding.Points, X: finding.Axis{Min: 1, Max: finding.Float(p.figures.LinesA)}, Y: finding.Axis{Log: true},
		Series: []finding.Series{{Status: finding.Tolerated}, {Status: finding.Failing}},
	}
	for _, s := range stretches {
		series := &c.Series[min(max(s.Failing, 0), 1)]
		series.X, series.Y = append(series.X, finding.Float(lineOf(s))), append(series.Y, pr.size(s))
	}
	name, limit := "rel ", p.options.Rel
	if pr.absolute {
		name, limit = "abs ", p.options.Abs
	}
	if y, err := strconv.ParseFloat(limit, 64); err == nil && len(p.rules) == 0 {
		c.Levels = []finding.Level{{Label: name + limit, Y: finding.Float(y)}}
	}
	pr.ceiling = 1
	for _, s := range stretches {
		pr.ceiling = max(pr.ceiling, min(pr.size(s), math.MaxFloat64/10))
	}
	beyond := finding.Series{Status: finding.Failing}
	for _, s := range stretches {
		if s.NonFinite > 0 {
			beyond.X, beyond.Y = append(beyond.X, finding.Float(lineOf(s))), append(beyond.Y, pr.height(s))
		}
	}
	if len(beyond.X) > 0 {
		c.Series, c.Levels = append(c.Series, beyond), append(c.Levels, finding.Level{Label: "NaN or Inf", Y: beyond.Y[0]})
	}
	pr.plot = chart.NewPlot(c, &p.pens, p.width-2, p.listHeight())
}

func (p *pane) drawProfile() []styled.Line {
	s, ok := p.stretch()
	switch {
	case p.finding == nil:
		return p.message(p.unfinished())
	case !ok:
		return p.message("Nothing differs, so there is no error to draw.")
	}
	title := "Relative error"
	if p.profile.absolute {
		title = "Absolute error"
	}
	heading := styled.Text(p.pens.Strong, title).Add(p.pens.Muted, " by line of a")
	lines := p.profile.plot.Lines(&chart.Point{X: float64(lineOf(s)), Y: float64(p.profile.height(s))})
	return page.Indent(append(styled.Fill([]styled.Line{heading}, p.headingHeight()), lines...), 1)
}

func (p *pane) explainStretch() []styled.Line {
	s, ok := p.stretch()
	if !ok {
		return nil
	}
	title := "line " + finding.Count(s.FirstLine)
	if s.LastLine > s.FirstLine {
		title = fmt.Sprintf("lines %s to %s", finding.Count(s.FirstLine), finding.Count(s.LastLine))
	}
	verdict := p.verdict(numdiff.Pair{}, finding.Tolerated)
	if len(p.rules) > 0 {
		verdict = styled.Text(p.pens.Tolerated, theme.ToleratedGlyph+" within the rules")
	}
	if s.Failing > 0 {
		verdict = p.pens.Glyph(finding.Failing).Add(p.pens.Fail, " "+finding.Plural(s.Failing, "failing line"))
	}
	worst := styled.Text(p.pens.Muted, "Text differs here, or only one side has a line.")
	if s.NonFinite > 0 {
		verdict = verdict.Add(styled.Plain, "   "+finding.Plural(s.NonFinite, "pair")+" with NaN or Inf")
		worst = styled.Line{}
	} else if s.MaxRel != 0 || s.MaxAbs != 0 {
		verdict = verdict.Add(styled.Plain, "   max abs "+errorText(s.MaxAbs, 3)+"   max rel "+errorText(s.MaxRel, 3))
		worst = styled.Line{}
	}
	if r, i := p.previewed(); i >= 0 && r.status(i) != finding.Neutral {
		room := max((p.width-8)/3, 8)
		worst = styled.Text(styled.Plain, placeName(r.label(i), r.sides[0].Number, 0))
		for side := range r.sides {
			worst = worst.Space(3).Join(p.sideName(side)).Space(1).Join(p.drawNumber(r.Pairs[i].Difference, r.status(i), side, room))
		}
	}
	return append([]styled.Line{p.title(title, "")}, page.Indent([]styled.Line{verdict, worst}, 1)...)
}

func (p *pane) actOnProfile(input tea.Msg) {
	pr, k, stretches := &p.profile, &p.keys, p.figures.Profile
	if len(stretches) == 0 {
		return
	}
	pressed, _ := input.(tea.KeyPressMsg)
	if step, ok := list.Step(input, &k.Keys, len(stretches)/5); ok {
		pr.index += step
	} else if click, ok := input.(tea.MouseClickMsg); ok {
		p.moveToColumn(click.X - 1)
	} else if way, ok := direction(pressed, k.Right, k.Left); ok {
		p.stepColumn(int(way))
	} else if way, ok := direction(pressed, k.NextMatch, k.PreviousMatch); ok {
		p.findMatch(way, false)
	} else if way, ok := direction(pressed, k.Next, k.Previous); ok {
		var found bool
		pr.index, found = list.Find(len(stretches), pr.index, int(way), func(i int) bool { return selects(p.sought(), statusOf(stretches[i].Failing > 0)) })
		if !found {
			p.notifyNoMore(soughtName(p.sought()), way)
		}
	}
	switch {
	case key.Matches(pressed, k.Filter):
		pr.absolute, pr.plot = !pr.absolute, nil
	case key.Matches(pressed, k.Inspect):
		p.goTo(p.target())
	}
}

func (p *pane) columnOf(index int) int {
	column, _ := p.profile.plot.Column(float64(lineOf(p.figures.Profile[index])))
	return column
}

// stepColumn goes to the next column of the chart that has a point.
func (p *pane) stepColumn(step int) {
	from := p.columnOf(p.profile.index)
	if next, found := list.Find(len(p.figures.Profile), p.profile.index, step, func(i int) bool { return p.columnOf(i) != from }); found {
		p.moveToColumn(p.columnOf(next))
	}
}

// moveToColumn takes the highest point of the nearest column that has one.
func (p *pane) moveToColumn(column int) {
	pr, stretches := &p.profile, p.figures.Profile
	for i, s := range stretches {
		nearer := distance(p.columnOf(pr.index), column) - distance(p.columnOf(i), column)
		if nearer > 0 || nearer == 0 && pr.height(s) > pr.height(stretches[pr.index]) {
			pr.index = i
		}
	}
}

// drawSparkline is the error along the file in one line, with the cursor's place in it.
func (p *pane) drawSparkline(r *row) styled.Line {
	line := styled.Text(p.pens.Muted, " error along the file ")
	if p.width < 60 {
		line = styled.Text(p.pens.Muted, " error ")
	}
	width, total := p.width-line.Width()-1, p.source.Len()
	if width < 1 || total == 0 {
		return styled.Line{}
	}
	if p.profile.samples == nil {
		p.profile.samples = sample(p.figures, width)
	}
	cursor := int(float64(p.lines.row) / float64(total) * float64(width))
	if number := p.lines.lineOfA(r); number > 0 && p.figures.LinesA > 0 {
		first, end := cellsOf(number, number, p.figures.LinesA, width)
		cursor = (first + end) / 2
	}
	return line.Join(chart.Sparkline(p.profile.samples, min(cursor, width-1), &p.pens))
}

// lineOfA is the line of a that r has, or else the last before it, or 0.
func (l *lines) lineOfA(r *row) int64 {
	for i := l.window.find(r.Index); i >= 0; i-- {
		if before := &l.window.rows[i]; !before.hidden() && before.sides[0].Number > 0 {
			return before.sides[0].Number
		}
	}
	return 0
}

// cellsOf is the cells, of width in all, that the lines from first to last take. It is at least one.
func cellsOf(first, last, lines int64, width int) (from, end int) {
	cell := func(line int64) int {
		return int(min(max(float64(line)/float64(max(lines, 1)), 0), 1) * float64(width))
	}
	from = min(cell(first-1), width-1)
	return from, max(cell(last), from+1)
}

func sample(figures numdiff.Figures, width int) []chart.Sample {
	samples, highest := make([]chart.Sample, width), 1.0
	for _, s := range figures.Profile {
		highest = max(highest, float64(s.MaxRel))
	}
	for _, s := range figures.Profile {
		for i, end := cellsOf(s.FirstLine, s.LastLine, figures.LinesA, width); i < end; i++ {
			samples[i].Value = max(samples[i].Value, float64(s.MaxRel))
			if s.NonFinite > 0 {
				samples[i].Value = highest
			}
			samples[i].Status = statusOf(s.Failing > 0 || samples[i].Status == finding.Failing)
		}
	}
	return samples
}
