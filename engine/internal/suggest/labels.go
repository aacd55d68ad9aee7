package suggest

import (
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/internal/rulebook"
)

// ignoreRules ignore columns. One whose label also stands for something else is ignored only on its kind of line.
func (s *Survey) ignoreRules(columns []*Column, reason string) []*rulebook.Rule {
	var all []*rulebook.Rule
	var plain []*Column
	for _, c := range columns {
		if c.roles == c.differingRoles {
			plain = append(plain, c)
			continue
		}
		all = append(all, &rulebook.Rule{
			Line: rulebook.MustCompile(rulebook.LinesLike(c.line)), Labels: []string{rulebook.QuoteLabel(c.label)}, Ignore: true, Reason: reason,
		})
	}
	if plain != nil {
		all = slices.Insert(all, 0, &rulebook.Rule{Labels: s.labelPatterns(plain), Ignore: true, Reason: reason})
	}
	return all
}

// labelPatterns match the columns' labels, in the order of the file, with a
// wildcard where one stands for several and takes in no other result. They are
// nil where the columns include those that have no label of their own.
func (s *Survey) labelPatterns(columns []*Column) []string {
	wanted := map[*Column]bool{}
	for _, c := range columns {
		if wanted[c] = true; c.label == anyLabel {
			return nil
		}
	}
	// coverage is how many of the columns a pattern matches, or 0 if it goes too far.
	coverage := func(pattern string, like *Column) (n int) {
		for _, c := range s.columns {
			switch {
			case !rulebook.MatchLabel(pattern, c.label):
			case wanted[c]:
				n++
			case c.differingRoles != 0 || c.roles != like.roles || c.roles&(1<<Result) != 0:
				return 0
			}
		}
		return n
	}
	var patterns []string
	for _, c := range s.columns {
		if !wanted[c] || slices.ContainsFunc(patterns, func(pattern string) bool { return rulebook.MatchLabel(pattern, c.label) }) {
			continue
		}
		best, most := rulebook.QuoteLabel(c.label), 1
		for _, w := range wildcardsFor(c.label) {
			if n := coverage(w.pattern, c); n > most && n >= w.worthwhile {
				best, most = w.pattern, n
			}
		}
		patterns = append(patterns, best)
	}
	return patterns
}

// wildcard is a pattern, and how many labels it must stand for to be worth its vagueness.
type wildcard struct {
	pattern    string
	worthwhile int
}

// wildcardsFor "Pair time #2" are "Pair time*" and "* time*"; for "theta[2]", "theta[*".
func wildcardsFor(label string) []wildcard {
	base, _, _ := strings.Cut(label, " #")
	all := []wildcard{{rulebook.QuoteLabel(base) + "*", 2}}
	if _, rest, found := strings.Cut(base, " "); found && !strings.HasPrefix(base, "column ") {
		all = append(all, wildcard{"* " + rulebook.QuoteLabel(rest) + "*", 6})
	}
	if digit := strings.IndexAny(base, "0123456789"); digit > 0 {
		all = append(all, wildcard{rulebook.QuoteLabel(base[:digit]) + "*", 6})
	}
	return all
}
