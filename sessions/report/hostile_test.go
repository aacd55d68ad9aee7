package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"html"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions"
)

var allFormats = []Format{Text, Markdown, HTML, JSON, JUnit}

var hostileTexts = []string{
	"<script>alert(1)</script>", `"><img src=x onerror=y>`, "</style></title></pre>", "<!--", "&amp;", "&#64;user", "]]>", "<![CDATA[",
	"|", `a\|b`, `\`, "`", "```", "~~~", "`@user`", "@user", "org/repo#12", "GH-7", ":smile:", "$x^2$", "me@example.com",
	"https://example.com", "www.example.com", "[a](b)", "![a](b)", "[^1]", "*a*", "__a__", "~~a~~",
	"# a", "- a", "+ a", "1. a", "2) a", "> a", "---", "===", "    a", "[ ] a",
	"\x1b[2J", "\x1b]52;c;eA==\x07", "\u009b2J", "\x00", "\r", "\n", "\t", "\x7f", "\xff\xfe", "\u202e", "\u2028", "\ufffe", "\U000e0041", "日本語",
}

// sessionWith puts text in every string that a report shows.
func sessionWith(text string) *sessions.Session {
	quoted := finding.Excerpt{Title: text, Rows: []finding.ExcerptRow{{Status: finding.Failing, Remark: text, Lines: []finding.Line{
		{Number: 1, Text: text, Spans: []finding.Span{{End: len(text), Status: finding.Failing}}},
	}}}}
	series := []finding.Series{{Name: text, X: []finding.Float{0}, Y: []finding.Float{1}}}
	f := finding.Finding{
		Kind: text, Verdict: finding.Fail, Headline: text, Device: text,
		Request: finding.Request{Inputs: []string{text}, Dir: text, Command: []string{text}},
		Inputs:  []finding.Input{{Name: text, Path: text, SHA256: text}},
		Evidence: finding.Evidence{
			Notes: []string{text}, Facts: []finding.Fact{{Label: text, Value: text}}, Excerpts: []finding.Excerpt{quoted},
			Tables: []finding.Table{{Title: text, Columns: []finding.Column{{Name: text}, {Name: "next"}}, Rows: [][]string{{text, "cell"}}}},
			Charts: []finding.Chart{
				{Title: text, Kind: finding.Bars, Categories: []string{text}, Series: series},
				{Title: text, X: finding.Axis{Label: text}, Y: finding.Axis{Label: text}, Series: series, Levels: []finding.Level{{Label: text, Y: 1}}, Moments: []finding.Moment{{Label: text}}},
				{Title: text, Kind: finding.Heat, X: finding.Axis{Label: text}, Y: finding.Axis{Label: text}, Series: series, Moments: []finding.Moment{{Label: text}}},
			},
			Graphs: []finding.Graph{{Title: text, Nodes: []finding.Node{{Label: text, Detail: text}, {Label: text}}, Edges: []finding.Edge{{To: 1, Count: 1}}}},
		},
	}
	child := f
	f.Children = []*finding.Finding{&child}
	session := sessionOf(&f, &child)
	session.Entries[0].Host = sessions.Host{Name: text, OS: text, Arch: text, CPU: text, Version: text}
	session.Marks = []sessions.Mark{{Entry: "entry1", Place: finding.Place{Label: text}, Note: text, Author: text, Evidence: quoted}}
	session.Warnings = []string{text}
	return session
}

// asPage is a report as HTML. Markdown is rendered as a pull request would, raw HTML included.
func asPage(t rapid.TB, format Format, report string) string {
	if format == HTML {
		return report
	}
	var out bytes.Buffer
	parser := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote), goldmark.WithRendererOptions(goldhtml.WithUnsafe()))
	if err := parser.Convert([]byte(report), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

var (
	tagName   = regexp.MustCompile(`<[/!]?[\w-]*`)
	anyTag    = regexp.MustCompile(`<[^>]*>`)
	badNumber = regexp.MustCompile(`="[^"]*(?:NaN|Inf|ZgotmplZ)`)
	codeSpan  = regexp.MustCompile(`(?s)<code.*?</code>`)
)

// structure lists a page's tags, but for those that quoting may add.
func structure(page string) []string {
	return slices.DeleteFunc(tagName.FindAllString(page, -1), func(tag string) bool { return tag == "<code" || tag == "</code" || tag == "<br" })
}

func words(text string) string { return strings.Join(strings.Fields(text), " ") }

// benignStructures are those of the reports whose every string is a plain word.
func benignStructures(t rapid.TB) map[Format][]string {
	structures := map[Format][]string{}
	for _, format := range []Format{HTML, Markdown} {
		structures[format] = structure(asPage(t, format, rendered(t, format, sessionWith("word"), Options{})))
	}
	return structures
}

func checkStaysText(t rapid.TB, text string, benign map[Format][]string) {
	session, visible := sessionWith(text), words(finding.Visible(text))
	for _, format := range allFormats {
		report := withoutStyle(rendered(t, format, session, Options{Full: true, Width: 500}))
		checkWellFormed(t, format, report)
		shown := report
		switch format {
		case HTML, Markdown:
			page := asPage(t, format, report)
			if format == Markdown {
				if outside := html.UnescapeString(codeSpan.ReplaceAllString(page, "")); strings.Contains(outside, "@") || strings.Contains(outside, ":smile:") {
					t.Fatalf("%q leaves a mention or an emoji outside code:\n%s", text, report)
				}
			}
			// A note is the one string that may have paragraphs.
			if !strings.Contains(text, "\n") && !slices.Equal(structure(page), benign[format]) {
				t.Fatalf("%q changes the structure of the %s report:\n%s", text, format, page)
			}
			shown = html.UnescapeString(anyTag.ReplaceAllString(page, ""))
		case JUnit:
			shown = parseJUnit(t, report).Suites[0].Cases[0].Failure.Text
		case JSON:
			var back finding.Finding
			if err := json.Unmarshal([]byte(report), &back); err != nil || back.Children[0].Headline != string([]rune(text)) {
				t.Fatalf("%q doesn't come back from JSON: %v", text, err)
			}
			continue
		}
		if n := strings.Count(words(shown), visible); n < 5 {
			t.Fatalf("%q shows only %d times in the %s report:\n%s", visible, n, format, shown)
		}
	}
}

func parseJUnit(t rapid.TB, report string) junitSuites {
	var suites junitSuites
	if err := xml.Unmarshal([]byte(report), &suites); err != nil {
		t.Fatalf("%v in:\n%s", err, report)
	}
	return suites
}

func checkWellFormed(t rapid.TB, format Format, report string) {
	for line := range strings.SplitSeq(report, "\n") {
		if !utf8.ValidString(line) || finding.Visible(line) != line {
			t.Fatalf("the %s report has a hidden character in %q", format, line)
		}
	}
	switch format {
	case JUnit:
		parseJUnit(t, report)
	case JSON:
		if !json.Valid([]byte(report)) {
			t.Fatalf("not JSON:\n%s", report)
		}
	case HTML:
		if bad := badNumber.FindString(report); bad != "" {
			t.Fatalf("the page has %s", bad)
		}
	case Markdown:
		if len(report) > maxMarkdown {
			t.Fatalf("the Markdown has %d bytes", len(report))
		}
	}
}

func TestHostileTextStaysText(t *testing.T) {
	benign := benignStructures(t)
	for _, text := range hostileTexts {
		if strings.TrimSpace(text) == "" {
			text = "a" + text + "b"
		}
		checkStaysText(t, text, benign)
	}
}

func TestMixturesOfHostileTextStayText(t *testing.T) {
	parts := rapid.SliceOfN(rapid.SampledFrom(append([]string{" ", " "}, hostileTexts...)), 2, 4)
	benign := benignStructures(t)
	rapid.Check(t, func(t *rapid.T) { checkStaysText(t, strings.Join(parts.Draw(t, "parts"), "")+"z", benign) })
}

// damagedEvidence is whatever a session file might hold.
func damagedEvidence(t *rapid.T) finding.Evidence {
	number := rapid.OneOf(
		rapid.Map(rapid.Float64(), func(x float64) finding.Float { return finding.Float(x) }),
		rapid.SampledFrom([]finding.Float{0, 1, 2, -1, 1 + 0x1p-52, 5e-324, math.MaxFloat64, -math.MaxFloat64, finding.Float(math.NaN()), finding.Float(math.Inf(1))}),
	)
	text := rapid.SampledFrom([]string{"", "a", "b", "1.5 2.5", "日本語 é\t1.25", strings.Repeat("wide 語 1.2345678 ", 12)})
	status := rapid.SampledFrom([]finding.Status{finding.Neutral, finding.Tolerated, finding.Failing, "new"})
	offset := rapid.OneOf(rapid.IntRange(-1, 12), rapid.IntRange(80, 200), rapid.Int())
	axis := rapid.Custom(func(t *rapid.T) finding.Axis {
		return finding.Axis{Log: rapid.Bool().Draw(t, "log"), Min: number.Draw(t, "min"), Max: number.Draw(t, "max")}
	})
	few := func(name string) int { return rapid.IntRange(0, 3).Draw(t, name) }

	c := finding.Chart{
		Kind: rapid.SampledFrom([]finding.ChartKind{finding.Bars, finding.Lines, finding.Points, finding.Heat, "pie"}).Draw(t, "kind"),
		X:    axis.Draw(t, "x"), Y: axis.Draw(t, "y"), Categories: rapid.SliceOfN(text, 0, 3).Draw(t, "categories"),
		Levels: []finding.Level{{Y: number.Draw(t, "level")}}, Moments: []finding.Moment{{X: number.Draw(t, "moment")}},
	}
	for range few("series") {
		values := rapid.SliceOfN(number, 0, 5)
		c.Series = append(c.Series, finding.Series{Name: text.Draw(t, "name"), Status: status.Draw(t, "status"), X: values.Draw(t, "xs"), Y: values.Draw(t, "ys")})
	}
	var quoted finding.Excerpt
	for range few("rows") {
		row := finding.ExcerptRow{Index: rapid.Int64().Draw(t, "index"), Status: status.Draw(t, "status"), Remark: text.Draw(t, "remark")}
		for range few("lines") {
			l := finding.Line{Input: offset.Draw(t, "input"), Number: rapid.Int64().Draw(t, "number"), Text: text.Draw(t, "text")}
			for range few("spans") {
				l.Spans = append(l.Spans, finding.Span{Start: offset.Draw(t, "start"), End: offset.Draw(t, "end"), Status: status.Draw(t, "status")})
			}
			row.Lines = append(row.Lines, l)
		}
		quoted.Rows = append(quoted.Rows, row)
	}
	ragged := finding.Table{
		Columns: columns(rapid.SliceOfN(text, 0, 4).Draw(t, "columns")...),
		Rows:    rapid.SliceOfN(rapid.SliceOfN(text, 0, 5), 0, 3).Draw(t, "cells"),
		Omitted: rapid.Int64().Draw(t, "omitted"),
	}
	tangled := finding.Graph{Compared: rapid.Bool().Draw(t, "compared"), Omitted: ragged.Omitted}
	for range 2 * few("nodes") {
		tangled.Nodes = append(tangled.Nodes, finding.Node{Label: text.Draw(t, "label"), Detail: text.Draw(t, "detail"), Status: status.Draw(t, "status")})
	}
	end, count := rapid.IntRange(-1, 6), rapid.OneOf(rapid.Just[int64](1), rapid.Int64())
	for range 4 * few("edges") {
		tangled.Edges = append(tangled.Edges, finding.Edge{From: end.Draw(t, "from"), To: end.Draw(t, "to"), Count: count.Draw(t, "a"), CountB: count.Draw(t, "b")})
	}
	return finding.Evidence{Graphs: []finding.Graph{tangled}, Charts: []finding.Chart{c}, Excerpts: []finding.Excerpt{quoted}, Tables: []finding.Table{ragged}}
}

func TestDamagedEvidenceStillRenders(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := &finding.Finding{Verdict: "unheard of", Evidence: damagedEvidence(t), Children: []*finding.Finding{nil}}
		session := sessionOf(f, nil)
		session.Marks = []sessions.Mark{{Entry: "missing", Evidence: f.Evidence.Excerpts[0]}}
		options := Options{Width: rapid.IntRange(-1, 120).Draw(t, "width"), Full: rapid.Bool().Draw(t, "full")}
		for _, format := range allFormats {
			report := withoutStyle(rendered(t, format, session, options))
			checkWellFormed(t, format, report)
			if format != JSON && !strings.Contains(report, "TROUBLE") {
				t.Fatalf("an unknown verdict is not trouble in:\n%s", report)
			}
		}
	})
}
