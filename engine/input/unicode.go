package input

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/lines"
)

// wideEncoding is UTF-16 or UTF-32 in one byte order.
type wideEncoding struct {
	width     int // bytes in a code unit
	bigEndian bool
}

func (e wideEncoding) String() string { return fmt.Sprint("UTF-", 8*e.width) }

func (e wideEncoding) unit(b []byte) rune {
	switch e {
	case wideEncoding{2, false}:
		return rune(binary.LittleEndian.Uint16(b))
	case wideEncoding{2, true}:
		return rune(binary.BigEndian.Uint16(b))
	case wideEncoding{4, false}:
		return rune(binary.LittleEndian.Uint32(b))
	}
	return rune(binary.BigEndian.Uint32(b))
}

// convert appends the whole characters of wide to text as UTF-8. It stops at
// one that is incomplete, or at one that is invalid, which it reports.
func (e wideEncoding) convert(text, wide []byte) (longer, rest []byte, valid bool) {
	for len(wide) >= e.width {
		r, size := e.unit(wide), e.width
		if e.width == 2 && utf16.IsSurrogate(r) {
			if len(wide) < 4 {
				break
			}
			if r, size = utf16.DecodeRune(r, e.unit(wide[2:])), 4; r == utf8.RuneError {
				return text, wide, false
			}
		}
		if !utf8.ValidRune(r) {
			return text, wide, false
		}
		text, wide = utf8.AppendRune(text, r), wide[size:]
	}
	return text, wide, true
}

// fits reports whether head starts with this encoding's byte-order mark, or
// else reads in it as mostly ASCII text, which output with numbers is.
func (e wideEncoding) fits(head []byte) bool {
	if len(head) >= e.width && e.unit(head) == '\ufeff' {
		return true
	}
	if bytes.IndexByte(head, 0) < 0 {
		return false
	}
	text, _, valid := e.convert(nil, head)
	ascii := 0
	for _, c := range text {
		if ' ' <= c && c <= '~' || c == '\n' || c == '\r' || c == '\t' {
			ascii++
		}
	}
	return valid && 2*ascii > utf8.RuneCount(text) && !isBinary(text)
}

// narrow returns a reader of p as UTF-8 if p is in UTF-16 or UTF-32, and otherwise nil.
func narrow(p *peeker) io.Reader {
	// UTF-32 comes first, since its little-endian mark starts with UTF-16's.
	for _, encoding := range []wideEncoding{{4, false}, {4, true}, {2, false}, {2, true}} {
		if encoding.fits(p.peek(headSize)) {
			return &wideReader{encoding: encoding, reader: p, wide: make([]byte, 0, archiveBuffer)}
		}
	}
	return nil
}

// wideReader converts to UTF-8. The usual decoders replace what is invalid with
// U+FFFD, which would hide a truncation, and make two different inputs equal.
type wideReader struct {
	encoding wideEncoding
	reader   io.Reader
	wide     []byte // read, but not yet a whole character
	offset   int64  // of wide in the input
	text     bytes.Buffer
	err      error
}

func (r *wideReader) Read(p []byte) (int, error) {
	for r.text.Len() == 0 {
		if r.err != nil {
			return 0, r.err
		}
		r.err = r.fill()
	}
	return r.text.Read(p)
}

func (r *wideReader) fill() error {
	n, err := r.reader.Read(r.wide[len(r.wide):cap(r.wide)])
	wide := r.wide[:len(r.wide)+n]
	r.text.Reset()
	text, rest, valid := r.encoding.convert(r.text.AvailableBuffer(), wide)
	r.text.Write(text)
	r.offset += int64(len(wide) - len(rest))
	r.wide = append(r.wide[:0], rest...)
	switch {
	case !valid:
		return lines.NotTextError(fmt.Sprintf("the %v text is invalid at byte %s; it is damaged or in another encoding, so convert it to UTF-8",
			r.encoding, finding.Count(r.offset)))
	case errors.Is(err, io.EOF) && len(rest) > 0:
		return fmt.Errorf("the %v text is truncated in the middle of a character; copy it again", r.encoding)
	}
	return err
}
