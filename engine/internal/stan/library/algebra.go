package library

import "github.com/ulpscope/ulpscope/engine/internal/ir"

func product(t *tracer, a, b grid) grid {
	if a.columns != b.rows {
		t.Fail("a product needs as many columns on the left as rows on the right, and has %d×%d times %d×%d", a.rows, a.columns, b.rows, b.columns)
	}
	return grid{a.rows, b.columns, t.Each(t.Size(a.rows, b.columns), func(i int) ir.Value {
		return t.Series(a.columns, func(k int) ir.Value { return t.Mul(a.at(i/b.columns, k), b.at(k, i%b.columns)) })
	})}
}

// rowDots takes the dot product of each pair of rows.
func rowDots(t *tracer, a, b grid) grid {
	SameShape(t, "a dot product", a.as(Matrix), b.as(Matrix))
	return grid{a.rows, 1, t.Each(a.rows, func(i int) ir.Value {
		return t.Series(a.columns, func(k int) ir.Value { return t.Mul(a.at(i, k), b.at(i, k)) })
	})}
}

func scaledRows(t *tracer, factors []ir.Value, g grid) grid {
	if len(factors) != g.rows {
		t.Fail("a diagonal of size %d can't scale a side of size %d", len(factors), g.rows)
	}
	return grid{g.rows, g.columns, t.Each(len(g.cells), func(i int) ir.Value { return t.Mul(factors[i/g.columns], g.cells[i]) })}
}

func scaledColumns(t *tracer, g grid, factors []ir.Value) grid {
	return scaledRows(t, factors, g.transposed(t)).transposed(t)
}

func algebra(all table) {
	define := func(names string, f func(t *tracer, a, b grid) grid, signatures ...string) {
		// With one argument, both operands are that one.
		all.add(names, onGrids(func(t *tracer, x []grid) grid { return f(t, x[0], x[len(x)-1]) }, signatures...))
	}
	columnDots := func(t *tracer, a, b grid) grid { return rowDots(t, a.transposed(t), b.transposed(t)) }
	define("* multiply", product, "w v:r", "v w:m", "m v:v", "w m:w", "m m:m")
	define("crossprod", func(t *tracer, a, b grid) grid { return product(t, a.transposed(t), b) }, "m:m")
	define("tcrossprod", func(t *tracer, a, b grid) grid { return product(t, a, b.transposed(t)) }, "m:m")
	define("quad_form", func(t *tracer, a, b grid) grid { return product(t, b.transposed(t), product(t, a, b)) }, "m v:r", "m m:m")
	define("rows_dot_product", rowDots, "v v:v", "w w:v", "m m:v")
	define("rows_dot_self", rowDots, "vwm:v")
	define("columns_dot_product", columnDots, "v v:w", "w w:w", "m m:w")
	define("columns_dot_self", columnDots, "vwm:w")
	define("diag_pre_multiply", func(t *tracer, a, b grid) grid { return scaledRows(t, a.cells, b) }, "vw m:m")
	define("diag_post_multiply", func(t *tracer, a, b grid) grid { return scaledColumns(t, a, b.cells) }, "m vw:m")
	define("quad_form_diag", func(t *tracer, a, b grid) grid { return scaledColumns(t, scaledRows(t, b.cells, a), b.cells) }, "m vw:m")
	all.add("dot_product", takes(func(t *tracer, x []tensor) tensor {
		SameShape(t, "dot_product", x[0], x[1])
		return t.Scalar(t.Series(len(x[0].Cells), func(k int) ir.Value { return t.Mul(x[0].Cells[k], x[1].Cells[k]) }))
	}, "vw vw:r", "R R:r"))
}
