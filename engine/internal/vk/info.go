package vk

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Info describes a device. Its strings are the driver's own text.
type Info struct {
	// Index is its place in the loader's list, from 0.
	Index int
	Name  string
	Kind  Kind
	// Driver is the driver's name and version: "llvmpipe Mesa 22.3.6 (LLVM 15.0.6)".
	Driver string
	// Version is that of the Vulkan it implements: "1.3.230".
	Version string
	// Unusable says why it can't be opened, or is empty.
	Unusable string
	// Floats has the float types that its shaders may use, by width in bits, and
	// the controls that they may declare for each.
	Floats map[int]Controls
	// Int64 reports whether its shaders may use 64-bit integers.
	Int64 bool
	// Subnormals and Rounding say how far one width's controls may differ from another's.
	Subnormals, Rounding Independence

	physical    handle
	queueFamily uint32
	limits      limits
	// extensions are those to enable.
	extensions []string
}

// Kind is the sort of hardware that a device is.
type Kind uint32

// The kinds, numbered as Vulkan numbers them.
const (
	Other Kind = iota
	IntegratedGPU
	DiscreteGPU
	VirtualGPU
	CPU
)

func (k Kind) String() string {
	switch k {
	case IntegratedGPU:
		return "integrated GPU"
	case DiscreteGPU:
		return "discrete GPU"
	case VirtualGPU:
		return "virtual GPU"
	case CPU:
		return "CPU"
	default:
		return "other"
	}
}

// Controls is a set of float controls: SPIR-V's execution modes of these names.
type Controls uint8

// The float controls.
const (
	SignedZeroInfNaNPreserve Controls = 1 << iota
	DenormPreserve
	DenormFlushToZero
	RoundingModeRTE
	RoundingModeRTZ
)

// Has reports whether c holds all of wanted.
func (c Controls) Has(wanted Controls) bool { return c&wanted == wanted }

// Independence says which float widths may have controls of their own.
type Independence uint32

// The degrees of independence, numbered as Vulkan numbers them.
const (
	Only32Independent Independence = iota
	AllIndependent
	NoneIndependent
)

// Declarable returns the widths for which a shader must declare one control in
// order to have it for the given width: more than that one where the device ties
// them together. It is empty if the control can't be had.
func (i Info) Declarable(control Controls, width int) []int {
	independence := AllIndependent
	switch control {
	case DenormPreserve, DenormFlushToZero:
		independence = i.Subnormals
	case RoundingModeRTE, RoundingModeRTZ:
		independence = i.Rounding
	}
	var widths []int
	for _, other := range []int{16, 32, 64} {
		tied := independence == NoneIndependent || independence == Only32Independent && width != 32 && other != 32
		if controls, exists := i.Floats[other]; other == width || tied && exists {
			if !controls.Has(control) {
				return nil
			}
			widths = append(widths, other)
		}
	}
	return widths
}

// Choose finds the device that name stands for: its index, or a part of its name
// or of its driver's, in either case. An empty name is the most capable kind.
func Choose(devices []Info, name string) (Info, error) {
	matches := matching(devices, name)
	switch {
	case len(matches) == 0:
		return Info{}, fmt.Errorf("no Vulkan device is called %q; there is %s", name, listed(devices))
	case len(matches) > 1 && name != "":
		return Info{}, fmt.Errorf("%q fits several Vulkan devices; name one by its number: %s", name, listed(matches))
	}
	best := slices.MaxFunc(matches, func(a, b Info) int { return a.merit() - b.merit() })
	if best.Unusable != "" {
		return Info{}, fmt.Errorf("can't use %s: %s", listed([]Info{best}), best.Unusable)
	}
	return best, nil
}

func matching(devices []Info, name string) []Info {
	// A small number is an index. A large one, such as 4090, is a part of a name.
	index, err := strconv.Atoi(name)
	isIndex := err == nil && index < 100
	return slices.DeleteFunc(slices.Clone(devices), func(d Info) bool {
		if isIndex {
			return d.Index != index
		}
		return !strings.Contains(strings.ToLower(d.Name+"\n"+d.Driver+"\n"+d.alias()), strings.ToLower(name))
	})
}

// alias is what people call a driver that reports another name.
func (i Info) alias() string {
	if strings.HasPrefix(i.Name, "llvmpipe") {
		return "lavapipe"
	}
	return ""
}

func (i Info) merit() int {
	if i.Unusable != "" {
		return -2
	}
	return slices.Index([]Kind{CPU, VirtualGPU, IntegratedGPU, DiscreteGPU}, i.Kind)
}

func listed(devices []Info) string {
	names := make([]string, len(devices))
	for i, d := range devices {
		names[i] = fmt.Sprintf("vulkan:%d, %s", d.Index, d.Name)
	}
	return strings.Join(names, "; ")
}
