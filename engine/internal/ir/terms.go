package ir

import "slices"

// Term is a part of a total, which adds it in through sums and factors.
type Term struct {
	At Position
	// It is number Element, from 1, of the Elements that a line adds up, such as its observations. Both are 0 for any other term.
	Element, Elements int
	shares            []share
}

// share is a value, times the weight that the total gives to via, times a fraction.
type share struct {
	value, via Value
	fraction   float64
}

// Value is what the term adds to the total, given those of [Graph.Evaluate] and [Graph.Weights].
func (t *Term) Value(values, weights []float64) (sum float64) {
	for _, s := range t.shares {
		sum += float64(values[s.value] * weights[s.via] * s.fraction)
	}
	return sum
}

// Weights gives the factor with which total adds in each node, and 0 for those that it doesn't simply add in.
func (g *Graph) Weights(total Value, values []float64) []float64 {
	weights := make([]float64, len(g.nodes))
	weights[g.resolve(total)] = 1
	for v := total; v >= 0; v-- {
		n := &g.nodes[v]
		pass := func(to Value, factor float64) { weights[g.resolve(to)] += float64(weights[v] * factor) }
		switch x, y := n.args[0], n.args[1]; {
		case weights[v] == 0:
		case n.op == Add || n.op.IsSum():
			for _, term := range g.operands(n) {
				pass(term, 1)
			}
		case n.op == Sub:
			pass(x, 1)
			pass(y, -1)
		case n.op == Neg:
			pass(x, -1)
		case n.op == Select && values[x] != 0:
			pass(y, 1)
		case n.op == Select:
			pass(n.args[2], 1)
		case n.op == Mul && g.isFactor(x, y):
			pass(y, values[x])
		case n.op == Mul && g.isFactor(y, x):
			pass(x, values[y])
		}
	}
	return weights
}

// isFactor reports whether x only scales y, as a constant or a factor taken out of a sum does.
func (g *Graph) isFactor(x, y Value) bool {
	return g.nodes[x].op == opConstant || g.nodes[g.resolve(y)].op.IsSum()
}

// Terms lists what could be left out of a total with these weights: first each element of each line's sums, then each node.
func (g *Graph) Terms(weights []float64) []Term {
	type key struct{ line, length int }
	var lines []key
	var nodes []Term
	sums, multiples := map[key][]Value{}, map[key][]Value{}
	outermost := true
	for v := Value(len(g.nodes) - 1); v >= 0; v-- {
		n := &g.nodes[v]
		if weights[v] == 0 || n.op.Arity() == 0 {
			continue
		}
		at := g.classes[n.class].at
		nodes = append(nodes, Term{At: at, shares: []share{{v, v, 1}}})
		switch {
		case outermost && n.op != Select:
			outermost = false // it adds up the statements
		case n.op.IsSum():
			k := key{at.Line, len(g.operands(n))}
			if sums[k] = append(sums[k], v); len(sums[k]) == 1 {
				lines = append(lines, k)
			}
		case n.op == Mul:
			// What all observations have in common is counted once, and multiplied by their number.
			for _, operand := range g.operands(n) {
				if count, constant := g.Constant(operand); constant && count > 1 && count < 1<<31 && count == float64(int(count)) {
					k := key{at.Line, int(count)}
					multiples[k] = append(multiples[k], v)
				}
			}
		}
	}
	var elements []Term
	for _, k := range lines {
		for i := range k.length {
			t := Term{At: g.classes[g.nodes[sums[k][0]].class].at, Element: i + 1, Elements: k.length}
			for _, sum := range sums[k] {
				t.shares = append(t.shares, share{g.operands(&g.nodes[sum])[i], sum, 1})
			}
			for _, product := range multiples[k] {
				t.shares = append(t.shares, share{product, product, 1 / float64(k.length)})
			}
			elements = append(elements, t)
		}
	}
	return slices.Concat(elements, nodes)
}
