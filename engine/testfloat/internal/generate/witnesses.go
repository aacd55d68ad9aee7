package generate

import (
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/softfloat"
)

// witnesses are the recipes peculiar to an operation, and those for subnormal operands.
func (g *generator) witnesses() []try {
	if g.in.typ.IsInteger() {
		return nil
	}
	switch op := g.function.Op; {
	case op == softfloat.Add, op == softfloat.Sub:
		return []try{g.subnormalOperand, g.subnormalDifference, g.cancellation}
	case op == softfloat.MulAdd:
		return []try{g.productError, g.subnormalOperand, g.subnormalDifference, g.productOutOfRange}
	case op == softfloat.Div:
		return []try{g.reciprocalWitness, g.subnormalOperand}
	case op == softfloat.Rem:
		return []try{
			g.multiple(evenTie, on), g.multiple(oddTie, on), g.multiple(evenTie, above), g.multiple(oddTie, below),
			g.multiple(oddNumber, on), g.subnormalOperand, g.subnormalDifference, g.hugeQuotient,
		}
	case op.IsComparison():
		return []try{g.neighbours(on), g.neighbours(above), g.neighbours(below), g.oneBitApart, g.subnormalOperand}
	}
	return []try{g.subnormalOperand}
}

// eitherSign follows the turn.
func (g *generator) eitherSign(x exact) exact {
	if g.negative() && g.function.Op != softfloat.Sqrt {
		return x.negated()
	}
	return x
}

// subnormalOperand has a normal result where the operation allows, which tells
// reading subnormals as zero from flushing results.
func (g *generator) subnormalOperand() (operands, bool) {
	p, minExp := g.in.precision, g.in.minExp
	tiny := g.eitherSign(exact{g.oddDigits(g.between(1, p-1)), g.in.ulp(minExp)})
	if g.turn < 2 { // large enough to count at any precision
		tiny = g.eitherSign(exact{g.oddDigits(p - 1), g.in.ulp(minExp)})
	}
	values := []exact{tiny, g.full(minExp + 1), g.full(minExp + 1)}
	switch op := g.function.Op; {
	case op == softfloat.Mul, op == softfloat.MulAdd:
		values[1] = g.full(g.exponent(p, g.in.maxExp))
	case op == softfloat.Div:
		values[1] = g.full(g.exponent(minExp, -p))
	case op.IsComparison():
		values[1] = tiny.plus(scaled(1, tiny.exp))
	}
	values = values[:g.function.Arity()]
	other := g.turn / 2 % len(values)
	values[0], values[other] = values[other], values[0]
	return g.encode(values...)
}

// opposed makes the operands of a result that is a − b.
func (g *generator) opposed(a, b exact) (operands, bool) {
	a, b = g.eitherSign(a), g.eitherSign(b)
	switch g.function.Op {
	case softfloat.Add:
		return g.encode(a, b.negated())
	case softfloat.MulAdd:
		return g.encode(append(g.spread(a, scaled(1, 0)), b.negated())...)
	}
	return g.encode(a, b)
}

// subnormalDifference has normal operands and a subnormal result.
func (g *generator) subnormalDifference() (operands, bool) {
	return g.opposed(g.full(g.in.minExp), g.full(g.in.minExp))
}

// cancellation loses the leading bits, every other time across a power of two.
func (g *generator) cancellation() (operands, bool) {
	a := g.full(g.exponent(g.in.minExp, g.in.maxExp))
	ulp := a.exp
	if g.turn/2%2 == 0 {
		a, ulp = scaled(1, a.top()), ulp-1
	}
	return g.opposed(a, a.minus(exact{g.digits(g.between(1, g.in.precision-2)), ulp}))
}

// productError subtracts the rounded product, which leaves zero unless the operation is fused.
func (g *generator) productError() (operands, bool) {
	a, b := g.full(g.exponent(0, g.in.maxExp/2-1)), g.full(g.exponent(0, g.in.maxExp/2-1))
	x, ok := g.encode(g.eitherSign(a), b)
	rounded, _ := g.alone(softfloat.Mul, x[0], x[1])
	x[2] = g.in.typ.Negate(rounded)
	return x, ok
}

// productOutOfRange has a product that would overflow or underflow by itself, and a normal result.
func (g *generator) productOutOfRange() (operands, bool) {
	a, b, c := g.full(g.in.maxExp), scaled(2, 0), g.full(g.in.maxExp).negated()
	if g.turn/2%2 == 1 {
		a, b, c = g.full(g.in.minExp), g.full(-g.between(2, g.in.precision)), g.full(g.in.minExp+1)
	} else if a.times(b).plus(c).top() > g.in.maxExp {
		a, c = c.negated(), a.negated()
	}
	return g.encode(g.eitherSign(a), b, g.eitherSign(c))
}

// alone runs another operation on the same type and in the same mode.
func (g *generator) alone(op softfloat.Op, a, b softfloat.Bits) (softfloat.Bits, softfloat.Flags) {
	return softfloat.Function{Op: op, Operand: g.in.typ, Result: g.in.typ}.Eval(g.mode, a, b, softfloat.Bits{})
}

// reciprocalWitness has a quotient that a × (1/b) gets wrong.
func (g *generator) reciprocalWitness() (operands, bool) {
	unit, _ := g.in.encode(scaled(1, 0))
	for range searchLimit {
		x, _ := g.encode(g.eitherSign(g.full(g.exponent(g.in.minExp/2, g.in.maxExp/2))), g.full(g.exponent(g.in.minExp/2, g.in.maxExp/2)))
		reciprocal, _ := g.alone(softfloat.Div, unit, x[1])
		product, _ := g.alone(softfloat.Mul, x[0], reciprocal)
		if quotient, _ := g.alone(softfloat.Div, x[0], x[1]); product != quotient && g.in.typ.Class(quotient) == ieee.Normal {
			return x, true
		}
	}
	return operands{}, false
}

// multiple has a remainder whose quotient is an integer, or half-way between two, or next to that.
func (g *generator) multiple(ending uint, s side) try {
	return func() (operands, bool) {
		quotient := g.pointAt(g.between(1, g.in.precision/2-2), 0, ending)
		b := exact{n: g.oddDigits(g.between(1, g.in.precision/2))}.withTop(g.exponent(g.in.minExp, g.in.maxExp))
		return g.encode(g.eitherSign(g.in.beside(quotient.times(b), s)), b)
	}
}

// hugeQuotient takes a remainder across most of the exponent range.
func (g *generator) hugeQuotient() (operands, bool) {
	return g.encode(g.eitherSign(g.full(g.in.maxExp-g.between(0, 4))), g.full(g.in.minExp+g.between(0, g.in.precision)))
}

// neighbours are equal, or one place apart.
func (g *generator) neighbours(s side) try {
	return func() (operands, bool) {
		a := g.full(g.exponent(g.in.minExp, g.in.maxExp))
		if g.turn/2%2 == 1 {
			a = scaled(1, a.top())
		}
		return g.encode(g.eitherSign(a), g.eitherSign(g.in.beside(a, s)))
	}
}

// oneBitApart differ in one bit of the fraction, or in the sign.
func (g *generator) oneBitApart() (operands, bool) {
	a := g.full(g.exponent(g.in.minExp, g.in.maxExp))
	b := a.negated()
	if bit := g.between(-4, g.in.precision-2); bit >= 0 {
		b.n.SetBit(a.n, bit, a.n.Bit(bit)^1)
	}
	return g.encode(g.eitherSign(a), g.eitherSign(b))
}
