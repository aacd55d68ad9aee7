package input

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

const (
	gzipMagic = "\x1f\x8b"
	zstdMagic = "\x28\xb5\x2f\xfd"
	// skippableMagic follows a byte 0x5?. pzstd starts its files with such a frame.
	skippableMagic = "\x2a\x4d\x18"

	// maxZstdWindow bounds the decoder's memory. It is also the zstd command's own default limit.
	maxZstdWindow = 128 << 20
	archiveBuffer = 64 << 10
)

// decompress returns a reader of p's content if p is compressed, and otherwise nil.
// The content decides. The name counts only for a file cut off inside its signature.
func decompress(p *peeker, name string) io.Reader {
	head := string(p.peek(len(zstdMagic)))
	cutShort := func(magic, extension string) bool {
		return strings.HasPrefix(magic, head) && (path.Ext(name) == extension || head != "" && head != "(")
	}
	switch {
	case strings.HasPrefix(head, gzipMagic), cutShort(gzipMagic, ".gz"):
		return &archive{format: "gzip", open: openGzip, stored: p}
	case head == zstdMagic, cutShort(zstdMagic, ".zst"), head != "" && head[0]>>4 == 5 && head[1:] == skippableMagic:
		return &archive{format: "zstd", open: openZstd, stored: p}
	}
	return nil
}

// archive reads compressed data, and puts the decompressor's errors into users' terms.
type archive struct {
	format  string
	open    func(*bufio.Reader) (io.Reader, error)
	stored  io.Reader
	content io.Reader
}

func (a *archive) Read(p []byte) (int, error) {
	if a.content == nil {
		stored := bufio.NewReaderSize(a.stored, archiveBuffer)
		if _, err := stored.Peek(len(zstdMagic)); err != nil { // no whole archive is shorter
			return 0, a.explain(io.ErrUnexpectedEOF)
		}
		content, err := a.open(stored)
		if err != nil {
			return 0, a.explain(err)
		}
		a.content = content
	}
	n, err := a.content.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is a failure
		err = a.explain(err)
	}
	return n, err
}

func (a *archive) explain(err error) error {
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return fmt.Errorf("the %s data is truncated; let its writer finish, or copy it again", a.format)
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return fmt.Errorf("the zstd data needs a window of over %d MB; pipe it in from `zstd -dc --long=31`", maxZstdWindow>>20)
	}
	return fmt.Errorf("the %s data is damaged (%w); copy it again", a.format, err)
}

// gzipReader steps through the members itself, to be sure that the data ends between two of them.
type gzipReader struct {
	stored *bufio.Reader
	member gzip.Reader
}

func openGzip(stored *bufio.Reader) (io.Reader, error) {
	r := &gzipReader{stored: stored}
	return r, r.nextMember()
}

func (r *gzipReader) nextMember() error {
	err := r.member.Reset(r.stored)
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	r.member.Multistream(false)
	return err
}

func (r *gzipReader) Read(p []byte) (int, error) {
	for {
		n, err := r.member.Read(p)
		if errors.Is(err, io.EOF) {
			if _, err = r.stored.Peek(1); err == nil {
				err = r.nextMember()
			}
		}
		if n > 0 || err != nil || len(p) == 0 {
			return n, err
		}
	}
}

func openZstd(stored *bufio.Reader) (io.Reader, error) {
	// With a concurrency of 1 the decoder starts no goroutine, and so needs no Close.
	return zstd.NewReader(stored, zstd.WithDecoderConcurrency(1),
		zstd.WithDecoderMaxWindow(maxZstdWindow), zstd.WithDecoderMaxMemory(maxZstdWindow))
}
