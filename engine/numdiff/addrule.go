package numdiff

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/phrase"
	"github.com/ulpscope/ulpscope/engine/internal/rulebook"
	"github.com/ulpscope/ulpscope/engine/internal/suggest"
)

// NewRule is a rule to add. It selects by Label, which is taken as it stands,
// or by the regular expression Line. It ignores, or else sets Tolerance.
type NewRule struct {
	Label, Line string
	Ignore      bool
	Tolerance
}

// WithRule is o with a rule that beats all it has. Options without rules get
// some, for a file called [RulesName]. Where the rules are shared, the new one is for these files only.
func (o Options) WithRule(added NewRule) (Options, error) {
	rule := rulebook.Rule{Ignore: added.Ignore}
	if !added.Ignore {
		rule.Tolerance, rule.Exact = rulebook.Tolerance(added.Tolerance), added.Tolerance == Tolerance{}
	}
	if added.Label != "" {
		rule.Labels = []string{rulebook.QuoteLabel(added.Label)}
	}
	if added.Line != "" {
		var err error
		if rule.Line, err = rulebook.Compile(added.Line); err != nil {
			return o, fmt.Errorf("this is not a regular expression: %w", err)
		}
	}
	if rule.Scope() != rulebook.Parts {
		return o, errors.New("a rule needs a label or a pattern")
	}
	if o.SharedRules && len(o.Names) > 0 {
		rule.Files = []rulebook.Glob{rulebook.GlobFor(o.Names[0])}
	}
	next := &Rules{Path: RulesName, Text: rulebook.VersionLine}
	if o.Rules != nil {
		next = &Rules{Path: o.Rules.Path, Text: o.Rules.Text, Added: o.Rules.Added}
	}
	next.Added = append(slices.Clip(next.Added), rule.TOML())
	o.Rules = next
	_, err := next.parse()
	return o, err
}

// LinesLike is a pattern for the lines that start with the same words as one, whatever their numbers.
func LinesLike(line string) string { return rulebook.LinesLike(line) }

// Covering is the least tolerance, of one digit, that passes a column's finite
// differences. It is absolute where they are too large a share of their values for rel to mean anything.
func (c Column) Covering() Tolerance {
	const meaningless = 0.5
	switch {
	case !phrase.InRange(float64(c.MaxAbs)) || !phrase.InRange(float64(c.MaxRel)):
		return Tolerance{}
	case c.MaxRel > meaningless:
		return Tolerance{Abs: suggest.Above(float64(c.MaxAbs))}
	}
	return Tolerance{Rel: suggest.Above(float64(c.MaxRel))}
}

// WithoutLastRule undoes [Options.WithRule], if the rule has not been saved since.
func (o Options) WithoutLastRule() Options {
	if o.Rules == nil || len(o.Rules.Added) == 0 {
		return o
	}
	o.Rules = &Rules{Path: o.Rules.Path, Text: o.Rules.Text, Added: o.Rules.Added[:len(o.Rules.Added)-1]}
	if len(o.Rules.Added) == 0 && o.Rules.Text == rulebook.VersionLine {
		o.Rules = nil
	}
	return o
}
