// Package edit finds a short way to turn one sequence into another, by the
// linear-space method of Myers, "An O(ND) Difference Algorithm and Its Variations" (1986).
package edit

import "context"

// Changes marks the elements of each sequence that are outside a common subsequence. That is a longest
// one unless a search goes deeper than effort changes. The result means nothing once ctx has ended.
func Changes(ctx context.Context, keys [2][]uint64, effort int) (changed [2][]bool) {
	changed = [2][]bool{make([]bool, len(keys[0])), make([]bool, len(keys[1]))}
	start, end := trim(keys, point{}, point{len(keys[0]), len(keys[1])})
	s := search{ctx: ctx, effort: effort, changed: changed}
	// What the other side lacks altogether needs no search, so unrelated files cost little.
	for side := range 2 {
		other := make(map[uint64]bool)
		for _, key := range keys[1-side][start[1-side]:end[1-side]] {
			other[key] = true
		}
		for i := start[side]; i < end[side]; i++ {
			if key := keys[side][i]; other[key] {
				s.keys[side], s.places[side] = append(s.keys[side], key), append(s.places[side], i)
			} else {
				changed[side][i] = true
			}
		}
	}
	diagonals := len(s.keys[0]) + len(s.keys[1]) + 3
	s.forward, s.backward = make([]int, diagonals), make([]int, diagonals)
	s.solve(point{}, point{len(s.keys[0]), len(s.keys[1])})
	for side := range 2 {
		tidy(keys[side][:end[side]], start[side], changed[side], changed[1-side])
	}
	return changed
}

// point is a place in both sequences.
type point [2]int

// trim moves start and end past what the two sides have in common there.
func trim(keys [2][]uint64, start, end point) (point, point) {
	for start[0] < end[0] && start[1] < end[1] && keys[0][start[0]] == keys[1][start[1]] {
		start = point{start[0] + 1, start[1] + 1}
	}
	for start[0] < end[0] && start[1] < end[1] && keys[0][end[0]-1] == keys[1][end[1]-1] {
		end = point{end[0] - 1, end[1] - 1}
	}
	return start, end
}

type search struct {
	ctx    context.Context
	effort int
	// keys are those that both sides have, and places are their indices in changed.
	keys    [2][]uint64
	places  [2][]int
	changed [2][]bool
	// forward and backward hold how far along the first sequence each diagonal has got.
	forward, backward []int
}

func (s *search) solve(start, end point) {
	for s.ctx.Err() == nil {
		if start, end = trim(s.keys, start, end); start[0] == end[0] || start[1] == end[1] {
			break
		}
		middle := s.middle(start, end)
		s.solve(start, middle)
		start = middle
	}
	for side := range 2 {
		for _, place := range s.places[side][start[side]:end[side]] {
			s.changed[side][place] = true
		}
	}
}

// front is the diagonals, every second one from low to high, that a search has reached.
type front struct {
	low, high int
}

// widen takes f one change further within the diagonals of bounds. Newly adjacent ones are set to unreached.
func (f *front) widen(bounds front, reach []int, unreached int) {
	if f.low--; f.low < bounds.low {
		f.low += 2
	} else {
		reach[f.low-1] = unreached
	}
	if f.high++; f.high > bounds.high {
		f.high -= 2
	} else {
		reach[f.high+1] = unreached
	}
}

func (f front) has(diagonal int) bool {
	return f.low <= diagonal && diagonal <= f.high && (diagonal-f.low)&1 == 0
}

// middle is where searches from both ends meet, or the furthest point that effort reaches.
func (s *search) middle(start, end point) point {
	a, b := s.keys[0][:end[0]], s.keys[1][:end[1]]
	origin := len(s.keys[1]) + 1 // diagonal k holds the points with x − y + origin = k
	bounds := front{start[0] - end[1] + origin, end[0] - start[1] + origin}
	first, last := start[0]-start[1]+origin, end[0]-end[1]+origin
	ahead, back := front{first, first}, front{last, last}
	s.forward[first], s.backward[last] = start[0], end[0]
	furthest := start
	for range s.effort {
		ahead.widen(bounds, s.forward, -1)
		for k := ahead.high; k >= ahead.low; k -= 2 {
			x := min(max(s.forward[k-1]+1, s.forward[k+1]), end[0], end[1]+k-origin)
			p := runForward(a, b, point{x, x - k + origin})
			if s.forward[k] = p[0]; back.has(k) && s.backward[k] <= p[0] {
				return p
			}
			if p[0]+p[1] > furthest[0]+furthest[1] {
				furthest = p
			}
		}
		back.widen(bounds, s.backward, end[0]+2)
		for k := back.high; k >= back.low; k -= 2 {
			x := max(min(s.backward[k-1], s.backward[k+1]-1), start[0], start[1]+k-origin)
			p := runBack(a, b, point{x, x - k + origin}, start)
			if s.backward[k] = p[0]; ahead.has(k) && p[0] <= s.forward[k] {
				return p
			}
		}
	}
	return furthest
}

func runForward(a, b []uint64, p point) point {
	x, y := p[0], p[1]
	for x < len(a) && y < len(b) && a[x] == b[y] {
		x, y = x+1, y+1
	}
	return point{x, y}
}

func runBack(a, b []uint64, p, start point) point {
	x, y := p[0], p[1]
	for x > start[0] && y > start[1] && a[x-1] == b[y-1] {
		x, y = x-1, y-1
	}
	return point{x, y}
}
