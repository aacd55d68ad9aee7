package model

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/processor"
)

// Target is a backend as users name it: cpu or vulkan[:DEVICE], then any variants.
type Target struct {
	Vulkan  bool
	Device  string
	Variant ir.Variant
}

// ParseTarget reads a name such as vulkan:1+f32log.
func ParseTarget(name string) (Target, error) {
	parts := strings.Split(name, "+")
	kind, device, hasDevice := strings.Cut(parts[0], ":")
	t := Target{Vulkan: kind == "vulkan", Device: device}
	if parts[0] != "cpu" && (!t.Vulkan || hasDevice && device == "") {
		return t, fmt.Errorf("a backend is cpu or vulkan[:DEVICE], then any variants, as in cpu+fma; not %q", name)
	}
	for _, variant := range parts[1:] {
		if err := t.Variant.Set(variant); err != nil {
			return t, err
		}
	}
	return t, nil
}

// String is the form that [ParseTarget] reads.
func (t Target) String() string {
	switch {
	case !t.Vulkan:
		return "cpu" + t.Variant.String()
	case t.Device == "":
		return "vulkan" + t.Variant.String()
	}
	return "vulkan:" + t.Device + t.Variant.String()
}

// Describe names the device behind one of the target's backends, and says how its arithmetic deviates, if it does.
func (t Target) Describe(b backend.Backend) (device, deviation string) {
	device, deviation = b.Device()
	if !t.Vulkan {
		device = cmp.Or(processor.Name(), "this processor")
	}
	return device, deviation
}

// DeviationNote tells of a device whose arithmetic is not the program's definition.
func DeviationNote(device, deviation string) string {
	return fmt.Sprintf("%s may not give the CPU's bits: %s.", device, strings.TrimSuffix(deviation, "."))
}
