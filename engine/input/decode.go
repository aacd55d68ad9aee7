package input

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/npy"
)

const (
	// headSize is how much of an input decides its encoding, and whether it is text at all.
	headSize = 4 << 10
	// lineEndWindow is how far to look for an LF before taking CR as the line end.
	lineEndWindow = 64 << 10

	utf8BOM = "\xef\xbb\xbf"
)

// layout says how an input's text relates to its stored bytes.
type layout struct {
	converted bool  // if not, the text is the stored bytes
	skipped   int64 // after this many
}

// decode stacks up the readers that turn stored bytes into text. Its choices
// depend on the bytes alone, not on how they arrive, so a replay gives the same text.
// With arrays, a .npy file is only decompressed.
func decode(stored io.Reader, name string, arrays bool) (io.Reader, layout, error) {
	text := &peeker{reader: stored}
	layers := []*peeker{text}
	var found layout
	convert := func(converted io.Reader) {
		if converted != nil {
			text, found.converted = &peeker{reader: converted}, true
			layers = append(layers, text)
		}
	}
	convert(decompress(text, name))
	if arrays && string(text.peek(len(npy.Magic))) == npy.Magic {
		return text, found, nil
	}
	convert(narrow(text))
	if err := refuseBinary(text.peek(headSize)); err != nil {
		return nil, found, err
	}
	found.skipped = text.skip(utf8BOM)
	convert(unifyLineEnds(text))
	for _, layer := range layers { // a head that an error cut short settles nothing
		if layer.err != nil && !errors.Is(layer.err, io.EOF) {
			return nil, found, layer.err
		}
	}
	return text, found, nil
}

// peeker is a reader whose start can be looked at. Unlike bufio.Reader, it
// passes every read straight through once that start is used up.
type peeker struct {
	reader io.Reader
	ahead  []byte
	err    error // what ended the look ahead
}

// peek returns the next n bytes, or fewer if the input ends or fails before.
func (p *peeker) peek(n int) []byte {
	p.ahead = slices.Grow(p.ahead, max(0, n-len(p.ahead)))
	for len(p.ahead) < n && p.err == nil {
		var got int
		got, p.err = p.reader.Read(p.ahead[len(p.ahead):n])
		p.ahead = p.ahead[:len(p.ahead)+got]
	}
	return p.ahead[:min(n, len(p.ahead))]
}

// skip drops prefix if it comes next, and counts the bytes dropped.
func (p *peeker) skip(prefix string) int64 {
	if string(p.peek(len(prefix))) != prefix {
		return 0
	}
	p.ahead = p.ahead[len(prefix):]
	return int64(len(prefix))
}

func (p *peeker) Read(buf []byte) (int, error) {
	switch {
	case len(p.ahead) > 0:
		n := copy(buf, p.ahead)
		p.ahead = p.ahead[n:]
		return n, nil
	case p.err != nil:
		return 0, p.err
	}
	return p.reader.Read(buf)
}

// unifyLineEnds returns a reader with LF line ends if p has CR alone, and otherwise nil.
func unifyLineEnds(p *peeker) io.Reader {
	if bytes.IndexByte(p.peek(headSize), '\n') >= 0 {
		return nil
	}
	window := p.peek(lineEndWindow)
	if bytes.IndexByte(window, '\n') >= 0 || bytes.IndexByte(window, '\r') < 0 {
		return nil
	}
	return &crReader{reader: p}
}

// crReader turns CR into LF. A CRLF among them stays one line end.
type crReader struct {
	reader  io.Reader
	afterCR bool
}

func (r *crReader) Read(p []byte) (int, error) {
	n, err := r.reader.Read(p)
	kept := p[:0]
	for _, c := range p[:n] {
		if c == '\r' {
			kept = append(kept, '\n')
		} else if c != '\n' || !r.afterCR {
			kept = append(kept, c)
		}
		r.afterCR = c == '\r'
	}
	return len(kept), err
}
