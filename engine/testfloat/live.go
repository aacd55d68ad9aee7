package testfloat

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/ulpscope/ulpscope/engine/internal/shard"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// maxDeviations bounds what is remembered of a target's results, to about 24 MB.
const maxDeviations = 1 << 20

// liveRows reads rows from the inputs again. It keeps one checkpoint a block.
type liveRows struct {
	shard shard.Shard

	mu         sync.Mutex
	sheets     []liveSheet
	deviations int
}

type liveSheet struct {
	*sheet
	file        File
	checkpoints []checkpoint
	hasGaps     bool
}

// checkpoint is a block with at least one row.
type checkpoint struct {
	block
	lastLine   int64
	classes    []ClassCount
	breaches   bool
	deviations []deviation
}

// deviation is a target's answer where it is not the very bits that IEEE 754
// gives. Browsing never runs a target again.
type deviation struct {
	result softfloat.Bits
	index  int32
	flags  softfloat.Flags
}

func (b *batch) deviations() []deviation {
	var found []deviation
	for i, want := range b.want {
		if got := &b.got[i]; got.Result != want.Result || got.Flags != want.Flags && !b.strict.NoFlags {
			found = append(found, deviation{got.Result, int32(i), got.Flags})
		}
	}
	return slices.Clone(found)
}

func (l *liveRows) add(j *job, soFar File) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.sheets) == 0 || l.sheets[len(l.sheets)-1].sheet != j.sheet {
		l.sheets = append(l.sheets, liveSheet{sheet: j.sheet})
	}
	s, t := &l.sheets[len(l.sheets)-1], &j.tally
	switch s.file = soFar; {
	case l.deviations+len(j.deviations) > maxDeviations:
		s.hasGaps = true
	case t.Cases > 0:
		l.deviations += len(j.deviations)
		s.checkpoints = append(s.checkpoints, checkpoint{j.block, t.lastLine, t.classes, t.Failed > t.Permitted, j.deviations})
	}
}

func (l *liveRows) conclude(file File) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sheets[len(l.sheets)-1].file = file
}

func (l *liveRows) files() []File {
	l.mu.Lock()
	defer l.mu.Unlock()
	files := make([]File, len(l.sheets))
	for i := range files {
		files[i] = l.sheets[i].file
	}
	return files
}

func (l *liveRows) sheetAt(index int) (liveSheet, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if index < 0 || index >= len(l.sheets) {
		return liveSheet{sheet: &sheet{}}, false
	}
	return l.sheets[index], true
}

func (l *liveRows) file(index int) (file File, spec vector.Spec, strict vector.Strictness, complete, ok bool) {
	s, ok := l.sheetAt(index)
	return s.file, s.spec, s.strict, ok && !s.hasGaps, ok
}

func (l *liveRows) walk(ctx context.Context, q Query, visit func(*Row) bool) error {
	s, _ := l.sheetAt(q.File)
	var b batch
	var text []byte
	for step := range s.checkpoints {
		at := &s.checkpoints[q.nth(step, len(s.checkpoints))]
		if !at.mayHold(q) {
			continue
		}
		text = slices.Grow(text[:0], at.length)[:at.length]
		if err := errors.Join(ctx.Err(), l.reread(&b, at, text)); err != nil {
			return err
		}
		if !b.walk(q, visit) {
			break
		}
	}
	return nil
}

// walk visits a judged batch's part of a query's rows, and reports whether visit wants more.
func (b *batch) walk(q Query, visit func(*Row) bool) bool {
	var r Row
	for step := range b.got {
		i := q.nth(step, len(b.got))
		if !q.inRange(b.line(i)) || q.failuresOnly() && !b.want[i].Failed {
			continue
		}
		if r = b.row(b.line(i), &b.got[i], b.want[i]); !visit(&r) {
			return false
		}
	}
	return true
}

func (c *checkpoint) mayHold(q Query) bool {
	hasClass := slices.ContainsFunc(c.classes, func(class ClassCount) bool { return q.Class == "" || q.Class == class.Class })
	return (q.inRange(c.start.Line+1) || q.inRange(c.lastLine)) && (hasClass || !q.failuresOnly()) && (c.breaches || !q.Breaching)
}

// reread judges a block again, with text as its buffer.
func (l *liveRows) reread(b *batch, at *checkpoint, text []byte) error {
	if n, err := at.file.ReadAt(text, at.start.Offset); n < len(text) || err != nil && !errors.Is(err, io.EOF) {
		return errors.Join(errors.New("can't read the vectors again"), err)
	}
	if err := b.read(&at.block, text, l.shard, &tally{}); err != nil {
		return err
	}
	b.restore(at.deviations)
	return nil
}

// restore judges a batch that has been loaded again, with the answers that a target gave before.
func (b *batch) restore(deviations []deviation) {
	b.dropDeclined(&tally{})
	if b.judge(); b.on == nil {
		return
	}
	for i := range b.got {
		b.got[i].Result, b.got[i].Flags, b.want[i].Failed = b.want[i].Result, b.want[i].Flags, false
	}
	for _, d := range deviations {
		if int(d.index) < len(b.got) {
			got, want := &b.got[d.index], &b.want[d.index]
			got.Result, got.Flags = d.result, d.flags
			want.Failed = !b.strict.Passes(b.spec.Function, got, want.Result, want.Flags)
		}
	}
}
