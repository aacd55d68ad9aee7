package nan

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/nan/internal/logs"
)

// Bounds on a graph's memory, in bytes. Frames and edges each have their own.
const (
	framesBudget = 6 << 20
	edgesBudget  = 8 << 20
	nodeCost     = 200
	edgeCost     = 96
)

// stackGraph coalesces stacks. A node is a frame or, as a leaf, an operation at a site.
type stackGraph struct {
	frames map[Frame]*node
	nodes  []*node // by first appearance, as are edges
	edges  []*edge
	byEnds map[edgeKey]*edge
	size   int // of the frames
	// partial means that some frames or edges found no room.
	partial bool
	scratch []*edge
	sieve   *sieve
}

type node struct {
	index int32
	frame Frame
	// action is set for a leaf, whose frame is its site.
	action action
}

type edgeKey struct{ from, to int32 }

type edge struct {
	edgeKey
	// count has one element for each side of a diff.
	count [2]uint64
}

// callPath is a stack's edges, and the node that its operation hangs from.
type callPath struct {
	edges []*edge
	last  *node
}

func newStackGraph() stackGraph {
	return stackGraph{frames: map[Frame]*node{}, byEnds: map[edgeKey]*edge{}, sieve: &sieve{}}
}

// path leaves out the tracker's frames, and the language's own that start every program.
// For a trace that is not kept, it lasts until the next call.
func (g *stackGraph) path(trace *logs.Trace) callPath {
	frames := trace.Frames[trace.Tracker:]
	for frames[len(frames)-1].Library {
		frames = frames[:len(frames)-1]
	}
	path := callPath{edges: g.scratch[:0]}
	for _, frame := range slices.Backward(frames) {
		callee := g.node(frame)
		if e := g.edge(path.last, callee); e != nil {
			path.edges = append(path.edges, e)
		}
		path.last = callee
	}
	if g.scratch = path.edges; trace.ID >= 0 {
		path.edges = slices.Clone(path.edges)
	}
	return path
}

func (g *stackGraph) node(frame Frame) *node {
	if !g.partial || g.sieve.mayHave(frame) {
		if n := g.frames[frame]; n != nil {
			return n
		}
	}
	cost := nodeCost + frameSize(frame)
	if g.size+cost > framesBudget {
		g.partial = true
		return nil
	}
	g.size += cost
	n := g.add(cloneFrame(frame), action{})
	g.frames[n.frame] = n
	g.sieve.add(frame)
	return n
}

func (g *stackGraph) add(frame Frame, act action) *node {
	n := &node{int32(len(g.nodes)), frame, act}
	g.nodes = append(g.nodes, n)
	return n
}

func (g *stackGraph) edge(from, to *node) *edge {
	if from == nil || to == nil {
		return nil
	}
	key := edgeKey{from.index, to.index}
	if e := g.byEnds[key]; e != nil {
		return e
	}
	if len(g.edges) >= edgesBudget/edgeCost {
		g.partial = true
		return nil
	}
	e := &edge{edgeKey: key}
	g.byEnds[key], g.edges = e, append(g.edges, e)
	return e
}

func (g *stackGraph) leafEdge(path callPath, of *group) *edge {
	if path.last == nil {
		g.partial = true
		return nil
	}
	if of.leaf == nil {
		of.leaf = g.add(of.site, of.action)
	}
	return g.edge(path.last, of.leaf)
}

func (g *stackGraph) count(path callPath, leaf *edge, n uint64) {
	for _, e := range path.edges {
		e.count[0] = logs.Sum(e.count[0], n)
	}
	if leaf != nil {
		leaf.count[0] = logs.Sum(leaf.count[0], n)
	}
}

// export keeps at most limit nodes, as [stackGraph.choose] picks them.
func (g *stackGraph) export(title string, limit int, weigh func(*edge) uint64) (graph finding.Graph, leaves []Leaf) {
	kept := g.choose(limit, weigh)
	graph = finding.Graph{ID: GraphID, Title: title, Nodes: []finding.Node{}, Edges: []finding.Edge{}}
	indexes := make([]int, len(g.nodes))
	for i, n := range g.nodes {
		if !kept[i] {
			graph.Omitted++
			continue
		}
		indexes[i] = len(graph.Nodes)
		graph.Nodes = append(graph.Nodes, n.export())
		if n.isLeaf() {
			leaves = append(leaves, n.leaf(indexes[i]))
		}
	}
	for _, e := range g.edges {
		if kept[e.from] && kept[e.to] {
			graph.Edges = append(graph.Edges, finding.Edge{From: indexes[e.from], To: indexes[e.to], Count: signed(e.count[0]), CountB: signed(e.count[1])})
		}
	}
	// Mutual calls among the kept nodes could still make too many edges to draw.
	if most := limit * edgesPerNode; most > 0 && len(graph.Edges) > most {
		slices.SortStableFunc(graph.Edges, func(a, b finding.Edge) int { return cmp.Compare(max(b.Count, b.CountB), max(a.Count, a.CountB)) })
		graph.Edges, g.partial = graph.Edges[:most], true
	}
	return graph, leaves
}

const edgesPerNode = 10

// choose takes the weightiest leaves, births first, each with its weightiest chain of callers. So what is kept is connected to its events.
func (g *stackGraph) choose(limit int, weigh func(*edge) uint64) []bool {
	kept := make([]bool, len(g.nodes))
	if len(g.nodes) <= limit {
		for i := range kept {
			kept[i] = true
		}
		return kept
	}
	weights, callers := make([]uint64, len(g.nodes)), make([]*edge, len(g.nodes))
	for _, e := range g.edges {
		weights[e.to] = logs.Sum(weights[e.to], weigh(e))
		if best := callers[e.to]; e.from != e.to && (best == nil || weigh(e) > weigh(best)) {
			callers[e.to] = e
		}
	}
	order := slices.SortedStableFunc(slices.Values(g.nodes), func(a, b *node) int {
		return cmp.Or(falseFirst(isBirth(b.action.kind), isBirth(a.action.kind)), falseFirst(b.isLeaf(), a.isLeaf()), cmp.Compare(weights[b.index], weights[a.index]))
	})
	for _, n := range order {
		for at := n.index; limit > 0 && !kept[at]; at = callers[at].from {
			kept[at] = true
			if limit--; callers[at] == nil {
				break
			}
		}
	}
	return kept
}

func (n *node) isLeaf() bool { return n.action.kind != "" }

func (n *node) leaf(index int) Leaf {
	leaf := Leaf{Node: index, Kind: n.action.kind, Classes: []Class{n.action.class}, Deliberate: n.action.deliberate, File: logs.Clip(n.frame.File)}
	if n.action.alsoInf {
		leaf.Classes = append(leaf.Classes, Inf)
	}
	return leaf
}

func (n *node) export() finding.Node {
	place := logs.Clip(n.frame.Place())
	if !n.isLeaf() {
		if n.frame.Function == "" || n.frame.File == "" {
			return finding.Node{Label: place}
		}
		return finding.Node{Label: logs.Clip(shortFunction(n.frame.Function)), Detail: place}
	}
	a := n.action
	leaf := finding.Node{Label: strings.ToUpper(string(a.kind)) + " " + a.class.String(), Detail: place, Status: finding.Failing}
	if a.deliberate {
		leaf.Label = "TEST " + a.class.String()
	}
	if a.alsoInf {
		leaf.Label += " and Inf"
	}
	if a.op != "" {
		leaf.Label += " by " + logs.Clip(a.op)
	}
	if a.converted {
		leaf.Label += ", still not finite"
	}
	if a.deliberate || a.converted || a.kind == Prop || a.class == Subnormal {
		leaf.Status = finding.Tolerated
	}
	return leaf
}

// shortFunction drops the folders of a Go function's import path.
func shortFunction(name string) string {
	path := name
	if end := strings.IndexAny(name, "(["); end >= 0 {
		path = name[:end]
	}
	if slash := strings.LastIndexByte(path, '/'); slash > 0 && strings.Contains(path[slash:], ".") {
		return name[slash+1:]
	}
	return name
}

func signed(n uint64) int64 { return int64(min(n, math.MaxInt64)) }

func busiest(e *edge) uint64 { return e.count[0] }
