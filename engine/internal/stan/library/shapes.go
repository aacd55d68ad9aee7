package library

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

// grid is a matrix, a vector or a row vector, as rows and columns.
type grid struct {
	rows, columns int
	cells         []ir.Value
}

func (g grid) at(row, column int) ir.Value { return g.cells[row*g.columns+column] }

func asGrid(x tensor, base Base) grid {
	switch base {
	case Matrix:
		return grid{x.Shape[0], x.Shape[1], x.Cells}
	case RowVector:
		return grid{1, len(x.Cells), x.Cells}
	}
	return grid{len(x.Cells), 1, x.Cells}
}

func (g grid) as(base Base) tensor {
	switch base {
	case Matrix:
		return tensor{Shape: []int{g.rows, g.columns}, Cells: g.cells}
	case Vector, RowVector:
		return trace.Vector(g.cells)
	}
	return tensor{Cells: g.cells}
}

func arrange(t *tracer, rows, columns int, cell func(row, column int) ir.Value) grid {
	return grid{rows, columns, t.Arrange([]int{rows, columns}, func(i int) ir.Value { return cell(i/columns, i%columns) }).Cells}
}

func (g grid) transposed(t *tracer) grid {
	return arrange(t, g.columns, g.rows, func(row, column int) ir.Value { return g.at(column, row) })
}

// onGrids is [takes] for a function that treats vectors and scalars as thin matrices.
func onGrids(f func(t *tracer, x []grid) grid, signatures ...string) overload {
	match := takes(first, signatures...)
	return func(args []Type) (Type, Run) {
		result, run := match(args)
		if run == nil {
			return result, nil
		}
		return result, func(t *tracer, x []tensor) tensor {
			grids := make([]grid, len(x))
			for i := range x {
				grids[i] = asGrid(x[i], args[i].Base)
			}
			return f(t, grids).as(result.Base)
		}
	}
}

func size(t *tracer, cells []ir.Value) int {
	return t.Integer(cells[0], t.Position(), "a size or an index")
}

func count(t *tracer, n int) tensor { return t.Scalar(t.Literal(float64(n))) }

// span checks that length elements from start, which counts from 1, are among some.
func span(t *tracer, start, length, among int) int {
	if length < 0 || start < 1 || start-1+length > among {
		t.Fail("%d elements from index %d are out of range: the size is %d", length, start, among)
	}
	return start - 1
}

func segment(t *tracer, x tensor, start, length int) tensor {
	from, stride := span(t, start, length, x.Shape[0]), t.Size(x.Shape[1:]...)
	return tensor{Shape: append([]int{length}, x.Shape[1:]...), Cells: x.Cells[from*stride:][:length*stride]}
}

func block(t *tracer, g grid, row, column, rows, columns int) grid {
	top, left := span(t, row, rows, g.rows), span(t, column, columns, g.columns)
	return arrange(t, rows, columns, func(i, j int) ir.Value { return g.at(top+i, left+j) })
}

func shapes(all table) {
	all.add("rows", onGrids(func(t *tracer, x []grid) grid { return grid{cells: count(t, x[0].rows).Cells} }, "vwm:i"))
	all.add("cols", onGrids(func(t *tracer, x []grid) grid { return grid{cells: count(t, x[0].columns).Cells} }, "vwm:i"))
	all.add("size", takes(func(t *tracer, x []tensor) tensor { return count(t, x[0].Shape[0]) }, "a:i"))
	all.add("size num_elements", takes(func(t *tracer, x []tensor) tensor { return count(t, len(x[0].Cells)) }, "*:i"))
	all.add("dims", dims)
	all.add("' transpose", takes(first, "v:w", "w:v"), onGrids(func(t *tracer, x []grid) grid { return x[0].transposed(t) }, "m:m"))
	all.add("head", takes(func(t *tracer, x []tensor) tensor { return segment(t, x[0], 1, size(t, x[1].Cells)) }, "avw i:="))
	all.add("tail", takes(func(t *tracer, x []tensor) tensor {
		length := size(t, x[1].Cells)
		return segment(t, x[0], x[0].Shape[0]-length+1, length)
	}, "avw i:="))
	all.add("segment", takes(func(t *tracer, x []tensor) tensor {
		return segment(t, x[0], size(t, x[1].Cells), size(t, x[2].Cells))
	}, "avw i i:="))
	all.add("reverse", takes(reverse, "avw:="))
	// Each corner gives a block's first row and column and its size, from the matrix and the integer arguments.
	for name, part := range map[string]struct {
		signature string
		corner    func(g grid, n []int) [4]int
	}{
		"row":     {"m i:w", func(g grid, n []int) [4]int { return [4]int{n[0], 1, 1, g.columns} }},
		"col":     {"m i:v", func(g grid, n []int) [4]int { return [4]int{1, n[0], g.rows, 1} }},
		"sub_row": {"m i i i:w", func(_ grid, n []int) [4]int { return [4]int{n[0], n[1], 1, n[2]} }},
		"sub_col": {"m i i i:v", func(_ grid, n []int) [4]int { return [4]int{n[0], n[1], n[2], 1} }},
		"block":   {"m i i i i:m", func(_ grid, n []int) [4]int { return [4]int(n) }},
	} {
		all.add(name, onGrids(func(t *tracer, x []grid) grid {
			var numbers []int
			for _, g := range x[1:] {
				numbers = append(numbers, size(t, g.cells))
			}
			c := part.corner(x[0], numbers)
			return block(t, x[0], c[0], c[1], c[2], c[3])
		}, part.signature))
	}
	all.add("diagonal", onGrids(func(t *tracer, x []grid) grid {
		return arrange(t, min(x[0].rows, x[0].columns), 1, func(i, _ int) ir.Value { return x[0].at(i, i) })
	}, "m:v"))
	conversions(all)
}

func dims(args []Type) (Type, Run) {
	if len(args) != 1 {
		return Type{}, nil
	}
	return Type{Int, 1}, func(t *tracer, x []tensor) tensor {
		shape := x[0].Shape
		switch args[0].Base {
		case Vector:
			shape = append(slices.Clone(shape), 1)
		case RowVector:
			shape = slices.Insert(slices.Clone(shape), len(shape)-1, 1)
		}
		return t.Arrange([]int{len(shape)}, func(i int) ir.Value { return t.Literal(float64(shape[i])) })
	}
}

func reverse(t *tracer, x []tensor) tensor {
	stride := t.Size(x[0].Shape[1:]...)
	return t.Arrange(x[0].Shape, func(i int) ir.Value { return x[0].Cells[len(x[0].Cells)-(i/stride+1)*stride+i%stride] })
}

// byColumns lists a matrix's cells in Stan's order, and those of anything else as they are.
func byColumns(t *tracer, x []tensor) tensor {
	if len(x[0].Shape) == 2 {
		return trace.Vector(asGrid(x[0], Matrix).transposed(t).cells)
	}
	return trace.Vector(x[0].Cells)
}

func conversions(all table) {
	all.add("to_vector", takes(byColumns, "Rvwm:v"))
	all.add("to_row_vector", takes(byColumns, "Rvwm:w"))
	all.add("to_array_1d", takes(byColumns, "vwm:R"), func(args []Type) (Type, Run) {
		if len(args) != 1 || args[0].Dims == 0 || args[0].Base > Real {
			return Type{}, nil
		}
		return Type{args[0].Base, 1}, func(_ *tracer, x []tensor) tensor { return trace.Vector(x[0].Cells) }
	})
	retyped := func(from, to Type) overload {
		return func(args []Type) (Type, Run) {
			if len(args) != 1 || !from.Accepts(args[0]) {
				return Type{}, nil
			}
			return to, first
		}
	}
	all.add("to_array_2d", retyped(Type{Base: Matrix}, Type{Real, 2}))
	all.add("to_matrix", retyped(Type{Real, 2}, Type{Base: Matrix}), takes(first, "W:m"),
		onGrids(func(_ *tracer, x []grid) grid { return x[0] }, "vwm:m"), takes(reshape, "Rvwm i i:m", "Rvwm i i i:m"))
}

func reshape(t *tracer, x []tensor) tensor {
	cells, rows, columns := byColumns(t, x).Cells, size(t, x[1].Cells), size(t, x[2].Cells)
	if t.Size(rows, columns) != len(cells) {
		t.Fail("to_matrix can't make a %d×%d matrix of %d elements", rows, columns, len(cells))
	}
	if len(x) == 4 && size(t, x[3].Cells) == 0 {
		return grid{rows, columns, x[0].Cells}.as(Matrix)
	}
	return grid{columns, rows, cells}.transposed(t).as(Matrix)
}
