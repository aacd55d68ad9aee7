package verify

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/model"
	"github.com/ulpscope/ulpscope/engine/internal/model/modeltest"
	"github.com/ulpscope/ulpscope/engine/internal/sampling"
	"github.com/ulpscope/ulpscope/engine/internal/vk/vktest"
	"github.com/ulpscope/ulpscope/engine/parity"
	"github.com/ulpscope/ulpscope/engine/probe"
	"github.com/ulpscope/ulpscope/engine/sampler"
)

// The axes, as they index a finding's children.
const (
	probeAxis = iota
	determinismAxis
	trajectoryAxis
	parityAxis
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// setUp moves to a folder that has the model, and gives options for so many iterations of each kind.
func setUp(t testing.TB, program, data, backends string, iterations int) Options {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"m.stan": program, "d.json": data} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	o := Defaults()
	o.Backends, o.Sampling.Data, o.Sampling.Warmup, o.Sampling.Draws = backends, "d.json", iterations, iterations
	return o
}

func small(t *testing.T, backends string, iterations int) Options {
	t.Helper()
	return setUp(t, modeltest.Normal, modeltest.NormalData, backends, iterations)
}

// try lets each of plant tamper with side b.
func try(ctx context.Context, o Options, plant ...func(*model.Side)) (*finding.Finding, *Source, error) {
	var source *Source
	r, err := newRun(ctx, must(NewRequest("m.stan", o)), engine.Env{Browse: func(s any) { source, _ = s.(*Source) }})
	if err != nil {
		return nil, nil, err
	}
	for _, tamper := range plant {
		tamper(r.sides[1])
	}
	f, err := r.verify(ctx)
	return f, source, err
}

func verified(t *testing.T, o Options, plant ...func(*model.Side)) (*finding.Finding, *Source) {
	t.Helper()
	f, source, err := try(t.Context(), o, plant...)
	if err != nil {
		t.Fatal(err)
	}
	return f, source
}

func expect(t *testing.T, f *finding.Finding, verdict finding.Verdict, words string) {
	t.Helper()
	if f.Verdict != verdict || !strings.Contains(f.Headline, words) {
		t.Errorf("%s is %s: %s\nwant %s: %s", f.Kind, f.Verdict, f.Headline, verdict, words)
	}
}

func TestABugThatTheProbeMissesIsFoundAlongTheChain(t *testing.T) {
	inThePosterior := modeltest.Always(func(s, _ *backend.State) {
		if s.Position[0] > 1.3 && s.Position[0] < 1.8 {
			s.Gradient[0] *= 1.5
		}
	})
	// With +f32log the chains part at once, and for a harmless reason.
	for _, backends := range []string{"cpu,cpu+serial", "cpu,cpu+f32log"} {
		o := small(t, backends, 100)
		o.Sampling.Init = "start.json"
		if err := os.WriteFile(o.Sampling.Init, []byte(`{"mu": -20, "sigma": 20}`), 0o666); err != nil {
			t.Fatal(err)
		}
		f, _ := verified(t, o, func(s *model.Side) { modeltest.Plant(s, inThePosterior) })
		expect(t, f.Children[probeAxis], finding.Pass, "")
		expect(t, f, finding.Fail, "fail on the same-seed trajectory")
		expect(t, f, finding.Fail, "gradient by mu is")
	}
}

func TestABackendThatDoesNotRepeatItself(t *testing.T) {
	var opened atomic.Int64
	f, _ := verified(t, small(t, "cpu,cpu+serial", 30), func(s *model.Side) {
		modeltest.Plant(s, func(backend.Backend) modeltest.Bug {
			ulps := float64(opened.Add(1))
			return func(s, _ *backend.State) { s.Gradient[0] *= 1 + float64(ulps*0x1p-52) }
		})
	})
	expect(t, f.Children[probeAxis], finding.Pass, "to within rounding")
	expect(t, f.Children[trajectoryAxis], finding.Pass, "to within rounding")
	expect(t, f, finding.Fail, "fail on determinism. cpu+serial doesn't repeat itself")
}

func TestABackendThatCannotSampleStillHasItsProbe(t *testing.T) {
	f, _ := verified(t, small(t, "cpu,cpu+serial", 30), func(s *model.Side) {
		modeltest.Plant(s, modeltest.ScaledGradient(math.NaN()))
	})
	expect(t, f, finding.Fail, "gradient by mu is NaN")
	expect(t, f.Children[parityAxis], finding.Inconclusive, "Not run: sampling on cpu+serial")
}

func TestOneBackendAgainstItselfSaysSo(t *testing.T) {
	f, _ := verified(t, small(t, "cpu+fma+serial,cpu+serial+fma", 1000))
	for _, axis := range []*finding.Finding{f, f.Children[probeAxis], f.Children[trajectoryAxis]} {
		expect(t, axis, finding.Inconclusive, "compared with itself")
	}
}

func TestVulkanHasTheBitsOfTheCPU(t *testing.T) {
	if _, has := vktest.Open(t).Floats[64]; !has {
		t.Skip("the device has no f64")
	}
	f, source := verified(t, small(t, "cpu,vulkan", 25))
	if must(finding.FiguresOf[probe.Figures](f.Children[probeAxis])).B.Deviation != "" {
		t.Skip("the device promises no identity")
	}
	expect(t, f.Children[trajectoryAxis], finding.Pass, "the same bits in all 50 iterations")
	if d := must(source.Descend(t.Context(), 40)); d.Summary != "The sides have the same bits at every step." || d.Operation != nil {
		t.Errorf("%+v", d)
	}
}

func TestEachAxisIsAFindingInTheJSON(t *testing.T) {
	f, _ := verified(t, small(t, "cpu,cpu+f32log", 100))
	expect(t, f, finding.Inconclusive, "cpu and cpu+f32log differ only by rounding, but parity is inconclusive.")
	var fields map[string]any
	if err := json.Unmarshal(must(json.Marshal(f)), &fields); err != nil {
		t.Fatal(err)
	}
	for axis, figure := range map[string]string{"probe": "identical", "determinism": "repeatable", "trajectory": "pattern", "parity": "parameters"} {
		if object, _ := fields[axis].(map[string]any); object["kind"] != axis || object["verdict"] == nil || object["headline"] == nil || object[figure] == nil {
			t.Errorf("%s is %.300v", axis, object)
		}
	}
}

func TestDigestsAreHeldAgainstAnEarlierRun(t *testing.T) {
	o := small(t, "cpu,cpu+fma", 30)
	first, _ := verified(t, o)
	record, _ := RecordOf(first)
	drawn := must(finding.FiguresOf[sampling.Figures](must(sampler.Run(t.Context(), must(sampler.NewRequest("m.stan", o.Sampling)), engine.Env{}))))
	if len(record.Digests) != 9 || record.Digests[3].SHA256 != drawn.ByChain[3].Digest {
		t.Fatalf("the digests are %v, and sample's are %v", record.Digests, drawn.ByChain)
	}
	o.Against, o.Earlier = "other.ulp", []Record{record}
	f, _ := verified(t, o)
	expect(t, f.Children[determinismAxis], finding.Pass, "The bits are those in other.ulp too, in 9 chains.")

	record.Digests[2].SHA256, record.Digests[2].Device = "0123", "another processor"
	f, _ = verified(t, o)
	expect(t, f, finding.Fail, "in 1 of 9 chains, first in chain 3 of cpu, which was drawn there by cpu on another processor.")

	for want, change := range map[string]func(*Options){
		"was made with --draws 30,":                     func(o *Options) { o.Sampling.Draws++ },
		"was made with --seed 1 --backends cpu,cpu+fma": func(o *Options) { o.Sampling.Seed = 7 },
		"none of its digests can be compared":           func(o *Options) { o.Backends = "cpu+f32,cpu+serial" },
		"other.ulp has no digests":                      func(o *Options) { o.Earlier = nil },
	} {
		changed := o
		change(&changed)
		if _, _, err := try(t.Context(), changed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnyIterationCanBeDescendedInto(t *testing.T) {
	f, source := verified(t, small(t, "cpu,cpu+f32log", 200))
	want := []Window{{"step size", 1, 75}, {"metric", 76, 100}, {"metric", 101, 150}, {"step size", 151, 200}, {"sampling", 201, 400}}
	if s := SameSeedOf(f.Children[trajectoryAxis]); !slices.Equal(s.Windows, want) || s.A.Tunings[0].InverseMetric[0] != 1 || s.A.Tunings[2].InverseMetric[0] == 1 {
		t.Errorf("%v, %v", s.Windows, s.A.Tunings)
	}
	for iteration := 1; iteration <= 400; iteration += 19 {
		d, was := must(source.Descend(t.Context(), iteration)), source.run.chains[1].history.iterations[iteration-1]
		if d.B != transitionOf(&was) || len(d.Steps) != max(d.A.Steps, d.B.Steps) || d.Operation == nil || strings.Contains(d.Summary, "did not repeat") {
			t.Fatalf("%+v, from %+v", d, was)
		}
		if was.Chosen > 0 && float64(d.Steps[was.Chosen-1].B.LogP) != was.LogDensity {
			t.Errorf("iteration %d: step %d is not the draw", iteration, was.Chosen)
		}
		if o := must(source.Operation(t.Context(), iteration, len(d.Steps))); o.String() != "exp on line 2" || o.Step != len(d.Steps) {
			t.Errorf("%+v", *o)
		}
	}
	if _, err := source.Descend(t.Context(), 401); err == nil {
		t.Error("there is an iteration after the last")
	}
}

func TestAShardIsRefused(t *testing.T) {
	o := small(t, "cpu,cpu+fma", 30)
	o.Sampling.Shard = "1/2"
	if _, err := NewRequest("m.stan", o); err == nil || !strings.Contains(err.Error(), "takes no --shard") {
		t.Error(err)
	}
}

func TestTheChainsOfBothSidesAreWritten(t *testing.T) {
	o := small(t, "cpu,cpu+fma", 30)
	o.Sampling.Output = "fit"
	verified(t, o)
	for _, side := range []string{"fit/a", "fit/b"} {
		if files := must(os.ReadDir(side)); len(files) != 4 || files[3].Name() != "m_4.csv" {
			t.Error(side, files)
		}
	}
}

func TestProgressAndCancelling(t *testing.T) {
	o := small(t, "cpu,cpu+fma", 30)
	var last engine.Progress
	must(Run(t.Context(), must(NewRequest("m.stan", o)), engine.Env{Progress: func(p engine.Progress) { last = p }}))
	var early *finding.Finding
	must(Run(t.Context(), must(NewRequest("m.stan", o)), engine.Env{
		Browse: func(source any) { early, _ = source.(*finding.Finding) },
		Progress: func(engine.Progress) {
			if early == nil || early.Kind != probe.Kind {
				t.Error("the chains run before the probe is handed over")
			}
		},
	}))
	if last.Done != 11*60 || last.Total != last.Done {
		t.Error(last)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := Run(ctx, must(NewRequest("m.stan", o)), engine.Env{Progress: func(engine.Progress) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestParityDoesNotBlameBackendsForWhatTheSeedsDo(t *testing.T) {
	const cauchy = "parameters { real<lower=0> x; } model { x ~ cauchy(0, 1); }"
	o := setUp(t, cauchy, "{}", "cpu,cpu+serial", 500)
	o.Contract = parity.Moments
	f, source := verified(t, o)
	if must(finding.FiguresOf[parity.Figures](f.Children[parityAxis])).Verdicts.Moments != finding.Fail {
		t.Fatal("there is no false alarm at this seed")
	}
	expect(t, f, finding.Pass, "the same bits from each of two seeds")
	expect(t, f.Children[parityAxis], finding.Pass, "from seed 2, cpu has the bits of cpu+serial in 4 chains")

	// A difference at a single draw is enough for the failure to stand.
	furthest := math.Inf(-1)
	for _, chain := range source.run.chains[1].all.Set().Chains {
		furthest = max(furthest, math.Log(slices.Max(chain.Values[0])))
	}
	modeltest.Plant(source.run.sides[0], modeltest.Always(func(s, _ *backend.State) {
		if math.Abs(s.Position[0]-furthest) < 1e-9 {
			s.LogDensity--
		}
	}))
	failed := &finding.Finding{Verdict: finding.Fail}
	if err := source.run.tryToAcquit(t.Context(), failed); err != nil || failed.Verdict != finding.Fail {
		t.Error(err, failed.Headline)
	}
}
