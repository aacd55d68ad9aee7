package nuts

import (
	"cmp"
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/ulpscope/ulpscope/engine/internal/backend"
)

// The digest holds on every processor. Check arm64 with GOARCH=arm64 go test -exec qemu-aarch64.
const funnelDigest = "148e63b95f039967"

func TestSameBitsForAnyCoresAndAnyK(t *testing.T) {
	s := settingsFor(5, 200, 200)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 3} {
		runtime.GOMAXPROCS(cores)
		all := sample(t, s, opener(funnel), 1, 2, 3)
		if got := all.digest(); got != funnelDigest {
			t.Errorf("on %d cores the digest is %s", cores, got)
		}
		if !slices.ContainsFunc(slices.Concat(all...), func(it Iteration) bool { return it.Divergent }) {
			t.Error("nothing diverged, so no wild step is being discarded")
		}
	}
	for _, ahead := range []int{1, 2, 3, 7, 31, backend.MaxSteps} {
		all, chains := recording(1, 2, 3)
		if err := RunTogether(t.Context(), s, chains, &plain{density: funnel}, ahead); err != nil || all.digest() != funnelDigest {
			t.Errorf("with K = %d the digest is %s: %v", ahead, all.digest(), err)
		}
	}
}

func TestAChainDependsOnItsNumberAndSeedOnly(t *testing.T) {
	s := settingsFor(2, 30, 30)
	all, third := sample(t, s, opener(funnel), 1, 2, 3), sample(t, s, opener(funnel), 3)
	if all[2:].digest() != third.digest() {
		t.Error("chain 3 differs when it runs alone")
	}
	s.Seed++
	if next := sample(t, s, opener(funnel), 1); all[:1].digest() == all[1:2].digest() || next.digest() == all[:1].digest() || next.digest() == all[1:2].digest() {
		t.Error("two streams are the same")
	}
}

func TestOnlyUsedStepsAreCounted(t *testing.T) {
	s, target := settingsFor(20, 200, 300), normal(slices.Repeat([]float64{1, 3}, 10)...)
	apart, together := &plain{density: target}, &plain{density: target}
	used := int(sample(t, s, func() backend.Backend { return apart }, 1)[0][499].Gradients)
	if apart.steps != used || apart.calls != used {
		t.Errorf("apart, %d steps were taken in %d calls, and %d counted", apart.steps, apart.calls, used)
	}
	_, chains := recording(1)
	if err := RunTogether(t.Context(), s, chains, together, backend.MaxSteps); err != nil {
		t.Fatal(err)
	}
	if together.steps <= used || together.steps > used*3/2 || together.calls > used/3 {
		t.Errorf("running ahead took %d steps in %d calls, for %d used", together.steps, together.calls, used)
	}
}

func TestChainsShareEachCall(t *testing.T) {
	calls := func(numbers ...int) int {
		b := &plain{density: normal(1, 1)}
		_, chains := recording(numbers...)
		if err := RunTogether(t.Context(), settingsFor(2, 50, 50), chains, b, 8); err != nil {
			t.Fatal(err)
		}
		return b.calls
	}
	if got, want := calls(1, 2, 3), max(calls(1), calls(2), calls(3)); got != want {
		t.Errorf("three chains took %d calls, and the longest alone %d", got, want)
	}
}

func TestATransitionAllocatesNothing(t *testing.T) {
	w := newWalker(settingsFor(5, 1000, 0), 1, 1, alone(t.Context(), &plain{density: funnel}))
	err := w.initialise()
	tuner, tunerErr := newTuner(w)
	var it Iteration
	allocations := testing.AllocsPerRun(1, func() {
		for range 300 {
			err = cmp.Or(err, w.transition(&it), tuner.learn(&it))
			it.Number++
		}
	})
	if allocations != 0 || err != nil || tunerErr != nil {
		t.Errorf("%v allocations; %v, %v", allocations, err, tunerErr)
	}
}

func TestWindows(t *testing.T) {
	// Those for 1,000 are in the Stan reference manual's figure: 25, 50, 100, 200 and the rest.
	for warmup, want := range map[int][]int{
		0: nil, 19: nil, 20: {18}, 100: {90}, 149: {135}, 150: {100}, 200: {100, 150}, 500: {100, 150, 250, 450}, 1000: {100, 150, 250, 450, 950},
	} {
		if got := WindowEnds(warmup); !slices.Equal(got, want) {
			t.Errorf("with %d iterations, windows end at %v, want %v", warmup, got, want)
		}
	}
}

func TestAdaptation(t *testing.T) {
	sds := []float64{0.1, 1, 100, 1, 1, 1}
	lastStep := math.Inf(1)
	for _, delta := range []float64{0.6, 0.8, 0.95} {
		s := settingsFor(len(sds), 1000, 100)
		s.AdaptDelta = delta
		all := sample(t, s, opener(normal(sds...)), 1)
		first, last := all[0][s.Warmup], all[0][s.Warmup+s.Draws-1]
		for i, sd := range sds {
			if ratio := last.InverseMetric[i] / (sd * sd); ratio < 0.7 || ratio > 1.4 {
				t.Errorf("delta %v: the metric for sd %v is %v", delta, sd, last.InverseMetric[i])
			}
		}
		if first.StepSize != last.StepSize || !slices.Equal(first.InverseMetric, last.InverseMetric) {
			t.Errorf("delta %v: adaptation went on after warm-up", delta)
		}
		lastWindow := all.after(450, func(it *Iteration) float64 { return it.Acceptance })[0][:500]
		if mean := stat.Mean(lastWindow, nil); math.Abs(mean-delta) > 0.02 || last.StepSize >= lastStep {
			t.Errorf("delta %v: the mean acceptance is %v, at a step size of %v", delta, mean, last.StepSize)
		}
		lastStep = last.StepSize
	}
}

func TestTreesStopAtTheMaximumDepth(t *testing.T) {
	s := settingsFor(2, 0, 200)
	s.MaxDepth = 3
	full := 0
	for _, it := range sample(t, s, opener(normal(0.01, 1000)), 1)[0] {
		if it.Depth > 3 || it.Steps > 7 || it.Steps < 1<<it.Depth-1 || it.Steps > 2<<it.Depth-1 {
			t.Fatalf("depth %d with %d steps", it.Depth, it.Steps)
		}
		full += it.Depth / 3
	}
	if full == 0 {
		t.Error("no tree was full")
	}
}

// With some step sizes, a doubling of an orbit of many equal normals ends just past
// a whole period, and only the checks across its halves can see that it turned.
func TestUTurnsBetweenSubtreesAreSeen(t *testing.T) {
	const dimension = 200
	w := newWalker(settingsFor(dimension, 0, 0), 1, 1, alone(t.Context(), &plain{density: normal(slices.Repeat([]float64{1}, dimension)...)}))
	if err := w.initialise(); err != nil {
		t.Fatal(err)
	}
	for w.stepSize = 0.05; w.stepSize < 0.5; w.stepSize += 0.005 {
		for range 5 {
			var it Iteration
			if err := w.transition(&it); err != nil || float64(it.Steps)*w.stepSize > 4*math.Pi+1 {
				t.Fatalf("%d steps of %v go round more than twice: %v", it.Steps, w.stepSize, err)
			}
		}
	}
}

func TestStartsAreRetried(t *testing.T) {
	corner := func(q, gradient []float64) float64 {
		if logp := normal(1, 1)(q, gradient); q[0] > 1 && q[1] > 0 {
			return logp
		}
		return math.Inf(-1)
	}
	for number := range 8 {
		if q, err := Start(t.Context(), settingsFor(2, 0, 0), number, &plain{density: corner}); err != nil || q[0] <= 1 || q[0] >= 2 || q[1] <= 0 {
			t.Errorf("chain %d starts at %v: %v", number, q, err)
		}
	}
	s := settingsFor(2, 0, 0)
	s.Init = func(point []float64) (int, error) { point[0] = 5; return 1, nil }
	if q, err := Start(t.Context(), s, 1, &plain{density: corner}); err != nil || q[0] != 5 || q[1] <= 0 {
		t.Errorf("with one value given, it starts at %v: %v", q, err)
	}
}

func TestHopelessTargetsAreExplained(t *testing.T) {
	nowhere := func(_, _ []float64) float64 { return math.Inf(-1) }
	for _, c := range []struct {
		density density
		init    func([]float64) (int, error)
		want    string
	}{
		{nowhere, nil, "chain 1: no place to start: at the last of 100 random points, the log density is -Inf"},
		{nowhere, func([]float64) (int, error) { return 2, nil }, "at the given point, the log density is -Inf"},
		{normal(1, 1), func([]float64) (int, error) { return 0, errors.New("sigma is negative") }, "sigma is negative"},
		{func(_, g []float64) float64 { g[1] = math.NaN(); return 0 }, nil, "the gradient by q[2] is NaN"},
		{func(_, g []float64) float64 { clear(g); return 0 }, nil, "the posterior is improper"},
	} {
		s := settingsFor(2, 100, 10)
		s.Init = c.init
		_, chains := recording(1)
		for _, err := range []error{RunApart(t.Context(), s, chains, opener(c.density)), RunTogether(t.Context(), s, chains, &plain{density: c.density}, 4)} {
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		}
	}
}

// mortal is a device that is lost after some calls.
type mortal struct {
	plain
	life int
}

var errLost = errors.New("the device was lost")

func (b *mortal) Advance(ctx context.Context, requests []backend.Request) error {
	if b.calls >= b.life {
		return errLost
	}
	return b.plain.Advance(ctx, requests)
}

func TestALostDeviceEndsTheRunAndSpoilsNoIteration(t *testing.T) {
	s := settingsFor(2, 30, 30)
	whole := sample(t, s, opener(funnel), 1, 2)
	for life := range 100 {
		all, chains := recording(1, 2)
		if err := RunTogether(t.Context(), s, chains, &mortal{plain{density: funnel}, life}, 8); !errors.Is(err, errLost) {
			t.Fatalf("lost after %d calls: %v", life, err)
		}
		if all.digest() != (record{whole[0][:len(all[0])], whole[1][:len(all[1])]}).digest() {
			t.Fatalf("lost after %d calls, the iterations differ", life)
		}
	}
}

func TestCancellingStopsEveryChain(t *testing.T) {
	s := settingsFor(2, 10, math.MaxInt32/2)
	for name, run := range map[string]func(context.Context, []Chain) error{
		"apart":    func(ctx context.Context, c []Chain) error { return RunApart(ctx, s, c, opener(funnel)) },
		"together": func(ctx context.Context, c []Chain) error { return RunTogether(ctx, s, c, &plain{density: funnel}, 8) },
	} {
		ctx, cancel := context.WithCancel(t.Context())
		chains := []Chain{{Number: 1, Observe: func(*Iteration) error { return nil }}, {Number: 2, Observe: func(*Iteration) error { cancel(); return nil }}}
		if err := run(ctx, chains); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", name, err)
		}
		chains[1].Observe = func(*Iteration) error { return errLost }
		if err := run(t.Context(), chains); !errors.Is(err, errLost) {
			t.Errorf("%s, with an observer's error: %v", name, err)
		}
	}
}

// BenchmarkStep shows the sampler's own cost, on a target that costs next to nothing.
func BenchmarkStep(b *testing.B) {
	w := newWalker(settingsFor(8, 0, 0), 1, 1, alone(b.Context(), &plain{density: normal(slices.Repeat([]float64{1}, 8)...)}))
	err := w.initialise()
	w.stepSize = 0.1
	var it Iteration
	for b.Loop() {
		err = cmp.Or(err, w.transition(&it))
	}
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(w.gradients), "ns/step")
}
