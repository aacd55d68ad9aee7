package numdiff

import (
	"errors"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/align"
	"github.com/ulpscope/ulpscope/engine/internal/lines"
)

const (
	// Both sides of a guessed block fit a core's second-level cache.
	guessedBlockBytes = 256 << 10
	alignedBlockBytes = 32 << 10
	maxPenaltyBytes   = 16 << 20
)

// cutter cuts the inputs into blocks. Aligning is serial and slow, so while
// the files keep in step it only guesses that line n goes with line n. Where a
// guess proves wrong it goes back and aligns. Its blocks depend on the inputs
// alone, and not on how many were cut ahead.
type cutter struct {
	feeds    [2]*lines.Feed
	aligner  *align.Aligner
	view     *alignment
	lockstep bool
	// alignUntil is the offset, summed over both sides, from which it guesses again.
	alignUntil int64
}

var errUnsettled = errors.New("earlier blocks must be accepted first")

// cut is a block as the cutter made it.
type cut struct {
	block
	guessed bool
	// effort is the aligner's, before this block.
	effort align.Effort
}

func newCutter(feeds [2]*lines.Feed, r *rules) *cutter {
	view := &alignment{linePair: linePair{rules: r}}
	return &cutter{
		view:       view,
		feeds:      feeds,
		aligner:    align.New(feeds[sideA], feeds[sideB], view, r.Lockstep),
		lockstep:   r.Lockstep,
		alignUntil: 2 * alignedBlockBytes,
	}
}

func (c *cutter) offset() int64 {
	return c.feeds[sideA].Position().Offset + c.feeds[sideB].Position().Offset
}

// next cuts a block into the memory of out. Its script is empty at the end of both inputs.
// Rules by label make aligning depend on the headings so far. Unless those are settled, it then returns errUnsettled.
func (c *cutter) next(out *cut, above legacy, settled bool) error {
	out.start = [2]lines.Position{c.feeds[sideA].Position(), c.feeds[sideB].Position()}
	out.effort, out.script, out.guessed = c.aligner.Effort, out.script[:0], false
	if c.offset() >= c.alignUntil {
		if err := c.guess(out); err != nil || len(out.script) > 0 {
			return err
		}
		// A side has ended, or has a very long line.
		c.alignUntil = c.offset() + 2*guessedBlockBytes
	}
	if c.view.byLabel && !settled {
		return errUnsettled
	}
	c.view.restart(out.start[sideA].Line, above)
	var err error
	out.script, out.text, err = c.aligner.Next(alignedBlockBytes, out.script, [2][]byte{out.text[sideA][:0], out.text[sideB][:0]})
	if c.aligner.Midway() || slices.ContainsFunc(out.script, func(s align.Step) bool { return s.Op != align.Both }) {
		c.alignUntil = max(c.alignUntil, c.offset()+1)
	}
	return err
}

// guess takes as many whole lines from each side as both have in a block.
func (c *cutter) guess(out *cut) error {
	c.aligner.Forget()
	var counts [2]int
	for side, feed := range c.feeds {
		var err error
		if out.text[side], err = feed.Borrow(slices.Grow(out.text[side][:0], guessedBlockBytes)[:guessedBlockBytes]); err != nil {
			return err
		}
		counts[side] = lines.Count(out.text[side])
	}
	count := min(counts[sideA], counts[sideB])
	if min(len(out.text[sideA]), len(out.text[sideB])) < guessedBlockBytes {
		// Too few rows follow a shift near the end to show it, so those are always aligned.
		const lastLines = 64
		count = max(0, count-lastLines)
	}
	for side, feed := range c.feeds {
		kept := lines.DropLast(lines.Whole(out.text[side]), counts[side]-count)
		feed.Settle(out.text[side], len(kept), count)
		out.text[side] = kept
	}
	if count > 0 {
		out.script, out.guessed = append(out.script, align.Step{Op: align.Both, Count: int32(count)}), !c.lockstep
	}
	return nil
}

// undo puts back the latest cuts, the first of which was a wrong guess. That
// stretch will be aligned, and penalty more bytes after it.
func (c *cutter) undo(cuts []*cut, penalty int64) {
	c.aligner.Forget()
	for _, undone := range slices.Backward(cuts) {
		for side, feed := range c.feeds {
			feed.PutBack(undone.text[side], undone.start[side])
		}
	}
	c.aligner.Effort = cuts[0].effort
	c.alignUntil = c.offset() + int64(len(cuts[0].text[sideA])+len(cuts[0].text[sideB])) + penalty
}
