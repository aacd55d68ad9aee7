//go:build race

package instrument

import (
	"testing"

	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
)

// TestRace needs the standard library built for the race detector, which it is where the tests themselves are.
func TestRace(t *testing.T) {
	t.Parallel()
	p := build(t, unpack(t, "flags"), "go run -race . hot")
	for _, x := range []string{"1", "NaN"} {
		if r := track(t, p, recorder.Injection{}, input(x)); !r.Succeeded() || !r.Tracked {
			t.Errorf("%+v", r)
		}
	}
}
