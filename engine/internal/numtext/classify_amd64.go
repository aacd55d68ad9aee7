package numtext

import "golang.org/x/sys/cpu"

//go:noescape
func classifyAVX2(text []byte, chunks []masks)

func classify(text []byte, chunks []masks) {
	if !cpu.X86.HasAVX2 {
		classifyPortable(text, chunks)
		return
	}
	classifyAVX2(text[:len(chunks)*chunkSize], chunks)
}
