package nuts

import "github.com/ulpscope/ulpscope/engine/internal/backend"

// end is one end of a tree, with the steps that have been computed beyond it.
// Those are only states: nothing looks at one until the tree reaches it.
type end struct {
	// from is where the cached steps start.
	from  backend.State
	cache []backend.State
	// The tree has taken cache[:used] of cache[:filled].
	used, filled int
}

func newEnd(dimension, ahead int) end {
	e := end{from: backend.NewState(dimension), cache: make([]backend.State, ahead)}
	for i := range e.cache {
		e.cache[i] = backend.NewState(dimension)
	}
	return e
}

func (e *end) reset(start *backend.State) {
	copyState(&e.from, start)
	e.used, e.filled = 0, 0
}

// nextLeaf is the state one step beyond an end. It holds until the next call.
func (w *walker) nextLeaf(direction int) (*backend.State, error) {
	e := &w.ends[direction]
	if e.used == e.filled {
		if e.filled > 0 {
			e.from, e.cache[e.filled-1] = e.cache[e.filled-1], e.from
		}
		e.used, e.filled = 0, w.stepsWanted(direction, len(e.cache))
		step := w.stepSize
		if direction == backward {
			step = -step
		}
		if err := w.leap(e.from, step, e.cache[:e.filled]); err != nil {
			return nil, err
		}
	}
	e.used++
	return &e.cache[e.used-1], nil
}

// beforeLeaf is the state that the latest leaf was a step from.
func (e *end) beforeLeaf() *backend.State {
	if e.used > 1 {
		return &e.cache[e.used-2]
	}
	return &e.from
}

// stepsWanted guesses how many more steps an end will take, up to limit: the rest
// of this doubling, and the later ones at that end if the tree gets as deep as the last.
func (t *tree) stepsWanted(direction, limit int) int {
	wanted := 2<<t.depth - 1 - t.steps
	for depth := t.depth + 1; depth < t.lastDepth && wanted < limit; depth++ {
		if t.directionAt(depth) == direction {
			wanted += 1 << depth
		}
	}
	return min(wanted, limit)
}
