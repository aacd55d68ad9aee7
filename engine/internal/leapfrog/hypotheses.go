package leapfrog

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// fewestRows is what it takes to test a hypothesis that is itself fitted to the rows.
const fewestRows = 3

func (e *examiner) sameLogP(l level) (*Explanation, bool) {
	return nil, all(e.usable, func(row int) bool { return e.equal(l, row, logDensity) })
}

// extremes are the rows with the least and the greatest of a result.
func (e *examiner) extremes(j int) (low, high int) {
	by := func(a, b int) int { return cmp.Compare(e.want[a][j], e.want[b][j]) }
	return slices.MinFunc(e.usable, by), slices.MaxFunc(e.usable, by)
}

// varies reports whether the log density changes enough over the rows to tell a constant from anything else.
func (e *examiner) varies(l level) bool {
	const clearly = 10
	if len(e.usable) < fewestRows {
		return false
	}
	low, high := e.extremes(logDensity)
	return !e.within(l, (e.want[high][logDensity]-e.want[low][logDensity])/clearly, logDensity, low, high)
}

// constant reports whether an excess of the log density is the same in all rows, and gives that of the row where it is best known.
func (e *examiner) constant(l level, rows []int, excess func(row int) float64) (float64, bool) {
	r, _ := e.resolution(l)
	best := slices.MinFunc(rows, func(a, b int) int {
		return cmp.Compare(math.Abs(e.want[a][logDensity]), math.Abs(e.want[b][logDensity]))
	})
	// The constant itself is rounded too, and may be the larger part.
	own := float64(2 * margin * r.of(excess(best)))
	return excess(best), all(rows, func(row int) bool {
		return e.within(l, max(0, math.Abs(excess(row)-excess(best))-own), logDensity, row, best)
	})
}

func (e *examiner) offset(l level) (*Explanation, bool) {
	if !e.varies(l) {
		return nil, false
	}
	c, fits := e.constant(l, e.usable, func(row int) float64 { return e.got[row][logDensity] - e.want[row][logDensity] })
	return e.say(Offset, finding.Pass, "log density is the model's %s at every step: a constant, which changes no draw.", signed(c)), fits
}

func signed(x float64) string {
	if x < 0 {
		return "minus " + finding.Short(-x, 7)
	}
	return "plus " + finding.Short(x, 7)
}

func (e *examiner) lateLogP(l level) (*Explanation, bool) {
	const text = "log density is one step late: each is that of the position before%s. That is a bug and no convention, as it gives the draws the wrong weights."
	stepped := e.stepped()
	before := make([]int, len(stepped))
	for i, row := range stepped {
		before[i] = row - 1
	}
	excess := func(row int) float64 { return e.got[row+1][logDensity] - e.want[row][logDensity] }
	if len(before) > 0 && all(before, func(row int) bool { return e.within(l, excess(row), logDensity, row) }) {
		return e.say(Lag, finding.Fail, text, ""), true
	}
	if len(before) < fewestRows || !e.varies(l) {
		return nil, false
	}
	c, fits := e.constant(l, before, excess)
	return e.say(Lag, finding.Fail, text, ", "+signed(c)), fits
}

func (e *examiner) scaledLogP(l level) (*Explanation, bool) {
	if !e.varies(l) {
		return nil, false
	}
	low, high := e.extremes(logDensity)
	factor := (e.got[high][logDensity] - e.got[low][logDensity]) / (e.want[high][logDensity] - e.want[low][logDensity])
	fits := all(e.usable, func(row int) bool {
		rest := e.got[row][logDensity] - e.got[high][logDensity] - float64(factor*(e.want[row][logDensity]-e.want[high][logDensity]))
		return e.within(l, rest/max(1, math.Abs(factor)), logDensity, row, high, low)
	})
	// A factor that is 1 to all appearances is some other fault, seen along a short path.
	return e.say(Scale, finding.Fail, "log density is %s.", times(factor)), fits && factorText(factor) != "1"
}

func factorText(factor float64) string { return finding.Short(factor, 4) }

// times finishes "it is".
func times(factor float64) string {
	text := factorText(factor)
	rounded, _ := strconv.ParseFloat(text, 64) // Short wrote it
	switch excess := 100 * (rounded - 1); {
	case rounded == -1:
		return "the model's with the wrong sign, as of a potential energy"
	case excess > 0 && excess < 50:
		return text + " times the model's: " + finding.Short(excess, 3) + "% too large"
	case excess < 0 && excess > -50:
		return text + " times the model's: " + finding.Short(-excess, 3) + "% too small"
	}
	return text + " times the model's"
}

// offElements lists the results of the gradient that are beyond rounding in some row.
func (e *examiner) offElements(l level) (off []int) {
	for j := 1; j <= len(e.names); j++ {
		if !all(e.usable, func(row int) bool { return e.equal(l, row, j) }) {
			off = append(off, j)
		}
	}
	return off
}

func (e *examiner) sameGradient(l level) (*Explanation, bool) { return nil, len(e.offElements(l)) == 0 }

func (e *examiner) lateGradient(l level) (*Explanation, bool) {
	stepped := e.stepped()
	return e.say(Lag, finding.Fail, "gradient is one step late: each is that of the position before."), len(stepped) > 0 && all(stepped, func(row int) bool {
		for j := 1; j <= len(e.names); j++ {
			if !e.within(l, e.got[row][j]-e.want[row-1][j], j, row-1) {
				return false
			}
		}
		return true
	})
}

// factorOf finds one by which result j is off in every row.
func (e *examiner) factorOf(l level, j int) (float64, bool) {
	low, clearest := e.extremes(j)
	if math.Abs(e.want[low][j]) > math.Abs(e.want[clearest][j]) {
		clearest = low
	}
	factor := e.got[clearest][j] / e.want[clearest][j]
	return factor, factorText(factor) != "1" && e.scaledBy(l, j, factor, clearest)
}

func (e *examiner) scaledBy(l level, j int, factor float64, from int) bool {
	return all(e.usable, func(row int) bool {
		return e.within(l, (e.got[row][j]-float64(factor*e.want[row][j]))/max(1, math.Abs(factor)), j, row, from)
	})
}

func (e *examiner) scaledGradient(l level) (*Explanation, bool) {
	off := e.offElements(l)
	if len(e.usable) < fewestRows || len(off) == 0 {
		return nil, false
	}
	var first float64
	var names []string
	alike := true
	for i, j := range off {
		factor, fits := e.factorOf(l, j)
		if !fits {
			return nil, false
		}
		if names = append(names, e.names[j-1]); i == 0 {
			first = factor
		}
		alike = alike && factorText(factor) == factorText(first)
	}
	whole := true
	for j := 1; j <= len(e.names) && whole; j++ {
		_, isOff := slices.BinarySearch(off, j)
		whole = isOff || e.scaledBy(l, j, first, e.usable[0])
	}
	switch {
	case !alike:
		return e.say(Scale, finding.Fail, "gradient is off by a constant factor in each of %s; by %s it is %s.", listed(names, 4), names[0], times(first)), true
	case whole:
		return e.say(Scale, finding.Fail, "gradient is %s.", times(first)), true
	}
	return e.say(Scale, finding.Fail, "gradient by %s is %s.", listed(names, 4), times(first)), true
}
