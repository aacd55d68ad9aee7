package stored

import (
	"archive/zip"
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/flate"
)

// list reads the archive's directory, which is at its end.
func (f *File) list(ctx context.Context) error {
	if err := f.gather(ctx); err != nil {
		return err
	}
	archive, err := zip.NewReader(f.whole, f.whole.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is unpacked by name
		return damaged(f.name, err)
	}
	archive.RegisterDecompressor(zip.Deflate, func(r io.Reader) io.ReadCloser { return flate.NewReader(bufio.NewReaderSize(r, 64<<10)) })
	f.Names, f.members = nil, map[string]*zip.File{}
	for _, member := range archive.File {
		if strings.HasSuffix(member.Name, "/") || strings.HasPrefix(member.Name, "__MACOSX/") {
			continue
		}
		// A finding is JSON, which would change a name that is not UTF-8.
		name := strings.ToValidUTF8(strings.TrimSuffix(member.Name, ".npy"), "\uFFFD")
		if f.members[name] != nil {
			return fmt.Errorf("%s: has two members called %q; save it again", f.name, name)
		}
		f.Names, f.members[name] = append(f.Names, name), member
	}
	return nil
}

func (f *File) member(name string) (*Array, error) {
	member, where := f.members[name], fmt.Sprintf("%s, member %q", f.name, name)
	const encrypted = 1
	if member.Flags&encrypted != 0 {
		return nil, fmt.Errorf("%s: is encrypted; save it with numpy.savez", where)
	}
	content, err := member.Open()
	if err != nil {
		return nil, damaged(where, err)
	}
	var whole *io.SectionReader
	if start, err := member.DataOffset(); err == nil && member.Method == zip.Store && member.CompressedSize64 <= uint64(f.whole.Size()) {
		whole = io.NewSectionReader(f.whole, start, int64(member.CompressedSize64))
	}
	return openNPY(where, memberReader{content, where}, whole)
}

// memberReader puts the archive's errors into users' terms.
type memberReader struct {
	io.Reader
	name string
}

func (r memberReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && err != io.EOF {
		// With the bytes, io.ReadFull would drop the error.
		return 0, damaged(r.name, err)
	}
	return n, err
}

// damaged never wraps io.EOF or its like, which would pass for an end.
func damaged(name string, err error) error {
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	switch {
	case errors.Is(err, zip.ErrChecksum):
		return fmt.Errorf("%s: fails its CRC check, so the archive is damaged; copy or save it again", name)
	case errors.Is(err, zip.ErrAlgorithm):
		return fmt.Errorf("%s: is neither stored nor deflated; save it with numpy.savez_compressed", name)
	case corrupt, errors.Is(err, zip.ErrFormat), errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%s: the archive is cut off or damaged; copy or save it again", name)
	}
	return fmt.Errorf("reading %s: %w", name, err)
}
