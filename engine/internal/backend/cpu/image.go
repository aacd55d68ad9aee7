package cpu

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/internal/backend/cpu/isa"
	"github.com/ulpscope/ulpscope/engine/internal/backend/cpu/machine"
)

// image lays out the machine's memory, and holds what it starts with.
type image struct {
	memory []float64
	// The constants are found by their bits.
	scalars map[uint64]value
	blocks  map[[isa.Width]uint64]value
}

func (m *image) reserve(count int) value {
	m.memory = append(m.memory, make([]float64, count)...)
	return value(len(m.memory) - count)
}

// reserveBlocks starts on a cache line, and rounds count up to whole blocks.
func (m *image) reserveBlocks(count int) value {
	m.reserve(-len(m.memory) & (machine.Line - 1))
	return m.reserve(count + -count&(isa.Width-1))
}

func (m *image) constant(x float64) value {
	address, found := m.scalars[math.Float64bits(x)]
	if !found {
		address = m.reserve(1)
		m.memory[address], m.scalars[math.Float64bits(x)] = x, address
	}
	return address
}

func (m *image) constantBlock(element func(lane int) float64) value {
	var bits [isa.Width]uint64
	for lane := range bits {
		bits[lane] = math.Float64bits(element(lane))
	}
	address, found := m.blocks[bits]
	if !found {
		address = m.reserveBlocks(isa.Width)
		for lane, x := range bits {
			m.memory[int(address)+lane] = math.Float64frombits(x)
		}
		m.blocks[bits] = address
	}
	return address
}
