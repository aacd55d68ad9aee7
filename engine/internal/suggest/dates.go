package suggest

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
	"github.com/ulpscope/ulpscope/engine/internal/rulebook"
)

const (
	clock = `\d{1,2}:\d\d:\d\d([.,]\d+)?`
	month = `(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*`
	day   = `(Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*`
)

// dateForms has the longest first, since a form takes its text from those after it.
var dateForms = [...]string{
	`\d{4}-\d\d-\d\d[T _]` + clock + `(Z|[-+]\d\d:?\d\d)?`,
	day + ` [A-Z][a-z]{2} +\d+ ` + clock + `( [AP]M)?( [A-Z]{3,5})? \d{4}`,
	`\b\d{4}[-/]\d\d[-/]\d\d\b`,
	`\b\d{1,2}[/.]\d{1,2}[/.]\d{4}\b|\b\d\d/\d\d/\d\d\b`,
	`(` + day + `,? +)?\b\d{1,2}[- ]?` + month + `[- ]?\d{2,4}\b`,
	`(` + day + `,? +)?` + month + ` +\d{1,2},? \d{4}\b`,
	`\b` + clock + `( [AP]M)?`,
	`\b(\d+h)?\d+m\d+([.,]\d+)?s\b`, // as shells and Go print a duration
}

// dates gathers the lines whose text differs only in dates and times.
type dates struct {
	patterns []*regexp.Regexp
	tried    int
	forms    [len(dateForms)]dateUse
}

type dateUse struct {
	lines int64
	first Example
	// starts are the words that come before the date, unless anywhere is set.
	starts   []string
	anywhere bool
}

// AddMismatch takes in two lines whose text differs.
func (s *Survey) AddMismatch(line int64, a, b []byte) {
	const mostTries = 20_000
	d := &s.dates
	if d.tried++; d.tried > mostTries {
		return
	}
	for _, form := range dateForms[len(d.patterns):] {
		d.patterns = append(d.patterns, regexp.MustCompile(form))
	}
	found := map[int]Example{}
	restA, restB := a, b
	for i, pattern := range d.patterns {
		inA, inB := pattern.FindAll(restA, -1), pattern.FindAll(restB, -1)
		if len(inA) > 0 && len(inA) == len(inB) && !slices.EqualFunc(inA, inB, bytes.Equal) {
			found[i] = Example{Line: line, A: string(inA[0]), B: string(inB[0])}
			restA, restB = pattern.ReplaceAll(restA, []byte(" ")), pattern.ReplaceAll(restB, []byte(" "))
		}
	}
	var scannedA, scannedB numtext.Line
	scannedA.Scan(restA, false)
	if scannedB.Scan(restB, false); !scannedA.SameText(&scannedB) {
		return
	}
	for i, example := range found {
		before, _, _ := strings.Cut(string(a), example.A)
		if w := wordsOf(before); w.has("model simulated forecast valid") && w.only("model simulated forecast valid current date time at is") {
			continue // the simulation's own calendar is a result
		}
		d.forms[i].add(example, before)
	}
}

func (u *dateUse) add(example Example, before string) {
	const mostStarts = 3
	if u.lines++; u.lines == 1 {
		u.first = example
	}
	if u.anywhere = u.anywhere || !strings.ContainsFunc(before, unicode.IsLetter) || strings.ContainsFunc(before, unicode.IsDigit); u.anywhere {
		return
	}
	if start := rulebook.LinesLike(before); !slices.Contains(u.starts, start) {
		u.starts, u.anywhere = append(u.starts, start), len(u.starts) >= mostStarts
	}
}

// DateRules ignore the dates and times that differ. The numbers on their lines
// have not been surveyed, so a survey under these rules should follow.
func (s *Survey) DateRules() []*rulebook.Rule {
	var all []*rulebook.Rule
	for i, use := range s.dates.forms {
		if use.lines == 0 {
			continue
		}
		rule := &rulebook.Rule{
			Mask:   rulebook.MustCompile(dateForms[i]),
			Reason: fmt.Sprintf("A date or time, as on line %s: %s against %s.", finding.Count(use.first.Line), use.first.A, use.first.B),
		}
		if !use.anywhere {
			rule.Line = rulebook.MustCompile(strings.Join(use.starts, "|"))
		}
		all = append(all, rule)
	}
	return all
}
