package generate

import (
	"encoding/binary"
	"math/big"

	"github.com/ulpscope/ulpscope/engine/softfloat"
)

// exact is the number n × 2^exp. Its methods never change n.
type exact struct {
	n   *big.Int
	exp int
}

func scaled(n int64, exp int) exact { return exact{big.NewInt(n), exp} }

func shifted(n *big.Int, by int) *big.Int {
	if by < 0 {
		return new(big.Int).Rsh(n, uint(-by))
	}
	return new(big.Int).Lsh(n, uint(by))
}

// top is the exponent of the leading bit.
func (x exact) top() int { return x.exp + x.n.BitLen() - 1 }

// withTop scales x by a power of two.
func (x exact) withTop(top int) exact { return x.timesPower(top - x.top()) }

func (x exact) timesPower(by int) exact { return exact{x.n, x.exp + by} }
func (x exact) negated() exact          { return exact{new(big.Int).Neg(x.n), x.exp} }
func (x exact) times(y exact) exact     { return exact{new(big.Int).Mul(x.n, y.n), x.exp + y.exp} }
func (x exact) minus(y exact) exact     { return x.plus(y.negated()) }

func (x exact) plus(y exact) exact {
	exp := min(x.exp, y.exp)
	n := shifted(x.n, x.exp-exp)
	return exact{n.Add(n, shifted(y.n, y.exp-exp)), exp}
}

// odd is the same number with no zeros at the end of n.
func (x exact) odd() exact {
	zeros := int(x.n.TrailingZeroBits())
	return exact{shifted(x.n, -zeros), x.exp + zeros}
}

// grid is the finite values of a type.
type grid struct {
	typ            softfloat.Type
	precision      int
	minExp, maxExp int // of the normal numbers
}

func gridOf(t softfloat.Type) grid {
	if t.IsFloat() {
		return grid{t, t.Precision(), 1 - t.Bias(), t.Bias()}
	}
	// Integers are evenly spaced, as if they were all subnormal.
	digits := t.Width()
	if t.IsSigned() {
		digits--
	}
	return grid{t, digits, digits - 1, digits - 1}
}

// ulp is the exponent of the last place of a number whose leading bit is 2^top.
func (g grid) ulp(top int) int { return max(top, g.minExp) - g.precision + 1 }

// beside is the nearest point of the grid strictly on one side of a positive x.
// For no side it is x.
func (g grid) beside(x exact, s side) exact {
	switch s {
	case on:
		return x
	case below:
		x = x.minus(scaled(1, min(x.exp, g.ulp(x.top()))-2))
	}
	ulp := g.ulp(x.top())
	floor := exact{shifted(x.n, x.exp-ulp), ulp}
	if s == above {
		return floor.plus(scaled(1, ulp))
	}
	return floor
}

// encode fails if x is not on the grid.
func (g grid) encode(x exact) (softfloat.Bits, bool) {
	if x.n.Sign() == 0 {
		return softfloat.Bits{}, true
	}
	x = x.odd()
	negative, top := x.n.Sign() < 0, x.top()
	if top > g.maxExp || x.exp < g.ulp(top) || negative && !g.typ.IsSigned() {
		return softfloat.Bits{}, false
	}
	var buffer [16]byte
	shifted(x.n, x.exp-g.ulp(top)).FillBytes(buffer[:])
	units := softfloat.Bits{Hi: binary.BigEndian.Uint64(buffer[:]), Lo: binary.BigEndian.Uint64(buffer[8:])}
	if g.typ.IsFloat() {
		return g.typ.FromFields(negative, max(top+g.typ.Bias(), 0), units), true
	}
	if negative {
		return g.integer(-units.Lo), true
	}
	return units, true
}

// integer wraps n to the width of an integer type.
func (g grid) integer(n uint64) softfloat.Bits {
	return softfloat.Bits{Lo: n & (^uint64(0) >> (64 - g.typ.Width()))}
}

// encode fails if values is empty, or if one of them cannot be an operand.
func (g *generator) encode(values ...exact) (x operands, ok bool) {
	for i, value := range values {
		if x[i], ok = g.in.encode(value); !ok {
			break
		}
	}
	return x, ok
}
