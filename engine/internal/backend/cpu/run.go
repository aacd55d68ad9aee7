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
	// firstUse starts a list through arranger.uses, which 0 ends.
	firstUse int32
}

type addresses = [isa.Width]uint32

func (n *node) args() []value { return n.operands[:n.op.Arity()] }

// writer orders runs of nodes, and writes their code.
type writer struct {
	image
	// chunks each end in a Stop. Between them the Go runtime can preempt.
	chunks [][]uint32
	code   []uint32

	nodes []node
	// size is isa.Block or 0, for the current run.
	size     isa.Opcode
	arranger arranger
	spare    []value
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
	joinProducts(w.nodes)
	order := w.arranger.arrange(w.nodes, w.size == 0)
	var held value
	var before bundle
	for at, b := range order {
		var next *node
		if at+1 < len(order) && order[at+1].alone() {
			next = &w.nodes[order[at+1][0]]
		}
		if b.alone() {
			held = w.write(int(b[0]), held, next)
		} else {
			held = 0
			w.writeBundle(b, before)
		}
		before = b
	}
	w.nodes = w.nodes[:0]
	if len(w.code) >= chunkWords {
		w.endChunk()
	}
}

// joinProducts makes one instruction of each addition and a product that only it uses.
func joinProducts(nodes []node) {
	for i := range nodes {
		for _, v := range nodes[i].args() {
			if v.isNode() {
				nodes[v.index()].uses++
			}
		}
	}
	for i := range nodes {
		n := &nodes[i]
		for k := 1; k >= 0 && n.op == isa.Add; k-- {
			if v := n.operands[k]; v.isNode() {
				if p := &nodes[v.index()]; p.op == isa.Mul && p.uses == 1 && p.home == nowhere {
					n.op, n.operands = isa.MulAdd, [3]value{p.operands[0], p.operands[1], n.operands[1-k]}
				}
			}
		}
	}
	// The arranger counts them afresh.
	for i := range nodes {
		nodes[i].uses = 0
	}
}

func (w *writer) endChunk() {
	w.chunks, w.code = append(w.chunks, slices.Clone(append(w.code, uint32(isa.Stop)))), w.code[:0]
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
	passedOn := n.uses == 1 && n.home == nowhere && next != nil && w.form(next, nodeValue(i)).Held() >= 0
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
		w.code = append(w.code, uint32(w.house(n)))
	}
	if c.Clobbers() {
		return 0
	}
	return nodeValue(i)
}

// writeBundle takes its operands from the accumulator if the bundle before has left them there.
func (w *writer) writeBundle(b, before bundle) {
	c, held := w.nodes[b[0]].op.Opcode()|isa.Bundled|isa.Stores, !before.alone()
	var from [isa.BundleSize]uint32
	for lane, i := range b {
		operand := w.nodes[i].operands[0]
		if held = held && operand == nodeValue(int(before[lane])); lane > 0 && i == b[lane-1] {
			from[lane] = from[lane-1]
		} else {
			from[lane] = uint32(w.consume(operand))
		}
	}
	if held {
		w.code = append(w.code, uint32(c.Holding(0)))
	} else {
		w.code = append(append(w.code, uint32(c)), from[:]...)
	}
	for _, i := range b {
		w.code = append(w.code, uint32(w.house(&w.nodes[i])))
	}
}

// house is n's home, which it lends if there is none.
func (w *writer) house(n *node) value {
	if n.home == nowhere {
		n.home, n.lent = w.lend(), true
	}
	return n.home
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
