package stan

import (
	"strings"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/stan/density"
	"github.com/ulpscope/ulpscope/engine/internal/stan/library"
	"github.com/ulpscope/ulpscope/engine/internal/stan/syntax"
	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

// normalisedName turns _lupdf into _lpdf and _lupmf into _lpmf.
func normalisedName(name string) string {
	if hasSuffix(name, "_lupdf", "_lupmf") {
		return name[:len(name)-len("updf")] + name[len(name)-len("pdf"):]
	}
	return name
}

func (c *checker) defines(name string) bool {
	return c.functions[normalisedName(name)] != nil || library.Find(name) != nil
}

func (c *checker) call(e *syntax.Expr) expression {
	// The name comes first, since the arguments of a solver are no values.
	if !c.defines(e.Text) {
		c.fail(e.At, "%s", c.refusal(e.Text))
	}
	switch conditional := family(e.Text) != e.Text || strings.HasSuffix(e.Text, "_cdf"); {
	case conditional && !e.Bar && len(e.Operands) > 1:
		c.fail(e.At, "%s needs | after its first argument, in place of the comma", e.Text)
	case e.Bar && !conditional:
		c.fail(e.At, "%s is no distribution's function, so its arguments are separated by commas, not |", e.Text)
	case normalisedName(e.Text) != e.Text && c.region != inModel && !c.inFunctionNamed("_lpdf", "_lpmf", "_lp"):
		c.fail(e.At, "%s belongs in the model block or in a function whose name ends in _lpdf, _lpmf or _lp", e.Text)
	case strings.HasSuffix(e.Text, "_lp") && c.region != inTransformedParameters:
		c.needTarget(e.At, "a call of "+e.Text)
	case strings.HasSuffix(e.Text, "_jacobian"):
		c.needJacobian(e.At, "a call of "+e.Text)
	}
	return c.resolve(e, e.Text, c.expressions(e.Operands))
}

// resolve finds the function of this name that takes these arguments. The program's own come first.
func (c *checker) resolve(e *syntax.Expr, name string, arguments []expression) expression {
	types, full := typesOf(arguments), normalisedName(name)
	if f := c.overload(e, full, types); f != nil {
		return c.invoke(e, f, arguments, hasSuffix(name, "_lpdf", "_lpmf"))
	}
	of, plain := library.Find(name).Resolve(types)
	if plain == nil {
		c.fail(e.At, "%s does not take %s", e.Text, typeList(types))
	}
	// What only rearranges or measures an array of ints doesn't read its elements.
	if (of.Base != library.Int || of.Dims == 0) && name != "size" && name != "num_elements" {
		for i, operand := range e.Operands {
			if operand.Kind == syntax.Variable && types[i].Base == library.Int && types[i].Dims > 0 {
				arguments[i] = assigned(operand.At, operand.Text, arguments[i])
			}
		}
	}
	_, normalised := library.Find(full).Resolve(types)
	return expression{of, c.apply(e.At, arguments, func(r *run, x []trace.Tensor) trace.Tensor {
		if r.normalised {
			return normalised(r.Tracer, x)
		}
		return plain(r.Tracer, x)
	})}
}

func (c *checker) sampling(s *syntax.Sampling) statement {
	c.needTarget(s.At, "a ~ statement")
	call := s.Call
	name := call.Text + "_lupdf"
	switch {
	case c.defines(name):
	case c.defines(call.Text + "_lupmf"):
		name = call.Text + "_lupmf"
	case family(call.Text) != call.Text:
		c.fail(call.At, "after ~, write %s without its suffix", call.Text)
	default:
		c.fail(call.At, "%s", c.distributionRefusal(call.Text))
	}
	if s.Truncation != nil {
		c.fail(s.Truncation.At, "truncation (T[,]) is not supported; bound the variable, and subtract the _lcdf or _lccdf term if it depends on parameters")
	}
	arguments := c.expressions(call.Operands)
	whole := c.resolve(call, name, arguments)
	if c.overload(call, normalisedName(name), typesOf(arguments)) != nil {
		return c.addTerms(s.At, whole)
	}
	return c.addDistribution(call.At, density.Find(call.Text), arguments)
}

// addDistribution adds each term to the target by itself, so that those a loop doesn't change are only counted.
func (c *checker) addDistribution(at ir.Position, d *density.Distribution, arguments []expression) statement {
	add := c.apply(at, arguments, func(r *run, x []trace.Tensor) trace.Tensor {
		for _, term := range d.Terms(r.Tracer, x, r.point == nil) {
			r.Increment(term)
		}
		return trace.Tensor{}
	})
	return func(r *run) flow {
		add(r)
		return proceeds
	}
}
