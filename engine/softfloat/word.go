package softfloat

import (
	"math/bits"
	"unsafe"
)

// The fast paths serve the formats that fit a machine word: f16, f32 and f64.
// They are generic so that the compiler makes a copy for each width, with the
// layout folded into constants. All but mulAdd leave NaNs and infinities
// to Function.general.
type word interface{ uint16 | uint32 | uint64 }

// layout is a format small enough to live in registers.
type layout struct {
	typ             Type
	width, fraction uint
	special         int
}

func layoutOf[W word]() layout {
	switch unsafe.Sizeof(W(0)) {
	case 2:
		return layout{F16, 16, 10, 31}
	case 4:
		return layout{F32, 32, 23, 255}
	}
	return layout{F64, 64, 52, 2047}
}

func (l layout) bias() int                 { return l.special >> 1 }
func (l layout) infinity() uint64          { return uint64(l.special) << l.fraction }
func (l layout) sign(x uint64) uint64      { return x >> (l.width - 1) }
func (l layout) signBit(s uint64) uint64   { return s << (l.width - 1) }
func (l layout) magnitude(x uint64) uint64 { return x & (1<<(l.width-1) - 1) }

// ordinary reports whether a magnitude is finite and not zero.
func (l layout) ordinary(magnitude uint64) bool { return magnitude-1 < l.infinity()-1 }

// unpack gives an ordinary magnitude as sig × 2^(field−bias−63), with the top bit of sig set.
func (l layout) unpack(magnitude uint64) (field int, sig uint64) {
	field, sig = int(magnitude>>l.fraction), magnitude<<(63-l.fraction)
	if field == 0 {
		shift := bits.LeadingZeros64(sig)
		return 1 - shift, sig << (shift & 63)
	}
	return field, sig | topBit
}

// safe reports whether a result with this exponent is clear of both ends of the range.
func (l layout) safe(field int) bool { return uint(field-1) < uint(l.special-2) }

// round rounds and packs what unpack would give, whose lowest bit may be sticky,
// if its exponent is safe. It is kept small enough to be inlined, which is why
// each caller makes that test itself.
func (l layout) round(r Rounding, sign uint64, field int, sig uint64) (Bits, Flags) {
	rest := sig << l.fraction << 1
	sig >>= 63 - l.fraction
	// The leading bit and any carry add themselves to the exponent.
	return Bits{Lo: sign<<(l.width-1) + uint64(field-1)<<l.fraction + sig + r.increment(sign, sig, rest)}, Flags(one(rest != 0))
}

// exactly packs a normal number that needs no rounding.
func (l layout) exactly(sign uint64, field int, sig uint64) uint64 {
	return l.signBit(sign) + uint64(field-1)<<l.fraction + sig>>(63-l.fraction)
}

// roundEdge is round for the exponents that are not safe: format.round in one word.
func roundEdge[W word](m *Mode, sign uint64, field int, sig uint64) (Bits, Flags) {
	l, r := layoutOf[W](), m.Rounding
	if field < 1 {
		tiny := field < 0 || m.Tininess == BeforeRounding
		if !tiny {
			unbounded, _ := l.round(r, sign, 1, sig)
			tiny = l.magnitude(unbounded.Lo) < 2<<l.fraction
		}
		x, inexact := l.round(r, sign, 1, shiftSticky(sig, uint(1-field)))
		return x, inexact * (Inexact | Underflow*Flags(one(tiny)))
	}
	if field < l.special {
		if x, inexact := l.round(r, sign, field, sig); l.magnitude(x.Lo) < l.infinity() {
			return x, inexact
		}
	}
	return Bits{Lo: l.signBit(sign) + l.infinity() - 1 + r.increment(sign, 1, ifAny)}, Overflow | Inexact
}

// slowly hands an operation over to the general path.
func (l layout) slowly(op Op, m *Mode, a, b uint64) (Bits, Flags) {
	return Function{op, l.typ, l.typ}.general(m, Bits{Lo: a}, Bits{Lo: b}, Bits{})
}

// shiftSticky shifts right, and sets the lowest bit if a set bit was lost.
func shiftSticky(x uint64, n uint) uint64 {
	n = min(n, 63)
	return x>>(n&63) | one(x<<1<<(^n&63) != 0)
}
