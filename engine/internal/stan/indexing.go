package stan

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/stan/library"
	"github.com/ulpscope/ulpscope/engine/internal/stan/syntax"
	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

// view is a part of a value, which can be read or assigned.
type view struct {
	trace.Tensor
	// positions says where in Cells each element is. It is nil if they are all of Cells, in order.
	positions []int
}

// reference is a checked expression with its indices.
type reference struct {
	of library.Type
	// name is what errors call it.
	name string
	view func(*run) view
}

// index is one checked index. Exactly one of its functions is set; both count from 0.
type index struct {
	single   func(r *run, size int) int
	multiple func(r *run, size int) []int
}

func (c *checker) indexed(e *syntax.Expr) expression {
	ref := c.reference(e)
	return assignedIfInt(e.At, "this element of "+ref.name, expression{ref.of, func(r *run) trace.Tensor {
		v := ref.view(r)
		if v.positions == nil {
			return v.Tensor
		}
		return r.Arrange(v.Shape, func(i int) ir.Value { return v.Cells[v.positions[i]] })
	}})
}

func (c *checker) reference(e *syntax.Expr) reference {
	if e.Kind != syntax.Indexed {
		whole, name := expression{}, "this value"
		if e.Kind == syntax.Variable {
			whole, name = c.storage(e), e.Text
		} else {
			whole = c.expression(e)
		}
		return reference{whole.of, name, func(r *run) view { return view{Tensor: whole.trace(r)} }}
	}
	base := c.reference(e.Operands[0])
	if count := len(e.Operands) - 1; count > base.of.Rank() {
		c.fail(e.Operands[1+base.of.Rank()].At, "too many indices: %s is %s here, and has %d", base.name, base.of, count)
	}
	var indices []index
	for _, operand := range e.Operands[1:] {
		indices = append(indices, c.index(operand, base.name))
	}
	spot := c.spot(e.At)
	return reference{indexedType(base.of, indices), base.name, func(r *run) view {
		v, rest := base.view(r), indices
		for ; len(rest) > 0 && rest[0].single != nil && v.positions == nil; rest = rest[1:] {
			v.Tensor = v.Row(rest[0].single(r, v.Shape[0]))
		}
		if len(rest) > 0 {
			return r.gather(spot, v, rest)
		}
		return v
	}}
}

func indexedType(of library.Type, indices []index) library.Type {
	dropped := func(d int) bool { return d < len(indices) && indices[d].single != nil }
	result := of
	for d := range of.Dims {
		if dropped(d) {
			result.Dims--
		}
	}
	switch row, column := dropped(of.Dims), dropped(of.Dims+1); {
	case row && (column || of.Base != library.Matrix):
		result.Base = library.Real
	case row:
		result.Base = library.RowVector
	case column:
		result.Base = library.Vector
	}
	return result
}

func (c *checker) index(e *syntax.Expr, name string) index {
	within := func(r *run, i, size int) int {
		if i < 1 || i > size {
			r.FailAt(e.At, "index %d is out of range: %s has size %d there", i, name, size)
		}
		return i - 1
	}
	if e.Kind == syntax.Range {
		return index{multiple: c.slice(e, within)}
	}
	value := c.expression(e)
	switch {
	case value.of == intType:
		return index{single: func(r *run, size int) int {
			return within(r, r.Integer(value.trace(r).Cells[0], e.At, "an index"), size)
		}}
	case value.of != library.Type{Base: library.Int, Dims: 1}:
		c.fail(e.At, "an index must be an int, an array of ints or a range, and this is %s", value.of)
	}
	return index{multiple: func(r *run, size int) []int {
		cells := value.trace(r).Cells
		list := make([]int, len(cells))
		for i, v := range cells {
			list[i] = within(r, r.Integer(v, e.At, "an index"), size)
		}
		return list
	}}
}

func (c *checker) slice(e *syntax.Expr, within func(r *run, i, size int) int) func(*run, int) []int {
	var ends [2]func(*run) int
	for i, operand := range e.Operands {
		if operand != nil {
			ends[i] = c.integer(operand, "the end of a slice")
		}
	}
	return func(r *run, size int) (list []int) {
		bounds := [2]int{1, size}
		for i, end := range ends {
			if end != nil {
				bounds[i] = end(r)
			}
		}
		if bounds[1] < bounds[0] {
			return nil
		}
		for i, last := within(r, bounds[0], size), within(r, bounds[1], size); i <= last; i++ {
			list = append(list, i)
		}
		return list
	}
}

// gather applies any indices to a view.
func (r *run) gather(s trace.Spot, v view, indices []index) view {
	var shape []int
	picks := make([][]int, len(indices))
	for d, index := range indices {
		if index.single != nil {
			picks[d] = []int{index.single(r, v.Shape[d])}
			continue
		}
		picks[d] = index.multiple(r, v.Shape[d])
		shape = append(shape, len(picks[d]))
		r.Spend(s.At, len(picks[d]))
	}
	r.Begin(s)
	shape = append(shape, v.Shape[len(indices):]...)
	positions, inner := make([]int, r.Size(shape...)), r.Size(v.Shape[len(indices):]...)
	r.Spend(s.At, len(positions)*len(picks))
	for i := range positions {
		position, rest, stride := i%inner, i/inner, inner
		for d, pick := range slices.Backward(picks) {
			position, rest, stride = position+stride*pick[rest%len(pick)], rest/len(pick), stride*v.Shape[d]
		}
		if positions[i] = position; v.positions != nil {
			positions[i] = v.positions[position]
		}
	}
	return view{trace.Tensor{Shape: shape, Cells: v.Cells}, positions}
}

func (c *checker) assignment(s *syntax.Assignment) statement {
	root := s.Left
	for root.Kind == syntax.Indexed {
		root = root.Operands[0]
	}
	left := c.reference(s.Left)
	if root.Kind != syntax.Variable {
		c.fail(s.At, "only a variable or a part of one can be assigned")
	}
	switch v := c.variable(root); {
	case v.fixed != "":
		c.fail(s.At, "%s can't be assigned: %s", root.Text, v.fixed)
	case v.region != c.region:
		c.fail(s.At, "%s can't be assigned here: it belongs to %s", root.Text, v.region)
	}
	c.variable(root).assignments++
	right := c.expression(s.Right)
	if s.Operator != "" {
		right = c.operator(s.At, s.Operator, []expression{c.expression(s.Left), right})
	}
	c.assignable(s.At, left.name, left.of, right.of)
	return func(r *run) flow {
		value := right.trace(r)
		r.assign(s.At, left.name, left.view(r), value)
		return proceeds
	}
}

func (c *checker) assignable(at ir.Position, name string, left, right library.Type) {
	if !left.Accepts(right) {
		c.fail(at, "%s is %s here, and can't be assigned %s", name, left, right)
	}
}

func (r *run) assign(at ir.Position, name string, to view, value trace.Tensor) {
	if !slices.Equal(to.Shape, value.Shape) && (to.Shape[0] != 0 || value.Shape[0] != 0) {
		r.FailAt(at, "%s has size %s here, and can't be assigned size %s", name, trace.ShapeText(to.Shape), trace.ShapeText(value.Shape))
	}
	if len(value.Cells) > 1 {
		value = r.Clone(value) // which may overlap what it is assigned to
	}
	for i, v := range value.Cells {
		if to.positions != nil {
			i = to.positions[i]
		}
		r.write(&to.Cells[i], v)
	}
}
