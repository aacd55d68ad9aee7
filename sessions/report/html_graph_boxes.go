package report

import (
	"math"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// leastListed is the fewest leaves of one caller that share a box.
const leastListed = 3

// heaviest picks what is drawn.
func (g graph) heaviest() (nodes []int, edges []finding.Edge) {
	taken := make([]bool, len(g.Nodes))
	take := func(ends ...int) bool {
		ends = slices.DeleteFunc(slices.Compact(ends), func(node int) bool { return taken[node] })
		if len(nodes)+len(ends) > maxDrawnNodes {
			return false
		}
		for _, node := range ends {
			taken[node], nodes = true, append(nodes, node)
		}
		return true
	}
	for _, e := range g.Edges {
		if len(edges) < maxDrawnEdges && take(e.From, e.To) {
			edges = append(edges, e)
		}
	}
	for node := range g.Nodes {
		take(node)
	}
	return nodes, edges
}

// runsOf joins each node to the one before it, where the edge between them says
// nothing that the edge into the run doesn't. It returns the other edges too.
func runsOf(nodes []int, edges []finding.Edge) (runs [][]int, between []finding.Edge) {
	in, out := map[int][]finding.Edge{}, map[int][]finding.Edge{}
	for _, e := range edges {
		in[e.To], out[e.From] = append(in[e.To], e), append(out[e.From], e)
	}
	isNode := map[int]bool{} // an edge may lead to a list instead
	for _, node := range nodes {
		isNode[node] = true
	}
	joins := func(e finding.Edge) bool {
		before := in[e.From]
		return e.From != e.To && isNode[e.To] && len(out[e.From]) == 1 && len(in[e.To]) == 1 &&
			len(before) == 1 && before[0].Count == e.Count && before[0].CountB == e.CountB &&
			!slices.ContainsFunc(out[e.To], func(next finding.Edge) bool { return next.To == e.To })
	}
	inRun, joined := map[int]bool{}, map[int]bool{}
	// The second pass takes the rings, in which every node follows another.
	for _, headsOnly := range []bool{true, false} {
		for _, node := range nodes {
			if inRun[node] || headsOnly && len(in[node]) == 1 && joins(in[node][0]) {
				continue
			}
			run := []int{node}
			for inRun[node] = true; len(out[node]) == 1 && joins(out[node][0]) && !inRun[out[node][0].To]; {
				node = out[node][0].To
				inRun[node], joined[node], run = true, true, append(run, node)
			}
			runs = append(runs, run)
		}
	}
	return runs, slices.DeleteFunc(slices.Clone(edges), func(e finding.Edge) bool { return joined[e.To] })
}

// leavesOf takes out the edges to dead ends that share their only caller with others. Side by side
// they would make a drawing very wide, so each caller's are listed in one box.
func leavesOf(nodes []int, edges []finding.Edge) (lists [][]finding.Edge, otherNodes []int, otherEdges []finding.Edge) {
	degree, byCaller := map[int]int{}, map[int][]finding.Edge{}
	for _, e := range edges {
		degree[e.From]++
		degree[e.To]++
	}
	for _, e := range edges {
		if degree[e.To] == 1 {
			byCaller[e.From] = append(byCaller[e.From], e)
		}
	}
	listed := map[int]bool{}
	for _, node := range nodes {
		if list := byCaller[node]; len(list) >= leastListed {
			lists = append(lists, list)
			for _, e := range list {
				listed[e.To] = true
			}
		}
	}
	return lists,
		slices.DeleteFunc(slices.Clone(nodes), func(node int) bool { return listed[node] }),
		slices.DeleteFunc(slices.Clone(edges), func(e finding.Edge) bool { return listed[e.To] })
}

// total is one edge for a list of leaves. It leads to the first.
func total(list []finding.Edge) finding.Edge {
	sum := list[0]
	for _, e := range list[1:] {
		sum.Count, sum.CountB = sum.Count+min(e.Count, math.MaxInt64-sum.Count), sum.CountB+min(e.CountB, math.MaxInt64-sum.CountB)
	}
	return sum
}

func (g graph) runBox(run []int) (b diagramBox) {
	for _, node := range run {
		b.add(diagramFrame{Node: g.Nodes[node]})
	}
	return b
}

// listBox gives each leaf its count, and leaves out a detail that its caller shows already.
func (g graph) listBox(list []finding.Edge) (b diagramBox) {
	for _, e := range list {
		f := diagramFrame{Node: g.Nodes[e.To], Count: g.countOf(e), Class: g.changeOf(e.Count, e.CountB)}
		if f.Detail == g.Nodes[e.From].Detail {
			f.Detail = ""
		}
		b.add(f)
	}
	return b
}

func (b *diagramBox) add(f diagramFrame) {
	f.Tip, f.Y, f.Height = joinGiven("\n", f.Label, f.Detail), b.Height, lineHeight+2*boxPadding
	if f.Label = ansi.Truncate(f.Label, nodeColumns, "…"); f.Status == finding.Failing {
		f.Label = statusSymbol(f.Status) + " " + f.Label
	}
	if f.Detail = lastColumns(f.Detail, nodeColumns); f.Detail != "" {
		f.Height += lineHeight - 1
	}
	text := labelAdvance * float64(width(f.Label))
	if f.Count != "" {
		text += countAdvance * float64(width(f.Count)+2)
	}
	text = max(text, detailAdvance*float64(width(f.Detail)))
	b.Width, b.Height, b.Frames = max(b.Width, int(text)+4*boxPadding, 60), b.Height+f.Height, append(b.Frames, f)
}
