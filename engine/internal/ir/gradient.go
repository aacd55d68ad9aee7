package ir

import (
	"cmp"
	"slices"
)

// Gradient adds the derivative of output by each parameter, in reverse mode.
// What a node's users contribute is added in an order that the graph fixes.
func (b *Builder) Gradient(output Value) []Value {
	const tableBytes = 4 + 1 + 2*12
	b.Growing(tableBytes * int64(b.Len()))
	d := differentiator{Builder: b, latest: make([]int32, b.Len()), masked: make([]bool, b.Len()), contributions: make([]contribution, 1, 2*b.Len())}
	gradient := make([]Value, b.parameters)
	for i := range gradient {
		gradient[i] = b.Literal(0)
	}
	defer b.Resume(b.cursor)
	d.send(output, b.Literal(1))
	for v := output; v >= 0; v-- {
		if d.latest[v] == 0 {
			continue
		}
		b.anchor = v
		if n, adjoint := b.nodes[v], d.adjoint(v); n.op == opParameter {
			gradient[n.args[0]] = adjoint
		} else {
			d.propagate(v, &n, adjoint)
		}
	}
	b.anchor = -1
	return gradient
}

type differentiator struct {
	*Builder
	// latest starts each node's list of contributions, where 0 is the end.
	latest        []int32
	contributions []contribution
	// masked marks the nodes whose adjoint a Select may have set to zero.
	masked []bool
	// sender is the site that contributions now come from, and senderMasked whether they may be masked.
	sender       Site
	senderMasked bool

	received []contribution
	terms    []Value
}

type contribution struct {
	value Value
	from  Site
	next  int32
}

// The keys of the gradient's sites are negative, so they never meet the model's.
func (d *differentiator) enter(parent Site, key int32, at Position) Site {
	s := d.Site(parent, -1-int(key), at)
	d.Enter(s)
	return s
}

func (d *differentiator) send(to, value Value) {
	if !d.varies(to) {
		return
	}
	d.contributions = append(d.contributions, contribution{value, d.sender, d.latest[to]})
	d.latest[to] = int32(len(d.contributions) - 1)
	d.masked[to] = d.masked[to] || d.senderMasked
}

// adjoint adds up what v has received: one sum for each site that sent any,
// which is the segmented sum of a gather, and then those sums in turn.
func (d *differentiator) adjoint(v Value) Value {
	d.received = d.received[:0]
	for i := d.latest[v]; i != 0; i = d.contributions[i].next {
		d.received = append(d.received, d.contributions[i])
	}
	if len(d.received) == 1 {
		return d.received[0].value
	}
	slices.SortStableFunc(d.received, func(x, y contribution) int { return cmp.Compare(x.from, y.from) })
	// The receiver's class is part of the site, since joining unrelated receivers could make a false scan.
	key := d.nodes[v].class + 1
	if d.nodes[v].op == opParameter {
		key = 0
	}
	total := d.Literal(0)
	for rest := d.received; len(rest) > 0; {
		from := rest[0].from
		for d.terms = d.terms[:0]; len(rest) > 0 && rest[0].from == from; rest = rest[1:] {
			d.terms = append(d.terms, rest[0].value)
		}
		d.enter(from, key, d.sites[from].at)
		total = d.Add(total, d.Sum(d.terms))
	}
	return total
}

// propagate sends n's adjoint on to its operands.
func (d *differentiator) propagate(v Value, n *node, adjoint Value) {
	at := d.classes[n.class].at
	own := d.enter(Root, n.class, at)
	d.senderMasked = d.masked[v] || n.op == Select
	if n.op.IsSum() {
		d.sender = own
		for _, term := range slices.Backward(d.operands(n)) {
			d.send(term, adjoint)
		}
		return
	}
	operands := n.args[:n.op.Arity()]
	stride := 1
	if n.op == opCustom {
		operands, stride = d.lists[n.args[1]:][:n.args[2]], 2
	}
	for i := len(operands) - stride; i >= 0; i -= stride {
		if !d.varies(operands[i]) {
			continue
		}
		// Each of a few operands has its own site, and the many of a reduction share one.
		const few = 8
		key := i
		if len(operands) > few*stride {
			key = 0
		}
		d.sender = d.Site(own, key, at)
		d.Enter(d.sender)
		if n.op == opCustom {
			d.send(operands[i], d.guarded(v, adjoint, d.Mul(adjoint, operands[i+1])))
		} else if part, flows := d.part(v, n, i, adjoint); flows {
			d.send(operands[i], part)
		}
	}
}

// part is what operand i of n gets of its adjoint.
func (d *differentiator) part(v Value, n *node, i int, adjoint Value) (part Value, flows bool) {
	x, y := n.args[0], n.args[1]
	zero := d.Literal(0)
	switch n.op {
	case Add:
		return adjoint, true
	case Sub, Neg:
		if n.op == Sub && i == 0 {
			return adjoint, true
		}
		return d.Neg(adjoint), true
	case Select:
		if i == 1 {
			return d.Select(x, adjoint, zero), true
		}
		return d.Select(x, zero, adjoint), i == 2
	case Abs:
		part = d.Mul(adjoint, d.Sub(d.Apply(Less, zero, x), d.Apply(Less, x, zero)))
	case Mul:
		part = d.Mul(adjoint, n.args[1-i])
	case Div:
		if part = d.Div(adjoint, y); i == 1 {
			part = d.Neg(d.Mul(part, v))
		}
	case Sqrt:
		// As in Stan, nothing flows at 0, so that a zero in the data gives no ∞ × 0.
		// The guard doesn't depend on the adjoint, and so stays out of a scan.
		part = d.Mul(adjoint, d.Select(v, d.Div(d.Literal(0.5), v), zero))
	case Exp:
		part = d.Mul(adjoint, v)
	case Log:
		part = d.Div(adjoint, x)
	case Log1p:
		part = d.Div(adjoint, d.Add(x, d.Literal(1)))
	default:
		return 0, false
	}
	return d.guarded(v, adjoint, part), true
}

// guarded keeps the zero adjoint of a branch not taken from becoming 0 × NaN.
func (d *differentiator) guarded(v, adjoint, part Value) Value {
	if !d.masked[v] {
		return part
	}
	return d.Select(adjoint, part, d.Literal(0))
}
