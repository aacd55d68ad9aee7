// Package styled builds lines of coloured text that are exactly as wide as
// they claim. Text is made safe as it is added, and is measured and cut before
// any escape sequence is put around it, which is also far quicker than doing
// so afterwards.
package styled

import (
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// Line is one line of the screen. The zero value is empty. Its methods return
// a new line and leave the old one as it was.
type Line struct {
	runs  []run
	width int
}

// run is safe text in one pen.
type run struct {
	pen   Pen
	text  string
	width int
}

// Text is a line of text in one pen.
func Text(pen Pen, text string) Line { return Line{}.Add(pen, text) }

// Width is the number of cells that l takes.
func (l Line) Width() int { return l.width }

// Add appends text, which may be users'.
func (l Line) Add(pen Pen, text string) Line {
	l.runs = slices.Clip(l.runs)
	l.push(pen, finding.Visible(text))
	return l
}

// push appends safe text in place.
func (l *Line) push(pen Pen, text string) {
	if text != "" {
		text = standalone(text)
		width := Width(text)
		l.runs = append(l.runs, run{pen, text, width})
		l.width += width
	}
}

// Join appends other lines.
func (l Line) Join(others ...Line) Line {
	l.runs = slices.Clip(l.runs)
	for _, other := range others {
		l.runs = append(l.runs, other.runs...)
		l.width += other.width
	}
	return l
}

// Space appends n blanks.
func (l Line) Space(n int) Line { return l.Repeat(Plain, " ", n) }

// Repeat appends n copies of glyph, if n is positive.
func (l Line) Repeat(pen Pen, glyph string, n int) Line {
	return l.Add(pen, strings.Repeat(glyph, max(n, 0)))
}

// Cut ends l with an ellipsis if it is wider than width.
func (l Line) Cut(width int) Line {
	switch {
	case l.width <= width:
		return l
	case width <= 0:
		return Line{}
	}
	return l.Slice(0, width-1).Add(Plain, theme.Ellipsis)
}

// Fit cuts or pads l to exactly width.
func (l Line) Fit(width int) Line { return l.Cut(width).Space(width - l.width) }

// Right is like [Line.Fit], with the padding on the left.
func (l Line) Right(width int) Line { return Line{}.Space(width - l.width).Join(l.Cut(width)) }

// Slice is at most width cells of l, starting at cell from. Half a wide character is a blank.
func (l Line) Slice(from, width int) Line {
	var out Line
	end, at := from+width, 0
	for _, r := range l.runs {
		if at >= end {
			break
		}
		if at >= from && at+r.width <= end {
			out.runs = append(out.runs, r)
			out.width += r.width
		} else if at+r.width > from {
			out.push(r.pen, cells(r.text, max(from-at, 0), end-at))
		}
		at += r.width
	}
	return out
}

// Over draws l on a background, such as the tint of the cursor's row.
func (l Line) Over(background Pen) Line {
	l.runs = slices.Clone(l.runs)
	for i := range l.runs {
		l.runs[i].pen = background + l.runs[i].pen
	}
	return l
}

// String is l with its escape sequences.
func (l Line) String() string {
	var out strings.Builder
	l.writeTo(&out)
	return out.String()
}

func (l Line) writeTo(out *strings.Builder) {
	for _, r := range l.runs {
		out.WriteString(string(r.pen))
		out.WriteString(r.text)
		if r.pen != Plain {
			out.WriteString(reset)
		}
	}
}

// Stroke gives a pen to the bytes from Start up to End of some text.
type Stroke struct {
	Start, End int
	Pen        Pen
}

// Paint draws text in the base pen, then each stroke over those before it. A
// stroke's ends are clamped to the text and moved back to a character's start.
func Paint(text string, base Pen, strokes []Stroke) Line {
	topmost := make([]int32, len(text)) // for each byte, 1 + the index of its stroke
	for i, s := range strokes {
		for at, end := boundary(text, s.Start), boundary(text, s.End); at < end; at++ {
			topmost[at] = int32(i + 1)
		}
	}
	var line Line
	for start, end := 0, 0; start < len(text); start = end {
		for end < len(text) && topmost[end] == topmost[start] {
			end++
		}
		pen := base
		if topmost[start] > 0 {
			pen = strokes[topmost[start]-1].Pen
		}
		line.push(pen, finding.Visible(text[start:end]))
	}
	return line
}

// Ends puts left and right at the two ends of width cells. Right is dropped if both don't fit.
func Ends(left, right Line, width int) Line {
	if gap := width - left.width - right.width; gap > 0 {
		return left.Space(gap).Join(right)
	}
	return left.Cut(width)
}

// Rule is a horizontal line with a title at its left and, if there is room, an aside at its right.
func Rule(pen Pen, title, aside Line, width int) Line {
	line := Text(pen, "─")
	if title.width > 0 {
		line = line.Space(1).Join(title.Cut(width - 3)).Space(1)
	}
	if gap := width - line.width - aside.width - 3; aside.width > 0 && gap > 0 {
		return line.Repeat(pen, "─", gap).Space(1).Join(aside).Add(pen, " ─")
	}
	return line.Repeat(pen, "─", width-line.width).Cut(width)
}

// Fill cuts lines, or adds empty ones, to make height.
func Fill(lines []Line, height int) []Line {
	filled := make([]Line, max(height, 0))
	copy(filled, lines)
	return filled
}

// Beside sets two blocks next to each other, the left one in width cells.
func Beside(left, right []Line, width int) []Line {
	lines := Fill(left, max(len(left), len(right)))
	for i, line := range right {
		lines[i] = lines[i].Fit(width).Join(line)
	}
	return lines
}

// Screen joins lines into a view of exactly height lines, none wider than width.
func Screen(lines []Line, width, height int) string {
	var out strings.Builder
	for i, line := range Fill(lines, height) {
		if i > 0 {
			out.WriteByte('\n')
		}
		line.Cut(width).writeTo(&out)
	}
	return out.String()
}
