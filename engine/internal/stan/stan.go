// Package stan compiles a subset of the Stan language, with its data, to the IR.
//
// The checker resolves every name and type, and turns the program into
// closures. Running those once, on the data and with symbolic parameters,
// traces the model. docs/stan.md describes the subset.
package stan

import (
	"context"
	"fmt"
	"strings"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/stan/dataset"
	"github.com/ulpscope/ulpscope/engine/internal/stan/syntax"
	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
	"github.com/ulpscope/ulpscope/engine/memory"
)

// Source is the text of a model or of a JSON file, and the name that errors give it.
type Source struct {
	Name, Text string
}

// Model is a Stan program traced on its data.
type Model struct {
	Graph *ir.Graph
	// Density is the log density with its Jacobian, and then its gradient. Where
	// a check fails the density is −∞ or NaN, and the gradient means nothing.
	Density []ir.Value
	// Jacobian has the terms that the parameters' transforms add to the log density.
	Jacobian []ir.Value
	// Outputs are the parameters and transformed parameters, constrained, in CmdStan's order. Names has their names.
	Outputs []ir.Value
	Names   []string
	// UnconstrainedNames has one name for each parameter of Graph.
	UnconstrainedNames []string
	// Notices tell of what was skipped.
	Notices []string
	// Source and Data are what it was compiled from.
	Source, Data Source

	limits     trace.Limits
	parameters []parameter
}

// Compile checks a program and traces it on its data. The zero Source stands for no data.
func Compile(ctx context.Context, program, data Source) (*Model, error) {
	return compile(ctx, program, data, trace.Limits{Nodes: 10_000_000, Work: 200_000_000})
}

// What parsing takes for each byte of a program and each element of data.
const sourceBytes, elementBytes = 50, 32

// start checks a program, and prepares to run it.
func start(ctx context.Context, source, data Source, limits trace.Limits) (r *run, checked *program, err error) {
	if err := memory.Afford(ctx, sourceBytes*int64(len(source.Text))); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", source.Name, err)
	}
	if err := memory.Afford(ctx, elementBytes*int64(strings.Count(data.Text, ","))); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", data.Name, err)
	}
	tree, err := syntax.Parse(source.Name, source.Text)
	if err != nil {
		return nil, nil, err
	}
	defer syntax.Catch(&err)
	checked = check(source.Name, tree)
	model := &Model{Notices: checked.notices, Source: source, Data: data, limits: limits}
	r = &run{Tracer: trace.New(ctx, source.Name, limits), model: model, dataName: data.Name}
	if data != (Source{}) {
		r.data, err = dataset.Parse(data.Name, data.Text)
	}
	return r, checked, err
}

func compile(ctx context.Context, program, data Source, limits trace.Limits) (model *Model, err error) {
	r, checked, err := start(ctx, program, data, limits)
	if err != nil {
		return nil, err
	}
	defer syntax.Catch(&err)
	r.program(checked)
	if r.Parameters() == 0 {
		return nil, fmt.Errorf("%s has no parameters, so there is nothing to sample", program.Name)
	}
	r.model.Density = r.Density(checked.target, checked.checks)
	// A copy lets the builder's tables go.
	graph := r.Graph
	r.model.Graph = &graph
	return r.model, nil
}

// output makes a variable part of each draw, with its first index varying fastest.
func (m *Model) output(name string, x trace.Tensor) {
	for _, i := range columnMajor(x.Shape, 0, len(x.Cells)) {
		m.Outputs, m.Names = append(m.Outputs, x.Cells[i]), append(m.Names, trace.ElementName(name, x.Shape, i))
	}
}

// columnMajor lists a tensor's cells with the dimensions from the given one on in reverse order.
func columnMajor(shape []int, from, size int) []int {
	order, sizes := make([]int, size), shape[from:]
	inner := 1
	for _, n := range sizes {
		inner *= n
	}
	for i := range order {
		rest, cell := i%inner, 0
		for _, n := range sizes {
			cell, rest = cell*n+rest%n, rest/n
		}
		order[i] = i - i%inner + cell
	}
	return order
}
