package nan

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/nan"
	"github.com/ulpscope/ulpscope/panes/internal/errand"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

const (
	// reach is how many events are read on each side of the cursor.
	reach = 300
	// lastEvent stands for the end of a timeline, however long it has grown.
	lastEvent = math.MaxInt64
)

// timeline is the view that lists events in order. It holds only those near the cursor.
type timeline struct {
	window
	table  *list.Table
	cursor list.Cursor
	// at is the Index of the event that the user chose. The cursor is on it, or on the nearest that there is.
	at int64
	// pinned keeps at on lastEvent while a log is followed.
	pinned bool
	// site, if set, is the only one whose events are shown.
	site *nan.Site
	// loaded says that the window has been read, and stale that the source has changed since.
	loaded, stale bool
	problem       error
	// most is the length of the whole timeline.
	most int64
}

// window is a stretch of the events that a filter selects.
type window struct {
	events         []nan.Event
	atStart, atEnd bool
}

// eventMsg asks for the event with an Index.
type eventMsg int64

func (t *timeline) forget() { t.window, t.loaded, t.problem = window{}, false, nil }

func (t *timeline) outdate() { t.stale, t.problem = true, nil }

// reader reads one filter's events, away from the pane's goroutine.
type reader struct {
	source *nan.Source
	filter nan.Filter
}

func (p *pane) reader() reader { return reader{p.source(), p.filter.ofEvents(p.timeline.site)} }

func (r reader) around(ctx context.Context, index int64) (window, error) {
	index = min(index, r.source.Len())
	after, err := r.source.Events(ctx, nan.Query{From: index, Limit: reach, Filter: r.filter})
	var before []nan.Event
	if err == nil && index > 0 {
		before, err = r.source.Events(ctx, nan.Query{From: index - 1, Backward: true, Limit: reach, Filter: r.filter})
	}
	w := window{events: slices.Concat(before, after), atStart: len(before) < reach, atEnd: len(after) < reach}
	slices.Reverse(w.events[:len(before)])
	return w, err
}

// find is the Index of the first wanted event from the one given, going by way.
func (r reader) find(ctx context.Context, from int64, way int, wanted func(*nan.Event) bool) (index int64, found bool, err error) {
	const mostAtOnce = 8192
	for limit := reach; from >= 0; limit = min(2*limit, mostAtOnce) {
		batch, err := r.source.Events(ctx, nan.Query{From: from, Backward: way < 0, Limit: limit, Filter: r.filter})
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return 0, false, err
		}
		for i := range batch {
			if wanted(&batch[i]) {
				return batch[i].Index, true, nil
			}
		}
		if len(batch) < limit {
			break
		}
		from = batch[len(batch)-1].Index + int64(way)
	}
	return 0, false, nil
}

func (p *pane) arrangeTimeline() {
	t, source := &p.timeline, p.source()
	if source == nil {
		t.forget()
		return
	}
	t.most = source.Len()
	if p.traffic.Trip != nil || t.problem != nil {
		return
	}
	margin := min(p.height, reach/2)
	nearEdge := !t.atStart && t.cursor.Index < margin || !t.atEnd && len(t.events)-t.cursor.Index <= margin
	switch {
	case !t.loaded:
		p.travel(t.at, nil)
	case p.traffic.Refill == nil && (t.stale || nearEdge):
		r, at := p.reader(), t.at
		t.stale = false
		refill, cmd := errand.Start(p.ctx, func(ctx context.Context) (window, error) { return r.around(ctx, at) }, p.show)
		p.traffic.Refill = refill
		p.send(cmd)
	}
}

// trip starts a reading that keys wait for.
func trip[T any](p *pane, read func(context.Context) (T, error), arrive func(T)) {
	p.timeline.stale = p.traffic.Abandon() || p.timeline.stale
	started, cmd := errand.Start(p.ctx, read, arrive)
	p.traffic.Trip = started
	p.send(cmd)
}

// travel reads the events around index and puts the cursor there. Then, if set, is called on arrival.
func (p *pane) travel(index int64, then func()) {
	r := p.reader()
	trip(p, func(ctx context.Context) (window, error) { return r.around(ctx, index) }, func(w window) {
		p.timeline.at = index
		if p.show(w); then != nil {
			then()
		}
	})
	p.timeline.stale = false
}

// giveUp stops a trip. If it was for the first events, they aren't asked for again until something changes.
func (p *pane) giveUp() {
	p.traffic.Abandon()
	if !p.timeline.loaded {
		p.timeline.problem = errStopped
	}
}

func (p *pane) show(w window) {
	t := &p.timeline
	t.window, t.loaded = w, true
	cells := make([][]string, len(w.events))
	for i := range w.events {
		cells[i] = eventCells(&w.events[i])
	}
	t.table = newTable([]list.Column{
		{Name: "event", Numeric: true}, {Name: " kind"}, {Name: "value"}, {Name: "", Numeric: true},
		{Name: "site", Elastic: true}, {Name: "function", Elastic: true, Spare: 2}, {Name: "operation", Elastic: true, Spare: 1},
	}, cells)
	t.table.Paint = p.paintEvent
	index, _ := slices.BinarySearchFunc(w.events, t.at, func(e nan.Event, at int64) int { return cmp.Compare(e.Index, at) })
	place(&t.cursor, min(index, len(w.events)-1))
	if t.at == lastEvent && !t.pinned && len(w.events) > 0 {
		t.at = w.events[t.cursor.Index].Index
	}
}

func eventCells(e *nan.Event) []string {
	site, _ := e.Site()
	repeats := ""
	if e.Count > 1 {
		repeats = "×" + count(e.Count)
	}
	return []string{finding.Count(e.Index + 1), " " + kindOf(e.Kind, e.Deliberate), className(e.Class), repeats, site.Place(), site.Function, operation(e)}
}

func (p *pane) paintEvent(index, column int, text string, _ int) styled.Line {
	e, pen := &p.timeline.events[index], styled.Plain
	switch {
	case column == 1:
		return p.markGlyph(keyOfEvent(e)).Join(p.highlighted(p.kindPen(text[1:]), text[1:]))
	case column == 0 || column == 5 || e.Deliberate:
		pen = p.pens.Muted
	}
	return p.highlighted(pen, text)
}

func keyOfEvent(e *nan.Event) string { return eventKey + strconv.FormatInt(e.Index, 10) }

func subjectOf(e *nan.Event) *subject {
	s := &subject{key: keyOfEvent(e), title: "event " + finding.Count(e.Index+1), sentences: []string{explained(e)}, stack: e.Stack}
	if site, ok := e.Site(); ok {
		s.title += ", " + kindOf(e.Kind, e.Deliberate) + " at " + site.Place()
	}
	if e.Count > 1 {
		s.sentences[0] += " The record stands for " + events(e.Count) + "."
	}
	return s
}

func (p *pane) eventSubject(e *nan.Event) *subject {
	s := subjectOf(e)
	s.aside = p.logPlace(e)
	return s
}

func (p *pane) moveInTimeline(step int) {
	t := &p.timeline
	move := func() {
		t.cursor.Move(step)
		t.cursor.Clamp(len(t.events), p.listHeight()-1)
		p.noteCursor()
	}
	switch target := t.cursor.Index + step; {
	case step == list.Far:
		p.goToEvent(lastEvent)
	case step == -list.Far:
		p.goToEvent(0)
	case target < 0 && !t.atStart || target >= len(t.events) && !t.atEnd:
		p.travel(t.events[t.cursor.Index].Index, move)
	default:
		move()
	}
}

func (p *pane) goToEvent(index int64) {
	t := &p.timeline
	t.pinned = index == lastEvent && p.following
	if p.source() == nil {
		return
	}
	p.travel(index, func() {
		if len(t.events) > 0 && index != lastEvent && index != 0 && t.events[t.cursor.Index].Index != index {
			p.notify("Event " + finding.Count(index+1) + " is not among those at hand. This is the nearest.")
		}
	})
}

// seekEvent goes to the next event that is wanted, or says missing. With here, the cursor's own counts.
func (p *pane) seekEvent(way int, here bool, wanted func(*nan.Event) bool, missing string) {
	t, r := &p.timeline, p.reader()
	if len(t.events) == 0 {
		return
	}
	from := t.events[t.cursor.Index].Index
	if !here {
		from += int64(way)
	}
	type arrival struct {
		window
		index int64
		found bool
	}
	trip(p, func(ctx context.Context) (a arrival, err error) {
		if a.index, a.found, err = r.find(ctx, from, way, wanted); a.found {
			a.window, err = r.around(ctx, a.index)
		}
		return a, err
	}, func(a arrival) {
		if !a.found {
			p.notify(missing)
			return
		}
		// The screen stays still if the event is on it already.
		top := t.events[min(max(t.cursor.Top, 0), len(t.events)-1)].Index
		t.at, t.pinned = a.index, false
		p.show(a.window)
		if still := slices.IndexFunc(t.events, func(e nan.Event) bool { return e.Index == top }); still >= 0 {
			t.cursor.Top = still
		}
	})
	p.traffic.Trip.Searching = true
}

func (p *pane) timelineStatus() []string {
	var status []string
	if site := p.timeline.site; site != nil {
		status = append(status, kindOf(site.Kind, site.Deliberate)+" at "+site.Place())
	}
	source := p.source()
	switch {
	case source == nil:
		return status
	case !source.Complete() && p.live == nil:
		status = append(status, "stored part of "+finding.Plural(source.Len(), "record"))
	default:
		status = append(status, finding.Plural(source.Len(), "record"))
	}
	if p.finding != nil && !p.figures.Ordered && p.figures.Records > 1 {
		status = append(status, "not in order of time")
	}
	return status
}
