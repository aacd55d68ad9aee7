package library

import (
	"cmp"
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

type reducer func(t *tracer, cells []ir.Value) ir.Value

func reduced(f reducer) Run {
	return func(t *tracer, x []tensor) tensor {
		t.Spend(t.Position(), len(x[0].Cells))
		return t.Scalar(f(t, x[0].Cells))
	}
}

func nonEmpty(name string, f reducer) reducer {
	return func(t *tracer, cells []ir.Value) ir.Value {
		if len(cells) == 0 {
			t.Fail("%s needs at least one element", name)
		}
		return f(t, cells)
	}
}

func folded(empty float64, f binary) reducer {
	return func(t *tracer, cells []ir.Value) ir.Value {
		return t.Fold(cells, empty, func(x, y ir.Value) ir.Value { return f(t, x, y) })
	}
}

// transformed is a function from a vector to one of the same size.
func transformed(f func(t *tracer, cells []ir.Value) []ir.Value) Run {
	return func(t *tracer, x []tensor) tensor { return tensor{Shape: x[0].Shape, Cells: f(t, x[0].Cells)} }
}

func reductions(all table) {
	const container = "Rvwm:r"
	all.add("sum", takes(reduced(func(t *tracer, cells []ir.Value) ir.Value {
		return whole((*tracer).Add)(t, t.Total(cells), t.Literal(0))
	}), "I:i"))
	all.add("prod", takes(reduced(folded(1, whole((*tracer).Mul))), "I:i"))
	for name, f := range map[string]binary{"min": (*tracer).Smaller, "max": (*tracer).Larger} {
		all.add(name, takes(zipped(name, f), "i i:i", "r r:r"), takes(reduced(nonEmpty(name, folded(0, f))), "I:i"))
	}
	for name, f := range map[string]reducer{
		"sum": (*tracer).Total, "prod": folded(1, (*tracer).Mul), "log_sum_exp": (*tracer).LogSumExpOf,
		"min": folded(math.Inf(1), (*tracer).Smaller), "max": folded(math.Inf(-1), (*tracer).Larger),
		"mean": nonEmpty("mean", mean), "variance": nonEmpty("variance", variance), "dot_self": sumOfSquares,
		"sd":    nonEmpty("sd", func(t *tracer, cells []ir.Value) ir.Value { return t.Sqrt(variance(t, cells)) }),
		"norm1": func(t *tracer, cells []ir.Value) ir.Value { return t.Total(t.Map(cells, t.Abs)) },
		"norm2": func(t *tracer, cells []ir.Value) ir.Value { return t.Sqrt(sumOfSquares(t, cells)) },
	} {
		all.add(name, takes(reduced(f), container))
	}
	all.add("squared_distance", takes(squaredDistance, "vw vw:r", "r r:r"))
	all.add("distance", takes(func(t *tracer, x []tensor) tensor { return t.Scalar(t.Sqrt(squaredDistance(t, x).Cells[0])) }, "vw vw:r"))
	all.add("softmax", takes(transformed((*tracer).Softmax), "vw:="))
	all.add("log_softmax", takes(transformed(logSoftmax), "vw:="))
	all.add("cumulative_sum", takes(transformed(cumulativeSum), "Rvw:="))
	for suffix, direction := range map[string]int{"asc": 1, "desc": -1} {
		all.add("sort_"+suffix, takes(sorted(direction, func(_ *tracer, cells []ir.Value, i int) ir.Value { return cells[i] }), "Rvw:="))
		all.add("sort_indices_"+suffix, takes(sorted(direction, func(t *tracer, _ []ir.Value, i int) ir.Value { return t.Data(float64(i + 1)) }), "Rvw:I"))
	}
}

func mean(t *tracer, cells []ir.Value) ir.Value {
	return t.Div(t.Total(cells), t.Literal(float64(len(cells))))
}

func sumOfSquares(t *tracer, cells []ir.Value) ir.Value { return t.Total(t.Map(cells, t.Square)) }

func variance(t *tracer, cells []ir.Value) ir.Value {
	if len(cells) == 1 {
		return t.Literal(0)
	}
	centre := mean(t, cells)
	deviations := t.Map(cells, func(x ir.Value) ir.Value { return t.Sub(x, centre) })
	return t.Div(sumOfSquares(t, deviations), t.Literal(float64(len(cells)-1)))
}

func squaredDistance(t *tracer, x []tensor) tensor {
	return t.Scalar(sumOfSquares(t, zipped("a distance", (*tracer).Sub)(t, x).Cells))
}

func logSoftmax(t *tracer, cells []ir.Value) []ir.Value {
	norm := t.LogSumExpOf(cells)
	return t.Map(cells, func(x ir.Value) ir.Value { return t.Sub(x, norm) })
}

func cumulativeSum(t *tracer, cells []ir.Value) []ir.Value {
	sum := t.Literal(0)
	return t.Map(cells, func(x ir.Value) ir.Value {
		sum = t.Add(sum, x)
		return sum
	})
}

// sorted gives something of each element of data, in order of their values.
func sorted(direction int, pick func(t *tracer, cells []ir.Value, i int) ir.Value) Run {
	return func(t *tracer, x []tensor) tensor {
		cells := x[0].Cells
		if t.AnyVaries(cells) {
			t.Fail("sorting values that depend on the parameters is not supported")
		}
		t.Spend(t.Position(), 32*len(cells))
		order, values := make([]int, len(cells)), make([]float64, len(cells))
		for i, v := range cells {
			order[i] = i
			values[i], _ = t.Constant(v)
		}
		slices.SortStableFunc(order, func(i, j int) int { return direction * cmp.Compare(values[i], values[j]) })
		return trace.Vector(t.Each(len(cells), func(i int) ir.Value { return pick(t, cells, order[i]) }))
	}
}
