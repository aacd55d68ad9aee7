package softfloat

// Evaluator is a function in a fixed mode. It ignores operands beyond its arity.
type Evaluator func(a, b, c Bits) (Bits, Flags)

// Eval computes f in mode m. It ignores operands beyond f's arity.
func (f Function) Eval(m Mode, a, b, c Bits) (Bits, Flags) { return f.general(&m, a, b, c) }

// Bind settles the choice of routine once, for a loop over many operands.
func (f Function) Bind(m Mode) Evaluator {
	return func(a, b, c Bits) (Bits, Flags) { return f.Eval(m, a, b, c) }
}
