package diff

import (
	"slices"

	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// chooseNumber picks the cursor's number after a move up or down, which never scrolls sideways.
func (p *pane) chooseNumber() {
	l := &p.lines
	r, _ := l.current()
	width := p.layout().text
	l.pair = r.best(func(i int) float64 {
		const outweighs = 1 << 24 // any distance in cells
		e := r.sides[0].extents[i]
		score := e.nearness(l.goal)
		if e.end > l.offsets[0] && e.start < l.offsets[0]+width {
			score += 4 * outweighs
		}
		if !l.pinned {
			score += float64(severity(r.status(i)) * outweighs)
			if r.curious(i) {
				score += outweighs / 2
			}
		}
		return score
	})
}

// land puts the cursor on a pair of its row, or with -1 on the line, and scrolls sideways to it.
func (p *pane) land(pair int) {
	l := &p.lines
	r, _ := l.current()
	l.pair, l.pinned = pair, false
	a, b := r.sides[0].extents, r.sides[1].extents
	switch {
	case pair >= 0:
		l.goal = (a[pair].start + a[pair].end) / 2
		p.showCells(a[pair], b[pair])
	case len(a) > 0 && len(b) > 0:
		p.showCells(a[0], b[0])
	case len(a)+len(b) > 0:
		first := slices.Concat(a, b)[0]
		p.showCells(first, first)
	case !r.hidden():
		l.offsets = [2]int{}
	}
}

// showCells scrolls sideways until a and b are in sight. The two sides scroll
// as one unless the cells are too far apart for that.
func (p *pane) showCells(a, b extent) {
	l, width := &p.lines, p.layout().text
	both := extent{min(a.start, b.start), max(a.end, b.end)}
	if both.end-both.start+2 <= width {
		a, b = both, both
	}
	r, _ := l.current()
	length := max(r.sides[0].width, r.sides[1].width)
	l.offsets = [2]int{offsetShowing(a, l.offsets[0], width, length), offsetShowing(b, l.offsets[0], width, length)}
}

// offsetShowing is how far to scroll a line of some length, now at offset, for e to be within width.
func offsetShowing(e extent, offset, width, length int) int {
	// The first and last cells may be taken by the signs that the line goes on.
	fitsFrom := func(offset int) bool {
		return (e.start > offset || offset == 0) && (e.end < offset+width || length <= offset+width)
	}
	switch slack := width - (e.end - e.start); {
	case fitsFrom(offset):
		return offset
	case fitsFrom(0):
		return 0
	case slack < 2:
		return max(e.start-1, 0)
	default:
		return max(min(e.start-slack/2, length-width), 0)
	}
}

// stepSideways goes to a neighbouring number. Where there is none, it scrolls.
func (p *pane) stepSideways(step int) {
	r, pair := p.lines.current()
	if next := pair + step; pair >= 0 && next >= 0 && next < len(r.Pairs) {
		p.pin(next)
		return
	}
	if step < 0 || max(r.sides[0].width-p.lines.offsets[0], r.sides[1].width-p.lines.offsets[1]) > p.layout().text {
		p.scrollSideways(step)
	}
}

func (p *pane) pin(pair int) {
	p.land(pair)
	p.lines.pinned = true
}

// scrollSideways moves by a third of the screen a step, as far as the lines on it go.
func (p *pane) scrollSideways(steps int) {
	l, width := &p.lines, p.layout().text
	widest := 0
	for _, r := range p.rowsOnScreen() {
		widest = max(widest, r.sides[0].width, r.sides[1].width)
	}
	limit := max(widest-width, l.offsets[0])
	offset := int(min(max(int64(l.offsets[0])+int64(steps)*int64(max(width/3, 1)), 0), int64(limit)))
	l.offsets = [2]int{offset, offset}
}

func (p *pane) rowsOnScreen() []row {
	l := &p.lines
	rows, stacked := l.window.rows[l.window.find(l.top):], p.layout().stacked
	end := 0
	for room := p.listHeight(); end < len(rows) && room > 0; end++ {
		room -= rows[end].height(stacked)
	}
	return rows[:end]
}

// landOnMatch scrolls to the first match of the cursor's row, and takes the number in it, if there is one.
func (p *pane) landOnMatch() {
	r, _ := p.lines.current()
	for _, s := range r.sides {
		if len(s.matches) == 0 {
			continue
		}
		match := extent{styled.Column(s.Text, s.matches[0][0]), styled.Column(s.Text, s.matches[0][1])}
		inMatch := slices.IndexFunc(s.extents[:len(r.Pairs)], func(e extent) bool { return e.start < match.end && match.start < e.end })
		p.land(inMatch)
		p.showCells(match, match)
		if inMatch < 0 {
			p.lines.goal = match.end
			p.chooseNumber()
		}
		return
	}
	p.land(r.worst)
}
