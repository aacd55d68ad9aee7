package softfloat

import "github.com/ulpscope/ulpscope/engine/ieee"

// The operations here know nothing of formats or rounding. They take numbers
// of at most 113 bits, none a NaN, and give the exact result cut to 115 bits
// or more and a sticky bit. An invalid operation gives noNumber.

func noNumber() number { return number{class: ieee.QuietNaN} }

func (n number) negated() number {
	n.negative = !n.negative
	return n
}

func (n number) smallerThan(other number) bool {
	switch {
	case n.class != other.class:
		return n.class < other.class
	case n.exp != other.exp:
		return n.exp < other.exp
	}
	return n.sig.less(other.sig)
}

// cancelled is x + (−x), whose sign is the only thing that r decides.
func cancelled(r Rounding) number { return number{negative: r == Min, class: ieee.Zero} }

func sum(a, b number, r Rounding) number {
	if a.smallerThan(b) {
		a, b = b, a
	}
	opposed := a.negative != b.negative
	switch {
	case opposed && b.class == ieee.Infinite:
		return noNumber()
	case opposed && !b.smallerThan(a):
		return cancelled(r)
	case a.class == ieee.Infinite || b.class == ieee.Zero:
		return a
	}
	// Bits are lost only from an operand too small to cancel more than one bit.
	x, y := a.sig.shr(1), b.sig.shrSticky(uint(a.exp-b.exp)+1)
	if opposed {
		y = Bits{}.sub(y)
	}
	return normalised(a.negative, a.exp+1, x.add(y))
}

func multiply(a, b number) number {
	negative := a.negative != b.negative
	switch least, most := min(a.class, b.class), max(a.class, b.class); {
	case least == ieee.Zero && most == ieee.Infinite:
		return noNumber()
	case least == ieee.Zero:
		return number{negative: negative, class: ieee.Zero}
	case most == ieee.Infinite:
		return number{negative: negative, class: ieee.Infinite}
	}
	return fullProduct(a.sig, b.sig).number(negative, a.exp+b.exp+1)
}

func multiplyAdd(a, b, c number, r Rounding) number {
	if a.class != ieee.Normal || b.class != ieee.Normal || c.class != ieee.Normal {
		p := multiply(a, b)
		if p.isNaN() {
			return p
		}
		return sum(p, c, r)
	}
	// Two spare bits at the top take the carry and the sign.
	x, xExp := fullProduct(a.sig.shr(2), b.sig), a.exp+b.exp+3
	y, yExp := quad{hi: c.sig.shr(2)}, c.exp+2
	exp := max(xExp, yExp)
	x, y = x.shrSticky(uint(exp-xExp)), y.shrSticky(uint(exp-yExp))
	negative := a.negative != b.negative
	if negative == c.negative {
		return x.add(y).number(negative, exp)
	}
	if x == y {
		return cancelled(r)
	}
	if difference := x.sub(y); difference.hi.Hi&topBit == 0 {
		return difference.number(negative, exp)
	}
	return y.sub(x).number(c.negative, exp)
}

func divide(a, b number) number {
	negative := a.negative != b.negative
	switch {
	case a.class > b.class:
		return number{negative: negative, class: ieee.Infinite}
	case a.class < b.class:
		return number{negative: negative, class: ieee.Zero}
	case a.class != ieee.Normal:
		return noNumber()
	}
	hi, rest := divideStep(a.sig.shr(1), 0, b.sig)
	lo, rest := divideStep(rest, 0, b.sig)
	return normalised(negative, a.exp-b.exp, Bits{hi, lo}.stickyIf(!rest.isZero()))
}

func remainder(a, b number) number {
	gap := a.exp - b.exp
	switch {
	case a.class == ieee.Infinite || b.class == ieee.Zero:
		return noNumber()
	case a.class == ieee.Zero || b.class == ieee.Infinite || gap < -1:
		return a
	case gap == -1 && !b.sig.less(a.sig): // at most half of b
		return a
	case gap == -1:
		return normalised(!a.negative, a.exp, b.sig.sub(a.sig.sub(b.sig)))
	}
	// Long division, 64 bits at a time. Only the quotient's parity is wanted.
	var q uint64
	rest := a.sig.shr(1)
	for left := uint(gap + 1); left > 0; {
		step := min(left, 64)
		q, rest = divideStep(rest.shr(64-step), rest.Lo<<step, b.sig)
		left -= step
	}
	if over := b.sig.sub(rest); over.less(rest) || over == rest && q&1 != 0 {
		return normalised(!a.negative, b.exp, over)
	}
	return normalised(a.negative, b.exp, rest)
}
