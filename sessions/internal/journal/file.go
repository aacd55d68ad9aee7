package journal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/ulpscope/ulpscope/sessions/internal/filelock"
)

// How long a writer waits for the lock, and a reader for a write to finish.
const (
	writePatience = 60 * time.Second
	readPatience  = 2 * time.Second
)

// File is a journal on disk. It holds no descriptor between calls, since NFS
// shows other hosts' writes only to a fresh open or lock. It is not safe for goroutines.
type File struct {
	Scanner
	Path string
	// Patience is how long to wait for the lock. Zero is a minute.
	Patience time.Duration
}

// OpenRegular opens a regular file. It refuses a FIFO or a device without
// opening it, since that could block or have effects.
func OpenRegular(path string, flag int) (*os.File, error) {
	notRegular := &fs.PathError{Op: "open", Path: path, Err: errors.New("not a regular file")}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, notRegular
	}
	f, err := os.OpenFile(path, flag|syscall.O_NONBLOCK, 0o666)
	if err != nil {
		return nil, err
	}
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, errors.Join(notRegular, f.Close())
	}
	return f, nil
}

// CheckHeader says why file is not a journal that can be read and added to.
func CheckHeader(file *os.File) error { return new(Scanner).scanHeader(file) }

// Read hands sink what was added since the last Read or Append.
func (j *File) Read(ctx context.Context, sink Sink) error {
	f, err := OpenRegular(j.Path, os.O_RDONLY)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }() // only read
	if err := j.scanUnlocked(ctx, f, sink); err != nil || !j.torn {
		return err
	}
	// What looks torn may be a write in progress. If the lock can't be had, the
	// tail is reported as it stands.
	if unlock, err := filelock.Lock(ctx, f, filelock.Shared, readPatience); err == nil {
		defer unlock()
	}
	return j.Scan(ctx, f, sink)
}

// Append adds records durably, creating the file if needed. Sink gets all that
// is new in the file, these records included.
func (j *File) Append(ctx context.Context, sink Sink, records ...Record) (err error) {
	f, err := OpenRegular(j.Path, os.O_RDWR|os.O_APPEND|os.O_CREATE)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	// The long part of catching up needs no lock.
	if err := j.scanUnlocked(ctx, f, sink); err != nil {
		return err
	}
	unlock, err := j.lock(ctx, f)
	if err != nil {
		return err
	}
	defer unlock()
	err = write(f, records)
	return cmp.Or(err, j.Scan(context.WithoutCancel(ctx), f, sink))
}

func (j *File) lock(ctx context.Context, f *os.File) (unlock func(), err error) {
	patience := j.Patience
	if patience == 0 {
		patience = writePatience
	}
	unlock, err = filelock.Lock(ctx, f, filelock.Exclusive, patience)
	if errors.Is(err, filelock.ErrBusy) {
		return nil, fmt.Errorf("gave up after %v: %w", patience, err)
	}
	return unlock, err
}

// write appends to a locked file, and takes back what it wrote if it fails.
func write(f *os.File, records []Record) error {
	info, err := f.Stat()
	if err != nil {
		return err
	}
	var header Scanner
	if err := header.scanHeader(f); err != nil {
		return err
	}
	var out []byte
	if header.torn {
		out = []byte(Header[min(info.Size(), int64(len(Header))):])
	}
	for _, r := range records {
		out = r.AppendTo(out)
	}
	if _, err = f.Write(out); err == nil {
		err = f.Sync()
	}
	if err != nil {
		_ = f.Truncate(info.Size()) // failing that, readers skip the torn record
		return err
	}
	if header.torn {
		syncFolder(f.Name())
	}
	return nil
}

// Replace makes path a private journal of just these records, all at once or not at all.
func Replace(path string, records []Record) error {
	f, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return err
	}
	if err = errors.Join(write(f, records), f.Close()); err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	syncFolder(path)
	return nil
}

// syncFolder makes a new file's name durable, on the systems that allow it.
func syncFolder(path string) {
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}
