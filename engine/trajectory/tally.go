package trajectory

import (
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/table"
)

// moment is a matched row's place.
type moment struct {
	row  int64
	step float64
}

// snapshot is a whole matched row. Column i has a at values[2i] and b after it.
type snapshot struct {
	moment
	lines  [2]int64
	values []float64
}

func (s *snapshot) clone() *snapshot {
	return &snapshot{s.moment, s.lines, slices.Clone(s.values)}
}

// record is a pair further apart than any before it in its column. Whatever the column's
// scale turns out to be, the error first reaches any level at a record, so one pass is enough.
type record struct {
	moment
	a, b float64
	// peak is the column's largest magnitude until then.
	peak float64
	// previous is the magnitude in the row before, whose last digit may have hidden an error.
	previous float64
	// whole may be nil.
	whole *snapshot
}

func (r *record) gap() float64 { return gapBetween(r.a, r.b) }

func gapBetween(a, b float64) float64 { return min(math.Abs(a-b), math.MaxFloat64) }

// column gathers what is known of one pair of columns.
type column struct {
	peak, previous, widest float64
	// Of the differing pairs, outside are beyond the tolerance, near agree to four digits, apart not to two, and opposed differ in sign.
	differing, outside, near, apart, opposed int64

	pair
	records []record
	// first is the first pair beyond the tolerance, and lone the first that is finite on one side only.
	first, lone *record
	// reworded is the first pair of texts that differ.
	reworded *record
	// spoiled is where both sides stopped being finite, and turned says that they had been before.
	spoiled    *record
	turned     bool
	lastFinite int64
	// integer says that both sides hold whole numbers only, which are exact.
	integer     bool
	dated       bool
	resolutions [2]resolution

	// The window looks at the rows after the first difference when firstDue comes, and after leap when leapDue does.
	firstDue, leapDue, leap int64
	look
	lag *lag

	// These are settled at the end.
	role        Role
	scale       float64
	grows       bool
	epsilon     float64
	cancelled   float64
	worst       float64
	hasNoValues bool
	last        [2]float64
}

// unit is the coarser side's last printed place at the given size.
func (c *column) unit(size float64) float64 {
	return max(c.resolutions[0].unit(size), c.resolutions[1].unit(size), c.cancelled)
}

// over is what a gap is divided by, when the largest magnitude so far is peak.
func (c *column) over(peak float64) float64 {
	if c.grows {
		return max(c.scale, peak)
	}
	return c.scale
}

// tally takes in the matched rows, in bounded memory.
type tally struct {
	sides     [2]*side
	tolerance tolerance
	columns   []column
	now       snapshot
	rows      int64
	// start is the first matched step. byRow says that the steps don't rise throughout.
	start   float64
	byRow   bool
	profile profile
	window  window

	// Past a limit, records closer together than gain are merged.
	records, recordLimit int
	gain                 float64
	// copied is the copy of now, if one has been made. room is for such copies, in values.
	copied *snapshot
	room   int
}

func newTally(sides [2]*side, pairs []pair, limits tolerance) *tally {
	t := &tally{
		sides: sides, tolerance: limits, columns: make([]column, len(pairs)), recordLimit: 200_000, gain: 1, room: 2 << 20,
		profile: newProfile(len(pairs)), window: newWindow(len(pairs)),
	}
	for i, p := range pairs {
		t.columns[i] = column{pair: p, lastFinite: -1, firstDue: -1, leapDue: -1}
	}
	return t
}

// add takes the sides' current rows.
func (t *tally) add() {
	a, b := t.sides[0], t.sides[1]
	step := a.sign * a.step
	if t.rows == 0 {
		t.start = step
	} else if step <= t.now.step {
		// A table's first row may repeat the last of the one before.
		t.byRow = t.byRow || step < t.now.step || t.window.repeated > t.rows/8
		t.window.repeated++
	}
	values := t.window.slot(t.rows)
	for i := range t.columns {
		at := t.columns[i].at
		values[2*i], values[2*i+1] = a.values[at[0]], b.values[at[1]]
	}
	t.now, t.copied = snapshot{moment{t.rows, step}, [2]int64{a.line, b.line}, values}, nil
	t.window.steps[t.rows%t.window.length] = step
	cells := t.profile.cellsFor(&t.now, t.columns)
	for i := range t.columns {
		c, x, y := &t.columns[i], values[2*i], values[2*i+1]
		sizeA, sizeB := math.Abs(x), math.Abs(y)
		if !(sizeA <= math.MaxFloat64 && sizeB <= math.MaxFloat64) {
			t.addNonfinite(c, &cells[i], x, y)
			continue
		}
		size := larger(sizeA, sizeB)
		c.peak, c.lastFinite = larger(c.peak, size), t.rows
		if x != y {
			t.addDifferent(c, &cells[i], x, y, size)
		}
		c.previous = size
	}
	if t.rows++; t.rows == t.window.due {
		t.inspect(false)
	}
}

// larger is max without its care for NaN and −0, which costs time.
func larger(x, y float64) float64 {
	if x > y {
		return x
	}
	return y
}

func (t *tally) addDifferent(c *column, cell *cell, x, y, size float64) {
	gap := math.Abs(x - y)
	if gap > math.MaxFloat64 {
		gap = math.MaxFloat64
	}
	cell.gap, cell.relative = larger(cell.gap, gap), larger(cell.relative, gap/c.peak)
	c.differing++
	if gap < 1e-4*size {
		c.near++
	} else if gap > 1e-2*size {
		if c.apart++; (x < 0) != (y < 0) {
			c.opposed++
		}
	}
	if !t.tolerance.given || !t.tolerance.admits(gap, size) {
		if c.outside++; c.first == nil {
			c.first = t.mark(c, x, y)
		}
	}
	if gap > c.widest {
		t.addRecord(c, x, y, gap)
	}
}

// admits allows for the rounding of decimal text, so that 1.1 and 1.0 are within 0.1.
func (t tolerance) admits(gap, size float64) bool {
	limit := larger(t.abs, float64(t.rel*size))
	return gap <= limit || gap-limit <= min(size*0x1p-52, limit*1e-6)
}

func (t *tally) addNonfinite(c *column, cell *cell, x, y float64) {
	switch {
	case table.IsMissing(x) && table.IsMissing(y):
		if c.reworded == nil && math.Float64bits(x) != math.Float64bits(y) {
			c.reworded = t.mark(c, x, y)
		}
	case finite(x) || finite(y):
		cell.gap, cell.relative = math.Inf(1), math.Inf(1)
		c.differing++
		if c.outside++; c.lone == nil {
			c.lone = t.mark(c, x, y)
		}
		if c.first == nil {
			c.first = c.lone
		}
	case c.spoiled == nil || !c.turned && c.lastFinite >= 0:
		c.spoiled, c.turned = t.mark(c, x, y), c.lastFinite >= 0
	}
}

// mark keeps a pair that may be named in the result, with its row unless even the reserve for those is spent.
func (t *tally) mark(c *column, x, y float64) *record {
	const reserve = 1 << 20
	return &record{t.now.moment, x, y, c.peak, c.previous, t.copy(reserve)}
}

func (t *tally) copy(overdraft int) *snapshot {
	if t.copied == nil && t.room+overdraft > 0 {
		const overhead = 10
		t.copied, t.room = t.now.clone(), t.room-len(t.now.values)-overhead
	}
	return t.copied
}

func (t *tally) addRecord(c *column, x, y, gap float64) {
	const leap = 15
	next := record{t.now.moment, x, y, c.peak, c.previous, t.copy(0)}
	if gap > leap*c.widest {
		next = *t.mark(c, x, y)
		c.leap, c.leapDue = t.rows, t.window.schedule(t.rows)
		if c.widest == 0 {
			c.firstDue = c.leapDue
		}
	}
	c.widest = gap
	before := len(c.records)
	c.records = t.appendRecord(c.records, next)
	if t.records += len(c.records) - before; t.records > t.recordLimit {
		t.thin()
	}
}

// appendRecord drops the last record if it stands close between its neighbours.
func (t *tally) appendRecord(records []record, next record) []record {
	if n := len(records); n > 1 && next.gap() < t.gain*records[n-2].gap() {
		records = records[:n-1]
	}
	return append(records, next)
}

func (t *tally) thin() {
	const finest, coarsest = 1.01, 4
	t.gain, t.records = min(max(t.gain*t.gain, finest), coarsest), 0
	for i := range t.columns {
		var kept []record
		for _, r := range t.columns[i].records {
			kept = t.appendRecord(kept, r)
		}
		t.columns[i].records = kept
		t.records += len(kept)
	}
	if t.gain == coarsest {
		t.recordLimit = max(t.recordLimit, 2*t.records)
	}
}

// resolve brings the columns' resolutions up to date with what has been read.
func (t *tally) resolve() {
	prints := [2][]table.Print{t.sides[0].batch.prints, t.sides[1].batch.prints}
	styles := [2]style{styleOf(prints[0]), styleOf(prints[1])}
	for i := range t.columns {
		c := &t.columns[i]
		a, b := prints[0][c.at[0]], prints[1][c.at[1]]
		c.hasNoValues, c.dated = !a.Seen && !b.Seen, a.Date || b.Date
		if c.integer, c.resolutions = !a.Fraction && !b.Fraction, [2]resolution{}; !c.integer {
			c.resolutions = [2]resolution{styles[0].resolution(a), styles[1].resolution(b)}
		}
	}
}
