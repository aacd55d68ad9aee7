package report

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions"
)

func rendered(t rapid.TB, format Format, session *sessions.Session, options Options) string {
	t.Helper()
	var out bytes.Buffer
	if err := Write(&out, format, session, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func sessionOf(findings ...*finding.Finding) *sessions.Session {
	session := &sessions.Session{}
	for i, f := range findings {
		session.Entries = append(session.Entries, sessions.Entry{
			ID:      fmt.Sprint("entry", i+1),
			Finding: f,
			Created: time.Date(2026, 3, 4, 10, 20+i, 0, 0, time.UTC),
			Host:    sessions.Host{Name: "node17", OS: "linux", Arch: "amd64", CPU: "Example CPU", Version: "1.0.0"},
		})
	}
	return session
}

// pairedRow quotes two lines, with a span on every word and status on those that differ.
func pairedRow(number int64, a, b string, status finding.Status, remark string) finding.ExcerptRow {
	words := regexp.MustCompile(`\S+`)
	row := finding.ExcerptRow{Index: number - 1, Remark: remark}
	wordsA, wordsB := strings.Fields(a), strings.Fields(b)
	for side, text := range []string{a, b} {
		l := finding.Line{Input: side, Number: number, Text: text}
		for i, at := range words.FindAllStringIndex(text, -1) {
			span := finding.Span{Start: at[0], End: at[1]}
			if elementAt(wordsA, i) != elementAt(wordsB, i) {
				span.Status, row.Status = status, status
			}
			l.Spans = append(l.Spans, span)
		}
		row.Lines = append(row.Lines, l)
	}
	return row
}

func equalRow(number int64, text string) finding.ExcerptRow {
	return pairedRow(number, text, text, finding.Neutral, "")
}

func columns(names ...string) []finding.Column {
	var all []finding.Column
	for _, name := range names {
		text, numeric := strings.CutPrefix(name, "#")
		all = append(all, finding.Column{Name: text, Numeric: numeric})
	}
	return all
}

func sampleExcerpt() finding.Excerpt {
	return finding.Excerpt{Title: "First failure, line 41", Rows: []finding.ExcerptRow{
		equalRow(38, "Step  Temp       E_pair"),
		equalRow(39, " 300  3.4101121  -0.88471265"),
		pairedRow(40, " 400  3.3916063  -0.856946010001", " 400  3.3916063  -0.856946010002", finding.Tolerated, ""),
		pairedRow(41, " 500  3.3136052  -0.77935263", " 500  3.3136053  -0.77935279", finding.Failing, "rel 2.1e-7"),
		{Index: 41, Status: finding.Failing, Remark: "only in b", Lines: []finding.Line{{Input: 1, Number: 42, Text: "WARNING: lost atoms"}}},
		pairedRow(43, " 600  3.25  -0.7011", " 600  3.2500117  -0.7014", finding.Failing, ""),
	}}
}

func sampleCharts() []finding.Chart {
	tolerated := finding.Series{Name: "tolerated", Status: finding.Tolerated}
	failing := finding.Series{Name: "failing", Status: finding.Failing}
	for i := range 40 {
		series, rel := &tolerated, math.Pow10(-15+i/4)*float64(1+i*7%9)
		if rel > 1e-9 {
			series = &failing
		}
		series.X, series.Y = append(series.X, finding.Float(20+150*i)), append(series.Y, finding.Float(rel))
	}
	return []finding.Chart{{
		Title: "Pairs by relative error", Kind: finding.Bars, X: finding.Axis{Label: "relative error"}, Y: finding.Axis{Label: "pairs"},
		Categories: []string{"1e-13", "1e-12", "1e-11", "1e-10", "1e-9", "1e-8", "1e-7"},
		Series: []finding.Series{
			{Name: "tolerated", Status: finding.Tolerated, X: []finding.Float{0, 1, 3, 4}, Y: []finding.Float{1200, 640, 300, 40}},
			{Name: "failing", Status: finding.Failing, X: []finding.Float{4, 5, 6}, Y: []finding.Float{150, 61, 1}},
		},
	}, {
		Title: "Error along the file", Kind: finding.Points,
		X: finding.Axis{Label: "line", Min: 1, Max: 6000}, Y: finding.Axis{Label: "relative error", Log: true},
		Series: []finding.Series{tolerated, failing}, Levels: []finding.Level{{Label: "rel 1e-9", Y: 1e-9}},
	}}
}

func sampleFailure() *finding.Finding {
	worst := finding.Table{Title: "Worst pairs", Columns: columns("#line", "#col", "label", "#a", "#b", "#abs", "#rel", ""), Omitted: 2380}
	for i := range 12 {
		worst.Rows = append(worst.Rows, []string{
			fmt.Sprint(5900 - 70*i), "18", "E_pair", fmt.Sprintf("-7.7935263%07de-01", 1234567+i), fmt.Sprintf("-7.7935279%07de-01", 7654321-i), "1.6e-7", "2.1e-7", "✗",
		})
	}
	return &finding.Finding{
		Kind: "diff", Verdict: finding.Fail,
		Headline: "212 of 48,000 numbers are outside rel 1e-9. The first is Temp on line 41, and b has 1 line that a lacks.",
		Figures:  []byte(`{"compared":48000,"failing":212}`),
		Request: finding.Request{
			Kind: "diff", Inputs: []string{"gnu.log", "intel run.log"}, Dir: "/data/melt",
			Command: []string{"ulpscope", "diff", "--rel", "1e-9", "gnu.log", "intel run.log"},
		},
		Inputs: []finding.Input{
			{Name: "gnu.log", Origin: finding.LocalFile, Path: "/data/melt/gnu.log", Size: 812345, SHA256: strings.Repeat("0123abcd", 8)},
			{Name: "intel run.log", Origin: finding.LocalFile, Path: "/data/melt/intel run.log", Size: 812365},
		},
		Evidence: finding.Evidence{
			Notes: []string{"The error grows along the file, as it does in a chaotic system."},
			Facts: []finding.Fact{{Label: "Tolerance", Value: "rel 1e-9"}, {Label: "Numbers", Value: "48,000 compared, 2,392 differ, 212 fail"}},
			Tables: []finding.Table{worst, {
				Title: "Thresholds", Columns: columns("#more than", "#pairs", "#largest abs"),
				Rows: [][]string{{"0.000001%", "62", "1.6e-7"}, {"0.00001%", "1", "1.6e-7"}},
			}},
			Charts:   sampleCharts(),
			Excerpts: []finding.Excerpt{sampleExcerpt()},
		},
	}
}

func samplePass() *finding.Finding {
	return &finding.Finding{
		Kind: "diff", Verdict: finding.Pass, Headline: "All 1,200 numbers are equal.",
		Request:  finding.Request{Kind: "diff", Inputs: []string{"old.csv", "new.csv"}, Command: []string{"ulpscope", "diff", "old.csv", "new.csv"}},
		Evidence: finding.Evidence{Facts: []finding.Fact{{Label: "Numbers", Value: "1,200 compared"}}},
	}
}

// sampleSession has every verdict, a finding with children, marks and a warning.
func sampleSession() *sessions.Session {
	empty := &finding.Finding{Kind: "diff", Verdict: finding.Inconclusive, Headline: "Both files are empty.", Request: finding.Request{Inputs: []string{"x", "y"}}}
	parent := &finding.Finding{
		Kind: "verify", Verdict: finding.Inconclusive, Headline: "One of 2 checks was inconclusive.", Device: "Example GPU",
		Children: []*finding.Finding{samplePass(), empty},
	}
	missing := finding.Troubled(samplePass().Request, fmt.Errorf("old.csv: no such file; check the name"))
	session := sessionOf(samplePass(), sampleFailure(), parent, missing)
	session.Marks = []sessions.Mark{{
		ID: "m1", Entry: "entry2", Place: finding.Place{Line: 41, Column: 7, Label: "Temp"}, Author: "ci", Created: session.Entries[1].Created,
		Note: "It starts after the first neighbour rebuild.\nTry -fp-model=precise.", Evidence: sampleExcerpt(),
	}}
	session.Warnings = []string{"The last 120 bytes of run.ulp are torn and were left out."}
	return session
}

func mustContain(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
