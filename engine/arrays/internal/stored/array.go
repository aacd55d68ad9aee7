// Package stored opens the arrays in .npy, .npz and raw inputs, and reads their
// elements as bytes: as a stream where that will do, and otherwise at random.
package stored

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/ulpscope/ulpscope/engine/internal/npy"
	"github.com/ulpscope/ulpscope/engine/internal/scratch"
)

// Array is one array, opened at its first element.
type Array struct {
	npy.Header
	// name says which input, and which member of it, in errors.
	name string
	// One of these holds the elements.
	stream *npy.Reader
	random io.ReaderAt
	// inPlace reads a stream's elements at random, if they lie plain in a file.
	inPlace io.ReaderAt
	release func()
}

// IsRandom reports whether [Array.Read] may be called in any order, and from several goroutines.
func (a *Array) IsRandom() bool { return a.random != nil }

// Read fills p with the elements from position on.
func (a *Array) Read(p []byte, position int64) error {
	if a.random == nil {
		return a.stream.Fill(p)
	}
	n, err := a.random.ReadAt(p, position*int64(a.Type.Size))
	switch {
	case n == len(p):
		return nil
	case errors.Is(err, io.EOF):
		return cutOff(a.name)
	}
	return err
}

// Finish reads what is left of a stream, since only its end shows that it is whole.
func (a *Array) Finish(ctx context.Context) error {
	return a.drain(ctx, func([]byte) error { return nil })
}

func (a *Array) drain(ctx context.Context, take func([]byte) error) error {
	for a.stream != nil {
		raw, err := a.stream.Next(1 << 15)
		if errors.Is(err, io.EOF) {
			a.stream = nil
		} else if err != nil {
			return err
		} else if err := errors.Join(take(raw), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// MakeRandom copies a stream that has not been read to a temporary file, unless it can be read in place.
func (a *Array) MakeRandom(ctx context.Context) error {
	if a.random != nil {
		return nil
	}
	if a.random = a.inPlace; a.random != nil {
		return a.Finish(ctx) // for the checksum
	}
	copied := &spool{Buffer: scratch.New()}
	a.random, a.release = copied, copied.Close
	return a.drain(ctx, copied.append)
}

// Close frees any temporary file.
func (a *Array) Close() {
	if a.release != nil {
		a.release()
	}
}

// ByColumns reports an array whose elements are not in C order.
func (a *Array) ByColumns() bool {
	long := 0
	for _, length := range a.Shape {
		if length > 1 {
			long++
		}
	}
	return a.Fortran && long > 1 && a.Len() > 0
}

// openNPY reads a .npy header from content. Whole holds the same bytes, or is nil.
func openNPY(name string, content io.Reader, whole *io.SectionReader) (*Array, error) {
	counted := &counter{Reader: content}
	reader, err := npy.NewReader(name, counted)
	if err != nil {
		return nil, err
	}
	a := &Array{Header: reader.Header, name: name, stream: reader}
	if whole == nil {
		return a, nil
	}
	start, size := counted.count, a.Len()*int64(a.Type.Size)
	switch spare := whole.Size() - start - size; {
	case spare < 0:
		return nil, fmt.Errorf("%s: the array is cut off, after %d of its %d bytes; copy or save it again", name, size+spare, size)
	case spare > 0:
		return nil, fmt.Errorf("%s: more data follows the array; save one array to a file", name)
	}
	a.inPlace = io.NewSectionReader(whole, start, size)
	return a, nil
}

func cutOff(name string) error {
	return fmt.Errorf("%s: the array is cut off; copy or save it again", name)
}

type counter struct {
	io.Reader
	count int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count += int64(n)
	return n, err
}

// spool is a scratch buffer that can stand in for a file.
type spool struct {
	*scratch.Buffer
	size int64
}

func (s *spool) append(p []byte) error {
	s.size += int64(len(p))
	return s.Append(p)
}

func (s *spool) Write(p []byte) (int, error) { return len(p), s.append(p) }

func (s *spool) ReadAt(p []byte, offset int64) (int, error) {
	if offset < 0 || offset >= s.size {
		return 0, io.EOF
	}
	n := int(min(int64(len(p)), s.size-offset))
	if err := s.Buffer.ReadAt(p[:n], offset); err != nil {
		return 0, err
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}
