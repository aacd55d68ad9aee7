package numdiff

import (
	"slices"
	"strings"
	"unicode"
)

// The kinds of column that seldom matter, which a headline sets aside.
const (
	asideTimings = "timings"
	asideMemory  = "memory"
	asideCounts  = "counts"
	asideNoise   = "values near zero"
)

// setAside marks the failing columns that seldom matter.
func (s *columnSet) setAside() {
	timed, largest := false, 0.0
	for _, c := range s.all {
		timed, largest = timed || resourceIn(c.label) != "", max(largest, c.finite().maxSize)
	}
	for _, c := range s.all {
		switch e := &c.failing; {
		case e.count == 0:
		case resourceIn(c.label) != "":
			c.aside = resourceIn(c.label)
		// Beside timings, integers tend to describe the run too: ranks, cells a rank.
		case timed && 2*e.integers >= e.count:
			c.aside = asideCounts
		case e.maxSize < 1e-11 && e.maxSize < 1e-8*largest && e.maxRel.rel > 0.01:
			c.aside = asideNoise
		}
	}
}

// results lists the columns with finite failures that are not set aside, and the kinds that are.
func (s *columnSet) results() (results []*namedColumn, aside []string) {
	for _, c := range s.all {
		if c.aside != "" {
			aside = append(aside, c.aside)
		} else if c.failing.count > 0 {
			results = append(results, c)
		}
	}
	slices.Sort(aside)
	return results, slices.Compact(aside)
}

// resourceIn tells the label of what a run cost from that of what it found.
// "Time" and "memory" are physics too, so they need a second cue.
func resourceIn(label string) string {
	words := strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return !unicode.IsLetter(r) })
	has := func(choices ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(choices, word) })
	}
	switch {
	case has("rss", "maxrss"), has("memory", "mem") && has("usage", "used", "use", "peak", "max", "total", "allocated", "allocation", "mb", "gb"):
		return asideMemory
	case has("cpu", "walltime", "wallclock", "elapsed", "runtime", "took", "gflops", "gflps", "mflops"):
		return asideTimings
	case has("time") && (strings.Contains(label, "%") || has("loop", "wall", "user", "sys", "real", "run", "execution", "solve", "solver", "setup", "spent")):
		return asideTimings
	}
	return ""
}
