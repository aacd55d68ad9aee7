package cpu

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/backend/cpu/machine"
	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/ir/irtest"
)

// agree holds every engine to Program.Run. An evaluator meets all the points, so what one leaves behind is tested too.
func agree(t *testing.T, name string, program *ir.Program, points ...[]float64) {
	t.Helper()
	code, wanted := Compile(program), make([][]float64, len(points))
	for i, point := range points {
		wanted[i], _ = program.Run(point)
	}
	for _, engine := range machine.Engines() {
		e, got := code.NewEvaluator(), make([]float64, program.ResultCount)
		e.engine = engine
		for i, point := range points {
			e.Evaluate(point, got)
			for k, want := range wanted[i] {
				if !irtest.Same(got[k], want) {
					t.Fatalf("%s on %s, point %d: result %d is %v, want %v", name, engine.Name, i, k, got[k], want)
				}
			}
		}
	}
}

func TestModelsKeepEveryBit(t *testing.T) {
	awkward := irtest.Awkward()
	for _, n := range []int{1, 2, wide - 1, wide, 31, 32, 33, 64, 65, 700} {
		for _, m := range irtest.Models(n) {
			points := [][]float64{m.Point(1)}
			for i := n % 4; i < len(awkward); i += 4 {
				point := m.Point(2)
				point[i%len(point)] = awkward[i]
				points = append(points, point)
			}
			for _, variant := range irtest.Variants() {
				agree(t, fmt.Sprint(m.Name, variant, " of ", n), m.Graph.Schedule(m.Results, variant), append(points, m.Point(3))...)
			}
		}
	}
}

func TestRandomProgramsKeepEveryBit(t *testing.T) {
	for seed := range uint64(120) {
		m, others, points := irtest.Tangle(seed)
		for _, variant := range []ir.Variant{{}, irtest.Variants()[1+seed%5]} {
			agree(t, m.Name+variant.String(), m.Graph.Schedule(slices.Concat(m.Results, others), variant), points...)
		}
	}
}

// The gradient of a matrix times a vector adds up the matrix's columns.
func TestSumsOfRowsAndColumnsKeepEveryBit(t *testing.T) {
	for _, shape := range [][2]int{{33, wide - 1}, {40, wide}, {70, 45}, {20, 40}, {65, 66}} {
		b, random := ir.NewBuilder(), rand.New(rand.NewPCG(1, 1))
		vector, squares := make([]ir.Value, shape[1]), make([]ir.Value, shape[0])
		for k := range vector {
			vector[k] = b.Parameter()
		}
		for i := range squares {
			var products []ir.Value
			for _, v := range vector {
				b.Enter(b.Site(ir.Root, 1, ir.Position{}))
				products = append(products, b.Mul(b.Data(random.Float64()), v))
			}
			b.Enter(b.Site(ir.Root, 2, ir.Position{}))
			row := b.Sum(products)
			squares[i] = b.Mul(row, row)
		}
		gradient := b.Gradient(b.Sum(squares))
		for _, variant := range irtest.Variants() {
			agree(t, fmt.Sprint(shape, variant), b.Schedule(gradient, variant), irtest.Model{Graph: &b.Graph}.Point(1))
		}
	}
}

func TestLongProgramsAreSplit(t *testing.T) {
	m := irtest.Models(6000)[3]
	program := m.Graph.Schedule(m.Results, ir.Variant{})
	if chunks := len(Compile(program).chunks); chunks < 2 {
		t.Fatalf("%s has %d chunks, so it tests nothing", m.Name, chunks)
	}
	agree(t, m.Name, program, m.Point(1))
}

// plainStep follows the text of backend.Request.
func plainStep(program *ir.Program, from backend.State, step float64, metric []float64) backend.State {
	to := backend.State{Position: slices.Clone(from.Position), Momentum: slices.Clone(from.Momentum)}
	kick := func(gradient []float64) {
		for i, g := range gradient {
			to.Momentum[i] += float64(step / 2 * g)
		}
	}
	kick(from.Gradient)
	for i, p := range to.Momentum {
		to.Position[i] += float64(step * float64(metric[i]*p))
	}
	results, _ := program.Run(to.Position)
	to.LogDensity, to.Gradient = results[0], results[1:]
	kick(to.Gradient)
	return to
}

func flatten(s backend.State) []float64 {
	return slices.Concat(s.Position, s.Momentum, s.Gradient, []float64{s.LogDensity})
}

// trajectory evaluates at a point, with a gradient that must be ignored, and makes a request that starts there.
func trajectory(t *testing.T, b backend.Backend, m irtest.Model, steps int) []backend.Request {
	t.Helper()
	n := m.Graph.Parameters()
	r := backend.Request{
		From: backend.State{Position: m.Point(1), Momentum: m.Point(2), Gradient: slices.Repeat([]float64{math.NaN()}, n)},
		To:   []backend.State{backend.NewState(n)},
	}
	for _, x := range m.Point(3) {
		r.InverseMetric = append(r.InverseMetric, 1+x)
	}
	if err := b.Advance(t.Context(), []backend.Request{r}); err != nil {
		t.Fatal(err)
	}
	r.From, r.To, r.Step = r.To[0], nil, -0.01
	for range steps {
		r.To = append(r.To, backend.NewState(n))
	}
	return []backend.Request{r}
}

// The digest was taken on amd64, and holds on every processor.
func TestLeapfrogSteps(t *testing.T) {
	digest := fnv.New64a()
	for _, m := range irtest.Models(70) {
		for _, variant := range irtest.Variants() {
			program := m.Graph.Schedule(m.Results, variant)
			b := Compile(program).NewBackend()
			requests := trajectory(t, b, m, 5)
			if err := b.Advance(t.Context(), requests); err != nil {
				t.Fatal(err)
			}
			r := requests[0]
			want := r.From
			for k, got := range r.To {
				if want = plainStep(program, want, r.Step, r.InverseMetric); !slices.Equal(flatten(got), flatten(want)) {
					t.Fatalf("%s%s: step %d gives %v, want %v", m.Name, variant, k, got, want)
				}
				for _, x := range flatten(got) {
					digest.Write(binary.LittleEndian.AppendUint64(nil, math.Float64bits(x)))
				}
			}
		}
	}
	if want := uint64(0xce2f2427a0d7da44); digest.Sum64() != want {
		t.Errorf("the digest is %#x, want %#x", digest.Sum64(), want)
	}
}

func TestStepsDontAllocateAndCanBeCancelled(t *testing.T) {
	m := irtest.Models(70)[3]
	b := Compile(m.Graph.Schedule(m.Results, ir.Variant{})).NewBackend()
	requests := trajectory(t, b, m, backend.MaxSteps)
	ctx, cancel := context.WithCancel(t.Context())
	var err error
	if allocations := testing.AllocsPerRun(5, func() { err = b.Advance(ctx, requests) }); allocations != 0 || err != nil {
		t.Errorf("%v allocations, error %v", allocations, err)
	}
	cancel()
	if err := b.Advance(ctx, requests); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

func BenchmarkEngines(b *testing.B) {
	for _, m := range irtest.Models(200) {
		code := Compile(m.Graph.Schedule(m.Results, ir.Variant{}))
		for _, engine := range machine.Engines() {
			b.Run(m.Name+"/"+engine.Name, func(b *testing.B) {
				e, point, results := code.NewEvaluator(), m.Point(1), make([]float64, len(m.Results))
				e.engine = engine
				for b.Loop() {
					e.Evaluate(point, results)
				}
			})
		}
	}
}
