package target

import (
	"context"

	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// Soft is our own soft float, which runs every spec.
func Soft() Target { return soft{} }

type soft struct{}

func (soft) Info() Info               { return Info{Name: "soft", Device: "ulpscope's soft float"} }
func (soft) CanRun(vector.Spec) error { return nil }
func (soft) Close() error             { return nil }

func (soft) Run(ctx context.Context, spec vector.Spec, vectors []vector.Vector) error {
	evaluate := spec.Function.Bind(spec.Mode)
	for i := range vectors {
		v := &vectors[i]
		v.Result, v.Flags = evaluate(v.Operands[0], v.Operands[1], v.Operands[2])
	}
	return ctx.Err()
}
