package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive // so that it reads as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // likewise
	"github.com/mmcloughlin/avo/reg"
)

// The offsets of the fields of numtext's Gap, and its size.
const (
	gapAbsAndRel = 0
	gapSize      = 16
	gapInteger   = 24
	gapBytes     = 32
)

// subtractor holds the state of subtractPlain. What it needs seldom is on the stack.
type subtractor struct {
	*reader
	a, b, out, skeleton reg.Register
	endA, endB, outEnd  Mem
	// These hold a's number while b's is read.
	digitsA, powerA, flagsA, commasA Mem
}

func subtractPlain() {
	TEXT("subtractPlainAVX2", NOSPLIT, "func(a, b []byte, gaps [][4]uint64, skeleton *byte) (count, written int)")
	var s subtractor
	for _, local := range []*Mem{&s.endA, &s.endB, &s.outEnd, &s.digitsA, &s.powerA, &s.flagsA, &s.commasA} {
		*local = AllocLocal(8)
	}
	bounds := func(name string, size uint8, end Mem) reg.Register {
		first, length := Load(Param(name).Base(), GP64()), Load(Param(name).Len(), GP64())
		IMUL3Q(U8(size), length, length)
		ADDQ(first, length)
		MOVQ(length, end)
		return first
	}
	s.a, s.b, s.out = bounds("a", 1, s.endA), bounds("b", 1, s.endB), bounds("gaps", gapBytes, s.outEnd)
	s.skeleton, s.reader = Load(Param("skeleton"), GP64()), newReader()

	Label("pair")
	CMPQ(s.out, s.outEnd)
	JAE(LabelRef("stop"))
	s.pair()
	CMPQ(s.b, s.endB)
	JAE(LabelRef("endOfB"))
	CMPQ(s.a, s.endA)
	JB(LabelRef("pair"))
	JMP(LabelRef("stop"))
	Label("endOfB")
	CMPQ(s.a, s.endA)
	JAE(LabelRef("done"))

	Label("stop")
	Load(Param("gaps").Base(), s.out)
	Label("done")
	VZEROUPPER()
	SUBQ(Load(Param("gaps").Base(), GP64()), s.out)
	SHRQ(U8(5), s.out)
	Store(s.out, Return("count"))
	SUBQ(Load(Param("skeleton"), GP64()), s.skeleton)
	Store(s.skeleton, Return("written"))
	RET()
}

// readWithin reads a number whose line ends at end.
func (s *subtractor) readWithin(at reg.Register, end Mem, name string) *token {
	t, left := s.read(at, name), GP64()
	MOVQ(end, left)
	SUBQ(at, left)
	CMPQ(left, t.nextOne)
	CMOVQLT(left, t.nextOne)
	return t
}

func (s *subtractor) pair() {
	t := s.readWithin(s.a, s.endA, "a")
	x, commas := s.digits(t, s.a), t.commas()
	MOVQ(commas, s.commasA)
	addToSkeleton(s.skeleton, commas)
	ADDQ(t.nextOne, s.a)

	// Usually b has the same bytes up to the next number, but for digits of the
	// mantissa. Then all that is known of a's layout holds for b.
	textB, same := YMM(), YMM()
	VMOVDQU(Mem{Base: s.b}, textB)
	bothDigits := s.digitsIn(textB)
	VPAND(t.isDigit, bothDigits, bothDigits)
	VPCMPEQB(t.text, textB, same)
	alike, excused := maskOf(same), maskOf(bothDigits)
	BZHIQ(t.mantissaEnd, excused, excused)
	ORQ(excused, alike)
	INCQ(alike)
	TZCNTQ(alike, alike)
	CMPQ(alike, t.nextOne)
	JB(LabelRef("unlike"))
	// If b has more separators here than a, the next number will fail to read.
	y := GP64()
	MOVQ(s.digits(t, s.b), y)
	ADDQ(t.nextOne, s.b)
	JMP(LabelRef("subtract"))

	Label("unlike")
	MOVQ(x, s.digitsA)
	MOVQ(t.power, s.powerA)
	MOVQ(t.flags, s.flagsA)
	s.readUnlike(x, y, t.power, t.flags)

	Label("subtract")
	s.storeGap(x, y, t.power, t.flags)
}

// readUnlike reads b's number in full, and brings both to the lower power of ten.
func (s *subtractor) readUnlike(x, y, power, flags reg.GPVirtual) {
	t := s.readWithin(s.b, s.endB, "b")
	MOVQ(s.digits(t, s.b), y)
	commas, hadComma := t.commas(), GP64()
	NEGQ(commas)
	SBBQ(commas, commas)
	MOVQ(s.commasA, hadComma)
	NEGQ(hadComma)
	ADCQ(U8(0), commas)
	JNZ(LabelRef("stop"))
	ADDQ(t.nextOne, s.b)

	MOVQ(s.flagsA, flags)
	ORQ(t.flags, flags)
	XORQ(s.flagsA, t.flags)
	TESTL(U32(negativeFlag), t.flags.As32())
	JNZ(LabelRef("stop"))

	MOVQ(s.digitsA, x)
	MOVQ(s.powerA, power)
	CMPQ(t.power, power)
	CMOVQLT(t.power, power)
	powers, shift := GP64(), GP64()
	LEAQ(NewDataAddr(Symbol{Name: "·PowersOfTen"}, 0), powers)
	for _, side := range []struct {
		digits reg.GPVirtual
		power  Op
	}{{x, s.powerA}, {y, t.power}} {
		const mostShift = 18
		MOVQ(side.power, shift)
		SUBQ(power, shift)
		CMPQ(shift, U8(mostShift))
		JA(LabelRef("stop"))
		TESTQ(side.digits, side.digits)
		JLE(LabelRef("stop")) // zero, whose power of ten means nothing, or too large
		IMULQ(Mem{Base: powers, Index: shift, Scale: 8}, side.digits)
		JO(LabelRef("stop"))
	}
}

// storeGap does what numtext's GapBetween does.
func (s *subtractor) storeGap(x, y, power, flags reg.GPVirtual) {
	const divisorCount = 256
	NEGQ(power)
	CMPQ(power, U32(divisorCount))
	JAE(LabelRef("stop"))
	larger, divisors := GP64(), GP64()
	MOVQ(x, larger)
	CMPQ(x, y)
	CMOVQCS(y, larger)
	CMOVQCC(y, x)
	TESTQ(larger, larger)
	JS(LabelRef("stop"))
	SUBQ(larger, x)
	NEGQ(x)

	apart, size, by := XMM(), XMM(), XMM()
	VCVTSI2SDQ(x, s.zeros.AsX(), apart)
	VCVTSI2SDQ(larger, s.zeros.AsX(), size)
	LEAQ(NewDataAddr(Symbol{Name: "·divisors"}, 0), divisors)
	VMOVSD(Mem{Base: divisors, Index: power, Scale: 8}, by)
	VUNPCKLPD(size, by, by)
	VMOVDDUP(apart, apart)
	VDIVPD(by, apart, apart)
	VDIVSD(by, size, size)
	VMOVUPD(apart, Mem{Base: s.out, Disp: gapAbsAndRel})
	VMOVSD(size, Mem{Base: s.out, Disp: gapSize})
	SHRL(U8(16), flags.As32())
	MOVB(flags.As8(), Mem{Base: s.out, Disp: gapInteger})
	ADDQ(U8(gapBytes), s.out)
}
