// Package devices lists what this machine can compute on: its CPU, and each
// Vulkan device with the float formats and controls that its driver reports.
package devices

import (
	"context"
	"fmt"
	"runtime"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/processor"
	"github.com/ulpscope/ulpscope/engine/internal/vk"
)

// Kind is the kind of this analysis's requests and findings.
const Kind = "devices"

// Figures is what was found.
type Figures struct {
	CPU    CPU      `json:"cpu"`
	Vulkan []Vulkan `json:"vulkan"`
	// VulkanMissing says why there is no Vulkan device, and what to install.
	VulkanMissing string `json:"vulkan_missing,omitempty"`
}

// CPU describes the processor.
type CPU struct {
	// Name is empty where the processor doesn't tell it.
	Name string `json:"name"`
	Arch string `json:"arch"`
	// Threads is how many this process may run at once.
	Threads int `json:"threads"`
	// InstructionSets are those that bear on floating point.
	InstructionSets []string `json:"instruction_sets"`
}

// Vulkan describes one Vulkan device, in its driver's words.
type Vulkan struct {
	// On is how to name it to a command: "vulkan:0".
	On string `json:"on"`
	// Default is set for the one that plain "vulkan" names.
	Default bool   `json:"default"`
	Name    string `json:"name"`
	// Type is "discrete GPU", "integrated GPU", "virtual GPU", "CPU" or "other".
	Type    string `json:"type"`
	Driver  string `json:"driver"`
	Version string `json:"vulkan_version"`
	// Unusable says why nothing can be run on it, if that is so.
	Unusable string   `json:"unusable,omitempty"`
	Formats  []Format `json:"formats"`
	Int64    bool     `json:"int64"`
}

// Format is a float type that a device has, and what a shader may demand of it.
// Where it can demand nothing, the driver does as it likes.
type Format struct {
	// Format is "f16", "f32" or "f64".
	Format          string `json:"format"`
	RoundToNearest  bool   `json:"round_to_nearest"`
	RoundTowardZero bool   `json:"round_toward_zero"`
	KeepSubnormals  bool   `json:"keep_subnormals"`
	FlushSubnormals bool   `json:"flush_subnormals"`
	// KeepSpecials is about NaNs, infinities and the sign of zero.
	KeepSpecials bool `json:"keep_specials"`
}

// NewRequest builds the request to list the devices.
func NewRequest() finding.Request {
	return finding.Request{Kind: Kind, Command: []string{"ulpscope", Kind}}
}

// Run is an [engine.RunFunc]. It describes and doesn't judge, so its verdict is
// pass, with or without Vulkan.
func Run(ctx context.Context, request finding.Request, _ engine.Env) (*finding.Finding, error) {
	figures := figuresOf(vk.List(ctx))
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	f := &finding.Finding{
		Kind: Kind, Verdict: finding.Pass, Request: request,
		Headline: figures.headline(), Evidence: figures.evidence(),
	}
	return f, f.SetFigures(figures)
}

func figuresOf(devices []vk.Info, missing error) Figures {
	figures := Figures{
		CPU:    CPU{Name: processor.Name(), Arch: runtime.GOARCH, Threads: runtime.NumCPU(), InstructionSets: processor.InstructionSets()},
		Vulkan: []Vulkan{},
	}
	if missing != nil {
		figures.VulkanMissing = missing.Error()
	}
	best, err := vk.Choose(devices, "")
	for _, d := range devices {
		figures.Vulkan = append(figures.Vulkan, Vulkan{
			On: fmt.Sprintf("vulkan:%d", d.Index), Default: err == nil && d.Index == best.Index,
			Name: d.Name, Type: d.Kind.String(), Driver: d.Driver, Version: d.Version,
			Unusable: d.Unusable, Formats: formatsOf(d), Int64: d.Int64,
		})
	}
	return figures
}

func formatsOf(device vk.Info) []Format {
	formats := []Format{}
	for _, width := range []int{16, 32, 64} {
		if _, ok := device.Floats[width]; !ok {
			continue
		}
		can := func(control vk.Controls) bool { return len(device.Declarable(control, width)) > 0 }
		formats = append(formats, Format{
			Format:         fmt.Sprintf("f%d", width),
			RoundToNearest: can(vk.RoundingModeRTE), RoundTowardZero: can(vk.RoundingModeRTZ),
			KeepSubnormals: can(vk.DenormPreserve), FlushSubnormals: can(vk.DenormFlushToZero),
			KeepSpecials: can(vk.SignedZeroInfNaNPreserve),
		})
	}
	return formats
}
