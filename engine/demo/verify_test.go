package demo

import (
	"os"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/verify"
)

func TestTheRegimeModelIsTheExample(t *testing.T) {
	for name, embedded := range map[string]string{"model.stan": regimeModel, "data.json": regimeData} {
		if example, err := os.ReadFile("../../examples/regime/" + name); err != nil || string(example) != embedded {
			t.Errorf("regime/%s is not a copy of the example's: %v", name, err)
		}
	}
}

func TestTheCPUStandsInForVulkanAndSaysSo(t *testing.T) {
	t.Chdir(t.TempDir())
	inputs := input.NewSet(input.Options{})
	t.Cleanup(func() { _ = inputs.Close() })
	request, err := Verify(inputs)
	if err != nil {
		t.Fatal(err)
	}
	// The whole run is the one that engine/verify tests.
	request.Options = []byte(strings.NewReplacer("vulkan", "vulkan:none", ":1000", ":20").Replace(string(request.Options)))
	result, err := verify.Run(t.Context(), request, engine.Env{Inputs: inputs})
	if err != nil {
		t.Fatal(err)
	}
	if !strings.HasPrefix(result.Headline, "There is no Vulkan device here, so cpu+f32log stands in for vulkan:none+f32log.") || result.Children[0].Verdict != finding.Pass {
		t.Error(result.Headline)
	}
}
