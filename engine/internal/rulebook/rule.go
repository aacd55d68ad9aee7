// Package rulebook reads and writes the file that sets tolerances and ignores for
// parts of a comparison, and says which rule a line or a number falls under.
// docs/rules.md describes the format.
package rulebook

import (
	"cmp"
	"slices"
)

// Version is the newest version of the format, and the one that is written.
const Version = 1

// MostBytes is the size of the largest file.
const MostBytes = 1 << 20

// Tolerance holds limits as decimal text. Empty means not given.
type Tolerance struct {
	Abs, Rel, ULPs, LastDigit, As string
}

// Rule is one [[rule]] table, or the tolerance at the top of the file. It
// selects what all of its selectors match.
type Rule struct {
	// At is the line of the file where the rule starts.
	At           int
	Name, Reason string

	Files          []Glob
	Line, From, To *Pattern
	Labels         []string
	// Columns count a line's numbers from 1, or back from -1.
	Columns []int

	// Last drops all but the last line or block that is selected.
	Last bool
	// Ignore sets aside all that is selected, and Mask just the text that it matches.
	Ignore bool
	Mask   *Pattern
	Tolerance
	// Exact asks for equal values, where an empty tolerance would ask for nothing.
	Exact bool
}

// Scope says how much a rule selects. A narrower rule beats a wider one.
type Scope int

// The scopes, from the widest.
const (
	Everything Scope = iota
	WholeFiles
	Parts
)

// Scope is how much r selects.
func (r *Rule) Scope() Scope {
	switch {
	case r.Line != nil || r.HasBlock() || r.PicksNumbers():
		return Parts
	case r.Files != nil:
		return WholeFiles
	}
	return Everything
}

// HasBlock reports a rule for the lines between two patterns.
func (r *Rule) HasBlock() bool { return r.From != nil || r.To != nil }

// PicksNumbers reports a rule for some of a line's numbers.
func (r *Rule) PicksNumbers() bool { return r.Labels != nil || r.Columns != nil }

// HasTolerance reports a rule that says how far numbers may differ.
func (r *Rule) HasTolerance() bool { return r.Exact || r.Tolerance != Tolerance{} }

// Judges reports a rule that competes with others for the numbers that it selects.
func (r *Rule) Judges() bool { return r.Ignore || r.HasTolerance() }

// AppliesTo reports whether r is for a pair of files that goes by any of the names.
func (r *Rule) AppliesTo(names []string) bool {
	return r.Files == nil || slices.ContainsFunc(r.Files, func(g Glob) bool { return slices.ContainsFunc(names, g.Match) })
}

// Picks reports whether r takes number i, from 0, of the count on a line that it selects.
func (r *Rule) Picks(label string, i, count int) bool {
	return (r.Columns == nil || slices.Contains(r.Columns, i+1) || slices.Contains(r.Columns, i-count)) &&
		(r.Labels == nil || slices.ContainsFunc(r.Labels, func(pattern string) bool { return MatchLabel(pattern, label) }))
}

// Ranked lists the rules for a pair of files, the weakest first.
func Ranked(all []*Rule, names []string) []*Rule {
	ranked := slices.DeleteFunc(slices.Clone(all), func(r *Rule) bool { return !r.AppliesTo(names) })
	slices.SortStableFunc(ranked, func(x, y *Rule) int { return cmp.Compare(x.Scope(), y.Scope()) })
	return ranked
}
