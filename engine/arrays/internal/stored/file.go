package stored

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/internal/npy"
	"github.com/ulpscope/ulpscope/engine/internal/scratch"
)

const (
	zipMagic      = "PK\x03\x04"
	emptyZipMagic = "PK\x05\x06"
	// zipNameAt is where the name of a zip archive's first member starts.
	zipNameAt = 30
)

// Form is the way in which an input holds arrays.
type Form int

// The forms. An input with no bytes at all is Empty.
const (
	Empty Form = iota
	NPY
	NPZ
	Raw
)

// IsArray tells .npy and .npz by the start of their content. Other zip archives are not taken.
func IsArray(head []byte) bool {
	if !bytes.HasPrefix(head, []byte(zipMagic)) || len(head) < zipNameAt {
		return bytes.HasPrefix(head, []byte(npy.Magic))
	}
	end := zipNameAt + int(binary.LittleEndian.Uint16(head[zipNameAt-4:]))
	return end <= len(head) && bytes.HasSuffix(head[:end], []byte(".npy"))
}

// IsNamedAsArray reports a name that promises an array. Whatever else such a
// file holds, say a pointer to large-file storage, must not pass as text.
func IsNamedAsArray(name string) bool {
	extension := path.Ext(strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), ".zst"))
	return extension == ".npy" || extension == ".npz"
}

// Holds reports whether an input is meant as arrays. It uses up nothing.
func Holds(ctx context.Context, file *input.File) bool {
	if IsNamedAsArray(file.Info().Name) {
		return true
	}
	// No more is waited for than it takes to rule out a text.
	_, head := file.Peek(ctx, len(npy.Magic))
	if bytes.HasPrefix(head, []byte(zipMagic)) {
		_, head = file.Peek(ctx, 1<<10)
	}
	return IsArray(head)
}

// File is an input that holds arrays.
type File struct {
	Form Form
	// Names lists the arrays in the file's order. That of a lone array is "".
	Names []string

	name   string
	inputs *input.Set
	// whole holds the content, where that can be read at random.
	whole   *io.SectionReader
	spooled *spool
	packed  bool
	members map[string]*zip.File
	layout  *Layout
}

// Open finds what an input holds. With a layout, anything but .npy and .npz is raw data.
func Open(ctx context.Context, inputs *input.Set, file *input.File, layout *Layout) (*File, error) {
	f := &File{name: file.Info().Name, inputs: inputs, layout: layout, Names: []string{""}}
	start, head := file.Peek(ctx, 1<<10)
	// Raw data starts with gzip's two bytes too often for them to be enough.
	if f.packed = !bytes.Equal(start, head); layout != nil && bytes.HasPrefix(start, []byte("\x1f")) && !bytes.HasPrefix(start, []byte("\x1f\x8b\x08")) {
		f.packed, head = false, start
	}
	if !f.packed {
		f.whole = file.Section()
	}
	isZip := bytes.HasPrefix(head, []byte(zipMagic)) || bytes.HasPrefix(head, []byte(emptyZipMagic))
	switch {
	case bytes.HasPrefix(head, []byte(npy.Magic)):
		f.Form = NPY
		return f, nil
	case IsArray(head) || isZip && (layout == nil || IsNamedAsArray(f.name)):
		f.Form = NPZ
		return f, f.list(ctx)
	case layout != nil:
		f.Form = Raw
		return f, nil
	}
	return f, f.checkEmpty(ctx)
}

// checkEmpty says what is wrong with an input that is no array, unless it has nothing in it.
func (f *File) checkEmpty(ctx context.Context) error {
	content, err := f.content(ctx)
	if err != nil {
		return err
	}
	head, err := io.ReadAll(io.LimitReader(content, 64))
	switch text := string(head); {
	case err != nil:
		return err
	case text == "":
		f.Names = nil
		return nil
	case strings.HasPrefix(npy.Magic, text) || strings.HasPrefix(zipMagic, text): //nolint:gocritic // the text is a part of the magic
		return cutOff(f.name)
	case strings.HasPrefix(text, "version https://git-lfs"):
		return fmt.Errorf("%s: is a Git LFS pointer, not the array; fetch that with `git lfs pull`", f.name)
	case len(head) > 1 && head[0] == 0x80 && head[1] >= 2 && head[1] <= 5:
		return fmt.Errorf("%s: is a Python pickle, which is never loaded; save the array with numpy.save", f.name)
	}
	return fmt.Errorf("%s: is not a .npy or .npz file, so it can't be compared as an array; if it is raw binary data, give --dtype", f.name)
}

func (f *File) content(ctx context.Context) (io.Reader, error) {
	switch {
	case f.whole != nil:
		return io.NewSectionReader(f.whole, 0, f.whole.Size()), nil
	case f.packed:
		return f.inputs.Unpacked(ctx, f.name)
	}
	return f.inputs.Raw(ctx, f.name)
}

// gather copies the content to a temporary file, unless it can be read at random already.
func (f *File) gather(ctx context.Context) error {
	if f.whole != nil {
		return nil
	}
	content, err := f.content(ctx)
	if err != nil {
		return err
	}
	f.spooled = &spool{Buffer: scratch.New()}
	if _, err := io.Copy(f.spooled, content); err != nil {
		return err
	}
	f.whole = io.NewSectionReader(f.spooled, 0, f.spooled.size)
	return nil
}

// Array opens one of [File.Names]. To open it twice, a pipe needs a set with Keep.
func (f *File) Array(ctx context.Context, name string) (*Array, error) {
	switch f.Form {
	case NPZ:
		return f.member(name)
	case Raw:
		return f.raw(ctx)
	}
	content, err := f.content(ctx)
	if err != nil {
		return nil, err
	}
	a, err := openNPY(f.name, content, f.whole)
	if err == nil && a.inPlace != nil {
		a.random, a.stream = a.inPlace, nil
	}
	return a, err
}

// Size is the bytes that an archive claims for a member, unpacked. It is 0 for other forms.
func (f *File) Size(name string) int64 {
	if member := f.members[name]; member != nil {
		return int64(min(member.UncompressedSize64, 1<<44))
	}
	return 0
}

// Close frees any temporary file. It may be called on a file that failed to open.
func (f *File) Close() {
	if f.spooled != nil {
		f.spooled.Close()
	}
}
