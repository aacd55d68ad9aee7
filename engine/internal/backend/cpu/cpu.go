// Package cpu runs programs on one core of the processor, with the bits of
// [ir.Program.Run].
//
// [Compile] unrolls a program into the straight code of package isa: wide maps
// and sums become instructions on blocks, and the rest instructions on scalars.
// Package machine runs that code, a whole gradient for each call into assembly.
package cpu

import (
	"context"

	"github.com/ulpscope/ulpscope/engine/internal/backend"
)

// NewBackend makes a backend that carries out any number of requests, one after another.
func (c *Code) NewBackend() backend.Backend {
	return &integrator{c.NewEvaluator(), make([]float64, len(c.results))}
}

type integrator struct {
	evaluator *Evaluator
	results   []float64
}

func (*integrator) Device() (name, deviation string) { return "cpu", "" }
func (*integrator) Close() error                     { return nil }

func (t *integrator) Advance(ctx context.Context, requests []backend.Request) error {
	for i := range requests {
		r := &requests[i]
		from := &r.From
		for k := range r.To {
			if err := ctx.Err(); err != nil {
				return err
			}
			t.leapfrog(r, from, &r.To[k])
			from = &r.To[k]
		}
	}
	return nil
}

// leapfrog converts each product, which forbids the compiler to fuse it.
func (t *integrator) leapfrog(r *backend.Request, from, to *backend.State) {
	if r.Step == 0 {
		copy(to.Position, from.Position)
		copy(to.Momentum, from.Momentum)
		t.differentiate(to)
		return
	}
	step, half, n := r.Step, r.Step/2, len(to.Position)
	position, momentum, gradient := to.Position, to.Momentum[:n], to.Gradient[:n]
	q, p, g, metric := from.Position[:n], from.Momentum[:n], from.Gradient[:n], r.InverseMetric[:n]
	for i := range position {
		midway := p[i] + float64(half*g[i])
		momentum[i], position[i] = midway, q[i]+float64(step*float64(metric[i]*midway))
	}
	t.differentiate(to)
	for i := range momentum {
		momentum[i] += float64(half * gradient[i])
	}
}

func (t *integrator) differentiate(s *backend.State) {
	t.evaluator.Evaluate(s.Position, t.results)
	s.LogDensity = t.results[0]
	copy(s.Gradient, t.results[1:])
}
