package parity

import (
	"math"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/parity"
	"github.com/ulpscope/ulpscope/panes/internal/chart"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

const (
	// lowestChart and narrowestChart are the least room worth drawing in, title and axes included.
	lowestChart, narrowestChart = 6, 36
	// twoRows is the height from which charts are stacked even under the table.
	twoRows   = 30
	cutsWidth = 52
)

// shapes fetches the cursor's shape from a live source, one at a time.
type shapes struct {
	source   *parity.Source
	fetching bool
	fetched  *parity.Shape
}

type shapeMsg struct {
	source *parity.Source
	shape  parity.Shape
}

func (s *shapes) receive(msg shapeMsg) {
	if msg.source == s.source {
		s.fetching, s.fetched = false, &msg.shape
	}
}

func (p *pane) fetchShape() tea.Cmd {
	x, source := p.parameter(), p.source
	if x == nil || source == nil || p.fetching || p.fetched != nil && p.fetched.Name == x.Name {
		return nil
	}
	// A live trace is finer than a stored one, but only the full view is worth the wait.
	if p.view != chartsView && (p.view != parametersView || p.shapeOf(x) != nil) {
		return nil
	}
	p.fetching = true
	name := x.Name
	return func() tea.Msg { return shapeMsg{source, source.Shape(name)} }
}

// shapeOf is nil if none is at hand.
func (p *pane) shapeOf(x *parity.Parameter) *parity.Shape {
	if p.fetched != nil && p.fetched.Name == x.Name {
		return p.fetched
	}
	if i := slices.IndexFunc(p.figures.Shapes, func(s parity.Shape) bool { return s.Name == x.Name }); i >= 0 {
		return &p.figures.Shapes[i]
	}
	return nil
}

// block draws something in the room that it is given.
type block func(width, height int) []styled.Line

// row sets blocks side by side, as many as fit.
func row(width, height int, blocks ...block) []styled.Line {
	blocks = blocks[:max(1, min(len(blocks), width/narrowestChart))]
	each := width / len(blocks)
	var lines []styled.Line
	for i, draw := range blocks {
		lines = styled.Beside(lines, styled.Fill(draw(each-1, height), height), i*each)
	}
	return lines
}

func (p *pane) drawChartRow(x *parity.Parameter, height int) []styled.Line {
	shape := p.shapeOf(x)
	switch {
	case x.Oddity == parity.Constant:
		return nil
	case shape != nil:
		return row(p.width, height, p.densities(shape), p.qq(shape), p.traces(shape))
	case p.source != nil:
		return nil // it is on its way
	}
	quantiles := func(m parity.Marginal) parity.Outline {
		return parity.Outline{Quantiles: []finding.Float{m.Q05, m.Q25, m.Q50, m.Q75, m.Q95}}
	}
	excuse := func(width, _ int) []styled.Line {
		const text = "Densities and traces were stored only for the parameters that agree least. With the inputs at hand, all have them."
		return append([]styled.Line{{}}, styled.Wrap(p.pens.Muted, text, width)...)
	}
	return row(p.width, height, p.qq(&parity.Shape{A: quantiles(x.A), B: quantiles(x.B)}), excuse)
}

// drawCharts explains a parameter, and fills the rest of height with its charts, in two rows from the given height.
func (p *pane) drawCharts(x *parity.Parameter, height, stackFrom int) []styled.Line {
	lines, shape := p.explain(x), p.shapeOf(x)
	room := height - len(lines)
	if room < lowestChart {
		return lines
	}
	if shape == nil || x.Oddity == parity.Constant || room < stackFrom {
		return append(lines, p.drawChartRow(x, room)...)
	}
	lower := max(2*room/5, lowestChart)
	upper := []block{p.densities(shape), p.qq(shape)}
	if len(x.Quantile.Cuts) > 0 && p.width >= 3*cutsWidth {
		upper = append(upper, func(width, _ int) []styled.Line {
			return append([]styled.Line{styled.Text(p.pens.Strong, " Quantile test")}, p.drawCuts(x, width)...)
		})
	}
	return slices.Concat(lines, row(p.width, room-lower, upper...), row(p.width, lower, p.traces(shape)))
}

// plot draws a chart under its title and a key.
func (p *pane) plot(title string, key styled.Line, c finding.Chart, stamp func(*chart.Plot)) block {
	return func(width, height int) []styled.Line {
		plot := chart.NewPlot(c, &p.pens, width, height-1)
		stamp(plot)
		return append([]styled.Line{styled.Text(p.pens.Strong, " "+title).Space(2).Join(key).Cut(max(width, 1))}, plot.Lines(nil)...)
	}
}

func (p *pane) densities(shape *parity.Shape) block {
	c := shape.Densities()
	title := "Density"
	if shape.Atoms {
		title = "Share of each value"
	} else if shape.Log {
		title = "Density of the log"
	}
	return p.plot(title, chart.Legend(c, &p.pens), c, func(plot *chart.Plot) {
		// Each side's letter goes where it is furthest above the other, for those who see no colour.
		for side, own := range c.Series {
			other, best := c.Series[1-side].Y, -1
			for i := range min(len(own.Y), len(other)) {
				if best < 0 || own.Y[i]-other[i] > own.Y[best]-other[best] {
					best = i
				}
			}
			if best >= 0 {
				plot.Stamp(chart.Point{X: float64(own.X[best]), Y: float64(own.Y[best])}, rune('a'+side), p.pens.Series[side])
			}
		}
	})
}

func (p *pane) qq(shape *parity.Shape) block {
	c := shape.QQ()
	// A dotted diagonal is told from the line even without colour.
	var dotted []finding.Float
	for _, x := range c.Series[0].X {
		dotted = append(dotted, x, finding.Float(math.NaN()))
	}
	c.Series[0].X, c.Series[0].Y = dotted, dotted
	key := styled.Text(p.pens.Series[1], "⠤⠤").Add(p.pens.Muted, " b against a  ").Add(p.pens.Series[0], "⠄⠄").Add(p.pens.Muted, " if equal")
	return p.plot("Q-Q", key, c, func(*chart.Plot) {})
}

func (p *pane) traces(shape *parity.Shape) block {
	c := shape.Traces(2 * p.width)
	return p.plot("Traces", styled.Text(p.pens.Muted, "a's chains, then b's"), c, func(plot *chart.Plot) {
		for side, series := range c.Series {
			if len(series.X) > 0 {
				plot.StampAxis(float64(series.X[0]), rune('a'+side), p.pens.Series[side])
			}
		}
	})
}
