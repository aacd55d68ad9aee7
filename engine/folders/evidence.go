package folders

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/phrase"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// String is the status in a word or three, for people.
func (s Status) String() string {
	switch s {
	case Failing:
		return "fails"
	case Tolerated:
		return "within tolerance"
	default:
		return strings.ReplaceAll(string(s), "_", " ")
	}
}

// headline needs the files worst first.
func headline(f *Figures, options Options) string {
	lead := ""
	if f.Shard != "" {
		lead = "Shard " + f.Shard + ": "
	}
	n, total := f.Statuses, int64(len(f.Files))
	switch {
	case total == 0 && f.Shard != "":
		return lead + "nothing was compared, since no file falls to it."
	case total == 0 && len(options.Include)+len(options.Exclude) > 0:
		return "Nothing was compared: no file matched."
	case total == 0:
		return "Nothing was compared: neither folder holds a file."
	case total == n[Skipped]:
		return lead + "Nothing was compared: " + phrase.Counted(total, "file is", "files are") + " empty, wholly ignored or not regular."
	}
	sentences := aboutFailures(f)
	if sentences == nil {
		sentences = aboutPasses(f)
	}
	if f.BothNaN > 0 && !options.FailOnNaN {
		sentences = append(sentences, phrase.Counted(f.BothNaN, "number is", "numbers are")+" NaN on both sides")
	}
	return lead + strings.Join(sentences, ". ") + "."
}

func aboutFailures(f *Figures) []string {
	var clauses []string
	for _, c := range []struct {
		status    Status
		one, many string
	}{
		{Unreadable, "can't be read", "can't be read"}, {Failing, "fails", "fail"},
		{OnlyInA, "is only in a", "are only in a"}, {OnlyInB, "is only in b", "are only in b"},
	} {
		if n := f.Statuses[c.status]; n > 0 && clauses == nil {
			clauses = append(clauses, strings.Replace(phrase.Counted(n, c.one, c.many), " ", " of "+finding.Plural(int64(len(f.Files)), "file")+" ", 1))
		} else if n > 0 {
			clauses = append(clauses, phrase.Counted(n, c.one, c.many))
		}
	}
	if clauses == nil {
		return nil
	}
	worst, all := &f.Files[0], strings.Join(clauses, "; ")
	switch {
	case len(f.Files) == 1 || f.Files[1].Verdict == finding.Pass || f.Files[1].Skipped:
		return []string{all + ": " + worst.Name + worst.how()}
	case worst.Status == Failing:
		return []string{all, "The worst is " + worst.Name + worst.how()}
	}
	return []string{all, "The first is " + worst.Name}
}

// how is a clause to follow a failing file's name, if one says enough.
func (f *File) how() string {
	switch {
	case f.NonFinite > 0:
		return ", with a NaN or an infinity"
	case f.differsInStructure() && f.Form == Array:
		return ", whose arrays differ in shape or name"
	case f.differsInStructure():
		return ", whose lines differ"
	case f.FailingRel > 0:
		return ", off by rel " + finding.Short(float64(f.FailingRel), 2)
	}
	return ""
}

func aboutPasses(f *Figures) []string {
	n := f.Statuses
	passed := n[Equal] + n[Tolerated]
	subject, verb := "All "+finding.Plural(passed, "file"), " pass"
	if n[Skipped] > 0 || passed == 1 {
		subject = finding.Plural(passed, "file")
	}
	switch {
	case n[Tolerated] == 0 && passed == 1:
		verb = " is equal"
	case n[Tolerated] == 0:
		verb = " are equal"
	case passed == 1:
		verb = " passes"
	}
	sentences := []string{subject + verb + " (" + finding.Plural(f.Compared, "number") + ")"}
	if n[Tolerated] > 0 {
		closest := &f.Files[0]
		sentence := phrase.Counted(n[Tolerated], "differs", "differ") + " within tolerance"
		if closest.ToleranceUsed > 0 {
			sentence += "; " + closest.Name + " uses " + closest.Margin() + " of it"
		}
		sentences = append(sentences, sentence)
	}
	if n[Skipped] > 0 {
		sentences = append(sentences, finding.Count(n[Skipped])+" more had nothing to compare")
	}
	return sentences
}

// Margin is the share of its tolerance that the file used, as a percentage, or empty.
func (f *File) Margin() string {
	if f.ToleranceUsed <= 0 || f.Status != Tolerated {
		return ""
	}
	return finding.Short(100*float64(f.ToleranceUsed), 2) + "%"
}

func evidence(f *Figures, options Options) finding.Evidence {
	e := finding.Evidence{CasesIn: "files"}
	for _, pattern := range f.UnmatchedIncludes {
		e.Notes = append(e.Notes, "--include "+finding.ShellQuote(pattern)+" matched no file.")
	}
	var counts []string
	for _, status := range worstFirst {
		if n := f.Statuses[status]; n > 0 {
			counts = append(counts, phrase.Counted(n, status.String(), strings.Replace(status.String(), "fails", "fail", 1)))
		}
	}
	e.Facts = []finding.Fact{
		{Label: "Files", Value: cmp.Or(strings.Join(counts, ", "), "none")},
		{Label: "Numbers", Value: fmt.Sprintf("%s compared, %s, %s", finding.Count(f.Compared), phrase.Counted(f.Differing, "differs", "differ"), phrase.Counted(f.Failing, "fails", "fail"))},
	}
	if options.Rules == nil || options.Tolerance != (numdiff.Tolerance{}) {
		e.Facts = append(e.Facts, finding.Fact{Label: "Tolerance", Value: options.String()})
	}
	e.Tables = tables(f)
	if options.Rules != nil {
		rules := options.Rules.Evidence(f.Rules)
		if f.Shard != "" { // a rule that matched nothing here may in another shard
			rules.Notes = rules.Notes[:1]
		}
		e.Notes, e.Tables = append(e.Notes, rules.Notes...), append(e.Tables, rules.Tables...)
	}
	return e
}

func tables(f *Figures) []finding.Table {
	const mostRows, essentialRows = 100, 10
	why := []finding.Column{{Name: "File"}, {Name: "Why"}}
	all := []finding.Table{
		{ID: "unreadable", Title: "Files that can't be read", Columns: why, Essential: essentialRows},
		{ID: "failing", Title: "Failing files, worst first", Columns: why, Essential: essentialRows},
		{ID: "missing", Title: "Missing files", Columns: []finding.Column{{Name: "File"}, {Name: "Only in"}}, Essential: essentialRows},
		{ID: "tolerated", Title: "Within tolerance, closest to failing first", Columns: []finding.Column{
			{Name: "File"}, {Name: "Differing", Numeric: true}, {Name: "Max rel", Numeric: true}, {Name: "Tolerance used", Numeric: true},
		}},
		{ID: "skipped", Title: "Nothing to compare", Columns: why},
	}
	tableOf := map[Status]*finding.Table{Unreadable: &all[0], Failing: &all[1], OnlyInA: &all[2], OnlyInB: &all[2], Tolerated: &all[3], Skipped: &all[4]}
	for i := range f.Files {
		switch table := tableOf[f.Files[i].Status]; {
		case table == nil:
		case len(table.Rows) == mostRows:
			table.Omitted++
		default:
			table.Rows = append(table.Rows, f.Files[i].row())
		}
	}
	return slices.DeleteFunc(all, func(t finding.Table) bool { return t.Rows == nil })
}

func (f *File) row() []string {
	switch f.Status {
	case OnlyInA:
		return []string{f.Name, "a"}
	case OnlyInB:
		return []string{f.Name, "b"}
	case Tolerated:
		return []string{f.Name, finding.Count(f.Differing), finding.Short(float64(f.MaxRel), 2), f.Margin()}
	default:
		return []string{f.Name, f.Headline}
	}
}
