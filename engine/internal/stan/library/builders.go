package library

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

// builders are the functions that make larger values of smaller ones.
func builders(all table) {
	all.add("rep_vector", takes(repeated, "r i:v"))
	all.add("rep_row_vector", takes(repeated, "r i:w"))
	all.add("rep_matrix", takes(repeated, "r i i:m", "w i:m"), onGrids(func(t *tracer, x []grid) grid {
		return arrange(t, x[0].rows, size(t, x[1].cells), func(row, _ int) ir.Value { return x[0].cells[row] })
	}, "v i:m"))
	all.add("rep_array", func(args []Type) (Type, Run) {
		if _, run := takes(repeated, "* i:=", "* i i:=", "* i i i:=")(args); run != nil {
			return Type{args[0].Base, args[0].Dims + len(args) - 1}, run
		}
		return Type{}, nil
	})
	for name, x := range map[string]float64{"zeros": 0, "ones": 1} {
		filled := func(t *tracer, args []tensor) tensor { return repeated(t, []tensor{t.Scalar(t.Literal(x)), args[0]}) }
		for suffix, result := range map[string]string{"_vector": "v", "_row_vector": "w", "_array": "R", "_int_array": "I"} {
			all.add(name+suffix, takes(filled, "i:"+result))
		}
	}
	for suffix, result := range map[string]string{"vector": "v", "row_vector": "w", "array": "R"} {
		all.add("linspaced_"+suffix, takes(linspaced, "i r r:"+result))
	}
	all.add("diag_matrix", onGrids(func(t *tracer, x []grid) grid {
		return diagonal(t, x[0].rows, func(i int) ir.Value { return x[0].cells[i] })
	}, "v:m"))
	all.add("identity_matrix", onGrids(func(t *tracer, x []grid) grid {
		return diagonal(t, size(t, x[0].cells), func(int) ir.Value { return t.Literal(1) })
	}, "i:m"))
	all.add("append_row", onGrids(stacked, "v rv:v", "r v:v", "mw mw:m"))
	all.add("append_col", onGrids(func(t *tracer, x []grid) grid {
		if x[0].rows != x[1].rows {
			t.Fail("append_col needs equal numbers of rows, and has %d and %d", x[0].rows, x[1].rows)
		}
		return stacked(t, []grid{x[0].transposed(t), x[1].transposed(t)}).transposed(t)
	}, "w rw:w", "r w:w", "mv mv:m"))
	all.add("append_array", func(args []Type) (Type, Run) {
		if len(args) == 2 {
			if result, found := Common(args[0], args[1]); found && result.Dims > 0 {
				return result, appendArray
			}
		}
		return Type{}, nil
	})
}

// repeated fills the sizes x[1:] with copies of x[0].
func repeated(t *tracer, x []tensor) tensor {
	var shape []int
	for _, n := range x[1:] {
		shape = append(shape, size(t, n.Cells))
	}
	return t.Arrange(append(shape, x[0].Shape...), func(i int) ir.Value { return x[0].Cells[i%len(x[0].Cells)] })
}

func linspaced(t *tracer, x []tensor) tensor {
	n, low, high := t.Size(size(t, x[0].Cells)), x[1].Cells[0], x[2].Cells[0]
	t.Require(t.LessEqual(low, high), func() string { return "the first of evenly spaced values must not be above the last" })
	step := t.Div(t.Sub(high, low), t.Literal(float64(n-1)))
	return trace.Vector(t.Each(n, func(i int) ir.Value {
		if i == n-1 {
			return high
		}
		return t.Add(low, t.Mul(t.Data(float64(i)), step))
	}))
}

func diagonal(t *tracer, n int, cell func(i int) ir.Value) grid {
	zero := t.Literal(0)
	return arrange(t, n, n, func(row, column int) ir.Value {
		if row == column {
			return cell(row)
		}
		return zero
	})
}

func joined(t *tracer, shape []int, a, b []ir.Value) tensor {
	return tensor{Shape: shape, Cells: append(append(t.Cells(t.Size(shape...))[:0], a...), b...)}
}

func stacked(t *tracer, x []grid) grid {
	a, b := x[0], x[1]
	if a.columns != b.columns {
		t.Fail("append_row needs equal numbers of columns, and has %d and %d", a.columns, b.columns)
	}
	return asGrid(joined(t, []int{a.rows + b.rows, a.columns}, a.cells, b.cells), Matrix)
}

func appendArray(t *tracer, x []tensor) tensor {
	a, b := x[0], x[1]
	switch {
	case a.Shape[0] == 0:
		return b
	case b.Shape[0] == 0:
		return a
	}
	SameShape(t, "append_array", a.Row(0), b.Row(0))
	return joined(t, slices.Concat([]int{a.Shape[0] + b.Shape[0]}, a.Shape[1:]), a.Cells, b.Cells)
}

// Stack traces {a, b} and [a, b], which put values of one size side by side.
func Stack(t *trace.Tracer, x []trace.Tensor) trace.Tensor {
	if len(x) == 0 {
		return trace.Vector(nil)
	}
	for _, element := range x[1:] {
		SameShape(t, "a list of values", x[0], element)
	}
	stride := len(x[0].Cells)
	return t.Arrange(append([]int{len(x)}, x[0].Shape...), func(i int) ir.Value { return x[i/stride].Cells[i%stride] })
}
