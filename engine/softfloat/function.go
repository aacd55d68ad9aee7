package softfloat

// Op is an operation, whatever its types.
type Op uint8

// The operations. Le, Lt and EqSignaling raise Invalid for any NaN, the other
// comparisons only for a signaling one.
const (
	Convert Op = iota
	RoundToInt
	Add
	Sub
	Mul
	MulAdd // a×b + c, rounded once
	Div
	Rem // IEEE 754's remainder, whose quotient is rounded to nearest
	Sqrt
	Eq
	Le
	Lt
	EqSignaling
	LeQuiet
	LtQuiet
)

// String is the operation's part of a function's name: "mulAdd", "le_quiet", "to".
func (op Op) String() string {
	return nameOf(op, "to", "roundToInt", "add", "sub", "mul", "mulAdd", "div", "rem", "sqrt",
		"eq", "le", "lt", "eq_signaling", "le_quiet", "lt_quiet")
}

// IsComparison reports whether the operation's result is a Bool.
func (op Op) IsComparison() bool { return op >= Eq }

// Function is an operation on particular types. Besides those that [Functions]
// lists, every operation works on every floating-point type (bf16 arithmetic,
// say, or an extF80 MulAdd), and Convert works between any two types of which
// one is floating-point. Any other combination gives zero and Invalid.
type Function struct {
	Op      Op
	Operand Type // of every operand
	Result  Type
}

// Functions lists TestFloat's 131 functions: the conversions from integers,
// then those of each floating-point type.
func Functions() []Function {
	floats, integers := []Type{F16, F32, F64, ExtF80, F128}, []Type{U32, U64, I32, I64}
	all := make([]Function, 0, 131)
	convert := func(from Type, targets []Type) {
		for _, to := range targets {
			if to != from {
				all = append(all, Function{Convert, from, to})
			}
		}
	}
	for _, t := range integers {
		convert(t, floats)
	}
	for _, t := range floats {
		convert(t, integers)
		convert(t, floats)
		for op := RoundToInt; op <= LtQuiet; op++ {
			if op.IsComparison() {
				all = append(all, Function{op, t, Bool})
			} else if op != MulAdd || t != ExtF80 {
				all = append(all, Function{op, t, t})
			}
		}
	}
	return append(all, Function{Convert, BF16, F32}, Function{Convert, F32, BF16})
}

// FunctionNamed finds one of [Functions] by its exact name.
func FunctionNamed(name string) (f Function, ok bool) {
	for _, f := range Functions() {
		if f.String() == name {
			return f, true
		}
	}
	return Function{}, false
}

// String is TestFloat's name: "f64_mulAdd", "f32_to_ui64".
func (f Function) String() string {
	if f.Op == Convert {
		return f.Operand.String() + "_to_" + f.Result.String()
	}
	return f.Operand.String() + "_" + f.Op.String()
}

// Arity is the number of operands: 1, 2 or 3.
func (f Function) Arity() int {
	switch f.Op {
	case Convert, RoundToInt, Sqrt:
		return 1
	case MulAdd:
		return 3
	}
	return 2
}

// UsesRounding reports whether Mode.Rounding can change what f gives.
func (f Function) UsesRounding() bool {
	switch {
	case f.Op != Convert:
		return f.Op != Rem && !f.Op.IsComparison()
	case f.Operand.IsInteger():
		return f.Operand.Width() > f.Result.Precision()
	}
	return f.Result.IsInteger() || f.Operand.Precision() > f.Result.Precision() || f.Operand.Bias() > f.Result.Bias()
}

// UsesTininess reports whether Mode.Tininess can change f's flags at the given
// precision. At full precision a tiny sum is exact, and no quotient comes close
// enough to the least normal number to be rounded up to it.
func (f Function) UsesTininess(p Precision) bool {
	switch f.Op {
	case Mul, MulAdd:
		return true
	case Add, Sub, Div:
		return f.Operand == ExtF80 && p != Precision80
	case Convert:
		return f.Operand.IsFloat() && f.Result.IsFloat() && f.Operand.Precision() > f.Result.Precision()
	}
	return false
}

// UsesExact reports whether Mode.Exact can change f's flags.
func (f Function) UsesExact() bool { return f.Op == RoundToInt || f.Result.IsInteger() }

// UsesPrecision reports whether Mode.Precision can change what f gives.
func (f Function) UsesPrecision() bool {
	return f.Operand == ExtF80 && (f.Op == Add || f.Op == Sub || f.Op == Mul || f.Op == Div || f.Op == Sqrt)
}

// UsesConvention reports whether Mode.Convention can change f's result.
func (f Function) UsesConvention() bool { return f.Operand.IsFloat() && !f.Op.IsComparison() }

// Relevant is m with every setting that cannot matter to f at its default.
func (f Function) Relevant(m Mode) Mode {
	var kept Mode
	if f.UsesRounding() {
		kept.Rounding = m.Rounding
	}
	if f.UsesTininess(m.Precision) {
		kept.Tininess = m.Tininess
	}
	if f.UsesPrecision() {
		kept.Precision = m.Precision
	}
	if f.UsesConvention() {
		kept.Convention = m.Convention
	}
	kept.Exact = m.Exact && f.UsesExact()
	return kept
}
