package trajectory

import (
	"fmt"
	"math"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/verify"
	"github.com/ulpscope/ulpscope/panes/internal/chart"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/press"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// divergences is the state of the view of NUTS's divergent transitions, which has the sides next to each other.
type divergences struct {
	side    int
	cursors [2]list.Cursor
	// turn counts the changes of the parameter that is plotted against the clearest.
	turn int
}

func (p *pane) divergencesOf(side int) *verify.Divergences {
	if side == 0 {
		return &p.sampler.A.Divergences
	}
	return &p.sampler.B.Divergences
}

// transition is the one under the cursor.
func (p *pane) transition() (verify.Divergence, bool) {
	d := &p.divergences
	if all, at := p.divergencesOf(d.side).Transitions, d.cursors[d.side].Index; at >= 0 && at < len(all) {
		return all[at], true
	}
	return verify.Divergence{}, false
}

func (p *pane) transitionRows(side int) [][]string {
	var rows [][]string
	for _, t := range p.divergencesOf(side).Transitions {
		rows = append(rows, []string{
			finding.Count(int64(t.Chain)), finding.Count(int64(t.Iteration)), finding.Count(int64(t.Steps)), finding.Short(float64(t.EnergyError), 3),
		})
	}
	return rows
}

// divergenceHeights shares out the screen: a side's heading and plot, its list, and the panel under both.
func (p *pane) divergenceHeights() (plot, rows, panel int) {
	panel = min(p.height/4, 6)
	rows = (p.height - panel) / 3
	return p.height - panel - rows, rows, panel
}

func (p *pane) drawDivergences() []styled.Line {
	if len(p.divergencesOf(0).Transitions)+len(p.divergencesOf(1).Transitions) == 0 {
		var facts []finding.Fact
		for side, backend := range p.backends() {
			facts = append(facts, finding.Fact{Label: finding.SideName(side) + " " + backend, Value: p.divergencesOf(side).Summary})
		}
		return page.Indent(page.Section(&p.pens, "Divergent transitions", page.Facts(&p.pens, facts, p.width-2)), 1)
	}
	_, _, panel := p.divergenceHeights()
	half := p.width / 2
	lines := styled.Beside(p.drawSide(0, half-1), p.drawSide(1, p.width-half), half)
	return append(styled.Fill(lines, p.height-panel), p.explainTransition()...)
}

func (p *pane) drawSide(side, width int) []styled.Line {
	d, backend := p.divergencesOf(side), p.backends()[side]
	plotHeight, listHeight, _ := p.divergenceHeights()
	pen := p.pens.Strong
	if side == p.divergences.side {
		pen = p.pens.Key
	}
	count := fmt.Sprintf("  %s of %s diverged", finding.Count(int64(d.Count)), finding.Count(int64(d.Draws)))
	lines := []styled.Line{styled.Text(pen, finding.SideName(side)+" "+backend).Cut(max(width-1-len(count), width/3)).Add(p.pens.Muted, count)}
	if len(d.Transitions) == 0 {
		return page.Indent(lines, 1)
	}
	lines = page.Indent(styled.Fill(append(lines, p.scatter(side, width-2, plotHeight-1)...), plotHeight), 1)
	table := list.NewTable([]list.Column{
		{Name: "chain", Numeric: true}, {Name: "iteration", Numeric: true}, {Name: "steps", Numeric: true, Spare: 1}, {Name: "ΔH", Numeric: true},
	}, p.transitionRows(side))
	table.Paint = func(row, column int, text string, _ int) styled.Line {
		if column == 0 && p.isMarked(transitionAddress(side, d.Transitions[row])) {
			return styled.Text(p.pens.Mark, theme.MarkGlyph).Space(1).Add(styled.Plain, text)
		}
		return page.Highlight(&p.pens, styled.Plain, text, p.search.Pattern)
	}
	p.divergences.cursors[side].Clamp(table.Len(), listHeight-1)
	cursor := p.divergences.cursors[side]
	if side != p.divergences.side {
		cursor.Index = -1
	}
	return append(lines, table.Window(&p.pens, cursor, width, listHeight)...)
}

// scatter plots the divergent transitions over ordinary draws, in the two parameters where they
// gather. With one parameter, their energy error is the other axis and the draws lie along the bottom.
// Both sides share their axes.
func (p *pane) scatter(side, width, height int) []styled.Line {
	own, has := p.placesOf(side)
	if !has {
		return nil
	}
	xs, ys, cloud, frame := own.xs, own.ys, own.cloud, own
	if other, has := p.placesOf(1 - side); has && other.names == own.names {
		frame.xs, frame.ys = slices.Concat(xs, other.xs), slices.Concat(ys, other.ys)
		frame.cloud = finding.Series{X: slices.Concat(cloud.X, other.cloud.X), Y: slices.Concat(cloud.Y, other.cloud.Y)}
	}
	// Unlike points, the ends of lines are single dots, which keeps the cloud behind the crosses in a small plot.
	const roomForPoints = 20
	c := finding.Chart{Kind: finding.Lines, X: axisOver(frame.cloud.X, frame.xs), Y: axisOver(frame.cloud.Y, frame.ys), Series: []finding.Series{separate(cloud)}}
	if height >= roomForPoints {
		c.Kind, c.Series[0] = finding.Points, cloud
	}
	pens := p.pens
	pens.Series[0] = pens.Muted
	plot := chart.NewPlot(c, &pens, width, height-1)
	for i := range xs {
		plot.Stamp(chart.Point{X: float64(xs[i]), Y: float64(ys[i])}, '×', p.pens.Fail)
	}
	var cursor *chart.Point
	if at := p.divergences.cursors[side].Index; side == p.divergences.side && at >= 0 && at < len(xs) {
		cursor = &chart.Point{X: float64(xs[at]), Y: float64(ys[at])}
	}
	return append([]styled.Line{styled.Text(p.pens.Muted, own.names)}, plot.Lines(cursor)...)
}

// places is what one side's plot holds.
type places struct {
	names  string
	xs, ys []finding.Float
	cloud  finding.Series
}

func (p *pane) placesOf(side int) (places, bool) {
	d := p.divergencesOf(side)
	if len(d.Gathering) == 0 {
		return places{}, false
	}
	across, other := d.Gathering[0], -1
	up := verify.Gathering{Name: "ΔH", Background: slices.Repeat([]finding.Float{divergentAbove}, len(across.Background))}
	if n := len(d.Gathering) - 1; n > 0 {
		other = 1 + p.divergences.turn%n
		up = d.Gathering[other]
	}
	var xs, ys []finding.Float
	for _, t := range d.Transitions {
		x, y := elementOr(t.At, 0), t.EnergyError
		if other >= 0 {
			y = elementOr(t.At, other)
		}
		xs, ys = append(xs, x), append(ys, y)
	}
	cloud := finding.Series{X: withoutOutliers(across.Background), Y: withoutOutliers(up.Background)}
	return places{"↑ " + up.Name + "  → " + across.Name, xs, ys, cloud}, true
}

// divergentAbove is the energy error beyond which NUTS calls a transition divergent.
const divergentAbove = 1000

var missing = finding.Float(math.NaN())

func elementOr(values []finding.Float, index int) finding.Float {
	if index < len(values) {
		return values[index]
	}
	return missing
}

// separate puts a gap after each point, so that no line joins them.
func separate(points finding.Series) finding.Series {
	var apart finding.Series
	for i := range min(len(points.X), len(points.Y)) {
		apart.X, apart.Y = append(apart.X, points.X[i], missing), append(apart.Y, points.Y[i], missing)
	}
	return apart
}

// withoutOutliers blanks the draws beyond the 1% and 99% quantiles, since one from a heavy tail would squeeze the rest into a cell.
func withoutOutliers(draws []finding.Float) []finding.Float {
	sorted, kept := slices.Sorted(slices.Values(draws)), slices.Clone(draws)
	for i, x := range kept {
		if tail := len(sorted) / 100; x < sorted[tail] || x > sorted[len(sorted)-1-tail] {
			kept[i] = missing
		}
	}
	return kept
}

// axisOver spans the draws, and the transitions that are near them: one that was flung far is drawn
// at the edge. It is logarithmic for a scale parameter, whose values are positive and of many sizes.
func axisOver(draws, transitions []finding.Float) finding.Axis {
	const decade = 10
	unfit := func(x finding.Float) bool { return math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) }
	draws, transitions = slices.DeleteFunc(slices.Clone(draws), unfit), slices.DeleteFunc(slices.Clone(transitions), unfit)
	if len(draws) == 0 {
		return finding.Axis{}
	}
	low, high := slices.Min(draws), slices.Max(draws)
	all := slices.Concat(draws, transitions)
	axis := finding.Axis{Min: slices.Min(all), Max: slices.Max(all)}
	switch {
	case low == high:
		axis.Log = axis.Min > 0
	case axis.Min > 0 && high > decade*low:
		axis = finding.Axis{Min: max(axis.Min, low/decade), Max: min(axis.Max, high*2), Log: true}
	default:
		axis = finding.Axis{Min: max(axis.Min, low-(high-low)/2), Max: min(axis.Max, high+(high-low)/2)}
	}
	return axis
}

func (p *pane) explainTransition() []styled.Line {
	side := p.divergences.side
	d := p.divergencesOf(side)
	summary := page.Prose(styled.Plain, d.Summary, p.width)
	t, ok := p.transition()
	if !ok {
		return append([]styled.Line{page.Title(&p.pens, finding.SideName(side), "", p.width)}, summary...)
	}
	aside := fmt.Sprintf("%d of %d", p.divergences.cursors[side].Index+1, len(d.Transitions))
	if d.Count > len(d.Transitions) {
		aside += " kept"
	}
	lines := append([]styled.Line{page.Title(&p.pens, transitionName(side, t), aside, p.width)}, p.notesAt(transitionAddress(side, t))...)
	lines = append(lines, head(page.Prose(p.pens.Accent, transitionText(d, t), p.width), max(p.height/20, 1))...)
	return append(lines, summary...)
}

func transitionName(side int, t verify.Divergence) string {
	return fmt.Sprintf("%s, chain %d, iteration %s", finding.SideName(side), t.Chain, finding.Count(int64(t.Iteration)))
}

func transitionText(d *verify.Divergences, t verify.Divergence) string {
	var place []string
	for i := range min(len(d.Gathering), len(t.At)) {
		place = append(place, d.Gathering[i].Name+" "+finding.Short(float64(t.At[i]), 3))
	}
	text := "Energy error " + finding.Short(float64(t.EnergyError), 3) + " after " + finding.Plural(int64(t.Steps), "step")
	if len(place) > 0 {
		text += ", at " + strings.Join(place, ", ")
	}
	return text
}

func (p *pane) actOnDivergences(input tea.Msg) {
	k, d := &p.keys, &p.divergences
	plotHeight, listHeight, _ := p.divergenceHeights()
	step, moves := list.Step(input, &k.Keys, listHeight-1)
	click, clicked := input.(tea.MouseClickMsg)
	switch sideways, next := press.Way(input, k.Right, k.Left), press.Way(input, k.Next, k.Previous); {
	case moves:
		d.cursors[d.side].Move(step)
	case sideways != 0:
		d.side = max(sideways, 0)
	case next != 0:
		p.nextTransition(next)
	case press.Is(input, k.Filter):
		d.turn++
	case clicked:
		d.side = min(click.X/max(p.width/2, 1), 1)
		d.cursors[d.side].Click(click.Y-plotHeight-1, len(p.divergencesOf(d.side).Transitions), listHeight-1)
	}
	d.cursors[d.side].Clamp(len(p.divergencesOf(d.side).Transitions), listHeight-1)
}

// nextTransition goes through those of a, and on to those of b.
func (p *pane) nextTransition(way int) {
	d := &p.divergences
	at, others := d.cursors[d.side].Index+way, len(p.divergencesOf(1-d.side).Transitions)
	switch {
	case at >= 0 && at < len(p.divergencesOf(d.side).Transitions):
		d.cursors[d.side].Index = at
	case d.side == 0 && way > 0 && others > 0:
		d.side, d.cursors[1].Index = 1, 0
	case d.side == 1 && way < 0 && others > 0:
		d.side, d.cursors[0].Index = 0, others-1
	default:
		p.notify("There is no further divergent transition that way.")
	}
}
