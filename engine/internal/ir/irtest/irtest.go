// Package irtest builds small models of each shape that a backend has to get
// right, with no Stan front end.
package irtest

import (
	"math"
	"math/rand/v2"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

// Model is a graph whose results are a log density and its gradient.
type Model struct {
	Name    string
	Graph   *ir.Graph
	Results []ir.Value
}

// Variants lists none, each alone, and all at once.
func Variants() []ir.Variant {
	return []ir.Variant{{}, {FMA: true}, {Serial: true}, {F32Log: true}, {F32: true}, {FMA: true, Serial: true, F32Log: true, F32: true}}
}

// Models builds each model on n observations.
func Models(n int) []Model {
	var models []Model
	for _, shape := range []struct {
		name  string
		build func(*tracer, int) ir.Value
	}{{"mixture", mixture}, {"groups", groups}, {"garch", garch}, {"hmm", hmm}, {"branches", branches}, {"feedback", feedback}} {
		t := &tracer{ir.NewBuilder(), rand.New(rand.NewPCG(1, 1))}
		density := shape.build(t, n)
		models = append(models, Model{shape.name, &t.Graph, append([]ir.Value{density}, t.Gradient(density)...)})
	}
	return models
}

// Point is a seeded place to evaluate m at.
func (m Model) Point(seed uint64) []float64 {
	random, point := rand.New(rand.NewPCG(seed, 2)), make([]float64, m.Graph.Parameters())
	for i := range point {
		point[i] = random.Float64() - 0.5
	}
	return point
}

// Same reports equal bits, taking all NaNs as one.
func Same(x, y float64) bool {
	return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
}

type tracer struct {
	*ir.Builder
	random *rand.Rand
}

// each runs body n times at a line of the imagined model.
func (t *tracer) each(line, n int, body func(i int) ir.Value) []ir.Value {
	site, values := t.Site(ir.Root, line, ir.Position{Line: line, Column: 1}), make([]ir.Value, n)
	defer t.Resume(t.Enter(site))
	for i := range values {
		t.Enter(site)
		values[i] = body(i)
	}
	return values
}

func (t *tracer) observation() ir.Value { return t.Data(t.random.Float64()*4 - 2) }
func (t *tracer) positive() ir.Value    { return t.Apply(ir.Exp, t.Parameter()) }

func (t *tracer) normal(y, mu, sigma ir.Value) ir.Value {
	z := t.Mul(t.Sub(y, mu), t.Div(t.Literal(1), sigma))
	return t.Sub(t.Mul(t.Literal(-0.5), t.Mul(z, z)), t.Apply(ir.Log, sigma))
}

func (t *tracer) logSumExp(x, y ir.Value) ir.Value {
	gap := t.Sub(x, y)
	value := t.Add(t.Select(t.Apply(ir.Less, x, y), y, x), t.Apply(ir.Log1p, t.Apply(ir.Exp, t.Neg(t.Apply(ir.Abs, gap)))))
	share := t.Apply(ir.Exp, t.Sub(x, value))
	return t.Custom(value, []ir.Value{x, y}, []ir.Value{share, t.Sub(t.Literal(1), share)})
}

func mixture(t *tracer, n int) ir.Value {
	mu, nu, sigma, tau := t.Parameter(), t.Parameter(), t.positive(), t.positive()
	return t.Sum(t.each(1, n, func(int) ir.Value {
		y := t.observation()
		return t.logSumExp(t.normal(y, mu, sigma), t.normal(y, nu, tau))
	}))
}

// groups gathers with repeated indices, into segments of every length.
func groups(t *tracer, n int) ir.Value {
	const count = 40
	effects, slope, sigma := t.each(1, count, func(int) ir.Value { return t.Parameter() }), t.Parameter(), t.positive()
	prior := t.each(2, count, func(j int) ir.Value { return t.normal(effects[j], t.Literal(0), sigma) })
	return t.Add(t.Sum(prior), t.Sum(t.each(3, n, func(int) ir.Value {
		effect := effects[t.random.IntN(1+t.random.IntN(count))]
		return t.normal(t.observation(), t.Add(effect, t.Mul(slope, t.observation())), t.Literal(1))
	})))
}

func garch(t *tracer, n int) ir.Value {
	mu, base, sigma := t.Parameter(), t.positive(), t.Data(0.5)
	memory := t.Div(t.Literal(1), t.Add(t.Literal(1), t.positive()))
	return t.Sum(t.each(1, n, func(int) ir.Value {
		y := t.observation()
		term, shock := t.normal(y, mu, sigma), t.Sub(y, mu)
		sigma = t.Apply(ir.Sqrt, t.Add(t.Add(base, t.Mul(shock, shock)), t.Mul(memory, t.Mul(sigma, sigma))))
		return term
	}))
}

// hmm is a scan that is two elements wide.
func hmm(t *tracer, n int) ir.Value {
	parameters := func(line, n int) []ir.Value { return t.each(line, n, func(int) ir.Value { return t.Parameter() }) }
	mu, move, forward := parameters(1, 2), parameters(2, 4), []ir.Value{t.Literal(0), t.Literal(-1)}
	for range n {
		y, before := t.observation(), forward
		forward = t.each(3, 2, func(k int) ir.Value {
			return t.Add(t.logSumExp(t.Add(before[0], move[k]), t.Add(before[1], move[2+k])), t.normal(y, mu[k], t.Literal(1)))
		})
	}
	return t.logSumExp(forward[0], forward[1])
}

// branches has NaN in the branch that is not taken, and a parameter that nothing uses.
func branches(t *tracer, n int) ir.Value {
	shift, _ := t.Parameter(), t.Parameter()
	return t.Sum(t.each(1, n, func(int) ir.Value {
		x := t.Add(t.observation(), shift)
		steps := t.Add(t.Apply(ir.Floor, x), t.Apply(ir.Equal, x, shift))
		return t.Select(t.Apply(ir.LessEqual, t.Literal(0), x), t.Apply(ir.Sqrt, t.Apply(ir.Exp, t.Apply(ir.Log, x))), t.Mul(steps, x))
	}))
}

// feedback is a scan whose steps are wide, and have sums in them.
func feedback(t *tracer, n int) ir.Value {
	level, gain := t.Parameter(), t.Parameter()
	for range 5 {
		terms := t.each(1, n, func(int) ir.Value { return t.Apply(ir.Log1p, t.Apply(ir.Exp, t.Mul(level, t.observation()))) })
		level = t.each(2, 1, func(int) ir.Value { return t.Add(gain, t.Div(t.Sum(terms), t.Literal(float64(n)))) })[0]
	}
	return level
}
