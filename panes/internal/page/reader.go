package page

import (
	"regexp"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// Reader is a page that scrolls and can be searched.
type Reader struct {
	Scroller
	// match is 1 + the line of the last match.
	match int
}

// Scroll takes the keys that move and the wheel, and reports whether input was one.
func (r *Reader) Scroll(input tea.Msg, keys *panes.Keys, height int) bool {
	step, moves := list.Step(input, keys, height)
	if moves {
		r.Top, r.match = r.Top+min(step, len(r.Lines)), 0
		r.Clamp(height)
	}
	return moves
}

// Find scrolls to the next line that matches, going by way. A fresh search starts at the top of the screen.
func (r *Reader) Find(pattern *regexp.Regexp, way int, fresh bool, height int) bool {
	from := min(r.match-1, len(r.Lines))
	if fresh || r.match == 0 {
		from = r.Top - max(way, 0)
	}
	at, found := list.Find(len(r.Lines), from, way, func(i int) bool { return pattern.MatchString(plain(r.Lines[i])) })
	if found {
		if r.match = at + 1; at < r.Top || at >= r.Top+height-1 {
			r.Top = at - height/3
		}
		r.Clamp(height)
	}
	return found
}

// Draw is the lines on screen, with what matches pattern picked out. Pattern may be nil.
func (r *Reader) Draw(pens *styled.Pens, pattern *regexp.Regexp, width, height int) []styled.Line {
	r.Clamp(height)
	lines := styled.Fill(r.Window(pens, width, height), height)
	for i, line := range lines {
		if text := plain(line); pattern != nil && pattern.MatchString(text) {
			lines[i] = Highlight(pens, styled.Plain, text, pattern)
		}
	}
	return lines
}

// Highlight draws text in pen, with what matches pattern picked out. Pattern may be nil.
func Highlight(pens *styled.Pens, pen styled.Pen, text string, pattern *regexp.Regexp) styled.Line {
	if pattern == nil {
		return styled.Text(pen, text)
	}
	return styled.Paint(text, pen, Matches(pens, text, pattern))
}

// Matches are the strokes that pick out what matches pattern, which may be nil.
func Matches(pens *styled.Pens, text string, pattern *regexp.Regexp) (strokes []styled.Stroke) {
	if pattern == nil {
		return nil
	}
	for _, match := range pattern.FindAllStringIndex(text, -1) {
		strokes = append(strokes, styled.Stroke{Start: match[0], End: match[1], Pen: pens.Match})
	}
	return strokes
}

// Plain is the text of lines, for copying.
func Plain(lines []styled.Line) string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = strings.TrimRight(plain(line), " ")
	}
	return strings.Join(texts, "\n")
}

func plain(line styled.Line) string { return ansi.Strip(line.String()) }
