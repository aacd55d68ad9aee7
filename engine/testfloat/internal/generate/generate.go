// Package generate makes test vectors for any function and mode. Chance almost
// never finds a tie or a tininess boundary, so it picks the exact result first
// and works back to operands that have it.
package generate

import (
	"iter"
	"math/rand/v2"

	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

const (
	// Telling is how many vectors it takes to have one of every constructed kind.
	Telling = 64
	// Thorough is how many it takes to have every combination of special values too.
	Thorough = 20_000
)

// The stream goes in turns: one vector from each recipe, then some special
// values, then some random ones.
const (
	attempts    = 8       // at a recipe in one turn
	patience    = 16      // turns with nothing new before a recipe is given up
	openingSize = 32      // special or random vectors in a turn, at most
	openingEnd  = 256     // the turn from which random vectors, which are cheap, take over
	laterSize   = 512     // random vectors in a turn from then on
	remembered  = 1 << 15 // vectors that are never repeated: half of all that an f16 has
)

type operands = [3]softfloat.Bits

// Vectors is an endless stream of right vectors, the most telling first. It
// depends only on the spec and the seed.
func Vectors(spec vector.Spec, seed uint64) iter.Seq[vector.Vector] {
	return func(yield func(vector.Vector) bool) {
		g := newGenerator(spec, seed)
		recipes, specials := g.recipes(), g.specials()
		for ; ; g.turn++ {
			g.made = g.made[:0]
			recipes = g.cook(recipes)
			size := min(2*g.turn, openingSize)
			g.addSpecials(&specials, size)
			if g.turn >= openingEnd {
				size = laterSize
			}
			for range size {
				g.add(g.anyOperands())
			}
			for _, v := range g.made {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// First is the first n of [Vectors].
func First(spec vector.Spec, seed uint64, n int) []vector.Vector {
	vectors := make([]vector.Vector, 0, max(n, 0))
	for v := range Vectors(spec, seed) {
		if len(vectors) >= n {
			break
		}
		vectors = append(vectors, v)
	}
	return vectors
}

type generator struct {
	function softfloat.Function
	mode     softfloat.Mode
	eval     softfloat.Evaluator
	in, out  grid
	random   *rand.PCG
	turn     int
	made     []vector.Vector // in this turn
	seen     map[operands]bool
}

func newGenerator(spec vector.Spec, seed uint64) *generator {
	f := spec.Function
	g := &generator{
		function: f, mode: f.Relevant(spec.Mode), eval: f.Bind(spec.Mode),
		in: gridOf(f.Operand), out: gridOf(f.Result),
		random: rand.NewPCG(seed, uint64(f.Op)<<16|uint64(f.Operand)<<8|uint64(f.Result)),
		seen:   map[operands]bool{},
	}
	if f.UsesPrecision() {
		g.out.precision = spec.Mode.Precision.Bits()
	}
	return g
}

// add appends the vector for x, unless the stream has had it already.
func (g *generator) add(x operands) (added bool) {
	clear(x[g.function.Arity():])
	if len(g.seen) < remembered {
		if g.seen[x] {
			return false
		}
		g.seen[x] = true
	}
	result, flags := g.eval(x[0], x[1], x[2])
	g.made = append(g.made, vector.Vector{Operands: x, Result: result, Flags: flags})
	return true
}

// recipe makes vectors of one kind. It may fail by bad luck, or always, if the
// function has no such vectors.
type recipe struct {
	try    func() (operands, bool)
	barren int // turns since it gave anything new
}

// cook takes a vector from each recipe, and returns those still worth asking.
func (g *generator) cook(recipes []recipe) []recipe {
	kept := recipes[:0]
	for _, r := range recipes {
		r.barren++
		for range attempts {
			if x, ok := r.try(); ok && g.add(x) {
				r.barren = 0
				break
			}
		}
		if r.barren < patience {
			kept = append(kept, r)
		}
	}
	return kept
}
