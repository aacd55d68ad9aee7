package trajectory

import (
	"fmt"
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
)

// named lists the columns that have a role, and values.
func (c *comparison) named(role Role) []string {
	return c.namesOf(func(col *column) bool { return col.role == role && !col.hasNoValues })
}

func (c *comparison) namesOf(keep func(*column) bool) []string {
	names := []string{}
	for i := range c.columns {
		if keep(&c.columns[i]) {
			names = append(names, c.columns[i].Name)
		}
	}
	return names
}

// review gathers what limits the result.
func (c *comparison) review() {
	c.reviewValues()
	c.reviewRows()
	c.reviewColumns()
	c.advise()
}

func (c *comparison) reviewValues() {
	spoiled := c.earliest(func(col *column) *record {
		if col.turned || col.lastFinite < 0 {
			return col.spoiled
		}
		return nil
	})
	if spoiled != nil {
		value := "NaN"
		if spoiled.a == spoiled.b {
			value = valueText(spoiled.a)
		}
		c.doubts = append(c.doubts, fmt.Sprintf("Both sides turn %s in %s %s.", value, spoiled.column.Name, c.on(spoiled.moment)))
	}
	c.reviewText()
	// Rows such as "step, variable, value" put several quantities under the scale of the largest.
	if stacked := c.window.repeated; c.pattern == Rounding && !c.tolerance.given && 3*stacked > c.rows {
		if small := c.namesOf(func(col *column) bool { return col.role == Judged && col.apart > c.rows/20 }); len(small) > 0 {
			c.doubts = append(c.doubts, fmt.Sprintf("Each step has several rows, and the small values of %s differ in their leading digits; set --rel or --abs to judge them.", list(small)))
		}
	}
	if late := c.namesOf(func(col *column) bool { return col.spoiled != nil && !col.turned && col.lastFinite >= 0 }); len(late) > 0 {
		c.remarks = append(c.remarks, "On both sides, "+agree(late, "is", "are")+" not finite at first.")
	}
}

// reviewText doubts a word that changes on one side, as a status does. One that differs from the start is a run's label.
func (c *comparison) reviewText() {
	reworded := func(fromStart bool) *event {
		return c.earliest(func(col *column) *record {
			if col.reworded == nil || !col.hasNoValues || (col.reworded.row == 0) != fromStart || hasWord(col.Name, "time date eta remaining left") {
				return nil
			}
			return col.reworded
		})
	}
	if e := reworded(false); e != nil {
		c.doubts = append(c.doubts, fmt.Sprintf("The text in %s first differs %s.", e.column.Name, c.on(e.moment)))
	}
	if e := reworded(true); e != nil {
		c.remarks = append(c.remarks, fmt.Sprintf("The text in %s differs from the start.", e.column.Name))
	}
}

func (c *comparison) reviewRows() {
	for i, s := range c.sides {
		name, only := finding.SideName(i), c.coverage.only[i]
		if promised := s.chain.Warmup + s.chain.Draws; s.rows < promised {
			c.doubts = append(c.doubts, fmt.Sprintf("Side %s has %s of the %s that its header promises.", name, finding.Count(s.rows), finding.Plural(promised, "draw")))
		}
		if line := s.reader.CutOff; line > 0 {
			c.doubts = append(c.doubts, fmt.Sprintf("Side %s is cut off in line %s.", name, finding.Count(line)))
		}
		if only.Rows > 0 && (c.coverage.early != 1-i || only.Rows > c.coverage.since[i]) {
			c.remarks = append(c.remarks, fmt.Sprintf("Only %s has another %s, the first at %s.", name, c.steps(only.Rows), c.stepName(float64(*only.FirstStep))))
		}
		if h := c.coverage.holes[i]; h.count > 0 {
			more := ""
			if h.count > 1 {
				more = ", and in " + finding.Plural(h.count-1, "more place")
			}
			c.doubts = append(c.doubts, fmt.Sprintf("Side %s has rows missing between %s and %s%s.", name, c.stepName(s.sign*h.first[0]), c.stepText(s.sign*h.first[1]), more))
		}
		if e := c.key; e != nil && e.whole != nil && e.whole.lines[i] > 0 && e.whole.lines[i] == s.reader.Unfinished {
			c.doubts = append(c.doubts, fmt.Sprintf("That is the last line of %s, which has no line break: it may be cut off.", name))
		}
		if only.Repeated > 0 {
			c.remarks = append(c.remarks, fmt.Sprintf("Side %s repeats %s, as after a restart; their first values were compared.", name, c.steps(only.Repeated)))
		}
	}
	switch cover := c.coverage; {
	case cover.adrift && c.rows > 0:
		c.doubts = append(c.doubts, fmt.Sprintf("The two sides' steps don't match after %s; --index none matches rows by position.", c.place(c.now.moment)))
	case cover.lapped:
		c.doubts = append(c.doubts, "The two sides start over after different numbers of steps.")
	case c.rows == 1 && cover.early < 0 && cover.only[0].Rows+cover.only[1].Rows > 0:
		c.doubts = append(c.doubts, "Only one step is on both sides.")
	}
}

func (c *comparison) reviewColumns() {
	if noise := c.named(Noise); len(noise) > 0 {
		c.remarks = append(c.remarks, agree(noise, "holds", "hold")+" only noise around zero.")
	}
	if timings := c.named(Timing); slices.ContainsFunc(timings, namesMemory) {
		c.remarks = append(c.remarks, agree(timings, "measures memory, and is", "measure time or memory, and are")+" set aside.")
	} else if len(timings) > 0 {
		c.remarks = append(c.remarks, agree(timings, "is a timing", "are timings")+", and set aside.")
	}
	if skipped := c.named(Skipped); len(skipped) > 0 {
		c.notes = append(c.notes, agree(skipped, "was", "were")+" skipped.")
	}
	for i, only := range c.only {
		if len(only) > 0 {
			c.remarks = append(c.remarks, "Only "+finding.SideName(i)+" has "+list(only)+".")
		}
	}
	if min(len(c.only[0]), len(c.only[1])) > len(c.columns) {
		c.doubts = append(c.doubts, "Most columns have no partner by name.")
	}
	if empty := c.namesOf(func(col *column) bool { return col.hasNoValues && !col.Unnamed }); len(empty) > 0 {
		c.notes = append(c.notes, agree(empty, "holds no numbers, and was", "hold no numbers, and were")+" not compared.")
	}
	if a, b := c.sides[0], c.sides[1]; c.byPosition && (a.width != b.width || unnamed(a.reader.Columns) != unnamed(b.reader.Columns)) {
		c.notes = append(c.notes, "Columns were matched by position, for want of names.")
	}
}

func (c *comparison) advise() {
	add := func(format string, values ...any) { c.notes = append(c.notes, fmt.Sprintf(format, values...)) }
	switch {
	case c.sampler && (c.pattern == Systematic || c.pattern == Amplified || c.pattern == Jump):
		add("Chains part for good after any difference, in warm-up too. `ulpscope parity` tells whether they have one posterior.")
	case c.pattern == Systematic && c.key.row == opening && c.noun() != "" && c.key.step-c.start >= 10:
		add("Nothing is printed between %s and %s. Rounding that grows fast would look the same: print those steps to tell.", c.stepName(c.start), c.stepText(c.key.step))
	case c.pattern == Precision && c.narrow < 0:
		add("Neither side's values were shown to be float32; only the size of the error points to it.")
	case c.pattern == Lag:
		add("The lag was checked over %s.", finding.Plural(int64(c.lag.held), "row"))
		if all := c.namesOf(func(col *column) bool { return col.lag != nil && col.role == Judged }); len(all) > 1 {
			add("%s all lag.", list(all))
		}
	case c.pattern == Rounding && !c.tolerated && slices.ContainsFunc(c.all, func(e event) bool { return e.unit > 1e-3 }):
		worst := c.worst()
		add("%s is printed so coarsely that its last digit is %s of its size. Print more digits to see more.", worst.column.Name, short(worst.unit))
	}
	if faded := c.namesOf(hasFaded); c.pattern == Rounding && !c.tolerance.given && len(faded) > 0 {
		add("By the end, %s to almost nothing, and there the sides differ in leading digits. If that matters, set --rel.", agree(faded, "has fallen", "have fallen"))
	}
	if c.first != nil && c.first.column.epsilon > epsilonOf(ieee.F64) {
		add("Both sides hold a narrow format, so rounding is judged at its level, %s.", short(c.first.column.epsilon))
	}
}

// hasFaded reports a column whose last values are too small for their difference to show against its scale.
func hasFaded(col *column) bool {
	if col.role != Judged || col.differing == 0 {
		return false
	}
	a, b := col.last[0], col.last[1]
	size := max(math.Abs(a), math.Abs(b))
	return size < 1e-6*col.scale && math.Abs(a-b) > max(0.01*size, 2*col.unit(size))
}
