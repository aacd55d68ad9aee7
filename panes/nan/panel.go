package nan

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/nan"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// sideBySide is the least width at which the source stands beside the stack, and not under it.
const sideBySide = 120

// panel explains the cursor's row, with its stack and the source of one frame.
type panel struct {
	// open gives it the whole pane.
	open bool
	// unfolded shows the frames of libraries.
	unfolded bool
	// of is the key of the subject that frame and scroll belong to.
	of string
	// frame indexes the subject's stack, and scroll moves the source from that frame's line.
	frame, scroll int
	// shift moves the source to the left, while the panel is open.
	shift int
	// frameAt gives the frame on each line of the screen that has one, left of the column stackEnd.
	frameAt  map[int]int
	stackEnd int
}

func isOwn(frame nan.Frame) bool { return !frame.Library }

func (p *pane) arrangePanel() {
	s := p.subject()
	if s == nil {
		return
	}
	if p.panel.of != s.key || p.panel.frame >= len(s.stack) || p.folds(s, p.panel.frame) {
		p.panel.of, p.panel.frame, p.panel.scroll = s.key, max(slices.IndexFunc(s.stack, isOwn), 0), 0
	}
}

// folds reports whether a frame is folded away. A stack of nothing but library frames is shown whole.
func (p *pane) folds(s *subject, frame int) bool {
	return s.stack[frame].Library && !p.panel.unfolded && slices.ContainsFunc(s.stack, isOwn)
}

// frame is the chosen one of the cursor's row.
func (p *pane) frame() (nan.Frame, bool) {
	if s := p.subject(); s != nil && p.panel.frame < len(s.stack) {
		return s.stack[p.panel.frame], true
	}
	return nan.Frame{}, false
}

// stepFrame goes towards the callers, or back, past the folded frames.
func (p *pane) stepFrame(steps int) {
	s := p.subject()
	if s == nil {
		return
	}
	way := max(min(steps, 1), -1)
	for at := p.panel.frame + way; steps != 0 && at >= 0 && at < len(s.stack); at += way {
		if !p.folds(s, at) {
			p.panel.frame, p.panel.scroll, steps = at, 0, steps-way
		}
	}
}

// drawPanel fills height lines, from the line top of the screen.
func (p *pane) drawPanel(s *subject, top, height int) []styled.Line {
	if height <= 0 {
		return nil
	}
	var text []styled.Line
	for _, sentence := range s.sentences {
		text = append(text, page.Prose(styled.Plain, sentence, p.width)...)
	}
	for _, mark := range p.marksOn(s.key) {
		note := *mark
		note.Place.Label = "" // it is the panel's title
		text = append(text, page.Mark(&p.pens, &note, p.width)...)
	}
	if s.replay != "" {
		text = append(text, page.Hang(styled.Text(p.pens.Key, " y ").Add(p.pens.Muted, "copies "), p.pens.Accent, s.replay, p.width-1)...)
	}
	if most := max(height/2, 1); len(text) > most {
		text = text[:most]
		text[most-1] = text[most-1].Add(p.pens.Muted, " "+theme.Ellipsis).Cut(p.width)
	}
	lines := append([]styled.Line{page.Title(&p.pens, s.title, s.aside, p.width)}, text...)
	if height > 14 && len(text) > 0 {
		lines = append(lines, styled.Line{})
	}
	room := height - len(lines)
	top += len(lines)
	switch {
	case room <= 0:
	case len(s.stack) == 0 && p.view != graphView:
		lines = append(lines, page.Prose(p.pens.Muted, "The log has no stack for this event.", p.width)...)
	case p.view == graphView && !p.panel.open:
		lines = append(lines, p.drawSource(p.width, room)...)
	case p.width >= sideBySide:
		left := min(p.width*2/5, 72)
		lines = append(lines, styled.Beside(p.drawStack(s, top, left-2, room), p.drawSource(p.width-left, room), left)...)
	default:
		const leastSource = 4
		stackRoom := room - min(len(p.drawSource(p.width, room)), max(room*3/5, min(leastSource, room-1)))
		stack := p.drawStack(s, top, p.width, stackRoom)
		lines = slices.Concat(lines, stack, p.drawSource(p.width, room-len(stack)))
	}
	return lines
}

// drawStack shows at most height lines around the chosen frame, the innermost first.
func (p *pane) drawStack(s *subject, top, width, height int) []styled.Line {
	// A row is a frame, or the first of a run that is folded.
	type row struct{ frame, folded int }
	var rows []row
	chosen, placeWidth := 0, 0
	for i, frame := range s.stack {
		switch {
		case !p.folds(s, i):
			if i == p.panel.frame {
				chosen = len(rows)
			}
			rows, placeWidth = append(rows, row{frame: i}), max(placeWidth, styled.Width(finding.Visible(frame.Place())))
		case i > 0 && p.folds(s, i-1):
			rows[len(rows)-1].folded++
		default:
			rows = append(rows, row{i, 1})
		}
	}
	placeWidth = min(placeWidth, width/2)
	first := max(min(chosen-(height-1)/4, len(rows)-height), 0)
	end := min(first+max(height, 0), len(rows))

	p.panel.frameAt, p.panel.stackEnd = map[int]int{}, width
	var lines []styled.Line
	for i := first; i < end; i++ {
		frame, pen, gutter := s.stack[rows[i].frame], styled.Plain, styled.Line{}.Space(3)
		if frame.Library {
			pen = p.pens.Muted
		}
		if i == chosen {
			pen, gutter = p.pens.Strong, styled.Text(p.pens.Accent, " › ")
		}
		line := gutter.Join(p.highlighted(pen, styled.Tail(frame.Place(), placeWidth)).Fit(placeWidth))
		if frame.File != "" {
			line = line.Space(2).Join(p.highlighted(p.pens.Muted, frame.Function))
		}
		if n := rows[i].folded; n > 0 {
			line = gutter.Add(p.pens.Muted, theme.FoldGlyph+" "+finding.Plural(int64(n), "library frame"))
		}
		if more := styled.Text(p.pens.Muted, " ↓ "+finding.Count(int64(len(s.stack)-rows[min(end, len(rows)-1)].frame))+" more "); i == end-1 && end < len(rows) {
			line = line.Fit(width - more.Width()).Join(more)
		}
		p.panel.frameAt[top+len(lines)] = rows[i].frame
		lines = append(lines, line.Cut(width))
	}
	return lines
}

// clickPanel chooses the frame that was clicked, or unfolds it.
func (p *pane) clickPanel(x, y int) {
	frame, ok := p.panel.frameAt[y]
	if s := p.subject(); ok && s != nil && frame < len(s.stack) && x < p.panel.stackEnd {
		p.panel.unfolded = p.panel.unfolded || p.folds(s, frame)
		p.panel.frame, p.panel.scroll = frame, 0
	}
}
