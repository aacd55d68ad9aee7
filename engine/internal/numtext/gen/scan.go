package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive // so that it reads as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // likewise
)

// The offsets of the fields of numtext's Number, and its size.
const (
	numberDigits = 0
	numberStart  = 8
	numberEnd    = 12
	numberExp    = 16
	numberFlags  = 20
	numberSize   = 24
)

func scanPlain() {
	TEXT("scanPlainAVX2", NOSPLIT, "func(text *byte, start int, numbers [][3]uint64, skeleton *byte) (end, count, written int)")
	text, outEnd := AllocLocal(8), AllocLocal(8)
	at := Load(Param("text"), GP64())
	MOVQ(at, text)
	ADDQ(Load(Param("start"), GP64()), at)
	out, skeleton := Load(Param("numbers").Base(), GP64()), Load(Param("skeleton"), GP64())
	size := Load(Param("numbers").Len(), GP64())
	IMUL3Q(U8(numberSize), size, size)
	ADDQ(out, size)
	MOVQ(size, outEnd)
	r := newReader()

	Label("number")
	t := r.read(at, "number")
	MOVQ(r.digits(t, at), Mem{Base: out, Disp: numberDigits})
	addToSkeleton(skeleton, t.commas())
	offset := GP64()
	MOVQ(at, offset)
	SUBQ(text, offset)
	MOVL(offset.As32(), Mem{Base: out, Disp: numberStart})
	ADDQ(t.end, offset)
	MOVL(offset.As32(), Mem{Base: out, Disp: numberEnd})
	MOVL(t.power.As32(), Mem{Base: out, Disp: numberExp})
	MOVL(t.flags.As32(), Mem{Base: out, Disp: numberFlags})
	ADDQ(t.nextOne, at)
	ADDQ(U8(numberSize), out)
	CMPQ(out, outEnd)
	JB(LabelRef("number"))

	Label("stop")
	VZEROUPPER()
	SUBQ(text, at)
	Store(at, Return("end"))
	SUBQ(Load(Param("numbers").Base(), GP64()), out)
	const oneOverSize = 1<<20/numberSize + 1
	IMUL3Q(U32(oneOverSize), out, out)
	SHRQ(U8(20), out)
	Store(out, Return("count"))
	SUBQ(Load(Param("skeleton"), GP64()), skeleton)
	Store(skeleton, Return("written"))
	RET()
}
