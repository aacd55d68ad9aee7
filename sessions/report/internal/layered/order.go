package layered

import (
	"cmp"
	"math"
	"slices"
)

// sweeps is how often the layers are gone through, down and then up.
const sweeps = 8

// ordered puts the slots in their layers, in the order with the fewest crossings that it met.
// Meanwhile a slot's centre is its position in the layer.
func ordered(boxes []*slot) [][]*slot {
	var layers [][]*slot
	// Depth first, a tree has no crossings at all.
	seen := map[*slot]bool{}
	var visit func(*slot)
	visit = func(s *slot) {
		if seen[s] {
			return
		}
		for len(layers) <= s.layer {
			layers = append(layers, nil)
		}
		seen[s], s.centre = true, float64(len(layers[s.layer]))
		layers[s.layer] = append(layers[s.layer], s)
		for _, next := range s.below {
			visit(next)
		}
	}
	for _, s := range boxes {
		if len(s.above) == 0 {
			visit(s)
		}
	}

	best, fewest := cloned(layers), crossings(layers)
	for pass := 0; pass < 2*sweeps && fewest > 0; pass++ {
		sweep(layers, pass, func(layer []*slot, wanted []float64) {
			for i, s := range layer {
				s.centre = wanted[i]
			}
			slices.SortStableFunc(layer, func(a, b *slot) int { return cmp.Compare(a.centre, b.centre) })
			for i, s := range layer {
				s.centre = float64(i)
			}
		})
		if n := crossings(layers); n < fewest {
			best, fewest = cloned(layers), n
		}
	}
	return best
}

func cloned(layers [][]*slot) [][]*slot {
	copied := make([][]*slot, len(layers))
	for i, layer := range layers {
		copied[i] = slices.Clone(layer)
	}
	return copied
}

// sweep goes down the layers on an even pass and up on an odd one. It tells move
// where each slot would like to be: amid its neighbours in the layer before.
func sweep(layers [][]*slot, pass int, move func(layer []*slot, wanted []float64)) {
	for i := range layers {
		if pass%2 == 1 {
			i = len(layers) - 1 - i
		}
		wanted := make([]float64, len(layers[i]))
		for j, s := range layers[i] {
			neighbours := [2][]*slot{s.above, s.below}[pass%2]
			if len(neighbours) == 0 {
				wanted[j] = s.centre
			}
			for _, n := range neighbours {
				wanted[j] += n.centre / float64(len(neighbours))
			}
		}
		move(layers[i], wanted)
	}
}

// crossings counts the pairs of links whose ends are in opposite orders.
func crossings(layers [][]*slot) int {
	count := 0
	for _, layer := range layers {
		var ends []float64 // sorted, of the links from further left
		for _, s := range layer {
			for _, next := range s.below {
				at, _ := slices.BinarySearch(ends, next.centre+0.5)
				count += len(ends) - at
			}
			for _, next := range s.below {
				at, _ := slices.BinarySearch(ends, next.centre+0.5)
				ends = slices.Insert(ends, at, next.centre)
			}
		}
	}
	return count
}

// straighten sets the slots' centres, from 0 at the left edge, and returns the width that they take.
func straighten(layers [][]*slot) float64 {
	for _, layer := range layers {
		place(layer, make([]float64, len(layer)))
	}
	for pass := range 2 * sweeps {
		sweep(layers, pass, place)
	}
	all := slices.Concat(layers...)
	left, right := math.Inf(1), 0.0
	for _, s := range all {
		left = min(left, s.centre-s.width/2)
	}
	for _, s := range all {
		s.centre -= left
		right = max(right, s.centre+s.width/2)
	}
	return right
}

// place puts a layer's slots as near to where they are wanted as their order and
// widths allow, in the least-squares sense: neighbours that collide move as one block.
func place(layer []*slot, wanted []float64) {
	type block struct {
		shift float64
		count int
	}
	packed := make([]float64, len(layer))
	var blocks []block
	for i, s := range layer {
		if i > 0 {
			gap := float64(boxGap)
			if s.lane && layer[i-1].lane {
				gap = laneGap
			}
			packed[i] = packed[i-1] + (layer[i-1].width+s.width)/2 + gap
		}
		b := block{wanted[i] - packed[i], 1}
		for len(blocks) > 0 && blocks[len(blocks)-1].shift > b.shift {
			last := blocks[len(blocks)-1]
			b.count += last.count
			b.shift += (last.shift - b.shift) * float64(last.count) / float64(b.count)
			blocks = blocks[:len(blocks)-1]
		}
		blocks = append(blocks, b)
	}
	i := 0
	for _, b := range blocks {
		for range b.count {
			layer[i].centre = packed[i] + b.shift
			i++
		}
	}
}
