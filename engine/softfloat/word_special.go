package softfloat

// This file is Function.general's treatment of NaNs and infinities, in one
// word. TestFloat's mulAdd vectors are full of them.

func (l layout) quietBit() uint64    { return 1 << (l.fraction - 1) }
func (l layout) isNaN(x uint64) bool { return l.magnitude(x) > l.infinity() }

func (l layout) isSignaling(x uint64) bool { return l.magnitude(x)-l.infinity()-1 < l.quietBit()-1 }

// signals is Invalid for a signaling NaN.
func (l layout) signals(x uint64) Flags { return Invalid * Flags(one(l.isSignaling(x))) }

func (l layout) defaultNaN(c Convention) uint64 {
	return l.signBit(one(c == X86)) | l.infinity() | l.quietBit()
}

// propagateWord is the result for two operands of which at least one is a NaN.
func propagateWord[W word](c Convention, a, b W) W {
	l := layoutOf[W]()
	switch {
	case c == RISCV:
		return W(l.defaultNaN(c))
	case !l.isNaN(uint64(a)), c == ARM && l.isSignaling(uint64(b)) && !l.isSignaling(uint64(a)):
		a = b
	}
	return a | W(l.quietBit())
}

// mulAddSpecial is mulAdd where an operand is a NaN or an infinity.
func mulAddSpecial[W word](convention Convention, a, b, c W) (Bits, Flags) {
	l := layoutOf[W]()
	x, y := l.magnitude(uint64(a)), l.magnitude(uint64(b))
	flags := l.signals(uint64(a)) | l.signals(uint64(b)) | l.signals(uint64(c))
	var product W // a finite one makes no difference
	switch larger := max(x, y); {
	case larger > l.infinity():
		product = propagateWord(convention, a, b)
	case larger == l.infinity() && min(x, y) == 0:
		product, flags = W(l.defaultNaN(convention)), Invalid
	case larger == l.infinity():
		product = W(l.signBit(l.sign(uint64(a^b))) | l.infinity())
	}
	switch {
	case l.isNaN(uint64(c)):
		return Bits{Lo: uint64(propagateWord(convention, product, c))}, flags
	case product == 0:
		return Bits{Lo: uint64(c)}, 0
	case uint64(product^c) == l.signBit(1):
		return Bits{Lo: l.defaultNaN(convention)}, Invalid
	}
	return Bits{Lo: uint64(product)}, flags
}
