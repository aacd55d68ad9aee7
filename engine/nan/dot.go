package nan

import (
	"bufio"
	"fmt"
	"io"
	"math/bits"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// The colours of a comparison are those of CSTG's graphDiff, which subtracts b from a.
const (
	moreInA = "#1a7f37"
	moreInB = "#cf222e"
	same    = "#8c959f"
)

// WriteDOT writes a graph for Graphviz. An edge's width grows with the logarithm of its count.
func WriteDOT(w io.Writer, graph finding.Graph) error {
	out := bufio.NewWriter(w)
	title := graph.Title
	if graph.Omitted > 0 {
		title += fmt.Sprintf(" (%s left out)", finding.Plural(graph.Omitted, "node"))
	}
	if graph.Compared {
		title += ". Edges read a → b: green has more in a, red more in b."
	}
	lines := []string{
		"digraph stacks {",
		fmt.Sprintf("\tgraph [label=%s, labelloc=t, fontname=Helvetica];", dotString(title)),
		"\tnode [shape=box, style=rounded, fontname=Helvetica, fontsize=11];",
		"\tedge [fontname=Helvetica, fontsize=10];",
	}
	sides := make([][2]bool, len(graph.Nodes))
	var edges []string
	for _, e := range graph.Edges {
		if min(e.From, e.To) < 0 || max(e.From, e.To) >= len(graph.Nodes) {
			continue
		}
		for _, end := range [...]int{e.From, e.To} {
			sides[end] = [2]bool{sides[end][0] || e.Count > 0, sides[end][1] || e.CountB > 0}
		}
		edges = append(edges, fmt.Sprintf("\tn%d -> n%d [%s];", e.From, e.To, edgeAttributes(e, graph.Compared)))
	}
	for i, n := range graph.Nodes {
		lines = append(lines, fmt.Sprintf("\tn%d [%s];", i, nodeAttributes(n, graph.Compared, sides[i])))
	}
	for _, line := range append(append(lines, edges...), "}") {
		_, _ = out.WriteString(line + "\n") // Flush reports any error
	}
	return out.Flush()
}

func nodeAttributes(n finding.Node, compared bool, sides [2]bool) string {
	text, fill := []string{n.Label}, ""
	if n.Detail != "" {
		text = append(text, n.Detail)
	}
	switch {
	case compared && sides == [2]bool{true, false}:
		text, fill = append(text, "only in a"), "#dafbe1"
	case compared && sides == [2]bool{false, true}:
		text, fill = append(text, "only in b"), "#ffebe9"
	case compared:
	case n.Status == finding.Failing:
		fill = "#ffebe9"
	case n.Status == finding.Tolerated:
		fill = "#fff8c5"
	}
	if fill == "" {
		return "label=" + dotString(text...)
	}
	return fmt.Sprintf(`label=%s, style="rounded,filled", fillcolor=%q`, dotString(text...), fill)
}

func edgeAttributes(e finding.Edge, compared bool) string {
	a, b := max(e.Count, 0), max(e.CountB, 0)
	if !compared {
		return fmt.Sprintf(`label="%d", penwidth=%s`, a, penWidth(a))
	}
	colour, label := same, fmt.Sprint(a)
	if a != b {
		if colour, label = moreInA, fmt.Sprintf("%d → %d", a, b); b > a {
			colour = moreInB
		}
	}
	return fmt.Sprintf(`label="%s", penwidth=%s, color=%q, fontcolor=%[3]q`, label, penWidth(max(a-b, b-a)), colour)
}

func penWidth(count int64) string {
	tenths := min(10+3*bits.Len64(uint64(count)/2), 80)
	return fmt.Sprintf("%d.%d", tenths/10, tenths%10)
}

// dotEscapes has the ampersand since Graphviz reads HTML entities in any label.
var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func dotString(lines ...string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		const longest = 200
		if line = finding.Visible(line); len(line) > longest {
			line = strings.ToValidUTF8(line[:longest], "") + "…"
		}
		escaped[i] = dotEscapes.Replace(line)
	}
	return `"` + strings.Join(escaped, `\n`) + `"`
}
