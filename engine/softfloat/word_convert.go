package softfloat

import "math/bits"

func wordFromInteger[W word](m *Mode, from Type, a uint64) (Bits, Flags) {
	sign, x := from.magnitude(a)
	if x == 0 {
		return Bits{}, 0
	}
	shift := bits.LeadingZeros64(x)
	return roundWord[W](m, sign, layoutOf[W]().bias()+63-shift, x<<(shift&63))
}

// whole rounds an ordinary magnitude below 2^64 to an integer.
func (r Rounding) whole(sign uint64, exp int, sig uint64) (whole uint64, inexact bool) {
	var rest uint64
	if exp >= 0 {
		whole, rest = sig>>(^exp&63), sig<<1<<(exp&63)
	} else {
		rest = sig >> one(exp < -1) // below a half, it only matters that it is not zero
	}
	return whole + r.increment(sign, whole, rest), rest != 0
}

func wordToInteger[W word](m *Mode, to Type, a W) (Bits, Flags) {
	l := layoutOf[W]()
	x, sign := l.magnitude(uint64(a)), l.sign(uint64(a))
	if x == 0 {
		return Bits{}, 0
	}
	if field, sig := l.unpack(x); field < min(l.bias()+64, l.special) {
		whole, inexact := m.Rounding.whole(sign, field-l.bias(), sig)
		if whole <= to.limit(sign != 0) {
			return Bits{Lo: to.withSign(sign, whole)}, m.ifExact(inexact)
		}
	}
	return Bits{Lo: m.Convention.invalidInteger(to, sign != 0, x > l.infinity())}, Invalid
}

func roundWordToInteger[W word](m *Mode, a W) (Bits, Flags) {
	l := layoutOf[W]()
	x, sign := l.magnitude(uint64(a)), l.sign(uint64(a))
	exp := int(x>>l.fraction) - l.bias()
	switch {
	case x > l.infinity():
		return l.slowly(RoundToInt, m, uint64(a), 0, 0)
	case x == 0 || exp >= int(l.fraction):
		return Bits{Lo: uint64(a)}, 0
	case exp < 0:
		_, sig := l.unpack(x)
		whole, _ := m.Rounding.whole(sign, exp, sig)
		return Bits{Lo: l.signBit(sign) | whole*uint64(l.bias())<<l.fraction}, m.ifExact(true)
	}
	// Rounding the encoding itself works: a carry goes into the exponent, whose
	// field for 1.0 is odd, as 1 is.
	drop := (l.fraction - uint(exp)) & 63
	kept, rest := uint64(a)>>drop, uint64(a)<<(-drop&63)
	return Bits{Lo: (kept + m.Rounding.increment(sign, kept, rest)) << drop}, m.ifExact(rest != 0)
}

// convertWord converts to any floating-point type.
func convertWord[W word](m *Mode, to Type, a W) (Bits, Flags) {
	l := layoutOf[W]()
	x, sign := l.magnitude(uint64(a)), l.sign(uint64(a))
	if l.ordinary(x) {
		field, sig := l.unpack(x)
		field += to.format().bias - l.bias()
		switch to {
		case F16:
			return roundWord[uint16](m, sign, field, sig)
		case F32:
			return roundWord[uint32](m, sign, field, sig)
		case F64:
			return roundWord[uint64](m, sign, field, sig)
		case ExtF80:
			return Bits{sign<<15 | uint64(field), sig}, 0
		case F128:
			return Bits{sign<<63 | uint64(field)<<48 | sig<<1>>16, sig << 49}, 0
		}
	}
	return convert(m, l.typ, to, Bits{Lo: uint64(a)})
}
