package processor

import (
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestAgreesWithTheKernel(t *testing.T) {
	text, err := os.ReadFile("/proc/cpuinfo")
	if err != nil || runtime.GOARCH != "amd64" {
		t.Skip("this compares with Linux's /proc/cpuinfo on amd64")
	}
	words := strings.Fields(string(text))
	if name := Name(); name == "" || strings.ContainsRune(name, 0) || name != strings.TrimSpace(name) {
		t.Errorf("the name is %q", name)
	}
	for set, flag := range map[string]string{"SSE2": "sse2", "SSE4.1": "sse4_1", "AVX2": "avx2", "FMA": "fma", "F16C": "f16c"} {
		// GODEBUG may switch a set off, but nothing may add one.
		if slices.Contains(InstructionSets(), set) && !slices.Contains(words, flag) {
			t.Errorf("%s is listed, but the kernel doesn't know of it", set)
		}
	}
	if !slices.Contains(InstructionSets(), "SSE2") {
		t.Errorf("every amd64 has SSE2, but the list is %v", InstructionSets())
	}
}
