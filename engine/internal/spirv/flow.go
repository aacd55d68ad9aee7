package spirv

// Local is a variable of which each invocation has its own. It carries a value
// out of the body of an If or a Loop, or from one iteration to the next.
type Local struct{ variable, typ ID }

// Local declares a variable, and sets it here.
func (m *Module) Local(initial Value) Local {
	l := Local{m.newID(), initial.Type}
	m.locals.add(opVariable, uint32(m.pointer(storageFunction, l.typ)), uint32(l.variable), storageFunction)
	m.Set(l, initial)
	return l
}

// Get reads a variable.
func (m *Module) Get(l Local) Value { return m.emit(opLoad, l.typ, uint32(l.variable)) }

// Set writes a variable.
func (m *Module) Set(l Local, value Value) { m.body.add(opStore, uint32(l.variable), uint32(value.ID)) }

// If runs what body adds only where condition holds.
func (m *Module) If(condition Value, body func()) {
	then, after := m.newLabel(), m.newLabel()
	m.body.add(opSelectionMerge, after, 0)
	m.body.add(opBranchConditional, uint32(condition.ID), then, after)
	m.body.add(opLabel, then)
	body()
	m.body.add(opBranch, after)
	m.body.add(opLabel, after)
}

// Loop runs what body adds for each signed i from first up to end, and at least
// once. The test comes last because lavapipe runs a body to its end, masked, even
// after a break. The driver is asked not to unroll it.
func (m *Module) Loop(first, end Value, body func(i Value)) {
	counter := m.Local(first)
	header, inside, again, after := m.newLabel(), m.newLabel(), m.newLabel(), m.newLabel()
	m.body.add(opBranch, header)
	m.body.add(opLabel, header)
	m.body.add(opLoopMerge, after, again, loopDontUnroll)
	m.body.add(opBranch, inside)
	m.body.add(opLabel, inside)
	i := m.Get(counter)
	body(i)
	next := m.Apply(IAdd, i.Type, i, m.Uint(1))
	m.Set(counter, next)
	m.body.add(opBranchConditional, uint32(m.Apply(SLessThan, m.Bool(), next, end).ID), again, after)
	m.body.add(opLabel, again)
	m.body.add(opBranch, header)
	m.body.add(opLabel, after)
}

// Barrier waits for the whole workgroup, all of which must reach it. After it,
// each invocation sees what the others have written to coherent buffers.
func (m *Module) Barrier() {
	scope := uint32(m.Uint(scopeWorkgroup).ID)
	m.body.add(opControlBarrier, scope, scope, uint32(m.Uint(semanticsAcquireRelease|semanticsBufferMemory).ID))
}

func (m *Module) newLabel() uint32 { return uint32(m.newID()) }
