package nuts

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/elementary"
)

// density gives the log density at q, and fills in its gradient.
type density func(q, gradient []float64) float64

// plain is a backend over a Go function. It counts its work.
type plain struct {
	density      density
	calls, steps int
}

func (b *plain) Advance(_ context.Context, requests []backend.Request) error {
	b.calls++
	for _, r := range requests {
		from, half := r.From, r.Step/2
		for k := range r.To {
			to := &r.To[k]
			copyState(to, &from)
			for i := 0; r.Step != 0 && i < len(to.Position); i++ {
				to.Momentum[i] += float64(half * to.Gradient[i])
				to.Position[i] += float64(r.Step * (r.InverseMetric[i] * to.Momentum[i]))
			}
			to.LogDensity = b.density(to.Position, to.Gradient)
			for i := 0; r.Step != 0 && i < len(to.Position); i++ {
				to.Momentum[i] += float64(half * to.Gradient[i])
			}
			from = *to
			b.steps++
		}
	}
	return nil
}

func (*plain) Device() (name, deviation string) { return "test", "" }
func (*plain) Close() error                     { return nil }

func opener(d density) func() backend.Backend {
	return func() backend.Backend { return &plain{density: d} }
}

func normal(sds ...float64) density {
	return func(q, gradient []float64) (logp float64) {
		for i, sd := range sds {
			z := q[i] / sd
			logp, gradient[i] = logp-float64(0.5*z*z), -z/sd
		}
		return logp
	}
}

// correlated is two standard normals with correlation rho.
func correlated(rho float64) density {
	return func(q, gradient []float64) float64 {
		gradient[0], gradient[1] = (rho*q[1]-q[0])/(1-rho*rho), (rho*q[0]-q[1])/(1-rho*rho)
		return (q[0]*gradient[0] + q[1]*gradient[1]) / 2
	}
}

// logExponential is the log of a standard exponential in each dimension: skewed, with one steep side.
func logExponential(q, gradient []float64) (logp float64) {
	for i, x := range q {
		e := elementary.Exp(x)
		logp, gradient[i] = logp+x-e, 1-e
	}
	return logp
}

// halfNormal has a wall at 0, beyond which nothing is a number.
func halfNormal(q, gradient []float64) float64 {
	if q[0] < 0 {
		gradient[0] = math.NaN()
		return math.NaN()
	}
	return normal(1)(q, gradient)
}

// funnel is Neal's, whose neck makes trajectories diverge.
func funnel(q, gradient []float64) float64 {
	precision := elementary.Exp(-q[0])
	logp := -q[0] * q[0] / 18
	gradient[0] = -q[0] / 9
	for i := 1; i < len(q); i++ {
		square := float64(q[i] * q[i] * precision)
		logp -= float64(0.5 * (square + q[0]))
		gradient[0] += float64(0.5 * (square - 1))
		gradient[i] = -q[i] * precision
	}
	return logp
}

func settingsFor(dimension, warmup, draws int) Settings {
	s := Settings{Seed: 7, Warmup: warmup, Draws: draws, AdaptDelta: 0.8, MaxDepth: 10, InitRadius: UsualRadius}
	for i := range dimension {
		s.Names = append(s.Names, fmt.Sprintf("q[%d]", i+1))
	}
	return s
}

// record holds every iteration of each chain.
type record [][]Iteration

func recording(numbers ...int) (record, []Chain) {
	all, chains := make(record, len(numbers)), make([]Chain, len(numbers))
	for i, number := range numbers {
		chains[i] = Chain{Number: number, Observe: func(it *Iteration) error {
			kept := *it
			kept.Position, kept.InverseMetric = slices.Clone(it.Position), slices.Clone(it.InverseMetric)
			all[i] = append(all[i], kept)
			return nil
		}}
	}
	return all, chains
}

func sample(t *testing.T, s Settings, open func() backend.Backend, numbers ...int) record {
	t.Helper()
	all, chains := recording(numbers...)
	if err := RunApart(t.Context(), s, chains, open); err != nil {
		t.Fatal(err)
	}
	return all
}

func (r record) digest() string {
	hash := sha256.New()
	for _, it := range slices.Concat(r...) {
		for _, part := range []any{
			it.Position, it.InverseMetric, []float64{it.LogDensity, it.Energy, it.Acceptance, it.StepSize},
			[]int64{int64(it.Number), int64(it.Depth), int64(it.Steps), it.Gradients}, it.Divergent,
		} {
			_ = binary.Write(hash, binary.LittleEndian, part)
		}
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// after maps the iterations from the given one on, by chain.
func (r record) after(warmup int, f func(*Iteration) float64) [][]float64 {
	values := make([][]float64, len(r))
	for c, chain := range r {
		for i := range chain[warmup:] {
			values[c] = append(values[c], f(&chain[warmup+i]))
		}
	}
	return values
}
