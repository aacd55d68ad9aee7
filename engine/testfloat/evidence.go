package testfloat

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// The bounds of the evidence.
const (
	maxTableRows    = 200
	maxExcerptFiles = 12
	maxExcerptRows  = 24
)

func evidenceOf(f Figures) finding.Evidence {
	e := finding.Evidence{Notes: notesOf(f)}
	failing := f.failing()
	// What no fault explains, or breaks the target's own rules, needs a reader most.
	urgency := func(file File) int64 {
		if file.Explanation == "" {
			return 2*min(1, file.Failed-file.Permitted) + 1
		}
		return 2 * min(1, file.Failed-file.Permitted)
	}
	slices.SortStableFunc(failing, func(a, b File) int { return cmp.Compare(urgency(b), urgency(a)) })
	if len(failing) > 0 {
		e.Facts, e.Excerpts = failureFacts(f, failing[0]), failureExcerpts(f, failing)
	}
	if len(f.Files) > 1 {
		e.Tables = []finding.Table{causesTable(f, failing), failingTable(f, failing), notRunTable(f), unrevealedTable(f)}
	}
	e.Tables = slices.Insert(e.Tables, min(2, len(e.Tables)), classesTable(failing))
	e.Tables = slices.DeleteFunc(e.Tables, func(t finding.Table) bool { return len(t.Rows) == 0 })
	for i, t := range e.Tables {
		kept := min(len(t.Rows), maxTableRows)
		e.Tables[i].Rows, e.Tables[i].Omitted = t.Rows[:kept], int64(len(t.Rows)-kept)
	}
	return e
}

// failureFacts give a file's cause, and work out its first failure, or the first that breaks the target's rules.
func failureFacts(f Figures, file File) []finding.Fact {
	rows := file.rows()
	if len(rows) == 0 {
		return nil
	}
	r := rows[max(0, slices.IndexFunc(rows, func(r Row) bool { return !r.Permitted }))]
	var facts []finding.Fact
	if len(f.Files) == 1 && file.Model != "" {
		facts = append(facts, finding.Fact{Label: "Cause", Value: *file.Cause + ": " + file.Model})
	}
	place := r.ID()
	if len(f.Files) > 1 {
		place += " in " + f.namer()(file)
	}
	worked := Explain(r.Function, r.Mode, r.Operands)
	extra := r.GotFlags &^ r.WantFlags
	facts = slices.Concat(facts, []finding.Fact{{Label: "Example", Value: place}}, worked.Facts(extra))
	if r.Class != FlagsOnly {
		facts = append(facts, finding.Fact{Label: "Got", Value: DatumOf(r.Function.Result, r.Got).String() + ", which is " + worked.Contrast(r.Got)})
	}
	if r.flagsDiffer() {
		facts = append(facts, finding.Fact{Label: "Got flags", Value: fmt.Sprintf("%s; should be %s", r.GotFlags, r.WantFlags)})
	}
	return facts
}

func failureExcerpts(f Figures, failing []File) []finding.Excerpt {
	failing = failing[:min(len(failing), maxExcerptFiles)]
	var excerpts []finding.Excerpt
	for _, file := range failing {
		file.Failures = firstAndTypical(file.Failures, max(3, maxExcerptRows/len(failing)))
		title := agree(file.Failed, "The failure", "Failures")
		if kept := int64(len(file.Failures)); kept < file.Failed {
			title = fmt.Sprintf("%d of the %s failures", kept, finding.Count(file.Failed))
		}
		if len(f.Files) > 1 {
			title += " in " + f.namer()(file)
		}
		excerpts = append(excerpts, Excerpt(title, file.rows()))
	}
	return excerpts
}

// namer gives a file's name without the folder that all share, and its spec where the name doesn't show it.
func (f Figures) namer() func(File) string {
	folder, _ := filepath.Split(f.Files[0].Name)
	for _, file := range f.Files {
		for !strings.HasPrefix(file.Name, folder) {
			folder, _ = filepath.Split(folder[:len(folder)-1])
		}
	}
	return func(file File) string {
		name := strings.TrimPrefix(file.Name, folder)
		if strings.Contains(name, file.Function) {
			return name
		}
		return name + " (" + file.Spec + ")"
	}
}

func numeric(name string) finding.Column { return finding.Column{Name: name, Numeric: true} }

func classesTable(failing []File) finding.Table {
	t := finding.Table{ID: "classes", Title: "Failures by class", Columns: []finding.Column{{Name: "class"}, numeric("failures")}}
	classes := classesOf(failing)
	if len(failing) == 1 {
		classes, t.Columns = failing[0].Classes, append(t.Columns, numeric("first line"))
	}
	for _, class := range classes {
		row := []string{string(class.Class), finding.Count(class.Count), strconv.FormatInt(class.FirstLine, 10)}
		t.Rows = append(t.Rows, row[:len(t.Columns)])
	}
	return t
}

func causesTable(f Figures, failing []File) finding.Table {
	t := finding.Table{ID: "causes", Title: "Causes", Columns: []finding.Column{{Name: "explained by"}, numeric("failures"), numeric(f.fileNoun() + "s")}}
	var failures, files counter
	for _, file := range failing {
		explanation := cmp.Or(file.Explanation, "nothing: "+Unexplained)
		failures.add(explanation, file.Failed)
		files.add(explanation, 1)
	}
	for _, explanation := range failures.ranked() {
		t.Rows = append(t.Rows, []string{explanation, finding.Count(failures.counts[explanation]), finding.Count(files.counts[explanation])})
	}
	return t
}

func failingTable(f Figures, failing []File) finding.Table {
	t := finding.Table{
		ID: "files", Title: "Failing " + f.fileNoun() + "s",
		Columns: []finding.Column{{Name: f.fileNoun()}, numeric("failed"), numeric("of"), {Name: "cause"}, numeric("breaches")},
	}
	if f.Rules == "" || f.Failed == f.Permitted {
		t.Columns = t.Columns[:4]
	}
	nameOf := f.namer()
	for _, file := range failing {
		cause := Unexplained
		if file.Cause != nil {
			cause = *file.Cause
		}
		if n := int64(len(file.Alternatives)); n > 0 {
			cause += ", or " + finding.Plural(n, "other")
		}
		row := []string{nameOf(file), finding.Count(file.Failed), finding.Count(file.Cases), cause, finding.Count(file.Failed - file.Permitted)}
		t.Rows = append(t.Rows, row[:len(t.Columns)])
	}
	return t
}

func notRunTable(f Figures) finding.Table {
	t := finding.Table{ID: "not-run", Title: "Not run", Columns: []finding.Column{{Name: "because"}, numeric("vectors"), numeric(f.fileNoun() + "s")}}
	var vectors, files counter
	for _, file := range f.where(func(file File) bool { return file.NotRun > 0 }) {
		vectors.add(file.NotRunReason, file.NotRun)
		files.add(file.NotRunReason, 1)
	}
	for _, reason := range vectors.ranked() {
		t.Rows = append(t.Rows, []string{reason, finding.Count(vectors.counts[reason]), finding.Count(files.counts[reason])})
	}
	return t
}

func unrevealedTable(f Figures) finding.Table {
	t := finding.Table{
		ID: "unrevealed", Title: "Faults that passing " + f.fileNoun() + "s could not have revealed",
		Columns: []finding.Column{{Name: "fault"}, numeric(f.fileNoun() + "s"), {Name: "such as"}},
	}
	var files counter
	example := map[string]string{}
	for _, file := range f.Files {
		for _, label := range file.Unrevealed {
			label, _, _ = strings.Cut(label, " (")
			files.add(label, 1)
			example[label] = cmp.Or(example[label], file.Spec)
		}
	}
	for _, label := range files.ranked() {
		t.Rows = append(t.Rows, []string{label, finding.Count(files.counts[label]), example[label]})
	}
	return t
}
