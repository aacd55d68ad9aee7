package input

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"sync"
	"time"
)

const (
	chunkSize = 256 << 10
	// readAhead is how far a stream runs ahead of its reader. It keeps a
	// producer busy, and lets one that feeds two pipes in step get on with both.
	readAhead = 2 << 20
)

// upstream opens bytes that can be read once; size is 0 if it is unknown. The
// end of ctx should interrupt it and its reader, as far as the system allows.
type upstream func(ctx context.Context) (r io.ReadCloser, size int64, err error)

// stream is a source that arrives once. Only its own goroutine, the pump,
// blocks on the upstream, so a reader can be cancelled and no byte is lost.
type stream struct {
	buffer interface {
		io.ReaderAt
		io.WriterAt
		close() error
	}
	replayable bool      // buffer is a spool, not a ring
	hash       hash.Hash // or nil; the pump's until err is set
	stop       context.CancelFunc
	pumping    sync.WaitGroup

	mu       sync.Mutex
	changed  sync.Cond // on any change below
	opened   bool
	expected int64
	received int64 // bytes that the pump has put in buffer
	consumed int64 // the furthest that any reader has got
	claimed  bool  // a reader has been made
	draining bool  // the pump goes to the end without waiting for readers
	err      error // why the pump stopped; io.EOF after an intact whole
}

func startStream(from upstream, replayable, hashed bool) *stream {
	ctx, stop := context.WithCancel(context.Background())
	s := &stream{buffer: &spool{}, replayable: replayable, stop: stop}
	s.changed.L = &s.mu
	if !replayable {
		s.buffer = make(ring, readAhead)
	}
	if hashed {
		s.hash = sha256.New()
	}
	s.pumping.Go(func() { s.finish(s.pump(ctx, from)) })
	return s
}

func (s *stream) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.changed.Broadcast()
}

// await waits until ready or the stream has ended. The caller holds mu.
func (s *stream) await(ctx context.Context, ready func() bool) error {
	if !ready() {
		defer context.AfterFunc(ctx, func() { s.update(func() {}) })()
	}
	for !ready() && s.err == nil && ctx.Err() == nil {
		s.changed.Wait()
	}
	return ctx.Err()
}

func (s *stream) finish(err error) {
	s.update(func() {
		if s.err == nil {
			s.err = err
		}
	})
}

// pump moves the upstream into the buffer, and returns why it stopped.
func (s *stream) pump(ctx context.Context, from upstream) error {
	reader, size, err := from(ctx)
	if err != nil {
		return err
	}
	defer reader.Close() //nolint:errcheck // only read from
	s.update(func() { s.opened, s.expected = true, size })

	chunk := make([]byte, chunkSize)
	for offset := int64(0); ; {
		wanted, err := s.awaitRoom(ctx)
		if err != nil {
			return err
		}
		n, readErr := reader.Read(chunk)
		if s.hash != nil {
			s.hash.Write(chunk[:n])
		}
		if wanted {
			if _, err := s.buffer.WriteAt(chunk[:n], offset); err != nil {
				return err
			}
		}
		offset += int64(n)
		s.update(func() { s.received = offset })
		if readErr != nil {
			return readErr
		}
	}
}

// awaitRoom waits until another chunk fits, and reports whether anyone may yet read it.
func (s *stream) awaitRoom(ctx context.Context) (wanted bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	err = s.await(ctx, func() bool { return s.draining || s.received+chunkSize <= s.consumed+readAhead })
	if s.err != nil {
		err = s.err
	}
	return s.replayable || !s.draining, err
}

func (s *stream) awaitOpen(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.await(ctx, func() bool { return s.opened }); err != nil || s.opened {
		return err
	}
	return s.err
}

func (s *stream) reader(ctx context.Context) (io.Reader, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.claimed && !s.replayable {
		return nil, errReadOnce
	}
	s.claimed = true
	return &streamReader{ctx: ctx, stream: s}, nil
}

// awaitBytes waits for bytes beyond offset, and counts them.
func (s *stream) awaitBytes(ctx context.Context, offset int64) (int64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch err := s.await(ctx, func() bool { return s.received > offset }); {
	case err != nil:
		return 0, err
	case s.draining && !s.replayable:
		return 0, errReadOnce
	case s.received <= offset:
		return 0, s.err
	}
	return s.received - offset, nil
}

func (s *stream) ReadAt(p []byte, off int64) (int, error) {
	if !s.replayable {
		return 0, errNotKept
	}
	return s.buffer.ReadAt(p, off)
}

func (s *stream) extent() (size, expected int64, modified time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if errors.Is(s.err, io.EOF) {
		return s.received, s.received, time.Time{}
	}
	return s.received, s.expected, time.Time{}
}

func (*stream) verify() error { return nil }

func (s *stream) digest(ctx context.Context) (string, error) {
	if s.hash == nil {
		return "", errors.New("the stream was not hashed as it was read")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.draining = true
		s.changed.Broadcast()
	}
	if err := s.await(ctx, func() bool { return false }); err != nil {
		return "", err
	}
	if !errors.Is(s.err, io.EOF) {
		return "", s.err
	}
	return hex.EncodeToString(s.hash.Sum(nil)), nil
}

func (s *stream) close() error {
	s.finish(errClosed)
	s.stop()
	return s.buffer.close()
}

type streamReader struct {
	ctx    context.Context
	stream *stream
	offset int64
}

func (r *streamReader) Read(p []byte) (int, error) {
	s := r.stream
	available, err := s.awaitBytes(r.ctx, r.offset)
	if err != nil {
		return 0, err
	}
	n, err := s.buffer.ReadAt(p[:min(int64(len(p)), available)], r.offset)
	r.offset += int64(n)
	s.update(func() { s.consumed = max(s.consumed, r.offset) })
	return n, err
}
