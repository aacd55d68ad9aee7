package diff

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

const (
	// contextRows stay unfolded on each side of a difference.
	contextRows = 2
	// mostUnfolded bounds the memory of opened folds; the oldest close again.
	mostUnfolded = 256
)

// lines is the state of the view of the two files.
type lines struct {
	window window
	// outdated asks for the window to be read again.
	outdated bool
	unfolded []numdiff.Range

	// row is the cursor's row and top the first on screen. Either may lie within a fold.
	row, top int64
	// pair is the cursor's number, where the row has numbers.
	pair int
	// goal is the cell that the cursor keeps near on its way up and down. Unless
	// it is pinned there by h, l or a click, it prefers numbers that differ.
	goal   int
	pinned bool
	// offsets are how far each side is scrolled sideways.
	offsets [2]int

	arrangement arrangement
	// typical is measured once, so that the layout keeps still.
	typical typicalLine
	// lastLine is the highest line number seen.
	lastLine int64

	// opening lasts until the cursor is on the first failure or has been moved.
	// wanted, if set, is where to put it instead.
	opening bool
	wanted  *bookmark
	// probed is whether either was tried since the source last grew.
	probed bool
}

func (l *lines) unfold(ranges ...numdiff.Range) {
	all := slices.Concat(l.unfolded, ranges)
	l.unfolded = all[max(len(all)-mostUnfolded, 0):]
}

// current is the cursor's row and number. They are nil and -1 where there is none.
func (l *lines) current() (*row, int) {
	if len(l.window.rows) == 0 {
		return nil, -1
	}
	r := &l.window.rows[l.window.find(l.row)]
	return r, min(max(l.pair, 0), len(r.Pairs)-1)
}

func (p *pane) setWindow(w window) {
	l := &p.lines
	l.window, p.problem = w, nil
	l.outdated = l.outdated || w.atEnd && !p.running && p.source.Len() != w.total
	for i := range w.rows {
		r := &w.rows[i]
		l.lastLine = max(l.lastLine, r.sides[0].Number, r.sides[1].Number)
		p.sawFailure = p.sawFailure || r.Status == finding.Failing
	}
	if l.opening || l.typical.width == 0 {
		l.typical = measure(w.rows)
	}
}

// linesBetween is the height of the rows of the window from position from up to end.
func (p *pane) linesBetween(from, end int) int {
	stacked, height := p.layout().stacked, 0
	for i := from; i < end; i++ {
		height += p.lines.window.rows[i].height(stacked)
	}
	return height
}

// cursorY is the cursor's line on the screen, from 0.
func (p *pane) cursorY() int {
	w := &p.lines.window
	return p.linesBetween(w.find(p.lines.top), w.find(p.lines.row))
}

// topFor is the first position from which the rows up to end take at most height lines.
func (p *pane) topFor(end, height int) int {
	rows, stacked := p.lines.window.rows, p.layout().stacked
	for end > 0 && rows[end-1].height(stacked) <= height {
		end--
		height -= rows[end].height(stacked)
	}
	return end
}

// scrollTo puts the cursor as near as it can be to line y of the screen.
func (p *pane) scrollTo(y int) {
	l := &p.lines
	l.top = l.window.rows[p.topFor(l.window.find(l.row), y)].Index
}

// keepCursorOnScreen scrolls as little as it can. With the cursor on the edge, the
// row that scrolls in is also the one that takes the cursor, and is sent once.
func (p *pane) keepCursorOnScreen() {
	l := &p.lines
	rows, height := l.window.rows, p.listHeight()
	if len(rows) == 0 {
		return
	}
	at := l.window.find(l.row)
	top := max(l.window.find(l.top), p.topFor(at+1, height))
	if l.window.atEnd {
		top = min(top, p.topFor(len(rows), height))
	}
	l.top = rows[min(top, at)].Index
}

// bringIntoView follows a jump: the screen stays if the cursor is on it.
func (p *pane) bringIntoView() {
	l := &p.lines
	if !l.window.holds(l.top) || l.row < l.top || p.cursorY() >= p.listHeight()-1 {
		p.scrollTo(p.listHeight() / 3)
	}
}

// move goes rows down, reading more if the window ends first.
func (p *pane) move(rows int) {
	l := &p.lines
	target := l.window.find(l.row) + rows
	if (target >= 0 || l.window.atStart) && (target < len(l.window.rows) || l.window.atEnd && !l.outdated && p.refill == nil) {
		p.moveWithin(rows)
		return
	}
	from := l.row
	switch rows {
	case list.Far:
		from = p.source.Len() - 1
	case -list.Far:
		from = 0
	}
	p.travel(p.around(atRow(from)), func() { p.moveWithin(rows) }, nil)
}

func (p *pane) moveWithin(rows int) {
	l := &p.lines
	y := p.cursorY()
	l.row = l.window.rows[min(max(l.window.find(l.row)+rows, 0), len(l.window.rows)-1)].Index
	if rows > 1 || rows < -1 {
		p.scrollTo(y)
	}
	p.chooseNumber()
}

// rowsPer turns a step in lines of the screen into one in rows, which may be two lines high.
func (p *pane) rowsPer(step int) int {
	l := &p.lines
	at := l.window.find(l.row)
	switch {
	case distance(step, 0) <= list.WheelStep || distance(step, 0) == list.Far:
		return step
	case step < 0:
		return min(p.topFor(at, -step)-at, -1)
	}
	rows := 1
	for at+rows < len(l.window.rows) && p.linesBetween(at, at+rows+1) <= step {
		rows++
	}
	return rows
}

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
	l.offsets = [2]int{offsetShowing(a, l.offsets[0], width), offsetShowing(b, l.offsets[0], width)}
}

func offsetShowing(e extent, offset, width int) int {
	// The first and last cells may be taken by the signs that the line goes on.
	switch slack := width - (e.end - e.start); {
	case (e.start > offset || offset == 0) && e.end < offset+width:
		return offset
	case e.end < width:
		return 0
	case slack < 2:
		return max(e.start-1, 0)
	default:
		return max(e.start-slack/2, 0)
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
