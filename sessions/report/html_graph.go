package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions/report/internal/layered"
)

const (
	// A larger graph is drawn by its heaviest edges.
	maxDrawnNodes, maxDrawnEdges = 400, 1200
	// nodeColumns is the longest line of a box. A tooltip has the rest.
	nodeColumns = 34
	// The sizes of a box's text, in pixels. They go with the style sheet's fonts.
	labelAdvance, detailAdvance, countAdvance = 7.3, 6.4, 6.4
	lineHeight, boxPadding                    = 14, 5
	// loopRoom is kept beside a node that calls itself.
	loopRoom = 26
	// diagramMargin leaves room for the counts of the outermost edges.
	diagramMargin = 40
)

// diagram is a graph laid out for the page.
type diagram struct {
	graph
	Width, Height int
	Boxes         []diagramBox
	Arrows        []diagramArrow
	Caveat        string
}

// diagramBox holds a run of nodes with no way in or out between them, so that
// long stacks stay short, or else a list of one caller's leaves.
type diagramBox struct {
	X, Y, Width, Height int
	Frames              []diagramFrame
}

type diagramFrame struct {
	finding.Node
	// Tip is the whole of a label and detail that may have been cut.
	Tip       string
	Y, Height int
	// Count and Class are set for a listed leaf.
	Count string
	Class change
}

type diagramArrow struct {
	Class      change
	Line, Head string
	Thickness  float64
	Count, Tip string
	// X and Y are the middle of the count, which is Hidden where it would cover another.
	X, Y   int
	Hidden bool
}

// LeastWidth is how far the page may shrink the drawing, before it scrolls instead.
func (d diagram) LeastWidth() int { return d.Width * 2 / 3 }

// RootPercent is how far across the first of the top boxes is. A drawing that scrolls starts there.
func (d diagram) RootPercent() int {
	root := slices.MinFunc(d.Boxes, func(a, b diagramBox) int { return a.Y - b.Y })
	return 100 * (diagramMargin + root.X + root.Width/2) / d.Width
}

// Tree is the whole graph as text.
func (d diagram) Tree() string {
	t := newTextReport(Options{Full: true})
	d.Title = ""
	t.graph(d.graph, math.MaxInt)
	return string(t.bytes())
}

func newDiagram(g graph) diagram {
	d := diagram{graph: g}
	nodes, edges := g.heaviest()
	lists, otherNodes, otherEdges := leavesOf(nodes, edges)
	for _, list := range lists {
		otherEdges = append(otherEdges, total(list))
	}
	runs, between := runsOf(otherNodes, otherEdges)
	boxOf := map[int]int{}
	for _, run := range runs {
		for _, node := range run {
			boxOf[node] = len(d.Boxes)
		}
		d.Boxes = append(d.Boxes, g.runBox(run))
	}
	for _, list := range lists {
		boxOf[list[0].To], d.Boxes = len(d.Boxes), append(d.Boxes, g.listBox(list))
	}
	boxes := make([]layered.Box, len(d.Boxes))
	for i, b := range d.Boxes {
		boxes[i] = layered.Box{Width: float64(b.Width), Height: float64(b.Height)}
	}
	var links []layered.Link
	var linked, loops []finding.Edge
	for _, e := range between {
		if from, to := boxOf[e.From], boxOf[e.To]; from != to {
			links, linked = append(links, layered.Link{From: from, To: to}), append(linked, e)
		} else {
			loops = append(loops, e)
			boxes[from].Margin = loopRoom + countAdvance*float64(width(g.countOf(e)))
		}
	}
	across, down := layered.Arrange(boxes, links)
	d.Width, d.Height = int(across)+2*diagramMargin, int(down)+2*boxPadding
	for i, b := range boxes {
		d.Boxes[i].X, d.Boxes[i].Y = int(math.Round(b.X)), int(b.Y)
	}

	undrawn := len(g.Edges) - len(edges)
	for i, l := range links {
		if l.Route == nil {
			undrawn++
		} else {
			d.addArrow(linked[i], l)
		}
	}
	for _, e := range loops {
		d.addLoop(e, d.Boxes[boxOf[e.From]])
	}
	if left := len(g.Nodes) - len(nodes); left+undrawn > 0 {
		d.Caveat = fmt.Sprintf("Not drawn, but in the tree: %s and %s with the lowest counts. ", finding.Plural(int64(left), "node"), finding.Plural(int64(undrawn), "edge"))
	}
	if g.Omitted > 0 {
		d.Caveat += "Not kept: " + finding.Plural(g.Omitted, "more node") + "."
	}
	return d
}

func (g graph) countOf(e finding.Edge) string {
	if g.changeOf(e.Count, e.CountB) == same {
		return finding.Count(e.Count)
	}
	return finding.Count(e.Count) + " → " + finding.Count(e.CountB)
}

// arrow makes e's line as thick as its count is high, on a logarithmic scale.
func (d *diagram) arrow(e finding.Edge) diagramArrow {
	share := math.Log1p(float64(weight(e))) / math.Log1p(max(float64(weight(d.Edges[0])), 20))
	return diagramArrow{
		Class: d.changeOf(e.Count, e.CountB), Thickness: math.Round(8+24*min(share, 1)) / 10, Count: d.countOf(e),
		Tip: d.countOf(e) + " from " + d.Nodes[e.From].Label,
	}
}

// headLength is the length of an arrow's head, and a little more than its width.
const headLength = 8

func (d *diagram) addArrow(e finding.Edge, l layered.Link) {
	a, route := d.arrow(e), l.Route
	tip, way := &route[len(route)-1], 1.0
	if l.Backward {
		tip, way = &route[0], -1
	}
	a.Head = fmt.Sprintf("M%.0f %.0fl-4 %.0fh8z", tip.X, tip.Y, -way*headLength)
	tip.Y -= way * (headLength - 1)
	route[1].Y = max(route[1].Y, route[0].Y)
	a.Line = fmt.Sprintf("M%.0f %.0f", route[0].X, route[0].Y)
	for i := 1; i < len(route); i += 2 {
		from, to := route[i], route[i+1]
		a.Line += fmt.Sprintf("V%.0fC%.0f %.0f %.0f %.0[3]f %.0[4]f %.0[5]f", from.Y, from.X, (from.Y+to.Y)/2, to.X, to.Y)
	}
	// The count goes on the last bend, where links that fan out are furthest apart, or else on another.
	a.Hidden = true
	for i := len(route) - 2; i > 0 && a.Hidden; i -= 2 {
		from, to := route[i], route[i+1]
		for _, t := range []float64{0.5, 0.75, 0.25} {
			ease := t * t * (3 - 2*t)
			a.X, a.Y = int(from.X+(to.X-from.X)*ease), int(from.Y+(to.Y-from.Y)*t)
			if a.Hidden = slices.ContainsFunc(d.Arrows, a.covers); !a.Hidden {
				break
			}
		}
	}
	d.Arrows = append(d.Arrows, a)
}

// HalfWidth and Width are those of the count.
func (a diagramArrow) HalfWidth() int { return int(countAdvance*float64(width(a.Count))/2) + 2 }
func (a diagramArrow) Width() int     { return 2 * a.HalfWidth() }

func (a diagramArrow) covers(b diagramArrow) bool {
	return !b.Hidden && max(a.Y-b.Y, b.Y-a.Y) < lineHeight-4 && max(a.X-b.X, b.X-a.X) < a.HalfWidth()+b.HalfWidth()
}

func (d *diagram) addLoop(e finding.Edge, b diagramBox) {
	a, x, top, bottom := d.arrow(e), b.X+b.Width, b.Y+boxPadding+2, b.Y+b.Height-boxPadding-2
	a.Line = fmt.Sprintf("M%d %dC%d %[2]d %[3]d %[4]d %[5]d %[4]d", x, bottom, x+loopRoom, top, x+headLength-1)
	a.Head = fmt.Sprintf("M%d %dl%d -4v8z", x, top, headLength)
	a.X, a.Y = x+loopRoom+a.HalfWidth(), (top+bottom)/2
	d.Arrows = append(d.Arrows, a)
}
