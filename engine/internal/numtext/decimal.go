package numtext

import (
	"math"
	"math/big"
	"strconv"
)

// Decimal is an exact value, coefficient × 10^exp. Unlike big.Rat it never
// expands its exponent, so 1e999999999 costs no more than 1. Values are immutable.
type Decimal struct {
	coefficient *big.Int
	exp         int
}

// NewDecimal is ±digits × 10^exp.
func NewDecimal(digits uint64, negative bool, exp int) Decimal {
	coefficient := new(big.Int).SetUint64(digits)
	if negative {
		coefficient.Neg(coefficient)
	}
	return Decimal{coefficient, exp}
}

func parseInteger(digits string, base int, negative bool) Decimal {
	coefficient, _ := new(big.Int).SetString(digits, base) // the scanner has checked the digits
	if negative {
		coefficient.Neg(coefficient)
	}
	return Decimal{coefficient, 0}
}

func powerOfTwo(exp int) Decimal {
	if exp >= 0 {
		return Decimal{new(big.Int).Lsh(big.NewInt(1), uint(exp)), 0}
	}
	return Decimal{power(5, -exp), exp}
}

func power(base int64, exp int) *big.Int {
	return new(big.Int).Exp(big.NewInt(base), big.NewInt(int64(exp)), nil)
}

// Sign is -1, 0 or 1.
func (d Decimal) Sign() int { return d.coefficient.Sign() }

// Abs is |d|.
func (d Decimal) Abs() Decimal { return Decimal{new(big.Int).Abs(d.coefficient), d.exp} }

// Mul is d × e.
func (d Decimal) Mul(e Decimal) Decimal {
	return Decimal{new(big.Int).Mul(d.coefficient, e.coefficient), d.exp + e.exp}
}

// farBelow is the gap, in digits, beyond which Sub stops telling small values
// apart. It is wider than any product of two numbers that the scanner accepts.
const farBelow = 1 << 15

// Sub is d − e. A term more than farBelow digits below the other's last place
// is raised to that level: the result then still compares as the exact one
// does with every value that can be written or multiplied here.
func (d Decimal) Sub(e Decimal) Decimal {
	if e.Sign() == 0 {
		return d
	}
	if d.Sign() == 0 {
		return Decimal{new(big.Int).Neg(e.coefficient), e.exp}
	}
	d, e = d.raisedToward(e), e.raisedToward(d)
	exp := min(d.exp, e.exp)
	return Decimal{new(big.Int).Sub(d.expanded(exp), e.expanded(exp)), exp}
}

func (d Decimal) raisedToward(e Decimal) Decimal {
	if d.order() < e.exp-farBelow {
		return NewDecimal(1, d.Sign() < 0, e.exp-farBelow)
	}
	return d
}

// expanded is the coefficient that d has when written with the lower exponent exp.
func (d Decimal) expanded(exp int) *big.Int {
	if exp == d.exp {
		return d.coefficient
	}
	return new(big.Int).Mul(d.coefficient, power(10, d.exp-exp))
}

// order is log10|d|, to within one.
func (d Decimal) order() int {
	const digitsPerKilobit = 30103
	return d.exp + d.coefficient.BitLen()*digitsPerKilobit/100000
}

// Cmp is the sign of d − e.
func (d Decimal) Cmp(e Decimal) int { return d.Sub(e).Sign() }

// Scientific returns m and exp with |d| ≈ m × 10^exp, m being 0 or of ordinary size.
func (d Decimal) Scientific() (m float64, exp int) {
	const kept = 30
	leading := new(big.Int).Abs(d.coefficient)
	dropped := max(0, d.order()-d.exp-kept)
	if dropped > 0 {
		leading.Quo(leading, power(10, dropped))
	}
	m, _ = leading.Float64()
	return m, d.exp + dropped
}

// Ratio is |d/e| in float64, saturating beyond its range.
func (d Decimal) Ratio(e Decimal) float64 {
	numerator, up := d.Scientific()
	denominator, down := e.Scientific()
	if denominator == 0 {
		return math.Inf(1)
	}
	return Scale(numerator/denominator, up-down)
}

// String is d in the syntax that strconv and math/big read.
func (d Decimal) String() string { return d.coefficient.String() + "e" + strconv.Itoa(d.exp) }
