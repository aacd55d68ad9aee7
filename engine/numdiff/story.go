package numdiff

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/phrase"
)

// This file picks what a headline says of failures that no one phrase covers:
// where they start, how large they get, and how the files end. Its choices
// never bear on the verdict.

// aboutTinyValues says so where every large relative error is in a value far
// smaller than the others, as with noise around zero.
func (t *totals) aboutTinyValues() (sentence string, holds bool) {
	const tiny, smaller = 1e-7, 1e-3
	for decade := -5; decade <= -3; decade++ {
		rest, large := t.histogram.split(decade)
		if large.count == 0 || large.maxSize >= tiny || large.maxSize > smaller*cmp.Or(rest.maxSize, tiny) || !phrase.InRange(large.maxSize) {
			continue
		}
		// With no larger values to go by, only a change of sign tells noise from small units.
		if rest.count == 0 && large.maxRel < 1 {
			continue
		}
		var labels []string
		for _, c := range t.columns.all {
			if c.finite().maxRel.rel > decadeEdges[decade-lowestDecade] {
				labels = append(labels, c.label)
			}
		}
		sentence = "The large relative errors are all in values below " + finding.Short(strictlyAbove(large.maxSize), 1)
		if len(labels) <= 3 {
			sentence += " (" + strings.Join(labels, ", ") + ")"
		}
		if rest.count > 0 {
			sentence += "; the rest agree to " + phrase.Relative(phrase.RoundedUp(rest.maxRel, 1))
		}
		return sentence, true
	}
	return "", false
}

// story tells the course of the failures in the columns that look like results.
func (t *totals) story() []string {
	results, aside := t.columns.results()
	if len(results) == 0 {
		return slices.Concat([]string{"All look like " + phrase.Listed(aside)}, t.aboutCounts())
	}
	first, worst := firstToPart(results), slices.MaxFunc(results, byMaxRel)
	course := "the first is " + pairAt(t.lead())
	if first.grows() {
		course = fmt.Sprintf("the error in %s grows from %s on line %s to %s on line %s", first.label,
			phrase.Relative(first.failing.first.rel), finding.Count(first.failing.first.line), first.reached(), finding.Count(first.failing.maxRel.line))
	}
	top := worst.failing.maxRel
	switch _, large := t.histogram.split(int(decadeOf(top.rel)) + lowestDecade - 3); {
	case first.grows() && top.rel <= 1.5*first.failing.maxRel.rel:
	case worst == first && top.line == first.failing.first.line:
		course += "; it is also the worst, at " + worst.reached()
	case large.count == 1:
		course += fmt.Sprintf("; the one large error is %s, in %s", worst.reached(), place(worst.label, top.line))
	default:
		course += fmt.Sprintf("; the worst is %s, in %s", worst.reached(), place(worst.label, top.line))
	}
	if aside != nil {
		course = phrase.Listed(aside) + " aside, " + course
	}
	return slices.Concat([]string{capitalised(course)}, t.aboutEnding(results, top.rel), t.aboutCounts())
}

func byMaxRel(x, y *namedColumn) int { return cmp.Compare(x.failing.maxRel.rel, y.failing.maxRel.rel) }

// firstToPart picks, of the columns that fail first, the one whose error grows most.
func firstToPart(columns []*namedColumn) *namedColumn {
	growth := func(c *namedColumn) float64 {
		if !c.grows() {
			return 0
		}
		return c.failing.maxRel.rel / c.failing.first.rel
	}
	return slices.MinFunc(columns, func(x, y *namedColumn) int {
		return cmp.Or(cmp.Compare(x.failing.first.line, y.failing.first.line), cmp.Compare(growth(y), growth(x)))
	})
}

// lead is the failing pair that the headline starts from.
func (t *totals) lead() *Located {
	if results, _ := t.columns.results(); t.firstNonFinite == nil && len(results) > 0 {
		first := firstToPart(results)
		for _, row := range first.firstRows {
			if pair := failureIn(row, first.label); pair != nil && pair.LineA == first.failing.first.line {
				return pair
			}
		}
	}
	return cmp.Or(t.firstNonFinite, t.firstFailure)
}

// grows reports a column whose errors start small and pass through most powers
// of ten on the way to their largest. A jump or a lone spike doesn't.
func (c *namedColumn) grows() bool {
	e := &c.failing
	from, to := decadeOf(e.first.rel), decadeOf(e.maxRel.rel)
	passed := bits.OnesCount32(e.decades >> (from + 1))
	return e.first.rel < 0.01 && e.maxRel.rel > 10*e.first.rel && passed >= 2 && int64(2*passed) >= to-from
}

// reached is the column's largest error. Where a large percentage is a tiny amount, it gives both.
func (c *namedColumn) reached() string {
	worst := c.failing.maxRel
	if worst.rel > 0.01 && worst.abs < 1e-6 {
		return fmt.Sprintf("%s (abs %s)", phrase.Relative(worst.rel), absolute(worst.abs))
	}
	return phrase.Relative(worst.rel)
}

// aboutCounts gives the size of the counts that were set aside, since a count may be a result after all.
func (t *totals) aboutCounts() []string {
	counts := slices.DeleteFunc(slices.Clone(t.columns.all), func(c *namedColumn) bool { return c.aside != asideCounts })
	if len(counts) == 0 {
		return nil
	}
	worst := slices.MaxFunc(counts, byMaxRel)
	return []string{fmt.Sprintf("Counts differ by up to %s (%s)", phrase.Relative(worst.failing.maxRel.rel), worst.label)}
}

// aboutEnding says so where the values after the last large error agree far
// better, as when two paths lead to one answer.
func (t *totals) aboutEnding(results []*namedColumn, worst float64) []string {
	const closer, near = 100, 1e-3
	results = slices.DeleteFunc(slices.Clone(results), func(c *namedColumn) bool { return c.failing.integers == c.failing.count })
	var lastLarge int64
	for _, c := range results {
		if c.failing.maxRel.rel > worst/closer {
			lastLarge = max(lastLarge, c.failing.lastLine)
		}
	}
	line, rel := int64(math.MaxInt64), 0.0
	for _, c := range results {
		if e := &c.failing; e.lastLine > lastLarge {
			line, rel = min(line, max(e.first.line, lastLarge+1)), max(rel, e.maxRel.rel)
		}
	}
	if lastLarge == 0 || rel == 0 || rel > near {
		return nil
	}
	subject, opening := "they", "From"
	for _, c := range t.columns.all {
		switch finite := c.finite(); {
		case finite.lastLine >= line && finite.maxRel.rel > rel && finite.integers < finite.count:
			return nil
		case finite.lastLine >= line && finite.maxRel.rel > rel:
			subject = "all but integers"
		case finite.maxRel.rel > near && finite.lastLine < c.lastSeen:
			opening = c.label + " is equal again by line " + finding.Count(c.lastSeen) + ", and from"
		}
	}
	return []string{fmt.Sprintf("%s line %s on, %s agree to %s", opening, finding.Count(line), subject, phrase.Relative(phrase.RoundedUp(rel, 1)))}
}
