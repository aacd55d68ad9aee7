package spirv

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
	return m.declare(opTypeInt, uint32(width), 0)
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
	m.floats[id] = true
	return id
}

// Vector is the type of 2, 3 or 4 components.
func (m *Module) Vector(component ID, count int) ID {
	id := m.declare(opTypeVector, uint32(component), uint32(count))
	m.floats[id] = m.floats[component]
	return id
}

// Uint is a 32-bit integer constant.
func (m *Module) Uint(n uint32) Value {
	typ := m.Int(32)
	return Value{Type: typ, ID: m.once(opConstant, []uint32{uint32(typ), n}, func() ID {
		id := m.newID()
		m.globals.add(opConstant, uint32(typ), uint32(id), n)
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

// Buffer declares the next binding of set 0, as an array of 8-byte elements.
func (m *Module) Buffer(element ID) Buffer {
	array := m.declare(opTypeRuntimeArray, uint32(element))
	m.decorate(array, decorationArrayStride, 8)
	block := m.declare(opTypeStruct, uint32(array))
	m.decorate(block, decorationBlock)
	m.addOnce(&m.decorations, opMemberDecorate, uint32(block), 0, decorationOffset, 0)
	variable := m.variable(storageBuffer, block)
	m.decorate(variable, decorationDescriptorSet, 0)
	m.decorate(variable, decorationBinding, m.buffers)
	m.buffers++
	return Buffer{variable, element}
}
