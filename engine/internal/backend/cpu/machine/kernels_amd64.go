package machine

import "golang.org/x/sys/cpu"

//go:generate go run ./gen -out kernels_amd64.s

func kernels() (engines []Engine) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		engines = append(engines, Engine{"AVX-512", runAVX512})
	}
	return append(engines, Engine{"AVX2", runAVX2})
}

//go:noescape
func runAVX2(code []uint32, memory []float64)

//go:noescape
func runAVX512(code []uint32, memory []float64)
