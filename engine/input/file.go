package input

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync/atomic"
	"time"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// source holds an input's bytes as they are stored. Its errors lack the input's name.
type source interface {
	// ReadAt reads bytes that a reader has already returned.
	io.ReaderAt
	// reader reads from the start, and returns io.EOF only after an intact whole.
	reader(ctx context.Context) (io.Reader, error)
	// extent is the bytes known so far, the size expected or 0, and the time of change if there is one.
	extent() (size, expected int64, modified time.Time)
	// verify fails if the bytes are no longer those that were read.
	verify() error
	digest(ctx context.Context) (string, error)
	close() error
}

// File is one open input. It is safe for goroutines, and belongs to its [Set].
type File struct {
	info     finding.Input
	identity fs.FileInfo // of a pipe or of standard input, to spot two names for it
	source   source
	keep     bool

	textSpool spool // the text, where it is not the stored bytes themselves
	latest    atomic.Pointer[storedReader]
	layout    atomic.Pointer[layout]
}

// Text reads the input from its start as UTF-8. Compression, a byte-order
// mark, UTF-16 and UTF-32 are undone, and CR-only line ends become LF. CRLF is
// left, so take CR as white space; bytes of 8-bit encodings are left too.
// A plain local file goes straight into the caller's buffer.
//
// Text waits for the first 4 KB, and refuses a binary input by them. It can be
// called again, also after ctx has ended, except on a stream without Keep.
// The reader's errors are final, and never wrap io.EOF or io.ErrUnexpectedEOF.
func (f *File) Text(ctx context.Context) (io.Reader, error) { return f.content(ctx, false) }

// TextOrArray is [File.Text], except that a NumPy .npy file is let through, with only its compression undone.
func (f *File) TextOrArray(ctx context.Context) (io.Reader, error) { return f.content(ctx, true) }

func (f *File) content(ctx context.Context, arrays bool) (io.Reader, error) {
	stored, err := f.readStored(ctx)
	if err != nil {
		return nil, err
	}
	f.latest.Store(stored)
	text := &checkedReader{file: f, stored: stored}
	decoded, found, err := decode(stored, f.info.Name, arrays)
	if err != nil {
		return nil, text.fail(err)
	}
	text.decoded = decoded
	if found.converted && f.keep {
		text.decoded = io.TeeReader(decoded, io.NewOffsetWriter(&f.textSpool, 0))
	}
	f.layout.Store(&found)
	return text, nil
}

// ReadAt reads text that a reader from [File.Text] has already returned. All
// but plain local files need Keep. It fails if the file has changed.
func (f *File) ReadAt(p []byte, off int64) (n int, err error) {
	switch found := f.layout.Load(); {
	case off < 0:
		err = errors.New("a read at a negative offset")
	case found == nil:
		err = errors.New("a read at an offset before any text was read")
	case !found.converted:
		n, err = f.source.ReadAt(p, off+found.skipped)
	case f.keep:
		n, err = f.textSpool.ReadAt(p, off)
	default:
		err = errNotKept
	}
	if changed := f.source.verify(); changed != nil {
		return 0, f.explain(changed)
	}
	return n, f.explain(err)
}

// Progress counts the stored bytes that the latest [File.Text] has read. Total is 0 if it is unknown.
func (f *File) Progress() (done, total int64) {
	if stored := f.latest.Load(); stored != nil {
		done = stored.count.Load()
	}
	_, total, _ = f.source.extent()
	return done, total
}

// Rereadable reports whether [File.Text] can be called again.
func (f *File) Rereadable() bool { return f.keep || f.info.Origin == finding.LocalFile }

// Info describes the input without hashing it. A stream's size is what has arrived so far.
func (f *File) Info() finding.Input {
	info := f.info
	info.Size, _, info.Modified = f.source.extent()
	return info
}

func (f *File) readStored(ctx context.Context) (*storedReader, error) {
	reader, err := f.source.reader(ctx)
	if err != nil {
		return nil, f.explain(err)
	}
	return &storedReader{reader: reader}, nil
}

// transfer is the source of a remote input.
func (f *File) transfer() (*stream, bool) {
	source, ok := f.source.(*stream)
	return source, ok && f.info.Origin == finding.Remote
}

func (f *File) sharesStream(other *File) bool {
	if f.info.Origin != finding.Stream || other.info.Origin != finding.Stream {
		return false
	}
	return isStdin(f.info.Name) && isStdin(other.info.Name) || os.SameFile(f.identity, other.identity)
}

// explain names the input in err, unless err is no fault of the input.
func (f *File) explain(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return named(f.info.Name, err)
}

// storedReader counts stored bytes, and remembers why they stopped.
type storedReader struct {
	reader io.Reader
	count  atomic.Int64
	err    error
}

func (r *storedReader) Read(p []byte) (n int, err error) {
	if r.err == nil {
		n, r.err = r.reader.Read(p)
		r.count.Add(int64(n))
	}
	return n, r.err
}

// checkedReader is the outermost reader. It makes errors final and names their first cause.
type checkedReader struct {
	file    *File
	stored  *storedReader
	decoded io.Reader
	err     error
}

func (r *checkedReader) Read(p []byte) (n int, err error) {
	if r.err == nil {
		if n, err = r.decoded.Read(p); err != nil {
			r.err = r.fail(err)
		}
	}
	return n, r.err
}

// fail prefers the source's account to a decoder's, which takes a broken
// transfer or a rewritten file for a damaged archive.
func (r *checkedReader) fail(err error) error {
	if cause := r.stored.err; cause != nil && !errors.Is(cause, io.EOF) {
		err = cause
	} else if changed := r.file.source.verify(); changed != nil {
		err = changed
	}
	return r.file.explain(err)
}
