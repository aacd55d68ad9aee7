package main

import (
	"bytes"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // so that it reads as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // likewise
	"github.com/mmcloughlin/avo/reg"
)

// The offsets of the fields of numtext's Number, and its size. The flags are
// the bytes Kind, Negative and Integer.
const (
	numberDigits = 0
	numberStart  = 8
	numberEnd    = 12
	numberExp    = 16
	numberFlags  = 20
	numberSize   = 24
)

// window is how many bytes are looked at for each number.
const window = 32

// scanner holds what lasts from one number to the next.
type scanner struct {
	at, out, skeleton, lastBytes reg.Register
	text, outEnd                 Mem

	spaces, commas, zeros, nines     reg.VecVirtual
	byTen, byHundred, byTenThousands reg.VecVirtual
}

// token holds what is known of one number. Positions count from its first byte.
type token struct {
	// others marks the bytes that are not digits, less those that have been dealt with.
	others, mantissaEnd, end, places, flags reg.GPVirtual
}

func scanPlain() {
	TEXT("scanPlainAVX2", NOSPLIT, "func(text *byte, start int, numbers [][3]uint64, skeleton *byte) (end, count, written int)")
	s := scanner{text: AllocLocal(8), outEnd: AllocLocal(8), lastBytes: GP64()}
	s.at = Load(Param("text"), GP64())
	MOVQ(s.at, s.text)
	ADDQ(Load(Param("start"), GP64()), s.at)
	s.out = Load(Param("numbers").Base(), GP64())
	s.skeleton = Load(Param("skeleton"), GP64())
	size := Load(Param("numbers").Len(), GP64())
	IMUL3Q(U8(numberSize), size, size)
	ADDQ(s.out, size)
	MOVQ(size, s.outEnd)

	// The 32 bytes at lastBytes+n are a mask of the last n.
	LEAQ(constant("lastBytes", append(make([]byte, window), bytes.Repeat([]byte{0xff}, window)...)), s.lastBytes)
	// Looking up a byte's low nibble gives the byte back only if it is white space.
	s.spaces = table("spaces", [16]byte{' ' & 15: ' ', '\t': '\t', '\n': '\n', '\r': '\r'})
	s.commas, s.zeros, s.nines = repeated("commas", ','), repeated("zeros", '0'), repeated("nines", 9)
	s.byTen, s.byHundred = repeated("byTen", 10, 1), repeated("byHundred", 100, 0, 1, 0)
	s.byTenThousands = repeated("byTenThousands", 10000&0xff, 10000>>8, 1, 0)

	Label("number")
	s.number()
	CMPQ(s.out, s.outEnd)
	JB(LabelRef("number"))

	Label("stop")
	VZEROUPPER()
	SUBQ(s.text, s.at)
	Store(s.at, Return("end"))
	SUBQ(Load(Param("numbers").Base(), GP64()), s.out)
	const oneOverSize = 1<<20/numberSize + 1
	IMUL3Q(U32(oneOverSize), s.out, s.out)
	SHRQ(U8(20), s.out)
	Store(s.out, Return("count"))
	SUBQ(Load(Param("skeleton"), GP64()), s.skeleton)
	Store(s.skeleton, Return("written"))
	RET()
}

func maskOf(topBits reg.VecVirtual) reg.GPVirtual {
	mask := GP64()
	VPMOVMSKB(topBits, mask.As32())
	return mask
}

// number reads one number and the separators after it, or jumps to stop.
func (s *scanner) number() {
	text, found, isComma := YMM(), YMM(), YMM()
	VMOVDQU(Mem{Base: s.at}, text)
	VPSHUFB(text, s.spaces, found)
	VPCMPEQB(text, found, found)
	VPCMPEQB(text, s.commas, isComma)
	VPOR(isComma, found, found)
	separators := maskOf(found)
	VPSUBB(s.zeros, text, text)
	VPMINUB(s.nines, text, found)
	VPCMPEQB(text, found, found)
	t := token{others: maskOf(found), mantissaEnd: GP64(), end: GP64(), places: GP64(), flags: GP64()}
	NOTQ(t.others)

	s.mantissa(&t, separators)
	s.exponent(&t)

	// Where the next number starts depends on the separators alone, so the
	// processor can go on to it while it is still busy with this one.
	next, commas, more := GP64(), maskOf(isComma), GP64()
	LEAQ(Mem{Base: separators, Index: separators, Scale: 1}, next)
	ANDNQ(next, separators, next)
	TZCNTQ(next, next)
	BZHIQ(next, commas, commas)
	BLSRQ(commas, more)
	JNZ(LabelRef("stop"))
	const holeAndComma = '\n' | ','<<8
	MOVW(U16(holeAndComma), Mem{Base: s.skeleton})
	NEGQ(commas)
	ADCQ(U8(1), s.skeleton)

	MOVQ(s.at, more)
	SUBQ(s.text, more)
	MOVL(more.As32(), Mem{Base: s.out, Disp: numberStart})
	ADDQ(t.end, more)
	MOVL(more.As32(), Mem{Base: s.out, Disp: numberEnd})
	MOVL(t.flags.As32(), Mem{Base: s.out, Disp: numberFlags})
	ADDQ(U8(numberSize), s.out)
	ADDQ(next, s.at)
}

// mantissa reads [+-]d+[.d*] and stores its digits.
func (s *scanner) mantissa(t *token, separators reg.GPVirtual) {
	TZCNTQ(separators, t.end)
	CMPQ(t.end, U8(window))
	JAE(LabelRef("stop"))

	first, signed := GP64(), GP64()
	MOVBLZX(Mem{Base: s.at}, first.As32())
	SUBL(U8('+'), first.As32()) // 0 for a plus and 2 for a minus
	XORL(signed.As32(), signed.As32())
	TESTL(I32(^2), first.As32())
	SETEQ(signed.As8())
	MOVL(first.As32(), t.flags.As32())
	IMULL(signed.As32(), t.flags.As32())
	SHLL(U8(7), t.flags.As32()) // Negative
	XORQ(signed, t.others)

	wholeEnd, pointed := GP64(), first
	TZCNTQ(t.others, wholeEnd)
	CMPQ(wholeEnd, signed)
	JE(LabelRef("stop"))
	BLSRQ(t.others, t.places)
	XORL(pointed.As32(), pointed.As32())
	CMPB(Mem{Base: s.at, Index: wholeEnd, Scale: 1}, U8('.'))
	SETEQ(pointed.As8())
	CMOVQEQ(t.places, t.others)
	TZCNTQ(t.others, t.mantissaEnd)

	// The digits are gathered at the right of a register: those after the point
	// from where they are, and those before it from one byte to the left.
	count := signed
	NEGQ(count)
	ADDQ(t.mantissaEnd, count)
	SUBQ(pointed, count)
	MOVQ(t.mantissaEnd, t.places)
	SUBQ(wholeEnd, t.places)
	SUBQ(pointed, t.places)
	unmoved := wholeEnd
	MOVQ(count, unmoved)
	TESTL(pointed.As32(), pointed.As32())
	CMOVQNE(t.places, unmoved)
	digits, keep := YMM(), YMM()
	VMOVDQU(Mem{Base: s.at, Index: t.mantissaEnd, Scale: 1, Disp: -window - 1}, digits)
	VMOVDQU(Mem{Base: s.lastBytes, Index: unmoved, Scale: 1}, keep)
	VPBLENDVB(keep, Mem{Base: s.at, Index: t.mantissaEnd, Scale: 1, Disp: -window}, digits, digits)
	VPSUBB(s.zeros, digits, digits)
	VPAND(Mem{Base: s.lastBytes, Index: count, Scale: 1}, digits, digits)
	s.storeDigits(digits)
}

// storeDigits joins 32 digit values into four groups of eight, and those into
// one integer. It jumps to stop if that has more than 19 digits.
func (s *scanner) storeDigits(digits reg.VecVirtual) {
	VPMADDUBSW(s.byTen, digits, digits)
	VPMADDWD(s.byHundred, digits, digits)
	VPACKUSDW(digits, digits, digits)
	VPMADDWD(s.byTenThousands, digits, digits)
	value, low, group := GP64(), GP64(), GP64()
	VMOVQ(digits.AsX(), value)
	RORQ(U8(32), value)
	CMPQ(value, U32(1000))
	JAE(LabelRef("stop"))
	VEXTRACTI128(U8(1), digits, digits.AsX())
	VMOVQ(digits.AsX(), low)
	IMUL3Q(U32(1e8), value, value)
	MOVL(low.As32(), group.As32())
	ADDQ(group, value)
	IMUL3Q(U32(1e8), value, value)
	SHRQ(U8(32), low)
	ADDQ(low, value)
	MOVQ(value, Mem{Base: s.out, Disp: numberDigits})
}

// exponent reads nothing or [eEdD][+-]d{1,3} up to the token's end, and stores the power of ten.
func (s *scanner) exponent(t *token) {
	power, scratch := GP64(), GP64()
	XORL(power.As32(), power.As32())
	CMPQ(t.mantissaEnd, t.end)
	JNE(LabelRef("exponent"))
	LEAL(Mem{Base: t.flags, Disp: 1 << 16}, scratch.As32()) // Integer
	TESTQ(t.places, t.places)
	CMOVLEQ(scratch.As32(), t.flags.As32())
	JMP(LabelRef("power"))

	Label("exponent")
	MOVBLZX(Mem{Base: s.at, Index: t.mantissaEnd, Scale: 1}, scratch.As32())
	ORL(U8(0x21), scratch.As32()) // makes e of d, D and E
	CMPL(scratch.As32(), U8('e'))
	JNE(LabelRef("stop"))
	sign := GP64()
	MOVL(U32(','), sign.As32()) // between + and -, so the difference is 1 or -1
	MOVBLZX(Mem{Base: s.at, Index: t.mantissaEnd, Scale: 1, Disp: 1}, scratch.As32())
	SUBL(scratch.As32(), sign.As32())
	LEAL(Mem{Base: sign, Disp: 1}, scratch.As32())
	TESTL(I32(^2), scratch.As32())
	JNZ(LabelRef("stop"))
	BLSRQ(t.others, t.others)
	BLSRQ(t.others, t.others)
	TZCNTQ(t.others, scratch)
	CMPQ(scratch, t.end)
	JNE(LabelRef("stop"))
	SUBQ(t.mantissaEnd, scratch)
	SUBQ(U8(3), scratch) // one less than the number of digits
	CMPQ(scratch, U8(3))
	JAE(LabelRef("stop"))
	MOVL(Mem{Base: s.at, Index: t.end, Scale: 1, Disp: -4}, power.As32())
	ANDL(Mem{Base: s.lastBytes, Index: scratch, Scale: 1, Disp: window - 3}, power.As32())
	ANDL(U32(0x0f0f0f0f), power.As32())
	IMUL3L(U32(10<<8+1), power.As32(), power.As32())
	SHRL(U8(8), power.As32())
	ANDL(U32(0x00ff00ff), power.As32())
	IMUL3L(U32(100<<16+1), power.As32(), power.As32())
	SHRL(U8(16), power.As32())
	IMULL(sign.As32(), power.As32())

	Label("power")
	SUBL(t.places.As32(), power.As32())
	MOVL(power.As32(), Mem{Base: s.out, Disp: numberExp})
}
