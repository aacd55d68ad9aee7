package vulkan

import (
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/ir/irtest"
)

func TestModelsKeepEveryBit(t *testing.T) {
	r := newRig(t)
	for _, m := range irtest.Models(70) {
		for _, variant := range irtest.Variants() {
			program := m.Graph.Schedule(m.Results, variant)
			r.agree(m.Name+variant.String(), r.open(program), program, mixedRequests(m)...)
		}
	}
}
