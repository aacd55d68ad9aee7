package stan

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/stan/dataset"
	"github.com/ulpscope/ulpscope/engine/internal/stan/syntax"
	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

// CheckInit requires a file of initial values to set some parameter, and tells of its other names.
func (m *Model) CheckInit(init Source) (notices []string, err error) {
	file, err := dataset.Parse(init.Name, init.Text)
	if err != nil {
		return nil, err
	}
	var parameters []string
	for _, p := range m.parameters {
		parameters = append(parameters, p.name)
	}
	given := file.Names()
	others := slices.DeleteFunc(slices.Clone(given), func(name string) bool { return slices.Contains(parameters, name) })
	switch len(others) {
	case len(given):
		return nil, fmt.Errorf("%s sets none of the model's parameters, which are %s", finding.Visible(init.Name), someOf(parameters))
	case 0:
		return nil, nil
	}
	return []string{fmt.Sprintf("%s: names that are not parameters were ignored: %s", finding.Visible(init.Name), someOf(others))}, nil
}

func someOf(names []string) string {
	const most = 8
	if len(names) > most {
		names = append(names[:most:most], "…")
	}
	return finding.Visible(strings.Join(names, ", "))
}

// Unconstrain overwrites the elements of point whose parameters the JSON file init gives, and
// counts them. A bound on another parameter takes that from point. An error leaves point alone.
func (m *Model) Unconstrain(ctx context.Context, init Source, point []float64) (given int, err error) {
	if len(point) != m.Graph.Parameters() {
		return 0, fmt.Errorf("the model has %d unconstrained values, and the point %d", m.Graph.Parameters(), len(point))
	}
	file, err := dataset.Parse(init.Name, init.Text)
	if err != nil {
		return 0, err
	}
	defer syntax.Catch(&err)
	changed := slices.Clone(point)
	for _, p := range m.parameters {
		value := file.Lookup(p.name)
		if value == nil {
			continue
		}
		requireShape(file, value, p.name, p.shape)
		// The inverse transforms are traced on constants, which folds them with the IR's own arithmetic.
		t := trace.New(ctx, init.Name, trace.Limits{Nodes: math.MaxInt32, Work: math.MaxInt})
		blame(file, value, func() {
			x := t.Arrange(p.shape, func(i int) ir.Value { return t.Data(value.Values[i]) })
			free := p.unconstrain(t, x, m.limitsAt(t, p.limits, changed))
			for k, i := range p.order {
				u, _ := t.Constant(free[i])
				if changed[p.start+k] = u; math.IsNaN(u) || math.IsInf(u, 0) {
					t.Fail("%s must start finite and strictly inside its constraints", m.UnconstrainedNames[p.start+k])
				}
			}
		})
		given += len(p.order)
	}
	copy(point, changed)
	return given, nil
}

// blame runs a check of a variable, and gives any fault the variable's place in its file.
func blame(file *dataset.File, v *dataset.Variable, check func()) {
	err := func() (err error) {
		defer syntax.Catch(&err)
		check()
		return nil
	}()
	if fault, isFault := errors.AsType[*syntax.Error](err); isFault {
		file.Fail(v, "%s", fault.Message)
	} else if err != nil {
		syntax.Abort(err)
	}
}

// limitsAt evaluates limits at a point, as constants of t.
func (m *Model) limitsAt(t *trace.Tracer, l limits, point []float64) limits {
	for which, limit := range l {
		if len(limit.Cells) > 0 {
			values, _ := m.Graph.Schedule(limit.Cells, ir.Variant{}).Run(point)
			l[which] = t.Arrange(limit.Shape, func(i int) ir.Value { return t.Data(values[i]) })
		}
	}
	return l
}

func (p *parameter) unconstrain(t *trace.Tracer, x trace.Tensor, l limits) (free []ir.Value) {
	validate(t, p.name, x, p.structure, l)
	if p.structure == nil {
		return t.Each(len(x.Cells), func(i int) ir.Value { return unbound(t, &l, i, x.Cells[i]) })
	}
	if len(x.Cells) > 0 {
		for vector := range slices.Chunk(x.Cells, p.shape[len(p.shape)-1]) {
			free = append(free, p.structure.unconstrain(t, vector)...)
		}
	}
	return free
}

// unbound is the inverse of [parameter.bound].
func unbound(t *trace.Tracer, l *limits, i int, x ir.Value) ir.Value {
	low, hasLow := l.at(&t.Graph, lower, i)
	high, hasHigh := l.at(&t.Graph, upper, i)
	switch {
	case hasLow && hasHigh:
		return t.Log(t.Div(t.Sub(x, low), t.Sub(high, x)))
	case hasLow:
		return t.Log(t.Sub(x, low))
	case hasHigh:
		return t.Log(t.Sub(high, x))
	}
	if centre, given := l.at(&t.Graph, offset, i); given {
		x = t.Sub(x, centre)
	}
	if scale, given := l.at(&t.Graph, multiplier, i); given {
		x = t.Div(x, scale)
	}
	return x
}
