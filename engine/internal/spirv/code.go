package spirv

// emit adds an instruction with a result to main.
func (m *Module) emit(op Op, typ ID, operands ...uint32) Value {
	id := m.newID()
	m.body.add(op, append([]uint32{uint32(typ), uint32(id)}, operands...)...)
	return Value{id, typ}
}

func appendIDs(words []uint32, values []Value) []uint32 {
	for _, v := range values {
		words = append(words, uint32(v.ID))
	}
	return words
}

// Apply adds an instruction whose result has the type typ. Any that computes with
// floats is marked NoContraction, so the driver may not fuse or rearrange it.
func (m *Module) Apply(op Op, typ ID, operands ...Value) Value {
	var result Value
	if op&glsl != 0 {
		set := m.defineOnce(&m.imports, opExtInstImport, text("GLSL.std.450")...)
		result = m.emit(opExtInst, typ, appendIDs([]uint32{uint32(set), uint32(op &^ glsl)}, operands)...)
	} else {
		result = m.emit(op, typ, appendIDs(nil, operands)...)
	}
	onlyMoves := op == Bitcast || op == Select || op == CompositeConstruct
	if !onlyMoves && (m.floats[typ] || len(operands) > 0 && m.floats[operands[0].Type]) {
		m.decorations.add(opDecorate, uint32(result.ID), decorationNoContraction)
	}
	return result
}

// Component takes one component, of the type typ, out of a vector.
func (m *Module) Component(typ ID, vector Value, index int) Value {
	return m.emit(opCompositeExtract, typ, uint32(vector.ID), uint32(index))
}

// Invocation is this invocation's number in the whole dispatch, as a 32-bit integer.
func (m *Module) Invocation() Value { return m.builtIn(builtInGlobalInvocationID) }

// Lane is this invocation's number in its workgroup.
func (m *Module) Lane() Value { return m.builtIn(builtInLocalInvocationID) }

// Workgroup is the number of this invocation's workgroup.
func (m *Module) Workgroup() Value { return m.builtIn(builtInWorkgroupID) }

// builtIn reads the first component of a built-in variable.
func (m *Module) builtIn(which uint32) Value {
	triple := m.Vector(m.Int(32), 3)
	variable := m.once(opVariable, []uint32{which}, func() ID {
		id := m.variable(storageInput, triple)
		m.decorate(id, decorationBuiltIn, which)
		m.inputs = append(m.inputs, uint32(id))
		return id
	})
	return m.Component(m.Int(32), m.emit(opLoad, triple, uint32(variable)), 0)
}

// Load reads an element. Nothing checks the index.
func (m *Module) Load(b Buffer, index Value) Value {
	return m.emit(opLoad, b.element, m.address(b, index))
}

// Store writes an element. Nothing checks the index.
func (m *Module) Store(b Buffer, index, value Value) {
	m.body.add(opStore, m.address(b, index), uint32(value.ID))
}

func (m *Module) address(b Buffer, index Value) uint32 {
	pointer := m.pointer(storageBuffer, b.element)
	return uint32(m.emit(opAccessChain, pointer, uint32(b.variable), uint32(m.Uint(0).ID), uint32(index.ID)).ID)
}
