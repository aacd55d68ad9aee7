package main

import (
	"bytes"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive // so that it reads as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // likewise
	"github.com/mmcloughlin/avo/reg"
)

// window is how many bytes are looked at for each number.
const window = 32

// The flags of a token are laid out as the bytes Kind, Negative and Integer of numtext's Number.
const (
	negativeFlag = 1 << 8
	integerFlag  = 1 << 16
)

// reader writes the code that reads one plain number. Whatever else it meets,
// that code jumps to the function's label "stop".
type reader struct {
	// The 32 bytes at lastBytes+n are a mask of the last n.
	lastBytes reg.Register

	spaces, commas, zeros, nines     reg.VecVirtual
	byTen, byHundred, byTenThousands reg.VecVirtual
}

func newReader() *reader {
	r := &reader{lastBytes: GP64()}
	LEAQ(constant("lastBytes", append(make([]byte, window), bytes.Repeat([]byte{0xff}, window)...)), r.lastBytes)
	// Looking up a byte's low nibble gives the byte back only if it is white space.
	r.spaces = table("spaces", [16]byte{' ' & 15: ' ', '\t': '\t', '\n': '\n', '\r': '\r'})
	r.commas, r.zeros, r.nines = repeated("commas", ','), repeated("zeros", '0'), repeated("nines", 9)
	r.byTen, r.byHundred = repeated("byTen", 10, 1), repeated("byHundred", 100, 0, 1, 0)
	r.byTenThousands = repeated("byTenThousands", 10000&0xff, 10000>>8, 1, 0)
	return r
}

// token holds what is known of one number. Positions count from its first byte.
type token struct {
	at                                      reg.Register
	text, isDigit, isSeparator, isComma     reg.VecVirtual
	mantissaEnd, end, flags, power, nextOne reg.GPVirtual
	// Masks of the last bytes of the mantissa: those after the point, and as many as it has digits.
	unmoved, kept reg.VecVirtual
}

func maskOf(topBits reg.VecVirtual) reg.GPVirtual {
	mask := GP64()
	VPMOVMSKB(topBits, mask.As32())
	return mask
}

func (r *reader) digitsIn(text reg.VecVirtual) reg.VecVirtual {
	values, isDigit := YMM(), YMM()
	VPSUBB(r.zeros, text, values)
	VPMINUB(r.nines, values, isDigit)
	VPCMPEQB(values, isDigit, isDigit)
	return isDigit
}

// read takes apart the number at at, all but its digits. Its labels start with name.
func (r *reader) read(at reg.Register, name string) *token {
	t := &token{at: at, text: YMM(), isSeparator: YMM(), isComma: YMM(), end: GP64()}
	VMOVDQU(Mem{Base: at}, t.text)
	VPSHUFB(t.text, r.spaces, t.isSeparator)
	VPCMPEQB(t.text, t.isSeparator, t.isSeparator)
	VPCMPEQB(t.text, r.commas, t.isComma)
	VPOR(t.isComma, t.isSeparator, t.isSeparator)
	t.isDigit = r.digitsIn(t.text)

	// Where the next number starts depends on the separators alone, so the
	// processor can go on to it while it is still busy with this one.
	separators := maskOf(t.isSeparator)
	TZCNTL(separators.As32(), t.end.As32())
	JC(LabelRef("stop"))
	t.nextOne = GP64()
	LEAQ(Mem{Base: separators, Index: separators, Scale: 1}, t.nextOne)
	ANDNQ(t.nextOne, separators, t.nextOne)
	TZCNTQ(t.nextOne, t.nextOne)

	// others marks the bytes that are not digits, less those that have been dealt with.
	others := maskOf(t.isDigit)
	NOTQ(others)
	r.mantissa(t, others)
	r.exponent(t, others, name)
	return t
}

// mantissa reads [+-]d+[.d*], and leaves minus the number of places in t.power.
func (r *reader) mantissa(t *token, others reg.GPVirtual) {
	signed := GP64()
	t.flags, t.mantissaEnd, t.power = GP64(), GP64(), GP64()
	MOVBLZX(Mem{Base: t.at}, t.flags.As32())
	SUBL(U8('+'), t.flags.As32()) // 0 for a plus and 2 for a minus
	XORL(signed.As32(), signed.As32())
	TESTL(I32(^2), t.flags.As32())
	SETEQ(signed.As8())
	CMOVLNE(signed.As32(), t.flags.As32())
	IMUL3L(U32(negativeFlag/2), t.flags.As32(), t.flags.As32())
	XORQ(signed, others)

	wholeEnd, pointed := GP64(), GP64()
	TZCNTQ(others, wholeEnd)
	CMPQ(wholeEnd, signed)
	JE(LabelRef("stop"))
	BLSRQ(others, t.power)
	XORL(pointed.As32(), pointed.As32())
	CMPB(Mem{Base: t.at, Index: wholeEnd, Scale: 1}, U8('.'))
	SETEQ(pointed.As8())
	CMOVQEQ(t.power, others)
	TZCNTQ(others, t.mantissaEnd)

	count, unmoved := t.power, wholeEnd
	MOVQ(t.mantissaEnd, count)
	SUBQ(pointed, count)
	SUBQ(count, unmoved)
	SUBQ(signed, count)
	t.unmoved, t.kept = YMM(), YMM()
	VMOVDQU(Mem{Base: r.lastBytes, Index: count, Scale: 1}, t.kept)
	MOVQ(unmoved, t.power)
	// Without a point all 32 bytes stay, since 0 − (−1) × 32 is 32.
	DECQ(pointed)
	SHLQ(U8(5), pointed)
	ADDQ(pointed, unmoved)
	NEGQ(unmoved)
	VMOVDQU(Mem{Base: r.lastBytes, Index: unmoved, Scale: 1}, t.unmoved)
}

// exponent reads nothing or [eEdD][+-]d{1,3} up to the token's end, and adds it to t.power.
func (r *reader) exponent(t *token, others reg.GPVirtual, name string) {
	scratch := GP64()
	CMPQ(t.mantissaEnd, t.end)
	JNE(LabelRef(name + "Exponent"))
	LEAL(Mem{Base: t.flags, Disp: integerFlag}, scratch.As32())
	TESTQ(t.power, t.power)
	CMOVLEQ(scratch.As32(), t.flags.As32())
	JMP(LabelRef(name + "Read"))

	Label(name + "Exponent")
	// As one number, the letter made e and a plus are 0, and with a minus 0x200.
	sign := GP64()
	MOVWLZX(Mem{Base: t.at, Index: t.mantissaEnd, Scale: 1}, sign.As32())
	ORL(U8(0x21), sign.As32())
	SUBL(U32('e'|'+'<<8), sign.As32())
	TESTL(I32(^0x200), sign.As32())
	JNZ(LabelRef("stop"))
	BLSRQ(others, others)
	BLSRQ(others, others)
	TZCNTQ(others, scratch)
	CMPQ(scratch, t.end)
	JNE(LabelRef("stop"))
	SUBQ(t.mantissaEnd, scratch)
	SUBQ(U8(3), scratch) // one less than the number of digits
	CMPQ(scratch, U8(3))
	JAE(LabelRef("stop"))
	value := others.As32()
	MOVL(Mem{Base: t.at, Index: t.end, Scale: 1, Disp: -4}, value)
	ANDL(Mem{Base: r.lastBytes, Index: scratch, Scale: 1, Disp: window - 3}, value)
	ANDL(U32(0x0f0f0f0f), value)
	IMUL3L(U32(10<<8+1), value, value)
	SHRL(U8(8), value)
	ANDL(U32(0x00ff00ff), value)
	IMUL3L(U32(100<<16+1), value, value)
	SHRL(U8(16), value)
	SHRL(U8(8), sign.As32())
	DECQ(sign)
	IMULQ(sign, others)
	SUBQ(others, t.power)
	Label(name + "Read")
}

// digits reads the mantissa at at, which is laid out as t's, as one integer of up to 19 digits.
func (r *reader) digits(t *token, at reg.Register) reg.GPVirtual {
	// They are gathered at the right of a register: those after the point from
	// where they are, and those before it from one byte to the left.
	digits := YMM()
	VMOVDQU(Mem{Base: at, Index: t.mantissaEnd, Scale: 1, Disp: -window - 1}, digits)
	VPBLENDVB(t.unmoved, Mem{Base: at, Index: t.mantissaEnd, Scale: 1, Disp: -window}, digits, digits)
	VPSUBB(r.zeros, digits, digits)
	VPAND(t.kept, digits, digits)
	VPMADDUBSW(r.byTen, digits, digits)
	VPMADDWD(r.byHundred, digits, digits)
	VPACKUSDW(digits, digits, digits)
	VPMADDWD(r.byTenThousands, digits, digits)

	// Each half now starts with two groups of eight digits.
	value, group := GP64(), GP64()
	VMOVQ(digits.AsX(), value)
	RORQ(U8(32), value)
	CMPQ(value, U32(1000))
	JAE(LabelRef("stop"))
	VEXTRACTI128(U8(1), digits, digits.AsX())
	for i := range uint64(2) {
		IMUL3Q(U32(1e8), value, value)
		VPEXTRD(Imm(i), digits.AsX(), group.As32())
		ADDQ(group, value)
	}
	return value
}

// commas is not 0 if a comma comes before the next number. There may be only one.
func (t *token) commas() reg.GPVirtual {
	commas, more := maskOf(t.isComma), GP64()
	BZHIQ(t.nextOne, commas, commas)
	BLSRQ(commas, more)
	JNZ(LabelRef("stop"))
	return commas
}

// addToSkeleton writes a hole, and a comma if there was one.
func addToSkeleton(skeleton reg.Register, commas reg.GPVirtual) {
	const holeAndComma = '\n' | ','<<8
	MOVW(U16(holeAndComma), Mem{Base: skeleton})
	NEGQ(commas)
	ADCQ(U8(1), skeleton)
}
