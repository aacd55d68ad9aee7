//go:build !amd64

package numtext

var useKernels = false

func classify(text []byte, chunks []masks) { classifyPortable(text, chunks) }

func (l *Line) scanPlain(i int, _ bool) int { return i }

// Plain subtracts two lines where there is a kernel for it, and here there is none.
func (s *Subtraction) Plain(_, _ []byte, _, _ [2]int) bool { return false }

// Read reads a run of numbers where there is a kernel for it, and here there is none.
func (r *Runs) Read(_ []byte, _ int, _ *[256]bool) []Number { return nil }
