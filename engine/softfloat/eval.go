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

// Bind settles the choice of routine once, for a loop over many operands.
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
	case RoundToInt:
		return roundWordToInteger(m, W(a))
	case Convert:
		if f.Operand.IsInteger() {
			return wordFromInteger[W](m, f.Operand, a)
		}
		if f.Result.IsInteger() {
			return wordToInteger(m, f.Result, W(a))
		}
		return convertWord(m, f.Result, W(a))
	}
	return compareWord(f.Op, W(a), W(b))
}

// bindWord makes the choices of evalWord ahead of the operands.
func bindWord[W word](f Function, m *Mode) Evaluator {
	op, from, to := f.Op, f.Operand, f.Result
	switch op {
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
		return func(a, _, _ Bits) (Bits, Flags) { return roundWordToInteger(m, W(a.Lo)) }
	case Convert:
		if from.IsInteger() {
			return func(a, _, _ Bits) (Bits, Flags) { return wordFromInteger[W](m, from, a.Lo) }
		}
		if to.IsInteger() {
			return func(a, _, _ Bits) (Bits, Flags) { return wordToInteger(m, to, W(a.Lo)) }
		}
		return func(a, _, _ Bits) (Bits, Flags) { return convertWord(m, to, W(a.Lo)) }
	}
	return func(a, b, _ Bits) (Bits, Flags) { return compareWord(op, W(a.Lo), W(b.Lo)) }
}
