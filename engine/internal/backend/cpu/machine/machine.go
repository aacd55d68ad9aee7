// Package machine runs the code of package isa. Its engines give the same
// bits, but for those of a NaN.
package machine

import (
	"unsafe"

	"github.com/ulpscope/ulpscope/engine/internal/backend/cpu/isa"
)

// Engine is one way to run code.
type Engine struct {
	Name string
	// Run carries out code, which ends in a Stop. The kernels trust it to have
	// only opcodes that exist, and only addresses within memory.
	Run func(code []uint32, memory []float64)
}

// Engines lists those that this processor has, the fastest first.
func Engines() []Engine { return append(kernels(), Engine{"portable", runPortable}) }

// Line is the number of values in a cache line. Blocks are fastest at its multiples.
const Line = 8

// NewMemory is a copy of image that starts on a cache line. A block may be read at any of its addresses.
func NewMemory(image []float64) []float64 {
	memory := make([]float64, Line+len(image)+isa.Width)
	memory = memory[-uintptr(unsafe.Pointer(&memory[0]))/8%Line:]
	copy(memory, image)
	return memory
}
