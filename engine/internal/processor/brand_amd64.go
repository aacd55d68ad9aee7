package processor

import (
	"encoding/binary"
	"strings"
)

func cpuid(leaf uint32) (a, b, c, d uint32)

func brand() string {
	const extended, first, last = 0x80000000, 0x80000002, 0x80000004
	if highest, _, _, _ := cpuid(extended); highest < last {
		return ""
	}
	var name []byte
	for leaf := uint32(first); leaf <= last; leaf++ {
		a, b, c, d := cpuid(leaf)
		for _, word := range []uint32{a, b, c, d} {
			name = binary.LittleEndian.AppendUint32(name, word)
		}
	}
	text, _, _ := strings.Cut(string(name), "\x00")
	return strings.Join(strings.Fields(text), " ")
}
