package spirv

import "math"

func (m *Module) declare(op Op, operands ...uint32) ID {
	return m.defineOnce(&m.globals, op, operands...)
}

// Bool is the type of a comparison's result.
func (m *Module) Bool() ID { return m.declare(opTypeBool) }

// Int is the integer type of 32 or 64 bits. Instructions decide whether it has a sign.
func (m *Module) Int(width int) ID {
	if width == 64 {
		m.require(capabilityInt64)
	}
	id := m.declare(opTypeInt, uint32(width), 0)
	m.sizes[id] = uint32(width) / 8
	return id
}

// Float is the IEEE 754 type of 16, 32 or 64 bits.
func (m *Module) Float(width int) ID {
	switch width {
	case 16:
		m.require(capabilityFloat16)
	case 64:
		m.require(capabilityFloat64)
	}
	id := m.declare(opTypeFloat, uint32(width))
	m.floats[id], m.sizes[id] = true, uint32(width)/8
	return id
}

// Vector is the type of 2, 3 or 4 components.
func (m *Module) Vector(component ID, count int) ID {
	id := m.declare(opTypeVector, uint32(component), uint32(count))
	m.floats[id], m.sizes[id] = m.floats[component], m.sizes[component]*uint32(count)
	return id
}

// Uint is a 32-bit integer constant.
func (m *Module) Uint(n uint32) Value { return m.constant(m.Int(32), n) }

// Double is a 64-bit float constant.
func (m *Module) Double(x float64) Value {
	bits := math.Float64bits(x)
	return m.constant(m.Float(64), uint32(bits), uint32(bits>>32))
}

func (m *Module) constant(typ ID, words ...uint32) Value {
	return Value{Type: typ, ID: m.once(opConstant, append([]uint32{uint32(typ)}, words...), func() ID {
		id := m.newID()
		m.globals.add(opConstant, append([]uint32{uint32(typ), uint32(id)}, words...)...)
		return id
	})}
}

func (m *Module) pointer(storage uint32, to ID) ID {
	return m.declare(opTypePointer, storage, uint32(to))
}

func (m *Module) variable(storage uint32, typ ID) ID {
	pointer, id := m.pointer(storage, typ), m.newID()
	m.globals.add(opVariable, uint32(pointer), uint32(id), storage)
	return id
}

// Buffer is a storage buffer: an array whose length the host decides.
type Buffer struct{ variable, element ID }

// Buffer declares the next binding of set 0, as an array of numbers or of pairs of them.
func (m *Module) Buffer(element ID) Buffer {
	array := m.declare(opTypeRuntimeArray, uint32(element))
	m.decorate(array, decorationArrayStride, m.sizes[element])
	block := m.declare(opTypeStruct, uint32(array))
	m.decorate(block, decorationBlock)
	m.addOnce(&m.decorations, opMemberDecorate, uint32(block), 0, decorationOffset, 0)
	variable := m.variable(storageBuffer, block)
	m.decorate(variable, decorationDescriptorSet, 0)
	m.decorate(variable, decorationBinding, m.buffers)
	m.buffers++
	return Buffer{variable, element}
}

// CoherentBuffer is a Buffer through which invocations may pass values, across a [Module.Barrier].
func (m *Module) CoherentBuffer(element ID) Buffer {
	b := m.Buffer(element)
	m.decorate(b.variable, decorationCoherent)
	return b
}
