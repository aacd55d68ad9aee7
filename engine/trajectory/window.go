package trajectory

import (
	"math"
	"strconv"

	"github.com/ulpscope/ulpscope/engine/ieee"
)

// window holds the latest rows. A column is inspected in it some rows after it first
// differs, and after each leap, for what only neighbouring values can show.
type window struct {
	values, steps []float64
	width         int
	length        int64
	// due is the count of rows at which a column is next to be inspected, or -1.
	due int64
	// repeated counts the rows that have the step of the one before.
	repeated int64
}

func newWindow(columns int) window {
	length := min(max((1<<20)/columns, 6), 192)
	return window{values: make([]float64, 2*columns*length), steps: make([]float64, length), width: 2 * columns, length: int64(length), due: -1}
}

func (w *window) slot(row int64) []float64 { return w.values[int(row%w.length)*w.width:][:w.width] }

// schedule asks for an inspection once two thirds of the window lie after row.
func (w *window) schedule(row int64) (due int64) {
	if due = row + 2*w.length/3; w.due < 0 {
		w.due = due
	}
	return due
}

// inspect looks at the columns that are due, or at the end at all that wait.
func (t *tally) inspect(end bool) {
	t.resolve()
	w := &t.window
	w.due = -1
	from := max(0, t.rows-w.length)
	var series [2][]float64
	for i := range t.columns {
		c := &t.columns[i]
		first, leap := c.firstDue >= 0 && (end || c.firstDue == t.rows), c.leapDue >= 0 && (end || c.leapDue == t.rows)
		if first || leap {
			series[0], series[1] = series[0][:0], series[1][:0]
			for row := from; row < t.rows; row++ {
				values := w.slot(row)
				series[0], series[1] = append(series[0], values[2*i]), append(series[1], values[2*i+1])
			}
		}
		if first {
			at := c.records[0].row - from
			c.look, c.firstDue = c.lookAt(series[0][at:], series[1][at:]), -1
		}
		if leap && c.lag == nil {
			if c.lag = c.findLag(series, int(c.leap-from)); c.lag != nil {
				row := from + c.lag.onset.row
				c.lag.onset = moment{row, w.steps[row%w.length]}
			}
		}
		if leap {
			c.leapDue = -1
		}
		for _, due := range [2]int64{c.firstDue, c.leapDue} {
			if due >= 0 && (w.due < 0 || due < w.due) {
				w.due = due
			}
		}
	}
}

// look is what the rows from a column's first difference show.
type look struct {
	// formats are the narrowest that each side's values were shown to fit.
	formats [2]ieee.Format
	// misfits say which of narrowFormats some value of each side does not fit.
	misfits [2][len(narrowFormats)]bool
	// smooth says that a side's values change and follow a curve, and smoothGap that their difference does.
	smooth, smoothGap bool
}

var narrowFormats = [...]ieee.Format{ieee.BF16, ieee.F16, ieee.F32}

func epsilonOf(format ieee.Format) float64 { return math.Ldexp(1, -format.FractionBits()) }

func (c *column) lookAt(a, b []float64) (l look) {
	gaps := make([]float64, len(a))
	for i := range gaps {
		gaps[i] = a[i] - b[i]
	}
	l.smooth, l.smoothGap = isSmooth(a) || isSmooth(b), isSmooth(gaps[:min(len(gaps), 32)])
	for side, values := range [2][]float64{a, b} {
		for k, format := range narrowFormats {
			shown, misfit := fits(values, format, c.resolutions[side])
			if l.misfits[side][k] = misfit; shown && !c.integer && l.formats[side] == ieee.F64 {
				l.formats[side] = format
			}
		}
	}
	return l
}

// isSmooth compares second differences with first ones. The ratio is about 1.4 for a random walk, and 1.7 for noise.
func isSmooth(values []float64) bool {
	var slopes, bends float64
	for i := 2; i < len(values); i++ {
		slope := values[i] - values[i-1]
		slopes, bends = slopes+math.Abs(slope), bends+math.Abs(slope-(values[i-1]-values[i-2]))
	}
	return len(values) > 3 && bends < 0.5*slopes
}

// fits tests whether values were printed from the format. That is shown when all are within
// print of one of its values, which chance would bring about less than once in a million
// times, and enough of them use its last bit that they aren't just round numbers.
func fits(values []float64, format ieee.Format, printed resolution) (shown, misfit bool) {
	odds, changes, odd := 1.0, 0, 0
	for i, x := range values {
		if !finite(x) || x == 0 || i > 0 && x == values[i-1] {
			continue
		}
		nearest := format.FromFloat64(x)
		unit := max(printed.unit(math.Abs(x)), math.Abs(x)*0x1p-51)
		if !(math.Abs(nearest.Float64()-x) <= 0.51*unit) && (format != ieee.F32 || !isShortestFloat32(x)) {
			return false, true
		}
		odds, changes, odd = min(odds*max(nearest.ULP()/unit, 1), 1e9), changes+1, odd+int(nearest.Bits&1)
	}
	return odds >= 1e6 && odd >= max(2, changes/5), false
}

// isShortestFloat32 reports that x is what NumPy, Go or Julia print for a float32.
func isShortestFloat32(x float64) bool {
	back, err := strconv.ParseFloat(strconv.FormatFloat(x, 'e', -1, 32), 64)
	return err == nil && back == x
}

// lag is a column that equals the other side's, rows late.
type lag struct {
	// rows is negative where a is the late one.
	rows  int
	onset moment
	// held counts the rows that were checked.
	held int
}

// findLag tries the shifts in both directions, the smallest first, from the leap at series[.][at].
func (c *column) findLag(series [2][]float64, at int) *lag {
	widest := 0.0
	for i := at; i < len(series[0]); i++ {
		if gap := math.Abs(series[0][i] - series[1][i]); finite(gap) {
			widest = max(widest, gap)
		}
	}
	if widest < arithmeticCeiling*c.peak {
		return nil
	}
	const longest = 64
	slack := max(1.5*c.unit(c.peak), min(1e-4*widest, 1e-5*c.peak))
	for shift := 1; shift <= longest; shift++ {
		for late, sign := range [2]int{-1, 1} {
			if held := c.follows(series[late], series[1-late], at, shift, slack); held > 0 {
				for at > 0 && math.Abs(series[0][at-1]-series[1][at-1]) > slack {
					at--
				}
				return &lag{sign * shift, moment{row: int64(at)}, held}
			}
		}
	}
	return nil
}

// follows counts the rows for which late repeats early, or is 0 if they are too few to tell.
// The first rows of a lag hold whatever filled the gap, and chaos may part the two later.
func (c *column) follows(late, early []float64, at, shift int, slack float64) (held int) {
	changes, exact, widest := 0, true, 0.0
	i := at + shift
	for ; i < len(late) && math.Abs(late[i]-early[i-shift]) <= slack; i++ {
		exact, widest = exact && late[i] == early[i-shift], max(widest, math.Abs(late[i]-early[i]))
		if late[i] != late[i-1] {
			changes++
		}
	}
	const enough = 16
	held, toEnd := i-at-shift, i >= len(late)
	switch {
	case toEnd && exact && changes >= enough:
	case c.integer && changes < enough/2, changes < 3, !toEnd && held < enough, widest <= 10*slack:
		return 0
	}
	return held
}
