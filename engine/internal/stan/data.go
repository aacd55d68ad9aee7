package stan

import (
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/stan/dataset"
	"github.com/ulpscope/ulpscope/engine/internal/stan/library"
	"github.com/ulpscope/ulpscope/engine/internal/stan/syntax"
	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

func (c *checker) dataVariable(written *syntax.Declaration) statement {
	d := c.declaration(written)
	d.slot = c.declare(d.At, d.Name, d.of, "it is data")
	return func(r *run) flow {
		shape := d.shape(r)
		given := d.read(r, shape)
		x := r.Arrange(shape, func(i int) ir.Value { return r.Data(given.Values[i]) })
		r.variables[d.slot] = x
		if given == nil {
			return proceeds
		}
		l := d.traceLimits(r, shape)
		blame(r.data, given, func() { validate(r.Tracer, d.Name, x, d.structure, l) })
		return proceeds
	}
}

// read finds a variable in the data. It gives nil for an empty one that is left out.
func (d *declaration) read(r *run, shape []int) *dataset.Variable {
	var given *dataset.Variable
	if r.data != nil {
		given = r.data.Lookup(d.Name)
	}
	switch {
	case given != nil:
	case slices.Contains(shape, 0):
		return nil
	case r.data == nil:
		r.Fail("%s is data, but no data file was given", d.Name)
	default:
		r.Fail("%s is missing from %s", d.Name, r.dataName)
	}
	requireShape(r.data, given, d.Name, shape)
	if d.of.Base == library.Int {
		for i, x := range given.Values {
			if x != math.Trunc(x) || math.Abs(x) > math.MaxInt32 {
				r.data.Fail(given, "%s is %s, but must be an int of 32 bits", trace.ElementName(d.Name, shape, i), r.Show(r.Data(x)))
			}
		}
	}
	return given
}

func requireShape(file *dataset.File, given *dataset.Variable, name string, shape []int) {
	// An empty array can't show the sizes inside it.
	if slices.Equal(given.Shape, shape) || len(given.Values) == 0 && slices.Contains(shape, 0) {
		return
	}
	describe := func(shape []int) string {
		if len(shape) == 0 {
			return "is a single number"
		}
		return "has size " + trace.ShapeText(shape)
	}
	file.Fail(given, "%s %s here, but %s in the model", name, describe(given.Shape), describe(shape))
}
