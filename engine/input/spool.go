package input

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/ulpscope/ulpscope/engine/internal/scratch"
)

// spool is a private temporary file that only grows. The file is made on the
// first write, and the system removes it however the process ends.
type spool struct {
	mu     sync.RWMutex
	file   *os.File
	size   int64
	closed bool
}

// WriteAt adds the part of p that lies beyond the end. Every writer writes the
// same bytes from the start, so the rest is there already.
func (s *spool) WriteAt(p []byte, off int64) (_ int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return 0, errClosed
	}
	fresh := p[min(s.size-off, int64(len(p))):]
	if len(fresh) == 0 {
		return len(p), nil
	}
	if s.file == nil {
		s.file, err = scratch.File()
	}
	if err == nil {
		_, err = s.file.WriteAt(fresh, s.size)
	}
	if err != nil {
		return 0, fmt.Errorf("can't keep a copy for browsing (%w); set TMPDIR to a folder with room for it", err)
	}
	s.size += int64(len(fresh))
	return len(p), nil
}

func (s *spool) ReadAt(p []byte, off int64) (int, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	switch {
	case s.closed:
		return 0, errClosed
	case s.file == nil:
		return 0, io.EOF
	}
	n, err := io.NewSectionReader(s.file, 0, s.size).ReadAt(p, off)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("reading its temporary copy: %w", err)
	}
	return n, err
}

func (s *spool) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	if s.file == nil {
		return nil
	}
	return s.file.Close()
}

// ring stands in for a spool where a stream is read only once. It holds the latest len(ring) bytes.
type ring []byte

func (r ring) WriteAt(p []byte, off int64) (int, error) {
	n := copy(r[off%int64(len(r)):], p)
	return n + copy(r, p[n:]), nil
}

func (r ring) ReadAt(p []byte, off int64) (int, error) {
	n := copy(p, r[off%int64(len(r)):])
	return n + copy(p[n:], r), nil
}

func (ring) close() error { return nil }
