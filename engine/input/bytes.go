package input

import (
	"context"
	"errors"
	"io"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// Peek returns up to n bytes from the start of the input: as they are stored,
// and with gzip or zstd undone. It uses up nothing, even of a pipe, if it comes
// before any reader. A fault cuts the bytes short, and is left for a reader to report.
func (f *File) Peek(ctx context.Context, n int) (stored, unpacked []byte) {
	var start io.Reader
	if s, ok := f.source.(*stream); ok {
		start = io.LimitReader(&streamPeeker{ctx: ctx, stream: s}, readAhead/2)
	} else {
		start = io.NewSectionReader(f.source, 0, readAhead/2)
	}
	head := &peeker{reader: start}
	stored = head.peek(n)
	if content := decompress(head, f.info.Name); content != nil {
		return stored, (&peeker{reader: content}).peek(n)
	}
	return stored, stored
}

// streamPeeker reads a stream without moving its mark, so the pump overwrites nothing.
type streamPeeker struct {
	ctx    context.Context
	stream *stream
	offset int64
}

func (r *streamPeeker) Read(p []byte) (int, error) {
	available, err := r.stream.awaitBytes(r.ctx, r.offset)
	if err != nil {
		return 0, err
	}
	n, err := r.stream.buffer.ReadAt(p[:min(int64(len(p)), available)], r.offset)
	r.offset += int64(n)
	return n, err
}

// Section reads a local file's stored bytes at random, and fails once the file
// has changed. It is nil for any other input.
func (f *File) Section() *io.SectionReader {
	if f.info.Origin != finding.LocalFile {
		return nil
	}
	return io.NewSectionReader(verified{f}, 0, f.Info().Size)
}

type verified struct{ file *File }

func (v verified) ReadAt(p []byte, off int64) (int, error) {
	n, err := v.file.source.ReadAt(p, off)
	if changed := v.file.source.verify(); changed != nil {
		return 0, v.file.explain(changed)
	}
	if errors.Is(err, io.EOF) {
		return n, io.EOF
	}
	return n, v.file.explain(err)
}
