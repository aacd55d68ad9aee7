package softfloat

import "github.com/ulpscope/ulpscope/engine/ieee"

// general computes any function on any operands: unpack, operate exactly, round once.
func (f Function) general(m *Mode, a, b, c Bits) (Bits, Flags) {
	switch {
	case !f.exists():
		return Bits{}, Invalid
	case f.Op == Convert:
		return convert(m, f.Operand, f.Result, a)
	case f.Op.IsComparison():
		return compare(f.Op, f.Operand.format().unpack(a), f.Operand.format().unpack(b))
	}
	to := f.Result.format()
	x := to.unpack(a)
	y, z := x, number{}
	if f.Arity() > 1 {
		y = to.unpack(b)
	}
	if f.Op == MulAdd {
		z = to.unpack(c)
	}
	if x.isNaN() || y.isNaN() || z.isNaN() {
		return to.fromNaNs(m.Convention, x, y, z)
	}
	exact, flags := operate(f.Op, m, x, y, z)
	if exact.isNaN() {
		return to.packNaN(m.Convention.defaultNaN()), Invalid
	}
	precision := to.precision
	if f.UsesPrecision() {
		precision = uint(m.Precision.Bits())
	}
	result, raised := to.round(m, exact, precision)
	return result, flags | raised
}

func (f Function) exists() bool {
	switch {
	case f.Op == Convert:
		return min(f.Operand, f.Result).IsFloat() && max(f.Operand, f.Result) < Bool
	case f.Op.IsComparison():
		return f.Op <= LtQuiet && f.Operand.IsFloat() && f.Result == Bool
	}
	return f.Operand.IsFloat() && f.Result == f.Operand
}

func operate(op Op, m *Mode, a, b, c number) (number, Flags) {
	switch op {
	case Add:
		return sum(a, b, m.Rounding), 0
	case Sub:
		return sum(a, b.negated(), m.Rounding), 0
	case Mul:
		return multiply(a, b), 0
	case MulAdd:
		return multiplyAdd(a, b, c, m.Rounding), 0
	case Div:
		return divide(a, b), DivideByZero * Flags(one(a.class == ieee.Normal && b.class == ieee.Zero))
	case Rem:
		return remainder(a, b), 0
	case Sqrt:
		return squareRoot(a), 0
	}
	return roundToInteger(m, a)
}

// fromNaNs is the result when an operand is a NaN. MulAdd, which alone has a c,
// settles its product first, so 0×∞ is invalid whatever NaN is added to it.
func (f *format) fromNaNs(convention Convention, a, b, c number) (Bits, Flags) {
	flags := a.signals() | b.signals() | c.signals()
	var n number
	switch {
	case a.isNaN() || b.isNaN():
		n = convention.propagate(f, a, b)
	case min(a.class, b.class) == ieee.Zero && max(a.class, b.class) == ieee.Infinite:
		n, flags = convention.defaultNaN(), Invalid
	}
	if c.isNaN() {
		n = convention.propagate(f, n, c)
	}
	return f.packNaN(n), flags
}

func compare(op Op, a, b number) (Bits, Flags) {
	if a.isNaN() || b.isNaN() {
		if op == Le || op == Lt || op == EqSignaling {
			return Bits{}, Invalid
		}
		return Bits{}, a.signals() | b.signals()
	}
	if a.negative != b.negative {
		zeros := a.class == ieee.Zero && b.class == ieee.Zero
		return Bits{Lo: op.holds(a.negative && !zeros, zeros)}, 0
	}
	if a.negative {
		a, b = b, a
	}
	return Bits{Lo: op.holds(a.smallerThan(b), a == b)}, 0
}

// holds is 1 if the comparison is true of ordered operands that stand so.
func (op Op) holds(less, equal bool) uint64 {
	const (
		whenLess  = 1<<Le | 1<<Lt | 1<<LeQuiet | 1<<LtQuiet
		whenEqual = 1<<Le | 1<<Eq | 1<<LeQuiet | 1<<EqSignaling
	)
	return (-one(less)&whenLess | -one(equal)&whenEqual) >> (op & 63) & 1
}
