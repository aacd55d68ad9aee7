package numtext

import (
	"encoding/binary"
	"slices"

	"golang.org/x/sys/cpu"
)

//go:generate go run ./gen -out kernels_amd64.s

// useKernels is a variable so that tests can compare the kernels with the portable code.
var useKernels = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

//go:noescape
func classifyAVX2(text []byte, chunks []masks)

// scanPlainAVX2 reads numbers from text[start] on, as long as they are short,
// fit [+-]d+[.d*][e(+|-)d{1,3}] and are parted by white space and at most one
// comma. It writes up to two bytes of skeleton for each, and reads up to
// len(padding) bytes on either side of the text.
//
//go:noescape
func scanPlainAVX2(text *byte, start int, numbers []Number, skeleton *byte) (end, count, written int)

// padding ends the last number, and then stops the kernel.
const padding = " xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"

func classify(text []byte, chunks []masks) {
	if !useKernels {
		classifyPortable(text, chunks)
		return
	}
	classifyAVX2(text[:len(chunks)*chunkSize], chunks)
}

// scanPlain scans a run of ordinary numbers as scanNumber would, and returns
// where it stopped, which may be at i.
func (l *Line) scanPlain(i int, comma bool) int {
	const batch = 32
	if !useKernels || comma {
		return i
	}
	if len(l.padded) == 0 {
		l.padded = pad(l.padded, l.Text)
	}
	numbers, skeleton := len(l.Numbers), len(l.Skeleton)
	l.Numbers = slices.Grow(l.Numbers, batch)[:numbers+batch]
	l.Skeleton = slices.Grow(l.Skeleton, 2*batch)[:skeleton+2*batch]
	end, count, written := scanPlainAVX2(&l.padded[len(padding)], i, l.Numbers[numbers:], &l.Skeleton[skeleton])
	l.Numbers, l.Skeleton = l.Numbers[:numbers+count], l.Skeleton[:skeleton+written]
	return end
}

var paddingBytes = [len(padding)]byte([]byte(padding))

// pad copies text into the empty dst, with the room around it that scanPlainAVX2 needs.
func pad(dst, text []byte) []byte {
	dst = slices.Grow(dst, len(text)+2*len(padding))[:len(text)+2*len(padding)]
	copy(dst[len(padding):], text)
	*(*[len(padding)]byte)(dst[len(padding)+len(text):]) = paddingBytes
	return dst
}

// Read returns some of the numbers from line[start] on that are short and spelled as printf does. Each is followed
// by the line's end or by a byte that parts has, and only such bytes lie between them. They last until the next call.
// There are none where the processor lacks the instructions.
func (r *Runs) Read(line []byte, start int, parts *[256]bool) []Number {
	if !useKernels || r.foreign {
		return nil
	}
	if len(r.padded) == 0 {
		r.padded = pad(r.padded, line)
	}
	var skeleton [2 * len(r.numbers)]byte
	padded := r.padded
	_, count, _ := scanPlainAVX2(&padded[len(padding)], start, r.numbers[:], &skeleton[0])
	run := r.numbers[:count]
	for i := range run {
		n := &run[i]
		for ; start < int(n.Start); start++ {
			if !parts[line[start]] {
				r.foreign = true
				return run[:i]
			}
		}
		// An exponent's letter is among the first four of the last five bytes. Of those that the kernel takes, only d and D are even.
		start = int(n.End)
		tail := padded[start+len(padding)-5:][:6]
		if w := binary.LittleEndian.Uint32(tail); w>>6&^w&0x01010101 != 0 || !parts[tail[5]] && start < len(line) {
			r.foreign = true
			return run[:i]
		}
		start++
	}
	return run
}

// subtractPlainAVX2 reads the lines a and b, which start with a number and end
// with a newline, as scanPlainAVX2 would. Its count is 0 unless it gets to the end of both.
//
//go:noescape
func subtractPlainAVX2(a, b []byte, gaps []Gap, skeleton *byte) (count, written int)

// margin is how much text must lie on each side of the lines given to [Subtraction.Plain].
const margin = len(padding)

// Plain subtracts a line of a and one of b, each with its newline, in one pass, at a
// fraction of the cost of scanning each. It reports false unless they hold
// plain numbers only, in pairs of one sign and of like size, and have margin
// around them. It always does where the processor lacks the instructions.
func (s *Subtraction) Plain(a, b []byte, start, end [2]int) bool {
	lineA, lineB := innerLine(a, start[0], end[0]), innerLine(b, start[1], end[1])
	if lineA == nil || lineB == nil || !useKernels {
		return false
	}
	count, written := subtractPlainAVX2(lineA, lineB, s.gaps[:], &s.skeleton[0])
	s.Gaps, s.Skeleton = s.gaps[:count], s.skeleton[:written]
	return count > 0
}

// innerLine is text[start:end] without its indentation, or nil if it lacks the margins.
func innerLine(text []byte, start, end int) []byte {
	if start < margin || end+margin > len(text) {
		return nil
	}
	for start < end && text[start] == ' ' {
		start++
	}
	return text[start:end]
}
