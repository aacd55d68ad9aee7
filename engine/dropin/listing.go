package dropin

import (
	"bytes"
	"unicode/utf8"

	"github.com/ulpscope/ulpscope/engine/dropin/internal/options"
)

const tabStop = 8

// listing sets lines side by side, with a mark between those that differ.
type listing struct {
	*options.Options
	// half is how many columns a line may fill, and right is where the second starts.
	half, right int
}

func newListing(o *options.Options) *listing {
	const gutter = 3
	step := tabStop
	if o.ExpandTabs {
		step = 1
	}
	right := (o.Width + step + gutter) / (2 * step) * step
	return &listing{Options: o, half: min(right-gutter, o.Width-right), right: right}
}

func isComplete(line []byte) bool { return bytes.HasSuffix(line, []byte("\n")) }

func (l *listing) appendRow(dst []byte, lines [2][]byte, differs bool) []byte {
	if !differs && l.HideCommon {
		return dst
	}
	dst, column := l.appendHalf(dst, lines[0], 0)
	if differs {
		mark := l.mark(lines)
		start := (l.half+l.right-1)/2 - len(mark)/2
		dst, column = append(l.pad(dst, column, start), mark...), start+len(mark)
	}
	if len(lines[1]) > 0 && lines[1][0] != '\n' {
		dst, _ = l.appendHalf(l.pad(dst, column, l.right), lines[1], l.right)
	}
	if isComplete(lines[0]) || isComplete(lines[1]) {
		dst = append(dst, '\n')
	}
	return dst
}

func (l *listing) mark(lines [2][]byte) string {
	mark := ":!:"
	if lines[0] == nil {
		mark = ":>:"
	} else if lines[1] == nil {
		mark = ":<:"
	}
	switch first, second := isComplete(lines[0]), isComplete(lines[1]); {
	case l.Listing == options.Overview:
		return mark
	case mark != ":!:":
		return mark[1:2]
	case first == second:
		return "|"
	case first:
		return "/"
	}
	return `\`
}

// appendHalf writes as much of line as fits from the column indent on, and returns the columns that it took.
func (l *listing) appendHalf(dst, line []byte, indent int) ([]byte, int) {
	// The line has got to column, and what is shown of it to shown.
	column, shown := 0, 0
	for len(line) > 0 {
		r, size := utf8.DecodeRune(line)
		switch {
		case r == '\n' || r == '\b':
		case r == '\r':
			dst, column, shown = l.pad(append(dst, '\r'), 0, indent), 0, 0
		case r == '\t':
			stop := column + tabStop - column%tabStop
			if column == shown && (stop < l.half || l.ExpandTabs) {
				shown = min(stop, l.half)
				dst = l.tab(dst, shown-column)
			}
			column = stop
		case column < l.half:
			if dst = append(dst, line[:size]...); r >= ' ' {
				column++
			}
			shown = column
		}
		line = line[size:]
	}
	return dst, shown
}

// tab moves to a tab stop that is width columns on.
func (l *listing) tab(dst []byte, width int) []byte {
	if l.ExpandTabs {
		return append(dst, "        "[:width]...)
	}
	return append(dst, '\t')
}

func (l *listing) pad(dst []byte, from, to int) []byte {
	for stop := from + tabStop - from%tabStop; stop <= to; stop += tabStop {
		dst, from = l.tab(dst, stop-from), stop
	}
	return append(dst, "        "[:max(0, to-from)]...)
}
