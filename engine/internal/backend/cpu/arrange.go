package cpu

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/backend/cpu/isa"
)

// bundle is the nodes of one instruction. Its last node fills the places that are left.
type bundle [isa.BundleSize]int32

func (b bundle) alone() bool { return b[0] == b[1] }

type use struct {
	user, next int32
}

// arranger orders the nodes of a run. It keeps its buffers from one run to the next.
type arranger struct {
	nodes []node
	uses  []use
	order []bundle
	// ready is a stack of the nodes whose operands are done, and delayed a queue of the elementary ones.
	ready, delayed []int32
	bundling       bool
}

// arrange follows each node with a user that it has made ready, where there is
// one, so that results pass in the accumulator rather than through memory.
// With bundling, the elementary functions wait for company until nothing else
// is ready, since several take little longer than one.
func (a *arranger) arrange(nodes []node, bundling bool) []bundle {
	a.nodes, a.order, a.bundling = nodes, a.order[:0], bundling
	a.link()
	for len(a.ready)+len(a.delayed) > 0 {
		if len(a.ready) == 0 {
			a.takeBundle()
			continue
		}
		i := a.ready[len(a.ready)-1]
		a.ready, a.order = a.ready[:len(a.ready)-1], append(a.order, bundle{i, i, i, i})
		a.release(i)
	}
	return a.order
}

// link lists each node's users, the earliest first, and leaves out the nodes that have none.
func (a *arranger) link() {
	a.uses = append(a.uses[:0], use{})
	for i := int32(len(a.nodes) - 1); i >= 0; i-- {
		n := &a.nodes[i]
		if n.uses == 0 && n.home == nowhere {
			continue
		}
		for _, v := range n.args() {
			if v.isNode() {
				operand := &a.nodes[v.index()]
				a.uses = append(a.uses, use{i, operand.firstUse})
				operand.firstUse = int32(len(a.uses) - 1)
				operand.uses++
				n.waits++
			}
		}
		if n.waits == 0 {
			a.offer(i)
		}
	}
	slices.Reverse(a.delayed)
}

func (a *arranger) offer(i int32) {
	if a.bundling && a.nodes[i].op.IsElementary() {
		a.delayed = append(a.delayed, i)
	} else {
		a.ready = append(a.ready, i)
	}
}

// release offers the users that waited only for node i, with the earliest on top.
func (a *arranger) release(i int32) {
	before := len(a.ready)
	for u := a.uses[a.nodes[i].firstUse]; u != (use{}); u = a.uses[u.next] {
		if a.nodes[u.user].waits--; a.nodes[u.user].waits == 0 {
			a.offer(u.user)
		}
	}
	slices.Reverse(a.ready[before:])
}

// takeBundle takes the node that has waited longest, and others of its operation from not far behind it.
func (a *arranger) takeBundle() {
	const reach = 32
	var b bundle
	near, op, count := a.delayed[:min(reach, len(a.delayed))], a.nodes[a.delayed[0]].op, 0
	for at, i := range near {
		if a.nodes[i].op == op && count < len(b) {
			// Those that are passed over move up, in order.
			copy(near[count+1:], near[count:at])
			b[count], count = i, count+1
		}
	}
	for lane := count; lane < len(b); lane++ {
		b[lane] = b[count-1]
	}
	a.delayed, a.order = a.delayed[count:], append(a.order, b)
	for _, i := range b[:count] {
		a.release(i)
	}
}
