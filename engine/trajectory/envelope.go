package trajectory

import (
	"cmp"
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/elementary"
)

// saturated is the error beyond which growth slows, since the two can't be much further apart.
const saturated = 1e-2

// event is a record of a judged column, measured against the column's scale.
type event struct {
	*record
	column *column
	size   float64
	// unit is the last printed place, on the same scale.
	unit float64
}

// sure is the part of the error that printing can't account for.
func (e *event) sure() float64 { return max(0, e.size-1.01*e.unit) }

func eventOf(c *column, r *record) event {
	over := c.over(r.peak)
	return event{r, c, r.gap() / over, c.unit(max(math.Abs(r.a), math.Abs(r.b))) / over}
}

// events are in order of rows, and within a row the worst first.
type events []event

func (t *tally) events(keep func(*column) bool) (all events) {
	for i := range t.columns {
		if c := &t.columns[i]; c.role == Judged && keep(c) {
			for k := range c.records {
				all = append(all, eventOf(c, &c.records[k]))
			}
		}
	}
	slices.SortStableFunc(all, func(x, y event) int { return cmp.Or(cmp.Compare(x.row, y.row), cmp.Compare(y.size, x.size)) })
	return all
}

// envelope keeps the events that are worse than all before. With sure, it leaves out the
// flicker of a last digit, which in a coarse column would hide what the fine ones do.
func (all events) envelope(sure bool) (rising events) {
	top := 0.0
	for _, e := range all {
		if e.size > top && (!sure || e.sure() > 0) {
			rising, top = append(rising, e), e.size
		}
	}
	return rising
}

// untilSaturated ends with the first saturated event.
func (all events) untilSaturated() events {
	if i := slices.IndexFunc(all, func(e event) bool { return e.size >= saturated }); i >= 0 {
		return all[:i+1]
	}
	return all
}

// worstBy is the worst event up to row that printing can't account for, or nil.
func (all events) worstBy(row int64) (worst *event) {
	for i := range all {
		if e := &all[i]; e.row > row {
			break
		} else if e.sure() > 0 && (worst == nil || e.size > worst.size) {
			worst = e
		}
	}
	return worst
}

func log10(x float64) float64 { return elementary.Log(x) / math.Ln10 }

// pace is how many powers of ten an envelope climbs in a row, leaving out the climb to the given row.
func (all events) pace(except int64) float64 {
	if len(all) < 2 {
		return 0
	}
	first, last := all[0], all[len(all)-1]
	rise, rows := log10(last.size/first.size), last.row-first.row
	if i := slices.IndexFunc(all, func(e event) bool { return e.row == except }); i > 0 {
		rise, rows = rise-log10(all[i].size/all[i-1].size), rows-1
	}
	return rise / float64(max(rows, 1))
}

func (all events) crossings() []Crossing {
	const lowest = -20 // a column's zero crossings go far below any rounding
	crossings := []Crossing{}
	next := lowest
	for i, e := range all.envelope(false) {
		if i == 0 && e.size > 0 {
			next = max(next, decade(e.size))
		}
		for ; math.Pow10(next) <= e.size; next++ {
			crossings = append(crossings, Crossing{next, finding.Float(e.step), e.row, e.column.Name})
		}
	}
	return crossings
}

// growth is how an error rises: as exp(rate × step), or as step^power. Both are 0 where it doesn't.
type growth struct {
	rate, power float64
	// decades is how far it rose.
	decades float64
}

// fitGrowth fits both laws to an envelope's logarithm, and keeps the closer. Steps count from origin.
func (t *tally) fitGrowth(rising events, origin moment) (g growth) {
	if len(rising) > 3 && rising[len(rising)-1].size > 10*saturated {
		rising = rising[:len(rising)-1]
	}
	var steps, logSteps, logs []float64
	for _, e := range rising {
		x := e.step - origin.step
		if t.byRow {
			x = float64(e.row - origin.row)
		}
		if x > 0 {
			steps, logSteps, logs = append(steps, x), append(logSteps, elementary.Log(x)), append(logs, elementary.Log(e.size))
		}
	}
	if len(logs) < 3 {
		return g
	}
	if g.decades = (logs[len(logs)-1] - logs[0]) / math.Ln10; g.decades < 1 {
		return g
	}
	rate, exponential := fitLine(steps, logs)
	power, polynomial := fitLine(logSteps, logs)
	// No accumulation of errors is as steep as this, though over a short range such a power fits well.
	const steepest = 4
	if exponential >= polynomial || power > steepest {
		g.rate = rate
	} else {
		g.power = power
	}
	return g
}

// fitLine is the slope by least squares, and the sum of squares that it explains. No step is fused, so the bits are portable.
func fitLine(x, y []float64) (slope, explained float64) {
	var meanX, meanY, xx, xy float64
	for i := range x {
		meanX, meanY = meanX+x[i]/float64(len(x)), meanY+y[i]/float64(len(x))
	}
	for i := range x {
		dx := x[i] - meanX
		xx, xy = xx+float64(dx*dx), xy+float64(dx*(y[i]-meanY))
	}
	if slope = xy / xx; !finite(slope) {
		return 0, 0
	}
	return slope, slope * xy
}
