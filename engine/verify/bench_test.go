package verify

import (
	"testing"

	"github.com/ulpscope/ulpscope/engine"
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
