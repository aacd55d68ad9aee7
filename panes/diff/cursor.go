package diff

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes/internal/list"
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
	// headed is the row whose labels are shown above the numbers, if any.
	headed *row
	// lastLine is the highest line number seen.
	lastLine int64

	// opening lasts until the cursor is on the first failure or has been moved.
	// wanted, if set, is where to put it instead.
	opening bool
	wanted  *bookmark
	// untouched lasts until the user has moved, or the cursor has gone to the headline's pair.
	untouched bool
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
	if (target >= 0 || l.window.atStart) && (target < len(l.window.rows) || l.window.atEnd && !l.outdated && p.traffic.Refill == nil) {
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
