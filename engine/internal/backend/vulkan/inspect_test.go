package vulkan

import (
	"math"
	"slices"
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/ir/irtest"
)

func TestAnInspectorReadsBackEveryValue(t *testing.T) {
	r := newRig(t)
	r.exposed = true
	for i, m := range irtest.Models(70) {
		program := m.Graph.Schedule(m.Results, irtest.Variants()[i%2])
		got, err := (&Inspector{r.open(withoutLocals(program)), program}).Run(t.Context(), m.Point(3))
		if err != nil {
			t.Fatal(err)
		}
		_, want := program.Run(m.Point(3))
		if r.flushes && slices.ContainsFunc(want, isTiny) {
			continue
		}
		for address, x := range want {
			if math.Float64bits(got[address]) != math.Float64bits(x) && (!math.IsNaN(x) || !math.IsNaN(got[address])) {
				t.Fatalf("%s: address %d of %d has %v, not %v", m.Name, address, len(want), got[address], x)
			}
		}
	}
}
