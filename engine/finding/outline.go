package finding

import (
	"cmp"
	"math"
	"slices"
)

// deepestBranch is how many forks an outline indents. Deeper ones share the last column.
const deepestBranch = 24

// OutlineRow is one line of a [Graph] written as a tree.
type OutlineRow struct {
	// Node indexes the graph's nodes, and Parent the rows. A root's Parent is -1.
	Node, Parent int
	// Branch is the tree's lines before the label. Only forks indent, so that deep stacks stay narrow.
	Branch string
	// Count and CountB are those of the edge that leads here, or the sum of a root's edges.
	Count, CountB int64
	// Repeats is set where the node's own edges are listed under an earlier row,
	// and Cycle where that row is an ancestor.
	Repeats, Cycle bool
}

// Outline lists g depth first, the heaviest edge first. Each node's edges are
// listed once, so there is a row for each root and each edge that is in bounds.
func (g Graph) Outline() []OutlineRow {
	o := outliner{out: make([][]Edge, len(g.Nodes)), seen: make([]bool, len(g.Nodes)), open: make([]bool, len(g.Nodes))}
	entered, starts := make([]bool, len(g.Nodes)), make([]Edge, len(g.Nodes))
	for i := range starts {
		starts[i].To = i
	}
	for _, e := range g.Edges {
		if min(e.From, e.To) < 0 || max(e.From, e.To) >= len(g.Nodes) {
			continue
		}
		e.Count, e.CountB = max(e.Count, 0), max(e.CountB, 0)
		o.out[e.From] = append(o.out[e.From], e)
		if start := &starts[e.From]; e.From != e.To {
			entered[e.To] = true
			start.Count, start.CountB = cappedSum(start.Count, e.Count), cappedSum(start.CountB, e.CountB)
		}
	}
	slices.SortStableFunc(starts, heavierFirst)
	// The second pass takes the cycles that no root leads to, and what hangs from them.
	for _, isStart := range []func(int) bool{
		func(node int) bool { return !entered[node] },
		func(node int) bool { return len(o.out[node]) > 0 },
	} {
		for _, start := range starts {
			if !o.seen[start.To] && isStart(start.To) {
				o.visit(start, -1, "", "", 0)
			}
		}
	}
	return o.rows
}

func cappedSum(a, b int64) int64 { return a + min(b, math.MaxInt64-a) }

func heavierFirst(a, b Edge) int {
	return cmp.Compare(cappedSum(b.Count, b.CountB), cappedSum(a.Count, a.CountB))
}

type outliner struct {
	out [][]Edge
	// open marks the ancestors of the row being visited.
	seen, open []bool
	rows       []OutlineRow
}

func (o *outliner) visit(e Edge, parent int, branch, below string, forks int) {
	out := o.out[e.To]
	o.rows = append(o.rows, OutlineRow{
		Node: e.To, Parent: parent, Branch: branch, Count: e.Count, CountB: e.CountB,
		Repeats: o.seen[e.To] && len(out) > 0, Cycle: o.open[e.To],
	})
	if o.seen[e.To] {
		return
	}
	o.seen[e.To], o.open[e.To] = true, true
	slices.SortStableFunc(out, heavierFirst)
	row := len(o.rows) - 1
	for i, next := range out {
		fork, rail := "├─ ", "│  "
		if i == len(out)-1 {
			fork, rail = "└─ ", "   "
		}
		switch {
		case len(out) == 1:
			o.visit(next, row, below+"→ ", below, forks)
		case forks >= deepestBranch:
			o.visit(next, row, below+fork, below, forks)
		default:
			o.visit(next, row, below+fork, below+rail, forks+1)
		}
	}
	o.open[e.To] = false
}
