package diff

import (
	"context"
	"fmt"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes/internal/list"
)

// open puts the cursor where it is wanted, or else on the pair that the headline leads with,
// or until that is known on the first failure, as soon as the source has got there.
func (p *pane) open() {
	l := &p.lines
	if lead := p.figures.Lead; lead != nil && l.untouched && p.successor == nil && p.source != nil && p.traffic.Trip == nil {
		l.untouched, l.probed = false, false
		l.wanted = &bookmark{Place: placeOf(*lead), Row: lead.Row, Y: p.listHeight() / 3}
	}
	if p.source == nil || p.traffic.Trip != nil || l.probed || !l.opening && l.wanted == nil {
		return
	}
	l.probed = true
	growing := p.growing(p.source)
	if l.wanted != nil && (!growing || p.source.Len() > l.wanted.Row) {
		p.returnTo(*l.wanted)
		return
	}
	if l.wanted != nil {
		return
	}
	filters := []numdiff.Filter{numdiff.FailingRows, numdiff.DifferingRows}
	if growing {
		filters = filters[:1]
	}
	first := func(ctx context.Context, s source) (row int64, found bool, err error) {
		for _, filter := range filters {
			if row, found, err = s.Next(ctx, -1, numdiff.Forward, filter); found || err != nil {
				break
			}
		}
		return row, found, err
	}
	p.travel(p.onto(first), func() {
		l.opening = false
		p.scrollTo(p.listHeight() / 3)
		r, _ := l.current()
		p.land(r.best(func(i int) float64 { return float64(severity(r.status(i))) }))
	}, func() { p.openAtTop(growing) })
}

func (p *pane) openAtTop(growing bool) {
	if !growing && p.filter == numdiff.DifferingRows {
		// One fold over the whole file would show nothing.
		p.filter = numdiff.AllRows
	}
	p.travel(p.around(atRow(0)), func() {
		p.lines.opening = growing
		p.chooseNumber()
	}, nil)
}

// returnTo finds a bookmark in a source that may have aligned the files differently.
func (p *pane) returnTo(b bookmark) {
	reading := p.around(atRow(b.Row))
	if b.Place.Line > 0 {
		reading = p.onto(atLine(b.Place.Input, b.Place.Line))
	}
	p.travel(reading, func() {
		l := &p.lines
		r, _ := l.current()
		pinned := l.pinned
		l.opening, l.wanted = false, nil
		p.scrollTo(b.Y)
		p.land(r.pairAt(b.Place))
		l.pinned = pinned
	}, nil)
}

func placeOf(pair numdiff.Located) finding.Place {
	return finding.Place{Line: pair.LineA, Column: pair.Column, Label: pair.Label}
}

func (p *pane) goToLead() {
	switch {
	case p.figures.Lead != nil:
		p.goTo(placeOf(*p.figures.Lead))
	case p.finding == nil:
		p.notify(p.unfinished())
	default:
		p.notify("The headline names no failing pair.")
	}
}

// goTo shows a place in the lines.
func (p *pane) goTo(place finding.Place) {
	if place.Line <= 0 || p.source == nil {
		return
	}
	p.showLines()
	side := min(max(place.Input, 0), 1)
	p.travel(p.onto(atLine(side, place.Line)), func() {
		r, _ := p.lines.current()
		p.bringIntoView()
		p.land(r.pairAt(place))
		if r.sides[side].Number != place.Line {
			p.notify(p.missingLine(side, place.Line))
		}
	}, nil)
}

func (p *pane) missingLine(side int, line int64) string {
	length := [2]int64{p.figures.LinesA, p.figures.LinesB}[side]
	switch {
	case p.finding != nil && line > length:
		return fmt.Sprintf("%s has only %s.", finding.SideName(side), finding.Plural(length, "line"))
	case p.stored:
		return fmt.Sprintf("Line %s is not stored in this session.", finding.Count(line))
	default:
		return fmt.Sprintf("The comparison has not reached line %s.", finding.Count(line))
	}
}

// showLines opens the lines, whose cursor is about to be moved.
func (p *pane) showLines() {
	if p.view != linesView {
		p.back = p.view
	}
	p.view, p.inspector = linesView, nil
	p.lines.opening, p.lines.untouched, p.lines.wanted = false, false, nil
}

// nextFailure goes to the next failing number, or failing line without one.
func (p *pane) nextFailure(direction numdiff.Direction) {
	l, filter, step := &p.lines, p.sought(), int(direction)
	within := func(from int) (int, bool) {
		r, _ := l.current()
		return list.Find(len(r.Pairs), from, step, func(i int) bool { return selects(filter, r.status(i)) })
	}
	r, pair := l.current()
	if next, found := within(pair); found {
		p.land(next)
		return
	}
	arrive := func() {
		r, _ := l.current()
		edge := -1
		if direction == numdiff.Backward {
			edge = len(r.Pairs)
		}
		next, found := within(edge)
		if !found {
			next = r.worst
		}
		p.bringIntoView()
		p.land(next)
	}
	// A fold may hide what is sought, and then only the source knows.
	blind := func(r *row) bool { return r.Kind == numdiff.Folded && p.filter > filter }
	rows := l.window.rows
	at, found := list.Find(len(rows), l.window.find(l.row), step, func(i int) bool {
		return blind(&rows[i]) || !rows[i].hidden() && selects(filter, rows[i].Status)
	})
	if found && !blind(r) && !blind(&rows[at]) {
		l.row = rows[at].Index
		arrive()
		return
	}
	from := l.row
	p.travel(p.onto(func(ctx context.Context, s source) (int64, bool, error) {
		return s.Next(ctx, from, direction, filter)
	}), arrive, func() { p.notifyNoMore(soughtName(filter), direction) })
}

func (p *pane) notifyNoMore(what string, direction numdiff.Direction) {
	where := "below"
	if direction == numdiff.Backward {
		where = "above"
	}
	switch {
	case p.stored && p.view == linesView:
		where += " is stored in this session"
	case p.growing(p.source) && direction == numdiff.Forward:
		where += " so far; still comparing"
	}
	p.notify("No " + what + " " + where + ".")
}

// searchLines goes to the next row beyond from that matches, round the end of the file if need be.
func (p *pane) searchLines(from int64, direction numdiff.Direction) {
	pattern := p.search.Pattern
	locate := func(ctx context.Context, s source) (int64, bool, error) {
		row, found, err := s.Search(ctx, from, direction, pattern)
		if found || err != nil {
			return row, found, err
		}
		if direction == numdiff.Forward {
			return s.Search(ctx, -1, direction, pattern)
		}
		return s.Search(ctx, s.Len(), direction, pattern)
	}
	p.travel(p.onto(locate), func() {
		p.bringIntoView()
		p.landOnMatch()
		if (p.lines.row-from)*int64(direction) <= 0 {
			p.notify("The search went round the end of the file.")
		}
	}, p.notifyNoMatch)
	p.traffic.Trip.Searching = true
}

func (p *pane) notifyNoMatch() {
	where := ""
	switch {
	case p.view != linesView:
		where = " in this list"
	case p.stored:
		where = " in the stored excerpts"
	case p.growing(p.source):
		where = " so far"
	}
	p.notify("No match for “" + p.search.Query() + "”" + where + ".")
}

// refold reads the window again under a new filter or set of folds, with the cursor kept still.
func (p *pane) refold() {
	y := p.cursorY()
	p.travel(p.around(atRow(p.lines.row)), func() { p.scrollTo(y) }, nil)
}

func (p *pane) unfoldCurrent() {
	r, _ := p.lines.current()
	p.lines.unfold(numdiff.Range{First: r.Index, End: r.Index + r.Count})
	p.lines.row = r.Index
	p.refold()
}

func (p *pane) cycleFilter() {
	// The worst pairs have one more step, where the headline sets columns aside.
	if p.view == worstView && p.filter == numdiff.FailingRows && !p.hideAside && p.hasAside() {
		p.hideAside, p.worst.table = true, nil
		return
	}
	p.hideAside = false
	p.filter = (p.filter + 1) % (numdiff.FailingRows + 1)
	if p.view != linesView && p.filter == numdiff.AllRows {
		// The lists hold only differences, so "all" would change nothing.
		p.filter = numdiff.DifferingRows
	}
	p.lines.unfolded, p.worst.table, p.columns.table = nil, nil, nil
	if len(p.lines.window.rows) > 0 {
		p.refold()
	}
}
