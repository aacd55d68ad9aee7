// Package printout compares what runs of one program print. It learns from
// a few plain runs what varies by itself, and reports only the rest.
package printout

import (
	"bytes"
	"fmt"
	"hash/crc32"
)

// What a Capture keeps. A run that hangs may print without end.
const (
	headLines = 50000
	headBytes = 4 << 20
	tailLines = 200
	lineBytes = 64 << 10
)

// Capture keeps the start and the end of a stream, and a checksum of the middle.
type Capture struct {
	head, tail []string
	size       int
	line       []byte
	// The middle.
	skipped   int
	checksum  uint32
	nonFinite bool
}

func (c *Capture) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		n := min(len(rest), lineBytes-len(c.line))
		end := bytes.IndexByte(rest[:n], '\n')
		if end >= 0 {
			n = end + 1
		}
		c.line, rest = append(c.line, rest[:n]...), rest[n:]
		if end >= 0 || len(c.line) == lineBytes {
			c.endLine()
		}
	}
	return len(p), nil
}

func (c *Capture) endLine() {
	line := string(bytes.TrimRight(c.line, "\r\n"))
	c.line = c.line[:0]
	if len(c.head) < headLines && c.size < headBytes {
		c.head, c.size = append(c.head, line), c.size+len(line)
		return
	}
	if c.tail = append(c.tail, line); len(c.tail) > tailLines {
		old := []byte(c.tail[0])
		c.tail, c.skipped, c.checksum = c.tail[1:], c.skipped+1, crc32.Update(c.checksum, crc32.IEEETable, old)
		c.nonFinite = c.nonFinite || bytes.Contains(old, []byte("NaN")) || bytes.Contains(old, []byte("+Inf")) || bytes.Contains(old, []byte("-Inf"))
	}
}

// Lines ends the capture. One line stands for the middle.
func (c *Capture) Lines() []string {
	if len(c.line) > 0 {
		c.endLine()
	}
	lines := c.head
	if c.skipped > 0 {
		middle := fmt.Sprintf("(%d further lines with checksum %d)", c.skipped, c.checksum)
		if c.nonFinite {
			middle += " NaN"
		}
		lines = append(lines, middle)
	}
	return append(lines, c.tail...)
}
