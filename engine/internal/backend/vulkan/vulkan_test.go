package vulkan

import (
	"context"
	"errors"
	"flag"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/ir/irtest"
	"github.com/ulpscope/ulpscope/engine/internal/vk"
	"github.com/ulpscope/ulpscope/engine/internal/vk/vktest"
)

var (
	observations = flag.Int("observations", 20_000, "the size of the large models")
	tangles      = flag.Uint64("tangles", 3, "how many random models to run on the device")
)

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

// Compiling is slow, so each model gets one variant here, and the plain form in the test of large ones.
func TestVariantsKeepEveryBit(t *testing.T) {
	r := newRig(t)
	for i, m := range irtest.Models(70) {
		variant := irtest.Variants()[(i+3)%6]
		program := m.Graph.Schedule(m.Results, variant)
		b := r.open(program)
		r.agree(m.Name+variant.String(), b, program, mixedRequests(m)...)
		for k, x := range irtest.Awkward() {
			point := m.Point(5)
			point[k%len(point)] = x
			r.agree(m.Name+variant.String(), b, program, evaluation(point))
		}
	}
}

func TestTheExampleKeepsEveryBit(t *testing.T) {
	r, m := newRig(t), regime(t)
	program := m.Graph.Schedule(m.Results, ir.Variant{})
	r.agree(m.Name, r.open(program), program, append(mixedRequests(m)[1:], trajectory(m, 9, 1e-5, backend.MaxSteps))...)
}

func TestLargeModelsKeepEveryBit(t *testing.T) {
	r := newRig(t)
	for _, m := range irtest.Models(*observations) {
		program := m.Graph.Schedule(m.Results, ir.Variant{})
		b := r.open(program)
		t.Logf("%s: %d rounds a step, room for %d chains", m.Name, b.budget.rounds, b.width)
		r.agree(m.Name, b, program, trajectory(m, 1, 1e-7, 2), evaluation(m.Point(2)))
	}
}

func TestRandomModelsKeepEveryBit(t *testing.T) {
	r := newRig(t)
	for seed := range *tangles {
		m, _, points := irtest.Tangle(seed)
		// Some are sliced, and some share all their code.
		r.iterations, r.weight = []int{iterationBudget, 100}[seed%2], []int{weightLimit, weightLimit, 0}[seed%3]
		program := m.Graph.Schedule(m.Results, irtest.Variants()[seed/2%6])
		r.agree(m.Name, r.open(program), program, evaluation(points[0]), evaluation(points[1]), evaluation(points[2]), trajectory(m, 1, 0.01, 2))
	}
}

func TestSplittingChangesNoBit(t *testing.T) {
	r := newRig(t)
	m := irtest.Models(300)[1] // it has loops over parameters, a sum within a map, and sums of gathers
	program := m.Graph.Schedule(m.Results, ir.Variant{})
	whole := r.open(program)
	for _, steps := range []int{1, 3, 32} {
		whole.budget = newBudget(newPlan(program, 0), steps*whole.budget.cost)
		r.agree("some steps a submit", whole, program, append(mixedRequests(m)[1:], trajectory(m, 9, 1e-3, backend.MaxSteps))...)
	}
	r.iterations, r.words = 1, 2*whole.mailbox.words()
	sliced := r.open(program)
	if !sliced.budget.sliced() || sliced.width != 2 {
		t.Fatalf("%+v and %d chains at once test nothing", sliced.budget, sliced.width)
	}
	for _, sliced.budget.window = range []int{1, 2, 7} {
		r.agree("some rounds a submit", sliced, program, mixedRequests(m)[:3]...)
	}
}

// Whether a driver has a cap is its own affair. A wrong result with no error is ours.
func TestACapOnLoopsIsNeverSilent(t *testing.T) {
	r := newRig(t)
	r.iterations = 1 << 30
	m := irtest.Models(1200)[2]
	program := m.Graph.Schedule(m.Results, ir.Variant{})
	b, request := r.open(program), trajectory(m, 1, 1e-6, backend.MaxSteps)
	if backend.MaxSteps*b.budget.rounds <= 1<<16 {
		t.Fatalf("%d rounds are too few", b.budget.rounds)
	}
	if err := b.Advance(t.Context(), []backend.Request{request}); err != nil {
		t.Log(err)
		wantError(t, err, "cut the shader's loops short")
	} else {
		r.agree(m.Name, b, program, request)
	}
}

func smallModel() (irtest.Model, *ir.Program) {
	m := irtest.Models(3)[4]
	return m, m.Graph.Schedule(m.Results, ir.Variant{})
}

func TestAdvanceDoesNotAllocate(t *testing.T) {
	if build, _ := debug.ReadBuildInfo(); slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return // the race detector empties the pool that calls into C use
	}
	m, program := smallModel()
	b, requests := newRig(t).open(program), mixedRequests(m)
	var err error
	allocations := testing.AllocsPerRun(20, func() {
		for n := 0; n < len(requests) && err == nil; n++ {
			err = b.Advance(t.Context(), requests[n:])
		}
	})
	if allocations != 0 || err != nil {
		t.Errorf("%v allocations, error %v", allocations, err)
	}
}

func TestOpenAdvanceAndClose(t *testing.T) {
	r := newRig(t)
	m, program := smallModel()
	b, err := Open(t.Context(), program, Options{Chains: 4})
	if err != nil {
		t.Fatal(err)
	}
	if name, deviation := b.Device(); !strings.Contains(name, r.device.Name) || deviation != "" && r.deviation() == "" {
		t.Errorf("the device is %q, with the deviation %q", name, deviation)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	requests := mixedRequests(m)
	if err := b.Advance(cancelled, requests); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
	wantError(t, b.Advance(t.Context(), append(requests, requests...)), "opened for 4 chains, not 8")
	wantError(t, b.Advance(t.Context(), []backend.Request{trajectory(m, 1, 1, 33)}), "1 to 32 steps, not 33")
	wantError(t, b.Advance(t.Context(), []backend.Request{{}}), "1 to 32 steps, not 0")
	r.agree("no requests", b, program)
	r.agree(m.Name, b, program, requests...)
	if err := b.Close(); err != nil {
		t.Error(err)
	}
	wantError(t, b.Advance(t.Context(), requests), "closed")
}

func TestWhatCannotRunIsAnError(t *testing.T) {
	r := newRig(t)
	m, program := smallModel()
	_, err := Open(t.Context(), program, Options{Device: "no such device"})
	wantError(t, err, "no Vulkan device is called")
	_, err = newRunner(t.Context(), r.device, m.Graph.Schedule(m.Results[:1], ir.Variant{}), r.settings)
	wantError(t, err, "no density with its gradient")
	r.words = 100
	_, err = newRunner(t.Context(), r.device, program, r.settings)
	wantError(t, err, "one chain needs a buffer of 1 MiB")

	single := vktest.Open(t)
	delete(single.Floats, 64)
	_, err = start(t.Context(), single, program, 1, false)
	wantError(t, err, "no 64-bit floats")
}

func TestNoDriverIsUnavailable(t *testing.T) {
	for _, variable := range []string{"VK_DRIVER_FILES", "VK_ICD_FILENAMES"} {
		t.Setenv(variable, filepath.Join(t.TempDir(), "absent.json"))
	}
	_, program := smallModel()
	if _, err := Open(t.Context(), program, Options{}); !errors.Is(err, vk.ErrUnavailable) {
		t.Errorf("got %v", err)
	}
}
