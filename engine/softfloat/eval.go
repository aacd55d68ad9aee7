package softfloat

// Evaluator is a function in a fixed mode. It ignores operands beyond its arity.
type Evaluator func(a, b, c Bits) (Bits, Flags)

// Eval computes f in mode m. It ignores operands beyond f's arity.
func (f Function) Eval(m Mode, a, b, c Bits) (Bits, Flags) {
	switch f.fastType() {
	case F16:
		return evalWord[uint16](f, &m, a.Lo, b.Lo, c.Lo)
	case F32:
		return evalWord[uint32](f, &m, a.Lo, b.Lo, c.Lo)
	case F64:
		return evalWord[uint64](f, &m, a.Lo, b.Lo, c.Lo)
	}
	return f.general(&m, a, b, c)
}

// Bind settles the choice of routine once, for a loop over many operands. It
// gives what Eval gives, and for conversions and comparisons several times faster.
func (f Function) Bind(m Mode) Evaluator {
	switch f.fastType() {
	case F16:
		return bindWord[uint16](f, &m)
	case F32:
		return bindWord[uint32](f, &m)
	case F64:
		return bindWord[uint64](f, &m)
	}
	return func(a, b, c Bits) (Bits, Flags) { return f.general(&m, a, b, c) }
}

// fastType is the type whose fast paths would serve f, if it has any.
func (f Function) fastType() Type {
	switch {
	case !f.exists():
		return Bool
	case f.Operand.IsInteger():
		return f.Result
	}
	return f.Operand
}

func evalWord[W word](f Function, m *Mode, a, b, c uint64) (Bits, Flags) {
	switch f.Op {
	case Add, Sub:
		return addWord(m, f.Op, W(a), W(b))
	case Mul:
		return mulWord(m, W(a), W(b))
	case MulAdd:
		return mulAddWord(m, W(a), W(b), W(c))
	case Div:
		return divWord(m, W(a), W(b))
	case Rem:
		return remWord(m, W(a), W(b))
	case Sqrt:
		return sqrtWord(m, W(a))
	}
	return f.general(m, Bits{Lo: a}, Bits{Lo: b}, Bits{})
}

// bindWord makes the choices of evalWord ahead of the operands.
func bindWord[W word](f Function, m *Mode) Evaluator {
	switch op := f.Op; op {
	case Add, Sub:
		return func(a, b, _ Bits) (Bits, Flags) { return addWord(m, op, W(a.Lo), W(b.Lo)) }
	case Mul:
		return func(a, b, _ Bits) (Bits, Flags) { return mulWord(m, W(a.Lo), W(b.Lo)) }
	case MulAdd:
		return func(a, b, c Bits) (Bits, Flags) { return mulAddWord(m, W(a.Lo), W(b.Lo), W(c.Lo)) }
	case Div:
		return func(a, b, _ Bits) (Bits, Flags) { return divWord(m, W(a.Lo), W(b.Lo)) }
	case Rem:
		return func(a, b, _ Bits) (Bits, Flags) { return remWord(m, W(a.Lo), W(b.Lo)) }
	case Sqrt:
		return func(a, _, _ Bits) (Bits, Flags) { return sqrtWord(m, W(a.Lo)) }
	case RoundToInt:
		return bindRoundToInt[W](m)
	case Convert:
		return bindConversion[W](f, m)
	}
	return bindComparison[W](f, m)
}
