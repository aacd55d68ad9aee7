// Command gen writes numtext's AVX2 kernels.
package main

import (
	"encoding/binary"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	classify()
	scanPlain()
	subtractPlain()
	build.Generate()
}

var constants = map[string]operand.Mem{}

// constant puts bytes, a multiple of eight, in read-only memory, once.
func constant(name string, bytes []byte) operand.Mem {
	if data, done := constants[name]; done {
		return data
	}
	data := build.GLOBL(name, build.RODATA|build.NOPTR)
	for i := 0; i < len(bytes); i += 8 {
		build.DATA(i, operand.U64(binary.LittleEndian.Uint64(bytes[i:])))
	}
	constants[name] = data
	return data
}

// table loads sixteen bytes into both halves of a register.
func table(name string, bytes [16]byte) reg.VecVirtual {
	register := build.YMM()
	build.VBROADCASTI128(constant(name, bytes[:]), register)
	return register
}

// repeated fills a register with a pattern.
func repeated(name string, pattern ...byte) reg.VecVirtual {
	var bytes [16]byte
	for i := range bytes {
		bytes[i] = pattern[i%len(pattern)]
	}
	return table(name, bytes)
}
