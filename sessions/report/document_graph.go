package report

import (
	"cmp"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// graph has at least one node, and only edges that are in bounds, the heaviest first.
type graph struct{ finding.Graph }

func newGraph(g finding.Graph) graph {
	shown := graph{finding.Graph{Title: finding.Visible(g.Title), Compared: g.Compared, Omitted: max(g.Omitted, 0)}}
	for _, n := range g.Nodes {
		shown.Nodes = append(shown.Nodes, finding.Node{Label: finding.Visible(n.Label), Detail: finding.Visible(n.Detail), Status: knownStatus(n.Status)})
	}
	for _, e := range g.Edges {
		if min(e.From, e.To) >= 0 && max(e.From, e.To) < len(g.Nodes) {
			if !g.Compared {
				e.CountB = 0
			}
			shown.Edges = append(shown.Edges, finding.Edge{From: e.From, To: e.To, Count: max(e.Count, 0), CountB: max(e.CountB, 0)})
		}
	}
	slices.SortStableFunc(shown.Edges, func(a, b finding.Edge) int { return cmp.Compare(weight(b), weight(a)) })
	return shown
}

func weight(e finding.Edge) int64 { return max(e.Count, e.CountB) }

// change says how b's count differs from a's in a compared graph. It is a class of the style sheet too.
type change string

const (
	same    change = "same"
	changed change = "changed"
	onlyInA change = "only-a"
	onlyInB change = "only-b"
)

func (g graph) changeOf(a, b int64) change {
	switch {
	case !g.Compared || a == b:
		return same
	case b == 0:
		return onlyInA
	case a == 0:
		return onlyInB
	}
	return changed
}
