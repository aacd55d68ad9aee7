package lines

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
)

// MaxLength is the longest line that is read.
const MaxLength = 32 << 20

// Position is a place between two lines: the bytes and the lines before it.
type Position struct {
	Offset, Line int64
}

// Feed is a stream of lines that can be looked ahead in, and put back.
type Feed struct {
	name   string
	reader io.Reader
	// buffer[start:] has been read but not taken.
	buffer   []byte
	start    int
	ended    bool
	position Position
}

// NewFeed reads from reader, which errors call name.
func NewFeed(name string, reader io.Reader) *Feed { return &Feed{name: name, reader: reader} }

// Position is the place of the next byte to be taken.
func (f *Feed) Position() Position { return f.position }

// Ahead is what has been read but not taken. It is valid until the feed is next used.
func (f *Feed) Ahead() []byte { return f.buffer[f.start:] }

// LineAt returns the line that starts at Ahead()[offset], reading as needed.
// It is empty at the end of the stream.
func (f *Feed) LineAt(offset int) ([]byte, error) {
	for searched := offset; ; {
		ahead := f.Ahead()
		end := len(ahead)
		i := bytes.IndexByte(ahead[searched:], '\n')
		if i >= 0 {
			end = searched + i + 1
		}
		if end-offset > MaxLength {
			return nil, f.tooLong(offset)
		}
		if i >= 0 || f.ended {
			return ahead[offset:end], nil
		}
		searched = end
		if err := f.readMore(); err != nil {
			return nil, err
		}
	}
}

func (f *Feed) tooLong(offset int) error {
	line := f.position.Line + int64(Count(f.Ahead()[:offset])) + 1
	if bytes.IndexByte(f.Ahead()[offset:], 0) >= 0 {
		return BinaryError(f.name, line)
	}
	return fmt.Errorf("%s: line %d is longer than the limit of %d MiB; break it into lines", f.name, line, MaxLength>>20)
}

// BinaryError reports a NUL byte in a line of the named input.
func BinaryError(name string, line int64) error {
	return NotTextError(fmt.Sprintf("%s: line %d holds a NUL byte, so the file is binary or damaged; only text can be compared", name, line))
}

// NotTextError refuses an input that was read without fault, but is not text.
type NotTextError string

func (e NotTextError) Error() string { return string(e) }

func (f *Feed) readMore() error {
	const smallest, largest = 8 << 10, 64 << 10
	step := min(largest, max(smallest, len(f.buffer)))
	// Moving costs no more than was taken since the last move, so time stays linear.
	if cap(f.buffer)-len(f.buffer) < step && f.start >= len(f.buffer)/4 {
		f.buffer, f.start = f.buffer[:copy(f.buffer, f.Ahead())], 0
	}
	// Past this size, growing by append's quarters would leave too much garbage.
	const large = 1 << 20
	if cap(f.buffer)-len(f.buffer) < step && len(f.buffer) > large {
		f.buffer = append(make([]byte, 0, max(11*large, 2*len(f.buffer))), f.buffer...)
	}
	f.buffer = slices.Grow(f.buffer, step)
	n, err := f.read(f.buffer[len(f.buffer):][:step])
	f.buffer = f.buffer[:len(f.buffer)+n]
	return err
}

// read fills p unless the stream ends first. Only io.EOF itself is an end:
// io.ReadFull would pass a truncated archive off as one.
func (f *Feed) read(p []byte) (int, error) {
	filled := 0
	for filled < len(p) && !f.ended {
		n, err := f.reader.Read(p[filled:])
		filled += n
		if f.ended = errors.Is(err, io.EOF); err != nil && !f.ended {
			return filled, err
		}
	}
	return filled, nil
}

// Take appends the next length bytes, which hold count lines and have been
// looked at, to dst and moves past them.
func (f *Feed) Take(dst []byte, length, count int) []byte {
	dst = append(dst, f.Ahead()[:length]...)
	f.start += length
	f.position.Offset += int64(length)
	f.position.Line += int64(count)
	return dst
}

// Borrow fills dst with the next bytes, reading straight into it, and returns
// the filled part. Hand it to [Feed.Settle] before any other use of the feed.
func (f *Feed) Borrow(dst []byte) ([]byte, error) {
	copied := copy(dst, f.Ahead())
	f.start += copied
	n, err := f.read(dst[copied:])
	return dst[:copied+n], err
}

// Settle takes the first length bytes of borrowed, which hold count lines, and puts the rest back.
func (f *Feed) Settle(borrowed []byte, length, count int) {
	f.PutBack(borrowed[length:], Position{f.position.Offset + int64(length), f.position.Line + int64(count)})
}

// PutBack undoes the taking of text, the latest bytes taken, which started at position.
func (f *Feed) PutBack(text []byte, position Position) {
	f.position = position
	if len(text) > f.start {
		f.buffer, f.start = slices.Replace(f.buffer, 0, f.start, text...), 0
		return
	}
	f.start -= len(text)
	copy(f.buffer[f.start:], text)
}
