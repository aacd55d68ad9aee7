package testfloat

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/phrase"
)

func (f Figures) headline() string {
	var sentences []string
	switch {
	case f.Selected == 0:
		sentences = append(sentences, "Nothing was checked.")
	case f.Cases == 0:
		reason := f.where(func(file File) bool { return file.NotRun > 0 })[0].NotRunReason
		sentences = append(sentences, fmt.Sprintf("Nothing was run on %s: %s.", f.Target, reason))
	case f.Failed == 0:
		sentences = append(sentences, f.passSentence())
	default:
		sentences = append(sentences, f.failSentence(), f.causeSentence(), f.rulesSentence())
	}
	if f.Cases > 0 {
		sentences = append(sentences, f.caveats()...)
	}
	headline := strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " ")
	if f.Shard != "" {
		return fmt.Sprintf("Shard %s, with %s of %s. %s", f.Shard, finding.Count(f.Selected), finding.Plural(f.Total, "vector"), headline)
	}
	return headline
}

func (f Figures) where(keep func(File) bool) []File {
	var files []File
	for _, file := range f.Files {
		if keep(file) {
			files = append(files, file)
		}
	}
	return files
}

func (f Figures) failing() []File { return f.where(func(file File) bool { return file.Failed > 0 }) }

// vectors counts those that were checked: "1,500 f32_mul.rmin vectors".
func (f Figures) vectors() string {
	if len(f.Files) == 1 {
		return finding.Plural(f.Cases, f.Files[0].Spec+" vector")
	}
	return finding.Plural(f.Cases, "vector")
}

// fileNoun is "file", unless headings have split some input into parts.
func (f Figures) fileNoun() string {
	for i := 1; i < len(f.Files); i++ {
		if f.Files[i].Input == f.Files[i-1].Input {
			return "section"
		}
	}
	return "file"
}

func (f Figures) onTarget() string {
	if f.Target == "" {
		return ""
	}
	return " on " + f.Target
}

func (f Figures) passSentence() string {
	in := ""
	if len(f.Files) > 1 {
		checked := f.where(func(file File) bool { return file.Cases > 0 })
		in = " in " + finding.Plural(int64(len(checked)), f.fileNoun())
	}
	if f.Cases == 1 {
		return fmt.Sprintf("The %s%s passes%s.", f.vectors(), in, f.onTarget())
	}
	return fmt.Sprintf("All %s%s pass%s.", f.vectors(), in, f.onTarget())
}

func (f Figures) failSentence() string {
	verb := agree(f.Failed, "fails", "fail")
	if f.Rules != "" {
		verb = agree(f.Failed, "differs", "differ") + " from IEEE 754"
	}
	sentence := fmt.Sprintf("%s of %s %s%s", finding.Count(f.Failed), f.vectors(), verb, f.onTarget())
	if len(f.Files) > 1 {
		sentence += fmt.Sprintf(", in %s of %s", finding.Count(int64(len(f.failing()))), finding.Plural(int64(len(f.Files)), f.fileNoun()))
	}
	return sentence + "."
}

func agree(n int64, one, several string) string {
	if n == 1 {
		return one
	}
	return several
}

func (f Figures) causeSentence() string {
	failing := f.failing()
	first := failing[0]
	if slices.ContainsFunc(failing, func(file File) bool { return file.Explanation != first.Explanation }) {
		return causesSentence(failing)
	}
	if first.Explanation == "" {
		var groups []string
		for _, class := range classesOf(failing) {
			groups = append(groups, fmt.Sprintf("%s (%s)", class.Class, finding.Count(class.Count)))
		}
		sentence := agree(f.Failed, "It is", "They are") + " unexplained: " + someOf(groups, 3, "and") + "."
		if len(failing) == 1 && first.lookalike != "" {
			sentence += " The results look like " + first.lookalike + "'s."
		}
		return sentence
	}
	// With several files, only a rival that fits them all is as good.
	rivals := slices.DeleteFunc(slices.Clone(first.Alternatives), func(rival string) bool {
		return slices.ContainsFunc(failing, func(file File) bool { return !slices.Contains(file.Alternatives, rival) })
	})
	sentence := agree(f.Failed, "It is", "All are") + " explained by " + first.Explanation
	switch len(rivals) {
	case 0:
		return sentence + "."
	case 1:
		return sentence + ", or equally by " + rivals[0] + "."
	}
	return fmt.Sprintf("%s, or equally by %d other faults.", sentence, len(rivals))
}

func causesSentence(failing []File) string {
	unexplained := int64(0)
	for _, file := range failing {
		if file.Explanation == "" {
			unexplained += file.Failed
		}
	}
	causes := gistsOf(failing)
	named := phrase.Listed(causes)
	if len(causes) > 3 {
		named = fmt.Sprintf("%d kinds of fault, chiefly %s", len(causes), causes[0])
	}
	if unexplained > 0 {
		return fmt.Sprintf("%s %s unexplained; the rest are explained by %s.", finding.Count(unexplained), agree(unexplained, "is", "are"), named)
	}
	return fmt.Sprintf("All are explained by %s.", named)
}

func commonCause(files []File) *string {
	var parts []string
	for _, file := range files {
		parts = append(parts, causeParts(file)...)
	}
	slices.Sort(parts)
	parts = slices.Compact(parts)
	cause := strings.Join(parts, "+")
	if slices.Contains(parts, Unexplained) {
		cause = Unexplained
	}
	if cause == "" {
		return nil
	}
	return &cause
}

func classesOf(files []File) []ClassCount {
	var counted counter
	for _, file := range files {
		for _, class := range file.Classes {
			counted.add(string(class.Class), class.Count)
		}
	}
	var classes []ClassCount
	for _, name := range counted.ranked() {
		classes = append(classes, ClassCount{Class: Class(name), Count: counted.counts[name]})
	}
	return classes
}

func (f Figures) rulesSentence() string {
	switch breaches := f.Failed - f.Permitted; {
	case f.Rules == "":
		return ""
	case breaches == 0:
		return fmt.Sprintf("%s's own rules allow %s.", f.Rules, agree(f.Failed, "it", "them all"))
	default:
		return fmt.Sprintf("%s %s %s's own rules too.", finding.Count(breaches), agree(breaches, "breaks", "break"), f.Rules)
	}
}

// caveats are what a reader must know of what was not checked.
func (f Figures) caveats() []string {
	var caveats []string
	checked := f.where(func(file File) bool { return file.Cases > 0 })
	switch flagless := f.where(func(file File) bool { return file.Cases > 0 && !file.FlagsChecked }); len(flagless) {
	case 0:
	case len(checked):
		caveats = append(caveats, "Flags went unchecked.")
	default:
		caveats = append(caveats, "Flags went unchecked in "+finding.Plural(int64(len(flagless)), f.fileNoun())+".")
	}
	if f.NotRun > 0 {
		caveats = append(caveats, fmt.Sprintf("%s more %s not run.", finding.Count(f.NotRun), agree(f.NotRun, "was", "were")))
	}
	if f.Disputed > 0 {
		caveats = append(caveats, fmt.Sprintf("But the vectors' own results are wrong in %s.", finding.Plural(f.Disputed, "line")))
	}
	return caveats
}
