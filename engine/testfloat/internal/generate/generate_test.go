package generate_test

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"testing"

	"github.com/ulpscope/ulpscope/engine/ieee"
	sf "github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/generate"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// specsOf is f in every rounding mode and precision that it heeds.
func specsOf(f sf.Function) (specs []vector.Spec) {
	for _, r := range sf.Roundings() {
		for _, p := range []sf.Precision{sf.Precision80, sf.Precision64, sf.Precision32} {
			spec := vector.Spec{Function: f, Mode: f.Relevant(sf.Mode{Rounding: r, Precision: p})}
			if !slices.Contains(specs, spec) {
				specs = append(specs, spec)
			}
		}
	}
	return specs
}

func TestTheFirstVectorsHaveEveryKind(t *testing.T) {
	for i, f := range sf.Functions() {
		for j, spec := range specsOf(f) {
			seed := uint64(20*i + j)
			var cases []sample
			for _, v := range generate.First(spec, seed, generate.Telling) {
				cases = append(cases, sampleOf(spec, v))
			}
			for _, k := range kindsOf(spec) {
				if k.exists && !slices.ContainsFunc(cases, k.is) {
					t.Errorf("%v, seed %d: no %s", spec, seed, k.name)
				}
			}
		}
	}
}

func TestVectorsAreRightCanonicalAndDistinct(t *testing.T) {
	for i, f := range sf.Functions() {
		specs := specsOf(f)
		spec := specs[i%len(specs)]
		spec.Mode.Convention, spec.Mode.Exact = sf.Conventions()[i%3], i%2 == 0
		seen := map[[3]sf.Bits]bool{}
		for _, v := range generate.First(spec, 1, 600) {
			x, line := v.Operands, spec.Layout().Format(&v)
			if result, flags := f.Eval(spec.Mode, x[0], x[1], x[2]); result != v.Result || flags != v.Flags {
				t.Fatalf("%v: %s is wrong", spec, line)
			}
			var read vector.Vector
			if err := spec.Layout().Parse([]byte(line), &read); err != nil || read != v {
				t.Fatalf("%v: %s reads back as %v, not %v (%v)", spec, line, read, v, err)
			}
			if seen[x] || slices.ContainsFunc(x[:], func(x sf.Bits) bool { return !f.Operand.Canonical(x) }) {
				t.Fatalf("%v: %s is repeated or not canonical", spec, line)
			}
			seen[x] = true
		}
	}
}

func specNamed(t testing.TB, name string) vector.Spec {
	t.Helper()
	settings, err := vector.Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return settings.Spec
}

func TestThoroughHasEveryCombinationOfSpecials(t *testing.T) {
	specials := []uint64{0, 1, 0x03FF, 0x0400, 0x3C00, 0x7BFF, 0x7C00}
	seen := map[[3]sf.Bits]bool{}
	for _, v := range generate.First(specNamed(t, "f16_mulAdd"), 1, generate.Thorough) {
		if !slices.ContainsFunc(v.Operands[:], func(x sf.Bits) bool { return !slices.Contains(specials, x.Lo&0x7FFF) }) {
			seen[v.Operands] = true
		}
	}
	if want := 14 * 14 * 14; len(seen) != want {
		t.Errorf("%d combinations of zeros, ones and extremes, want %d", len(seen), want)
	}
}

func TestTheStreamOutlastsASmallType(t *testing.T) {
	const n = 70_000 // more than there are operands
	classes := map[ieee.Class]bool{}
	for _, v := range generate.First(specNamed(t, "bf16_to_f32"), 1, n)[n-5000:] {
		classes[sf.BF16.Class(v.Operands[0])] = true
	}
	if len(classes) != 6 {
		t.Errorf("late operands are only of the classes %v", classes)
	}
}

// The digest holds a seed's meaning fixed, on every platform that runs the tests.
func TestASeedAlwaysMeansTheSame(t *testing.T) {
	digest := func(seed uint64) string {
		hash := sha256.New()
		for _, f := range sf.Functions() {
			spec := vector.Spec{Function: f}
			for _, v := range generate.First(spec, seed, 200) {
				hash.Write(spec.Layout().Append(nil, &v))
			}
		}
		return fmt.Sprintf("%.8x", hash.Sum(nil))
	}
	const want = "cd388d926c7a1fbb"
	if got := digest(1); got != want {
		t.Errorf("seed 1 gives %s, want %s", got, want)
	}
	if digest(2) == want {
		t.Error("seed 2 gives the same vectors")
	}
}

func BenchmarkVectors(b *testing.B) {
	for _, name := range []string{"f32_add", "f64_mulAdd", "f64_div", "f128_sqrt"} {
		b.Run(name, func(b *testing.B) { generate.First(specNamed(b, name), 1, b.N) })
	}
}
