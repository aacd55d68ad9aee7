package numdiff

import (
	"iter"

	"github.com/ulpscope/ulpscope/engine/internal/align"
	"github.com/ulpscope/ulpscope/engine/internal/lines"
)

// block is a stretch of whole lines from each side, and how they pair up.
type block struct {
	text   [2][]byte
	start  [2]lines.Position
	script align.Script
	// firstRow is known once the blocks before have been accepted.
	firstRow int64
}

func (b *block) rows() int {
	total := 0
	for _, step := range b.script {
		total += int(step.Count)
	}
	return total
}

// rawRow is a row of a block, as it is in the inputs.
type rawRow struct {
	// index counts from the block's first row.
	index int
	op    align.Op
	text  [2][]byte
	// line is the number of each side's line, or of its next one where the row has none.
	line [2]int64
}

// from yields the rows from the given one on.
func (b *block) from(first int) iter.Seq[rawRow] {
	return func(yield func(rawRow) bool) {
		rest := b.text
		row := rawRow{line: [2]int64{b.start[sideA].Line + 1, b.start[sideB].Line + 1}}
		for _, step := range b.script {
			row.op = step.Op
			for end := row.index + int(step.Count); row.index < end; {
				wanted := row.index >= first
				count := max(1, min(first, end)-row.index)
				row.text = [2][]byte{}
				for side := range rest {
					if step.Op.Has(side) {
						row.text[side], rest[side] = lines.Split(rest[side], count)
					}
				}
				if wanted && !yield(row) {
					return
				}
				row.advance(count)
			}
		}
	}
}

func (r *rawRow) advance(count int) {
	r.index += count
	for side := range r.line {
		if r.op.Has(side) {
			r.line[side] += int64(count)
		}
	}
}
