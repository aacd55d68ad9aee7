package ir

import (
	"math"
	"slices"
)

// Value is a node of a [Graph], and its id. Operands have lower ids than their
// users, and ids stay the same under every [Variant].
type Value int32

// Position is a place in the model's source, counted from 1.
type Position struct {
	Line, Column int
}

// Graph is a computation on parameters, as scalar operations.
type Graph struct {
	nodes []node
	// lists holds the terms of sums, and the inputs and partials of custom nodes.
	lists      []Value
	classes    []class
	parameters int
}

type node struct {
	op Op
	// literal marks a constant that is written in the model, and is not data.
	literal bool
	// args are the operands. A constant has its bits here, and a parameter its
	// index. A sum has the start and length of its list; a custom node has its
	// value and then those.
	args  [3]Value
	class int32
	// anchor orders a class's nodes, so that adjoints line up with their values.
	anchor Value
}

// class is the nodes that one operation in the model's text has made, over all
// iterations and elements. It becomes one instruction.
type class struct {
	at Position
	// adjoint marks a part of the gradient.
	adjoint bool
}

// Len is the number of nodes.
func (g *Graph) Len() int { return len(g.nodes) }

// Parameters is the number of parameters.
func (g *Graph) Parameters() int { return g.parameters }

// Constant gives the value of v if that doesn't depend on the parameters.
func (g *Graph) Constant(v Value) (float64, bool) {
	n := &g.nodes[v]
	return math.Float64frombits(uint64(uint32(n.args[0])) | uint64(n.args[1])<<32), n.op == opConstant
}

// operands lists what n is computed from.
func (g *Graph) operands(n *node) []Value {
	if n.op.IsSum() {
		return g.lists[n.args[0]:][:n.args[1]]
	}
	return n.args[:n.op.Arity()]
}

// resolve looks through custom nodes, which matter only to the gradient.
func (g *Graph) resolve(v Value) Value {
	for g.nodes[v].op == opCustom {
		v = g.nodes[v].args[0]
	}
	return v
}

// Evaluate computes every node in order. It is slow, and it is the definition
// that programs and backends are held to.
func (g *Graph) Evaluate(parameters []float64, variant Variant) []float64 {
	return g.evaluate(parameters, variant, nil)
}

// Jittered is [Graph.Evaluate] with each rounded result multiplied by 1 + jitter(), to show how much
// rounding can matter; a variant that narrows would round it away.
// Comparisons and floors keep the results that they have in plain, so that no branch changes.
func (g *Graph) Jittered(parameters []float64, variant Variant, plain []float64, jitter func() float64) []float64 {
	return g.evaluate(parameters, variant, func(v int, op Op, x float64) float64 {
		switch op {
		case Less, LessEqual, Equal, Floor:
			return plain[v]
		case Neg, Abs, Select, opParameter, opCustom, opConstant:
			return x
		}
		return x + float64(x*jitter())
	})
}

func (g *Graph) evaluate(parameters []float64, variant Variant, alter func(v int, op Op, x float64) float64) []float64 {
	values := make([]float64, len(g.nodes))
	var operands []float64
	for v := range g.nodes {
		n := g.rewritten(Value(v), variant)
		operands = operands[:0]
		for _, operand := range g.operands(&n) {
			operands = append(operands, values[operand])
		}
		switch {
		case n.op == opConstant:
			values[v], _ = g.Constant(Value(v))
		case n.op == opParameter:
			values[v] = parameters[n.args[0]]
		case n.op == opCustom:
			values[v] = operands[0]
		case n.op.IsSum():
			values[v] = n.op.Total(operands, variant.narrows(n.op))
		default:
			operands = append(operands, 0, 0)
			values[v] = n.op.Apply(operands[0], operands[1], operands[2], variant.narrows(n.op))
		}
		if alter != nil {
			values[v] = alter(v, n.op, values[v])
		}
	}
	return values
}

// Origin follows a value that is not finite back to the operation where that began. The values are those of [Graph.Evaluate].
func (g *Graph) Origin(v Value, values []float64) Position {
	var at Position
	for g.nodes[v].op != opConstant && g.nodes[v].op != opParameter {
		n := &g.nodes[v]
		at = g.classes[n.class].at
		operands := g.operands(n)
		if n.op == Select {
			if operands = operands[1:2]; values[n.args[0]] == 0 {
				operands = n.args[2:]
			}
		}
		i := slices.IndexFunc(operands, func(x Value) bool { return math.IsNaN(values[x]) || math.IsInf(values[x], 0) })
		if i < 0 {
			break
		}
		v = operands[i]
	}
	return at
}
