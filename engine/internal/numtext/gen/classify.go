package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A byte is in a group if both of its nibbles are, so two table look-ups and an
// AND classify 32 bytes. Each group is a product of high and low nibbles, and
// has one bit, from the top down. Separators need three groups.
var groups = []string{"0123456789", "+-", ".", "DEde", "\t\n\r", " ,", ";"}

// The offsets of the fields of numtext's masks, and its size.
const (
	digit = iota * 8
	separator
	sign
	point
	exponent
	masksSize
)

// classify writes the twin of numtext's classifyPortable.
func classify() {
	build.TEXT("classifyAVX2", build.NOSPLIT, "func(text []byte, chunks [][5]uint64)")
	text := build.Load(build.Param("text").Base(), build.GP64())
	out := build.Load(build.Param("chunks").Base(), build.GP64())
	left := build.Load(build.Param("chunks").Len(), build.GP64())

	var low, high [16]byte
	for i, group := range groups {
		for _, c := range []byte(group) {
			low[c&15] |= 0x80 >> i
			high[c>>4] |= 0x80 >> i
		}
	}
	lowTable, highTable, nibbleMask := table("low", low), table("high", high), repeated("nibble", 15)
	zero := build.YMM()
	build.VPXOR(lowTable, lowTable, zero)

	build.Label("chunk")
	build.SUBQ(operand.Imm(1), left)
	build.JS(operand.LabelRef("done"))
	for half := range 2 {
		store := func(topBits reg.VecVirtual, field int) {
			mask := build.GP32()
			build.VPMOVMSKB(topBits, mask)
			build.MOVL(mask, operand.Mem{Base: out, Disp: field + 4*half})
		}
		found, upper := build.YMM(), build.YMM()
		build.VMOVDQU(operand.Mem{Base: text, Disp: 32 * half}, found)
		build.VPSRLW(operand.Imm(4), found, upper)
		build.VPAND(nibbleMask, upper, upper)
		build.VPSHUFB(found, lowTable, found) // bytes beyond ASCII give 0
		build.VPSHUFB(upper, highTable, upper)
		build.VPAND(upper, found, found)
		for _, field := range []int{digit, sign, point, exponent} {
			store(found, field)
			build.VPADDB(found, found, found)
		}
		build.VPSRLW(operand.Imm(1), found, found) // keeps the comparison below positive
		build.VPCMPGTB(zero, found, found)
		store(found, separator)
	}
	build.ADDQ(operand.Imm(64), text)
	build.ADDQ(operand.Imm(masksSize), out)
	build.JMP(operand.LabelRef("chunk"))

	build.Label("done")
	build.VZEROUPPER()
	build.RET()
}
