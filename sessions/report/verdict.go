package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions"
)

// verdict is one of the four that [finding.Verdict] names.
type verdict finding.Verdict

const (
	pass         = verdict(finding.Pass)
	fail         = verdict(finding.Fail)
	inconclusive = verdict(finding.Inconclusive)
	trouble      = verdict(finding.Trouble)
)

// bySeverity lists the verdicts as [finding.Worst] ranks them.
var bySeverity = [...]verdict{trouble, fail, inconclusive, pass}

func verdictOf(f *finding.Finding) verdict { return verdict(finding.Worst(f.Verdict)) }

// Symbol tells verdicts apart without colour.
func (v verdict) Symbol() string {
	return [...]string{"!", "✗", "?", "✓"}[v.rank()]
}

// Label is the verdict as a reader sees it: "✗ FAIL".
func (v verdict) Label() string { return v.Symbol() + " " + strings.ToUpper(string(v)) }

func (v verdict) rank() int { return slices.Index(bySeverity[:], v) }

func worstFirst(sections []*section) []*section {
	return slices.SortedStableFunc(slices.Values(sections), func(a, b *section) int {
		return cmp.Compare(a.Verdict.rank(), b.Verdict.rank())
	})
}

func countPasses(sections []*section) (count int) {
	for _, s := range sections {
		if s.Verdict == pass {
			count++
		}
	}
	return count
}

// tally counts verdicts in words: "2 failed, 40 passed".
func tally(counts map[verdict]int64) string {
	var parts []string
	for i, outcome := range []string{"in trouble", "failed", "inconclusive", "passed"} {
		if n := counts[bySeverity[i]]; n > 0 {
			parts = append(parts, finding.Count(n)+" "+outcome)
		}
	}
	return strings.Join(parts, ", ")
}

// sumUp gives a whole session's verdict and headline.
func sumUp(session *sessions.Session) (finding.Verdict, string) {
	entries := entriesOf(session)
	counts := map[verdict]int64{}
	for _, entry := range entries {
		counts[verdictOf(entry.Finding)]++
	}
	headline := "The session holds no findings."
	if len(entries) > 0 {
		headline = finding.Plural(int64(len(entries)), "finding") + ": " + tally(counts) + "."
	}
	if len(session.Warnings) > 0 {
		headline += " Part of the session could not be read."
	}
	return (&sessions.Session{Entries: entries, Warnings: session.Warnings}).Verdict(), headline
}
