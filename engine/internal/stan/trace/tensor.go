package trace

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

// Tensor is a Stan value of any type. Integers are nodes too, and mostly constant ones.
type Tensor struct {
	// Shape has the array's sizes, then the vector's or the matrix's. It is never changed.
	Shape []int
	// Cells has the last index varying fastest. It may be a variable's own storage.
	Cells []ir.Value
}

// Unassigned is what an integer holds before it is given a value.
const Unassigned = math.MinInt32

// IsScalar tells an int or a real from a container.
func (x Tensor) IsScalar() bool { return len(x.Shape) == 0 }

// At is cell i of a container, and a scalar for any i.
func (x Tensor) At(i int) ir.Value {
	if x.IsScalar() {
		return x.Cells[0]
	}
	return x.Cells[i]
}

// Row is the element at a first index, counted from 0.
func (x Tensor) Row(i int) Tensor {
	size := len(x.Cells) / x.Shape[0]
	return Tensor{x.Shape[1:], x.Cells[i*size:][:size]}
}

// Vector makes a tensor of one dimension.
func Vector(cells []ir.Value) Tensor { return Tensor{[]int{len(cells)}, cells} }

// Scalar makes a tensor of no dimensions.
func (t *Tracer) Scalar(v ir.Value) Tensor {
	cells := t.Cells(1)
	cells[0] = v
	return Tensor{Cells: cells}
}

// Cells makes room for a value. Most are scalars, which come from a shared block.
func (t *Tracer) Cells(count int) []ir.Value {
	const block = 256
	if count > short {
		t.Spend(t.at, count)
		return make([]ir.Value, count)
	}
	if count > len(t.spare) {
		t.spare = make([]ir.Value, block)
	}
	cells := t.spare[:count:count]
	t.spare = t.spare[count:]
	return cells
}

// Clone copies x out of a variable's storage.
func (t *Tracer) Clone(x Tensor) Tensor {
	return Tensor{x.Shape, append(t.Cells(len(x.Cells))[:0], x.Cells...)}
}

// Size counts the cells of a shape, which must be possible.
func (t *Tracer) Size(shape ...int) int {
	size := 1
	for _, n := range shape {
		if n < 0 {
			t.Fail("a size can't be negative, and this is %d", n)
		}
		// Empty dimensions count as one, so that no loop over the others can be endless.
		if n > t.limits.Nodes/size {
			t.Fail("size %s is too large: a value may have %s elements", ShapeText(shape), finding.Count(int64(t.limits.Nodes)))
		}
		size *= max(n, 1)
	}
	if slices.Contains(shape, 0) {
		return 0
	}
	return size
}

// Arrange makes a tensor of cells that exist already.
func (t *Tracer) Arrange(shape []int, cell func(i int) ir.Value) Tensor {
	cells := t.Cells(t.Size(shape...))
	for i := range cells {
		cells[i] = cell(i)
	}
	return Tensor{shape, cells}
}

// Integer reads an int that the run needs at once. The role names it in an error.
func (t *Tracer) Integer(v ir.Value, at ir.Position, role string) int {
	x, constant := t.Constant(v)
	switch {
	case !constant:
		t.FailAt(at, "%s that depends on the parameters is not supported", role)
	case x == Unassigned:
		t.FailAt(at, "an int that was never assigned is used as %s", role)
	}
	return int(x)
}

// AnyVaries reports whether any cell depends on the parameters.
func (t *Tracer) AnyVaries(cells []ir.Value) bool { return slices.ContainsFunc(cells, t.Varies) }

// Detach gives constant cells new nodes of data. Nodes that are shared with
// other values, or simplified as literals, would make a map over them irregular.
func (t *Tracer) Detach(cells []ir.Value) {
	for i, v := range cells {
		if x, constant := t.Constant(v); constant {
			cells[i] = t.Data(x)
		}
	}
}

// Show writes a constant for a message.
func (t *Tracer) Show(v ir.Value) string {
	x, constant := t.Constant(v)
	switch {
	case !constant:
		return "a value that depends on the parameters"
	case x == math.Trunc(x) && math.Abs(x) < 1e15:
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// ShapeText writes a shape for a message: 3, or 2×3.
func ShapeText(shape []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", "×")
}

// ElementName names cell i of a variable: theta[1,2].
func ElementName(name string, shape []int, i int) string {
	if len(shape) == 0 {
		return name
	}
	indices := make([]string, len(shape))
	for d, size := range slices.Backward(shape) {
		indices[d], i = strconv.Itoa(i%size+1), i/size
	}
	return name + "[" + strings.Join(indices, ",") + "]"
}
