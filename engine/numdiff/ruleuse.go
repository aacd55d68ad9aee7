package numdiff

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/phrase"
	"github.com/ulpscope/ulpscope/engine/internal/rulebook"
)

// RuleUse is one rule, and what it did in a comparison.
type RuleUse struct {
	// Line is where the rule starts in its file, and stands for it elsewhere.
	Line   int    `json:"line"`
	Name   string `json:"name,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Selects and Does sum up the rule: "label 'Temp'" and "rel 1e-6".
	Selects string `json:"selects"`
	Does    string `json:"does"`
	// Tolerance is nil for a rule that sets none.
	Tolerance *Tolerance `json:"tolerance,omitempty"`
	// OtherFiles marks a rule whose globs leave these files out.
	OtherFiles bool `json:"other_files,omitempty"`
	// Matched counts the rows in which the rule selected something, even if another rule won.
	Matched int64 `json:"matched"`
	// Numbers counts the pairs that it judged or ignored, and Failing those that it failed.
	Numbers int64 `json:"numbers"`
	Failing int64 `json:"failing"`
	// Lines counts the rows of which it ignored all or some of the text.
	Lines int64 `json:"lines"`
}

// Add takes in what the same rule did in another comparison.
func (u *RuleUse) Add(other RuleUse) {
	u.OtherFiles = u.OtherFiles && other.OtherFiles
	u.Matched += other.Matched
	u.Numbers += other.Numbers
	u.Failing += other.Failing
	u.Lines += other.Lines
}

// RuleUses lists the rules in the file's order, as yet unused. With no
// [Options.Names], every rule that has globs is for other files.
func (o Options) RuleUses() ([]RuleUse, error) {
	if o.Rules == nil {
		return nil, nil
	}
	all, err := o.Rules.parse()
	uses := make([]RuleUse, len(all))
	for i, r := range all {
		uses[i] = RuleUse{
			Line: r.At, Name: r.Name, Reason: r.Reason,
			Selects: cmp.Or(r.Selects(), "everything else"), Does: r.Does(), OtherFiles: !r.AppliesTo(o.Names),
		}
		if r.HasTolerance() {
			uses[i].Tolerance = new(Tolerance(r.Tolerance))
		}
	}
	return uses, err
}

// Ruling is what the options and their rules say of some numbers.
type Ruling struct {
	Tolerance
	Ignore bool
	// Rule is the line of the rule that decided, or 0 for the options' own tolerance.
	Rule int
	// Matched holds the lines of all rules that select the numbers.
	Matched []int
}

// RulingFor judges numbers that are on no line of text, such as an array with
// label as its name. Only rules by file and label can select them.
func (o Options) RulingFor(label string) (Ruling, error) {
	ruling := Ruling{Tolerance: o.Tolerance}
	if o.Rules == nil {
		return ruling, nil
	}
	all, err := o.Rules.parse()
	for _, r := range rulebook.Ranked(all, o.Names) {
		if r.Line != nil || r.HasBlock() || r.Columns != nil || !r.Judges() || !r.Picks(label, 0, 1) {
			continue
		}
		if ruling.Matched = append(ruling.Matched, r.At); !o.overrides(r) {
			ruling.Tolerance, ruling.Ignore, ruling.Rule = Tolerance(r.Tolerance), r.Ignore, r.At
		}
	}
	return ruling, err
}

// overrides reports that the options' tolerance takes the place of a rule's.
func (o Options) overrides(r *rulebook.Rule) bool {
	return r.Scope() == rulebook.Everything && r.HasTolerance() && o.Tolerance != Tolerance{}
}

// Evidence names the rules file and the rules that were of no use, in notes,
// and has a table of what each rule did.
func (r *Rules) Evidence(uses []RuleUse) finding.Evidence {
	table := finding.Table{
		ID: RulesTable, Title: "Rules",
		Columns: slices.Concat(numeric("line"), []finding.Column{{Name: "selects"}, {Name: "does"}}, numeric("numbers", "fail", "lines ignored")),
	}
	var unmatched, overridden, elsewhere []string
	for _, u := range uses {
		line := strconv.Itoa(u.Line)
		switch {
		case u.OtherFiles:
			elsewhere = append(elsewhere, line)
			continue
		case u.Matched == 0:
			unmatched = append(unmatched, line+" ("+clipped(u.Selects)+")")
		case u.Numbers+u.Lines == 0 && u.Tolerance != nil:
			overridden = append(overridden, line)
		}
		table.Rows = append(table.Rows, []string{line, clipped(u.Selects), clipped(u.Does), finding.Count(u.Numbers), finding.Count(u.Failing), finding.Count(u.Lines)})
	}
	e := finding.Evidence{Notes: []string{r.introduction(len(uses))}}
	if table.Rows != nil {
		e.Tables = []finding.Table{table}
	}
	note := func(lines []string, what string) {
		const most = 8
		subject := "The rules on lines"
		switch {
		case len(lines) == 0:
			return
		case len(lines) == 1:
			subject = "The rule on line"
		case len(lines) > most:
			lines = append(lines[:most:most], strconv.Itoa(len(lines)-most)+" more")
		}
		e.Notes = append(e.Notes, fmt.Sprintf("%s %s %s.", subject, phrase.Listed(lines), what))
	}
	note(unmatched, "matched nothing")
	note(elsewhere, "matched nothing, being for other files")
	note(overridden, "judged no number, as something else takes precedence")
	for _, difference := range r.LooksReal {
		e.Notes = append(e.Notes, "Looks real: "+difference)
	}
	return e
}

func (r *Rules) introduction(count int) string {
	rules := finding.Plural(int64(count), "rule")
	if count == 1 {
		rules = "one rule"
	}
	switch {
	case r.Suggested && count == 0:
		return "There is no rule to suggest, so " + r.Path + " has only comments."
	case r.Suggested:
		return "This is the result under the " + rules + " suggested in " + r.Path + ". Read that file before you rely on it."
	case len(r.Added) > 0:
		return fmt.Sprintf("Under %s: %d from %s, and %d not saved there.", rules, count-len(r.Added), r.Path, len(r.Added))
	}
	return "Under the " + rules + " of " + r.Path + "."
}

// clipped is a rule's summary, short and safe enough for a table.
func clipped(text string) string {
	const most = 44
	if runes := []rune(finding.Visible(text)); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return finding.Visible(text)
}
