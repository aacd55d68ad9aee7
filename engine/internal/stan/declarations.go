package stan

import (
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/stan/library"
	"github.com/ulpscope/ulpscope/engine/internal/stan/syntax"
	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

// declaration is a checked declaration.
type declaration struct {
	*syntax.Declaration
	of    library.Type
	slot  int
	spot  trace.Spot
	sizes []func(*run) int
	// limits are the lower and upper bounds, the offset and the multiplier. Each may be missing.
	limits [4]*expression
	// structure is nil unless the type is a constrained vector.
	structure *structure
}

// The indices of a declaration's limits.
const (
	lower = iota
	upper
	offset
	multiplier
)

// limits are the values of a declaration's. One that it lacks has no cells.
type limits [4]trace.Tensor

// plainType checks a type with no constraint in its name.
func (c *checker) plainType(t syntax.Type) library.Type {
	if structureNamed(t.Name) != nil {
		c.fail(t.At, "%s is only for the variables of a block other than model; use vector here", t.Name)
	}
	for base := library.Int; base <= library.Matrix; base++ {
		if (library.Type{Base: base}).String() == t.Name {
			return library.Type{Base: base, Dims: len(t.ArraySizes)}
		}
	}
	c.fail(t.At, "the type %s is not supported", t.Name)
	return voidType
}

// declaration checks a type with its sizes and constraints. The name is not yet in scope.
func (c *checker) declaration(written *syntax.Declaration) *declaration {
	d, t := &declaration{Declaration: written, spot: c.spot(written.At), structure: structureNamed(written.Type.Name)}, written.Type
	if d.structure != nil {
		t.Name = "vector"
	}
	d.of = c.plainType(t)
	for _, size := range slices.Concat(t.ArraySizes, t.Sizes) {
		d.sizes = append(d.sizes, c.integer(size, "a size"))
	}
	for i, e := range [...]*syntax.Expr{lower: t.Lower, upper: t.Upper, offset: t.Offset, multiplier: t.Multiplier} {
		if e == nil {
			continue
		}
		limit := c.expression(e)
		element, scalar := library.Type{Base: d.of.Base}, library.Type{Base: min(d.of.Base, library.Real)}
		switch {
		case d.structure != nil, i >= offset && d.of.Base == library.Int:
			c.fail(e.At, "%s can't have this constraint", written.Type.Name)
		case !scalar.Accepts(limit.of) && !element.Accepts(limit.of) && !d.of.Accepts(limit.of):
			c.fail(e.At, "%s is %s, so its constraint can't be %s", d.Name, d.of, limit.of)
		}
		d.limits[i] = &limit
	}
	return d
}

// shape traces the sizes, and begins the declaration's own operation.
func (d *declaration) shape(r *run) (shape []int) {
	for _, size := range d.sizes {
		shape = append(shape, size(r))
	}
	r.Begin(d.spot)
	r.Size(shape...)
	return shape
}

// traceLimits is like shape, for the limits.
func (d *declaration) traceLimits(r *run, shape []int) (l limits) {
	for i, limit := range d.limits {
		if limit == nil {
			continue
		}
		if l[i] = r.Clone(limit.trace(r)); !slices.Equal(l[i].Shape, shape[len(shape)-len(l[i].Shape):]) {
			r.FailAt(d.At, "%s has size %s, but its constraint has size %s", d.Name, trace.ShapeText(shape), trace.ShapeText(l[i].Shape))
		}
	}
	r.Begin(d.spot)
	return l
}

// at gives a limit for cell i of the variable, if there is one. An infinite bound is none.
func (l *limits) at(g *ir.Graph, which, i int) (ir.Value, bool) {
	cells := l[which].Cells
	if len(cells) == 0 {
		return 0, false
	}
	v := cells[i%len(cells)]
	x, constant := g.Constant(v)
	return v, !constant || !(which == lower && math.IsInf(x, -1) || which == upper && math.IsInf(x, 1))
}

// define checks the initial value, and brings the name into scope.
func (c *checker) define(d *declaration) statement {
	var value expression
	if d.Value != nil {
		value = c.expression(d.Value)
		c.assignable(d.At, d.Name, d.of, value.of)
	}
	d.slot = c.declare(d.At, d.Name, d.of, "")
	unassigned := literal(realType, math.NaN())
	if d.of.Base == library.Int {
		unassigned = literal(intType, trace.Unassigned)
	}
	return func(r *run) flow {
		fill := unassigned.trace(r).Cells[0]
		x := r.Arrange(d.shape(r), func(int) ir.Value { return fill })
		if r.variables[d.slot] = x; d.Value != nil {
			r.assign(d.At, d.Name, view{Tensor: x}, value.trace(r))
		}
		return proceeds
	}
}

func (c *checker) localVariable(written *syntax.Declaration) statement {
	c.plainType(written.Type)
	d := c.declaration(written)
	if d.limits != [4]*expression{} {
		c.fail(d.At, "%s is a local variable, so it can't have constraints", d.Name)
	}
	return c.define(d)
}

// derivedVariable checks a variable of transformed data or parameters. The second statement is for the block's end.
func (c *checker) derivedVariable(written *syntax.Declaration) (start, end statement) {
	d, isData := c.declaration(written), c.region == inTransformedData
	if !isData && d.of.Base == library.Int {
		c.fail(d.At, "%s is an int, which a transformed parameter can't be", d.Name)
	}
	return c.define(d), func(r *run) flow {
		x := r.variables[d.slot]
		validate(r.Tracer, d.Name, x, d.structure, d.traceLimits(r, x.Shape))
		if !isData {
			r.model.output(d.Name, x)
		} else if !x.IsScalar() {
			r.Detach(x.Cells)
		}
		return proceeds
	}
}

// validate requires a value to meet its constraints.
func validate(t *trace.Tracer, name string, x trace.Tensor, s *structure, l limits) {
	if s != nil {
		s.validate(t, name, x)
	}
	if len(l[lower].Cells)+len(l[upper].Cells) == 0 {
		return
	}
	t.Each(len(x.Cells), func(i int) ir.Value {
		v := x.Cells[i]
		require := func(low, high ir.Value, relation string, bound ir.Value) {
			t.RequireOrder(low, high, func() string {
				return trace.ElementName(name, x.Shape, i) + " is " + t.Show(v) + ", but must be " + relation + " " + t.Show(bound)
			})
		}
		if bound, given := l.at(&t.Graph, lower, i); given {
			require(bound, v, "at least", bound)
		}
		if bound, given := l.at(&t.Graph, upper, i); given {
			require(v, bound, "at most", bound)
		}
		return v
	})
}
