package stan

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/stan/library"
	"github.com/ulpscope/ulpscope/engine/internal/stan/syntax"
	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

// parameter is what it takes to unconstrain a parameter's value.
type parameter struct {
	name      string
	shape     []int
	limits    limits
	structure *structure
	// start is where its unconstrained values begin, and order has the cell of each.
	start int
	order []int
}

func (c *checker) parameter(written *syntax.Declaration) statement {
	d := c.declaration(written)
	if d.of.Base == library.Int {
		c.fail(d.At, "%s is an int, which a parameter can't be; sum it out of the model", d.Name)
	}
	d.slot = c.declare(d.At, d.Name, d.of, "it is a parameter")
	return func(r *run) flow {
		shape := d.shape(r)
		p := parameter{name: d.Name, shape: shape, limits: d.traceLimits(r, shape), structure: d.structure, start: r.Parameters()}
		x := trace.Tensor{Shape: shape, Cells: p.constrain(r, p.unconstrained(r, d.of))}
		r.variables[d.slot], r.model.parameters = x, append(r.model.parameters, p)
		r.model.output(d.Name, x)
		return proceeds
	}
}

// unconstrained adds the graph's parameters. CmdStan has arrays by rows, and the matrices in them by columns.
func (p *parameter) unconstrained(r *run, of library.Type) trace.Tensor {
	shape := slices.Clone(p.shape)
	if p.structure != nil {
		if shape[len(shape)-1] -= p.structure.dependent; shape[len(shape)-1] < 0 {
			r.Fail("%s needs at least one element", p.name)
		}
	}
	free := trace.Tensor{Shape: shape, Cells: r.Cells(r.Size(shape...))}
	p.order = columnMajor(shape, of.Dims, len(free.Cells))
	for _, i := range p.order {
		r.Spend(r.Position(), statementWork)
		if r.point == nil {
			free.Cells[i] = r.Parameter()
		} else {
			free.Cells[i] = r.Data(r.point[len(r.model.UnconstrainedNames)])
		}
		r.model.UnconstrainedNames = append(r.model.UnconstrainedNames, trace.ElementName(p.name, shape, i))
	}
	return free
}

// constrain transforms the free values, and adds the log Jacobian to the target.
func (p *parameter) constrain(r *run, free trace.Tensor) []ir.Value {
	if p.structure == nil {
		return r.Each(len(free.Cells), func(i int) ir.Value { return p.bound(r, i, free.Cells[i]) })
	}
	var cells []ir.Value
	last := len(p.shape) - 1
	r.Each(r.Size(p.shape[:last]...), func(i int) ir.Value {
		size := free.Shape[last]
		vector, jacobian := p.structure.constrain(r.Tracer, free.Cells[i*size:][:size])
		cells = append(cells, vector...)
		r.addJacobian(jacobian)
		return jacobian
	})
	return cells
}

func (r *run) addJacobian(term ir.Value) {
	r.model.Jacobian = append(r.model.Jacobian, term)
	r.Increment(term)
}

// bound transforms cell i by its limits.
func (p *parameter) bound(r *run, i int, u ir.Value) ir.Value {
	low, hasLow := p.limits.at(&r.Graph, lower, i)
	high, hasHigh := p.limits.at(&r.Graph, upper, i)
	switch {
	case hasLow && hasHigh:
		r.Require(r.Less(low, high), func() string {
			return "the lower bound of " + p.name + " is " + r.Show(low) + ", but must be below the upper, " + r.Show(high)
		})
		width := r.Sub(high, low)
		r.addJacobian(r.Add(r.Log(width), r.LogLogistic(u)))
		return r.Add(low, r.Mul(width, r.InvLogit(u)))
	case hasLow:
		r.Within(r.Scalar(low), &trace.Finite, p.name, "the lower bound")
		r.addJacobian(u)
		return r.Add(low, r.Exp(u))
	case hasHigh:
		r.Within(r.Scalar(high), &trace.Finite, p.name, "the upper bound")
		r.addJacobian(u)
		return r.Sub(high, r.Exp(u))
	}
	if scale, given := p.limits.at(&r.Graph, multiplier, i); given {
		r.Within(r.Scalar(scale), &trace.Positive, p.name, "the multiplier")
		r.addJacobian(r.Log(scale))
		u = r.Mul(scale, u)
	}
	if centre, given := p.limits.at(&r.Graph, offset, i); given {
		r.Within(r.Scalar(centre), &trace.Finite, p.name, "the offset")
		u = r.Add(centre, u)
	}
	return u
}
