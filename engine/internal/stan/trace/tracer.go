// Package trace records a model's run as a graph. It chooses the sites that
// make the graph roll up into few and regular instructions, collects the target
// and the run-time checks, and keeps the run within its limits.
package trace

import (
	"context"
	"fmt"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/special"
	"github.com/ulpscope/ulpscope/engine/internal/stan/syntax"
	"github.com/ulpscope/ulpscope/engine/memory"
)

// Limits bound the memory and the time that tracing takes.
type Limits struct {
	// Nodes bounds the graph before its gradient, and the elements of one value.
	Nodes int
	// Work counts statements, and elements made, copied or read.
	Work int
}

const (
	// short is the most iterations or elements that get a site each.
	short = 8
	// mostCopies bounds the sites that nested short loops make of one expression.
	mostCopies = 32
	// mostSites is where loops and calls stop getting sites of their own.
	mostSites = 3000
)

// Tracer is the state of one run.
type Tracer struct {
	special.Math
	// Path is 1 where the code being traced is reached, and otherwise 0.
	Path ir.Value
	// Scope holds the sites of the expressions being traced.
	Scope Scope
	// Strict makes it an error to add a constant that is not finite to the target.
	Strict bool

	ctx    context.Context
	file   string
	limits Limits
	// work is what has been spent, and nextPoll when to look at the context again.
	work, nextPoll int
	// stored counts the terms of sums, which take memory as nodes do.
	stored int

	at     ir.Position
	here   place
	spare  []ir.Value
	target collection
	checks collection
	// checked, totals, results and folded keep work from being repeated.
	checked map[ir.Value]bool
	totals  map[uint64]total
	results map[call]ir.Value
	folded  map[constantCall]float64
}

// Scope stands for the calls and the unrolled iterations that lead to some code.
type Scope struct {
	site ir.Site
	// copies is how many scopes like this one the short loops around it have made.
	copies int
	// repeated says that a long loop is around it.
	repeated bool
}

// place is a site, and how many parts have been split off since it was entered.
type place struct {
	site  ir.Site
	parts int
}

// New starts a run of the program in file.
func New(ctx context.Context, file string, limits Limits) *Tracer {
	m := special.Math{Builder: ir.NewBuilder()}
	m.Growing = func(bytes int64) {
		if err := ctx.Err(); err != nil {
			syntax.Abort(err)
		}
		if err := memory.Afford(ctx, bytes); err != nil {
			syntax.Abort(fmt.Errorf("%s: %w", file, err))
		}
	}
	return &Tracer{
		Math: m, Path: m.Literal(1), Scope: Scope{copies: 1}, ctx: ctx, file: file, limits: limits,
		checked: map[ir.Value]bool{}, totals: map[uint64]total{}, results: map[call]ir.Value{}, folded: map[constantCall]float64{},
	}
}

// Spot is one operation in the model's text.
type Spot struct {
	Key int
	At  ir.Position
}

// Begin starts the operation at a spot. Its operands must have been traced already.
func (t *Tracer) Begin(s Spot) {
	t.at = s.At
	t.enter(t.Site(t.Scope.site, s.Key, s.At))
	t.Spend(s.At, 2)
}

func (t *Tracer) enter(s ir.Site) {
	t.here = place{site: s}
	t.Enter(s)
}

// part gives the next step of the current operation its own site.
func (t *Tracer) part() ir.Site {
	t.here.parts++
	return t.Site(t.here.site, short+t.here.parts, t.at)
}

// Position is that of the current operation.
func (t *Tracer) Position() ir.Position { return t.at }

// Fail ends the run with an error at the current operation.
func (t *Tracer) Fail(format string, args ...any) { t.FailAt(t.at, format, args...) }

// FailAt ends the run with an error.
func (t *Tracer) FailAt(at ir.Position, format string, args ...any) {
	syntax.Fail(t.file, at, format, args...)
}

// Spend counts work, and ends the run if it is over a limit or cancelled.
func (t *Tracer) Spend(at ir.Position, work int) {
	const pollEvery = 1 << 12
	if t.work += work; t.work < t.nextPoll {
		return
	}
	t.nextPoll = t.work + pollEvery
	const advice = "is there a loop that never ends? Otherwise the model and its data are too large"
	switch {
	case t.ctx.Err() != nil:
		syntax.Abort(t.ctx.Err())
	case t.Len()+t.stored/4 > t.limits.Nodes:
		t.FailAt(at, "the model takes more than %s operations: %s", finding.Count(int64(t.limits.Nodes)), advice)
	case t.work > t.limits.Work:
		t.FailAt(at, "the model is still running after %s steps: %s", finding.Count(int64(t.limits.Work)), advice)
	}
}

// Loop gives the scope of each iteration of a loop, whose count is 0 if it is
// unknown. Those of a short loop differ, so that inside a long one each is a map.
func (t *Tracer) Loop(s Spot, count int) func(iteration int) Scope {
	outer := t.Scope
	site := t.Site(outer.site, s.Key, s.At)
	if count == 0 || !t.unrolls(site, count) {
		return func(int) Scope { return Scope{site, outer.copies, true} }
	}
	return func(i int) Scope { return Scope{t.Site(site, i, s.At), outer.copies * count, outer.repeated} }
}

// unrolls gives the same answer each time for a site, since sites are numbered as they are made.
func (t *Tracer) unrolls(site ir.Site, count int) bool {
	return count <= short && t.Scope.copies*count <= mostCopies && site < mostSites
}

// Callee is the scope of a call of a function. Each call has its own, as if the function were written out there.
func (t *Tracer) Callee(call, function Spot) Scope {
	scope := t.Scope
	if scope.site = t.Site(scope.site, call.Key, call.At); scope.site >= mostSites {
		scope.site = t.Site(ir.Root, function.Key, function.At)
	}
	return scope
}

// Each traces the elements of a vectorised step.
func (t *Tracer) Each(count int, element func(i int) ir.Value) []ir.Value {
	cells, site := t.Cells(count), t.part()
	here, outer, cursor := t.here, t.Scope, t.Enter(site)
	apart := count > 1 && outer.repeated && t.unrolls(site, count)
	if apart {
		t.Scope.copies *= count
	}
	t.Scope.repeated = outer.repeated || count > short
	for i := range cells {
		if t.Spend(t.at, 2); apart {
			t.enter(t.Site(site, i, t.at))
		} else {
			t.enter(site)
		}
		cells[i] = element(i)
	}
	t.here, t.Scope = here, outer
	t.Resume(cursor)
	return cells
}

// Map traces a function of each cell.
func (t *Tracer) Map(cells []ir.Value, f func(ir.Value) ir.Value) []ir.Value {
	return t.Each(len(cells), func(i int) ir.Value { return f(cells[i]) })
}
