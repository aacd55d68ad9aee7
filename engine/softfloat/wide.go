package softfloat

import "math/bits"

// Bits doubles as the unsigned 128-bit integer of the arithmetic. Shifts take
// any count, as Go's own do.

const topBit = 1 << 63

// one is 1 for true and 0 for false, which compiles without a branch.
func one(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func power(n uint) Bits { return Bits{1 << (n - 64), 1 << n} }

func (x Bits) isZero() bool    { return x.Hi|x.Lo == 0 }
func (x Bits) or(y Bits) Bits  { return Bits{x.Hi | y.Hi, x.Lo | y.Lo} }
func (x Bits) xor(y Bits) Bits { return Bits{x.Hi ^ y.Hi, x.Lo ^ y.Lo} }
func (x Bits) bit(n uint) bool { return x.shr(n).Lo&1 != 0 }

// low keeps the lowest n bits.
func (x Bits) low(n uint) Bits {
	if n < 64 {
		return Bits{0, x.Lo & (1<<n - 1)}
	}
	return Bits{x.Hi & (1<<(n-64) - 1), x.Lo}
}

func (x Bits) shl(n uint) Bits {
	if n < 64 {
		return Bits{x.Hi<<n | x.Lo>>1>>(^n&63), x.Lo << n}
	}
	return Bits{x.Lo << (n - 64), 0}
}

func (x Bits) shr(n uint) Bits {
	if n < 64 {
		return Bits{x.Hi >> n, x.Lo>>n | x.Hi<<1<<(^n&63)}
	}
	return Bits{0, x.Hi >> (n - 64)}
}

// shrSticky shifts right, and sets the lowest bit if a set bit was lost.
func (x Bits) shrSticky(n uint) Bits {
	y := x.shr(n)
	y.Lo |= one(!x.low(n).isZero())
	return y
}

func (x Bits) add(y Bits) Bits {
	lo, carry := bits.Add64(x.Lo, y.Lo, 0)
	hi, _ := bits.Add64(x.Hi, y.Hi, carry)
	return Bits{hi, lo}
}

func (x Bits) sub(y Bits) Bits {
	lo, borrow := bits.Sub64(x.Lo, y.Lo, 0)
	hi, _ := bits.Sub64(x.Hi, y.Hi, borrow)
	return Bits{hi, lo}
}

func (x Bits) less(y Bits) bool {
	_, borrow := bits.Sub64(x.Lo, y.Lo, 0)
	_, borrow = bits.Sub64(x.Hi, y.Hi, borrow)
	return borrow != 0
}

func (x Bits) leadingZeros() uint {
	if x.Hi != 0 {
		return uint(bits.LeadingZeros64(x.Hi))
	}
	return 64 + uint(bits.LeadingZeros64(x.Lo))
}

func product(x, y uint64) Bits {
	hi, lo := bits.Mul64(x, y)
	return Bits{hi, lo}
}
