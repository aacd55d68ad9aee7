package ir

import (
	"math"
	"slices"
)

// Site is a place where operations are made: an expression in the model's text,
// under the calls and unrolled iterations that lead to it. The n-th operation
// after each [Builder.Enter] of one site joins the same instruction. So sites
// bear on speed and on the program's size, and never on a result.
type Site int32

// Root is the site that a builder starts in.
const Root Site = 0

type site struct {
	at      Position
	adjoint bool
	// classes holds each operation's class, by its ordinal since Enter.
	classes []int32
}

type siteKey struct {
	parent Site
	key    int
}

// Cursor is a site and how many operations have been made in it.
type Cursor struct {
	site    Site
	ordinal int
}

// Builder makes a graph. It folds operations on constants, and makes an
// operation on the same nodes only once, which hoists what a loop doesn't change.
type Builder struct {
	Graph
	// Growing is called now and then, and before the builder takes so many bytes at once. It may panic to stop the work.
	Growing func(bytes int64)

	sites    []site
	siteOf   map[siteKey]Site
	cursor   Cursor
	literals map[uint64]Value
	known    nodeSet
	// anchor is that of new nodes, or -1 for their own id.
	anchor Value
}

// NewBuilder starts an empty graph.
func NewBuilder() *Builder {
	return &Builder{Growing: func(int64) {}, sites: make([]site, 1), siteOf: map[siteKey]Site{}, literals: map[uint64]Value{}, anchor: -1}
}

// Site finds or makes the child of parent with the given key, which is not negative.
func (b *Builder) Site(parent Site, key int, at Position) Site {
	child, found := b.siteOf[siteKey{parent, key}]
	if !found {
		child = Site(len(b.sites))
		b.siteOf[siteKey{parent, key}] = child
		b.sites = append(b.sites, site{at: at, adjoint: b.anchor >= 0})
	}
	return child
}

// Enter starts a run of operations at a site: once for each element or
// iteration. It returns where the builder was, for [Builder.Resume].
func (b *Builder) Enter(s Site) Cursor {
	was := b.cursor
	b.cursor = Cursor{site: s}
	return was
}

// Resume goes on from where Enter was called.
func (b *Builder) Resume(c Cursor) { b.cursor = c }

// nextClass counts one operation, whether or not it comes to make a node.
func (b *Builder) nextClass() int32 {
	s := &b.sites[b.cursor.site]
	if b.cursor.ordinal == len(s.classes) {
		s.classes = append(s.classes, int32(len(b.classes)))
		b.classes = append(b.classes, class{s.at, s.adjoint})
	}
	b.cursor.ordinal++
	return s.classes[b.cursor.ordinal-1]
}

func (b *Builder) push(n node) Value {
	v := Value(len(b.nodes))
	if n.anchor = b.anchor; n.anchor < 0 {
		n.anchor = v
	}
	// The set of known nodes doubles at about the same time as their list.
	const nodeBytes, period = 24 + 4, 1 << 14
	if len(b.nodes) == cap(b.nodes) {
		b.Growing(2 * nodeBytes * int64(len(b.nodes)))
		b.nodes = append(make([]node, 0, 2*len(b.nodes)), b.nodes...)
	} else if v%period == 0 {
		b.Growing(0)
	}
	b.nodes = append(b.nodes, n)
	return v
}

// Parameter adds the next parameter.
func (b *Builder) Parameter() Value {
	b.parameters++
	return b.push(node{op: opParameter, args: [3]Value{Value(b.parameters - 1)}})
}

// Data adds an element of data. Equal elements stay apart, and nothing is
// simplified by their values, so that a vector of them stays one regular map.
func (b *Builder) Data(x float64) Value {
	bits := math.Float64bits(x)
	return b.push(node{op: opConstant, args: [3]Value{Value(bits), Value(bits >> 32)}})
}

// Literal is a constant of the model's text, or of a formula.
func (b *Builder) Literal(x float64) Value {
	v, found := b.literals[math.Float64bits(x)]
	if !found {
		v = b.Data(x)
		b.nodes[v].literal, b.literals[math.Float64bits(x)] = true, v
	}
	return v
}

func (b *Builder) isLiteral(v Value, x float64) bool {
	value, _ := b.Constant(v)
	return b.nodes[v].literal && value == x
}

// Apply adds an operation from Add to Select, on as many operands as it takes.
func (b *Builder) Apply(op Op, operands ...Value) Value {
	n := node{op: op, class: b.nextClass()}
	copy(n.args[:], operands)
	if v, simple := b.simplify(op, n.args); simple {
		return v
	}
	var x [3]float64
	constant, literal := true, true
	for i, operand := range operands {
		value, known := b.Constant(operand)
		x[i], constant, literal = value, constant && known, literal && b.nodes[operand].literal
	}
	if literal {
		return b.Literal(op.Apply(x[0], x[1], x[2], false))
	}
	slot := b.known.find(op, n.args)
	switch {
	case slot.taken:
	case constant:
		slot.fill(b.Data(op.Apply(x[0], x[1], x[2], false)))
	default:
		slot.fill(b.push(n))
	}
	return slot.value
}

// simplify drops what a literal makes pointless. Only the sign of a zero can tell.
func (b *Builder) simplify(op Op, args [3]Value) (Value, bool) {
	x, y := args[0], args[1]
	switch {
	case (op == Add || op == Sub) && b.isLiteral(y, 0), (op == Mul || op == Div) && b.isLiteral(y, 1):
		return x, true
	case op == Add && b.isLiteral(x, 0), op == Mul && b.isLiteral(x, 1):
		return y, true
	case op == Neg && b.nodes[x].op == Neg:
		return b.nodes[x].args[0], true
	case op == Select:
		if condition, known := b.Constant(x); known || y == args[2] {
			if known && condition == 0 {
				return args[2], true
			}
			return y, true
		}
	}
	return 0, false
}

// Add is x + y.
func (b *Builder) Add(x, y Value) Value { return b.Apply(Add, x, y) }

// Sub is x − y.
func (b *Builder) Sub(x, y Value) Value { return b.Apply(Sub, x, y) }

// Mul is x × y.
func (b *Builder) Mul(x, y Value) Value { return b.Apply(Mul, x, y) }

// Div is x / y.
func (b *Builder) Div(x, y Value) Value { return b.Apply(Div, x, y) }

// Neg is −x.
func (b *Builder) Neg(x Value) Value { return b.Apply(Neg, x) }

// Select is no if condition is 0, and otherwise yes. The other has no part in
// the gradient, even where it is NaN.
func (b *Builder) Select(condition, yes, no Value) Value { return b.Apply(Select, condition, yes, no) }

// Sum adds terms in the order that their count fixes. It is fastest where all come from one site.
func (b *Builder) Sum(terms []Value) Value {
	if len(terms) == 2 {
		return b.Add(terms[0], terms[1])
	}
	n := node{op: SerialSum, class: b.nextClass(), args: [3]Value{Value(len(b.lists)), Value(len(terms))}}
	switch {
	case len(terms) == 0:
		return b.Literal(0)
	case len(terms) == 1:
		return terms[0]
	case len(terms) > Lanes:
		n.op = LaneSum
	}
	if !slices.ContainsFunc(terms, b.varies) {
		values := make([]float64, len(terms))
		for i, term := range terms {
			values[i], _ = b.Constant(term)
		}
		return b.Data(n.op.Total(values, false))
	}
	b.lists = append(b.lists, terms...)
	return b.push(n)
}

func (b *Builder) varies(v Value) bool { return b.nodes[v].op != opConstant }

// Custom is value, with partials[i] as its derivative by inputs[i] in place of
// the one that its operations would give. With no inputs, it stops the gradient.
// Partials that no gradient needs cost nothing in a program.
func (b *Builder) Custom(value Value, inputs, partials []Value) Value {
	n := node{op: opCustom, class: b.nextClass(), args: [3]Value{value, Value(len(b.lists))}}
	if !b.varies(value) {
		return value
	}
	for i, input := range inputs {
		if b.varies(input) {
			b.lists = append(b.lists, input, partials[i])
			n.args[2] += 2
		}
	}
	// A repeat of the same call has had its value and partials hoisted already.
	slot := b.known.find(opCustom, [3]Value{value})
	if slot.taken {
		if was := b.nodes[slot.value].args; slices.Equal(b.lists[was[1]:][:was[2]], b.lists[n.args[1]:]) {
			b.lists = b.lists[:n.args[1]]
			return slot.value
		}
		return b.push(n)
	}
	slot.fill(b.push(n))
	return slot.value
}
