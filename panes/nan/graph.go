package nan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/nan"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// graph is the view that shows the merged stacks as a tree.
type graph struct {
	graphState
	whole finding.Graph
	// frames gives nodes their whole paths, by the short places that the graph has.
	frames map[string]nan.Frame
	// rows is nil when the tree has to be made again. Shown indexes those that aren't folded away.
	rows   []finding.OutlineRow
	shown  []int
	cursor list.Cursor
}

// graphState is the part that a session keeps.
type graphState struct {
	// At is the key of the row that the user chose.
	At string `json:"at,omitempty"`
	// Upward puts the events at the roots and their callers below them.
	Upward      bool            `json:"upward,omitempty"`
	ChangedOnly bool            `json:"changed_only,omitempty"`
	Folded      map[string]bool `json:"folded,omitempty"`
}

func (g *graph) load(f *finding.Finding, sites []*siteRow, timeline []nan.Event) {
	g.whole, g.frames, g.rows = finding.Graph{}, map[string]nan.Frame{}, nil
	if f == nil || len(f.Evidence.Graphs) == 0 {
		return
	}
	g.whole = f.Evidence.Graphs[max(slices.IndexFunc(f.Evidence.Graphs, func(g finding.Graph) bool { return g.ID == nan.GraphID }), 0)]
	meet := func(stack []nan.Frame) {
		for _, frame := range stack {
			g.frames[frame.Place()], g.frames[frame.Function+" "+frame.Place()] = frame, frame
		}
	}
	for i := range timeline {
		meet(timeline[i].Stack)
	}
	for _, row := range sites {
		meet(row.stack)
	}
}

// frameOf is the call that a node stands for. An event's node has none.
func (g *graph) frameOf(node finding.Node) (nan.Frame, bool) {
	if node.Detail == "" || node.Status != finding.Neutral {
		return nan.Frame{}, false
	}
	for _, name := range []string{node.Label + " " + node.Detail, node.Detail} {
		if frame, ok := g.frames[name]; ok {
			frame.Function = node.Label
			return frame, true
		}
	}
	frame := nan.Frame{Function: node.Label, File: node.Detail}
	if colon := strings.LastIndexByte(node.Detail, ':'); colon > 0 {
		if line, err := strconv.Atoi(node.Detail[colon+1:]); err == nil {
			frame.File, frame.Line = node.Detail[:colon], line
		}
	}
	return frame, true
}

// key names a row by its edge, which stays the same while the graph grows.
func (g *graph) key(row int) string {
	name := func(row int) string {
		node := g.whole.Nodes[g.rows[row].Node]
		return strings.TrimSpace(node.Label + " " + node.Detail)
	}
	if parent := g.rows[row].Parent; parent >= 0 {
		return nodeKey + name(parent) + " > " + name(row)
	}
	return nodeKey + name(row)
}

func (g *graph) hasChildren(row int) bool { return row+1 < len(g.rows) && g.rows[row+1].Parent == row }

func (p *pane) arrangeGraph() {
	g := &p.graph
	if g.rows != nil {
		return
	}
	wanted := p.filteredNodes()
	drawn, used := finding.Graph{Nodes: g.whole.Nodes}, map[int]bool{}
	changedOnly := g.ChangedOnly && g.whole.Compared
	for _, e := range g.whole.Edges {
		if wanted != nil && !wanted[e.To] {
			continue
		}
		if g.Upward {
			e.From, e.To = e.To, e.From
		}
		if !changedOnly || e.Count != e.CountB {
			drawn.Edges, used[e.From], used[e.To] = append(drawn.Edges, e), true, true
		}
	}
	g.rows, g.shown = drawn.Outline(), nil
	hidden := make([]bool, len(g.rows))
	for i, row := range g.rows {
		if row.Parent >= 0 {
			hidden[i] = hidden[row.Parent] || len(g.Folded) > 0 && g.Folded[g.key(row.Parent)]
		}
		if !hidden[i] && (!changedOnly && wanted == nil || used[row.Node]) {
			g.shown = append(g.shown, i)
		}
	}
	place(&g.cursor, slices.IndexFunc(g.shown, func(row int) bool { return g.key(row) == g.At }))
}

// filteredNodes are the leaves that pass the filter, and all their callers. It is nil if there is no filter.
func (p *pane) filteredNodes() map[int]bool {
	if p.filter == (filter{}) {
		return nil
	}
	leaves, callers, wanted := p.figures.Leaves, map[int][]int{}, map[int]bool{}
	if p.compared != nil {
		leaves = p.compared.Leaves
	}
	for _, e := range p.graph.whole.Edges {
		callers[e.To] = append(callers[e.To], e.From)
	}
	var waiting []int
	for _, leaf := range leaves {
		if p.filter.takesLeaf(leaf) {
			waiting = append(waiting, leaf.Node)
		}
	}
	for ; len(waiting) > 0; waiting = waiting[1:] {
		if node := waiting[0]; !wanted[node] {
			wanted[node], waiting = true, append(waiting, callers[node]...)
		}
	}
	return wanted
}

// reveal unfolds what hides a row, and puts the cursor on it.
func (g *graph) reveal(row int) {
	g.At = g.key(row)
	if at := slices.Index(g.shown, row); at >= 0 {
		g.cursor.Index = at
		return
	}
	for above := g.rows[row].Parent; above >= 0; above = g.rows[above].Parent {
		delete(g.Folded, g.key(above))
	}
	g.rows = nil
}

// stepSideways folds a row or goes to its parent, or else unfolds it or goes to where its edges are listed.
func (g *graph) stepSideways(way int) {
	if len(g.shown) == 0 {
		return
	}
	at := g.shown[g.cursor.Index]
	row, key := g.rows[at], g.key(at)
	switch {
	case way < 0 && g.hasChildren(at) && !g.Folded[key]:
		if g.Folded == nil {
			g.Folded = map[string]bool{}
		}
		g.At, g.Folded[key], g.rows = key, true, nil
	case way < 0 && row.Parent >= 0:
		g.reveal(row.Parent)
	case way > 0 && g.Folded[key]:
		delete(g.Folded, key)
		g.At, g.rows = key, nil
	case way > 0 && row.Repeats:
		g.reveal(slices.IndexFunc(g.rows, func(first finding.OutlineRow) bool { return first.Node == row.Node }))
	case way > 0 && g.hasChildren(at):
		g.reveal(at + 1)
	}
}

// seek goes to the next row that is wanted, folded or not. With here, the cursor's own counts.
func (g *graph) seek(way int, here bool, wanted func(row int) bool) bool {
	if len(g.shown) == 0 {
		return false
	}
	from := g.shown[g.cursor.Index]
	if here {
		from -= way
	}
	row, found := list.Find(len(g.rows), from, way, wanted)
	if found {
		g.reveal(row)
	}
	return found
}

func (g *graph) notable(row int) bool {
	if g.whole.Compared {
		return g.rows[row].Count != g.rows[row].CountB
	}
	return g.whole.Nodes[g.rows[row].Node].Status == finding.Failing
}

func (p *pane) nodeSubject(at int) *subject {
	g := &p.graph
	row := g.rows[at]
	node := g.whole.Nodes[row.Node]
	s := &subject{key: g.key(at), title: strings.TrimSuffix(node.Label+" at "+node.Detail, " at "), aside: finding.Plural(row.Count, "event") + " this way"}
	if g.whole.Compared {
		s.aside = finding.Count(row.Count) + " in a, " + finding.Count(row.CountB) + " in b"
	}
	for ; at >= 0; at = g.caller(at) {
		if frame, ok := g.frameOf(g.whole.Nodes[g.rows[at].Node]); ok {
			s.stack = append(s.stack, frame)
		}
	}
	return s
}

// caller is the row that calls this one, or -1. Where the tree runs upward, it is the most frequent one.
func (g *graph) caller(row int) int {
	switch {
	case !g.Upward:
		return g.rows[row].Parent
	case g.hasChildren(row):
		return row + 1
	}
	return -1
}

func (p *pane) drawGraph(height int) []styled.Line {
	g := &p.graph
	const barWidth = 8
	most := int64(1)
	for _, row := range g.rows {
		most = max(most, row.Count, row.CountB)
	}
	countWidth := max(len(finding.Count(most)), len("events"))
	counts := func(pen styled.Pen, a, b string) styled.Line {
		line := styled.Text(pen, a).Right(countWidth)
		if g.whole.Compared {
			line = line.Join(styled.Text(pen, b).Right(countWidth + 1))
		}
		return line.Space(1)
	}
	heading, direction := counts(p.pens.Muted, "events", "").Space(barWidth+1), "callers, then what they call"
	if g.whole.Compared {
		heading = counts(p.pens.Muted, "a", "b").Space(2)
	}
	if g.Upward {
		direction = "events, then their callers"
	}
	lines := []styled.Line{styled.Line{}.Space(2).Join(heading).Add(p.pens.Muted, direction)}
	for i := g.cursor.Top; i < len(g.shown) && len(lines) < height; i++ {
		row, gutter := g.rows[g.shown[i]], styled.Text(styled.Plain, " ")
		if i == g.cursor.Index {
			gutter = styled.Text(p.pens.Accent, theme.CursorGlyph)
		}
		line := gutter.Join(p.markGlyph(g.key(g.shown[i])), counts(styled.Plain, finding.Count(row.Count), finding.Count(row.CountB)))
		if g.whole.Compared {
			line = line.Join(p.changeSign(row))
		} else {
			line = line.Join(styled.Text(p.pens.Accent, bar(float64(row.Count)/float64(most), barWidth)).Fit(barWidth))
		}
		line = line.Space(1).Join(p.drawNode(g.shown[i], p.width-line.Width()-2))
		if i == g.cursor.Index {
			line = line.Fit(p.width).Over(p.pens.CursorRow)
		}
		lines = append(lines, line)
	}
	return styled.Fill(lines, height)
}

// bar is a share of width cells. Any share above zero shows.
func bar(share float64, width int) string {
	halves := int(share*float64(2*width) + 0.5)
	if share > 0 {
		halves = max(halves, 1)
	}
	return strings.Repeat("━", halves/2) + strings.Repeat("╸", halves%2)
}

func (p *pane) changeSign(row finding.OutlineRow) styled.Line {
	switch {
	case row.Count == row.CountB:
		return styled.Text(styled.Plain, " ")
	case row.Count == 0:
		return styled.Text(p.pens.Fail, "+")
	case row.CountB == 0:
		return styled.Text(p.pens.Accent, "−")
	}
	return styled.Text(p.pens.Tolerated, "≠")
}

func (p *pane) drawNode(at, width int) styled.Line {
	g := &p.graph
	row := g.rows[at]
	node, tail := g.whole.Nodes[row.Node], ""
	switch {
	case row.Cycle:
		tail = " (cycle)"
	case row.Repeats:
		tail = " (see above)"
	case g.hasChildren(at) && g.Folded[g.key(at)]:
		tail = " " + theme.FoldGlyph
	}
	branch := styled.Text(p.pens.Muted, styled.Tail(row.Branch, max(width/2, 3)))
	label := p.highlighted(p.pens.Status(node.Status), node.Label)
	if node.Status == finding.Failing {
		label = p.pens.Glyph(node.Status).Space(1).Join(label)
	}
	room := width - branch.Width() - styled.Width(tail) - 2
	detail := p.highlighted(p.pens.Muted, styled.Tail(node.Detail, max(room-label.Width(), room/2)))
	line := branch.Join(label.Cut(room - detail.Width()))
	if detail.Width() > 0 {
		line = line.Space(2).Join(detail)
	}
	return line.Add(p.pens.Accent, tail)
}

func (p *pane) graphStatus() []string {
	g := &p.graph
	status := p.filter.describe(nil)
	if g.ChangedOnly && g.whole.Compared {
		status = append(status, "changes only")
	}
	if len(g.whole.Nodes) > 0 {
		status = append(status, finding.Plural(int64(len(g.whole.Nodes)), "node"))
	}
	if g.whole.Omitted > 0 {
		status = append(status, finding.Count(g.whole.Omitted)+" not kept")
	}
	return status
}
