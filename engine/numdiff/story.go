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
	const tiny, smaller = 1e-6, 1e-3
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
		sentence = "The large relative errors are all below " + finding.Short(strictlyAbove(max(large.maxSize, large.maxAbs)), 1) + ", in values that small"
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
}

// story tells the course of the failures in the columns that look like results.
func (t *totals) story() []string {
	results, aside := t.resultColumns()
	first := slices.MinFunc(results, func(x, y failedColumn) int { return cmp.Compare(x.first.line, y.first.line) })
	worst := slices.MaxFunc(results, byMaxRel)
	// A stray early difference says less than the column where errors start to grow.
	if growing, ok := firstGrowing(results); ok && aside != "" {
		first = growing
	}
	subject := "They"
	if aside != "" {
		subject = capitalised(aside) + " aside, they"
	}

	var course string
	switch reached := relative(worst.maxRel.rel); {
	case worst.maxRel.rel > growth*first.first.rel:
		course = fmt.Sprintf("%s grow from %s in %s to %s in %s", subject, relative(first.first.rel), place(first.label, first.first.line), reached, place(worst.label, worst.maxRel.line))
	case aside == "":
		course = fmt.Sprintf("The first is %s, and none is above %s", pairAt(t.firstFailure), relative(roundedUp(worst.maxRel.rel, 2)))
	default:
		course = fmt.Sprintf("%s start in %s and reach %s", subject, place(first.label, first.first.line), reached)
	}
	if ending, ok := t.aboutEnding(results, worst.maxRel.rel); ok {
		return []string{course, ending}
	}
	return []string{course}
}

// growth is the factor by which an error has to rise to be said to grow.
const growth = 10

func byMaxRel(x, y failedColumn) int { return cmp.Compare(x.maxRel.rel, y.maxRel.rel) }

func firstGrowing(columns []failedColumn) (first failedColumn, found bool) {
	earliest := slices.MinFunc(columns, func(x, y failedColumn) int { return cmp.Compare(x.first.line, y.first.line) })
	for _, c := range columns {
		if c.first.line == earliest.first.line && (!found || c.first.rel < first.first.rel) {
			first, found = c, true
		}
	}
	return first, found
}

// resultColumns lists the failing columns less those that seldom matter, and
// names the kinds left out. If that would leave none, it lists all.
func (t *totals) resultColumns() (results []failedColumn, aside string) {
	const nearZero = 1e-11
	var all []failedColumn
	var timed bool
	largest := 0.0
	for _, c := range t.columns.all {
		if c.failing.count > 0 {
			all = append(all, failedColumn{c.label, &c.failing})
			timed = timed || namesResource(c.label)
			largest = max(largest, c.failing.maxSize)
		}
	}
	var hasCounts, hasNoise bool
	for _, c := range all {
		switch {
		case namesResource(c.label):
		// Beside timings, integers tend to describe the run too: ranks, cells a rank.
		case timed && 2*c.integers >= c.count:
			hasCounts = true
		case c.maxSize < nearZero*min(1, largest*1e3):
			hasNoise = true
		default:
			results = append(results, c)
		}
	}
	if results == nil {
		return all, ""
	}
	var kinds []string
	for kind, present := range map[string]bool{"timings, memory": timed, "counts": hasCounts, "values near zero": hasNoise} {
		if present {
			kinds = append(kinds, kind)
		}
	}
	slices.SortFunc(kinds, func(x, y string) int { return strings.IndexByte("tcv", x[0]) - strings.IndexByte("tcv", y[0]) })
	return results, listed(strings.Split(strings.Join(kinds, ", "), ", "))
}

// namesResource reports a label for what a run cost, rather than what it found.
func namesResource(label string) bool {
	words := strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return !unicode.IsLetter(r) })
	for _, word := range words {
		switch word {
		case "cpu", "wall", "walltime", "wallclock", "elapsed", "runtime", "took", "memory", "rss", "gflops", "gflps", "mflops", "performance":
			return true
		case "time":
			// Alone, or with a word such as "step", it is the time in the simulation.
			if len(words) > 1 && !slices.ContainsFunc(words, isSimulatedTime) {
				return true
			}
		}
	}
	return false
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
	if lastLarge == 0 || rel == 0 {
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
