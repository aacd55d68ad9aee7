package align

import (
	"math"
	"slices"
)

// windowLines is how many lines of each side are aligned at a time.
const windowLines = 32

// path is the best alignment of a window.
type path struct {
	// The path is the first length of steps. An array leaves no garbage, which would double the memory of a long search.
	steps  [2 * windowLines]Op
	length int
	// size is the window's, and end is where the path leaves it.
	size, end offsets
	// open marks the sides that go on beyond the window.
	open [2]bool
	// quality is the mean score of the last rows, which shows whether the sides are in step again.
	quality int
	// median is the middle score of all rows.
	median int
}

func (p *path) ops() []Op { return p.steps[:p.length] }

// alignWindow aligns the window that starts at first.
func (al *Aligner) alignWindow(first offsets) path {
	var p path
	var end offsets
	for side := range al.sides {
		end[side] = al.sides[side].reach(first[side] + windowLines)
		p.size[side] = end[side] - first[side]
		p.open[side] = !al.sides[side].endsAt(end[side])
	}
	window := al.features(first, end)
	p.length = copy(p.steps[:], al.table.align(window, p.open == [2]bool{}))
	sameShapes := shapesInStep(window)
	if sameShapes && isLuck(p.ops(), window) {
		p.steps, p.length = [len(p.steps)]Op{}, min(p.size[0], p.size[1]) // all pairs
	}

	const lastRows = 12
	scores := make([]int, len(p.steps))[:p.length]
	for i, op := range p.ops() {
		if op == Both {
			scores[i] = score(&window[0][p.end[0]].features, &window[1][p.end[1]].features)
		}
		if i >= p.length-lastRows {
			p.quality += scores[i]
		}
		p.end = p.end.after(op)
	}
	p.quality /= min(lastRows, p.length)
	if sameShapes {
		p.quality = max(p.quality, shapeScore) // which pairing line by line would have
	}
	slices.Sort(scores)
	p.median = scores[len(scores)/2]
	return p
}

func shapesInStep(sides [2][]entry) bool {
	for i := range min(len(sides[0]), len(sides[1])) {
		if sides[0][i].shape != sides[1][i].shape {
			return false
		}
	}
	return true
}

// isLuck reports a path whose gaps the values don't argue for consistently.
// Among short numbers, some shift always finds a few more that are equal.
func isLuck(ops []Op, sides [2][]entry) bool {
	const gain = 4
	var at offsets
	shifted, better := 0, 0
	for _, op := range ops {
		if i := min(at[0], at[1]); op == Both && at[0] != at[1] {
			before := score(&sides[0][i].features, &sides[1][i].features)
			after := score(&sides[0][at[0]].features, &sides[1][at[1]].features)
			if min(before, after) < bestScore {
				shifted++
			}
			if after >= before+gain || after == bestScore && before < bestScore {
				better++
			}
		}
		at = at.after(op)
	}
	return 4*better < 3*shifted
}

// table is the reusable memory of the dynamic programme, which is Gotoh's: the
// best score of each prefix pair, for each operation that it may end with.
type table struct {
	previous, current []cell
	// from holds, for each cell and last operation, the operation before it.
	from [][3]Op
	ops  []Op
}

type cell [3]int32

const impossible = math.MinInt32 / 2

// best is the highest score of c and its last operation, once a penalty is
// charged for not ending with keep. Ties go to keep, then to a pair.
func (c *cell) best(keep Op, penalty int32) (int32, Op) {
	top, op := c[keep], keep
	for other, value := range c {
		if value-penalty > top {
			top, op = value-penalty, Op(other)
		}
	}
	return top, op
}

// align finds the best alignment from the start of both sides. If toEnd, it
// covers all of both. Otherwise it stops where either runs out, so that the
// window's edge costs nothing. The result is valid until the next call.
func (t *table) align(sides [2][]entry, toEnd bool) []Op {
	a, b := sides[0], sides[1]
	width := len(b) + 1
	t.previous, t.current = resized(t.previous, width), resized(t.current, width)
	t.from = resized(t.from, (len(a)+1)*width)

	top, end, last := int32(impossible), offsets{}, Both
	for i := 0; i <= len(a); i++ {
		t.fillRow(i, a, b)
		first := len(b)
		if i == len(a) && !toEnd {
			first = 0
		}
		for j := first; j <= len(b) && (i == len(a) || !toEnd); j++ {
			if value, op := t.current[j].best(Both, 0); value >= top {
				top, end, last = value, offsets{i, j}, op
			}
		}
		t.previous, t.current = t.current, t.previous
	}
	return delayGaps(t.trace(end, last, width), sides)
}

// delayGaps moves each gap past the pairs that are about as good before it as
// after. An extra iteration is then the last one, whatever noise suggests.
func delayGaps(ops []Op, sides [2][]entry) []Op {
	const noise = 3
	var at, gapStart offsets
	gap := -1 // where the run of one side's lines before ops[i] starts
	for i, op := range ops {
		switch {
		case op != Both && (gap < 0 || ops[gap] != op):
			gap, gapStart = i, at
		case op == Both && gap >= 0:
			before := score(&sides[0][gapStart[0]].features, &sides[1][gapStart[1]].features)
			if before+noise < score(&sides[0][at[0]].features, &sides[1][at[1]].features) {
				gap = -1
				break
			}
			ops[gap], ops[i] = ops[i], ops[gap]
			gap, gapStart = gap+1, gapStart.after(Both)
		}
		at = at.after(op)
	}
	return ops
}

func (t *table) fillRow(i int, a, b []entry) {
	from := t.from[i*(len(b)+1):]
	for j := range t.current {
		c := cell{impossible, impossible, impossible}
		switch {
		case i == 0 && j == 0:
			c[Both] = 0
		case i > 0 && j > 0:
			c[Both], from[j][Both] = t.previous[j-1].best(Both, 0)
			c[Both] += int32(score(&a[i-1].features, &b[j-1].features))
		}
		if i > 0 {
			c[OnlyA], from[j][OnlyA] = t.previous[j].best(OnlyA, gapOpeningCost)
			c[OnlyA] -= gapLineCost
		}
		if j > 0 {
			c[OnlyB], from[j][OnlyB] = t.current[j-1].best(OnlyB, gapOpeningCost)
			c[OnlyB] -= gapLineCost
		}
		t.current[j] = c
	}
}

func (t *table) trace(at offsets, op Op, width int) []Op {
	t.ops = t.ops[:0]
	for at != (offsets{}) {
		t.ops = append(t.ops, op)
		before := t.from[at[0]*width+at[1]][op]
		for side := range at {
			if op.Has(side) {
				at[side]--
			}
		}
		op = before
	}
	slices.Reverse(t.ops)
	return t.ops
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
