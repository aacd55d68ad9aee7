package vectors

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/errand"
)

// reader reads one file's rows. It is used in commands, so it holds nothing of the pane's.
type reader struct {
	source source
	file   int
	filter testfloat.Filter
	// reach is how many rows are read on each side of the cursor.
	reach int
}

// locator finds a line. It may widen the reader's filter, so that the line is shown.
type locator func(ctx context.Context, r *reader) (line int64, found bool, err error)

func atLine(line int64) locator {
	return func(context.Context, *reader) (int64, bool, error) { return line, true, nil }
}

// first finds the first row that filter admits, starting with the line from.
func (r *reader) first(ctx context.Context, from int64, way int, filter testfloat.Filter) (int64, bool, error) {
	found, err := r.source.Rows(ctx, testfloat.Query{File: r.file, From: from, Backward: way < 0, Limit: 1, Filter: filter})
	if len(found) == 0 {
		return 0, false, err
	}
	return found[0].Line, true, err
}

// answer is what an errand read.
type answer struct {
	found          bool
	line           int64
	filter         testfloat.Filter
	rows           []testfloat.Row
	atStart, atEnd bool
}

func (r *reader) read(ctx context.Context, locate locator) (a answer, err error) {
	if a.line, a.found, err = locate(ctx, r); !a.found || err != nil {
		return a, err
	}
	after, err := r.source.Rows(ctx, testfloat.Query{File: r.file, From: a.line, Limit: r.reach, Filter: r.filter})
	if err == nil && a.line > 1 {
		a.rows, err = r.source.Rows(ctx, testfloat.Query{File: r.file, From: a.line - 1, Backward: true, Limit: r.reach, Filter: r.filter})
	}
	a.filter, a.atStart, a.atEnd = r.filter, len(a.rows) < r.reach, len(after) < r.reach
	slices.Reverse(a.rows)
	a.rows = append(a.rows, after...)
	return a, err
}

func (p *pane) reach() int { return max(3*p.height, 60) }

func (p *pane) dispatch(locate locator, arrive func(answer)) *errand.Errand {
	r := &reader{source: p.source, file: p.chosen, filter: p.rows.filter, reach: p.reach()}
	e, cmd := errand.Start(p.ctx, func(ctx context.Context) (answer, error) { return r.read(ctx, locate) }, arrive)
	p.send(cmd)
	return e
}

// travel starts a trip. If it finds its line, the cursor is put there, in the same
// place on the screen, and arrive is called. If not, missed is. Either may be nil.
func (p *pane) travel(locate locator, arrive, missed func()) {
	p.abandon()
	p.traffic.Trip = p.dispatch(locate, func(a answer) {
		then := missed
		if a.found {
			p.rows.line, then = a.line, arrive
			p.setWindow(a)
		}
		if then != nil {
			then()
		}
	})
}

// abandon gives up the trip and the refill.
func (p *pane) abandon() { p.rows.outdated = p.traffic.Abandon() || p.rows.outdated }

func (p *pane) receive(a errand.Answer) {
	if err := p.traffic.Receive(a); err != nil {
		p.problem = err
		p.send(panes.Complain(err))
	}
}

// canRead is whether the rows are on screen and a new reading of them may start.
func (p *pane) canRead() bool {
	return p.view == rowsView && p.source != nil && p.file() != nil && p.traffic.Trip == nil && p.problem == nil && p.ctx.Err() == nil
}

// prefetch refills the window before the cursor gets to its edge, or when it is out of date.
func (p *pane) prefetch() {
	r := &p.rows
	if !p.canRead() || p.traffic.Refill != nil || !r.loaded {
		return
	}
	near := p.reach() / 2
	short := !r.atStart && r.cursor.Index < near || !r.atEnd && len(r.entries)-r.cursor.Index <= near
	if !r.outdated && (!short || r.line == r.around) {
		return
	}
	r.outdated = false
	p.traffic.Refill = p.dispatch(atLine(r.line), func(a answer) {
		// The cursor may have outrun the answer, and the next refill will be around it.
		if !a.atStart && r.line < a.rows[0].Line || !a.atEnd && r.line > a.rows[len(a.rows)-1].Line {
			r.outdated = true
			return
		}
		p.setWindow(a)
	})
}

// held is whether input has to wait for the run to reach the chosen file.
func (p *pane) held(tea.Msg) bool { return p.running && p.file() == nil }

func (p *pane) enqueue(input tea.Msg) {
	p.traffic.Enqueue(input, &p.keys.Keys, func(tea.Msg) bool { return true }, func() {
		p.abandon()
		p.rows.loaded = true
		p.notify("Stopped looking.")
	})
}

// Busy implements [panes.Seeker].
func (p *pane) Busy() bool { return p.traffic.Trip != nil }
