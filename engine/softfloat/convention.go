package softfloat

import "github.com/ulpscope/ulpscope/engine/ieee"

// DefaultNaN is the NaN of floating-point type t that an invalid operation gives.
func (c Convention) DefaultNaN(t Type) Bits { return t.format().packNaN(c.defaultNaN()) }

func (c Convention) defaultNaN() number {
	return number{sig: Bits{Hi: topBit}, negative: c == X86, class: ieee.QuietNaN}
}

func (f *format) packNaN(n number) Bits {
	return f.pack(n.negative, f.special, n.sig.shr(129-f.precision))
}

// quieted is what becomes of a NaN that is the only one among the operands.
func (c Convention) quieted(n number) number {
	if c == RISCV {
		return c.defaultNaN()
	}
	n.sig.Hi |= topBit
	n.class = ieee.QuietNaN
	return n
}

// converted keeps the top of a NaN's payload. SoftFloat's bf16 conversions put
// it one place off, and TestFloat's vectors record that, so we do the same.
func (c Convention) converted(n number, from, to Type) number {
	if from == BF16 {
		n.sig = n.sig.shr(1)
	}
	if to == BF16 {
		n.sig = n.sig.shl(1)
	}
	return c.quieted(n)
}

// propagate is the result for two operands of which at least one is a NaN.
func (c Convention) propagate(f *format, a, b number) number {
	if !a.isNaN() || b.isNaN() && c.prefersSecond(f, a, b) {
		a = b
	}
	if c == ARM && f.storesIntegerBit() {
		// No ARM processor has this format, so SoftFloat alone defines it, and it
		// leaves the NaN signaling. Its vectors could not be matched otherwise.
		return a
	}
	return c.quieted(a)
}

func (c Convention) prefersSecond(f *format, a, b number) bool {
	switch {
	case c == ARM:
		return b.class == ieee.SignalingNaN && a.class != ieee.SignalingNaN
	case !f.storesIntegerBit():
		return false
	case a.sig == b.sig:
		return a.negative
	}
	return a.sig.less(b.sig) // the x87's rule, by which a quiet NaN beats a signaling one
}

// invalidInteger is what converting a NaN or a number out of range gives.
func (c Convention) invalidInteger(t Type, negative, isNaN bool) uint64 {
	least, greatest := t.limit(true), t.limit(false)
	switch {
	case c == X86 && t.IsSigned():
		return least
	case c == X86, c == RISCV && isNaN:
		return greatest
	case isNaN:
		return 0
	case negative:
		return least
	}
	return greatest
}

// signals is Invalid for a signaling NaN.
func (n number) signals() Flags { return Invalid * Flags(one(n.class == ieee.SignalingNaN)) }
