package softfloat

import "github.com/ulpscope/ulpscope/engine/ieee"

func convert(m *Mode, from, to Type, x Bits) (Bits, Flags) {
	if from.IsInteger() {
		sign, magnitude := from.magnitude(x.Lo)
		return to.format().encode(m, normalised(sign != 0, 63, Bits{Hi: magnitude}))
	}
	n := from.format().unpack(x)
	switch {
	case to.IsInteger():
		return toInteger(m, to, n)
	case n.isNaN():
		return to.format().packNaN(m.Convention.converted(n, from, to)), n.signals()
	}
	return to.format().encode(m, n)
}

func toInteger(m *Mode, t Type, n number) (Bits, Flags) {
	if n.class == ieee.Zero {
		return Bits{}, 0
	}
	if n.class == ieee.Normal && n.exp < 64 {
		whole, inexact := m.Rounding.cut(n, uint(127-n.exp))
		if whole.Hi == 0 && whole.Lo <= t.limit(n.negative) {
			return Bits{Lo: t.withSign(one(n.negative), whole.Lo)}, m.ifExact(inexact)
		}
	}
	return Bits{Lo: m.Convention.invalidInteger(t, n.negative, n.isNaN())}, Invalid
}

func roundToInteger(m *Mode, n number) (number, Flags) {
	if n.class != ieee.Normal || n.exp >= 127 {
		return n, 0
	}
	whole, inexact := m.Rounding.cut(n, uint(127-n.exp))
	return normalised(n.negative, 127, whole), m.ifExact(inexact)
}

// ifExact gives the flags of a rounding to an integer.
func (m *Mode) ifExact(inexact bool) Flags { return Flags(one(m.Exact) & one(inexact)) }

// allOnes has every bit of an integer type set.
func (t Type) allOnes() uint64 { return ^uint64(0) >> (-t.format().width & 63) }

// limit is the greatest magnitude that an integer of the given sign can have.
// That of the least integer is also its encoding.
func (t Type) limit(negative bool) uint64 {
	if t.IsSigned() {
		return t.allOnes()>>1 + one(negative)
	}
	return t.allOnes() & (one(negative) - 1)
}

// withSign negates an integer if sign is 1.
func (t Type) withSign(sign, x uint64) uint64 { return (x ^ -sign + sign) & t.allOnes() }

func (t Type) magnitude(x uint64) (sign, magnitude uint64) {
	sign = x >> ((t.format().width - 1) & 63) & one(t.IsSigned())
	return sign, t.withSign(sign, x)
}
