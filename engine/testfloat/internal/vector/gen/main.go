// Command gen writes the AVX2 twin of vector's decodePortable.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The offsets of the fields of vector's column.
const (
	gatherAt    = 0
	fillAt      = 16
	forbiddenAt = 32
	endAt       = 48
	endMaskAt   = 52
	digitsAt    = 56
)

func main() {
	build.TEXT("decodeAVX2", build.NOSPLIT, "func(c, text *byte, stride, count int, words *byte, size int) bool")
	column, text, stride, count, words, size := param("c"), param("text"), param("stride"), param("count"), param("words"), param("size")
	field := func(offset int) operand.Mem { return operand.Mem{Base: column, Disp: offset} }
	gather, fill, weights, toNibbles := bothHalves(field(gatherAt)), bothHalves(field(fillAt)), repeated(0x1001), nibbler()
	seen, after := build.YMM(), build.GP64()
	build.VPXOR(gather, gather, seen)
	build.MOVQ(field(digitsAt), after)
	build.ADDQ(text, after)
	end, wrong := build.GP32(), build.GP32()
	build.MOVL(field(endAt), end)
	build.XORL(wrong, wrong)

	// Each half of a register takes one line.
	build.Label("pair")
	x := build.YMM()
	build.VMOVDQU(operand.Mem{Base: text}, x.AsX())
	build.VINSERTI128(operand.Imm(1), operand.Mem{Base: text, Index: stride, Scale: 1}, x, x)
	build.VPSHUFB(gather, x, x)
	build.VPOR(fill, x, x)
	toNibbles(x)
	build.VPOR(x, seen, seen)
	build.VPMADDUBSW(weights, x, x)
	build.VPACKUSWB(x, x, x)
	build.VMOVQ(x.AsX(), operand.Mem{Base: words})
	build.VEXTRACTI128(operand.Imm(1), x, x.AsX())
	build.VMOVQ(x.AsX(), operand.Mem{Base: words, Index: size, Scale: 1})
	for _, at := range []operand.Mem{{Base: after}, {Base: after, Index: stride, Scale: 1}} {
		found := build.GP32()
		build.MOVWLZX(at, found)
		build.XORL(end, found)
		build.ORL(found, wrong)
	}
	build.LEAQ(operand.Mem{Base: text, Index: stride, Scale: 2}, text)
	build.LEAQ(operand.Mem{Base: after, Index: stride, Scale: 2}, after)
	build.LEAQ(operand.Mem{Base: words, Index: size, Scale: 2}, words)
	build.SUBQ(operand.Imm(2), count)
	build.JG(operand.LabelRef("pair"))

	digitsRight, endsRight := build.GP8(), build.GP8()
	build.VPTEST(bothHalves(field(forbiddenAt)), seen)
	build.SETEQ(digitsRight)
	build.TESTL(wrong, field(endMaskAt))
	build.SETEQ(endsRight)
	build.ANDB(endsRight, digitsRight)
	build.Store(digitsRight, build.ReturnIndex(0))
	build.VZEROUPPER()
	build.RET()
	build.Generate()
}

// nibbler loads constants, and returns what turns each byte of a register into
// its value as a digit, or into something above 15.
func nibbler() func(x reg.VecVirtual) {
	each := func(b uint32) reg.VecVirtual { return repeated(b<<8 | b) }
	nineToTop, six, sixteen, upper, letterA, ten := each(0xff-'9'), each(6), each(16), each(0xdf), each('A'), each(10)
	return func(x reg.VecVirtual) {
		// Bytes above '9' wrap to the bottom, where the saturation keeps them from coming out as 10 to 15.
		digit := build.YMM()
		build.VPADDB(nineToTop, x, digit)
		build.VPSUBUSB(six, digit, digit)
		build.VPADDB(sixteen, digit, digit)
		build.VPAND(upper, x, x)
		build.VPSUBB(letterA, x, x)
		build.VPADDUSB(ten, x, x)
		build.VPMINUB(digit, x, x)
	}
}

func param(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

func bothHalves(from operand.Mem) reg.VecVirtual {
	register := build.YMM()
	build.VBROADCASTI128(from, register)
	return register
}

// repeated fills a register with a 16-bit pattern.
func repeated(pattern uint32) reg.VecVirtual {
	scalar, register := build.GP32(), build.YMM()
	build.MOVL(operand.U32(pattern), scalar)
	build.VMOVD(scalar, register.AsX())
	build.VPBROADCASTW(register.AsX(), register)
	return register
}
