package report

import (
	"html/template"
	"math"

	"gonum.org/v1/plot/vg"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// The size of a plot's area. The style sheet keeps the same proportions.
const plotWidth, plotHeight = 500, 230

// figure is a chart laid out for the page: shapes in SVG, and labels to put around them.
type figure struct {
	chart
	SVG    template.HTML
	Legend []legendEntry
	// Bars is set for a bar chart, and the ticks for any other.
	Bars                       []barLabel
	XTicks, YTicks, LevelTicks []tick
	MomentLines                []momentLine
	// Heat is set for a heat chart.
	Heat *heatScale
}

// momentLine is a vertical line. Each has its label a row lower than the last, on the side that has more room.
type momentLine struct {
	tick
	Row       int
	LabelLeft bool
}

func (f *figure) placeMoments(across extent) {
	for i, m := range f.Moments {
		share := across.share(float64(m.X))
		f.MomentLines = append(f.MomentLines, momentLine{tick{m.Label, share}, i, share > 0.55})
	}
}

type legendEntry struct {
	Swatch template.HTML
	Name   string
}

type barLabel struct {
	Label, Total string
}

func newFigure(c chart) figure {
	f := figure{chart: c}
	for i, s := range c.Series {
		if s.Name != "" {
			f.Legend = append(f.Legend, legendEntry{swatch(c.Kind, penOf(c, i)), s.Name})
		}
	}
	switch c.Kind {
	case finding.Bars:
		f.drawBars()
	case finding.Heat:
		f.drawHeat()
	default:
		f.drawPlot()
	}
	return f
}

func (f *figure) drawBars() {
	const rowHeight, margin, leastLength = 20, 3, 3
	bars := barsOf(f.chart)
	longest := 0.0
	for _, b := range bars {
		longest = max(longest, b.total)
	}
	d := newDrawing(plotWidth+vg.Length(leastLength*len(f.Series)), vg.Length(rowHeight*len(bars)))
	for i, b := range bars {
		f.Bars = append(f.Bars, barLabel{b.label, amount(b.total)})
		corner := vg.Point{Y: vg.Length(rowHeight*(len(bars)-1-i) + margin)}
		for s, value := range b.values {
			if value > 0 { // one failure among millions must still show
				size := vg.Point{X: max(leastLength, rounded(value/longest*plotWidth)), Y: rowHeight - 2*margin}
				d.fill(vg.Rectangle{Min: corner, Max: corner.Add(size)}.Path(), penOf(f.chart, s).ink)
				corner.X += size.X
			}
		}
	}
	f.SVG = d.svg()
}

func (f *figure) drawPlot() {
	xs, ys := f.points()
	for _, level := range f.Levels {
		ys = append(ys, level.Y)
	}
	var across, up extent
	across, f.XTicks = f.extentAcross(xs).withTicks()
	f.placeMoments(across)
	up, f.YTicks = extentOf(f.Y, ys).withTicks()

	d := newDrawing(plotWidth, plotHeight)
	level := func(share float64) vg.Path {
		y := rounded(share * plotHeight)
		return segments(vg.Point{Y: y}, vg.Point{X: plotWidth, Y: y})
	}
	for _, t := range f.YTicks {
		d.stroke(level(t.share), gridInk, 1)
	}
	for _, t := range f.XTicks {
		x := rounded(t.share * plotWidth)
		d.stroke(segments(vg.Point{X: x}, vg.Point{X: x, Y: plotHeight}), gridInk, 1)
	}
	for _, l := range f.Levels {
		t := tick{l.Label, up.share(float64(l.Y))}
		f.LevelTicks = append(f.LevelTicks, t)
		d.stroke(level(t.share), levelInk, 1.2, 6, 4)
	}
	for i, s := range f.Series {
		points := make([]vg.Point, len(s.X))
		for j := range points {
			points[j] = vg.Point{X: rounded(across.share(float64(s.X[j])) * plotWidth), Y: rounded(up.share(float64(s.Y[j])) * plotHeight)}
		}
		d.plot(f.Kind, penOf(f.chart, i), points)
	}
	f.SVG = d.svg()
}

// rounded keeps the SVG short. A tenth of a unit is finer than a screen shows.
func rounded(length float64) vg.Length { return vg.Length(math.Round(length*10) / 10) }

// YTickWidth is the characters that the labels of the y axis need.
func (f figure) YTickWidth() int {
	widest := 0
	for _, t := range f.YTicks {
		widest = max(widest, len(t.Label))
	}
	return widest
}
