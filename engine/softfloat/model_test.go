package softfloat_test

import (
	"math/big"

	sf "github.com/ulpscope/ulpscope/engine/softfloat"
)

// The model is IEEE 754 read literally, on fractions of big integers. It is
// slow, and shares no code or table with the library.

type modelFormat struct{ exponentBits, precision, storedBits int }

var modelFormats = map[sf.Type]modelFormat{
	sf.F16: {5, 11, 10}, sf.BF16: {8, 8, 7}, sf.F32: {8, 24, 23}, sf.F64: {11, 53, 52},
	sf.ExtF80: {15, 64, 64}, sf.F128: {15, 113, 112},
}

var modelIntegers = map[sf.Type]struct{ bits, signBits int }{
	sf.I32: {32, 1}, sf.I64: {64, 1}, sf.U32: {32, 0}, sf.U64: {64, 0},
}

func (f modelFormat) maxExp() int { return 1<<(f.exponentBits-1) - 1 }

func integer(n int64) *big.Int         { return big.NewInt(n) }
func pow2(n int) *big.Int              { return up(integer(1), n) }
func up(x *big.Int, n int) *big.Int    { return new(big.Int).Lsh(x, uint(max(n, 0))) }
func down(x *big.Int, n int) *big.Int  { return new(big.Int).Rsh(x, uint(n)) }
func lowOf(x *big.Int, n int) *big.Int { return new(big.Int).Mod(x, pow2(n)) }
func times(x, y *big.Int) *big.Int     { return new(big.Int).Mul(x, y) }
func plus(x, y *big.Int) *big.Int      { return new(big.Int).Add(x, y) }

func bigOf(x sf.Bits) *big.Int {
	return plus(up(new(big.Int).SetUint64(x.Hi), 64), new(big.Int).SetUint64(x.Lo))
}

func bitsOf(x *big.Int) sf.Bits { return sf.Bits{Hi: down(x, 64).Uint64(), Lo: lowOf(x, 64).Uint64()} }

// datum is a NaN, an infinity, or ±num/den × 2^exp.
type datum struct {
	negative, infinite, nan, signaling bool
	num, den                           *big.Int
	exp                                int
}

func finite(negative bool, num *big.Int, exp int) datum {
	return datum{negative: negative, num: num, den: integer(1), exp: exp}
}

func (d datum) isZero() bool { return d.num != nil && d.num.Sign() == 0 }

func (d datum) withSign(negative bool) datum {
	d.negative = negative
	return d
}

func (d datum) signed(exp int) *big.Int {
	n := up(d.num, d.exp-exp)
	if d.negative {
		n.Neg(n)
	}
	return n
}

func decode(t sf.Type, bits sf.Bits) datum {
	x := bigOf(bits)
	if kind, ok := modelIntegers[t]; ok {
		if x = lowOf(x, kind.bits); kind.signBits == 1 && x.Bit(kind.bits-1) == 1 {
			return finite(true, x.Sub(pow2(kind.bits), x), 0)
		}
		return finite(false, x, 0)
	}
	f := modelFormats[t]
	negative, field := x.Bit(f.storedBits+f.exponentBits) == 1, int(lowOf(down(x, f.storedBits), f.exponentBits).Int64())
	if field == 1<<f.exponentBits-1 {
		nan := lowOf(x, f.precision-1).Sign() != 0
		return datum{negative: negative, infinite: !nan, nan: nan, signaling: nan && x.Bit(f.precision-2) == 0}
	}
	sig := lowOf(x, f.storedBits)
	if field > 0 && f.storedBits < f.precision {
		sig = plus(sig, pow2(f.storedBits))
	}
	return finite(negative, sig, max(field, 1)-f.maxExp()-f.precision+1)
}

// verdict is what the model expects.
type verdict struct {
	bits  sf.Bits
	flags sf.Flags
	open  bool // the bits are the convention's to choose
	tie   bool
}

// toMultiple rounds |d| to a whole number of units of 2^unit.
func toMultiple(d datum, unit int, r sf.Rounding) (count *big.Int, inexact, tie bool) {
	den := up(d.den, unit-d.exp)
	count, rest := new(big.Int).QuoRem(up(d.num, d.exp-unit), den, new(big.Int))
	if rest.Sign() == 0 {
		return count, false, false
	}
	half, odd := up(rest, 1).Cmp(den), count.Bit(0) == 1
	away := map[sf.Rounding]bool{
		sf.NearEven: half > 0 || half == 0 && odd, sf.NearMaxMag: half >= 0,
		sf.Min: d.negative, sf.Max: !d.negative, sf.Odd: !odd,
	}
	if away[r] {
		count = plus(count, integer(1))
	}
	return count, true, half == 0
}

func (f modelFormat) assemble(negative bool, field int, sig *big.Int) sf.Bits {
	if negative {
		field += 1 << f.exponentBits
	}
	return bitsOf(plus(up(integer(int64(field)), f.storedBits), lowOf(sig, f.storedBits)))
}

func (f modelFormat) round(d datum, precision int, m sf.Mode) verdict {
	maxExp, minExp := f.maxExp(), 1-f.maxExp()
	infinity := f.assemble(d.negative, 2*maxExp+1, pow2(f.precision-1))
	switch {
	case d.nan:
		return verdict{open: true, flags: sf.Invalid}
	case d.infinite:
		return verdict{bits: infinity}
	case d.isZero():
		return verdict{bits: f.assemble(d.negative, 0, integer(0))}
	}
	lead := d.num.BitLen() - d.den.BitLen()
	if up(d.num, -lead).Cmp(up(d.den, lead)) < 0 {
		lead--
	}
	lead += d.exp
	unbounded, _, _ := toMultiple(d, lead-precision+1, m.Rounding)
	roundedLead := unbounded.BitLen() + lead - precision
	if roundedLead > maxExp {
		if r := m.Rounding; r == sf.MinMag || r == sf.Odd || r == sf.Min && !d.negative || r == sf.Max && d.negative {
			infinity = f.assemble(d.negative, 2*maxExp, up(plus(pow2(precision), integer(-1)), f.precision-precision))
		}
		return verdict{bits: infinity, flags: sf.Overflow | sf.Inexact}
	}
	unit := max(lead, minExp) - precision + 1
	count, inexact, tie := toMultiple(d, unit, m.Rounding)
	field := unit + count.BitLen() - 1 + maxExp
	if count.BitLen() < precision {
		field = 0
	} else if count.BitLen() > precision {
		count = down(count, 1)
	}
	v := verdict{bits: f.assemble(d.negative, field, up(count, f.precision-precision)), tie: tie}
	if inexact {
		v.flags = sf.Inexact
		if roundedLead < minExp || lead < minExp && m.Tininess == sf.BeforeRounding {
			v.flags |= sf.Underflow
		}
	}
	return v
}

var invalid = datum{nan: true}

func modelSum(a, b datum, r sf.Rounding) datum {
	switch {
	case a.nan, a.infinite && b.infinite && a.negative != b.negative:
		return invalid
	case a.infinite:
		return a
	case b.infinite:
		return b
	}
	exp := min(a.exp, b.exp)
	total := plus(a.signed(exp), b.signed(exp))
	if total.Sign() == 0 {
		return finite(a.negative && b.negative || a.negative != b.negative && r == sf.Min, total, 0)
	}
	return finite(total.Sign() < 0, new(big.Int).Abs(total), exp)
}

func modelProduct(a, b datum) datum {
	negative := a.negative != b.negative
	switch {
	case a.infinite && b.isZero(), a.isZero() && b.infinite:
		return invalid
	case a.infinite || b.infinite:
		return datum{negative: negative, infinite: true}
	}
	return datum{negative: negative, num: times(a.num, b.num), den: times(a.den, b.den), exp: a.exp + b.exp}
}

func modelQuotient(a, b datum) datum {
	switch {
	case b.infinite:
		return modelProduct(a, finite(b.negative, integer(0), 0))
	case b.isZero():
		return modelProduct(a, datum{negative: b.negative, infinite: true})
	}
	return modelProduct(a, datum{negative: b.negative, num: b.den, den: b.num, exp: -b.exp})
}

func modelRemainder(a, b datum) datum {
	switch {
	case a.infinite || b.isZero():
		return invalid
	case b.infinite:
		return a
	}
	n, _, _ := toMultiple(modelQuotient(a, b), 0, sf.NearEven)
	rest := modelSum(a, finite(!a.negative, times(n, b.num), b.exp), sf.NearEven)
	if rest.isZero() {
		rest.negative = a.negative
	}
	return rest
}

func modelRoot(a datum) datum {
	switch {
	case a.isZero(), a.infinite && !a.negative:
		return a
	case a.negative:
		return invalid
	}
	// An inexact root is stood in for by a number between the same two 200-bit neighbours.
	shift := 400 + a.exp&1
	square := up(a.num, shift)
	root := up(new(big.Int).Sqrt(square), 1)
	if times(root, root).Cmp(up(square, 2)) != 0 {
		root = plus(root, integer(1))
	}
	return finite(false, root, (a.exp-shift)/2-1)
}

func modelCompare(op sf.Op, a, b datum) (v verdict) {
	if a.nan || b.nan {
		if a.signaling || b.signaling || op == sf.Le || op == sf.Lt || op == sf.EqSignaling {
			v.flags = sf.Invalid
		}
		return v
	}
	difference := modelSum(a, b.withSign(!b.negative), sf.NearEven)
	equal := difference.isZero() || difference.nan
	less := !equal && difference.negative
	if map[sf.Op]bool{
		sf.Eq: equal, sf.EqSignaling: equal, sf.Lt: less, sf.LtQuiet: less, sf.Le: less || equal, sf.LeQuiet: less || equal,
	}[op] {
		v.bits.Lo = 1
	}
	return v
}

func modelToInteger(f sf.Function, m sf.Mode, a datum) (v verdict) {
	count, inexact, tie := toMultiple(a, 0, m.Rounding)
	whole := finite(a.negative, count, 0)
	if kind, ok := modelIntegers[f.Result]; ok {
		n, bound := whole.signed(0), pow2(kind.bits-kind.signBits)
		if n.Cmp(bound) >= 0 || n.Cmp(times(bound, integer(-int64(kind.signBits)))) < 0 {
			return verdict{open: true, flags: sf.Invalid}
		}
		v.bits = bitsOf(lowOf(n, kind.bits))
	} else {
		v = modelFormats[f.Result].round(whole, modelFormats[f.Result].precision, m)
	}
	if v.tie = tie; inexact && m.Exact {
		v.flags = sf.Inexact
	}
	return v
}

func model(f sf.Function, m sf.Mode, x [3]sf.Bits) verdict {
	var d [3]datum
	for i := range f.Arity() {
		d[i] = decode(f.Operand, x[i])
	}
	a, b, c := d[0], d[1], d[2]
	_, toInteger := modelIntegers[f.Result]
	switch {
	case f.Result == sf.Bool:
		return modelCompare(f.Op, a, b)
	case a.signaling || b.signaling || c.signaling, toInteger && (a.nan || a.infinite),
		c.nan && !a.nan && !b.nan && modelProduct(a, b).nan:
		return verdict{open: true, flags: sf.Invalid}
	case a.nan || b.nan || c.nan:
		return verdict{open: true}
	case toInteger, f.Op == sf.RoundToInt && !a.infinite:
		return modelToInteger(f, m, a)
	}
	to := modelFormats[f.Result]
	precision := to.precision
	if f.Result == sf.ExtF80 && f.Op != sf.Convert && f.Op != sf.Rem && f.Op != sf.MulAdd {
		precision = []int{64, 53, 24}[m.Precision]
	}
	v := to.round(modelExact(f.Op, m.Rounding, a, b, c), precision, m)
	if f.Op == sf.Div && b.isZero() && !a.infinite && !a.isZero() {
		v.flags = sf.DivideByZero
	}
	return v
}

func modelExact(op sf.Op, r sf.Rounding, a, b, c datum) datum {
	switch op {
	case sf.Add:
		return modelSum(a, b, r)
	case sf.Sub:
		return modelSum(a, b.withSign(!b.negative), r)
	case sf.Mul:
		return modelProduct(a, b)
	case sf.MulAdd:
		return modelSum(modelProduct(a, b), c, r)
	case sf.Div:
		return modelQuotient(a, b)
	case sf.Rem:
		return modelRemainder(a, b)
	case sf.Sqrt:
		return modelRoot(a)
	}
	return a
}
