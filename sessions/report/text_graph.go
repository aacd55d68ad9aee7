package report

import (
	"github.com/charmbracelet/x/ansi"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// graph prints at most limit rows of g as a tree, with the counts on the left.
func (t *textReport) graph(g graph, limit int) {
	rows := g.Outline()
	more := len(rows) - min(len(rows), limit)
	rows = rows[:len(rows)-more]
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
	if node.Status != finding.Neutral {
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
