// Package spirv writes compute shaders as SPIR-V 1.3, which Vulkan 1.1 takes,
// so that no shader compiler is needed. A [Module] has one function, main, to
// which instructions are added in order. It declares types, constants and
// capabilities as they are used. It checks nothing: spirv-val does, in tests.
package spirv

import (
	"encoding/binary"
	"slices"
)

// ID names a type, a constant, a variable or an instruction's result.
type ID uint32

// Value is a result and its type.
type Value struct{ ID, Type ID }

// Module is a shader being written.
type Module struct {
	// A module's sections, in the order in which they must appear.
	capabilities, extensions, imports, modes, decorations, globals, start, locals, body section

	last ID
	main ID
	// inputs are the built-in variables that main reads.
	inputs []uint32
	// written has what may be written only once, and its ID if it has one.
	written map[string]ID
	// floats has the types that hold floats.
	floats map[ID]bool
	// sizes has the bytes in each numeric type.
	sizes   map[ID]uint32
	buffers uint32
}

// section is a run of instructions.
type section []uint32

func (s *section) add(op Op, operands ...uint32) {
	*s = append(append(*s, uint32(len(operands)+1)<<16|uint32(op)), operands...)
}

// New starts a shader with so many invocations in a workgroup.
func New(workgroupSize int) *Module {
	m := &Module{written: map[string]ID{}, floats: map[ID]bool{}, sizes: map[ID]uint32{}}
	m.main = m.newID()
	m.require(capabilityShader)
	m.modes.add(opExecutionMode, uint32(m.main), modeLocalSize, uint32(workgroupSize), 1, 1)
	void := m.declare(opTypeVoid)
	m.start.add(opFunction, uint32(void), uint32(m.main), 0, uint32(m.declare(opTypeFunction, uint32(void))))
	m.start.add(opLabel, uint32(m.newID()))
	return m
}

// Words returns the module, with main ending after the instructions so far.
func (m *Module) Words() []uint32 {
	const magic, version13 = 0x07230203, 0x00010300
	var entry, end section
	entry.add(opMemoryModel, addressingLogical, memoryGLSL450)
	entry.add(opEntryPoint, slices.Concat([]uint32{modelGLCompute, uint32(m.main)}, text("main"), m.inputs)...)
	end.add(opReturn)
	end.add(opFunctionEnd)
	return slices.Concat(section{magic, version13, 0, uint32(m.last) + 1, 0},
		m.capabilities, m.extensions, m.imports, entry, m.modes, m.decorations, m.globals, m.start, m.locals, m.body, end)
}

// Declare sets a float control for the floats of one width. The device must have it.
func (m *Module) Declare(control FloatControl, width int) {
	m.require(uint32(control) + capabilityAfterMode)
	m.addOnce(&m.extensions, opExtension, text("SPV_KHR_float_controls")...)
	m.addOnce(&m.modes, opExecutionMode, uint32(m.main), uint32(control), uint32(width))
}

func (m *Module) newID() ID {
	m.last++
	return m.last
}

func (m *Module) require(capability uint32) { m.addOnce(&m.capabilities, opCapability, capability) }

// once runs write only the first time that it sees an instruction, and returns what that gave.
func (m *Module) once(op Op, operands []uint32, write func() ID) ID {
	bytes := binary.LittleEndian.AppendUint32(make([]byte, 0, 32), uint32(op))
	for _, word := range operands {
		bytes = binary.LittleEndian.AppendUint32(bytes, word)
	}
	key := string(bytes)
	if _, ok := m.written[key]; !ok {
		m.written[key] = write()
	}
	return m.written[key]
}

// addOnce writes an instruction that has no result.
func (m *Module) addOnce(to *section, op Op, operands ...uint32) {
	m.once(op, operands, func() ID {
		to.add(op, operands...)
		return 0
	})
}

// defineOnce writes an instruction whose result comes first.
func (m *Module) defineOnce(to *section, op Op, operands ...uint32) ID {
	return m.once(op, operands, func() ID {
		id := m.newID()
		to.add(op, append([]uint32{uint32(id)}, operands...)...)
		return id
	})
}

func (m *Module) decorate(target ID, decoration ...uint32) {
	m.addOnce(&m.decorations, opDecorate, append([]uint32{uint32(target)}, decoration...)...)
}

// text packs a string into words, with at least one zero byte after it.
func text(s string) []uint32 {
	padded := append([]byte(s), 0, 0, 0, 0)
	words := make([]uint32, len(padded)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(padded[4*i:])
	}
	return words
}
