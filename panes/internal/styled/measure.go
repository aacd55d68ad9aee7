package styled

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// Width is the number of cells that text takes. It must hold no control characters.
func Width(text string) int {
	if isASCII(text) {
		return len(text)
	}
	return ansi.StringWidth(text)
}

// Column is the cell at which the byte at offset is drawn. The offset is clamped to the text.
func Column(text string, offset int) int { return Width(text[:boundary(text, offset)]) }

// Wrap breaks text, which may be users', into lines of at most width cells. It
// breaks at blanks only, where the usual wrappers would split 1e-9 at its hyphen.
func Wrap(pen Pen, text string, width int) []Line {
	var lines []Line
	for rest := finding.Visible(text); ; {
		end := fitting(rest, width)
		if blank := strings.LastIndexByte(rest[:min(end+1, len(rest))], ' '); end < len(rest) && blank > 0 {
			end = blank
		}
		lines = append(lines, Text(pen, strings.TrimRight(rest[:end], " ")).Cut(width))
		if rest = strings.TrimLeft(rest[end:], " "); rest == "" {
			return lines
		}
	}
}

// fitting is how many bytes of text fit in width, and at least one character.
func fitting(text string, width int) int {
	end := 0
	for end < len(text) {
		cluster, cells := ansi.FirstGraphemeCluster(text[end:], ansi.GraphemeWidth)
		if width -= cells; width < 0 && end > 0 {
			break
		}
		end += len(cluster)
	}
	return end
}

// Tail is as much of the end of text as fits in width, which suits a path.
func Tail(text string, width int) string {
	text = finding.Visible(text)
	total := Width(text)
	switch {
	case total <= width:
		return text
	case width <= 0:
		return ""
	}
	return theme.Ellipsis + cells(text, total-width+1, total)
}

// cells is the part of text from cell from up to cell end.
func cells(text string, from, end int) string {
	if isASCII(text) {
		return text[min(from, len(text)):min(max(end, from), len(text))]
	}
	var out strings.Builder
	for at := 0; text != "" && at < end; {
		cluster, width := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
		if at >= from && at+width <= end {
			out.WriteString(cluster)
		} else if inside := min(at+width, end) - max(at, from); inside > 0 {
			out.WriteString(strings.Repeat(" ", inside))
		}
		text, at = text[len(cluster):], at+width
	}
	return out.String()
}

// standalone gives a leading combining character a base of its own, since it
// could otherwise change the width of whatever is drawn before it.
func standalone(text string) string {
	if text[0] < utf8.RuneSelf {
		return text
	}
	if cluster, _ := ansi.FirstGraphemeCluster("a"+text, ansi.GraphemeWidth); len(cluster) > 1 {
		return "◌" + text
	}
	return text
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// boundary is the start of the character that holds the byte at offset.
func boundary(text string, offset int) int {
	offset = min(max(offset, 0), len(text))
	for offset > 0 && offset < len(text) && !utf8.RuneStart(text[offset]) {
		offset--
	}
	return offset
}
