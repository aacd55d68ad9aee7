package nan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/nan/internal/logs"
)

const (
	blockSize = 256 << 10
	// longestRecord is where a line or a stack is broken off, and its rest skipped.
	longestRecord = 4 << 20
)

// position is where a record is in its run.
type position struct {
	input int
	// index counts the run's records before it.
	index int64
}

// run reads the logs of one run, and hands each record to a sink.
type run struct {
	logs    []*logReader // by input
	records int64
	// timeline, if set, is told where each block of records can be found again.
	timeline *liveTimeline
	buffer   []byte
	traces   logs.Traces
}

// logReader is one log, as far as it has been read.
type logReader struct {
	*logs.Parser
	input int
	name  string
	info  finding.Input
	text  io.ReaderAt
	// offset is how much of the text has been parsed, and rest what has been read beyond.
	offset  int64
	rest    []byte
	records int64
	// kinds has a bit for each kind in the block being parsed.
	kinds     kindSet
	duplicate bool
	// growing means that it is followed, so its end is not known.
	growing bool
}

func newRun(names []string, as EventKind, sink func(*logs.Record, position)) *run {
	r := &run{}
	for i, name := range names {
		l := &logReader{input: i, name: name}
		l.Parser = logs.NewParser(name, as, &r.traces, func(record *logs.Record) {
			sink(record, position{i, r.records})
			l.kinds |= 1 << kindIndex(record.Kind)
			r.records++
			l.records++
		})
		r.logs = append(r.logs, l)
	}
	return r
}

// inOrder has whole logs first, and then per-kind files in the order in which a value meets their kinds.
func (r *run) inOrder() []*logReader {
	rank := func(l *logReader) int {
		if _, format := logs.RunOfName(l.name); format == logs.ErrorLog {
			return -2
		}
		return slices.Index(allKinds[:], logs.KindOfName(l.name))
	}
	return slices.SortedStableFunc(slices.Values(r.logs), func(a, b *logReader) int { return cmp.Compare(rank(a), rank(b)) })
}

// repeatsErrorLog reports whether l is a per-kind file whose events have been read from its run's error log.
func (r *run) repeatsErrorLog(l *logReader) bool {
	name, format := logs.RunOfName(l.name)
	return format == logs.CSTG && slices.ContainsFunc(r.logs, func(other *logReader) bool {
		if other.Format != logs.ErrorLog || other.records == 0 {
			return false
		}
		otherName, _ := logs.RunOfName(other.name)
		return otherName == name
	})
}

// read reads every log to its end.
func (r *run) read(ctx context.Context, env engine.Env) error {
	var before int64
	for _, l := range r.inOrder() {
		file, err := env.Inputs.Open(ctx, l.name)
		if err != nil {
			return err
		}
		if l.text, l.duplicate = file, r.repeatsErrorLog(l); !l.duplicate {
			text, err := file.Text(ctx)
			if err != nil {
				return err
			}
			progress := func() {
				if done, total := file.Progress(); env.Progress != nil {
					if total > 0 {
						total += before
					}
					env.Progress(engine.Progress{Done: before + done, Total: total})
				}
			}
			if err := r.drain(ctx, l, text, logs.End, progress); err != nil {
				return err
			}
			if l.Format == "" && !l.Blank() {
				return unrecognised(l.name)
			}
		}
		l.info = file.Info()
		before += l.info.Size
		if r.timeline == nil {
			env.Inputs.Release(file)
		}
	}
	return nil
}

func unrecognised(name string) error {
	return fmt.Errorf("%s: not a NaN log: no line in it is from FloatTracker, TrackedFloats, GPU-FPX, nixnan, FPChecker or ulpscope; check that the tracker ran, and where it writes", name)
}

// drain parses what text has to give. Ending says what comes after that.
func (r *run) drain(ctx context.Context, l *logReader, text io.Reader, ending logs.Ending, progress func()) error {
	buffer := r.buffer[:0]
	buffer = append(buffer, l.rest...)
	for atEnd := false; !atEnd; progress() {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		// A long record doubles the block, so that it is scanned only a few times.
		held := len(buffer)
		size := held + max(blockSize, held)
		buffer = slices.Grow(buffer, size-held)[:size]
		n, err := io.ReadFull(text, buffer[held:])
		if atEnd = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); err != nil && !atEnd {
			return err
		}
		buffer = buffer[:held+n]
		follows := logs.More
		if atEnd && ending == logs.End {
			follows = logs.End
		} else if held >= longestRecord/2 {
			follows = logs.Break
		}
		done := r.parse(l, string(buffer), follows)
		if l.Err != nil {
			return fmt.Errorf("%s: %w", l.name, l.Err)
		}
		buffer = buffer[:copy(buffer, buffer[done:])]
	}
	l.rest, r.buffer = append(l.rest[:0], buffer...), buffer
	return nil
}

func (r *run) parse(l *logReader, text string, follows logs.Ending) (done int) {
	b := block{log: l, state: l.State, offset: l.offset, first: r.records, ending: max(follows, logs.Break)}
	l.kinds = 0
	done = l.Parse(text, follows)
	l.offset += int64(done)
	b.length, b.count, b.kinds = done, r.records-b.first, l.kinds
	if r.timeline != nil && b.count > 0 {
		r.timeline.add(b)
	}
	return done
}

// kindSet has a bit for each kind, by its place in allKinds.
type kindSet uint8

func kindIndex(kind EventKind) int {
	switch kind {
	case Injected:
		return 0
	case Gen:
		return 1
	case Prop:
		return 2
	case Kill:
		return 3
	default:
		return 4
	}
}
