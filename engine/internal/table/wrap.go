package table

import (
	"bytes"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// bareWidth counts the numbers of a short line that holds nothing else, and is otherwise 0.
func bareWidth(line []byte) (width int) {
	const longest = 512
	if len(line) > longest {
		return 0
	}
	for field := range bytes.FieldsSeq(line) {
		if _, ok := numtext.Parse(field, false); !ok {
			return 0
		}
		width++
	}
	return width
}

// findWrap looks ahead from the latest line for rows that wrap over several, as Fortran's do.
// It returns the widths of those lines, if they are not all equal and recur.
func (s *scanner) findWrap(first int) []int {
	const mostLines, repeats = 64, 3
	widths := []int{first}
	for offset := 0; len(widths) < mostLines*repeats; {
		line, _ := s.feed.LineAt(offset) // an error comes again when the line's turn does
		width := bareWidth(line)
		if width == 0 {
			break
		}
		widths, offset = append(widths, width), offset+len(line)
	}
	for period := 2; period*repeats <= len(widths); period++ {
		row := widths[:period]
		if slices.Min(row) < slices.Max(row) && slices.Equal(widths[:period*(repeats-1)], widths[period:period*repeats]) {
			return row
		}
	}
	return nil
}

// unwrap adds to s.text the lines that its row wraps over, and counts them.
func (s *scanner) unwrap() (joined int64) {
	if s.wrap == nil && s.current != nil {
		return 0
	}
	first := bareWidth(s.text)
	if first > 0 && s.current == nil && s.grids[first] == nil && (s.wrap == nil || s.wrap[0] != first) {
		s.wrap = s.findWrap(first)
	}
	if s.wrap == nil || first != s.wrap[0] {
		return 0
	}
	for _, width := range s.wrap[1:] {
		line, _ := s.feed.LineAt(0)
		if bareWidth(line) != width {
			break
		}
		s.text = s.feed.Take(append(bytes.TrimRight(s.text, "\r\n"), ' '), len(line), 1)
		joined++
	}
	return joined
}
