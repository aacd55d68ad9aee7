package trajectory

import "math"

// holes tells rows that a side has lost from a longer interval between its rows. Both leave rows of the
// other unmatched, but a hole breaks the side's own interval, and leaves more than the stretches around it.
type holes struct {
	// count is how many there are. The first lies between the steps of first.
	count int64
	first [2]float64

	// widest is the side's longest interval since the latest match, and interval that of the stretch before.
	widest, interval float64
	// usual is how many rows an interval passes over. The side has been keeping to one if steady, and lengthening it if widening.
	usual            int64
	steady, widening bool
	// suspect is the rows passed over by the latest stretch, between the steps of span, if that may be a hole.
	suspect int64
	span    [2]float64
}

// add takes the stretch between two matched steps, in which passed rows of the other side found no match.
func (h *holes) add(from, to float64, passed int64) {
	wider := func(x, y int64) bool { return 2*(x+1) >= 3*(y+1) }
	// A side that keeps to its interval has lost nothing: the other has printed an extra row.
	kept := math.Abs(h.widest-h.interval) <= 0.01*h.interval
	widened := false
	switch {
	case h.suspect == 0:
	case kept:
		h.usual = min(h.suspect, passed)
	case wider(h.suspect, passed) && !h.widening:
		h.confirm()
	default:
		h.usual, h.steady, widened = h.suspect, false, true
	}
	h.suspect, h.widening, h.interval, h.widest = 0, widened, h.widest, 0
	if !kept && wider(passed, h.usual) {
		h.suspect, h.span = passed, [2]float64{from, to}
	} else {
		h.steady = kept
	}
}

func (h *holes) confirm() {
	if h.count++; h.count == 1 {
		h.first = h.span
	}
}
