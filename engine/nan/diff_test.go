package nan

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
)

func compare(t *testing.T, options DiffOptions, texts ...string) *finding.Finding {
	t.Helper()
	var paths []string
	for _, text := range texts {
		paths = append(paths, write(t, "x_cstg_gens.txt", text)...)
	}
	request, err := NewDiffRequest(paths, options)
	if err != nil {
		t.Fatal(err)
	}
	f, err := RunDiff(t.Context(), request, engine.Env{})
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestDiff(t *testing.T) {
	in := func(folder string) string {
		return cstgEvent("[NaN] ", "+", "f at "+folder+"/x/util.jl:1") + cstgEvent("[NaN] ", "+", "g at "+folder+"/y/util.jl:2")
	}
	const agree = ". They agree, but neither is free of NaN or Inf."
	for _, c := range []struct {
		options  DiffOptions
		texts    []string
		verdict  finding.Verdict
		headline string
	}{
		{DiffOptions{}, []string{heatLog, heatLog}, finding.Fail, "Both runs have the same 7 events, at 4 sites" + agree},
		{DiffOptions{AllowSame: true}, []string{heatLog, heatLog}, finding.Pass, "Both runs have the same 7 events, at 4 sites" + agree},
		{DiffOptions{AllowSame: true}, []string{death, ownLog(true)}, finding.Fail, "Run b has no NaN or Inf. Only in a: KILL at heat.jl:21 (once)."},
		{DiffOptions{Split: "2"}, []string{isnan + death + death}, finding.Fail, "It starts with KILL at heat.jl:21. Only in the first 2 events: TEST at heat.jl:40 (once). No new site appears after the first 2 events."},
		{DiffOptions{AllowSame: true}, []string{in("/home/a"), in("/ci/build/7")}, finding.Pass, "Both runs have the same 2 events, at 2 sites" + agree},
		{DiffOptions{}, []string{overflow + death, spread + death + death}, finding.Fail, "Only in b: PROP at heat.jl:13 (once). Only in a: GEN at heat.jl:16 (once). Changed: KILL at heat.jl:21, from 1 to 2."},
		{DiffOptions{}, []string{death, strings.Replace(death, "solve", "other", 1)}, finding.Fail, "The sites and counts are the same, but the calls or operations differ on 2 edges of the stack graph."},
		{DiffOptions{AllowSame: true}, []string{death, death + "KILL 0."}, finding.Inconclusive, "Both runs have the same 1 event, at 1 site, but a log is cut off or damaged."},
		{DiffOptions{}, []string{"", ""}, finding.Inconclusive, "Neither log has a NaN or Inf event to compare."},
		{DiffOptions{}, []string{isnan, isnan + isnan}, finding.Pass, "Neither run has a NaN or an Inf, deliberate tests aside."},
		{DiffOptions{Options: Options{Kinds: []EventKind{Gen}}, AllowSame: true}, []string{overflow + death, overflow}, finding.Pass, "Both runs have the same 1 event, at 1 site" + agree},
		{DiffOptions{}, []string{overflow + strings.Repeat(death, 9)}, finding.Fail, "It starts with GEN at heat.jl:16. Only in the first event: GEN at heat.jl:16 (once). New in the 9 later events: KILL at heat.jl:21 (9 times)."},
		{DiffOptions{Split: "2"}, []string{strings.Repeat(death, 9)}, finding.Fail, "It starts with KILL at heat.jl:21. No new site appears after the first 2 events."},
		{DiffOptions{}, []string{""}, finding.Inconclusive, "Nothing was logged. An empty log can't tell a clean run from one that was not tracked, or never flushed."},
	} {
		if f := compare(t, c.options, c.texts...); f.Verdict != c.verdict || f.Headline != c.headline {
			t.Errorf("\n got %s: %s\nwant %s: %s", f.Verdict, f.Headline, c.verdict, c.headline)
		}
	}
	f := compare(t, DiffOptions{}, overflow+overflow, overflow+spread)
	if got, want := edges(f.Evidence.Graphs[0]), "solve heat.jl:28 > step! 2 2\nstep! heat.jl:16 > GEN Inf by * 2 1\nstep! heat.jl:16 > laplace 0 1\nlaplace heat.jl:13 > PROP NaN by - 0 1\n"; got != want {
		t.Errorf("got\n%s", got)
	}
	if d := figuresOf[DiffFigures](t, f); d.OnlyInB != 1 || d.Changed != 1 || d.ChangedEdges != 3 || d.Sites[1].CountA != 2 || d.Sites[1].CountB != 1 {
		t.Errorf("got %+v", d)
	}
	for _, split := range []string{"0", "100%", "NaN%", "0.1", "-1"} {
		if _, err := NewDiffRequest([]string{"log"}, DiffOptions{Split: split}); err == nil {
			t.Errorf("--split %s is taken", split)
		}
	}
}

func TestDOTKeepsTextAsText(t *testing.T) {
	graph := finding.Graph{
		Title: `"`, Compared: true,
		Nodes: []finding.Node{{Label: `a"]; x -> y; //\N&lt;`, Detail: "C:\\new\x1b\xff\\"}, {Label: "<b>"}},
		Edges: []finding.Edge{{From: 0, To: 1, Count: 5, CountB: 2}, {From: 0, To: 9}, {From: -1}},
	}
	var text bytes.Buffer
	if err := WriteDOT(&text, graph); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`n0 [label="a\"]; x -> y; //\\N&amp;lt;\nC:\\new\\x1b\\xff\\"];`, `n0 -> n1 [label="5 → 2", penwidth=1.3, color="` + moreInA} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("no %s in\n%s", want, &text)
		}
	}
	if _, err := exec.LookPath("dot"); err != nil {
		t.Skip("Graphviz is not installed")
	}
	dot := exec.CommandContext(t.Context(), "dot", "-Tplain")
	dot.Stdin = &text
	if plain, err := dot.CombinedOutput(); err != nil || bytes.Count(plain, []byte("\nnode ")) != 2 || bytes.Count(plain, []byte("\nedge ")) != 1 {
		t.Errorf("%v: Graphviz reads\n%s", err, plain)
	}
}
