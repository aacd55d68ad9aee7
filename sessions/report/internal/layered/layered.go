// Package layered lays out a directed graph from top to bottom, in the manner
// of Sugiyama, Tagawa and Toda (1981): break the cycles, put the boxes in
// layers, order each layer to lessen crossings, then straighten the links.
package layered

import (
	"cmp"
	"slices"
)

const (
	// LayerGap is the room between two layers, in which links bend.
	LayerGap = 46
	boxGap   = 22
	laneGap  = 12
	// maxLanes bounds the work. A link needs a lane in each layer that it passes.
	maxLanes = 20000
)

// Point is a position, with y growing downwards.
type Point struct{ X, Y float64 }

// Box is a node. The caller gives its size, and [Arrange] sets its top left corner.
type Box struct {
	Width, Height float64
	// Margin is kept free on its right.
	Margin float64
	Point
}

// Link is an edge between two different boxes.
type Link struct {
	From, To int
	// Route is set by [Arrange]. It runs downwards: straight from each even point to the
	// next, and in a bend from each odd one. It is nil if there was no room for the link.
	Route []Point
	// Backward is set where the link closes a cycle, so that its route starts at To.
	Backward bool
}

func (l Link) ends() (upper, lower int) {
	if l.Backward {
		return l.To, l.From
	}
	return l.From, l.To
}

// slot is a box, or the lane of a link in a layer that it passes.
type slot struct {
	width, centre float64
	layer         int
	lane          bool
	above, below  []*slot
}

// Arrange places boxes and routes links, the most important of which come first. It returns the size of the whole.
func Arrange(boxes []Box, links []Link) (width, height float64) {
	slots := make([]*slot, len(boxes))
	for i, layer := range layersOf(len(boxes), links) {
		slots[i] = &slot{width: boxes[i].Width + boxes[i].Margin, layer: layer}
	}
	paths := connect(slots, links)
	layers := ordered(slots)
	width = straighten(layers)

	tops := make([]float64, len(layers)+1)
	for i, s := range slots {
		tops[s.layer+1] = max(tops[s.layer+1], boxes[i].Height+LayerGap)
	}
	for i := range layers {
		tops[i+1] += tops[i]
	}
	for i, s := range slots {
		boxes[i].Point = Point{s.centre - s.width/2, tops[s.layer]}
	}
	for i, path := range paths {
		if path == nil {
			continue
		}
		upper, _ := links[i].ends()
		// A short box's link first drops to the foot of the layer, clear of taller neighbours.
		var route []Point
		for _, s := range path {
			route = append(route, Point{s.centre, tops[s.layer]}, Point{s.centre, tops[s.layer+1] - LayerGap})
		}
		route[0].Y += boxes[upper].Height
		links[i].Route = route[:len(route)-1]
	}
	spreadEnds(boxes, links)
	return width, max(tops[len(layers)]-LayerGap, 0)
}

// layersOf marks the links that close cycles, and gives each box a layer below all that lead to it.
func layersOf(count int, links []Link) []int {
	out, entered := make([][]int, count), make([]bool, count)
	for i, l := range links {
		out[l.From], entered[l.To] = append(out[l.From], i), true
	}
	seen, open := make([]bool, count), make([]bool, count)
	var finished []int
	var visit func(int)
	visit = func(box int) {
		seen[box], open[box] = true, true
		for _, i := range out[box] {
			if links[i].Backward = open[links[i].To]; !seen[links[i].To] {
				visit(links[i].To)
			}
		}
		open[box], finished = false, append(finished, box)
	}
	for _, rootsOnly := range []bool{true, false} {
		for box := range count {
			if !seen[box] && (!rootsOnly || !entered[box]) {
				visit(box)
			}
		}
	}

	below, above := make([][]int, count), make([]int, count)
	for _, l := range links {
		upper, lower := l.ends()
		below[upper] = append(below[upper], lower)
		above[lower]++
	}
	layers := make([]int, count)
	for _, box := range slices.Backward(finished) {
		for _, lower := range below[box] {
			layers[lower] = max(layers[lower], layers[box]+1)
		}
	}
	// A box sinks as far as it can where that shortens more links than it stretches.
	for _, box := range finished {
		if len(below[box]) > above[box] {
			layers[box] = layers[slices.MinFunc(below[box], func(a, b int) int { return cmp.Compare(layers[a], layers[b]) })] - 1
		}
	}
	return layers
}

// connect joins the slots, through lanes, and returns each link's path from its upper end.
func connect(slots []*slot, links []Link) [][]*slot {
	paths, lanes := make([][]*slot, len(links)), 0
	for i, l := range links {
		upper, lower := l.ends()
		from, to := slots[upper], slots[lower]
		needed := to.layer - from.layer - 1
		if lanes+needed > maxLanes {
			continue
		}
		lanes += needed
		path := []*slot{from}
		for layer := from.layer + 1; layer < to.layer; layer++ {
			path = append(path, &slot{layer: layer, lane: true})
		}
		path = append(path, to)
		for j, s := range path[1:] {
			path[j].below, s.above = append(path[j].below, s), append(s.above, path[j])
		}
		paths[i] = path
	}
	return paths
}

// spreadEnds gives each link its own place on a box's side, in the order in which they leave it.
func spreadEnds(boxes []Box, links []Link) {
	type end struct {
		points  []Point
		towards float64
	}
	sides := make([][]end, 2*len(boxes))
	for _, l := range links {
		if last := len(l.Route) - 1; last > 0 {
			upper, lower := l.ends()
			sides[2*upper] = append(sides[2*upper], end{l.Route[:2], l.Route[2].X})
			sides[2*lower+1] = append(sides[2*lower+1], end{l.Route[last:], l.Route[last-1].X})
		}
	}
	for side, ends := range sides {
		box := boxes[side/2]
		slices.SortStableFunc(ends, func(a, b end) int { return cmp.Compare(a.towards, b.towards) })
		for i, e := range ends {
			for j := range e.points {
				e.points[j].X = box.X + box.Width*(float64(i)+0.5)/float64(len(ends))
			}
		}
	}
}
