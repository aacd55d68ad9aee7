package verify

import (
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/sampling"
	"github.com/ulpscope/ulpscope/engine/parity"
)

// BenchmarkRegime is the whole of verify on the example, with the default settings.
func BenchmarkRegime(b *testing.B) {
	for _, backends := range []string{"cpu,vulkan", "cpu,vulkan+f32log", "cpu,cpu+f32log"} {
		b.Run(backends, func(b *testing.B) {
			o := Defaults()
			o.Backends, o.Sampling.Data = backends, "../../examples/regime/data.json"
			if backends != "cpu,cpu+f32log" && !hasDevice(b.Context(), "") {
				b.Skip("there is no Vulkan device with float64")
			}
			for b.Loop() {
				must(Run(b.Context(), must(NewRequest("../../examples/regime/model.stan", o)), engine.Env{}))
			}
		})
	}
}

// BenchmarkFalseAlarms holds parity to real chains of one sampler, with new seeds in each iteration: use -benchtime 1000x.
func BenchmarkFalseAlarms(b *testing.B) {
	const schools = `data { vector[8] y; vector[8] s; }
parameters { real mu; real<lower=0> tau; vector[8] z; }
model { mu ~ normal(0, 5); tau ~ cauchy(0, 5); z ~ normal(0, 1); y ~ normal(mu + tau * z, s); }`
	o := setUp(b, schools, `{"y": [21, 6, -4, 9, 0, 2, 15, 11], "s": [14, 9, 17, 12, 8, 10, 11, 19]}`, "cpu,cpu", 1000)
	r := must(newRun(b.Context(), must(NewRequest("m.stan", o)), engine.Env{}))
	percent := map[finding.Verdict]float64{}
	b.ResetTimer()
	for range b.N {
		var sides [2]parity.Chains
		for i := range sides {
			r.plan.Seed++
			sides[i].Set = must(sampling.Draw(b.Context(), sampling.Job{Plan: r.plan, Request: r.request, Side: r.sides[i]})).Set()
		}
		percent[must(parity.Compare(b.Context(), sides[0], sides[1], parity.Options{}, engine.Env{})).Verdict] += 100 / float64(b.N)
	}
	b.ReportMetric(percent[finding.Fail], "%fail")
	b.ReportMetric(percent[finding.Pass], "%pass")
}
