package journal

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"math"
)

// Sink is told what a journal holds, in order.
type Sink interface {
	// Record gets a sound record, whose payload is valid only during the call.
	Record(Record, Location)
	// Damaged gets the number of a line that is not a sound record.
	Damaged(line int64)
	// Reset says that the file is no longer the one that was read so far, and
	// that it will be read from its start.
	Reset()
}

// Scanner reads a growing journal, each time from where it stopped.
type Scanner struct {
	offset int64 // of the first byte not yet dealt with
	lines  int64 // line feeds before offset
	torn   bool

	// The last record's checksum tells whether the file is still the same one.
	// An inode's number can't: it is reused as soon as a file is removed.
	lastSum    []byte
	lastOffset int64
}

// Torn reports whether the last scan ended inside the header or a record, and on which line.
func (s *Scanner) Torn() (line int64, torn bool) { return s.lines + 1, s.torn }

// Scan hands sink what is new in a file that no one is writing to.
func (s *Scanner) Scan(ctx context.Context, file io.ReaderAt, sink Sink) error {
	return s.scan(ctx, file, sink, true)
}

// scanUnlocked stops at the first unsound line, as if the file were torn there.
// It may be a write in progress, which NFS can show with holes in it.
func (s *Scanner) scanUnlocked(ctx context.Context, file io.ReaderAt, sink Sink) error {
	return s.scan(ctx, file, sink, false)
}

func (s *Scanner) scan(ctx context.Context, file io.ReaderAt, sink Sink, settled bool) error {
	if s.offset > 0 {
		same, err := s.sameFile(file)
		if err != nil {
			return err
		}
		if !same {
			*s = Scanner{}
			sink.Reset()
		}
	}
	if s.offset == 0 {
		if err := s.scanHeader(file); err != nil || s.offset == 0 {
			return err
		}
	}
	return s.scanRecords(ctx, file, sink, settled)
}

func (s *Scanner) sameFile(file io.ReaderAt) (bool, error) {
	sum := make([]byte, len(s.lastSum))
	_, sumErr := file.ReadAt(sum, s.lastOffset)
	_, endErr := file.ReadAt(make([]byte, 1), s.offset-1)
	err := errors.Join(sumErr, endErr)
	if errors.Is(err, io.EOF) {
		return false, nil
	}
	return bytes.Equal(sum, s.lastSum), err
}

func (s *Scanner) scanHeader(file io.ReaderAt) error {
	start := make([]byte, 256)
	n, err := file.ReadAt(start, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	length, err := headerLength(start[:n])
	if err != nil {
		return err
	}
	if s.torn = length == 0; !s.torn {
		*s = Scanner{offset: int64(length), lines: 1, lastSum: start[:length]}
	}
	return nil
}

func (s *Scanner) scanRecords(ctx context.Context, file io.ReaderAt, sink Sink, settled bool) error {
	lines := lineReader{source: bufio.NewReaderSize(io.NewSectionReader(file, s.offset, math.MaxInt64-s.offset), 64<<10)}
	for ctx.Err() == nil {
		line, length, err := lines.next()
		ended := err == nil
		if !ended && !errors.Is(err, io.EOF) {
			return err
		}
		record, sound := parse(line)
		blank := len(bytes.TrimSpace(line)) == 0 && length == int64(len(line))
		// An unfinished line may yet be finished, so it is left for the next scan.
		if s.torn = !sound && !blank && (!ended || !settled); s.torn {
			return nil
		}
		if sound {
			s.lastSum, s.lastOffset = bytes.Clone(line[:sumDigits]), s.offset
			sink.Record(record, Location{Line: s.lines + 1, Offset: s.offset, Length: len(line)})
		} else if !blank {
			sink.Damaged(s.lines + 1)
		}
		s.offset += length
		if !ended {
			return nil
		}
		s.lines++
	}
	return context.Cause(ctx)
}

// lineReader reads lines of any length in bounded memory.
type lineReader struct {
	source *bufio.Reader
	line   []byte
}

// next returns a line and its length. A line over [MaxRecord] comes back empty.
func (r *lineReader) next() (line []byte, length int64, err error) {
	r.line = r.line[:0]
	for {
		part, err := r.source.ReadSlice('\n')
		if length += int64(len(part)); length <= MaxRecord {
			r.line = append(r.line, part...)
		} else {
			r.line = r.line[:0]
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return r.line, length, err
		}
	}
}

// ReadAt reads the record that a scan found at a location.
func ReadAt(file io.ReaderAt, at Location) (Record, error) {
	line := make([]byte, at.Length)
	if _, err := file.ReadAt(line, at.Offset); err != nil && !errors.Is(err, io.EOF) {
		return Record{}, err
	}
	record, sound := parse(line)
	if !sound {
		return Record{}, errors.New("the file was damaged or replaced after it was opened")
	}
	return record, nil
}
