package dropin

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ulpscope/ulpscope/engine/dropin/internal/edit"
	"github.com/ulpscope/ulpscope/engine/dropin/internal/field"
	"github.com/ulpscope/ulpscope/engine/dropin/internal/options"
	"github.com/ulpscope/ulpscope/engine/internal/lines"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// How far ahead in each file the aligner looks.
const (
	windowLines = 1 << 17
	windowBytes = 16 << 20
	// glanceBytes is how far it looks while the files keep in step, which stays in the processor's cache.
	glanceBytes = 2 * blockSize
)

// aligner puts together the lines that are equal but for their blurred fields, a window at a time.
type aligner struct {
	windows [2]window
	effort  int
	// rows are decided, and the first few of them taken into blocks.
	rows  []row
	taken int
}

// window is the lines of one file that have been looked at and not taken.
type window struct {
	file       *options.File
	ignoreCase bool
	feed       *lines.Feed
	fields     *field.Scanner
	seed       maphash.Seed
	spelling   []byte

	keys    []uint64
	lengths []int
	// taken counts the keys and lengths that the next filling drops.
	taken int
	bytes int
	ended bool
}

func newAligner(o *options.Options, feeds [2]*lines.Feed) *aligner {
	a, seed := &aligner{effort: 1 << 10}, maphash.MakeSeed()
	if o.Minimal {
		a.effort = 1 << 14
	} else if o.Hasty {
		a.effort = 1 << 8
	}
	for side, feed := range feeds {
		file := &o.Files[side]
		a.windows[side] = window{file: file, ignoreCase: o.IgnoreCase, feed: feed, fields: field.NewScanner(&file.Syntax), seed: seed}
	}
	return a
}

func (a *aligner) next(ctx context.Context, b *block) error {
	if a.taken == len(a.rows) {
		a.rows, a.taken = a.rows[:0], 0
		if err := a.decide(ctx); err != nil {
			return err
		}
	}
	var counts, sizes [2]int
	for b.rows = b.rows[:0]; a.taken < len(a.rows) && max(sizes[0], sizes[1]) < blockSize; a.taken++ {
		b.rows = append(b.rows, a.rows[a.taken])
		for side := range a.windows {
			if w := &a.windows[side]; a.rows[a.taken].has(side) {
				sizes[side] += w.lengths[w.taken+counts[side]]
				counts[side]++
			}
		}
	}
	for side, count := range counts {
		w := &a.windows[side]
		b.before[side] = w.feed.Position().Line
		b.text[side] = w.feed.Take(b.text[side][:0], sizes[side], count)
		w.taken, w.bytes = w.taken+count, w.bytes-sizes[side]
	}
	return nil
}

// decide aligns the windows. Unless they reach the files' ends it keeps only the first
// half, since the lines near a window's end may belong with some not yet seen.
func (a *aligner) decide(ctx context.Context) error {
	first, second := &a.windows[0], &a.windows[1]
	if err := a.matchAhead(glanceBytes); err != nil {
		return err
	}
	if len(a.rows) == min(len(first.keys), len(second.keys)) && !first.ended && !second.ended {
		return nil
	}
	if err := a.matchAhead(windowBytes); err != nil {
		return err
	}
	keys := [2][]uint64{first.keys, second.keys}
	if 4*len(a.rows) > min(len(keys[0]), len(keys[1])) && (!first.ended || !second.ended) {
		return nil // this is progress enough, without a search
	}
	a.rows = a.rows[:0]
	changes := edit.Changes(ctx, keys, a.effort)
	for at := [2]int{}; at[0] < len(keys[0]) || at[1] < len(keys[1]); {
		if first.halfDecided(at[0]) || second.halfDecided(at[1]) {
			break
		}
		r := rowAt(changes, at)
		a.rows = append(a.rows, r)
		for side := range at {
			if r.has(side) {
				at[side]++
			}
		}
	}
	return ctx.Err()
}

// matchAhead fills the windows to size, and makes rows of the lines that they start with alike.
func (a *aligner) matchAhead(size int) error {
	first, second := &a.windows[0], &a.windows[1]
	var errs [2]error
	var filling sync.WaitGroup
	filling.Go(func() { errs[0] = first.fill(size) })
	errs[1] = second.fill(size)
	filling.Wait()
	for i := len(a.rows); i < min(len(first.keys), len(second.keys)) && first.keys[i] == second.keys[i]; i++ {
		a.rows = append(a.rows, matched)
	}
	return errors.Join(errs[:]...)
}

// rowAt pairs changed lines while both sides have some.
func rowAt(changes [2][]bool, at [2]int) row {
	switch first, second := at[0] < len(changes[0]) && changes[0][at[0]], at[1] < len(changes[1]) && changes[1][at[1]]; {
	case first && second:
		return changed
	case first:
		return onlyFirst
	case second:
		return onlySecond
	}
	return matched
}

func (w *window) halfDecided(count int) bool { return !w.ended && 2*count >= len(w.keys) }

func (w *window) fill(size int) error {
	w.keys, w.lengths, w.taken = slices.Delete(w.keys, 0, w.taken), slices.Delete(w.lengths, 0, w.taken), 0
	for !w.ended && len(w.keys) < windowLines && w.bytes < size {
		line, err := w.feed.LineAt(w.bytes)
		if err != nil {
			return err
		}
		if w.ended = len(line) == 0; !w.ended {
			w.keys, w.lengths, w.bytes = append(w.keys, w.key(line)), append(w.lengths, len(line)), w.bytes+len(line)
		}
	}
	return nil
}

// key hashes a line's fields, spelled so that equal values and blurred fields look alike.
func (w *window) key(line []byte) uint64 {
	f, text := w.fields, w.spelling[:0]
	for f.Reset(line); ; text = append(text, '\n') {
		for count := f.Run(); count > 0 && w.file.BlurredNumbers.Has(f.Position+1); count-- {
			f.Step()
			text = append(text, '\n')
		}
		if !f.Next() {
			break
		}
		switch {
		case w.file.Blurred.Has(f.Position):
		case !f.IsNumber():
			start := len(text)
			text = append(text, f.Text()...)
			for i := start; w.ignoreCase && i < len(text); i++ {
				text[i] = field.Lower(text[i])
			}
		case !w.file.BlurredNumbers.Has(f.Position):
			text = appendValue(append(text, 0), &f.Number)
		}
	}
	w.spelling = text
	return maphash.Bytes(w.seed, text)
}

// appendValue spells equal numbers the same.
func appendValue(dst []byte, n *field.Number) []byte {
	if n.Long != nil {
		return appendDecimal(appendDecimal(dst, n.Long.Re), n.Long.Im)
	}
	var room [24]byte
	digits := room[:0]
	if n.Negative {
		digits = append(digits, '-')
	}
	return append(appendPart(dst, strconv.AppendUint(digits, n.Digits, 10), n.Exp), ';')
}

func appendDecimal(dst []byte, d numtext.Decimal) []byte {
	digits, power, _ := strings.Cut(d.String(), "e")
	exp, _ := strconv.Atoi(power) // String wrote it
	return appendPart(dst, []byte(digits), exp)
}

// appendPart spells digits × 10^exp, which may have a sign, and ends it with a semicolon.
func appendPart(dst, digits []byte, exp int) []byte {
	if significant := bytes.TrimRight(digits, "-0"); len(significant) > 0 {
		dst = binary.AppendVarint(append(append(dst, significant...), 'e'), int64(exp+len(digits)-len(significant)))
	}
	return append(dst, ';')
}
