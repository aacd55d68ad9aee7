package arrays

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"

	"github.com/ulpscope/ulpscope/engine/arrays"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/errand"
	"github.com/ulpscope/ulpscope/panes/internal/list"
)

// reach is how many elements are read on each side of the cursor.
const reach = 400

// window is the elements around the cursor that pass the filter.
type window struct {
	elements []arrays.Element
	cursor   list.Cursor
	// table is nil until the elements are first drawn.
	table *list.Table
	// hasFirst and hasLast say that no element lies beyond that end.
	hasFirst, hasLast bool
	// sought is where the cursor is bound for, while there are no elements.
	sought []int64
}

// current is nil if no element is shown.
func (w *window) current() *arrays.Element {
	if w.cursor.Index < 0 || w.cursor.Index >= len(w.elements) {
		return nil
	}
	return &w.elements[w.cursor.Index]
}

// reader answers queries about one array, from the inputs or from the finding. It doesn't touch the pane.
type reader func(context.Context, arrays.Query) ([]arrays.Element, error)

func (p *pane) reader() reader {
	source, array := p.source, p.array()
	return func(ctx context.Context, q arrays.Query) ([]arrays.Element, error) {
		if q.Array = array.Name; source == nil || array.Compared <= 0 {
			return array.Kept(q), nil
		}
		return source.Elements(ctx, q)
	}
}

// finder gives the element that the cursor is to go to, or nil.
type finder func(context.Context, reader) (*arrays.Element, error)

// firstOf finds the last element of the first query that has any.
func firstOf(queries ...arrays.Query) finder {
	return func(ctx context.Context, read reader) (*arrays.Element, error) {
		for _, q := range queries {
			q.Count = max(q.Count, 1)
			if found, err := read(ctx, q); err != nil {
				return nil, err
			} else if len(found) > 0 {
				return &found[len(found)-1], nil
			}
		}
		return nil, nil
	}
}

// matching finds the first element of a query whose place or values match.
func matching(q arrays.Query, pattern *regexp.Regexp) finder {
	return func(ctx context.Context, read reader) (*arrays.Element, error) {
		for q.Count = 1 << 14; ; {
			found, err := read(ctx, q)
			at := slices.IndexFunc(found, func(e arrays.Element) bool {
				return pattern.MatchString(e.A) || pattern.MatchString(e.B) || pattern.MatchString(e.Place())
			})
			switch {
			case at >= 0:
				return &found[at], nil
			case err != nil || len(found) < q.Count:
				return nil, err
			}
			q = beyond(found[len(found)-1].Position, q)
		}
	}
}

// beyond starts q at the next position in its direction.
func beyond(position int64, q arrays.Query) arrays.Query {
	if q.From = position + 1; q.Backward {
		q.From = position - 1
	}
	return q
}

// travel puts the cursor on what find gives, on the given row of the screen. If
// that is nothing, it calls missed, which may be nil. A filter that would hide the element is lifted.
func (p *pane) travel(find finder, row int, missed func()) {
	type arrival struct {
		window
		least finding.Status
	}
	read, least := p.reader(), p.least
	p.traffic.Abandon()
	trip, cmd := errand.Start(p.ctx, func(ctx context.Context) (*arrival, error) {
		target, err := find(ctx, read)
		if target == nil {
			return nil, err
		}
		if target.Status != finding.Failing && target.Status != least {
			least = finding.Neutral
		}
		before, err := read(ctx, arrays.Query{From: target.Position - 1, Backward: true, Count: reach, Least: least})
		if err != nil {
			return nil, err
		}
		after, err := read(ctx, arrays.Query{From: target.Position, Count: reach, Least: least})
		slices.Reverse(before)
		cursor := list.Cursor{Index: len(before), Top: len(before) - row}
		return &arrival{window{elements: append(before, after...), cursor: cursor, hasFirst: len(before) < reach, hasLast: len(after) < reach}, least}, err
	}, func(a *arrival) {
		if a != nil {
			p.window, p.least = a.window, a.least
			p.followCursor()
		} else if missed != nil {
			missed()
		}
	})
	trip.Searching, p.traffic.Trip = true, trip
	p.ask(cmd)
}

// goNear goes to an index, or as near as the filter allows. Without one, it goes to the first element of interest.
func (p *pane) goNear(index []int64) {
	p.window, p.inspector = window{sought: index}, nil
	position, ok := p.array().Position(index)
	if !ok || index == nil {
		p.travel(firstOf(arrays.Query{Least: finding.Failing}, arrays.Query{Least: cmp.Or(p.least, finding.Tolerated)}, arrays.Query{Least: p.least}), p.rows()/3, nil)
		return
	}
	p.travel(firstOf(arrays.Query{From: position, Least: p.least}, arrays.Query{From: position, Least: p.least, Backward: true}), p.rows()/3, nil)
}

// goExactly goes to an index whatever the filter, or says why it can't.
func (p *pane) goExactly(index []int64) {
	position, _ := p.array().Position(index)
	p.view = elementsView
	p.travel(firstOf(arrays.Query{From: position, Low: index, High: index}), p.rows()/3, func() {
		p.notify("This result doesn't keep that element, and its inputs are not at hand.")
		p.goNear(index)
	})
}

func (p *pane) move(rows int) {
	e, screen := p.current(), p.rows()
	if e == nil {
		return
	}
	to := p.cursor.Index + rows
	switch {
	case (to >= screen || p.hasFirst) && (to < len(p.elements)-screen || p.hasLast):
		p.cursor.Move(rows)
	case rows <= -list.Far:
		p.travel(firstOf(arrays.Query{Least: p.least}), 0, nil)
	case rows >= list.Far:
		p.travel(firstOf(arrays.Query{From: math.MaxInt64, Backward: true, Least: p.least}), screen, nil)
	default:
		row := p.cursor.Index - p.cursor.Top
		if rows == 1 || rows == -1 {
			row += rows
		}
		p.travel(firstOf(beyond(e.Position, arrays.Query{Backward: rows < 0, Count: max(rows, -rows), Least: p.least})), row, nil)
	}
}

// soughtStatus is what e looks for: failures or, where there are none, differences.
func (p *pane) soughtStatus() finding.Status {
	if p.finding != nil && p.finding.Verdict == finding.Fail {
		return finding.Failing
	}
	return finding.Tolerated
}

func (p *pane) soughtName() string {
	if p.soughtStatus() == finding.Failing {
		return "failure"
	}
	return "difference"
}

// nextFailure goes on into the next array that has one.
func (p *pane) nextFailure(way int) {
	q := arrays.Query{Backward: way < 0, Least: p.soughtStatus()}
	whole := q
	if way < 0 {
		whole.From = math.MaxInt64
	}
	onward := func() {
		at, found := list.Find(len(p.figures.Arrays), p.members.Index, way, func(i int) bool {
			a := &p.figures.Arrays[i]
			return a.Compared > 0 && a.State.Status() == q.Least
		})
		if !found {
			p.noMore(way)
			return
		}
		p.members.Index, p.window = at, window{}
		p.travel(firstOf(whole), p.rows()/3, func() { p.inspector = nil })
	}
	if e := p.current(); e != nil {
		p.travel(firstOf(beyond(e.Position, q)), p.cursor.Index-p.cursor.Top, onward)
	} else {
		onward()
	}
}

func (p *pane) noMore(way int) {
	text := "No further " + p.soughtName()
	if way < 0 {
		text = "No earlier " + p.soughtName()
	}
	if p.source == nil && p.view == elementsView {
		text += " is kept in this result"
	}
	p.notify(text + ".")
}

func (p *pane) notify(text string) { p.ask(panes.Notify(text)) }

func filterName(least finding.Status) string {
	if least == finding.Tolerated {
		return "differing"
	}
	return string(least)
}
