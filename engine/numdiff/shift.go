package numdiff

// shiftDetector checks the guess that line n goes with line n. Lines of the
// same shape can be out of step too, as in a table with a row missing. That
// shows as a sudden and lasting rise in how much the rows disagree.
type shiftDetector struct {
	// recent holds the summed disagreement of the two windows before the current one.
	recent [2]int
	// window is the index of the current window, and the rest is what it holds so far.
	window                int64
	disagreement, failing int
	// quietBefore says that nothing had failed for a long while before this window.
	quietBefore bool
	lastFailing int64
}

const (
	shiftWindowRows = 16
	// A rise counts if a window has this many failing rows, and each row
	// disagrees in this many more bits than before.
	shiftFailingRows = 3
	shiftBits        = 4
	quietRows        = 256
)

// observe takes in the differing rows of a block, and reports a likely shift.
func (s *shiftDetector) observe(b *block, rows []differingRow) (shifted bool) {
	last := b.rows() - 1
	for i := range rows {
		row := &rows[i]
		index := b.firstRow + int64(row.index)
		s.moveTo(index)
		s.disagreement += row.disagreement
		if !row.failing {
			continue
		}
		s.failing++
		s.lastFailing = index
		// At the block's end, the rows that would settle it are not at hand.
		if s.failing >= shiftFailingRows || row.index == last {
			rise := s.disagreement - min(s.recent[0], s.recent[1])*int(index%shiftWindowRows+1)/shiftWindowRows
			shifted = shifted || s.quietBefore || rise > shiftBits*shiftWindowRows
		}
	}
	return shifted
}

func (s *shiftDetector) moveTo(index int64) {
	window := index / shiftWindowRows
	if window == s.window {
		return
	}
	if window == s.window+1 {
		s.recent = [2]int{s.recent[1], s.disagreement}
	} else {
		s.recent = [2]int{}
	}
	s.quietBefore = index-s.lastFailing > quietRows || s.recent == [2]int{}
	s.window, s.disagreement, s.failing = window, 0, 0
}
