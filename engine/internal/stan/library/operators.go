package library

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

type (
	unary  func(t *tracer, x ir.Value) ir.Value
	binary func(t *tracer, x, y ir.Value) ir.Value
)

// mapped applies f to each element.
func mapped(f unary) Run {
	return func(t *tracer, args []tensor) tensor {
		x := args[0]
		if x.IsScalar() {
			return t.Scalar(f(t, x.Cells[0]))
		}
		return tensor{Shape: x.Shape, Cells: t.Map(x.Cells, func(v ir.Value) ir.Value { return f(t, v) })}
	}
}

// zipped applies f to each pair of elements. A scalar pairs with all.
func zipped(name string, f binary) Run {
	return func(t *tracer, args []tensor) tensor {
		x, y, larger := args[0], args[1], args[0]
		switch {
		case x.IsScalar() && y.IsScalar():
			return t.Scalar(f(t, x.Cells[0], y.Cells[0]))
		case x.IsScalar():
			larger = y
		case !y.IsScalar():
			SameShape(t, name, x, y)
		}
		return tensor{Shape: larger.Shape, Cells: t.Each(len(larger.Cells), func(i int) ir.Value { return f(t, x.At(i), y.At(i)) })}
	}
}

// whole keeps the result of f to what an int can be.
func whole(f binary) binary {
	return func(t *tracer, x, y ir.Value) ir.Value {
		v := f(t, x, y)
		switch n, constant := t.Constant(v); {
		case !constant:
		case math.Abs(n) > math.MaxInt32:
			for _, operand := range []ir.Value{x, y} {
				t.Integer(operand, t.Position(), "an operand")
			}
			t.Fail("the result, %s, is too large for an int; use reals", t.Show(v))
		case n == 0 && math.Signbit(n):
			return t.Abs(v)
		}
		return v
	}
}

func quotient(t *tracer, x, y ir.Value) ir.Value {
	nonzero := t.Less(t.Literal(0), t.Abs(y))
	t.Require(nonzero, func() string { return "this divides an int by zero" })
	return t.Trunc(t.Div(x, t.Select(nonzero, y, t.Literal(1))))
}

func remainder(t *tracer, x, y ir.Value) ir.Value { return t.Sub(x, t.Mul(y, quotient(t, x, y))) }

// divided divides a container by a scalar. Only data is worth a division for each element.
func divided(t *tracer, x []tensor) tensor {
	if !t.Varies(x[1].Cells[0]) && !t.AnyVaries(x[0].Cells) {
		return zipped("/", (*tracer).Div)(t, x)
	}
	return zipped("/", (*tracer).Mul)(t, []tensor{x[0], t.Scalar(t.Inv(x[1].Cells[0]))})
}

func negated(t *tracer, x ir.Value) ir.Value { return whole((*tracer).Sub)(t, t.Literal(0), x) }

func first(_ *tracer, x []tensor) tensor { return x[0] }

// ofInts is an overload on ints in any array.
func ofInts(f unary) overload {
	return func(args []Type) (Type, Run) {
		if len(args) != 1 || args[0].Base != Int {
			return Type{}, nil
		}
		return args[0], mapped(f)
	}
}

func operators(all table) {
	scaled := []string{"r r:r", "vwm r:=", "r v:v", "r w:w", "r m:m"}
	either := append([]string{"v v:v", "w w:w", "m m:m"}, scaled...)
	arithmetic := func(names string, f binary, signatures []string) {
		all.add(names, takes(zipped(names[:1], whole(f)), "i i:i"), takes(zipped(names[:1], f), signatures...))
	}
	arithmetic("+ add", (*tracer).Add, either)
	arithmetic("- subtract", (*tracer).Sub, either)
	arithmetic("* multiply", (*tracer).Mul, scaled)
	all.add(".* elt_multiply", takes(zipped(".*", whole((*tracer).Mul)), "i i:i"), takes(zipped(".*", (*tracer).Mul), either...))
	all.add("/ divide %/% ./ elt_divide", takes(zipped("/", whole(quotient)), "i i:i"))
	all.add("/ divide", takes(zipped("/", (*tracer).Div), "r r:r", "r v:v", "r w:w", "r m:m"), takes(divided, "vwm r:="))
	all.add("./ elt_divide", takes(divided, "vwm r:="), takes(zipped("./", (*tracer).Div), either...))
	all.add("%", takes(zipped("%", whole(remainder)), "i i:i"))
	all.add("^", pairwise("^", (*tracer).Pow))
	all.add(".^", pairwise(".^", (*tracer).Pow))
	all.add("-", ofInts(negated), elementwise((*tracer).Neg))
	all.add("+", takes(first, "rvwm:="))
	all.add("!", takes(mapped((*tracer).Not), "i:i"))
	for symbol, compare := range map[string]binary{
		"<":  (*tracer).Less,
		"<=": (*tracer).LessEqual,
		"==": (*tracer).Equal,
		">":  func(t *tracer, x, y ir.Value) ir.Value { return t.Less(y, x) },
		">=": func(t *tracer, x, y ir.Value) ir.Value { return t.LessEqual(y, x) },
		"!=": func(t *tracer, x, y ir.Value) ir.Value { return t.Not(t.Equal(x, y)) },
	} {
		all.add(symbol, takes(zipped(symbol, compare), "r r:i"))
	}
}

// elementwise is a real function of any type, element by element.
func elementwise(f unary) overload {
	return func(args []Type) (Type, Run) {
		if len(args) != 1 {
			return Type{}, nil
		}
		return args[0].Promoted(), mapped(f)
	}
}

// pairwise is a real function of two values of one type, or of a scalar and anything.
func pairwise(name string, f binary) overload {
	return func(args []Type) (Type, Run) {
		switch {
		case len(args) != 2:
		case args[0].IsScalar():
			return args[1].Promoted(), zipped(name, f)
		case args[1].IsScalar(), args[0].Promoted() == args[1].Promoted():
			return args[0].Promoted(), zipped(name, f)
		case args[0].Rank() == 1 && args[1] == Type{Int, 1}:
			return args[0], zipped(name, f)
		case args[1].Rank() == 1 && args[0] == Type{Int, 1}:
			return args[1], zipped(name, f)
		}
		return Type{}, nil
	}
}

// within checks a function's argument first.
func within(name string, domain *trace.Domain, f unary) unary {
	return func(t *tracer, x ir.Value) ir.Value {
		t.Within(t.Scalar(x), domain, name, "the argument")
		return f(t, x)
	}
}
