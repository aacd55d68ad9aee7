package stan

import (
	"strings"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/stan/library"
	"github.com/ulpscope/ulpscope/engine/internal/stan/syntax"
	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

// expression is a checked expression. What it gives may be a variable's own cells.
type expression struct {
	of    library.Type
	trace func(*run) trace.Tensor
}

func (c *checker) expression(e *syntax.Expr) expression {
	switch e.Kind {
	case syntax.Integer:
		return literal(intType, e.Number)
	case syntax.Real:
		return literal(realType, e.Number)
	case syntax.Variable:
		return assignedIfInt(e.At, e.Text, c.storage(e))
	case syntax.Operator:
		if e.Text == "&&" || e.Text == "||" {
			return c.logical(e)
		}
		return c.operator(e.At, e.Text, c.expressions(e.Operands))
	case syntax.Conditional:
		return c.conditional(e)
	case syntax.Call:
		call := c.call(e)
		if call.of == voidType {
			c.fail(e.At, "%s returns nothing, so it can't be used as a value", e.Text)
		}
		return call
	case syntax.Indexed:
		return c.indexed(e)
	case syntax.ArrayOf, syntax.RowOf:
		return c.list(e)
	case syntax.String:
		c.fail(e.At, "a string belongs in print or reject")
	}
	c.fail(e.At, "%s is not supported", e.Text)
	return expression{}
}

func (c *checker) expressions(list []*syntax.Expr) []expression {
	checked := make([]expression, len(list))
	for i, e := range list {
		checked[i] = c.expression(e)
	}
	return checked
}

func typesOf(list []expression) []library.Type {
	types := make([]library.Type, len(list))
	for i, e := range list {
		types[i] = e.of
	}
	return types
}

func typeList(types []library.Type) string {
	names := make([]string, len(types))
	for i, of := range types {
		names[i] = of.String()
	}
	return "(" + strings.Join(names, ", ") + ")"
}

func literal(of library.Type, x float64) expression {
	// A program is traced only once, so the node can be kept.
	var value trace.Tensor
	return expression{of, func(r *run) trace.Tensor {
		if value.Cells == nil {
			value = r.Scalar(r.Literal(x))
		}
		return value
	}}
}

func (c *checker) variable(e *syntax.Expr) *variable {
	v := c.variables[e.Text]
	if v == nil {
		c.fail(e.At, "%s is not declared%s", e.Text, suggestion(e.Text, c.names))
	}
	return v
}

// storage is a variable's cells, whatever they hold.
func (c *checker) storage(e *syntax.Expr) expression {
	v := c.variable(e)
	return expression{v.of, func(r *run) trace.Tensor { return r.variables[v.slot] }}
}

// assignedIfInt leaves arrays alone, since one that is partly assigned may be copied or sliced.
func assignedIfInt(at ir.Position, name string, e expression) expression {
	if e.of != intType {
		return e
	}
	return assigned(at, name, e)
}

// assigned makes it an error to read ints that have no value.
func assigned(at ir.Position, name string, e expression) expression {
	return expression{e.of, func(r *run) trace.Tensor {
		x := e.trace(r)
		for i, v := range x.Cells {
			if n, constant := r.Constant(v); constant && n == trace.Unassigned {
				r.FailAt(at, "%s is read here, but was never assigned", trace.ElementName(name, x.Shape, i))
			}
		}
		return x
	}}
}

// condition checks an int that stands for true or false. The role names it in errors.
func (c *checker) condition(e *syntax.Expr, role string) func(*run) ir.Value {
	checked := c.expression(e)
	if checked.of != intType {
		c.fail(e.At, "%s must be an int, such as the result of x != 0, and this is %s", role, checked.of)
	}
	return func(r *run) ir.Value { return checked.trace(r).Cells[0] }
}

// integer checks an int that must be known while tracing.
func (c *checker) integer(e *syntax.Expr, role string) func(*run) int {
	checked := c.expression(e)
	if checked.of != intType {
		c.fail(e.At, "%s must be an int, and this is %s", role, checked.of)
	}
	return func(r *run) int { return r.Integer(checked.trace(r).Cells[0], e.At, role) }
}

// apply traces some operands, and then an operation on them.
func (c *checker) apply(at ir.Position, operands []expression, operation func(*run, []trace.Tensor) trace.Tensor) func(*run) trace.Tensor {
	spot := c.spot(at)
	return func(r *run) trace.Tensor {
		base := len(r.stack)
		for _, operand := range operands {
			value := operand.trace(r)
			r.stack = append(r.stack, value)
		}
		r.Begin(spot)
		result := operation(r, r.stack[base:])
		if r.point != nil {
			r.watchForNaN(at, r.stack[base:], result)
		}
		r.stack = r.stack[:base]
		return result
	}
}

func (c *checker) builtin(at ir.Position, operands []expression, f library.Run) func(*run) trace.Tensor {
	return c.apply(at, operands, func(r *run, x []trace.Tensor) trace.Tensor { return f(r.Tracer, x) })
}

func (c *checker) operator(at ir.Position, symbol string, operands []expression) expression {
	types := typesOf(operands)
	of, f := library.Find(symbol).Resolve(types)
	switch {
	case f != nil:
	case symbol == `\`, symbol == "/" && types[1] == library.Type{Base: library.Matrix}:
		c.fail(at, "matrix division (%s) is not supported", symbol)
	case len(types) == 2 && types[0] == types[1] && types[0].Dims == 0 && library.Find("."+symbol) != nil:
		c.fail(at, "%s does not take %s; .%[1]s works element by element", symbol, typeList(types))
	default:
		c.fail(at, "%s does not take %s", symbol, typeList(types))
	}
	return expression{of, c.builtin(at, operands, f)}
}

// logical checks && and ||, whose right side counts only where the left doesn't decide.
func (c *checker) logical(e *syntax.Expr) expression {
	const role = "an operand of && or ||"
	left, right, spot := c.condition(e.Operands[0], role), c.condition(e.Operands[1], role), c.spot(e.At)
	truth := expression{intType, func(r *run) trace.Tensor {
		v := right(r)
		r.Begin(spot)
		return r.Scalar(r.Select(v, r.Literal(1), r.Literal(0)))
	}}
	if e.Text == "&&" {
		return expression{intType, c.choice(e.At, left, truth, literal(intType, 0))}
	}
	return expression{intType, c.choice(e.At, left, literal(intType, 1), truth)}
}

func (c *checker) conditional(e *syntax.Expr) expression {
	condition, yes, no := c.condition(e.Operands[0], "a condition"), c.expression(e.Operands[1]), c.expression(e.Operands[2])
	of, found := library.Common(yes.of, no.of)
	if !found {
		c.fail(e.At, "the two sides of ?: must have one type, and are %s and %s", yes.of, no.of)
	}
	return expression{of, c.choice(e.At, condition, yes, no)}
}

func (c *checker) choice(at ir.Position, condition func(*run) ir.Value, yes, no expression) func(*run) trace.Tensor {
	f := c.fork(at)
	return func(r *run) trace.Tensor {
		v := condition(r)
		switch x, constant := r.Constant(v); {
		case !constant:
			return r.either(f, v, yes, no)
		case x != 0:
			return yes.trace(r)
		}
		return no.trace(r)
	}
}

func (r *run) either(f fork, condition ir.Value, yes, no expression) trace.Tensor {
	var a, b trace.Tensor
	into := func(value *trace.Tensor, e expression) statement {
		return func(r *run) flow {
			*value = e.trace(r)
			return proceeds
		}
	}
	switch _, reached := r.branch(f, condition, into(&a, yes), into(&b, no)); {
	case !reached[0]:
		return b
	case !reached[1]:
		return a
	}
	return r.chooseTensor(condition, a, b)
}

func (c *checker) list(e *syntax.Expr) expression {
	elements, of := c.expressions(e.Operands), intType
	if len(elements) > 0 {
		of = elements[0].of
	}
	for i, element := range elements {
		var found bool
		if of, found = library.Common(element.of, of); !found {
			c.fail(e.Operands[i].At, "the elements of a list must have one type, and are %s and %s", elements[0].of, element.of)
		}
	}
	switch {
	case e.Kind == syntax.ArrayOf:
		of.Dims++
	case of.IsScalar():
		of.Base = library.RowVector
	case of == library.Type{Base: library.RowVector}:
		of.Base = library.Matrix
	default:
		c.fail(e.At, "[…] holds reals or row vectors, and these are %s", of)
	}
	return expression{of, c.builtin(e.At, elements, library.Stack)}
}
