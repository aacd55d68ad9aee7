// Package stan compiles a subset of the Stan language, with its data, to the IR.
package stan

import (
	"context"
	"errors"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

// Source is the text of a model or of a JSON file, and the name that errors give it.
type Source struct {
	Name, Text string
}

// Model is a Stan program traced on its data.
type Model struct {
	Graph *ir.Graph
	// Density is the log density with its Jacobian, and then its gradient.
	Density []ir.Value
	// Outputs are the parameters and transformed parameters, constrained, and Names their names.
	Outputs []ir.Value
	Names   []string
	// UnconstrainedNames has one name for each parameter of Graph.
	UnconstrainedNames []string
	// Notices tell of what was skipped.
	Notices []string
}

// Compile checks a program and traces it on its data. The zero Source stands for no data.
func Compile(ctx context.Context, program, data Source) (*Model, error) {
	return nil, errors.ErrUnsupported
}

// Unconstrain overwrites the elements of point whose parameters init gives, and counts them.
func (m *Model) Unconstrain(ctx context.Context, init Source, point []float64) (given int, err error) {
	return 0, errors.ErrUnsupported
}
