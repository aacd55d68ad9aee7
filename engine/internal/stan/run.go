package stan

import (
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/stan/dataset"
	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

// run is the state of a program being traced.
type run struct {
	*trace.Tracer
	model *Model
	// data is nil if there is no data file.
	data     *dataset.File
	dataName string

	frame
	// journal is that of the innermost branch on parameters, or nil.
	journal *journal
	// stack holds the operands of the operations under way.
	stack []trace.Tensor
	// rejecting says that the panic under way is a rejection.
	rejecting bool

	// point is nil unless this run is for [Model.Explain], with constants for parameters.
	point []float64
	// firstNaN is where such a run first made NaN of numbers.
	firstNaN ir.Position
}

// frame belongs to the blocks, or to one call of a function.
type frame struct {
	variables []trace.Tensor
	depth     int
	// exits are the return statements reached so far.
	exits []exit
	// normalised says that _lupdf keeps its constants, as it does under a call of _lpdf.
	normalised bool
}

type exit struct {
	path  ir.Value
	value trace.Tensor
}

// flow says how a statement ended.
type flow uint8

const (
	proceeds flow = iota
	breaks
	continues
	returns
	rejects
)

type statement func(*run) flow

// rejection unwinds from a reject to the branch that it is in. It may start inside an expression.
type rejection struct{}

func (r *run) program(p *program) {
	r.variables = make([]trace.Tensor, p.slots)
	for _, s := range p.statements {
		s(r)
	}
}

// attempt runs some code, and catches its rejection.
func (r *run) attempt(body statement) (ended flow) {
	scope, operands := r.Scope, len(r.stack)
	defer func() {
		if r.rejecting {
			_ = recover()
			r.Scope, r.stack, r.rejecting, ended = scope, r.stack[:operands], false, rejects
		}
	}()
	return body(r)
}

// reject unwinds to the innermost attempt.
func (r *run) reject() {
	r.rejecting = true
	panic(rejection{})
}

// journal records what a branch has overwritten.
type journal struct {
	cells  []*ir.Value
	before map[*ir.Value]ir.Value
}

// write is the only way to change a variable.
func (r *run) write(cell *ir.Value, v ir.Value) {
	if j := r.journal; j != nil {
		if _, known := j.before[cell]; !known {
			j.cells, j.before[cell] = append(j.cells, cell), *cell
		}
	}
	*cell = v
}

// arm is a branch that has been traced and undone.
type arm struct {
	ended flow
	// path is where its end is reached, and narrowed says that this is not all of where it starts.
	path     ir.Value
	narrowed bool
	// returned says that it has a return statement, however it ended.
	returned bool
	cells    []*ir.Value
	after    map[*ir.Value]ir.Value
}

func (a *arm) value(cell *ir.Value) ir.Value {
	if v, written := a.after[cell]; written {
		return v
	}
	return *cell
}

func (r *run) arm(s trace.Spot, path ir.Value, body statement) *arm {
	outer, j := r.journal, &journal{before: map[*ir.Value]ir.Value{}}
	r.journal, r.Path = j, path
	exits := len(r.exits)
	ended := r.attempt(body)
	if ended == breaks || ended == continues {
		r.FailAt(s.At, "a break or continue under a condition that depends on the parameters is not supported")
	}
	r.journal = outer
	r.Spend(s.At, 32*(1+len(j.cells)))
	for _, cell := range j.cells {
		j.before[cell], *cell = *cell, j.before[cell]
	}
	return &arm{ended, r.Path, r.Path != path, len(r.exits) > exits, j.cells, j.before}
}

// fork is the spots of a choice: where it splits the path, and where it merges the variables.
type fork struct{ split, merge trace.Spot }

func (c *checker) fork(at ir.Position) fork { return fork{c.spot(at), c.spot(at)} }

// branch traces both sides of a condition on the parameters, and merges what they leave.
// A rejection doesn't narrow the path, since nothing matters where it happens.
func (r *run) branch(f fork, condition ir.Value, yes, no statement) (ended flow, reached [2]bool) {
	r.Begin(f.split)
	path, zero := r.Path, r.Literal(0)
	yesPath, noPath := r.Select(condition, path, zero), r.Select(condition, zero, path)
	a, b := r.arm(f.split, yesPath, yes), r.arm(f.split, noPath, no)
	r.Begin(f.merge)
	r.Path, reached = path, [2]bool{a.ended == proceeds, b.ended == proceeds}
	switch {
	case reached[0] && reached[1]:
		if a.narrowed || b.narrowed {
			r.Path = r.Add(a.path, b.path)
		}
		r.merge(condition, a, b)
	case reached[0]:
		r.adopt(a, b)
	case reached[1]:
		r.adopt(b, a)
	case !a.returned && !b.returned:
		r.Require(zero, func() string { return "both sides of this condition reject" })
		r.reject()
	default:
		return returns, reached
	}
	return proceeds, reached
}

// adopt goes on from the only arm that reaches its end.
func (r *run) adopt(live, dead *arm) {
	if live.narrowed || dead.returned {
		r.Path = live.path
	}
	for _, cell := range live.cells {
		r.write(cell, live.after[cell])
	}
}

func (r *run) merge(condition ir.Value, a, b *arm) {
	cells := slices.Clone(a.cells)
	for _, cell := range b.cells {
		if _, both := a.after[cell]; !both {
			cells = append(cells, cell)
		}
	}
	merged := r.Each(len(cells), func(i int) ir.Value { return r.choose(condition, a.value(cells[i]), b.value(cells[i])) })
	for i, cell := range cells {
		r.write(cell, merged[i])
	}
}

// choose is Select, but keeps a constant that is the same on both sides.
func (r *run) choose(condition, yes, no ir.Value) ir.Value {
	x, xConstant := r.Constant(yes)
	if y, yConstant := r.Constant(no); xConstant && yConstant && math.Float64bits(x) == math.Float64bits(y) {
		return yes
	}
	return r.Select(condition, yes, no)
}

func (r *run) chooseTensor(condition ir.Value, yes, no trace.Tensor) trace.Tensor {
	if !slices.Equal(yes.Shape, no.Shape) {
		r.Fail("a size that depends on the parameters is not supported: this is either %s or %s", trace.ShapeText(yes.Shape), trace.ShapeText(no.Shape))
	}
	return trace.Tensor{Shape: yes.Shape, Cells: r.Each(len(yes.Cells), func(i int) ir.Value { return r.choose(condition, yes.Cells[i], no.Cells[i]) })}
}
