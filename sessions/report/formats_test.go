package report

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions"
)

func TestJSONOfOneFindingIsTheFinding(t *testing.T) {
	want, err := json.MarshalIndent(sampleFailure(), "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	if got := rendered(t, JSON, sessionOf(sampleFailure()), Options{}); got != string(want)+"\n" {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestJSONOfASessionIsAFindingWithChildren(t *testing.T) {
	session := sampleSession()
	var whole finding.Finding
	if err := json.Unmarshal([]byte(rendered(t, JSON, session, Options{})), &whole); err != nil {
		t.Fatal(err)
	}
	figures, err := finding.FiguresOf[sessionFigures](&whole)
	if err != nil {
		t.Fatal(err)
	}
	if whole.Kind != "session" || whole.Verdict != finding.Trouble || len(whole.Children) != 4 || len(figures.Entries) != 4 {
		t.Errorf("got a %s, %s, with %d children and %d entries", whole.Kind, whole.Verdict, len(whole.Children), len(figures.Entries))
	}
	if !reflect.DeepEqual(figures.Marks, session.Marks) || !slices.Equal(figures.Warnings, session.Warnings) {
		t.Errorf("marks and warnings came back as %+v", figures)
	}
}

func TestAnEmptyOrDamagedSessionNeverPasses(t *testing.T) {
	torn := sessionOf(samplePass())
	torn.Warnings = []string{"torn"}
	for _, session := range []*sessions.Session{{}, torn} {
		for _, format := range allFormats {
			mustContain(t, strings.ToLower(withoutStyle(rendered(t, format, session, Options{}))), "inconclusive")
		}
		if suites := parseJUnit(t, rendered(t, JUnit, session, Options{})); suites.Errors != 1 {
			t.Errorf("JUnit counts %d errors, want 1", suites.Errors)
		}
	}
}

// withoutStyle drops the style sheet, which names every verdict.
func withoutStyle(report string) string { return strings.Replace(report, pageStyle, "", 1) }

func TestJUnitCounts(t *testing.T) {
	got := parseJUnit(t, rendered(t, JUnit, sampleSession(), Options{})).junitCounts
	// The errors: a parent and its inconclusive child, the trouble, and the warning.
	if want := (junitCounts{Tests: 7, Failures: 1, Errors: 4}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestJUnitNamesAreUnique(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var findings []*finding.Finding
		for _, name := range rapid.SliceOfN(rapid.SampledFrom([]string{"x", "x (2)", "x (3)", "x / diff x", "x\t", "x "}), 1, 8).Draw(t, "names") {
			f := finding.Finding{Kind: "diff", Verdict: finding.Pass, Request: finding.Request{Inputs: []string{name}}}
			child := f
			f.Children = []*finding.Finding{&child, &child}
			findings = append(findings, &f)
		}
		seen := map[string]bool{}
		for _, suite := range parseJUnit(t, rendered(t, JUnit, sessionOf(findings...), Options{})).Suites {
			for _, c := range suite.Cases {
				seen[c.Name] = true
			}
		}
		if len(seen) != 3*len(findings) {
			t.Fatalf("%d names for %d cases: %v", len(seen), 3*len(findings), seen)
		}
	})
}

func TestMarkdownFitsACommentAndDropsTheLeastImportant(t *testing.T) {
	for _, c := range []struct {
		name                    string
		failures, passes, marks int
		want, dropped           []string
	}{
		{"evidence goes before verdicts", 60, 60, 5, []string{"120. diff", "60. diff", "note 4", "Worst pairs"}, []string{"### ✓"}},
		{"passes go before failures", 10, 2000, 5, []string{"2010. diff", "note 4"}, []string{"Worst pairs", "| 2000. diff"}},
		{"failures leave room for notes", 600, 0, 50, []string{"| 1. diff", "note 49"}, []string{"| 600. diff"}},
		{"notes leave room for failures", 3, 0, 3000, []string{"| 3. diff", "note 0"}, []string{"note 2999"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			session := sessionOf(append(slices.Repeat([]*finding.Finding{samplePass()}, c.passes), slices.Repeat([]*finding.Finding{sampleFailure()}, c.failures)...)...)
			for i := range c.marks {
				session.Marks = append(session.Marks, sessions.Mark{Note: fmt.Sprint("note ", i)})
			}
			text := rendered(t, Markdown, session, Options{})
			checkWellFormed(t, Markdown, text)
			mustContain(t, text, append(c.want, "✗ FAIL", "Left out to fit a comment")...)
			for _, part := range c.dropped {
				if strings.Contains(text, part) {
					t.Errorf("%q was kept", part)
				}
			}
			if strings.Count(text, "<details>") != strings.Count(text, "</details>") || strings.Count(text, "```")%2 != 0 {
				t.Error("a block is left open")
			}
		})
	}
}

func TestMarkdownFitsWhateverTheSizeOfItsStrings(t *testing.T) {
	texts := []string{strings.Repeat("語", 22_000)}
	for _, unit := range []string{"|", "`", "@ ", "\x1b ", "a\n"} {
		texts = append(texts, strings.Repeat(unit, maxProse/len(unit)))
	}
	for _, text := range texts {
		checkWellFormed(t, Markdown, rendered(t, Markdown, sessionWith(text), Options{}))
	}
}

func TestHTMLStandsAloneWithVerdictsThenNotesThenEvidence(t *testing.T) {
	page := rendered(t, HTML, sampleSession(), Options{})
	for _, outside := range []string{"<script", "<link", "<img", "src=", "url(", "@import", "://"} {
		if strings.Contains(page, outside) {
			t.Errorf("the page has %q", outside)
		}
	}
	_, rest, _ := strings.Cut(page, "<body>")
	for _, part := range []string{
		"! TROUBLE", "✗ FAIL", "✓ PASS", "first neighbour rebuild", `3.313605<mark class="failing">2</mark>`,
		"<svg", "var(--fail)", "Worst pairs", "ulpscope diff --rel 1e-9 gnu.log", strings.Repeat("0123abcd", 8), "node17",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing, or out of order", part)
		}
	}
}

func TestChartsOwnUpToPointsThatTheyCannotShow(t *testing.T) {
	nan, inf := finding.Float(math.NaN()), finding.Float(math.Inf(1))
	f := &finding.Finding{Evidence: finding.Evidence{Charts: []finding.Chart{
		{Title: "nothing to draw", Series: []finding.Series{{X: []finding.Float{1}, Y: []finding.Float{nan}}, {}}},
		{Kind: finding.Lines, Y: finding.Axis{Log: true}, Series: []finding.Series{{X: []finding.Float{1, 2, 3, 4}, Y: []finding.Float{0, nan, inf, 1e-9}}}},
	}}}
	page := rendered(t, HTML, sessionOf(f), Options{})
	mustContain(t, page, "Not drawn: 3 points", ">1e-9<", "var(--series-1)")
	if strings.Contains(page, "nothing to draw") {
		t.Error("a chart without points is drawn")
	}
}

func TestTicks(t *testing.T) {
	for _, c := range []struct {
		extent extent
		want   string
	}{
		{extent{0, 100, false}, "0 20 40 60 80 100"},
		{extent{1, 6000, false}, "2,000 4,000 6,000"},
		{extent{-0.3, 0.3, false}, "-0.2 0 0.2"},
		{extent{7, 7, false}, "7"},
		{extent{1, 1 + 0x1p-52, false}, "1 1.0000000000000002"},
		{extent{-math.MaxFloat64, math.MaxFloat64, false}, "-1e308 0 1e308"},
		{extent{3e-9, 2e-7, true}, "1e-9 1e-8 1e-7 1e-6"},
		{extent{1e-9, 1e-9, true}, "1e-10 1e-9 1e-8"},
		{extent{5e-324, math.MaxFloat64, true}, "1e-318 1e-212 1e-106 1 1e106 1e212"},
	} {
		_, ticks := c.extent.withTicks()
		var labels []string
		for _, tick := range ticks {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != c.want {
			t.Errorf("%v has the ticks %s, want %s", c.extent, got, c.want)
		}
	}
}
