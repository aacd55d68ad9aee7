package numdiff

import (
	"bytes"
	"slices"
	"sort"

	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// headings are the lines that may name the columns of the rows below them: the
// latest lines without numbers, such as a title, the names and their units.
type headings [][]byte

const (
	maxHeadings      = 4
	maxHeadingLength = 256 << 10
)

func (h headings) clone() headings {
	copied := make(headings, len(h))
	for i, line := range h {
		copied[i] = slices.Clone(line)
	}
	return copied
}

// headingLog records where the headings change within a block. Before its
// first entry, those that the block inherits apply.
type headingLog []headingChange

type headingChange struct {
	row  int
	line []byte // nil where prose ends a table
	// open says that no row of numbers has followed, so the next heading joins this one.
	open, joins bool
}

// legacy is what a block inherits of the headings before it.
type legacy struct {
	headings
	// open says that the block's first heading would join them. It is kept only under rules by label, where it bears on the verdict.
	open bool
}

// start empties the log, but for headings that the block may add to.
func (log *headingLog) start(from legacy) {
	*log = (*log)[:0]
	for i := len(from.headings) - 1; from.open && i >= 0; i-- {
		*log = append(*log, headingChange{row: -1, line: from.headings[i], open: true, joins: len(*log) > 0})
	}
}

// note takes in a line of a that is not blank.
func (log *headingLog) note(row int, line *numtext.Line) {
	var last *headingChange
	if len(*log) > 0 {
		last = &(*log)[len(*log)-1]
	}
	switch {
	case line.Words == 0 && len(line.Numbers) > 0:
	case line.Words == 0: // a rule, such as the one under the names
		return
	case last != nil && last.open && bytes.HasPrefix(line.Text, []byte("#")) && isCSVHeading(last.line):
		return // CmdStan writes comments between the names and the rows
	case isHeading(line):
		*log = append(*log, headingChange{row: row, line: line.Text, open: true, joins: last != nil && last.open})
		return
	case line.Words > len(line.Numbers) && (last == nil || last.line != nil):
		*log = append(*log, headingChange{row: row})
		return
	}
	log.noteNumbers()
}

// detach copies the heading on a row, if that is one, out of memory that will be reused.
func (log headingLog) detach(row int) {
	if n := len(log); n > 0 && log[n-1].row == row {
		log[n-1].line = slices.Clone(log[n-1].line)
	}
}

// noteNumbers takes in rows of numbers.
func (log *headingLog) noteNumbers() {
	if n := len(*log); n > 0 {
		(*log)[n-1].open = false
	}
}

// isHeading reports a line whose only numbers are indices, as in theta[1], or quantiles, as in 5%.
func isHeading(line *numtext.Line) bool {
	for _, n := range line.Numbers {
		before, after := line.Text[:n.Start], line.Text[n.End:]
		isIndex := n.Integer && (bytes.HasSuffix(before, []byte("[")) || bytes.HasPrefix(after, []byte("]")))
		if !isIndex && (len(line.Numbers) == 1 || !bytes.HasPrefix(after, []byte("%"))) {
			return false
		}
	}
	return len(line.Text) <= maxHeadingLength
}

// isCSVHeading reports names with commas and no spaces, which no title has.
func isCSVHeading(line []byte) bool {
	return bytes.IndexByte(line, ',') >= 0 && bytes.IndexByte(line, ' ') < 0
}

// after gives the headings in force after the first n changes.
func (log headingLog) after(n int, inherited headings) headings {
	if n == 0 {
		return inherited
	}
	var found headings
	for i := n - 1; log[i].line != nil && len(found) < maxHeadings; i-- {
		if found = append(found, log[i].line); !log[i].joins {
			break
		}
	}
	return found
}

// at gives the headings in force at a row.
func (log headingLog) at(row int, inherited headings) headings {
	return log.after(sort.Search(len(log), func(i int) bool { return log[i].row > row }), inherited)
}
