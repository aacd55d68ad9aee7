package trace

import (
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/special"
)

type total struct {
	terms []ir.Value
	value ir.Value
}

// Total adds terms. A few become additions, which are maps inside a loop.
func (t *Tracer) Total(terms []ir.Value) ir.Value {
	t.Spend(t.at, len(terms))
	if len(terms) <= short {
		sum := t.Literal(0)
		for _, term := range terms {
			sum = t.Add(sum, term)
		}
		return sum
	}
	const prime = 0x100000001b3
	hash, same := uint64(len(terms)), true
	for _, term := range terms {
		hash, same = (hash^uint64(term))*prime, same && term == terms[0]
	}
	return t.Each(1, func(int) ir.Value {
		if same {
			return t.Scale(float64(len(terms)), terms[0])
		}
		// The builder hoists every operation out of a loop but a sum.
		if known := t.totals[hash]; !slices.Equal(known.terms, terms) {
			t.stored += len(terms)
			t.totals[hash] = total{slices.Clone(terms), t.Sum(terms)}
		}
		return t.totals[hash].value
	})[0]
}

// Series adds the terms that a function makes. Where that is done many times
// over, as for the rows of a narrow matrix, each term gets its own instructions.
func (t *Tracer) Series(count int, term func(i int) ir.Value) ir.Value {
	const narrow = 256
	if count > short && (!t.Scope.repeated || count*t.Scope.copies > narrow) {
		return t.Total(t.Each(count, term))
	}
	t.Spend(t.at, 2*count)
	sum := t.Literal(0)
	for i := range count {
		sum = t.Add(sum, term(i))
	}
	return sum
}

// Fold combines cells with an associative function. Many go as a tree, whose levels are maps.
func (t *Tracer) Fold(cells []ir.Value, empty float64, combine func(x, y ir.Value) ir.Value) ir.Value {
	if len(cells) == 0 {
		return t.Literal(empty)
	}
	for len(cells) > short {
		level, half := cells, len(cells)/2
		cells = append(t.Each(half, func(i int) ir.Value { return combine(level[i], level[half+i]) }), level[2*half:]...)
	}
	result := cells[0]
	for _, cell := range cells[1:] {
		result = combine(result, cell)
	}
	return result
}

// Exponentials gives e^(x − shift) for each cell, their sum, and the shift that keeps them from overflowing.
func (t *Tracer) Exponentials(cells []ir.Value) (powers []ir.Value, sum, shift ir.Value) {
	largest := t.Fold(cells, 0, t.Larger)
	// No result depends on the shift, so the gradient can leave it out.
	shift = t.Custom(t.Select(t.Less(t.Abs(largest), t.Literal(infinity)), largest, t.Literal(0)), nil, nil)
	powers = t.Map(cells, func(x ir.Value) ir.Value { return t.Exp(t.Sub(x, shift)) })
	return powers, t.Total(powers), shift
}

// Softmax is e^x over the sum of them.
func (t *Tracer) Softmax(cells []ir.Value) []ir.Value {
	powers, sum, _ := t.Exponentials(cells)
	return t.Map(powers, func(power ir.Value) ir.Value { return t.Div(power, sum) })
}

// LogSumExpOf is the logarithm of the sum of e^x. Terms of −∞ get no gradient.
func (t *Tracer) LogSumExpOf(cells []ir.Value) ir.Value {
	switch len(cells) {
	case 0:
		return t.Literal(-infinity)
	case 1:
		return cells[0]
	case 2:
		return t.LogSumExp(cells[0], cells[1])
	}
	powers, sum, shift := t.Exponentials(cells)
	value, scale := t.Add(shift, t.Log(sum)), t.Select(sum, t.Inv(sum), t.Literal(0))
	t.stored += len(cells)
	return t.Custom(value, cells, t.Map(powers, func(power ir.Value) ir.Value { return t.Mul(power, scale) }))
}

// Costly is a function of one value that takes many operations. Its address is its identity.
type Costly struct {
	Build func(special.Math, ir.Value) ir.Value
}

type call struct {
	f *Costly
	x ir.Value
}

type constantCall struct {
	f    *Costly
	bits uint64
}

// Once traces a costly function only once for each operand, and for each value of data.
func (t *Tracer) Once(f *Costly, x ir.Value) ir.Value {
	// With a site of its own, what is left out can't shift the instructions of later operations.
	return t.Each(1, func(int) ir.Value {
		result, found := t.results[call{f, x}]
		if !found {
			result = t.compute(f, x)
			t.results[call{f, x}] = result
		}
		return result
	})[0]
}

func (t *Tracer) compute(f *Costly, x ir.Value) ir.Value {
	value, constant := t.Constant(x)
	if !constant {
		return f.Build(t.Math, x)
	}
	key := constantCall{f, math.Float64bits(value)}
	if _, found := t.folded[key]; !found {
		t.folded[key], _ = t.Constant(f.Build(t.Math, x))
	}
	return t.Data(t.folded[key])
}
