package softfloat

import (
	"math/bits"
	"unsafe"
)

// Conversions and comparisons do so little that one more call, or a look at the
// format's description, would double their time. So each is a closure compiled
// for its types, which only Bind can offer.

type machineInteger interface {
	int32 | int64 | uint32 | uint64
}

func bindConversion[W word](f Function, m *Mode) Evaluator {
	other := f.Result
	if f.Operand.IsInteger() {
		other = f.Operand
	}
	switch other {
	case F16:
		return wordToWord[W, uint16](f, m)
	case F32:
		return wordToWord[W, uint32](f, m)
	case F64:
		return wordToWord[W, uint64](f, m)
	case I32:
		return bindInteger[W, int32](f, m)
	case I64:
		return bindInteger[W, int64](f, m)
	case U32:
		return bindInteger[W, uint32](f, m)
	case U64:
		return bindInteger[W, uint64](f, m)
	case ExtF80, F128:
		return wordToWide[W](f, m)
	}
	return func(a, b, c Bits) (Bits, Flags) { return f.general(m, a, b, c) }
}

func bindInteger[W word, I machineInteger](f Function, m *Mode) Evaluator {
	if f.Operand.IsInteger() {
		return wordFromInteger[W, I](m)
	}
	return wordToInteger[W, I](f.Result, m)
}

// The binders are not inlined, since calls within a copied closure would then not be.
//
//go:noinline
func wordFromInteger[W word, I machineInteger](m *Mode) Evaluator {
	return func(a, _, _ Bits) (Bits, Flags) {
		l, n := layoutOf[W](), I(a.Lo)
		if n == 0 {
			return Bits{}, 0
		}
		sign := one(n < 0)
		x := uint64(n) ^ -sign + sign
		top := bits.Len64(x) - 1
		field, sig := l.bias()+top, x<<(^top&63)
		switch {
		case 8*uint(unsafe.Sizeof(n)) <= l.fraction:
			return Bits{Lo: l.exactly(sign, field, sig)}, 0
		case l.bias() < 64 && !l.safe(field):
			return roundEdge[W](m, sign, field, sig)
		}
		return l.round(m.Rounding, sign, field, sig)
	}
}

// whole rounds sig × 2^(exp−63) to an integer, for exp below 64.
func (r Rounding) whole(sign uint64, exp int, sig uint64) (whole, rest uint64) {
	rest = sig >> one(exp < -1) // below a half, it only matters that it is not zero
	if exp >= 0 {
		whole, rest = sig>>(^exp&63), sig<<1<<(exp&63)
	}
	return whole + r.increment(sign, whole, rest), rest
}

//go:noinline
func wordToInteger[W word, I machineInteger](t Type, m *Mode) Evaluator {
	limits := [2]uint64{t.limit(false), t.limit(true)}
	tooLarge := [2]uint64{m.Convention.invalidInteger(t, false, false), m.Convention.invalidInteger(t, true, false)}
	forNaN, ifInexact, r := m.Convention.invalidInteger(t, false, true), m.ifExact(true), m.Rounding
	return func(a, _, _ Bits) (Bits, Flags) {
		l := layoutOf[W]()
		x, sign := l.magnitude(a.Lo), l.sign(uint64(W(a.Lo)))
		switch {
		case x == 0:
			return Bits{}, 0
		case x > l.infinity():
			return Bits{Lo: forNaN}, Invalid
		}
		// A subnormal gets a leading bit that it should not have, and is still far below a half.
		if field := int(x >> l.fraction); field < min(l.bias()+64, l.special) {
			if whole, rest := r.whole(sign, field-l.bias(), x<<(63-l.fraction)|topBit); whole <= limits[sign&1] {
				allOnes := ^uint64(0) >> (64 - 8*unsafe.Sizeof(I(0)))
				return Bits{Lo: (whole ^ -sign + sign) & allOnes}, ifInexact & Flags(one(rest != 0))
			}
		}
		return Bits{Lo: tooLarge[sign&1]}, Invalid
	}
}

//go:noinline
func wordToWord[W, To word](f Function, m *Mode) Evaluator {
	return func(a, _, _ Bits) (Bits, Flags) {
		from, to := layoutOf[W](), layoutOf[To]()
		x, sign := from.magnitude(a.Lo), from.sign(uint64(W(a.Lo)))
		if !from.ordinary(x) {
			if x == 0 {
				return Bits{Lo: to.signBit(sign)}, 0
			}
			return convert(m, f.Operand, f.Result, Bits{Lo: a.Lo})
		}
		field, sig := from.unpack(x)
		field += to.bias() - from.bias()
		switch {
		case to.width > from.width:
			return Bits{Lo: to.exactly(sign, field, sig)}, 0
		case !to.safe(field):
			return roundEdge[To](m, sign, field, sig)
		}
		return to.round(m.Rounding, sign, field, sig)
	}
}

//go:noinline
func wordToWide[W word](f Function, m *Mode) Evaluator {
	const wideBias = 16383
	zeros, extended := [2]Bits{f.Result.Zero(false), f.Result.Zero(true)}, f.Result == ExtF80
	return func(a, _, _ Bits) (Bits, Flags) {
		l := layoutOf[W]()
		x, sign := l.magnitude(a.Lo), l.sign(uint64(W(a.Lo)))
		if !l.ordinary(x) {
			if x == 0 {
				return zeros[sign&1], 0
			}
			return convert(m, f.Operand, f.Result, Bits{Lo: a.Lo})
		}
		field, sig := l.unpack(x)
		head := sign<<15 | uint64(field-l.bias()+wideBias)
		if extended {
			return Bits{head, sig}, 0
		}
		return Bits{head<<48 | sig<<1>>16, sig << 49}, 0
	}
}

//go:noinline
func bindRoundToInt[W word](m *Mode) Evaluator {
	ifInexact, r := m.ifExact(true), m.Rounding
	return func(a, _, _ Bits) (Bits, Flags) {
		l, all := layoutOf[W](), uint64(W(a.Lo))
		x, sign := l.magnitude(all), l.sign(all)
		exp := int(x>>l.fraction) - l.bias()
		switch {
		case x > l.infinity():
			return l.slowly(RoundToInt, m, all, 0)
		case x == 0 || exp >= int(l.fraction):
			return Bits{Lo: all}, 0
		case exp < 0:
			whole, _ := r.whole(sign, exp, x<<(63-l.fraction)|topBit)
			return Bits{Lo: l.signBit(sign) | -whole&(uint64(l.bias())<<l.fraction)}, ifInexact
		}
		// Rounding the encoding itself works: a carry goes into the exponent, whose
		// field for 1.0 is odd, as 1 is.
		drop := (l.fraction - uint(exp)) & 63
		kept, rest := all>>drop, all<<(-drop&63)
		return Bits{Lo: (kept + r.increment(sign, kept, rest)) << drop}, ifInexact & Flags(one(rest != 0))
	}
}

//go:noinline
func bindComparison[W word](f Function, m *Mode) Evaluator {
	whenLess, whenEqual := f.Op.holds(true, false), f.Op.holds(false, true)
	return func(a, b, _ Bits) (Bits, Flags) {
		l := layoutOf[W]()
		// With the sign shifted out, magnitudes are ordered as their encodings are.
		x, y := W(a.Lo)<<1, W(b.Lo)<<1
		switch {
		case uint64(x) > l.infinity()<<1 || uint64(y) > l.infinity()<<1:
			return f.general(m, Bits{Lo: a.Lo}, Bits{Lo: b.Lo}, Bits{})
		case W(a.Lo) == W(b.Lo) || x|y == 0:
			return Bits{Lo: whenEqual}, 0
		}
		// A negative operand, whose encoding is the larger, reverses the order.
		return Bits{Lo: (one(W(a.Lo) < W(b.Lo)) ^ l.sign(uint64(W(a.Lo|b.Lo)))) & whenLess}, 0
	}
}
