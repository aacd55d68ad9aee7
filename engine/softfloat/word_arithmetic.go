package softfloat

import "math/bits"

// term is unpack for a sum. It takes zeros, leaves subnormals unnormalised,
// and puts the place of the leading bit at bit 62, under room for a carry.
func (l layout) term(magnitude uint64) (field int, sig uint64) {
	field, sig = int(magnitude>>l.fraction), magnitude<<(64-l.fraction)>>2
	if field == 0 {
		return 1, sig
	}
	return field, sig | topBit>>1
}

// addWord adds, or subtracts if op is Sub.
func addWord[W word](m *Mode, op Op, a, b W) (Bits, Flags) {
	l := layoutOf[W]()
	x, y := l.magnitude(uint64(a)), l.magnitude(uint64(b))
	opposed := l.sign(uint64(a^b)) ^ one(op == Sub)
	sign := l.sign(uint64(a))
	if x < y {
		x, y, sign = y, x, sign^opposed
	}
	if x >= l.infinity() {
		return l.slowly(op, m, uint64(a), uint64(b))
	}
	xField, x := l.term(x)
	yField, y := l.term(y)
	y = shiftSticky(y, uint(xField-yField))
	total := x + (y ^ -opposed) + opposed
	if total == 0 {
		if opposed != 0 {
			sign = one(m.Rounding == Min)
		}
		return Bits{Lo: l.signBit(sign)}, 0
	}
	top := bits.Len64(total) - 1
	field, sig := xField+top-62, total<<(^top&63)
	if !l.safe(field) {
		return roundEdge[W](m, sign, field, sig)
	}
	return l.round(m.Rounding, sign, field, sig)
}

func mulWord[W word](m *Mode, a, b W) (Bits, Flags) {
	l := layoutOf[W]()
	x, y, sign := l.magnitude(uint64(a)), l.magnitude(uint64(b)), l.sign(uint64(a^b))
	if !l.ordinary(x) || !l.ordinary(y) {
		if max(x, y) < l.infinity() {
			return Bits{Lo: l.signBit(sign)}, 0
		}
		return l.slowly(Mul, m, uint64(a), uint64(b))
	}
	xField, x := l.unpack(x)
	yField, y := l.unpack(y)
	sig := product(x, y).top()
	carry := sig >> 63
	field, sig := xField+yField-l.bias()+int(carry), sig+sig&(carry-1)
	if !l.safe(field) {
		return roundEdge[W](m, sign, field, sig)
	}
	return l.round(m.Rounding, sign, field, sig)
}

func mulAddWord[W word](m *Mode, a, b, c W) (Bits, Flags) {
	l := layoutOf[W]()
	x, y, z := l.magnitude(uint64(a)), l.magnitude(uint64(b)), l.magnitude(uint64(c))
	if !l.ordinary(x) || !l.ordinary(y) || !l.ordinary(z) {
		switch {
		case max(x, y, z) >= l.infinity():
			return mulAddSpecial(m.Convention, a, b, c)
		case x == 0 || y == 0:
			return addWord(m, Add, W(l.signBit(l.sign(uint64(a^b)))), c)
		}
		return mulWord(m, a, b)
	}
	xField, x := l.unpack(x)
	yField, y := l.unpack(y)
	zField, z := l.unpack(z)
	// Both terms leave two bits clear at the top, for the carry and the sign.
	// The one with the greater exponent stays put, and gives the provisional sign.
	field, sign := xField+yField-l.bias()+1, l.sign(uint64(a^b))
	opposed := sign ^ l.sign(uint64(c))
	total, other := product(x>>2, y), Bits{Hi: z >> 2}
	// The choices are made with masks, since branches on them can't be predicted.
	gap := field - zField
	swap := gap >> 63
	both := Bits{(total.Hi ^ other.Hi) & uint64(swap), total.Lo & uint64(swap)}
	total, other = total.xor(both), other.xor(both)
	field, sign, gap = field-gap&swap, sign^opposed&uint64(swap), min(gap^swap-swap, 127)
	far := -uint64(gap >> 6)
	other = Bits{other.Hi &^ far, other.Lo&^far | other.top()&far}
	other = other.shr(uint(gap & 63)).stickyIf(other.Lo<<1<<(^gap&63) != 0)
	total = total.xor(Bits{-opposed, -opposed}).add(other).xor(Bits{-opposed, -opposed}) // a−b is ^(^a+b)
	if total.Hi&topBit != 0 {
		total, sign = Bits{}.sub(total), sign^1
	}
	if total.isZero() {
		return Bits{Lo: l.signBit(one(m.Rounding == Min))}, 0
	}
	shift := total.leadingZeros()
	field, sig := field+2-int(shift), total.shl(shift).top()
	if !l.safe(field) {
		return roundEdge[W](m, sign, field, sig)
	}
	return l.round(m.Rounding, sign, field, sig)
}

func divWord[W word](m *Mode, a, b W) (Bits, Flags) {
	l := layoutOf[W]()
	x, y, sign := l.magnitude(uint64(a)), l.magnitude(uint64(b)), l.sign(uint64(a^b))
	if !l.ordinary(x) || !l.ordinary(y) {
		switch {
		case x == 0 && l.ordinary(y):
			return Bits{Lo: l.signBit(sign)}, 0
		case y == 0 && l.ordinary(x):
			return Bits{Lo: l.signBit(sign) | l.infinity()}, DivideByZero
		}
		return l.slowly(Div, m, uint64(a), uint64(b))
	}
	xField, x := l.unpack(x)
	yField, y := l.unpack(y)
	atLeastOne := one(x >= y)
	x >>= atLeastOne
	var q, rest uint64
	if l.width <= 32 { // half the digits take less time
		q, rest = x/(y>>32)<<32, x%(y>>32)
	} else {
		q, rest = bits.Div64(x, 0, y)
	}
	field, sig := xField-yField+l.bias()-1+int(atLeastOne), q|one(rest != 0)
	if !l.safe(field) {
		return roundEdge[W](m, sign, field, sig)
	}
	return l.round(m.Rounding, sign, field, sig)
}

func remWord[W word](m *Mode, a, b W) (Bits, Flags) {
	l := layoutOf[W]()
	x, y, sign := l.magnitude(uint64(a)), l.magnitude(uint64(b)), l.sign(uint64(a))
	if !l.ordinary(x) || !l.ordinary(y) {
		if x == 0 && l.ordinary(y) {
			return Bits{Lo: uint64(a)}, 0
		}
		return l.slowly(Rem, m, uint64(a), uint64(b))
	}
	xField, x := l.unpack(x)
	yField, y := l.unpack(y)
	if xField < yField-1 {
		return Bits{Lo: uint64(a)}, 0
	}
	// Long division, 64 bits at a time. Only the quotient's parity is wanted.
	var q uint64
	rest := x >> 1
	for left := uint(xField - yField + 1); left > 0; {
		step := min(left, 64)
		q, rest = bits.Div64(rest>>(64-step), rest<<step, y)
		left -= step
	}
	if rest == 0 {
		return Bits{Lo: l.signBit(sign)}, 0
	}
	over := y - rest
	sign ^= one(over < rest+q&1)
	rest = min(rest, over)
	shift := bits.LeadingZeros64(rest)
	field, sig := yField-shift, rest<<(shift&63)
	if !l.safe(field) {
		return roundEdge[W](m, sign, field, sig)
	}
	return l.round(m.Rounding, sign, field, sig)
}

func sqrtWord[W word](m *Mode, a W) (Bits, Flags) {
	l := layoutOf[W]()
	if !l.ordinary(uint64(a)) { // negative numbers too
		if a<<1 == 0 {
			return Bits{Lo: uint64(a)}, 0
		}
		return l.slowly(Sqrt, m, uint64(a), 0)
	}
	field, x := l.unpack(uint64(a))
	x >>= field & 1 // Q62, with an even exponent left over, as the bias is odd
	// The root is wanted to one place beyond the format's. The estimate rounded
	// to that place is within one unit, and the remainder says on which side.
	places := l.fraction + 1
	inverse := refineInverseRoot(x, seedInverseRoot(x))
	scaled := x >> (62 - 2*places)
	if l.width > 32 {
		inverse, scaled = refineInverseRoot(x, inverse), x<<(2*places-62)
	}
	root := (rootFromInverse(x, inverse)>>(61-places) + 1) >> 1
	rest := scaled - root*root
	return l.round(m.Rounding, 0, (field+l.bias())>>1, (root-rest>>63)<<(63-places)|one(rest != 0))
}
