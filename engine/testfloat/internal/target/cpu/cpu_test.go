//go:build amd64 || arm64

package cpu

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

func open(t testing.TB) *machine {
	t.Helper()
	on, err := Open()
	if err != nil {
		t.Fatal(err)
	}
	return on.(*machine)
}

func named(t testing.TB, name string) vector.Spec {
	t.Helper()
	settings, err := vector.Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return settings.Spec
}

func everySpec(convention softfloat.Convention) []vector.Spec {
	var specs []vector.Spec
	for _, f := range softfloat.Functions() {
		for i := range 6 * 2 * 2 * 3 {
			mode := softfloat.Mode{
				Rounding: softfloat.Rounding(i % 6), Tininess: softfloat.Tininess(i / 6 % 2),
				Exact: i/12%2 == 1, Precision: softfloat.Precision(i / 24),
			}
			if f.Relevant(mode) == mode {
				mode.Convention = convention
				specs = append(specs, vector.Spec{Function: f, Mode: mode})
			}
		}
	}
	return specs
}

// awkward are the values of a type on which implementations differ.
func awkward(t softfloat.Type) []softfloat.Bits {
	if t.IsInteger() {
		top := uint64(1) << (t.Width() - 1)
		return []softfloat.Bits{{}, {Lo: 1}, {Lo: 2049}, {Lo: 65520}, {Lo: 1<<24 + 1}, {Lo: top - 1}, {Lo: top}, {Lo: top + 1}, {Lo: 2*top - 1}}
	}
	quiet, special := uint64(1)<<(t.Precision()-2), 2*t.Bias()+1
	var values []softfloat.Bits
	for i, x := range []struct {
		exponent int
		fraction uint64
	}{
		{0, 0}, {0, 1}, {0, 2*quiet - 1}, {1, 0}, {t.Bias(), 0}, {t.Bias(), 1}, {t.Bias() + 1, quiet / 2},
		{special - 1, 2*quiet - 1}, {special, 0}, {special, 5}, {special, 9}, {special, quiet + 3}, {special, quiet + 7},
	} {
		values = append(values, t.FromFields(i%3 == 2, x.exponent, softfloat.Bits{Lo: x.fraction}))
	}
	return values
}

// cases are every combination of awkward operands, and random bits, which for
// extF80 include encodings that are not canonical.
func cases(spec vector.Spec) []vector.Vector {
	f, values := spec.Function, awkward(spec.Function.Operand)
	vectors := make([]vector.Vector, int(math.Pow(float64(len(values)), float64(f.Arity()))))
	for i := range vectors {
		for operand, rest := 0, i; operand < f.Arity(); operand, rest = operand+1, rest/len(values) {
			vectors[i].Operands[operand] = values[rest%len(values)]
		}
	}
	random, mask := rand.New(rand.NewPCG(1, 2)), maskOf(f.Operand)
	for range 200 {
		var v vector.Vector
		for operand := range f.Arity() {
			v.Operands[operand] = softfloat.Bits{Hi: random.Uint64() & mask.Hi, Lo: random.Uint64() & mask.Lo}
		}
		vectors = append(vectors, v)
	}
	return vectors
}

func run(t testing.TB, on target.Target, spec vector.Spec, vectors []vector.Vector) []vector.Vector {
	t.Helper()
	vectors = slices.Clone(vectors)
	if err := on.Run(t.Context(), spec, vectors); err != nil {
		t.Error(spec, err)
	}
	return vectors
}

func TestEveryKernelAgreesWithSoftFloat(t *testing.T) {
	p := open(t)
	ran := map[string]bool{}
	for _, spec := range everySpec(p.convention) {
		if p.CanRun(spec) != nil {
			continue
		}
		ran[spec.Function.String()] = true
		vectors := cases(spec)
		got, want := run(t, p, spec, vectors), run(t, target.Soft(), spec, vectors)
		for _, checkNaNs := range []bool{false, true} {
			declines, compared := p.Declines(spec, checkNaNs), 0
			for i := range got {
				if declines != nil && declines(&got[i]) != "" {
					continue
				}
				compared++
				result := spec.Function.Result
				bothNaN := !checkNaNs && result.IsNaN(got[i].Result) && result.IsNaN(want[i].Result)
				if got[i].Flags != want[i].Flags || got[i].Result != want[i].Result && !bothNaN {
					t.Fatalf("%s gave %s, want %s", spec, spec.Layout().Format(&got[i]), spec.Layout().Format(&want[i]))
				}
			}
			if compared < len(got)/2 {
				t.Errorf("%s: only %d of %d vectors were run", spec, compared, len(got))
			}
		}
	}
	for _, k := range p.kernels {
		if !ran[k.function] && (k.needs == "" || p.has[k.needs]) {
			t.Errorf("no spec reaches the kernel of %s", k.function)
		}
	}
}

func TestWhatItCannotDoIsNotRun(t *testing.T) {
	p := open(t)
	reasons := map[string]string{
		"f128_add": "no f128", "f32_to_bf16": "bf16", "f32_add.rodd": "no odd rounding", "f64_div.rnear_maxMag": "no near_maxMag rounding",
	}
	if runtime.GOARCH == "amd64" {
		reasons["extF80_roundToInt"], reasons["f16_add"], reasons["f32_mulAdd"] = "with -exact", "only converts", "lacks FMA"
	} else {
		reasons["f32_roundToInt.rnear_maxMag.exact"], reasons["f32_rem"], reasons["f16_add"] = "without -exact", "no remainder", "lacks half"
	}
	p.has = nil
	for name, want := range reasons {
		spec := named(t, name)
		for _, err := range []error{p.CanRun(spec), p.Run(t.Context(), spec, cases(named(t, "f32_add")))} {
			if reason, ok := target.NotRun(err); !ok || !strings.Contains(reason, want) {
				t.Errorf("%s: %v, want not run for %q", name, err, want)
			}
		}
	}
	for _, name := range []string{"f32_lt.rodd", "f32_to_f64.rnear_maxMag.exact", "f64_add.tininessbefore.precision32"} {
		if err := p.CanRun(named(t, name)); err != nil {
			t.Errorf("%s is refused for a setting that can't matter: %v", name, err)
		}
	}
}

func TestOnlyVectorsThatTurnOnTininessAreDeclined(t *testing.T) {
	p := open(t)
	spec := named(t, "f32_mul")
	spec.Mode.Tininess = p.tininess
	if p.Declines(spec, true) != nil {
		t.Error("vectors are declined under the processor's own rule")
	}
	spec.Mode.Tininess = 1 - p.tininess
	declines := p.Declines(spec, true)
	roundsUpToNormal := &vector.Vector{Operands: [3]softfloat.Bits{{Lo: 0x007FFFFF}, {Lo: 0x3F800001}}}
	plainlyTiny := &vector.Vector{Operands: [3]softfloat.Bits{{Lo: 0x007FFFFF}, {Lo: 0x3F000001}}}
	if !strings.Contains(string(declines(roundsUpToNormal)), "tininess") || declines(plainlyTiny) != "" {
		t.Errorf("declined %q and %q", declines(roundsUpToNormal), declines(plainlyTiny))
	}
}

//go:noinline
func quotient(a, b float64) float64 { return a / b }

// The goroutines share threads, and are preempted and scanned while in their modes.
func TestModesDoNotLeak(t *testing.T) {
	p := open(t)
	var running sync.WaitGroup
	for _, name := range []string{"f64_div.rmin", "f64_div.rmax", "f64_div.rminMag", "f32_mul.rmax", "extF80_div.rmin.precision32"} {
		spec := named(t, name)
		if p.CanRun(spec) != nil {
			continue
		}
		vectors := cases(spec)
		want := run(t, p, spec, vectors)
		running.Go(func() {
			for i := range 200 {
				if !slices.Equal(run(t, p, spec, vectors), want) || quotient(1, 10) != 0.1 || quotient(1, 3) != 1.0/3 {
					t.Errorf("%s: a mode leaked in round %d", spec, i)
					return
				}
				if i%50 == 0 {
					runtime.GC()
				}
			}
		})
	}
	running.Wait()
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	spec := named(t, "f32_add")
	if err := open(t).Run(ctx, spec, cases(spec)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkMulAdd(b *testing.B) {
	p, spec := open(b), named(b, "f64_mulAdd")
	vectors := cases(spec)
	for b.Loop() {
		if err := p.Run(b.Context(), spec, vectors); err != nil {
			b.Skip(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(vectors)), "ns/vector")
}
