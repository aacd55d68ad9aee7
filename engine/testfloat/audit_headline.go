package testfloat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/phrase"
)

// allowedCause is no fault by IEEE 754. It gets into an audit's diagnoses only beside
// one, as where a subnormal is read as the zero of 0×∞.
const allowedCause = "quiet-addend"

// auditHeadlineLength is about four lines of the brief report.
const auditHeadlineLength = 260

func (a AuditFigures) summary() string {
	if a.Cases == 0 {
		return fmt.Sprintf("No vector could run: %s.", a.reasonsNotRun()[0].name)
	}
	cases, functions := finding.Count(a.Cases), finding.Plural(int64(a.functionsRun()), "function")
	if a.Failed == 0 {
		return fmt.Sprintf("All %s vectors run, over %s, follow IEEE 754.", cases, functions)
	}
	text := fmt.Sprintf("%s of %s vectors differ from IEEE 754", finding.Count(a.Failed), cases)
	switch {
	case a.Rules == "":
	case a.Permitted == a.Failed:
		text += " (none breaks " + a.Rules + "'s rules)"
	default:
		text += fmt.Sprintf(" (%s break %s's rules)", finding.Count(a.Failed-a.Permitted), a.Rules)
	}
	traits, separator := a.traits(), ": "
	for i, t := range traits {
		clause := t.clause()
		if len(text)+len(clause) > auditHeadlineLength {
			return text + separator + "and " + finding.Plural(int64(len(traits)-i), "more cause") + "."
		}
		text, separator = text+separator+clause, "; "
	}
	return text + "."
}

// trait is one fault, or the lack of an explanation, over all the files that show it.
type trait struct {
	share
	formats, functions []string
}

// traits puts first what breaks the target's own rules, and then what fails most.
func (a AuditFigures) traits() []trait {
	var traits []trait
	for _, file := range a.failing() {
		shares := file.shares
		if len(shares) == 0 {
			shares = []share{{cause: Unexplained, gist: "unexplained failures", failures: file.Failed, breaches: file.Failed > file.Permitted}}
		}
		function, _, _ := file.ParseSpec() // the audit wrote it
		for _, s := range shares {
			if s.cause == allowedCause {
				continue
			}
			gist := cmp.Or(map[string]string{
				"unfused": "mulAdd is unfused", "flush-to-zero": "subnormals are flushed", "denormals-are-zero": "subnormals are flushed",
			}[s.cause], s.gist)
			i := slices.IndexFunc(traits, func(t trait) bool { return t.gist == gist })
			if i < 0 {
				i, traits = len(traits), append(traits, trait{share: share{gist: gist}})
			}
			t := &traits[i]
			t.failures, t.breaches = t.failures+s.failures, t.breaches || s.breaches && a.Rules != ""
			t.formats, t.functions = withOnce(t.formats, formatOf(function).String()), withOnce(t.functions, file.Function)
		}
	}
	slices.SortStableFunc(traits, func(a, b trait) int { return cmp.Compare(b.failures, a.failures) })
	allowed := func(t trait) bool { return !t.breaches }
	return append(slices.DeleteFunc(slices.Clone(traits), allowed), slices.DeleteFunc(traits, func(t trait) bool { return t.breaches })...)
}

func withOnce(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

// clause names a few functions, unless the fault itself does or it takes their formats to be brief.
func (t trait) clause() string {
	where := t.formats
	if len(t.functions) <= 2 && !strings.Contains(t.gist, "mulAdd") {
		where = t.functions
	}
	clause := t.gist + " in " + phrase.Listed(where)
	if t.breaches {
		clause += " (against the rules)"
	}
	return clause
}
