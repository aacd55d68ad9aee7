// Package scratch holds bytes that may not fit in memory, in private temporary
// files that the system removes however the process ends.
package scratch

import (
	"fmt"
	"io"
	"os"
)

// inMemory is how much a Buffer holds before it writes to its file.
const inMemory = 8 << 20

// Buffer only grows. Once it has stopped, goroutines may read it together.
// One that is dropped without Close frees its file when it is collected.
type Buffer struct {
	file    *os.File
	written int64
	tail    []byte
}

// New makes an empty buffer, which has no file yet.
func New() *Buffer { return &Buffer{} }

// Append adds p at the end.
func (b *Buffer) Append(p []byte) (err error) {
	if b.tail = append(b.tail, p...); len(b.tail) < inMemory {
		return nil
	}
	if b.file == nil {
		b.file, err = File()
	}
	if err == nil {
		_, err = b.file.WriteAt(b.tail, b.written)
	}
	if err != nil {
		return fmt.Errorf("can't keep a temporary copy (%w); set TMPDIR to a folder with room for it", err)
	}
	b.written, b.tail = b.written+int64(len(b.tail)), b.tail[:0]
	return nil
}

// ReadAt fills p from offset.
func (b *Buffer) ReadAt(p []byte, offset int64) error {
	if offset < 0 || offset+int64(len(p)) > b.written+int64(len(b.tail)) {
		return io.ErrUnexpectedEOF
	}
	if n := min(int64(len(p)), b.written-offset); n > 0 {
		if _, err := b.file.ReadAt(p[:n], offset); err != nil {
			return fmt.Errorf("reading a temporary copy: %w", err)
		}
		p, offset = p[n:], offset+n
	}
	if len(p) > 0 {
		copy(p, b.tail[offset-b.written:])
	}
	return nil
}

// Close frees the file.
func (b *Buffer) Close() {
	if b.file != nil {
		_ = b.file.Close() // nothing in it is wanted
	}
}
