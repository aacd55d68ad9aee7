//go:build !amd64

package numtext

var useKernels = false

func classify(text []byte, chunks []masks) { classifyPortable(text, chunks) }

func (l *Line) scanPlain(i int, _ bool) int { return i }
