// Package exact holds the unrounded result of one floating-point operation, and
// gives as many of its binary or decimal digits as are wanted. A number is a
// fraction or the square root of one, so no digit is ever in doubt.
package exact

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/softfloat"
)

// Number is ±num/den × 2^exponent, or the square root of that. It never changes.
// Only the results of [Of], Add and Mul, whose den is 1, may be operands.
type Number struct {
	// Negative is the sign, which a zero has too.
	Negative bool
	num, den *big.Int
	exponent int
	root     bool
}

// Of is the value of x, which must be finite.
func Of(t softfloat.Type, x softfloat.Bits) Number {
	negative, significand, exponent := t.Value(x)
	return New(negative, Int(significand), exponent)
}

// New is ±magnitude × 2^exponent.
func New(negative bool, magnitude *big.Int, exponent int) Number {
	return Number{Negative: negative, num: magnitude, den: big.NewInt(1), exponent: exponent}
}

// Int reads bits as a whole number.
func Int(x softfloat.Bits) *big.Int {
	n := new(big.Int).SetUint64(x.Hi)
	return n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(x.Lo))
}

// Bits is the low 128 bits of n, in two's complement.
func Bits(n *big.Int) softfloat.Bits {
	word := func(shift uint) uint64 {
		w := new(big.Int).Rsh(n, shift)
		return w.And(w, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
	}
	return softfloat.Bits{Hi: word(64), Lo: word(0)}
}

// IsZero reports whether x is a zero of either sign.
func (x Number) IsZero() bool { return x.num.Sign() == 0 }

// Neg is −x.
func (x Number) Neg() Number {
	x.Negative = !x.Negative
	return x
}

// units is x in units of 2^exponent, which must be no coarser than its own.
func (x Number) units(exponent int) *big.Int {
	n := new(big.Int).Lsh(x.num, uint(x.exponent-exponent))
	if x.Negative {
		n.Neg(n)
	}
	return n
}

// Add is x + y. A sum of zero is positive.
func (x Number) Add(y Number) Number {
	exponent := min(x.exponent, y.exponent)
	sum := new(big.Int).Add(x.units(exponent), y.units(exponent))
	return New(sum.Sign() < 0, new(big.Int).Abs(sum), exponent)
}

// Beyond is x − y, for any x. For a root, which must be close to y, it is right to first order.
func (x Number) Beyond(y Number) Number {
	num, den := New(x.Negative, x.num, x.exponent), New(false, x.den, 0)
	if x.root {
		num.Negative = false
		return num.Add(y.Mul(y).Mul(den).Neg()).Quo(y.Add(y).Mul(den))
	}
	return num.Add(y.Mul(den).Neg()).Quo(den)
}

// Mul is x × y.
func (x Number) Mul(y Number) Number {
	return New(x.Negative != y.Negative, new(big.Int).Mul(x.num, y.num), x.exponent+y.exponent)
}

// Quo is x ÷ y, where y is not zero.
func (x Number) Quo(y Number) Number {
	return Number{Negative: x.Negative != y.Negative, num: x.num, den: y.num, exponent: x.exponent - y.exponent}
}

// Sqrt is the square root of |x|, with the sign of x.
func (x Number) Sqrt() Number {
	x.root = true
	return x
}

// Floor is the whole part of |x| ÷ 2^unit, and whether that leaves something over.
func (x Number) Floor(unit int) (whole *big.Int, more bool) { return x.scaled(-unit, 0) }

// scaled is the whole part of |x| × 2^twos × 10^tens.
func (x Number) scaled(twos, tens int) (whole *big.Int, more bool) {
	if x.root {
		twos, tens = 2*twos, 2*tens
	}
	twos += x.exponent
	times := func(n *big.Int, twos, tens int) *big.Int {
		product := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(tens, 0))), nil)
		return product.Mul(product, n).Lsh(product, uint(max(twos, 0)))
	}
	whole, rest := new(big.Int).QuoRem(times(x.num, twos, tens), times(x.den, -twos, -tens), new(big.Int))
	if !x.root {
		return whole, rest.Sign() != 0
	}
	root := new(big.Int).Sqrt(whole)
	return root, rest.Sign() != 0 || new(big.Int).Mul(root, root).Cmp(whole) != 0
}

// Log2 is the exponent of the leading bit of x, which is not zero.
func (x Number) Log2() int {
	unit := x.num.BitLen() - x.den.BitLen() + x.exponent
	if x.root {
		unit /= 2
	}
	unit -= 2 // the estimate is at most that much too high
	whole, _ := x.Floor(unit)
	return unit + whole.BitLen() - 1
}

// Fraction writes the part of |x| ÷ 2^unit that follows the point: 0.25, 0.3333….
func (x Number) Fraction(unit, places int) string {
	whole, more := x.scaled(-unit, places)
	digits := strings.Repeat("0", places) + whole.String()
	return finish("0."+digits[len(digits)-places:], more)
}

// Decimal writes at most the given significant digits of x. They are cut and
// never rounded, and "…" stands for any that follow.
func (x Number) Decimal(significant int) string {
	sign := ""
	if x.Negative {
		sign = "-"
	}
	if x.IsZero() {
		return sign + "0"
	}
	tens := significant + 1 - int(math.Floor(float64(x.Log2())*math.Log10(2)))
	whole, more := x.scaled(0, tens)
	digits := whole.String()
	power := len(digits) - 1 - tens
	more = more || strings.Trim(digits[significant:], "0") != ""
	digits = digits[:significant]
	switch {
	case power < -4 || power >= significant:
		return sign + finish(digits[:1]+"."+digits[1:], more) + "e" + strconv.Itoa(power)
	case power < 0:
		return sign + finish("0."+strings.Repeat("0", -power-1)+digits, more)
	default:
		return sign + finish(digits[:power+1]+"."+digits[power+1:], more)
	}
}

// finish ends digits that have a point among them.
func finish(digits string, more bool) string {
	if more {
		return digits + "…"
	}
	return strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
}
