package vulkan

import (
	"math"
	"slices"
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/ir/irtest"
	"github.com/ulpscope/ulpscope/engine/internal/vk"
	"github.com/ulpscope/ulpscope/engine/internal/vk/vktest"
)

// rig is the default device under the validation layer, and what the probe says of it.
type rig struct {
	*testing.T
	device *vk.Device
	settings
}

// newRig skips the test on a device of which no identity is promised. One that
// only flushes subnormals will do: tests keep those away from it.
func newRig(t *testing.T) rig {
	t.Helper()
	device := vktest.Open(t)
	if _, ok := device.Floats[64]; !ok {
		t.Skip(device.Name, " has no f64")
	}
	found, err := probe(t.Context(), device, true)
	if err != nil {
		t.Fatal(err)
	}
	if len(found.faults) > 0 {
		t.Skip(device.Name, ": ", found.deviation())
	}
	return rig{t, device, usualSettings(device, found, 4)}
}

func (r rig) open(program *ir.Program) *runner {
	r.Helper()
	b, err := newRunner(r.Context(), r.device, program, r.settings)
	if err != nil {
		r.Fatal(err)
	}
	return b
}

// agree runs the requests, and holds each state to the text of backend.Request.
func (r rig) agree(name string, b backend.Backend, program *ir.Program, requests ...backend.Request) {
	r.Helper()
	if err := b.Advance(r.Context(), requests); err != nil {
		r.Fatalf("%s: %v", name, err)
	}
	for chain, request := range requests {
		want := request.From
		for k, got := range request.To {
			var work []float64
			if want, work = plainStep(program, want, request); r.flushes && slices.ContainsFunc(work, isTiny) {
				break
			}
			g, w := flatten(got), flatten(want)
			for i := range w {
				if !irtest.Same(g[i], w[i]) {
					r.Fatalf("%s, chain %d, step %d: number %d of %d is %v, want %v", name, chain, k, i, len(w), g[i], w[i])
				}
			}
		}
	}
}

// isTiny reports a number that is subnormal, as a float32 at least.
func isTiny(x float64) bool { return x != 0 && math.Abs(x) < 0x1p-126 }

func plainStep(program *ir.Program, from backend.State, r backend.Request) (to backend.State, work []float64) {
	to = backend.State{Position: slices.Clone(from.Position), Momentum: slices.Clone(from.Momentum)}
	kick := func(gradient []float64) {
		for i := 0; i < len(gradient) && r.Step != 0; i++ {
			to.Momentum[i] += float64(r.Step / 2 * gradient[i])
		}
	}
	kick(from.Gradient)
	for i := 0; i < len(to.Position) && r.Step != 0; i++ {
		to.Position[i] += float64(r.Step * float64(r.InverseMetric[i]*to.Momentum[i]))
	}
	results, work := program.Run(to.Position)
	to.LogDensity, to.Gradient = results[0], results[1:]
	kick(to.Gradient)
	return to, work
}

func flatten(s backend.State) []float64 {
	return slices.Concat([]float64{s.LogDensity}, s.Gradient, s.Position, s.Momentum)
}

// trajectory is a request with a start and a metric of its own.
func trajectory(m irtest.Model, seed uint64, step float64, steps int) backend.Request {
	r := backend.Request{From: backend.State{Position: m.Point(seed), Momentum: m.Point(seed + 100), Gradient: m.Point(seed + 200)}, Step: step}
	for _, x := range m.Point(seed + 300) {
		r.InverseMetric = append(r.InverseMetric, 1+x)
	}
	for range steps {
		r.To = append(r.To, backend.NewState(m.Graph.Parameters()))
	}
	return r
}

// evaluation is a request for a step of 0, with a gradient that must be ignored and no metric.
func evaluation(point []float64) backend.Request {
	n := len(point)
	from := backend.State{Position: point, Momentum: slices.Repeat([]float64{math.Copysign(0, -1)}, n), Gradient: slices.Repeat([]float64{math.NaN()}, n)}
	return backend.Request{From: from, To: []backend.State{backend.NewState(n)}}
}

// mixedRequests differ in all that they can.
func mixedRequests(m irtest.Model) []backend.Request {
	return []backend.Request{trajectory(m, 1, 1e-3, 3), evaluation(m.Point(2)), trajectory(m, 3, -2e-3, 5), trajectory(m, 4, 1e-4, 1)}
}
