package vector

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

//go:generate go run ./gen -out kernel_amd64.s

// useKernel is a variable so that tests can compare the kernel with the portable code.
var useKernel = cpu.X86.HasAVX2

// decodeAVX2 decodes a column of an even number of lines into every size-th byte from words.
//
//go:noescape
func decodeAVX2(c *column, text *byte, stride, count int, words unsafe.Pointer, size int) bool

func (c *column) decode(text []byte, stride int, vectors []Vector) bool {
	if !useKernel {
		return c.decodePortable(text, stride, vectors)
	}
	_ = text[c.offset+(len(vectors)-1)*stride+overread-1]
	// The word of the flags runs on into the padding that ends a Vector.
	words := unsafe.Add(unsafe.Pointer(&vectors[0]), 8*c.word)
	return decodeAVX2(c, &text[c.offset], stride, len(vectors), words, int(unsafe.Sizeof(vectors[0])))
}
