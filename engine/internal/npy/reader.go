package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/bits"
	"slices"

	"github.com/ulpscope/ulpscope/engine/ieee"
)

var errCutOff = errors.New("the array is cut off; copy or save it again")

// sourceError marks an error of the underlying reader, which has named its input already.
type sourceError struct{ error }

// Reader reads an array's elements in the order in which they are stored.
type Reader struct {
	Header
	name   string
	source io.Reader
	left   int64
	buffer []byte
}

// NewReader reads the header from source, which errors call name.
func NewReader(name string, source io.Reader) (*Reader, error) {
	r := &Reader{name: name, source: source}
	var err error
	if r.Header, err = readHeader(source); err != nil {
		return nil, r.explain(err)
	}
	r.left = r.Len()
	return r, nil
}

// NewRawReader reads elements that no header comes before.
func NewRawReader(name string, h Header, source io.Reader) *Reader {
	return &Reader{Header: h, name: name, source: source, left: h.Len()}
}

// Fill reads the next elements into p, which must hold a whole number of them, and no more than are left.
func (r *Reader) Fill(p []byte) error {
	if err := fill(r.source, p); err != nil {
		return r.explain(err)
	}
	r.left -= int64(len(p) / r.Type.Size)
	return nil
}

// Next returns the bytes of up to n further elements, valid until the next call. After
// the last it returns io.EOF, unless more follows the array, which would go unread.
func (r *Reader) Next(n int) ([]byte, error) {
	if r.left == 0 {
		switch err := fill(r.source, make([]byte, 1)); {
		case errors.Is(err, errCutOff):
			return nil, io.EOF
		case err != nil:
			return nil, r.explain(err)
		}
		return nil, r.explain(errors.New("more data follows the array; save one array to a file"))
	}
	count := min(int64(n), r.left)
	size := int(count) * r.Type.Size
	r.buffer = slices.Grow(r.buffer[:0], size)[:size]
	if err := r.Fill(r.buffer); err != nil {
		return nil, err
	}
	return r.buffer, nil
}

func (r *Reader) explain(err error) error {
	if source, ok := errors.AsType[sourceError](err); ok {
		return source.error
	}
	return fmt.Errorf("%s: %w", r.name, err)
}

func fill(r io.Reader, p []byte) error {
	_, err := io.ReadFull(r, p)
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errCutOff
	case err != nil:
		return sourceError{err}
	}
	return nil
}

// Parts is how many numbers make an element: 2 if it is complex, or else 1.
func (t Type) Parts() int {
	if t.Kind == Complex {
		return 2
	}
	return 1
}

// Format is that of t's numbers, if they are floating-point.
func (t Type) Format() (format ieee.Format, ok bool) {
	switch size := t.Size / t.Parts(); {
	case t.Kind == Brain:
		return ieee.BF16, true
	case t.Kind != Float && t.Kind != Complex:
		return ieee.F64, false
	case size == 2:
		return ieee.F16, true
	case size == 4:
		return ieee.F32, true
	}
	return ieee.F64, true
}

// Bits is the stored number that raw starts with, zero-extended. A complex element holds two.
func (t Type) Bits(raw []byte) uint64 {
	size := t.Size / t.Parts()
	var x uint64
	switch size {
	case 1:
		x = uint64(raw[0])
	case 2:
		x = uint64(binary.LittleEndian.Uint16(raw))
	case 4:
		x = uint64(binary.LittleEndian.Uint32(raw))
	default:
		x = binary.LittleEndian.Uint64(raw)
	}
	if t.BigEndian {
		return bits.ReverseBytes64(x) >> (64 - 8*size)
	}
	return x
}

// AppendFloats appends the numbers in raw, the real part first. Integers beyond 2^53 are rounded.
func (t Type) AppendFloats(dst []float64, raw []byte) []float64 {
	size := t.Size / t.Parts()
	format, floating := t.Format()
	if floating && size >= 4 {
		start := len(dst)
		dst = slices.Grow(dst, len(raw)/size)[:start+len(raw)/size]
		t.decodeWide(dst[start:], raw)
		return dst
	}
	for ; len(raw) >= size; raw = raw[size:] {
		switch x := t.Bits(raw); {
		case floating:
			dst = append(dst, ieee.Value{Format: format, Bits: x}.Float64())
		case t.Kind == Bool:
			dst = append(dst, float64(min(x, 1)))
		case t.Kind == Int:
			dst = append(dst, float64(int64(x<<(64-8*size))>>(64-8*size)))
		default:
			dst = append(dst, float64(x))
		}
	}
	return dst
}

// decodeWide has a tight loop for each layout of float32 and float64, which are most of what is read.
func (t Type) decodeWide(dst []float64, raw []byte) {
	switch single := t.Size/t.Parts() == 4; {
	case single && t.BigEndian:
		for i := range dst {
			dst[i] = float64(math.Float32frombits(binary.BigEndian.Uint32(raw[4*i : 4*i+4])))
		}
	case single:
		for i := range dst {
			dst[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i : 4*i+4])))
		}
	case t.BigEndian:
		for i := range dst {
			dst[i] = math.Float64frombits(binary.BigEndian.Uint64(raw[8*i : 8*i+8]))
		}
	default:
		for i := range dst {
			dst[i] = math.Float64frombits(binary.LittleEndian.Uint64(raw[8*i : 8*i+8]))
		}
	}
}
