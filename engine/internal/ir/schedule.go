package ir

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
)

// Schedule makes the program that computes results. It leaves out what they don't need.
func (g *Graph) Schedule(results []Value, variant Variant) *Program {
	s := scheduler{Graph: g, variant: variant, groupOf: make([]*group, len(g.nodes)), rank: make([]int32, len(g.nodes))}
	results = slices.Clone(results)
	for i, v := range results {
		results[i] = g.resolve(v)
	}
	s.gather(results)
	units := s.units()
	for _, u := range units {
		s.order(u)
	}
	return s.layOut(s.stages(units), results)
}

type scheduler struct {
	*Graph
	variant Variant
	groups  []*group
	// groupOf is nil for constants, parameters and what is not needed. Rank is a node's index in its group.
	groupOf []*group
	rank    []int32
}

// group is the needed nodes of one class and operation: an instruction to be.
type group struct {
	id    int
	op    Op
	class int32
	nodes []Value
	// operands holds, for each operand, that of each node. A sum has all terms in one list.
	operands [][]Value
	segments []int32
	starts   []int32
	reads    []*group
	unit     *unit

	stage, index, dest int
	stored             bool
}

// unit is one group, or the groups that depend on one another and so form a scan.
type unit struct {
	groups  []*group
	scan    bool
	steps   int
	waiting int
	users   []*unit
}

// needs calls visit on each operand of v, as the variant has it.
func (s *scheduler) needs(v Value, visit func(k int, operand Value)) {
	n := &s.nodes[v]
	// Only fusing changes operands, and copying each node would slow a large model.
	if s.variant.FMA {
		fused := s.rewritten(v, s.variant)
		n = &fused
	}
	for k, operand := range s.operands(n) {
		visit(k, s.resolve(operand))
	}
}

// gather sorts the needed nodes into groups, which come in the order of their first nodes.
func (s *scheduler) gather(results []Value) {
	needed := make([]bool, len(s.nodes))
	for _, v := range results {
		needed[v] = true
	}
	for v := Value(len(s.nodes) - 1); v >= 0; v-- {
		if needed[v] {
			s.needs(v, func(_ int, operand Value) { needed[operand] = true })
		}
	}
	byClass := make([][]*group, len(s.classes))
	for v := range Value(len(s.nodes)) {
		n := s.rewritten(v, s.variant)
		if !needed[v] || n.op.Arity() == 0 {
			continue
		}
		i := slices.IndexFunc(byClass[n.class], func(g *group) bool { return g.op == n.op })
		if i < 0 {
			s.groups = append(s.groups, &group{id: len(s.groups), op: n.op, class: n.class})
			i, byClass[n.class] = len(byClass[n.class]), append(byClass[n.class], s.groups[len(s.groups)-1])
		}
		g := byClass[n.class][i]
		g.nodes, s.groupOf[v] = append(g.nodes, v), g
	}
	lastReader := make([]*group, len(s.groups))
	for _, g := range s.groups {
		for _, v := range g.nodes {
			s.needs(v, func(_ int, operand Value) {
				if read := s.groupOf[operand]; read != nil && lastReader[read.id] != g {
					g.reads, lastReader[read.id] = append(g.reads, read), g
				}
			})
		}
	}
}

// units finds the scans, as the cycles among groups.
func (s *scheduler) units() []*unit {
	dependencies := simple.NewDirectedGraph()
	for _, g := range s.groups {
		dependencies.AddNode(simple.Node(g.id))
	}
	for _, g := range s.groups {
		for _, read := range g.reads {
			if read != g {
				dependencies.SetEdge(simple.Edge{F: simple.Node(g.id), T: simple.Node(read.id)})
			}
		}
	}
	var units []*unit
	for _, component := range topo.TarjanSCC(dependencies) {
		u := &unit{}
		for _, member := range component {
			g := s.groups[member.ID()]
			g.unit, u.groups = u, append(u.groups, g)
		}
		// The middle nodes show the order within an iteration better than the first, which are often special.
		slices.SortFunc(u.groups, func(x, y *group) int { return cmp.Compare(x.nodes[len(x.nodes)/2], y.nodes[len(y.nodes)/2]) })
		u.scan = len(u.groups) > 1 || slices.Contains(u.groups[0].reads, u.groups[0])
		units = append(units, u)
	}
	slices.SortFunc(units, func(x, y *unit) int { return x.groups[0].id - y.groups[0].id })
	for _, g := range s.groups {
		for _, read := range g.reads {
			if read.unit != g.unit {
				g.unit.waiting++
				read.unit.users = append(read.unit.users, g.unit)
			}
		}
	}
	return units
}

// order puts the nodes of a unit's groups in their final order, and lists their operands.
func (s *scheduler) order(u *unit) {
	if u.scan {
		s.assignSteps(u)
	}
	for _, g := range u.groups {
		// In a scan, rank holds the step for now.
		byStepAndAnchor := func(x, y Value) int {
			return cmp.Or(cmp.Compare(s.rank[x], s.rank[y]), cmp.Compare(s.nodes[x].anchor, s.nodes[y].anchor), cmp.Compare(y, x))
		}
		if s.classes[g.class].adjoint {
			slices.Reverse(g.nodes) // which leaves little to sort
		}
		slices.SortFunc(g.nodes, byStepAndAnchor)
		if u.scan {
			g.starts = make([]int32, u.steps+1)
			for _, v := range g.nodes {
				g.starts[s.rank[v]+1]++
			}
			for step := range u.steps {
				g.starts[step+1] += g.starts[step]
			}
		}
		s.listOperands(g)
	}
}

// assignSteps gives each node of a scan the earliest step at which its operands are done.
func (s *scheduler) assignSteps(u *unit) {
	var all []Value
	for i, g := range u.groups {
		g.index, all = i, append(all, g.nodes...)
	}
	slices.Sort(all)
	for _, v := range all {
		s.needs(v, func(_ int, operand Value) {
			if read := s.groupOf[operand]; read != nil && read.unit == u {
				step := s.rank[operand]
				if read.index >= s.groupOf[v].index {
					step++
				}
				s.rank[v] = max(s.rank[v], step)
			}
		})
		u.steps = max(u.steps, int(s.rank[v])+1)
	}
}

func (s *scheduler) listOperands(g *group) {
	g.operands = make([][]Value, g.op.Arity())
	for k := range g.operands {
		g.operands[k] = make([]Value, 0, len(g.nodes))
	}
	if g.op.IsSum() {
		g.segments = []int32{0}
	}
	for i, v := range g.nodes {
		s.rank[v] = int32(i)
		s.needs(v, func(k int, operand Value) {
			k = min(k, len(g.operands)-1)
			g.operands[k] = append(g.operands[k], operand)
		})
		if g.op.IsSum() {
			g.segments = append(g.segments, int32(len(g.operands[0])))
		}
	}
}
