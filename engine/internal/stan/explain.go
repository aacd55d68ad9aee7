package stan

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/stan/syntax"
	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

// Explain names the place in the program that keeps the log density or its
// gradient from being finite at a point. It gives "" if it finds none.
func (m *Model) Explain(ctx context.Context, point []float64) string {
	values := m.Graph.Evaluate(point, ir.Variant{})
	i := slices.IndexFunc(m.Density, func(v ir.Value) bool { return math.IsNaN(values[v]) || math.IsInf(values[v], 0) })
	if i < 0 {
		return ""
	}
	if i == 0 {
		if fault := m.replay(ctx, point); fault != nil {
			return fault.Error()
		}
	}
	fault := syntax.Error{File: m.Source.Name, At: m.Graph.Origin(m.Density[i], values), Message: "the log density stops being finite here"}
	if fault.At.Line == 0 {
		return ""
	}
	if i > 0 {
		fault.Message = "the gradient by " + m.UnconstrainedNames[i-1] + " stops being finite here"
	}
	return fault.Error()
}

// replay runs the program with constants for its parameters, so that each check fails at once and shows its values.
func (m *Model) replay(ctx context.Context, point []float64) *syntax.Error {
	r, checked, err := start(ctx, m.Source, m.Data, m.limits)
	if err == nil {
		// Every term is a constant now, so none may be dropped.
		r.point, r.Strict, r.normalised = point, true, true
		func() {
			defer syntax.Catch(&err)
			r.program(checked)
		}()
	}
	fault, _ := errors.AsType[*syntax.Error](err)
	switch {
	case fault == nil || !strings.Contains(fault.Message, "NaN"):
	case r.firstNaN.Line > 0:
		fault.Message += fmt.Sprintf(" (the first NaN is made at %d:%d)", r.firstNaN.Line, r.firstNaN.Column)
	default:
		fault.Message += " (a real is NaN until it is assigned)"
	}
	return fault
}

func (r *run) watchForNaN(at ir.Position, operands []trace.Tensor, result trace.Tensor) {
	hasNaN := func(x trace.Tensor) bool {
		return slices.ContainsFunc(x.Cells, func(v ir.Value) bool {
			value, _ := r.Constant(v)
			return math.IsNaN(value)
		})
	}
	if r.firstNaN.Line == 0 && hasNaN(result) && !slices.ContainsFunc(operands, hasNaN) {
		r.firstNaN = at
	}
}
