package softfloat

import (
	"math/bits"

	"github.com/ulpscope/ulpscope/engine/ieee"
)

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
func (x Bits) shrSticky(n uint) Bits { return x.shr(n).stickyIf(!x.low(n).isZero()) }

func (x Bits) stickyIf(lost bool) Bits { return Bits{x.Hi, x.Lo | one(lost)} }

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

// top is the upper half, with its lowest bit set if the lower half is not zero.
func (x Bits) top() uint64 { return x.Hi | one(x.Lo != 0) }

// divideStep divides the 192 bits x:next by d, which has its top bit set and
// exceeds x. It is one digit of Knuth's Algorithm D (TAOCP 4.3.1).
func divideStep(x Bits, next uint64, d Bits) (q uint64, remainder Bits) {
	q = 1<<64 - 1
	if x.Hi < d.Hi {
		q, _ = bits.Div64(x.Hi, x.Lo, d.Hi)
	}
	// The estimate is at most two too large, which leaves the difference negative.
	rest := quad{Bits{Lo: x.Hi}, Bits{x.Lo, next}}.sub(fullProduct(d, Bits{Lo: q}))
	for !rest.hi.isZero() {
		q--
		rest = rest.add(quad{lo: d})
	}
	return q, rest.lo
}

// quad is an unsigned 256-bit integer: room for the product of two significands.
type quad struct{ hi, lo Bits }

func fullProduct(x, y Bits) quad {
	left, right := product(x.Hi, y.Lo), product(x.Lo, y.Hi)
	middle := left.add(right)
	return quad{product(x.Hi, y.Hi), product(x.Lo, y.Lo)}.
		add(quad{Bits{one(middle.less(left)), middle.Hi}, Bits{Hi: middle.Lo}})
}

func (x quad) add(y quad) quad {
	lo := x.lo.add(y.lo)
	return quad{x.hi.add(y.hi).add(Bits{Lo: one(lo.less(x.lo))}), lo}
}

func (x quad) sub(y quad) quad {
	return quad{x.hi.sub(y.hi).sub(Bits{Lo: one(x.lo.less(y.lo))}), x.lo.sub(y.lo)}
}

func (x quad) shrSticky(n uint) quad {
	if n >= 128 {
		return quad{lo: x.hi.shrSticky(n - 128).stickyIf(!x.lo.isZero())}
	}
	return quad{x.hi.shr(n), x.lo.shrSticky(n).or(x.hi.shl(128 - n))}
}

// number is ±x × 2^(exp−255), cut down to 128 bits and a sticky bit.
func (x quad) number(negative bool, exp int) number {
	if x.hi.isZero() {
		return normalised(negative, exp-128, x.lo)
	}
	shift := x.hi.leadingZeros()
	sig := x.hi.shl(shift).or(x.lo.shr(128 - shift)).stickyIf(!x.lo.shl(shift).isZero())
	return number{sig, exp - int(shift), negative, ieee.Normal}
}
