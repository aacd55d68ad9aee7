package vulkan

import (
	"context"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

// Inspector runs a program in a shader that stores the result of every operation, and reads them back.
type Inspector struct {
	runner  *runner
	program *ir.Program
}

// Inspect is [Open] for an [Inspector].
func Inspect(ctx context.Context, program *ir.Program, device string) (*Inspector, error) {
	r, err := open(ctx, withoutLocals(program), Options{Device: device}, true)
	if err != nil {
		return nil, err
	}
	return &Inspector{r, program}, nil
}

// withoutLocals has the same addresses, with room for all of them.
func withoutLocals(program *ir.Program) *ir.Program {
	whole := *program
	whole.Size, whole.Stages = whole.FullSize, slices.Clone(whole.Stages)
	for i := range whole.Stages {
		stage := &whole.Stages[i]
		stage.Instructions = slices.Clone(stage.Instructions)
		for k := range stage.Instructions {
			stage.Instructions[k].Local = false
		}
	}
	return &whole
}

func (p *plan) storeAll() {
	for _, phase := range p.phases {
		for _, t := range phase.tasks {
			t.stored = !t.local
		}
	}
}

// Run gives the work array of [ir.Program.Run], as the device computes it.
func (n *Inspector) Run(ctx context.Context, parameters []float64) ([]float64, error) {
	from := backend.NewState(len(parameters))
	copy(from.Position, parameters)
	if err := n.runner.Advance(ctx, []backend.Request{{From: from, To: []backend.State{backend.NewState(len(parameters))}}}); err != nil {
		return nil, err
	}
	return slices.Clone(n.runner.work[:n.program.FullSize]), nil
}

// Close frees the device.
func (n *Inspector) Close() error { return n.runner.Close() }
