package numdiff

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// clipRange is the part of a line that is shown: limit bytes, with focus well inside.
func clipRange(length, focus, limit int) (from, to int) {
	if length <= limit || focus < limit/2 {
		return 0, min(length, limit)
	}
	from = min(focus-limit/4, length-limit)
	return from, from + limit
}

// shown makes the part of raw around focus safe to show, and moves the spans
// to match. With keepAll it widens the part to hold every span; otherwise it drops those outside.
func shown(raw []byte, spans []finding.Span, focus, limit int, keepAll bool) (string, []finding.Span) {
	from, to := clipRange(len(raw), focus, limit)
	if !keepAll {
		spans = slices.DeleteFunc(spans, func(s finding.Span) bool { return s.Start < from || s.End > to })
	} else if len(spans) > 0 {
		from, to = min(from, spans[0].Start), max(to, spans[len(spans)-1].End)
	}
	var out strings.Builder
	if from > 0 {
		out.WriteString("…")
	}
	at, column, width := from, utf8.RuneCount(raw[:from])+1, 0
	copyUpTo := func(end int) int {
		const tabStop = 8
		column += utf8.RuneCount(raw[at:end])
		for piece := range strings.SplitAfterSeq(string(raw[at:end]), "\t") {
			piece, tabbed := strings.CutSuffix(piece, "\t")
			piece = finding.Visible(piece)
			if width += utf8.RuneCountInString(piece); tabbed {
				piece += strings.Repeat(" ", tabStop-width%tabStop)
				width += tabStop - width%tabStop
			}
			out.WriteString(piece)
		}
		at = end
		return out.Len()
	}
	for i := range spans {
		s := &spans[i]
		start := copyUpTo(s.Start)
		s.Column = column
		s.Start, s.End = start, copyUpTo(s.End)
	}
	if copyUpTo(to); to < len(raw) {
		out.WriteString("…")
	}
	return out.String(), spans
}
