package devices

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/vk"
)

func TestSeveralDevices(t *testing.T) {
	figures := figuresOf([]vk.Info{
		{Index: 0, Name: "Old Card", Kind: vk.DiscreteGPU, Unusable: "too old"},
		{Index: 1, Name: "Chip", Kind: vk.IntegratedGPU, Rounding: vk.AllIndependent, Subnormals: vk.AllIndependent, Floats: map[int]vk.Controls{
			16: vk.DenormPreserve | vk.RoundingModeRTZ, 32: vk.DenormFlushToZero | vk.RoundingModeRTE | vk.SignedZeroInfNaNPreserve,
		}},
	}, nil)
	want := []Format{
		{Format: "f16", KeepSubnormals: true, RoundTowardZero: true},
		{Format: "f32", FlushSubnormals: true, RoundToNearest: true, KeepSpecials: true},
	}
	if old, chip := figures.Vulkan[0], figures.Vulkan[1]; old.Default || !chip.Default || !slices.Equal(chip.Formats, want) {
		t.Errorf("got %+v", figures.Vulkan)
	}
	text := figures.headline() + fmt.Sprint(figures.evidence())
	for _, part := range []string{
		"2 Vulkan devices", "--on vulkan:1", "vulkan:0 is unusable too old", "vulkan:1 has f16, f32, i32}",
		"[round to nearest no yes] [round toward zero yes no] [keep subnormals yes no] [flush subnormals no yes] [keep NaN, Inf and -0 no yes]",
	} {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %s", part, text)
		}
	}
}

func TestNoVulkan(t *testing.T) {
	figures := figuresOf(nil, errors.New("install it"))
	encoded, err := json.Marshal(figures)
	if err != nil || !strings.Contains(string(encoded), `"vulkan":[],"vulkan_missing":"install it"`) {
		t.Errorf("got %s, %v", encoded, err)
	}
	if !slices.Contains(figures.evidence().Facts, finding.Fact{Label: "vulkan", Value: "install it"}) {
		t.Errorf("the advice is not in %v", figures.evidence())
	}
}

func TestThisMachine(t *testing.T) {
	f, err := Run(t.Context(), NewRequest(), engine.Env{})
	if err != nil {
		t.Fatal(err)
	}
	figures, err := finding.FiguresOf[Figures](f)
	if err != nil || f.Verdict != finding.Pass || figures.CPU.Threads < 1 || (len(figures.Vulkan) == 0) != (figures.VulkanMissing != "") {
		t.Errorf("got %s, %+v, %v", f.Verdict, figures, err)
	}
}
