// Package processor says what CPU the program is running on.
package processor

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// Name is the processor's own name for itself, or empty where it has none to give.
func Name() string { return brand() }

// InstructionSets lists those that bear on floating point and that programs can use here.
func InstructionSets() []string {
	type set struct {
		name    string
		present bool
	}
	x86, arm := &cpu.X86, &cpu.ARM64
	names := []string{}
	for _, s := range map[string][]set{
		// HasAVX also says that the system saves the registers that FMA and F16C use.
		"amd64": {
			{"x87", true}, {"SSE2", x86.HasSSE2}, {"SSE4.1", x86.HasSSE41}, {"AVX", x86.HasAVX}, {"AVX2", x86.HasAVX2},
			{"FMA", x86.HasFMA && x86.HasAVX}, {"F16C", x86.HasF16C && x86.HasAVX},
			{"AVX-512F", x86.HasAVX512F}, {"AVX-512 BF16", x86.HasAVX512BF16},
		},
		"arm64": {{"FP", true}, {"NEON", true}, {"FP16", arm.HasFPHP}, {"SVE", arm.HasSVE}, {"SVE2", arm.HasSVE2}},
	}[runtime.GOARCH] {
		if s.present {
			names = append(names, s.name)
		}
	}
	return names
}
