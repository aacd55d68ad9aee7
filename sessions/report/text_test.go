package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/ulpscope/ulpscope/engine/finding"
)

func TestPassWithoutDifferencesIsOneLine(t *testing.T) {
	if got, want := rendered(t, Text, sessionOf(samplePass()), Options{}), "✓ PASS  All 1,200 numbers are equal.\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	mustContain(t, rendered(t, Text, sessionOf(samplePass()), Options{Full: true}), "1,200 compared", "ulpscope diff old.csv new.csv", "node17")
}

func TestColourOnlyRepeatsTheText(t *testing.T) {
	for _, columns := range []int{40, 80, 160} {
		plain := rendered(t, Text, sampleSession(), Options{Width: columns})
		coloured := rendered(t, Text, sampleSession(), Options{Width: columns, Color: true})
		if coloured == plain || ansi.Strip(coloured) != plain {
			t.Errorf("at %d columns, the coloured report without its colour is:\n%s", columns, ansi.Strip(coloured))
		}
	}
}

func TestBriefTextFitsItsWidth(t *testing.T) {
	for columns := minWidth; columns <= 120; columns++ {
		for line := range strings.Lines(rendered(t, Text, sampleSession(), Options{Width: columns})) {
			if width(line) > columns {
				t.Fatalf("wider than %d columns: %s", columns, line)
			}
		}
	}
}

func TestFullTextLeavesNothingOut(t *testing.T) {
	text := rendered(t, Text, sampleSession(), Options{Full: true})
	mustContain(t, text, "-7.79352631234578e-01", "Step  Temp", "3.1 diff old.csv new.csv", "Example GPU", strings.Repeat("0123abcd", 8))
	if strings.Contains(text, "Left out") {
		t.Errorf("something is left out of:\n%s", text)
	}
}

func TestBriefTextKeepsTheFailureAmongManyPasses(t *testing.T) {
	findings := make([]*finding.Finding, 500)
	for i := range findings {
		findings[i] = samplePass()
	}
	findings[400] = sampleFailure()
	text := rendered(t, Text, sessionOf(findings...), Options{})
	mustContain(t, words(text), "401 ✗ diff gnu.log", "First failure", "Left out: 480 findings")
	if lines := strings.Count(text, "\n"); lines > 100 {
		t.Errorf("the brief report has %d lines", lines)
	}
}

// Whatever part of a long line is shown, it holds the first difference, under
// its carets, and no part of a number.
func TestClippedLinesShowTheDifferenceAndOnlyWholeNumbers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.IntRange(1, 40).Draw(t, "count")
		differing := rapid.IntRange(0, count-1).Draw(t, "differing")
		a, b, whole := make([]string, count), make([]string, count), map[string]bool{}
		for i := range count {
			a[i] = fmt.Sprintf("%d.%s5", i+1, strings.Repeat("3", rapid.IntRange(0, 30).Draw(t, "digits")))
			b[i] = a[i]
			if i == differing {
				b[i] = strings.TrimSuffix(a[i], "5") + "7"
			}
			whole[a[i]], whole[b[i]] = true, true
		}
		row := pairedRow(7, strings.Join(a, " "), strings.Join(b, " "), finding.Failing, "")
		f := &finding.Finding{Verdict: finding.Fail, Evidence: finding.Evidence{Excerpts: []finding.Excerpt{{Rows: []finding.ExcerptRow{row}}}}}
		columns := rapid.IntRange(50, 100).Draw(t, "width")
		text := rendered(t, Text, sessionOf(f), Options{Width: columns})

		var quoted []string
		for line := range strings.SplitSeq(text, "\n") {
			if _, rest, ok := strings.Cut(line, "│"); ok && width(line) <= columns {
				quoted = append(quoted, strings.ReplaceAll(rest, "…", " "))
			}
		}
		if len(quoted) != 3 {
			t.Fatalf("want two lines and carets within %d columns:\n%s", columns, text)
		}
		if caret := strings.Index(quoted[2], "^"); quoted[0][caret] != '5' || quoted[1][caret] != '7' {
			t.Fatalf("the caret is not under the difference:\n%s", text)
		}
		for _, word := range strings.Fields(quoted[0] + " " + quoted[1]) {
			if !whole[word] {
				t.Fatalf("%s is part of a number:\n%s", word, text)
			}
		}
	})
}

func TestValuesWiderThanThePageAreNotCut(t *testing.T) {
	a, b := "1."+strings.Repeat("0", 150)+"1", "1."+strings.Repeat("0", 150)+"2"
	f := &finding.Finding{Verdict: finding.Fail, Evidence: finding.Evidence{
		Tables:   []finding.Table{{Columns: columns("#line", "#a", "#b"), Rows: [][]string{{"1", a, b}}}},
		Excerpts: []finding.Excerpt{{Rows: []finding.ExcerptRow{pairedRow(1, "x "+a+" y", "x "+b+" y", finding.Failing, "")}}},
	}}
	for _, format := range []Format{Text, Markdown, HTML, JUnit} {
		text := anyTag.ReplaceAllString(strings.ReplaceAll(rendered(t, format, sessionOf(f), Options{}), "<![CDATA[", ""), "")
		if strings.Count(text, a) != 2 || strings.Count(text, b) != 2 {
			t.Errorf("the %s report lacks a value:\n%s", format, text)
		}
	}
}

func TestDifferencesOutOfViewAreCounted(t *testing.T) {
	middle := strings.Repeat(" 0.0", 40)
	row := pairedRow(1, "1.5"+middle+" 2.5 3.5", "1.6"+middle+" 2.6 3.6", finding.Failing, "last: 3%")
	f := &finding.Finding{Verdict: finding.Fail, Evidence: finding.Evidence{Excerpts: []finding.Excerpt{{Rows: []finding.ExcerptRow{row}}}}}
	mustContain(t, rendered(t, Text, sessionOf(f), Options{}), "^  2 more out of view; last: 3%")
	mustContain(t, rendered(t, Text, sessionOf(f), Options{Full: true}), "2.6 3.6\n", "^   ^\n")
}
