package diff

import (
	"context"
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/errand"
)

// answer is what an errand read.
type answer struct {
	// row and window are set if found is.
	found  bool
	row    int64
	window window
	// unfolded is the rows that had to be unfolded to show row, if any.
	unfolded []numdiff.Range
}

// locator finds a row. It runs in a command, so it must not touch the pane.
type locator func(ctx context.Context, s source) (row int64, found bool, err error)

func atRow(row int64) locator {
	return func(context.Context, source) (int64, bool, error) { return row, true, nil }
}

func atLine(input int, line int64) locator {
	return func(ctx context.Context, s source) (int64, bool, error) {
		row, err := s.RowOfLine(ctx, input, line)
		return row, err == nil, err
	}
}

// reading says what an errand reads.
type reading struct {
	locate locator
	query  numdiff.Query
	// unfold opens the fold that the row is in, a little.
	unfold bool
}

// reach is how many rows are kept on each side of the cursor: fewer where they may be slow to read.
func (p *pane) reach() int {
	const costlyWidth = 1000
	if width := p.lines.typical.width; width == 0 || width > costlyWidth {
		return max(3*p.height/2, 40)
	}
	return max(3*p.height, 60)
}

// around reads the window around the row that locate finds.
func (p *pane) around(locate locator) reading {
	return reading{locate: locate, query: numdiff.Query{
		Before: p.reach(), After: p.reach(), Show: p.filter, Context: contextRows,
		Unfolded: slices.Concat(p.lines.unfolded, p.markedRows()),
	}}
}

// onto is like around, but shows the row even if the filter hides it.
func (p *pane) onto(locate locator) reading {
	r := p.around(locate)
	r.unfold = true
	return r
}

func (r reading) read(ctx context.Context, s source) (a answer, w numdiff.Window, err error) {
	if a.row, a.found, err = r.locate(ctx, s); !a.found || err != nil {
		return a, w, err
	}
	a.row = max(min(a.row, s.Len()-1), 0)
	r.query.Around = a.row
	w, err = s.Window(ctx, r.query)
	if err == nil && r.unfold && w.At < len(w.Rows) && w.Rows[w.At].Kind == numdiff.Folded {
		a.unfolded = []numdiff.Range{surroundings(a.row)}
		r.query.Unfolded = append(r.query.Unfolded, a.unfolded...)
		w, err = s.Window(ctx, r.query)
	}
	return a, w, err
}

func surroundings(row int64) numdiff.Range {
	return numdiff.Range{First: max(row-contextRows, 0), End: row + contextRows + 1}
}

func (p *pane) dispatch(r reading, arrive func(answer)) *errand.Errand {
	s, pattern := p.source, p.search.Pattern
	e, cmd := errand.Start(p.ctx, func(ctx context.Context) (answer, error) {
		total := s.Len()
		a, rows, err := r.read(ctx, s)
		a.window = newWindow(rows, pattern)
		a.window.around, a.window.total = a.row, total
		return a, err
	}, arrive)
	p.send(cmd)
	return e
}

// travel starts a trip. If it finds its row, the window is replaced, the cursor
// is put on that row and arrive is called. If not, missed is.
func (p *pane) travel(r reading, arrive func(), missed func()) {
	p.abandon()
	p.traffic.Trip = p.dispatch(r, func(a answer) {
		if !a.found {
			missed()
			return
		}
		p.lines.unfold(a.unfolded...)
		p.setWindow(a.window)
		p.lines.row = a.row
		if len(a.window.rows) > 0 {
			arrive()
		}
	})
}

// abandon gives up the trip and the refill.
func (p *pane) abandon() { p.lines.outdated = p.traffic.Abandon() || p.lines.outdated }

func (p *pane) receive(a errand.Answer) {
	if err := p.traffic.Receive(a, &p.preview.errand); err != nil {
		p.problem = err
		p.send(panes.Complain(err))
	}
}

// prefetch refills the window before the cursor gets to its edge, or when it is out of date.
func (p *pane) prefetch() {
	l := &p.lines
	if p.source == nil || p.traffic.Trip != nil || p.traffic.Refill != nil || p.problem != nil || l.wanted != nil || p.ctx.Err() != nil {
		return
	}
	at, near := l.window.find(l.row), max(p.reach()/2, p.height)
	short := !l.window.atStart && at < near || !l.window.atEnd && len(l.window.rows)-at <= near
	if !l.outdated && (!short || l.row == l.window.around) {
		return
	}
	l.outdated = false
	from := l.row
	p.traffic.Refill = p.dispatch(p.around(atRow(from)), func(a answer) {
		// The cursor may have outrun the answer, and the next refill will be around it.
		if l.row != from && !a.window.holds(l.row) {
			l.outdated = true
			return
		}
		a.window.around = from
		p.setWindow(a.window)
	})
}

// held is whether input has to wait for the run's first rows.
func (p *pane) held(input tea.Msg) bool {
	return p.running && len(p.lines.window.rows) == 0 && p.needsRows(input)
}

func (p *pane) needsRows(input tea.Msg) bool {
	pressed, isKey := input.(tea.KeyPressMsg)
	_, isTolerance := input.(toleranceMsg)
	return p.view == linesView && !isTolerance && (!isKey || !key.Matches(pressed, p.keys.View, p.keys.Back))
}

func (p *pane) enqueue(input tea.Msg) {
	p.traffic.Enqueue(input, &p.keys.Keys, p.needsRows, func() {
		p.abandon()
		p.lines.opening, p.lines.wanted = false, nil
		p.notify("Stopped looking.")
	})
}

// Busy implements [panes.Seeker].
func (p *pane) Busy() bool {
	return p.traffic.Trip != nil || p.preview.errand != nil
}
