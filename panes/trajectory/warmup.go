package trajectory

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/verify"
	"github.com/ulpscope/ulpscope/panes/internal/bits"
	"github.com/ulpscope/ulpscope/panes/internal/chart"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/operation"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/press"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// warmup is the state of the view of what a sampler adapts.
type warmup struct {
	window        int
	cursor        list.Cursor
	differingOnly bool
}

// tuned is the step size or an element of the inverse metric, at the end of a window.
type tuned struct {
	name string
	a, b finding.Float
}

func (p *pane) windowAt(iteration int) int {
	return max(slices.IndexFunc(p.sampler.Windows, func(w verify.Window) bool { return iteration <= w.Last }), 0)
}

// window is the one under the cursor.
func (p *pane) window() (verify.Window, bool) {
	if at := p.warmup.window; at >= 0 && at < len(p.sampler.Windows) {
		return p.sampler.Windows[at], true
	}
	return verify.Window{}, false
}

// tuningAt says which window an iteration is in, and its step sizes if they were kept.
func (p *pane) tuningAt(iteration int) string {
	s, text := p.sampler, "sampling"
	if iteration <= s.Warmup {
		text = "warm-up"
	}
	var sizes []string
	for _, series := range []finding.Series{s.A.StepSizes, s.B.StepSizes} {
		if at := slices.Index(series.X, finding.Float(min(iteration, s.Warmup+1))); at >= 0 && at < len(series.Y) {
			sizes = append(sizes, finding.Short(float64(series.Y[at]), 3))
		}
	}
	switch {
	case len(sizes) < 2:
		return text
	case sizes[0] == sizes[1]:
		return text + " · step size ≈" + sizes[0]
	}
	return text + " · step size a " + sizes[0] + " b " + sizes[1]
}

// windowStrip names the windows over a plot of iterations, with one picked out.
func (p *pane) windowStrip(plot *chart.Plot, axis finding.Axis, picked int) styled.Line {
	var line styled.Line
	for i, w := range p.sampler.Windows {
		if finding.Float(w.Last) < axis.Min || finding.Float(w.First) > axis.Max {
			continue
		}
		from, _ := plot.Column(float64(w.First))
		to, _ := plot.Column(float64(w.Last) + 1)
		from = max(from, line.Width())
		if finding.Float(w.Last) >= axis.Max {
			to = p.width - 2
		}
		pen, rule := p.pens.Muted, p.pens.Rule
		if i == picked {
			pen, rule = p.pens.Key, p.pens.Accent
		}
		part := styled.Text(rule, "├")
		if name := styled.Text(pen, w.Kind); name.Width() < to-from {
			part = part.Join(name)
		}
		line = line.Space(from - line.Width()).Join(part.Repeat(rule, "─", to-from-part.Width()).Slice(0, to-from))
	}
	return line
}

// tunings lists the step size, and then the inverse metric with its most different element first.
func (p *pane) tunings() []tuned {
	s, at := p.sampler, p.warmup.window
	if at < 0 || at >= min(len(s.A.Tunings), len(s.B.Tunings)) {
		return nil
	}
	a, b := s.A.Tunings[at], s.B.Tunings[at]
	all := []tuned{{"step size", a.StepSize, b.StepSize}}
	for i := range min(len(s.Names), len(a.InverseMetric), len(b.InverseMetric)) {
		if !p.warmup.differingOnly || a.InverseMetric[i] != b.InverseMetric[i] {
			all = append(all, tuned{"M⁻¹ " + s.Names[i], a.InverseMetric[i], b.InverseMetric[i]})
		}
	}
	slices.SortStableFunc(all[1:], func(x, y tuned) int { return cmp.Compare(y.gap(), x.gap()) })
	return all
}

func (t tuned) gap() float64 {
	return math.Abs(float64(t.a-t.b)) / max(math.Abs(float64(t.a)), math.Abs(float64(t.b)))
}

func (t tuned) difference() string {
	const slight = 0.01 // below this, a ratio would read as 1
	switch gap := t.gap(); {
	case t.a == t.b:
		return "same"
	case gap < slight:
		return "rel " + finding.Short(gap, 2)
	}
	return "b = " + finding.Short(float64(t.b/t.a), 3) + " a"
}

func (p *pane) tuningRows() [][]string {
	var rows [][]string
	for _, t := range p.tunings() {
		rows = append(rows, []string{t.name, page.Exact(t.a), page.Exact(t.b), t.difference()})
	}
	return rows
}

// tuningHeight is the lines of the panel under the chart of step sizes.
func (p *pane) tuningHeight() int { return min(len(p.sampler.Names)+3, p.height*3/8) }

func (p *pane) stepSizePlot() (*chart.Plot, finding.Axis) {
	s := p.sampler
	sides := [2]finding.Series{s.A.StepSizes, s.B.StepSizes}
	// Sampling keeps one step size, so it gets only room for its name.
	end := finding.Float(s.Warmup + min(s.Draws, max(s.Warmup/6, 2)))
	for i, side := range sides {
		if n := min(len(side.X), len(side.Y)); n > 0 {
			sides[i] = finding.Series{X: append(side.X[:n:n], end), Y: append(side.Y[:n:n], side.Y[n-1])}
		}
	}
	c := finding.Chart{Kind: finding.Lines, X: finding.Axis{Min: 1, Max: end}, Y: finding.Axis{Log: true}, Series: sides[:]}
	plot := chart.NewPlot(c, &p.pens, p.width-2, p.height-p.tuningHeight()-2)
	letter(plot, sides, &p.pens)
	return plot, c.X
}

func (p *pane) drawWarmup() []styled.Line {
	w, ok := p.window()
	if !ok {
		return p.message("This run has no record of its warm-up.")
	}
	plot, axis := p.stepSizePlot()
	title := styled.Text(p.pens.Strong, "Step size").Add(p.pens.Muted, " by iteration")
	lines := []styled.Line{styled.Ends(title, p.sidesLegend(), p.width-2), p.windowStrip(plot, axis, p.warmup.window)}
	lines = append(lines, plot.Lines(&chart.Point{X: float64(w.Last), Y: math.NaN()})...)
	lines = append(styled.Fill(page.Indent(lines, 1), p.height-p.tuningHeight()), page.Title(&p.pens, p.windowName(w), windowJob(w), p.width))
	lines = append(lines, head(p.notesAt(p.windowAddress()), 1)...)

	rows := p.tuningRows()
	table := list.NewTable([]list.Column{{Name: "at its end", Elastic: true}, {Name: "a", Numeric: true}, {Name: "b", Numeric: true}, {Name: "difference", Spare: 1}}, rows)
	table.Paint = func(row, column int, text string, _ int) styled.Line {
		if column == 1 || column == 2 {
			return page.Differing(p.digitsPen(), text, rows[row][3-column])
		}
		return page.Highlight(&p.pens, styled.Plain, text, p.search.Pattern)
	}
	p.warmup.cursor.Clamp(len(rows), p.height-len(lines)-1)
	return append(lines, table.Window(&p.pens, p.warmup.cursor, p.width, p.height-len(lines))...)
}

func (p *pane) windowName(w verify.Window) string {
	return fmt.Sprintf("window %d, iterations %s to %s", p.warmup.window+1, finding.Count(int64(w.First)), finding.Count(int64(w.Last)))
}

func windowJob(w verify.Window) string {
	switch w.Kind {
	case "step size":
		return "adapts the step size"
	case "metric":
		return "adapts step size and metric"
	}
	return w.Kind
}

func (p *pane) actOnWarmup(input tea.Msg) {
	k, w, rows := &p.keys, &p.warmup, p.tunings()
	height := p.tuningHeight() - 2 - min(len(p.notesAt(p.windowAddress())), 1)
	step, moves := list.Step(input, &k.Keys, height)
	click, clicked := input.(tea.MouseClickMsg)
	window, exists := p.window()
	switch way := press.Way(input, k.Right, k.Left) + press.Way(input, k.Next, k.Previous); {
	case moves:
		w.cursor.Move(step)
	case way != 0:
		w.window = max(min(w.window+way, len(p.sampler.Windows)-1), 0)
	case press.Is(input, k.Filter):
		w.differingOnly = !w.differingOnly
	case press.Is(input, k.bits) && w.cursor.Index < len(rows):
		t := rows[w.cursor.Index]
		p.inspector = bits.New(operation.Pair(t.name+", "+p.windowName(window), t.a, t.b))
	case press.Is(input, k.Inspect) && exists && p.ready():
		p.setView(errorView)
		p.row = p.source.near(rowOf(window.First), 1)
		p.zoom = span{rowOf(window.First), max(rowOf(window.Last)+1, rowOf(window.First)+closestZoom)}
	case clicked && click.Y < p.height-p.tuningHeight():
		plot, _ := p.stepSizePlot()
		if x, ok := plot.XAt(click.X - 1); ok {
			w.window = p.windowAt(int(math.Round(x)))
		}
	case clicked:
		w.cursor.Click(click.Y-p.height+height, len(rows), height)
	}
	w.cursor.Clamp(len(p.tunings()), height)
}
