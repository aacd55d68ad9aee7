package report

import (
	"fmt"
	"html/template"
	"image/color"
	"math"
	"strings"

	// Only gonum/plot's canvas: its root package parses twelve fonts when the
	// program starts, which every command would pay for.
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// ink is a colour of the style sheet. The canvas knows only fixed colours, so
// each ink is drawn as a stand-in, for which its CSS variable is then put.
type ink uint8

const (
	gridInk ink = iota + 1
	levelInk
	failingInk
	toleratedInk
	firstSeriesInk
	seriesInks = 4
)

var inkNames = [...]string{"", "line", "muted", "fail", "tolerated-mark", "series-1", "series-2", "series-3", "series-4"}

// drawing is an SVG picture. It holds shapes only: labels are HTML, which stays
// legible at any width, and keeps users' text out of the SVG.
type drawing struct {
	*vgsvg.Canvas
}

func newDrawing(width, height vg.Length) drawing { return drawing{vgsvg.New(width, height)} }

func (d drawing) use(i ink) { d.SetColor(color.NRGBA{B: uint8(i), A: math.MaxUint8}) }

func (d drawing) stroke(path vg.Path, i ink, lineWidth vg.Length, dashes ...vg.Length) {
	d.use(i)
	d.SetLineWidth(lineWidth)
	d.SetLineDash(dashes, 0)
	d.Stroke(path)
}

func (d drawing) fill(path vg.Path, i ink) {
	d.use(i)
	d.Fill(path)
}

// svg is the drawing as an element that stretches to the size that CSS gives it.
func (d drawing) svg() template.HTML {
	var written strings.Builder
	_, _ = d.WriteTo(&written) // a Builder doesn't fail
	_, shapes, _ := strings.Cut(written.String(), "<g ")
	for i, name := range inkNames[1:] {
		shapes = strings.ReplaceAll(shapes, fmt.Sprintf("#%06X", i+1), "var(--"+name+")")
	}
	width, height := d.Size()
	return template.HTML(fmt.Sprintf(`<svg viewBox="0 0 %g %g" preserveAspectRatio="none" aria-hidden="true"><g %s`, width, height, strings.TrimSpace(shapes)))
}

func segments(points ...vg.Point) vg.Path {
	var path vg.Path
	for i, p := range points {
		if i == 0 {
			path.Move(p)
		} else {
			path.Line(p)
		}
	}
	return path
}

// pen is how a series is drawn. Failures differ in shape as well as in colour, and lines in their dashes.
type pen struct {
	ink    ink
	cross  bool
	dashes []vg.Length
}

func penOf(c chart, series int) pen {
	switch c.Series[series].Status {
	case finding.Failing:
		return pen{ink: failingInk, cross: true}
	case finding.Tolerated:
		return pen{ink: toleratedInk, dashes: []vg.Length{5, 3}}
	}
	nth := series % seriesInks
	return pen{ink: firstSeriesInk + ink(nth), dashes: [seriesInks][]vg.Length{nil, {7, 3}, {2, 3}, {9, 3, 2, 3}}[nth]}
}

func (d drawing) plot(kind finding.ChartKind, p pen, points []vg.Point) {
	if kind == finding.Lines && len(points) > 1 {
		d.stroke(segments(points...), p.ink, 1.6, p.dashes...)
		return
	}
	radius := vg.Length(3)
	if len(points) > 200 {
		radius = 2
	}
	var marks vg.Path
	for _, at := range points {
		x, y := at.X, at.Y
		if p.cross {
			marks = append(marks, segments(vg.Point{X: x - radius, Y: y - radius}, vg.Point{X: x + radius, Y: y + radius})...)
			marks = append(marks, segments(vg.Point{X: x - radius, Y: y + radius}, vg.Point{X: x + radius, Y: y - radius})...)
		} else {
			marks.Move(vg.Point{X: x + radius, Y: y})
			marks.Arc(at, radius, 0, 2*math.Pi)
		}
	}
	if p.cross {
		d.stroke(marks, p.ink, 1.4)
	} else {
		d.fill(marks, p.ink)
	}
}

// swatch is a sample of a series for the legend.
func swatch(kind finding.ChartKind, p pen) template.HTML {
	const width, height = 18, 10
	d := newDrawing(width, height)
	switch kind {
	case finding.Bars:
		d.fill(vg.Rectangle{Max: vg.Point{X: width, Y: height}}.Path(), p.ink)
	case finding.Lines:
		d.plot(kind, p, []vg.Point{{Y: height / 2}, {X: width, Y: height / 2}})
	default:
		d.plot(kind, p, []vg.Point{{X: width / 2, Y: height / 2}})
	}
	return d.svg()
}
