//go:build !amd64

package numtext

func classify(text []byte, chunks []masks) { classifyPortable(text, chunks) }
