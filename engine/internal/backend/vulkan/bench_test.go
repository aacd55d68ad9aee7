package vulkan

import (
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/ir/irtest"
	"github.com/ulpscope/ulpscope/engine/internal/stan"
	"github.com/ulpscope/ulpscope/engine/internal/vk"
)

func regime(t testing.TB) irtest.Model {
	t.Helper()
	read := func(name string) stan.Source {
		text, err := os.ReadFile("../../../../examples/regime/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return stan.Source{Name: name, Text: string(text)}
	}
	m, err := stan.Compile(t.Context(), read("model.stan"), read("data.json"))
	if err != nil {
		t.Fatal(err)
	}
	return irtest.Model{Name: "regime", Graph: m.Graph, Results: m.Density}
}

// BenchmarkRegime counts the gradients a second on the default device, for K steps a request.
func BenchmarkRegime(b *testing.B) {
	m := regime(b)
	device := openForBenchmark(b, m, 256)
	for _, chains := range []int{1, 4, 16, 64, 256} {
		for _, steps := range []int{1, backend.MaxSteps} {
			b.Run(fmt.Sprintf("chains=%d/K=%d", chains, steps), func(b *testing.B) { measure(b, device, m, chains, steps) })
		}
	}
}

// BenchmarkShapes does so for one chain of each shape of model, on 200 observations.
func BenchmarkShapes(b *testing.B) {
	for _, m := range irtest.Models(200) {
		b.Run(m.Name, func(b *testing.B) { measure(b, openForBenchmark(b, m, 1), m, 1, backend.MaxSteps) })
	}
}

func openForBenchmark(b *testing.B, m irtest.Model, chains int) backend.Backend {
	device, err := Open(b.Context(), m.Graph.Schedule(m.Results, ir.Variant{}), Options{Chains: chains})
	if errors.Is(err, vk.ErrUnavailable) {
		b.Skip(err)
	}
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = device.Close() })
	return device
}

func measure(b *testing.B, device backend.Backend, m irtest.Model, chains, steps int) {
	requests := make([]backend.Request, chains)
	for i := range requests {
		requests[i] = trajectory(m, uint64(i), 1e-4, steps)
	}
	for b.Loop() {
		if err := device.Advance(b.Context(), requests); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N*chains*steps)/b.Elapsed().Seconds(), "gradients/s")
}
