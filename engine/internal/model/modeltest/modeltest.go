// Package modeltest has models for tests, and backends with planted bugs. No command imports it.
package modeltest

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/model"
	"github.com/ulpscope/ulpscope/engine/internal/stan"
)

// Normal has its likelihood on line 6, as one vectorised statement.
const Normal = `data { int N; vector[N] y; }
parameters { real mu; real<lower=0> sigma; }
model {
  mu ~ normal(0, 5);
  sigma ~ exponential(1);
  y ~ normal(mu, sigma);
}`

// NormalData is for [Normal].
const NormalData = `{"N": 12, "y": [1.2, 0.3, -0.4, 2.1, 0.9, 1.7, -1.1, 0.5, 4.6, 0.1, 1.4, 0.7]}`

// Regime gives the example's program and data, from a test that runs anywhere in the checkout.
func Regime(t *testing.T) (program, data string) {
	t.Helper()
	for dir := "."; len(dir) < 30; dir = filepath.Join("..", dir) {
		if text, err := os.ReadFile(filepath.Join(dir, "examples", "regime", "model.stan")); err == nil {
			numbers, err := os.ReadFile(filepath.Join(dir, "examples", "regime", "data.json"))
			if err != nil {
				t.Fatal(err)
			}
			return string(text), string(numbers)
		}
	}
	t.Fatal("examples/regime is not above this folder")
	return "", ""
}

// Compile makes a model called m.stan.
func Compile(t *testing.T, program, data string) *model.Loaded {
	t.Helper()
	m, err := stan.Compile(t.Context(), stan.Source{Name: "m.stan", Text: program}, stan.Source{Name: "d.json", Text: data})
	if err != nil {
		t.Fatal(err)
	}
	return &model.Loaded{Model: m}
}

// Without gives data that lacks the numbered element of y, from 1.
func Without(t *testing.T, data string, observation int) string {
	t.Helper()
	var fields map[string]any
	if err := json.Unmarshal([]byte(data), &fields); err != nil {
		t.Fatal(err)
	}
	y, _ := fields["y"].([]any)
	fields["y"], fields["N"] = slices.Delete(y, observation-1, observation), len(y)-1
	text, err := json.Marshal(fields)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Bug changes what a backend makes of the density at a position, before the step uses it.
// Before is the state that the step came from, and nil for a plain evaluation.
type Bug func(s, before *backend.State)

// LateLogP reports the log density at the start of each step, as the shader of eXMC did.
func LateLogP(right backend.Backend) Bug {
	return func(s, before *backend.State) {
		if before != nil {
			s.LogDensity = evaluate(right, before.Position).LogDensity
		}
	}
}

// ScaledGradient multiplies the given elements of the gradient, or all if none is given.
func ScaledGradient(factor float64, elements ...int) func(backend.Backend) Bug {
	return Always(func(s, _ *backend.State) {
		for i := range s.Gradient {
			if elements == nil || slices.Contains(elements, i) {
				s.Gradient[i] *= factor
			}
		}
	})
}

// Always is for a bug that needs no backend of its own.
func Always(bug Bug) func(backend.Backend) Bug { return func(backend.Backend) Bug { return bug } }

// Plant gives each of a side's backends a bug, which is made from a backend that is right.
func Plant(side *model.Side, bug func(right backend.Backend) Bug) {
	side.NewCPU = func() backend.Backend {
		right := side.Definition()
		return faulty{right, bug(right)}
	}
}

// faulty takes its own leapfrog steps, so that a wrong gradient moves it wrongly too.
type faulty struct {
	backend.Backend
	bug Bug
}

func evaluate(b backend.Backend, position []float64) backend.State {
	from, to := backend.NewState(len(position)), []backend.State{backend.NewState(len(position))}
	copy(from.Position, position)
	_ = b.Advance(context.Background(), []backend.Request{{From: from, To: to}}) // the CPU fails only if its context ends
	return to[0]
}

func (f faulty) Advance(ctx context.Context, requests []backend.Request) error {
	for _, r := range requests {
		from := &r.From
		for k := range r.To {
			to := &r.To[k]
			if err := f.Backend.Advance(ctx, []backend.Request{{From: *from, Step: r.Step, InverseMetric: r.InverseMetric, To: r.To[k : k+1]}}); err != nil {
				return err
			}
			if r.Step == 0 {
				f.bug(to, nil)
				continue
			}
			f.bug(to, from)
			for i, p := range from.Momentum {
				to.Momentum[i] = p + float64(r.Step/2*from.Gradient[i]) + float64(r.Step/2*to.Gradient[i])
			}
			from = to
		}
	}
	return nil
}
