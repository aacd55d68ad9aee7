package irtest

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

// Awkward lists the numbers at which operations go wrong.
func Awkward() []float64 {
	return []float64{
		0, math.Copysign(0, -1), 1, -1, 0.5, -2.5, 5e-324, -1e-310, 1e-40, 1e39, 709.9, -745, -720, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN(),
	}
}

// Tangle is a random model, with other values that it computes and points to try.
func Tangle(seed uint64) (m Model, others []ir.Value, points [][]float64) {
	g := &tangle{Builder: ir.NewBuilder(), Rand: rand.New(rand.NewPCG(seed, 3)), vectors: make([][]ir.Value, 2)}
	lengths, awkward := []int{1 + g.IntN(10), 1 + g.IntN(130), 30 + g.IntN(70)}, Awkward()
	points = make([][]float64, 3)
	for i := range lengths[1] {
		g.vectors[0], g.vectors[1] = append(g.vectors[0], g.Parameter()), append(g.vectors[1], g.Data(g.Float64()))
		points[0], points[1], points[2] = append(points[0], g.Float64()), append(points[1], awkward[i%len(awkward)]), append(points[2], g.Float64()-0.2)
	}
	for line := range 5 {
		others = append(others, g.loop(line, lengths[g.IntN(len(lengths))])...)
	}
	density := others[len(others)-1]
	return Model{fmt.Sprint("tangle ", seed), &g.Graph, append([]ir.Value{density}, g.Gradient(density)...)}, others[:len(others)-1], points
}

// tangle builds loops that read one another in every way: in place, shifted,
// reversed, at random, in sums, and from their own earlier iterations.
type tangle struct {
	*ir.Builder
	*rand.Rand
	vectors [][]ir.Value
}

// source picks a vector and a way to index it. The last vector is the one being made.
func (g *tangle) source() func(i int) ir.Value {
	which, way, shift := g.IntN(len(g.vectors)), g.IntN(8), 1+g.IntN(40)
	return func(i int) ir.Value {
		v := g.vectors[which]
		if which == len(g.vectors)-1 {
			if i < shift {
				return g.Data(g.Float64())
			}
			return v[i-shift]
		}
		return v[[]int{i + shift, len(v) - 1 - i%len(v), 2 * i, shift, g.IntN(len(v)), i, i, i}[way]%len(v)]
	}
}

func (g *tangle) expression(depth int) func(i int) ir.Value {
	if depth == 0 {
		return g.source()
	}
	x, y, z := g.expression(depth-1), g.expression(g.IntN(depth)), g.source()
	kind, op, fewest, spread := g.IntN(8), ir.Op(g.IntN(int(ir.Select)+1)), 1+g.IntN(40), 1+g.IntN(2)*g.IntN(20)
	return func(i int) ir.Value {
		a, b := x(i), y(i)
		switch kind {
		case 0:
			terms := []ir.Value{a}
			for k := range fewest + g.IntN(spread) {
				terms = append(terms, z(max(0, i-k)))
			}
			return g.Sum(terms)
		case 1:
			return g.Select(g.Apply(ir.Less, a, b), a, b)
		case 2:
			return g.Select(g.Apply(ir.Less, a, b), b, a)
		case 3:
			return g.Add(g.Mul(a, a), b)
		}
		return g.Apply(op, []ir.Value{a, b, z(i)}[:op.Arity()]...)
	}
}

// loop adds a vector, and returns the results that it gives.
func (g *tangle) loop(line, length int) (results []ir.Value) {
	g.vectors = append(g.vectors, nil)
	made, site, body := &g.vectors[len(g.vectors)-1], g.Site(ir.Root, line, ir.Position{Line: line}), g.expression(1+g.IntN(3))
	for i := range length {
		g.Enter(site)
		*made = append(*made, body(i))
	}
	if g.IntN(3) == 0 {
		results = *made
	}
	g.Enter(g.Site(site, 0, ir.Position{}))
	return append(results[:len(results):len(results)], g.Sum(*made))
}
