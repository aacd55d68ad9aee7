package stan

import (
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/memory"
)

func TestWhatWouldOutgrowMemoryIsRefused(t *testing.T) {
	const normal = "parameters { real x; } model { x ~ normal(0, 1); }"
	ctx := memory.WithLimit(t.Context(), 32<<20, "the test")
	for name, c := range map[string]struct{ program, data, blamed string }{
		"a long loop": {"parameters { real x; } model { for (i in 1:1000000) target += exp(x * i); }", "{}", "m.stan"},
		"a long text": {normal + strings.Repeat(" ", 1<<20), "{}", "m.stan"},
		"much data":   {normal, `{"y": [` + strings.Repeat("0,", 2<<20) + "0]}", "d.json"},
	} {
		_, err := Compile(ctx, Source{"m.stan", c.program}, Source{"d.json", c.data})
		if err == nil || !strings.HasPrefix(err.Error(), c.blamed+": out of memory") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
