package report

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// window is the columns of a quoted line that are shown.
type window struct {
	from, size int
}

// follow moves w, if it has to, so that it holds what is most worth seeing in l.
func (w window) follow(l line) window {
	start, end, ok := l.focus()
	if ok && (start < w.from+min(w.from, 1) || end >= w.from+w.size) {
		w.from = max(0, min(start-1, (start+end-w.size)/2, width(l.String())-w.size+1))
	}
	return w
}

// focus finds the columns of the value that a mark is on, or else of the first failing one, or else of the first tolerated one.
func (l line) focus() (start, end int, ok bool) {
	for _, sought := range []func(piece) bool{
		func(p piece) bool { return p.Pointed },
		func(p piece) bool { return p.Status == finding.Failing },
		func(p piece) bool { return p.Status == finding.Tolerated },
	} {
		start = 0
		for _, p := range l.Pieces {
			if end = start + width(p.String()); sought(p) {
				return start, end, true
			}
			start = end
		}
	}
	return 0, 0, false
}

func (l line) differences() (count int) {
	for _, p := range l.Pieces {
		if p.Status != finding.Neutral {
			count++
		}
	}
	return count
}

// clip keeps what w shows of l, with "…" where text is cut. A value is kept
// whole or dropped whole, and the line's focus is kept even if it is too wide.
func (w window) clip(l line) line {
	total := width(l.String())
	if w.from == 0 && total <= w.size {
		return l
	}
	from, to := w.from+min(w.from, 1), w.from+w.size
	if total > to {
		to--
	}
	if _, end, ok := l.focus(); ok {
		to = max(to, end)
	}
	var kept []piece
	if w.from > 0 {
		kept = append(kept, piece{Before: "…"})
	}
	start := 0
	for _, p := range l.Pieces {
		end := start + width(p.String())
		switch {
		case end <= from || start >= to:
		case start >= from && end <= to:
			kept = append(kept, p)
		case p.Value && end <= to:
			kept = append(kept, piece{Before: spaces(end - from)})
		case !p.Value:
			kept = append(kept, piece{Before: ansi.Cut(p.Before, max(from-start, 0), to-start)})
		}
		start = end
	}
	if total > to {
		kept = append(kept, piece{Before: "…"})
	}
	l.Pieces = kept
	return l
}

// carets is the line to print under l: ^ under failing characters, ~ under tolerated ones.
func (l line) carets() string {
	var under strings.Builder
	for _, p := range l.Pieces {
		caret := "^"
		if p.Status == finding.Tolerated {
			caret = "~"
		}
		under.WriteString(spaces(width(p.Before)) + strings.Repeat(caret, width(p.Marked)) + spaces(width(p.After)))
	}
	return strings.TrimRight(under.String(), " ")
}

// covers reports whether the carets in a include all those in b.
func covers(a, b string) bool {
	for i := range len(b) {
		if b[i] != ' ' && (i >= len(a) || a[i] != b[i]) {
			return false
		}
	}
	return true
}

// isContext reports whether the row's lines say the same, so that one can stand for all.
func (r excerptRow) isContext() bool {
	words := strings.Fields(r.Lines[0].String())
	return r.Status == finding.Neutral && len(r.Lines) > 1 &&
		!slices.ContainsFunc(r.Lines, func(l line) bool { return !slices.Equal(words, strings.Fields(l.String())) })
}

// gutter lays out what stands left of a quoted line: status, side and line number.
type gutter struct {
	sideWidth, numberWidth int
}

func gutterOf(e excerpt) gutter {
	var g gutter
	for _, row := range e.Rows {
		for _, l := range row.Lines {
			g.sideWidth = max(g.sideWidth, len(l.Side))
			g.numberWidth = max(g.numberWidth, len(lineNumber(l)))
		}
	}
	return g
}

func (g gutter) text(side, number string) string {
	return joinGiven(" ", padRight(side, g.sideWidth), padLeft(number, g.numberWidth), "│")
}

// lineNumber is empty for a line that is not from a file.
func lineNumber(l line) string {
	if l.Number <= 0 {
		return ""
	}
	return strconv.FormatInt(l.Number, 10)
}

// excerpt stacks the sides of each row, with carets under what differs.
func (t *textReport) excerpt(e excerpt) {
	if len(e.Rows) == 0 {
		return
	}
	g := gutterOf(e)
	blank := indent + "  " + t.paint(faint, g.text("", "")) + " "
	view := window{size: max(t.width-width(blank), minWrapWidth)}
	if !t.clipLines {
		view.size = math.MaxInt32
	}
	// Start where the first difference is, so that the headings above it line up.
	for _, l := range e.Rows[e.focus()].Lines {
		view = view.follow(l)
	}
	for i, row := range e.Rows {
		if row.AfterGap && i > 0 {
			t.line(blank + "⋯")
		}
		view = t.excerptRow(row, g, blank, view)
	}
}

func (t *textReport) excerptRow(row excerptRow, g gutter, blank string, view window) window {
	lines, context := slices.Clone(row.Lines), row.isContext()
	if context {
		lines = lines[:1]
	}
	for _, l := range lines {
		view = view.follow(l)
	}
	unseen := 0
	for i, l := range lines {
		lines[i] = view.follow(l).clip(l)
		unseen = max(unseen, l.differences()-lines[i].differences())
	}
	if unseen > 0 { // the remark may be about one of them
		row.Remark = joinGiven("; ", strconv.Itoa(unseen)+" more out of view", row.Remark)
	}
	symbol, under := t.paint(statusStyle(row.Status), statusSymbol(row.Status)), ""
	for i, l := range lines {
		// Where the sides' carets line up, one line of them serves both.
		if carets := l.carets(); covers(carets, under) {
			under = carets
		} else if !covers(under, carets) {
			t.line(blank + t.paint(statusStyle(row.Status), under))
			under = carets
		}
		side := l.Side
		if context {
			side = ""
		}
		if i > 0 {
			symbol = " "
		}
		text := indent + symbol + " " + t.paint(faint, g.text(side, lineNumber(l))) + " "
		for _, p := range l.Pieces {
			text += t.piece(p)
		}
		t.line(text)
	}
	t.remark(blank, under, row)
	return view
}

// remark puts the row's remark after the carets or before them, or failing that, under them.
func (t *textReport) remark(blank, under string, row excerptRow) {
	carets, remark := strings.TrimLeft(under, " "), t.paint(faint, row.Remark)
	before, room := len(under)-len(carets), t.width-width(blank)
	carets = t.paint(statusStyle(row.Status), carets)
	switch beside := len(columnGap) + width(remark); {
	case under != "" && len(under)+beside <= room:
		t.line(blank + spaces(before) + carets + columnGap + remark)
		return
	case beside <= before:
		t.line(blank + padLeft(remark+columnGap, before) + carets)
		return
	case under != "":
		t.line(blank + spaces(before) + carets)
	}
	if row.Remark != "" {
		for _, text := range wrap(row.Remark, room) {
			t.line(blank + t.paint(faint, text))
		}
	}
}
