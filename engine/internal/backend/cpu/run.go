package cpu

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/backend/cpu/isa"
)

// value is an address in the machine's memory or, if negative, a node of the current run.
type value int32

func nodeValue(index int) value { return ^value(index) }
func (v value) isNode() bool    { return v < 0 }
func (v value) index() int      { return int(^v) }

// nowhere is the home of a node that nothing reads after its run.
const nowhere = -1

// node is an instruction to be. The nodes of a run are all scalars or all
// blocks, and may go in any order that has each after its operands.
type node struct {
	op       isa.Op
	operands [3]value
	// addresses are what a Gather reads.
	addresses *addresses
	// home is where the result is stored. The writer lends one to a node that needs it.
	home value
	lent bool
	// uses counts the operands that have yet to read the result, and waits the node's own that are not ready.
	uses, waits int32
	// firstUse starts a list through writer.uses, which 0 ends.
	firstUse int32
	done     bool
}

type addresses = [isa.Width]uint32

func (n *node) args() []value { return n.operands[:n.op.Arity()] }

type use struct {
	user, next int32
}

// writer orders runs of nodes, and writes their code.
type writer struct {
	image
	// chunks each end in a Stop. Between them the Go runtime can preempt.
	chunks [][]uint32
	code   []uint32

	nodes []node
	// size is isa.Block or 0, for the current run.
	size  isa.Opcode
	uses  []use
	order []int32
	spare []value
}

const chunkWords = 1 << 18

func (w *writer) add(op isa.Op, operands ...value) value {
	n := node{op: op, home: nowhere}
	copy(n.operands[:], operands)
	w.nodes = append(w.nodes, n)
	return nodeValue(len(w.nodes) - 1)
}

// storeAt gives v a home.
func (w *writer) storeAt(v, home value) {
	if !v.isNode() || w.nodes[v.index()].home != nowhere {
		v = w.add(isa.Move, v)
	}
	w.nodes[v.index()].home = home
}

// writeRun ends the current run.
func (w *writer) writeRun() {
	w.link()
	w.arrange()
	held := value(0)
	for at, i := range w.order {
		var next *node
		if at+1 < len(w.order) {
			next = &w.nodes[w.order[at+1]]
		}
		held = w.write(int(i), held, next)
	}
	w.nodes = w.nodes[:0]
	if len(w.code) >= chunkWords {
		w.endChunk()
	}
}

func (w *writer) endChunk() {
	w.chunks, w.code = append(w.chunks, slices.Clone(append(w.code, uint32(isa.Stop)))), w.code[:0]
}

// link lists each node's users, the earliest first, and drops the nodes that have none.
func (w *writer) link() {
	w.uses = append(w.uses[:0], use{})
	for i := len(w.nodes) - 1; i >= 0; i-- {
		n := &w.nodes[i]
		if n.done = n.uses == 0 && n.home == nowhere; n.done {
			continue
		}
		for _, v := range n.args() {
			if v.isNode() {
				operand := &w.nodes[v.index()]
				w.uses = append(w.uses, use{int32(i), operand.firstUse})
				operand.firstUse = int32(len(w.uses) - 1)
				operand.uses++
				n.waits++
			}
		}
	}
}

// arrange follows each node with a user that it has made ready, where there is
// one, so that results pass in the accumulator rather than through memory.
func (w *writer) arrange() {
	w.order = w.order[:0]
	for first := range w.nodes {
		for i := int32(first); i >= 0 && !w.nodes[i].done; {
			n := &w.nodes[i]
			n.done, w.order, i = true, append(w.order, i), -1
			for u := w.uses[n.firstUse]; u != (use{}); u = w.uses[u.next] {
				if w.nodes[u.user].waits--; w.nodes[u.user].waits == 0 && i < 0 {
					i = u.user
				}
			}
		}
	}
}

// form is n's opcode when held is in the accumulator. It may swap n's operands.
func (w *writer) form(n *node, held value) isa.Opcode {
	plain := n.op.Opcode() | w.size | isa.Stores
	if !held.isNode() {
		return plain
	}
	if n.op.Commutes() && n.operands[1] == held {
		n.operands[0], n.operands[1] = held, n.operands[0]
	}
	if c := plain.Holding(slices.Index(n.args(), held)); c.Exists() {
		return c
	}
	return plain
}

// write adds node i to the code, and returns what is then in the accumulator.
func (w *writer) write(i int, held value, next *node) value {
	n := &w.nodes[i]
	c := w.form(n, held)
	passedOn := n.uses == 1 && n.home == nowhere && w.form(next, nodeValue(i)).Held() >= 0
	if passedOn && (c &^ isa.Stores).Exists() {
		c &^= isa.Stores
	}
	w.code = append(w.code, uint32(c))
	for k, v := range n.args() {
		if address := w.consume(v); k != c.Held() {
			w.code = append(w.code, uint32(address))
		}
	}
	if n.op == isa.Gather {
		w.code = append(w.code, n.addresses[:]...)
	}
	if c.Has(isa.Stores) {
		if n.home == nowhere {
			n.home, n.lent = w.lend(), true
		}
		w.code = append(w.code, uint32(n.home))
	}
	if c.Clobbers() {
		return 0
	}
	return nodeValue(i)
}

// consume counts one use of v, and returns its address.
func (w *writer) consume(v value) value {
	if !v.isNode() {
		return v
	}
	n := &w.nodes[v.index()]
	if n.uses--; n.uses == 0 && n.lent {
		w.spare = append(w.spare, n.home)
	}
	return n.home
}

// lend takes the block that was given back last, which is the likeliest to be in the cache.
func (w *writer) lend() value {
	if len(w.spare) == 0 {
		return w.reserveBlocks(isa.Width)
	}
	home := w.spare[len(w.spare)-1]
	w.spare = w.spare[:len(w.spare)-1]
	return home
}
