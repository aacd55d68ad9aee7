package sampler

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/internal/draws/review"
	"github.com/ulpscope/ulpscope/engine/internal/sampling"
	"github.com/ulpscope/ulpscope/engine/internal/vk/vktest"
	"github.com/ulpscope/ulpscope/engine/summary"
)

// conjugate has mu ~ normal(2, 1/2) and rate ~ gamma(5, 2) for its posterior.
const conjugate = `
data { vector[3] y; }
parameters { real mu; real<lower=0> rate; }
transformed parameters { matrix[1, 2] both; both[1, 1] = mu; both[1, 2] = 1 / rate; }
model { mu ~ normal(2, 1); y ~ normal(mu, 1); rate ~ gamma(5, 2); }
generated quantities { real z = normal_rng(mu, 1); }`

// short is a quick run of m.stan, in a folder of the test's own.
func short(t *testing.T) Options {
	t.Chdir(t.TempDir())
	write(t, "m.stan", conjugate)
	write(t, "d.json", `{"y": [1, 2, 3]}`)
	o := Defaults()
	o.Data, o.Warmup, o.Draws = "d.json", 150, 50
	return o
}

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func try(ctx context.Context, program string, o Options, env engine.Env) (*finding.Finding, error) {
	request, err := NewRequest(program, o)
	if err != nil {
		return nil, err
	}
	return Run(ctx, request, env)
}

func must[T any](t *testing.T) func(*finding.Finding, error) (*finding.Finding, T) {
	return func(f *finding.Finding, err error) (*finding.Finding, T) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		decoded, err := finding.FiguresOf[T](f)
		if err != nil {
			t.Fatal(err)
		}
		return f, decoded
	}
}

func sample(t *testing.T, program string, o Options) (*finding.Finding, sampling.Figures) {
	t.Helper()
	return must[sampling.Figures](t)(try(t.Context(), program, o, engine.Env{}))
}

func summarise(t *testing.T, folder string) (*finding.Finding, review.Figures) {
	t.Helper()
	request, err := summary.NewRequest([]string{folder})
	if err != nil {
		t.Fatal(err)
	}
	return must[review.Figures](t)(summary.Run(t.Context(), request, engine.Env{}))
}

func TestAKnownPosterior(t *testing.T) {
	o := short(t)
	o.Draws = 10_000
	f, got := sample(t, "m.stan", o)
	if f.Verdict != finding.Pass || !strings.Contains(strings.Join(f.Evidence.Notes, ""), "generated quantities") {
		t.Errorf("%s: %s %q", f.Verdict, f.Headline, f.Evidence.Notes)
	}
	for i, want := range []struct {
		name     string
		mean, sd float64
	}{{"mu", 2, 0.5}, {"rate", 2.5, math.Sqrt(5) / 2}, {"both[1,1]", 2, 0.5}} {
		// The sd's Monte Carlo error is about 0.6%.
		if p := got.Parameters[i]; p.Name != want.name || math.Abs(float64(p.Mean)-want.mean) > 4*float64(p.MCSEMean) || math.Abs(float64(p.SD)/want.sd-1) > 0.025 {
			t.Errorf("got %+v, want %+v", p, want)
		}
	}
}

func regime(t *testing.T) (string, Options) {
	t.Helper()
	folder := filepath.Join("..", "..", "examples", "regime")
	o := Defaults()
	o.Data, o.Chains, o.Warmup, o.Draws, o.MaxDepth = filepath.Join(folder, "data.json"), 2, 40, 10, 6
	return filepath.Join(folder, "model.stan"), o
}

// The digest holds on every processor. It changes only if the model's graph or the
// sampler does. Check arm64 with GOARCH=arm64 go test -tags novulkan -exec qemu-aarch64.
const regimeDigest = "192ce6dd97a865bae0ba3417176ce2f4053df617e34d53289bb7d1d7e1f7de56"

func TestSameBitsOnAnyCores(t *testing.T) {
	program, o := regime(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 4} {
		runtime.GOMAXPROCS(cores)
		if _, got := sample(t, program, o); got.Digest != regimeDigest {
			t.Errorf("on %d cores the digest is %s", cores, got.Digest)
		}
	}
}

func TestSameBitsOnVulkanForAnyK(t *testing.T) {
	vktest.Open(t) // skips where there is no device
	program, o := regime(t)
	_, want := sample(t, program, o)
	o.Backend = "vulkan"
	for _, o.Ahead = range []int{1, 5, 32} {
		// A device that deviates promises no identity, but must say so.
		f, got := sample(t, program, o)
		told := got.Deviation != "" && strings.Contains(strings.Join(f.Evidence.Notes, ""), got.Deviation)
		if same := got.Digest == want.Digest && got.Gradients == want.Gradients; !same && !told || got.Backend != "vulkan" {
			t.Errorf("with K = %d: %s after %d gradients, want %s after %d", o.Ahead, got.Digest, got.Gradients, want.Digest, want.Gradients)
		}
	}
}

func TestEachSettingChangesTheDraws(t *testing.T) {
	usual := short(t)
	write(t, "init.json", `{"rate": 3}`)
	seen := map[string]bool{}
	for i, change := range []func(*Options){
		func(*Options) {}, func(o *Options) { o.Seed = 0 }, func(o *Options) { o.Warmup = 0 }, func(o *Options) { o.AdaptDelta = 0.9 },
		func(o *Options) { o.MaxDepth = 1 }, func(o *Options) { o.Init = "0" }, func(o *Options) { o.Init = "init.json" }, func(o *Options) { o.Backend = "cpu+f32log" },
	} {
		o := usual
		change(&o)
		_, got := sample(t, "m.stan", o)
		if seen[got.Digest] {
			t.Errorf("change %d did nothing", i)
		}
		seen[got.Digest] = true
	}
}

func TestShardsGiveTheSameChainsAndSummary(t *testing.T) {
	o := short(t)
	o.Chains = 5
	wholeFinding, whole := sample(t, "m.stan", o)
	o.Output = "fit"
	for index := range 2 {
		o.Shard = fmt.Sprintf("%d/2", index)
		f, part := sample(t, "m.stan", o)
		if !strings.HasPrefix(f.Headline, fmt.Sprintf("Shard %d/2, with %d of 5 chains.", index, 3-index)) {
			t.Error(f.Headline)
		}
		for _, c := range part.ByChain {
			if (c.Chain-1)%2 != index || c.Digest != whole.ByChain[c.Chain-1].Digest {
				t.Errorf("shard %d has %+v", index, c)
			}
		}
	}
	// Equality also shows that the files' digits read back as the same bits.
	if f, read := summarise(t, "fit"); f.Headline != wholeFinding.Headline || !reflect.DeepEqual(read, whole.Figures) {
		t.Errorf("the files give %+v, and the run %+v", read, whole.Figures)
	}
}

func TestProgressCountsIterations(t *testing.T) {
	var last engine.Progress
	_, err := try(t.Context(), "m.stan", short(t), engine.Env{Progress: func(p engine.Progress) { last = p }})
	if want := (engine.Progress{Done: 800, Total: 800, Unit: "iteration"}); err != nil || last != want {
		t.Errorf("got %+v, %v", last, err)
	}
}

func TestAStoppedRunKeepsEveryFinishedDraw(t *testing.T) {
	o := short(t)
	o.Chains, o.Output = 1, "fit"
	stopAt := func(iteration int64) error {
		ctx, cancel := context.WithCancelCause(t.Context())
		defer cancel(nil)
		_, err := try(ctx, "m.stan", o, engine.Env{Progress: func(p engine.Progress) {
			if p.Done == iteration {
				cancel(io.ErrClosedPipe)
			}
		}})
		return err
	}
	// In warm-up there is nothing to keep, and no file may block the next try.
	if err := stopAt(100); !errors.Is(err, io.ErrClosedPipe) || strings.Contains(err.Error(), "keeps") {
		t.Errorf("got %v", err)
	}
	if err := stopAt(170); !errors.Is(err, io.ErrClosedPipe) || !strings.Contains(err.Error(), "fit keeps 20 of 50 draws") {
		t.Errorf("got %v", err)
	}
	if f, got := summarise(t, "fit"); f.Verdict != finding.Inconclusive || got.Draws != 20 || !strings.Contains(f.Headline, "unfinished") {
		t.Errorf("%s: %s", f.Verdict, f.Headline)
	}
}

func TestNothingIsOverwritten(t *testing.T) {
	o := short(t)
	const data = `{"y": [1, 2, 3]}`
	write(t, "m_3.csv", data)
	o.Data, o.Output = "m_3.csv", "."
	if _, err := try(t.Context(), "m.stan", o, engine.Env{}); err == nil || !strings.Contains(err.Error(), "m_3.csv exists") {
		t.Errorf("got %v", err)
	}
	left, _ := filepath.Glob("*.csv")
	if text, err := os.ReadFile("m_3.csv"); string(text) != data || len(left) != 1 {
		t.Errorf("it left %q, with %q: %v", left, text, err)
	}
}

func TestARequestRunsInItsOwnFolder(t *testing.T) {
	o := short(t)
	o.Output = "fit"
	request, err := NewRequest("-", o)
	if err != nil {
		t.Fatal(err)
	}
	request.Dir, _ = os.Getwd()
	t.Chdir(t.TempDir())
	inputs := input.NewSet(input.Options{Dir: request.Dir, Stdin: strings.NewReader(conjugate)})
	defer inputs.Close() //nolint:errcheck // they were only read
	_, err = Run(t.Context(), request, engine.Env{Inputs: inputs})
	if _, missing := os.Stat(filepath.Join(request.Dir, "fit", "model_4.csv")); err != nil || missing != nil {
		t.Error(err, missing)
	}
}

func TestTrouble(t *testing.T) {
	usual := short(t)
	usual.Output = "fit"
	write(t, "outside.json", `{"rate": -1}`)
	for want, change := range map[string]func(*Options){
		"--chains takes 1 to":        func(o *Options) { o.Chains = 0 },
		"--draws takes 1 to":         func(o *Options) { o.Draws = 0 },
		"--warmup takes 0 to":        func(o *Options) { o.Warmup = -1 },
		"--max-depth takes 1 to 30":  func(o *Options) { o.MaxDepth = 31 },
		"--ahead takes 1 to 32":      func(o *Options) { o.Ahead = 33 },
		"--adapt-delta must be":      func(o *Options) { o.AdaptDelta = math.NaN() },
		"a radius of 0 or more":      func(o *Options) { o.Init = "-1" },
		"none of the 4 chains":       func(o *Options) { o.Shard = "4/5" },
		"a backend is cpu or vulkan": func(o *Options) { o.Backend = "cuda" },
		"f16":                        func(o *Options) { o.Backend = "cpu+f16" },
		"Vulkan":                     func(o *Options) { o.Backend = "vulkan:no such device" },
		"GB of memory":               func(o *Options) { o.Draws = 1e9 },
		"-o takes a folder":          func(o *Options) { o.Output = "m.stan" },
		"rate":                       func(o *Options) { o.Init = "outside.json" },
		"missing.json":               func(o *Options) { o.Data = "missing.json" },
	} {
		o := usual
		change(&o)
		if _, err := try(t.Context(), "m.stan", o, engine.Env{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if left, _ := filepath.Glob("fit/*"); left != nil {
			t.Fatalf("%q left %q", want, left)
		}
	}
}
