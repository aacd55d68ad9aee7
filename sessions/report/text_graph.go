package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// graph prints at most limit rows of g as a tree, with the counts on the left.
func (t *textReport) graph(g graph, limit int) {
	rows := g.Outline()
	more := len(rows)
	rows = g.telling(rows, limit)
	more -= len(rows)
	countWidth := 1
	for _, row := range rows {
		countWidth = max(countWidth, len(finding.Count(max(row.Count, row.CountB))))
	}
	t.title(g.Title)
	if g.Compared {
		t.line(indent + t.paint(faint, padLeft("a", countWidth)+columnGap+padLeft("b", countWidth)))
	}
	for _, row := range rows {
		lead := indent + padLeft(finding.Count(row.Count), countWidth) + columnGap
		if g.Compared {
			lead += padLeft(finding.Count(row.CountB), countWidth) + " " + t.changeSign(g.changeOf(row.Count, row.CountB)) + " "
		} else if row.Parent < 0 && row.Count == 0 { // a node with no edges has no count
			lead = spaces(len(lead))
		}
		t.line(t.graphRow(lead+t.paint(faint, row.Branch), g.Nodes[row.Node], row))
	}
	if more > 0 {
		t.line(indent + t.paint(faint, "… "+finding.Plural(int64(more), "more row")))
	}
	if g.Omitted > 0 {
		t.line(indent + t.paint(faint, "… "+finding.Plural(g.Omitted, "more node")+" not kept"))
	}
}

// telling cuts a tree down to limit rows. It keeps the ways to what fails,
// then to what one side alone has, then to the rest, each by its count.
func (g graph) telling(rows []finding.OutlineRow, limit int) []finding.OutlineRow {
	if len(rows) <= limit {
		return rows
	}
	rank := func(row finding.OutlineRow) (points int) {
		if c := g.changeOf(row.Count, row.CountB); c == onlyInA || c == onlyInB {
			points++
		}
		if g.Nodes[row.Node].Status == finding.Failing {
			points += 2
		}
		return points
	}
	order := make([]int, len(rows))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		a, b := rows[i], rows[j]
		return cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(max(b.Count, b.CountB), max(a.Count, a.CountB)))
	})
	kept := map[int]bool{}
	for _, end := range order {
		var way []int
		for at := end; at >= 0 && !kept[at] && len(way) < limit; at = rows[at].Parent {
			way = append(way, at)
		}
		if len(kept)+len(way) <= limit {
			for _, at := range way {
				kept[at] = true
			}
		}
	}

	// The kept rows are a graph of their own, whose outline has the right branches.
	indexes := slices.Sorted(maps.Keys(kept))
	tree := finding.Graph{Nodes: make([]finding.Node, len(indexes))}
	for to, at := range indexes {
		if from, ok := slices.BinarySearch(indexes, rows[at].Parent); ok {
			tree.Edges = append(tree.Edges, finding.Edge{From: from, To: to, Count: rows[at].Count, CountB: rows[at].CountB})
		}
	}
	cut := tree.Outline()
	for i, row := range cut {
		cut[i] = rows[indexes[row.Node]]
		cut[i].Branch = row.Branch
	}
	return cut
}

func (t *textReport) changeSign(c change) string {
	switch c {
	case onlyInA:
		return t.paint(cyan, "−")
	case onlyInB:
		return t.paint(red, "+")
	case changed:
		return t.paint(yellow, "≠")
	}
	return " "
}

func (t *textReport) graphRow(lead string, node finding.Node, row finding.OutlineRow) string {
	label, detail, tail := node.Label, node.Detail, ""
	if node.Status == finding.Failing {
		tail = " " + t.paint(statusStyle(node.Status), statusSymbol(node.Status))
	}
	if row.Cycle {
		tail += t.paint(faint, " (cycle)")
	} else if row.Repeats {
		tail += t.paint(faint, " (see above)")
	}
	if t.clipLines {
		room := max(t.width-width(lead+tail+columnGap), 2*minWrapWidth)
		detail = lastColumns(detail, max(room-width(label), room/2))
		label = ansi.Truncate(label, room-width(detail), "…")
	}
	return lead + joinGiven(columnGap, t.paint(statusStyle(node.Status), label), t.paint(faint, detail)) + tail
}

// lastColumns is as much of the end of text as fits, which suits a path.
func lastColumns(text string, columns int) string {
	if excess := width(text) - columns; excess > 0 {
		return ansi.TruncateLeft(text, excess+1, "…")
	}
	return text
}
