package input

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"time"
)

// localPath joins dir and name. It leaves ".." for the system to resolve, as
// cleaning "link/../x" would name another file.
func localPath(dir, name string) string {
	switch {
	case dir == "" || filepath.IsAbs(name):
		return name
	case runtime.GOOS != "windows" && strings.Contains(name, ".."):
		return dir + "/" + name
	}
	return filepath.Join(dir, name)
}

// findLocal gives the absolute path and the status of anything but a folder.
func findLocal(dir, name string) (string, fs.FileInfo, error) {
	if name == "" {
		return "", nil, errors.New("the name is empty; is a shell variable unset?")
	}
	path := localPath(dir, name)
	stat, err := os.Stat(path)
	switch {
	case err != nil && strings.Contains(name, "://"):
		return "", nil, errors.New("is a URL; download it first, or write host:path to read it through ssh")
	case err != nil:
		return "", nil, advise(err)
	case stat.IsDir():
		return "", nil, errFolder
	}
	if absolute, err := filepath.Abs(path); err == nil && leadsTo(absolute, stat) {
		return absolute, stat, nil
	}
	if current, err := os.Getwd(); err == nil {
		path = localPath(current, path)
	}
	return path, stat, nil
}

func leadsTo(path string, want fs.FileInfo) bool {
	stat, err := os.Stat(path)
	return err == nil && os.SameFile(stat, want)
}

// isStream reports whether reading uses up the bytes. The null device has none to use up.
func isStream(stat fs.FileInfo) bool {
	return !stat.Mode().IsRegular() && !leadsTo(os.DevNull, stat)
}

// localFile is a source on disk. It holds the file open, so a rename over its path doesn't disturb it.
type localFile struct {
	file   *os.File
	opened fs.FileInfo
	sum    atomic.Pointer[string]
}

func openLocal(path string) (*localFile, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, advise(err)
	}
	stat, err := file.Stat()
	if err != nil {
		return nil, errors.Join(advise(err), file.Close())
	}
	return &localFile{file: file, opened: stat}, nil
}

func (l *localFile) verify() error {
	now, err := l.file.Stat()
	switch {
	case err != nil:
		return advise(err)
	case now.Mode().IsRegular() && (now.Size() != l.opened.Size() || !now.ModTime().Equal(l.opened.ModTime())):
		return ErrChanged
	}
	return nil
}

// outdated reports whether opening the path again could give other bytes.
func (l *localFile) outdated() bool {
	return l.verify() != nil || !leadsTo(l.file.Name(), l.opened)
}

func (l *localFile) ReadAt(p []byte, off int64) (int, error) {
	n, err := l.file.ReadAt(p, off)
	if err != nil && !errors.Is(err, io.EOF) {
		err = advise(err)
	}
	return n, err
}

func (l *localFile) reader(ctx context.Context) (io.Reader, error) {
	return &localReader{ctx: ctx, local: l}, l.verify()
}

func (l *localFile) extent() (size, expected int64, modified time.Time) {
	return l.opened.Size(), l.opened.Size(), l.opened.ModTime()
}

func (l *localFile) digest(ctx context.Context) (string, error) {
	if sum := l.sum.Load(); sum != nil {
		return *sum, l.verify()
	}
	hash := sha256.New()
	if _, err := io.CopyBuffer(hash, &localReader{ctx: ctx, local: l}, make([]byte, min(chunkSize, max(l.opened.Size(), headSize)))); err != nil {
		return "", err
	}
	sum := hex.EncodeToString(hash.Sum(nil))
	l.sum.Store(&sum)
	return sum, nil
}

func (l *localFile) close() error { return l.file.Close() }

type localReader struct {
	ctx    context.Context
	local  *localFile
	offset int64
}

func (r *localReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.local.ReadAt(p, r.offset)
	r.offset += int64(n)
	// Looking as soon as the size is passed stops us chasing a file that keeps growing.
	if err != nil || r.offset > r.local.opened.Size() {
		if changed := r.local.verify(); changed != nil {
			return 0, changed
		}
	}
	return n, err
}
