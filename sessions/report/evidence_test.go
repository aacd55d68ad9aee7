package report

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// sampleGraph has a long run, a join, a cycle, a loop and a long label.
func sampleGraph(compared bool) finding.Graph {
	g := finding.Graph{Title: "Stacks", Compared: compared, Edges: []finding.Edge{
		{From: 0, To: 1, Count: 1200, CountB: 1200}, {From: 1, To: 2, Count: 1200, CountB: 1200}, {From: 2, To: 3, Count: 1100, CountB: 40},
		{From: 2, To: 4, Count: 100}, {From: 3, To: 5, Count: 1000, CountB: 40}, {From: 4, To: 5, Count: 100}, {From: 3, To: 3, Count: 7, CountB: 7},
		{From: 5, To: 2, Count: 3, CountB: 3}, {From: 5, To: 6, Count: 1100, CountB: 40}, {From: 2, To: 7, Count: 1, CountB: 1160}, {From: 1, To: 6, CountB: 5},
	}}
	for i, name := range []string{"main", "run", "solve", "refine", "setup", "flux", "Inf − Inf", strings.Repeat("AbstractArray{Float64}", 6)} {
		g.Nodes = append(g.Nodes, finding.Node{Label: name, Detail: fmt.Sprintf("models.jl:%d", 10+i)})
	}
	g.Nodes[6].Status, g.Nodes[7].Detail = finding.Failing, strings.Repeat("/deep/folder", 9)+"/array.jl:7"
	return g
}

func sampleHeat() finding.Chart {
	c := finding.Chart{
		Title: "Error by column", Kind: finding.Heat, X: finding.Axis{Label: "step"}, Y: finding.Axis{Label: "error", Log: true},
		Moments: []finding.Moment{{Label: "first difference", X: 200}, {Label: "NaN appears in b", X: 900}},
	}
	for row, name := range []string{"energy", "temperature", "volume"} {
		s := finding.Series{Name: name}
		for step := range 10 {
			y := 0.0
			if step >= 2+row && row < 2 {
				y = math.Pow10(-16 + 2*(step-2-row))
			}
			s.X, s.Y = append(s.X, finding.Float(100*step)), append(s.Y, finding.Float(y))
		}
		c.Series = append(c.Series, s)
	}
	c.Series[0].Y[9] = finding.Float(math.NaN())
	return c
}

func sampleDrawings() *finding.Finding {
	lines := sampleHeat()
	lines.Kind, lines.Title, lines.Series = finding.Lines, "Error", lines.Series[1:2]
	return &finding.Finding{Kind: "nan", Verdict: finding.Fail, Headline: "A NaN.", Evidence: finding.Evidence{
		Charts: []finding.Chart{sampleHeat(), lines}, Graphs: []finding.Graph{sampleGraph(false), sampleGraph(true)},
	}}
}

// largeGraph is like merged stacks: mostly a tree, with some joins and cycles.
func largeGraph(nodes int) finding.Graph {
	random, g := rand.New(rand.NewPCG(1, 2)), finding.Graph{Title: "Large"}
	for i := range nodes {
		g.Nodes = append(g.Nodes, finding.Node{Label: fmt.Sprint("f", i), Detail: fmt.Sprintf("file%d.go:%d", i%9, i)})
		if i > 0 {
			g.Edges = append(g.Edges, finding.Edge{From: max(i-1-random.IntN(12), 0), To: i, Count: int64(nodes - i)})
		}
		if i%10 == 9 {
			g.Edges = append(g.Edges, finding.Edge{From: i, To: random.IntN(nodes), Count: 1})
		}
	}
	return g
}

// sampleFolder has many children, of which every hundredth fails.
func sampleFolder(files int) *finding.Finding {
	f := &finding.Finding{Kind: "diff", Verdict: finding.Fail, Headline: "Some files differ.", Request: finding.Request{Inputs: []string{"old", "new"}}}
	for i := range files {
		child := samplePass()
		if i%100 == 99 {
			child = sampleFailure()
		}
		child.Request = finding.Request{Inputs: []string{fmt.Sprintf("old/%d.log", i), fmt.Sprintf("new/%d.log", i)}}
		child.Inputs = nil
		f.Children = append(f.Children, child)
	}
	return f
}

func TestDiagramDrawsEachNodeOnceAndKeepsEveryCount(t *testing.T) {
	ring := finding.Graph{Nodes: make([]finding.Node, 3), Edges: []finding.Edge{{From: 0, To: 1, Count: 2}, {From: 1, To: 2, Count: 2}, {From: 2, To: 0, Count: 2}}}
	for _, g := range []finding.Graph{sampleGraph(true), ring, largeGraph(300)} {
		d, frames := newDiagram(newGraph(g)), 0
		for _, b := range d.Boxes {
			frames += len(b.Frames)
		}
		// A box of n nodes stands for n − 1 edges, whether it is a run or a list.
		if joined := frames - len(d.Boxes); frames != len(g.Nodes) || len(d.Arrows)+joined != len(g.Edges) || d.Caveat != "" {
			t.Errorf("%d of %d nodes, %d+%d of %d edges; %q", frames, len(g.Nodes), len(d.Arrows), joined, len(g.Edges), d.Caveat)
		}
	}
}

// fan has one caller of many leaves, of which only the lightest fails.
func fan() finding.Graph {
	g := finding.Graph{Title: "Fan", Nodes: []finding.Node{{Label: "main"}, {Label: "step"}}, Edges: []finding.Edge{{To: 1, Count: 465}}}
	for i := range 30 {
		g.Nodes = append(g.Nodes, finding.Node{Label: fmt.Sprint("leaf", i)})
		g.Edges = append(g.Edges, finding.Edge{From: 1, To: 2 + i, Count: int64(30 - i)})
	}
	g.Nodes[31].Status = finding.Failing
	return g
}

func TestFanOfLeavesStaysNarrowAndKeepsWhatFails(t *testing.T) {
	if d := newDiagram(newGraph(fan())); d.Width > 300 || len(d.Boxes) != 3 || d.Arrows[1].Count != "465" {
		t.Errorf("%d boxes in a width of %d, with arrows %v", len(d.Boxes), d.Width, d.Arrows)
	}
	f := &finding.Finding{Verdict: finding.Fail, Evidence: finding.Evidence{Graphs: []finding.Graph{fan()}}}
	mustContain(t, rendered(t, Text, sessionOf(f), Options{}), "465  → step", "30  ├─ leaf0", "1  └─ leaf29 ✗", "18 more rows")
}

func TestHugeGraphSaysWhatIsNotDrawn(t *testing.T) {
	f := &finding.Finding{Verdict: finding.Fail, Evidence: finding.Evidence{Graphs: []finding.Graph{largeGraph(1000)}}}
	mustContain(t, rendered(t, HTML, sessionOf(f), Options{}), "Not drawn, but in the tree: 600 nodes", "f999")
	mustContain(t, rendered(t, Markdown, sessionOf(f), Options{}), "more rows", "f1  file1.go:1")
}

func TestDrawingsInHTML(t *testing.T) {
	mustContain(t, rendered(t, HTML, sessionOf(sampleDrawings()), Options{}),
		`class="edge only-b"`, ">1,100 → 40<", "✗ Inf − Inf", "NaN or Inf", `<i>first difference</i>`, `fill="var(--fail)"`)
}

func TestManyChildrenAreFolded(t *testing.T) {
	session := sessionOf(sampleFolder(1000))
	text := rendered(t, Text, session, Options{})
	mustContain(t, text, "old/999.log", "… and of the others, 990 passed")
	if strings.Contains(text, "✓") {
		t.Errorf("a pass is listed among the failures:\n%s", text)
	}
	mustContain(t, rendered(t, HTML, session, Options{}), "990 findings that passed", "old/998.log")
	// The failures' evidence outranks the list of passes.
	mustContain(t, rendered(t, Markdown, session, Options{}), "<summary>990 passed</summary>", "### ✗ 1.1000.", "Worst pairs")
}

func TestChildrenDoNotRepeatTheirParent(t *testing.T) {
	request := finding.Request{Inputs: []string{"model.stan"}, Command: []string{"ulpscope", "verify", "model.stan", "--seed", "4"}}
	f := &finding.Finding{Kind: "verify", Verdict: finding.Fail, Request: request}
	f.Children = []*finding.Finding{{Kind: "probe", Verdict: finding.Fail, Headline: "They differ.", Request: request}}
	text := rendered(t, Text, sessionOf(f), Options{Full: true})
	mustContain(t, text, "1.1 ✗ probe: They differ.")
	if n := strings.Count(text, "model.stan"); n != 2 {
		t.Errorf("the model is named %d times, want once as the input and once in the command:\n%s", n, text)
	}
}

func TestTextJoinsALineAndKeepsACommandWhole(t *testing.T) {
	command := "ulpscope nan run " + strings.Repeat("--at site ", 12) + "-- go run ."
	f := &finding.Finding{Verdict: finding.Fail, Evidence: finding.Evidence{
		Charts: []finding.Chart{{Kind: finding.Lines, Series: []finding.Series{{X: []finding.Float{0, 7}, Y: []finding.Float{0, 1}}}}},
		Tables: []finding.Table{{Columns: columns("Outcome", "Command"), Rows: [][]string{{"silent", command}}}},
	}}
	mustContain(t, rendered(t, Text, sessionOf(f), Options{Full: true}), "│▁▂▃▄▅▆▇█│", command)
}
