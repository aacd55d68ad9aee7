package trajectory

import (
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/internal/table"
)

// settle gives each column its scale, role and rounding level, once all rows are in.
func (t *tally) settle() {
	t.inspect(true)
	largest := 0.0
	for i := range t.columns {
		c := &t.columns[i]
		if t.chooseScale(i, c); t.rows > 0 {
			c.last = [2]float64(t.now.values[2*i:])
		}
		if c.role = Judged; c.skipped {
			c.role = Skipped
		} else if !c.asked && c.isTiming() {
			c.role = Timing
		} else if !c.integer && !c.dated && table.Counts(c.Name) == table.Nothing {
			largest = max(largest, c.peak)
		}
		for k := range c.records {
			c.worst = max(c.worst, c.records[k].gap()/c.over(c.records[k].peak))
		}
	}
	declared := max(epsilonOf(ieee.F64), min(epsilonOf(t.sides[0].reader.Format), epsilonOf(t.sides[1].reader.Format)))
	narrow := t.firstNarrow()
	for i := range t.columns {
		c := &t.columns[i]
		c.epsilon = max(declared, min(epsilonOf(c.formats[0]), epsilonOf(c.formats[1])))
		// What is worked out from a narrow state has its rounding, in whatever format.
		if narrow != nil && len(c.records) > 0 && c.records[0].row <= narrow.records[0].row+8 && c.records[0].gap() > 1e-10*c.peak {
			c.epsilon = max(c.epsilon, min(epsilonOf(narrow.formats[0]), epsilonOf(narrow.formats[1])))
		}
		if c.role == Judged && !c.asked && c.isNoise(largest) {
			c.role = Noise
		}
		// The small difference of two large numbers has their rounding.
		if c.peak < 1e-4*min(largest, 1) && hasWord(c.Name+" "+c.Title, "err error drift residual resid delta defect imbalance de dh") {
			c.cancelled = 4 * c.epsilon * min(largest, 1)
		}
	}
}

// firstNarrow is the first column to differ among those that both sides hold in a narrow format.
func (t *tally) firstNarrow() (first *column) {
	for i := range t.columns {
		c := &t.columns[i]
		if c.formats[0] != ieee.F64 && c.formats[1] != ieee.F64 && (first == nil || c.records[0].row < first.records[0].row) {
			first = c
		}
	}
	return first
}

// chooseScale takes the largest magnitude, unless the column grows or blows up: over its
// final size, its early errors would vanish, and its growth would pass for theirs.
func (t *tally) chooseScale(i int, c *column) {
	c.scale = c.peak
	rows := c.lastFinite + 1
	early := 0.0
	for row := max(rows/16, 1); early == 0 && row < rows; row += t.profile.width {
		early = t.profile.peakBy(row, i, c)
	}
	if early == 0 || c.peak < 100*max(early, t.profile.peakBy(rows/4, i, c)) {
		return
	}
	// A column that is only noise until a signal arrives has no early size.
	if !slices.ContainsFunc(c.records, func(r record) bool { return r.peak < 1e-9*min(c.peak, 1e3) && r.gap() > 1e-6*r.peak }) {
		c.scale, c.grows = early, true
	}
}

// neverAgrees reports a column whose sides differ in their leading digits wherever they differ at all.
func (c *column) neverAgrees() bool { return c.differing > 0 && c.near <= c.differing/20 }

// isNoise tells rounding errors around zero from a signal that is merely small: they are tiny
// both outright and beside the largest column, follow no curve, and never agree.
func (c *column) isNoise(largest float64) bool {
	ceiling := 1e-10
	if 5*c.opposed >= c.differing && c.differing >= 8 {
		ceiling = max(ceiling, min(1e3*c.epsilon*largest, max(1e-6, 1e3*c.epsilon)))
	}
	return c.neverAgrees() && c.lone == nil && !c.smooth && c.peak <= ceiling && c.peak <= max(1e-6, 100*c.epsilon)*largest
}

// isTiming goes by the name. One that might as well be simulated time must also jitter.
func (c *column) isTiming() bool {
	if c.dated || namesTiming(c.Name) || namesTiming(c.Title) || namesMemory(c.Name) {
		return c.differing > 0 || c.spoiled != nil
	}
	return (hasWord(c.Name, "time times duration seconds secs sec ms clock") || strings.Contains(c.Name, "ETA")) &&
		c.neverAgrees() && !c.smoothGap && c.differing > 3 && 2*c.differing > c.lastFinite
}

func namesMemory(name string) bool {
	return hasWord(name, "mem memory rss") && hasWord(name, "used usage use peak allocation allocated kb mb gb mib gib")
}

func namesTiming(name string) bool {
	if hasWord(name, "shear stress flux force pressure temp temperature distance heat") {
		return false
	}
	// Beside any other word, as in u_wall and T_wall, a wall is part of the model.
	wall := hasWord(name, "wall") && (len(table.Words(name)) == 1 || hasWord(name, "time clock s sec secs seconds ms"))
	return wall || slices.ContainsFunc([]string{"ns/day", "it/s", "steps/s", "tok/s", "tokens/s", "samples/s"}, func(rate string) bool { return strings.Contains(name, rate) }) ||
		hasWord(name, "cpu cputime tcpu spcpu cpuleft cpuremain walltime wallclock wtime elapsed runtime executiontime clocktime took throughput mfu tflops gflops mflops timestamp")
}

func hasWord(name, words string) bool {
	return slices.ContainsFunc(table.Words(name), func(word string) bool { return strings.Contains(" "+words+" ", " "+word+" ") })
}
