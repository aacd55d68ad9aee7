package numdiff

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/ulpscope/ulpscope/engine/finding"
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
		if large.count == 0 || large.maxSize >= tiny || large.maxSize > smaller*cmp.Or(rest.maxSize, tiny) || !inRange(large.maxSize) {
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
			sentence += "; the rest agree to " + relative(roundedUp(rest.maxRel, 1))
		}
		return sentence, true
	}
	return "", false
}

// failedColumn is the finite failures of one column.
type failedColumn struct {
	label string
	*extent
	rows []Row
}

// story tells the course of the failures in the columns that look like results.
func (t *totals) story() []string {
	results, aside := t.resultColumns()
	if len(results) == 0 {
		return []string{t.aboutFirstFailure()}
	}
	first := firstToPart(results)
	worst := slices.MaxFunc(results, func(x, y failedColumn) int { return cmp.Compare(x.maxRel.rel, y.maxRel.rel) })

	const notableGrowth = 10
	grows := first.growth() > notableGrowth
	var course string
	switch {
	case grows:
		course = fmt.Sprintf("the error in %s grows from %s on line %s to %s on line %s",
			first.label, relative(first.first.rel), finding.Count(first.first.line), first.reached(), finding.Count(first.maxRel.line))
	case aside == nil && t.firstFailure.LineA == first.first.line:
		course = "the first is " + pairAt(t.firstFailure)
	default:
		course = fmt.Sprintf("the first is %s (%s)", place(first.label, first.first.line), relative(first.first.rel))
	}
	switch {
	case grows && worst.maxRel.rel <= 1.5*first.maxRel.rel:
	case worst.maxRel.line == first.first.line && worst.label == first.label:
		course += ", and none is above " + relative(roundedUp(worst.maxRel.rel, 2))
	default:
		course += fmt.Sprintf("; the worst is %s, in %s", worst.reached(), place(worst.label, worst.maxRel.line))
	}
	if aside != nil {
		course = listed(aside) + " aside, " + course
	}
	if ending, ok := t.aboutEnding(results, worst.maxRel.rel); ok {
		return []string{capitalised(course), ending}
	}
	return []string{capitalised(course)}
}

// firstToPart picks, of the columns that fail first, the one that goes furthest.
func firstToPart(columns []failedColumn) failedColumn {
	return slices.MinFunc(columns, func(x, y failedColumn) int {
		return cmp.Or(cmp.Compare(x.first.line, y.first.line), cmp.Compare(y.growth(), x.growth()))
	})
}

func (c failedColumn) growth() float64 { return c.maxRel.rel / c.first.rel }

// reached is the column's largest error. Where a large percentage is a tiny amount, it gives both.
func (c failedColumn) reached() string {
	if worst := c.maxRel; worst.rel > 0.01 && worst.abs < 1e-6 {
		return fmt.Sprintf("%s (abs %s)", relative(worst.rel), absolute(worst.abs))
	}
	return relative(c.maxRel.rel)
}

// resultColumns lists the failing columns less those that seldom matter, and
// names the kinds left out. If that would leave none, it lists all.
func (t *totals) resultColumns() (results []failedColumn, aside []string) {
	var all []failedColumn
	timed, largest := false, 0.0
	for _, c := range t.columns.all {
		if c.failing.count > 0 {
			all = append(all, failedColumn{c.label, &c.failing, c.firstRows})
			timed, largest = timed || resourceIn(c.label) != "", max(largest, c.failing.maxSize)
		}
	}
	for _, c := range all {
		var kind string
		switch {
		case resourceIn(c.label) != "":
			kind = resourceIn(c.label)
		// Beside timings, integers tend to describe the run too: ranks, cells a rank.
		case timed && 2*c.integers >= c.count:
			kind = "counts"
		case c.maxSize < 1e-11 && c.maxSize < 1e-8*largest && c.maxRel.rel > 0.01:
			kind = "values near zero"
		default:
			results = append(results, c)
			continue
		}
		if !slices.Contains(aside, kind) {
			aside = append(aside, kind)
		}
	}
	if results == nil {
		return all, nil
	}
	slices.Sort(aside)
	return results, aside
}

// resourceIn is "timings" or "memory" for the label of what a run cost, rather than what it found.
func resourceIn(label string) string {
	words := strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return !unicode.IsLetter(r) })
	for _, word := range words {
		switch word {
		case "memory", "rss":
			return "memory"
		case "cpu", "walltime", "wallclock", "elapsed", "runtime", "took", "gflops", "gflps", "mflops":
			return "timings"
		case "time":
			// Alone, or with a word such as "step", it is the time in the simulation.
			if len(words) > 1 && !slices.ContainsFunc(words, isSimulatedTime) {
				return "timings"
			}
		}
	}
	return ""
}

func isSimulatedTime(word string) bool {
	return slices.Contains([]string{"step", "steps", "current", "simulation", "simulated", "model", "final", "at"}, word)
}

// aboutEnding says so where the values after the last large error agree far
// better, as when two paths lead to one answer.
func (t *totals) aboutEnding(results []failedColumn, worst float64) (string, bool) {
	const closer = 100
	results = slices.DeleteFunc(slices.Clone(results), func(c failedColumn) bool { return c.integers == c.count })
	var lastLarge int64
	for _, c := range results {
		if c.maxRel.rel > worst/closer {
			lastLarge = max(lastLarge, c.lastLine)
		}
	}
	line, rel, exact := int64(math.MaxInt64), 0.0, true
	for _, c := range results {
		if c.lastLine > lastLarge {
			line, rel = min(line, max(c.first.line, lastLarge+1)), max(rel, c.maxRel.rel)
		}
	}
	if lastLarge == 0 || rel == 0 || rel > 1e-3 {
		return "", false
	}
	for _, c := range t.columns.all {
		if finite := c.finite(); finite.lastLine >= line && finite.maxRel.rel > rel {
			exact = false
			if finite.integers < finite.count {
				return "", false
			}
		}
	}
	subject := "they"
	if !exact {
		subject = "all but integers"
	}
	return fmt.Sprintf("From line %s on, %s agree to %s", finding.Count(line), subject, relative(roundedUp(rel, 1))), true
}
