package dropin

import (
	"bytes"
	"context"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/ulpscope/ulpscope/engine/dropin/internal/options"
	"github.com/ulpscope/ulpscope/engine/internal/lines"
)

// blockSize keeps a block and much of its report in the processor's cache.
const blockSize = 128 << 10

// row is how a line of the report takes lines from the files.
type row uint8

const (
	onlyFirst row = iota // numbered as the sides are
	onlySecond
	matched // a line of each
	changed // a line of each, though the aligner found them unlike
)

func (r row) has(side int) bool { return r >= matched || int(r) == side }

// block is whole lines of both files, to be compared apart from the rest.
type block struct {
	text [2][]byte
	// before counts the lines of each file that come before the text.
	before [2]int64
	rows   []row
}

// A source cuts the files into blocks, reusing b's memory. A block without rows is the end.
type source interface {
	next(ctx context.Context, b *block) error
}

// lockstep puts line n with line n, up to the first line that one file lacks.
type lockstep struct {
	feeds [2]*lines.Feed
	// extraLine is that line, once it is known, and longer is the side that has it.
	extraLine int64
	longer    int
}

func (l *lockstep) next(_ context.Context, b *block) (err error) {
	if b.rows = b.rows[:0]; l.extraLine > 0 {
		return nil
	}
	var counts [2]int
	for side, feed := range l.feeds {
		b.before[side] = feed.Position().Line
		if b.text[side], err = feed.Borrow(slices.Grow(b.text[side][:0], blockSize)[:blockSize]); err != nil {
			return err
		}
		counts[side] = lines.Count(b.text[side])
	}
	count := min(counts[0], counts[1])
	for side, feed := range l.feeds {
		text := lines.Whole(b.text[side])
		if surplus := counts[side] - count; surplus < 64 {
			text = lines.DropLast(text, surplus)
		} else {
			text, _ = lines.Split(text, count)
		}
		feed.Settle(b.text[side], len(text), count)
		b.text[side] = text
	}
	if count == 0 {
		return l.nextLine(b)
	}
	for range count {
		b.rows = append(b.rows, matched)
	}
	return nil
}

// nextLine takes one line of each file, however long, and whether or not it ends in a newline.
func (l *lockstep) nextLine(b *block) error {
	for side, feed := range l.feeds {
		line, err := feed.LineAt(0)
		if err != nil {
			return err
		}
		if b.text[side] = feed.Take(b.text[side][:0], len(line), 1); len(line) > 0 {
			l.longer = side
		}
	}
	switch first, second := len(b.text[0]) > 0, len(b.text[1]) > 0; {
	case first && second:
		b.rows = append(b.rows, matched)
	case first || second:
		b.rows, l.extraLine = append(b.rows, row(l.longer)), b.before[0]+1
	}
	return nil
}

// pipeline compares blocks on all cores. They take turns, in order, to write and to add to the total.
type pipeline struct {
	options *options.Options

	cutting sync.Mutex
	source  source
	ended   bool
	// latest is closed when the block that was cut last has had its turn.
	latest chan struct{}

	// These belong to the block whose turn it is.
	out   io.Writer
	total tally
	err   error
}

func compareAll(ctx context.Context, o *options.Options, blocks source, out io.Writer) (*tally, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	p := &pipeline{options: o, source: blocks, out: out, latest: make(chan struct{})}
	close(p.latest)
	// Reading and writing are serial, so more workers would only hold memory. One spare covers for waits.
	const most = 8
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), most) + 1 {
		workers.Go(func() { p.work(ctx, stop) })
	}
	workers.Wait()
	return &p.total, p.err
}

func (p *pipeline) work(ctx context.Context, stop func()) {
	var b block
	var turn <-chan struct{}
	c := newComparer(p.options, func(text []byte) {
		if <-turn; p.err == nil {
			p.err = write(p.out, text)
		}
	})
	for more := true; more; {
		done := make(chan struct{})
		var err error
		turn, err = p.cut(ctx, &b, done)
		if more = len(b.rows) > 0; more && err == nil {
			err = c.compareBlock(&b)
		}
		c.report.flush()
		if p.total.merge(&c.tally); p.err == nil {
			p.err = err
		}
		if p.err != nil {
			stop()
		}
		c.tally = tally{}
		close(done)
	}
}

// cut fills b, and queues it for a turn that ends with done.
func (p *pipeline) cut(ctx context.Context, b *block, done chan struct{}) (turn <-chan struct{}, err error) {
	p.cutting.Lock()
	defer p.cutting.Unlock()
	turn, p.latest = p.latest, done
	if !p.ended {
		if err = ctx.Err(); err == nil {
			err = p.source.next(ctx, b)
		}
	}
	if p.ended = p.ended || err != nil || len(b.rows) == 0; p.ended {
		b.rows = nil
	}
	return turn, err
}

// checkText refuses a block with a NUL byte.
func (b *block) checkText(o *options.Options) error {
	for side, text := range b.text {
		if i := bytes.IndexByte(text, 0); i >= 0 {
			return lines.BinaryError(o.Files[side].Name, b.before[side]+int64(lines.Count(text[:i]))+1)
		}
	}
	return nil
}
