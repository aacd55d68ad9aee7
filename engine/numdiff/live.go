package numdiff

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"regexp/syntax"
	"slices"
	"sort"
	"sync"
	"unicode/utf8"

	"github.com/ulpscope/ulpscope/engine/input"
)

// liveRows rebuilds rows from the inputs, with one checkpoint for each block.
type liveRows struct {
	rules *rules
	names [2]string
	files [2]*input.File

	mu sync.Mutex
	// checkpoints only grows, so a copy of the slice stays valid.
	checkpoints []checkpoint
	worstPairs  []ranked
	// cache holds the blocks used last, the latest first.
	cache []*loadedBlock
}

// checkpoint is a block without its text.
type checkpoint struct {
	block
	size      [2]int
	endRow    int64
	inherited legacy
	// has says whether any row is selected by each filter.
	has [FailingRows + 1]bool
}

// loadedBlock is a block that has been read and tallied again. It is read-only.
type loadedBlock struct {
	index int
	block
	tally     tally
	inherited legacy
}

func (l *liveRows) add(j *job, sums *totals) {
	c := checkpoint{
		block:     block{start: j.start, script: slices.Clone(j.script), firstRow: j.firstRow},
		size:      [2]int{len(j.text[sideA]), len(j.text[sideB])},
		endRow:    sums.rows,
		inherited: sums.inherited,
		has:       [...]bool{true, len(j.tally.rows) > 0, slices.ContainsFunc(j.tally.rows, isFailing)},
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.checkpoints, l.worstPairs = append(l.checkpoints, c), sums.worst.pairs
}

func (l *liveRows) snapshot() []checkpoint {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.checkpoints
}

func (l *liveRows) length() int64 {
	if all := l.snapshot(); len(all) > 0 {
		return all[len(all)-1].endRow
	}
	return 0
}

func (l *liveRows) known(int64) (Range, bool) { return Range{0, math.MaxInt64}, true }

func (l *liveRows) worst() []Located {
	l.mu.Lock()
	defer l.mu.Unlock()
	return located(l.worstPairs)
}

// blockOf finds the checkpoint with a row, or the nearest.
func blockOf(all []checkpoint, row int64) int {
	return min(len(all)-1, sort.Search(len(all), func(i int) bool { return all[i].endRow > row }))
}

func (l *liveRows) read(ctx context.Context, c *checkpoint) (block, error) {
	b := c.block
	for side, file := range l.files {
		b.text[side] = make([]byte, c.size[side])
		n, err := file.ReadAt(b.text[side], b.start[side].Offset)
		if err != nil && (n < c.size[side] || !errors.Is(err, io.EOF)) {
			return block{}, fmt.Errorf("reading line %d again: %w", b.start[side].Line+1, err)
		}
	}
	return b, context.Cause(ctx)
}

func (l *liveRows) load(ctx context.Context, all []checkpoint, index int) (*loadedBlock, error) {
	if loaded := l.remember(index, nil); loaded != nil {
		return loaded, nil
	}
	b, err := l.read(ctx, &all[index])
	if err != nil {
		return nil, err
	}
	loaded := &loadedBlock{index: index, block: b, inherited: all[index].inherited}
	newTallier(l.rules, l.names, 1).count(&cut{block: b}, hints{floor: math.Inf(1), inherited: loaded.inherited}, &loaded.tally)
	if loaded.tally.err != nil {
		return nil, loaded.tally.err
	}
	return l.remember(index, loaded), nil
}

// remember puts a block first in the cache and returns it: the cached one, or else fresh.
func (l *liveRows) remember(index int, fresh *loadedBlock) *loadedBlock {
	const cacheBytes = 12 << 20
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := slices.IndexFunc(l.cache, func(b *loadedBlock) bool { return b.index == index }); i >= 0 {
		fresh = l.cache[i]
		l.cache = slices.Delete(l.cache, i, i+1)
	}
	if fresh == nil {
		return nil
	}
	l.cache = slices.Insert(l.cache, 0, fresh)
	// Three stay in any case: showing a row needs its block and the differences on each side.
	for i, size := 0, 0; i < len(l.cache); i++ {
		if size += l.cache[i].size(); size > cacheBytes && i >= 3 {
			l.cache = slices.Delete(l.cache, i, len(l.cache))
		}
	}
	return fresh
}

func (b *loadedBlock) size() int {
	const rowBytes = 80
	return len(b.text[sideA]) + len(b.text[sideB]) + rowBytes*len(b.tally.rows)
}

func (l *liveRows) row(ctx context.Context, index int64) (Row, error) {
	all := l.snapshot()
	b, err := l.load(ctx, all, blockOf(all, index))
	if err != nil {
		return Row{}, err
	}
	view := blockView{block: &b.block, log: b.tally.headings, inherited: b.inherited.headings, pair: &linePair{rules: l.rules}}
	for raw := range b.from(int(index - b.firstRow)) {
		return view.render(raw, anyField, liveLineBytes), nil
	}
	return Row{}, fmt.Errorf("there is no row %d", index)
}

// scan calls find on each block from the one with the row after from, until it finds a row.
func (l *liveRows) scan(from int64, way Direction, find func(all []checkpoint, i int) (int64, bool, error)) (int64, bool, error) {
	all := l.snapshot()
	for i := blockOf(all, from+int64(way)); i >= 0 && i < len(all); i += int(way) {
		if row, found, err := find(all, i); found || err != nil {
			return row, found, err
		}
	}
	return 0, false, nil
}

func (l *liveRows) next(ctx context.Context, from int64, way Direction, filter Filter) (int64, bool, error) {
	if filter == AllRows {
		row := from + int64(way)
		return row, row >= 0 && row < l.length(), nil
	}
	return l.scan(from, way, func(all []checkpoint, i int) (int64, bool, error) {
		if !all[i].has[filter] {
			return 0, false, nil
		}
		b, err := l.load(ctx, all, i)
		if err != nil {
			return 0, false, err
		}
		rows := b.tally.rows
		indexOf := func(i int) int64 { return b.firstRow + int64(rows[i].index) }
		row, found := firstBeyond(len(rows), indexOf, from, way, func(i int) bool { return filter.selects(rows[i].status()) })
		return row, found, nil
	})
}

// firstBeyond finds, among n rows in order, the first beyond from that is wanted.
func firstBeyond(n int, indexOf func(int) int64, from int64, way Direction, wanted func(int) bool) (int64, bool) {
	i := sort.Search(n, func(i int) bool { return indexOf(i) > from })
	if way == Backward {
		i = sort.Search(n, func(i int) bool { return indexOf(i) >= from }) - 1
	}
	for ; i >= 0 && i < n; i += int(way) {
		if wanted(i) {
			return indexOf(i), true
		}
	}
	return 0, false
}

func (l *liveRows) search(ctx context.Context, from int64, way Direction, pattern *regexp.Regexp) (int64, bool, error) {
	matches := func(line []byte) bool { return len(line) > 0 && pattern.Match(withoutEnding(line)) }
	mayHold := blockFilter(pattern)
	return l.scan(from, way, func(all []checkpoint, i int) (row int64, found bool, err error) {
		b, err := l.read(ctx, &all[i])
		if err != nil || !mayHold(b.text[sideA]) && !mayHold(b.text[sideB]) {
			return 0, false, err
		}
		for raw := range b.from(0) {
			index := b.firstRow + int64(raw.index)
			if (index-from)*int64(way) <= 0 {
				continue
			}
			if a, b := raw.text[sideA], raw.text[sideB]; matches(a) || string(a) != string(b) && matches(b) {
				if row, found = index, true; way == Forward {
					break
				}
			}
		}
		return row, found, nil
	})
}

// blockFilter returns a quick test that a text fails only if no line of it
// matches. The regexp package is slow on a word in any case, the usual search.
func blockFilter(pattern *regexp.Regexp) func(text []byte) bool {
	tree, err := syntax.Parse(pattern.String(), syntax.Perl)
	if err != nil || tree.Op != syntax.OpLiteral || slices.Max(tree.Rune) >= utf8.RuneSelf {
		return func([]byte) bool { return true }
	}
	word := bytes.ToLower([]byte(string(tree.Rune)))
	return func(text []byte) bool { return bytes.Contains(bytes.ToLower(text), word) }
}

func (l *liveRows) rowOfLine(_ context.Context, side int, line int64) (int64, error) {
	all := l.snapshot()
	i := sort.Search(len(all), func(i int) bool { return all[i].start[side].Line >= line }) - 1
	if i < 0 {
		return 0, nil
	}
	row, ahead := all[i].firstRow, line-all[i].start[side].Line-1
	for _, step := range all[i].script {
		if step.Op.Has(side) {
			if ahead < int64(step.Count) {
				return row + ahead, nil
			}
			ahead -= int64(step.Count)
		}
		row += int64(step.Count)
	}
	return row - 1, nil
}
