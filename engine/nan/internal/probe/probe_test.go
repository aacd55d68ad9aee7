package probe

import (
	"math"
	"testing"

	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
)

// On arm64, 1e308*2 - 1.5e308 is one instruction, with a finite result.
func TestFusedOverflowIsNoEvent(t *testing.T) {
	for result, want := range map[float64]int64{5e307: 0, math.Inf(1): 1} {
		var err error
		if events, err = recorder.New(recorder.Limits{}, recorder.Injection{}, "", func(*recorder.Record, bool) {}); err != nil {
			t.Fatal(err)
		}
		e := Expr{Steps: "vv*v-", Sites: []Site{{Op: "*"}, {Op: "-"}}}
		if got := e.Value(8, result, result, 1e308, 2, 1.5e308); got != result || events.Count(recorder.Gen) != want {
			t.Errorf("for %g: got %g, and %d GEN", result, got, events.Count(recorder.Gen))
		}
	}
}
