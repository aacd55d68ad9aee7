package trajectory

import (
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/ieee"
)

const (
	// arithmeticCeiling is the most that float64 rounding is taken to explain unaided. Cancellation
	// and long sums lose some six digits, and float32 begins just above.
	arithmeticCeiling = 1e-9
	// singleCeiling is the most that the first steps in float32 lose.
	singleCeiling = 2e-6
	// opening is the rows in which an error counts as there from the start: the initial state, and one step.
	opening = 1
	// fastestGrowth is in powers of ten for each step of a simulation. Steps that resolve
	// the motion amplify far less, and even the logistic map only doubles.
	fastestGrowth = 0.5
)

// diagnosis is a pattern with its evidence.
type diagnosis struct {
	pattern Pattern
	// first is the first difference beyond the tolerance, and key the one that shows the pattern. They may be nil.
	first, key *event
	// all are the events of the columns that go beyond the tolerance, and rising their envelope until it saturates.
	all, rising events
	growth      growth

	// before is the error just before a jump.
	before float64
	lag    *lag
	// format is that of the pattern Precision. narrow is the side shown to be in it, or -1 if only the level fits.
	format ieee.Format
	narrow int
	// decision is a whole number that first differed when the error had already been amplified, with a leap.
	decision *event
	// tolerated says that there are differences, but none beyond the tolerance.
	tolerated bool
}

// earliest is the first of the judged columns' records that pick gives, and in a tie the worst.
func (t *tally) earliest(pick func(*column) *record) (first *event) {
	for i := range t.columns {
		c := &t.columns[i]
		if r := pick(c); r != nil && c.role == Judged {
			if e := eventOf(c, r); first == nil || e.row < first.row || e.row == first.row && e.size > first.size {
				first = &e
			}
		}
	}
	return first
}

// classify names the pattern. With stepped, the index counts the steps of a simulation.
func (t *tally) classify(stepped bool) *diagnosis {
	d := &diagnosis{first: t.earliest(func(c *column) *record { return c.first })}
	if d.first == nil {
		if d.pattern, d.all = Identical, t.events(func(*column) bool { return true }); len(d.all) > 0 {
			d.pattern, d.tolerated = Rounding, true
		}
		return d
	}
	d.all = t.events(func(c *column) bool { return c.outside > 0 })
	d.rising = d.all.envelope(true).untilSaturated()
	d.growth = t.fitGrowth(d.rising, moment{0, t.start})
	fastest := math.Inf(1)
	if stepped && !t.byRow && t.rows > 1 {
		fastest = fastestGrowth * math.Abs(t.now.step-t.start) / float64(t.rows-1)
	}
	jump, before := d.findJump(fastest)
	// Within a tolerance that the user has set, how the error starts doesn't matter.
	excused := t.tolerance.given && jump != nil && jump.row <= d.first.row
	switch {
	case t.isNonfinite(d), t.isLag(d):
	case !excused && (d.isNarrower(t) || d.startsHigh(jump)):
	case jump != nil:
		d.pattern, d.key, d.before = Jump, jump, before
		after := slices.DeleteFunc(slices.Clone(d.rising), func(e event) bool { return e.row < jump.row })
		d.growth = t.fitGrowth(after, jump.moment)
	case d.staysNearRounding():
		d.pattern = Rounding
	default:
		d.pattern = Amplified
	}
	return d
}

func (t *tally) isNonfinite(d *diagnosis) bool {
	if d.key = t.earliest(func(c *column) *record { return c.lone }); d.key != nil {
		d.pattern = Nonfinite
	}
	return d.key != nil
}

func (t *tally) isLag(d *diagnosis) bool {
	d.key = t.earliest(func(c *column) *record {
		if c.lag == nil || c.outside == 0 {
			return nil
		}
		r := c.records[max(0, slices.IndexFunc(c.records, func(r record) bool { return r.row >= c.lag.onset.row }))]
		if r.row != c.lag.onset.row {
			r.moment, r.whole = c.lag.onset, nil
		}
		return &r
	})
	if d.key != nil {
		d.pattern, d.lag, d.growth = Lag, d.key.column.lag, growth{}
	}
	return d.key != nil
}

// isNarrower looks for a column that only one side holds in a narrow format, and an error that starts at that format's level.
func (d *diagnosis) isNarrower(t *tally) bool {
	if len(d.rising) == 0 {
		return false
	}
	for i := range t.columns {
		c := &t.columns[i]
		if c.role != Judged || c.outside == 0 || len(c.records) == 0 {
			continue
		}
		for side, format := range c.formats {
			if declared := t.sides[side].reader.Format; format == ieee.F64 {
				format = declared
			}
			k := slices.Index(narrowFormats[:], format)
			if k < 0 || !c.misfits[1-side][k] {
				continue
			}
			start := d.all.worstBy(max(c.records[0].row, d.rising[0].row))
			if start.size <= min(1e3*epsilonOf(format), 0.1) {
				d.pattern, d.key, d.format, d.narrow = Precision, start, format, side
				return true
			}
		}
	}
	return false
}

// startCeiling is the most that rounding explains in the opening rows.
func (e *event) startCeiling() float64 {
	return max(arithmeticCeiling, min(100*e.column.epsilon, max(8*e.column.epsilon, 1e-4)), 4*e.unit)
}

// startsHigh sets the pattern if the error is above rounding from the first step.
func (d *diagnosis) startsHigh(jump *event) bool {
	var start *event
	for i := range d.all {
		if e := &d.all[i]; e.row <= opening && e.size > e.startCeiling() && (start == nil || e.size > start.size) {
			start = e
		}
	}
	const early = 16
	soon := d.all.worstBy(early)
	switch {
	case start != nil && d.grewBetweenRows(start):
		return false
	case start == nil && (jump != nil && jump.row <= early || !d.isBiased(soon)):
		return false
	case start == nil:
		start = soon
	}
	d.pattern, d.key = Systematic, start
	// Rounding is erratic, so a difference that climbs along a smooth curve is none.
	drifts := soon.column.smoothGap && soon.size > singleCeiling/2 && soon.size > 4*d.rising[0].size
	if start.size <= singleCeiling && !drifts {
		d.pattern, d.format, d.narrow = Precision, ieee.F32, -1
	} else if initial := d.all.worstBy(0); initial != nil && initial.size > max(singleCeiling, initial.startCeiling()) {
		d.key = initial
	}
	return true
}

// grewBetweenRows reports rows so far apart that the growth seen after the first step leads back to rounding before it.
func (d *diagnosis) grewBetweenRows(start *event) bool {
	if start.row == 0 || len(d.rising) < 3 || d.rising[len(d.rising)-1].size < 1e3*start.size {
		return false
	}
	pace := d.rising.pace(-1)
	return pace > 0.3 && log10(start.size/max(start.unit, start.column.epsilon)) <= 1+float64(1.5*pace)
}

// isBiased reports an error that hides below print or rounding for a step or two, as one that starts
// from rest does, but then climbs as a power of the step, sooner than rounding could add up.
func (d *diagnosis) isBiased(soon *event) bool {
	if soon == nil || d.all[0].row > 4 || soon.size <= max(10*soon.unit, 10*soon.startCeiling()) || d.rising.pace(-1) > 0.25 {
		return false
	}
	half := d.all.worstBy(soon.row / 2)
	if soon.row < 8 || half == nil || soon.size > 20*half.size { // up to the fourth power
		return false
	}
	return soon.unit < 1e-8 || soon.size > 10*singleCeiling // few digits may hide that both sides are float32
}

// findJump finds the first error that is orders of magnitude above all before it. The faster the
// error grows elsewhere, as it does where rows are far apart, the more orders it takes.
// That pace, in powers of ten for each row, is believed up to fastest.
func (d *diagnosis) findJump(fastest float64) (jump *event, before float64) {
	var earlier, seen float64
	for i := range d.all {
		e := &d.all[i]
		if i > 0 && e.row != d.all[i-1].row {
			earlier = seen
		}
		if e.sure() > 0 {
			seen = max(seen, e.size)
		}
		// A value that passes zero shows finer digits for a moment, which prove little about its neighbours.
		hidden := max(e.unit, e.column.unit(min(100*e.previous, e.peak))/e.column.over(e.peak), e.column.epsilon)
		before = max(earlier, hidden)
		// Where the first error to show leaves a value with no digit right, as a solver's residual can, nothing grew into it.
		if e.row > opening && earlier == 0 && e.size > max(4*before, singleCeiling) && e.isCollapse() {
			return e, before
		}
		if e.row <= opening || e.size < 20*before {
			continue
		}
		pace := d.rising.pace(e.row)
		if earlier > max(hidden, arithmeticCeiling) {
			pace = max(pace, log10(earlier/e.column.epsilon)/float64(e.row)) // it has come this far from rounding
		}
		pace = min(pace, fastest)
		needed := 2 + 2*pace
		switch {
		case e.size <= arithmeticCeiling && e.row < 8, e.size <= 1e-12:
			continue
		case e.size <= arithmeticCeiling:
			needed++
		case earlier <= max(hidden, 4*e.column.epsilon) && e.row >= 16:
			needed = min(needed, 1.3+float64(6*pace)) // few digits leave no room for more
		}
		if log10(e.size/before) < needed {
			continue
		}
		if d.decision = d.decisionAt(e.row); d.decision != nil && earlier >= 1e-6 {
			return nil, 0
		}
		d.decision = nil
		return e, before
	}
	return nil, 0
}

// isCollapse reports that one side is a thousand times the other, or more, which chance seldom makes of a small error.
func (e *event) isCollapse() bool {
	low, high := min(math.Abs(e.a), math.Abs(e.b)), max(math.Abs(e.a), math.Abs(e.b))
	return low > 0 && high > 1e3*low
}

// decisionAt is a column of whole numbers that first differs at row.
func (d *diagnosis) decisionAt(row int64) *event {
	for i := range d.all {
		if e := &d.all[i]; e.row == row && e.column.integer && e.column.records[0].row == row {
			return e
		}
	}
	return nil
}

// beyondRounding is the first event that neither arithmetic nor print explains, or nil.
func (d *diagnosis) beyondRounding() *event {
	for i := range d.all {
		e := &d.all[i]
		arithmetic := max(arithmeticCeiling, min(1e3*e.column.epsilon, max(16*e.column.epsilon, 1e-3)))
		printed := max(2.5*e.unit, min(100*e.unit, 1e-5))
		if e.column.integer || e.size > max(arithmetic, printed) {
			return e
		}
	}
	return nil
}

func (d *diagnosis) staysNearRounding() bool {
	if d.beyondRounding() != nil {
		return false
	}
	// Chaos that has only had time for a few digits is chaos still.
	return d.growth.rate == 0 || d.growth.decades < 4 || d.rising[len(d.rising)-1].size < 1e-12
}
