package arrays

import (
	"archive/zip"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

func TestSuggest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	wave := func(change func(i int, x float64) float64) []byte {
		values := make([]float64, 5000)
		for i := range values {
			values[i] = change(i, 2+math.Sin(float64(i)))
		}
		return f64(values...)
	}
	noisy := func(_ int, x float64) float64 { return x * (1 + 2.9e-12*(2*random.Float64()-1)) }
	clean := wave(func(_ int, x float64) float64 { return x })
	spiked := wave(func(i int, x float64) float64 {
		if i == 4500 {
			return x * (1 + 1e-7)
		}
		return noisy(i, x)
	})
	archive := func(u, v []byte) []byte { return npzOf(zip.Deflate, map[string][]byte{"u": u, "v": v}) }
	for name, c := range map[string]struct {
		a, b               []byte
		rule, real, ignore string
	}{
		"noise":    {a: clean, b: wave(noisy), rule: "rel = 3e-12\n"},
		"float32":  {a: vector[float32]("<f4", 1, 2), b: vector("<f4", 1, math.Nextafter32(2, 3)), rule: "ulps = 1\nreason = 'Rounding: 1 pair differs by 1 ULP.'"},
		"float16":  {a: vector[uint16]("<f2", 0x3c00), b: vector[uint16]("<f2", 0x3c02), rule: "ulps = 2\n"},
		"a spike":  {a: archive(clean, clean), b: archive(wave(noisy), spiked), rule: "label = ['u', 'v']\nrel = 3e-12\n", real: "at v[4500]"},
		"ignored":  {a: archive(clean, clean), b: archive(clean, spiked), rule: "label = 'v'\nignore = true\n", ignore: "^v"},
		"integers": {a: vector[int64]("<i8", 1e9), b: vector[int64]("<i8", 1e9+1), real: "whole numbers"},
		"NaN":      {a: f64(1, 2), b: f64(1, math.NaN()), real: "NaN or Inf"},
		"shapes":   {a: f64(1, 2), b: f64(1), real: "shape mismatch"},
	} {
		t.Run(name, func(t *testing.T) {
			request := must(Suggest(t.Context(), saved(t, c.a, c.b, Options{Options: numdiff.Options{Ignore: strings.Fields(c.ignore)}}), engine.Env{}, "r.toml"))
			rules, _ := numdiff.RulesOf(request)
			requireText(t, rules.Text, c.rule)
			requireText(t, strings.Join(rules.LooksReal, " "), c.real)
			if found := must(Run(t.Context(), request, engine.Env{})); (found.Verdict == finding.Pass) != (c.real == "") {
				t.Errorf("%s under\n%s", found.Verdict, rules.Text)
			}
		})
	}
}
