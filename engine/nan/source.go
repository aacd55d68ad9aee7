package nan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/nan/internal/logs"
)

// Source gives a run's timeline, a few events at a time. A live one reads them
// from the logs again, and grows while they are read. A stored one has only the
// events that a finding quotes. It is safe for goroutines.
type Source struct{ events eventStore }

type eventStore interface {
	length() (records int64, complete bool)
	// walk visits the events that the query selects, until visit returns false.
	walk(ctx context.Context, q Query, visit func(Event) bool) error
}

// Query asks for events.
type Query struct {
	// From is the Index to start at, itself included.
	From     int64
	Backward bool
	Limit    int
	Filter
}

// Filter selects events. Its zero value takes them all.
type Filter struct {
	Kinds []EventKind
	Class Class
	// File is part of the path of the event's site.
	File string
	// Site takes only the events that it counts.
	Site *Site
	// Text is sought, in any case, in the operation, its operands and result, and the stack.
	Text string
	// SkipDeliberate leaves out tests such as isnan.
	SkipDeliberate bool
}

// Len is the number of records so far.
func (s *Source) Len() int64 {
	records, _ := s.events.length()
	return records
}

// Complete reports whether every record is there to be had.
func (s *Source) Complete() bool {
	_, complete := s.events.length()
	return complete
}

// Events gives the events that the query selects, in the order in which they are met.
func (s *Source) Events(ctx context.Context, q Query) (events []Event, err error) {
	if q.Limit <= 0 {
		return nil, nil
	}
	q.Text = strings.ToLower(q.Text)
	err = s.events.walk(ctx, q, func(e Event) bool {
		events = append(events, e)
		return len(events) < q.Limit
	})
	return events, err
}

func (q *Query) reaches(index int64) bool { return index == q.From || index < q.From == q.Backward }

// takes applies all of the filter but its text.
func (f *Filter) takes(kind EventKind, class Class, deliberate bool, site Frame) bool {
	if s := f.Site; s != nil && keyOfSite(kind, deliberate, site) != s.key() {
		return false
	}
	return (len(f.Kinds) == 0 || slices.Contains(f.Kinds, kind)) && (f.Class == "" || f.Class == class) &&
		(!f.SkipDeliberate || !deliberate) && strings.Contains(site.File, f.File)
}

func (f *Filter) finds(e *Event) bool {
	if f.Text == "" {
		return true
	}
	has := func(text string) bool { return strings.Contains(strings.ToLower(text), f.Text) }
	return has(e.Expression()) || has(e.Result) || has(e.Remark) || slices.ContainsFunc(e.Operands, has) ||
		slices.ContainsFunc(e.Stack, func(frame Frame) bool { return has(frame.Function) || has(frame.File) || has(frame.Place()) })
}

// Stored is the source of the events that a finding holds: the start of the timeline, and each site's first.
func Stored(f *finding.Finding) (*Source, error) {
	figures, err := finding.FiguresOf[Figures](f)
	if err != nil {
		return nil, err
	}
	events := []Event(figures.Timeline)
	for _, step := range figures.Story {
		events = append(events, step.Event)
	}
	for _, site := range figures.Sites {
		events = append(events, site.First)
	}
	slices.SortStableFunc(events, func(a, b Event) int { return cmp.Compare(a.Index, b.Index) })
	events = slices.CompactFunc(events, func(a, b Event) bool { return a.Index == b.Index })
	return &Source{&storedTimeline{events, max(figures.Records, int64(len(events)))}}, nil
}

type storedTimeline struct {
	events  []Event
	records int64
}

func (s *storedTimeline) length() (records int64, complete bool) {
	return s.records, s.records == int64(len(s.events))
}

func (s *storedTimeline) walk(_ context.Context, q Query, visit func(Event) bool) error {
	for _, e := range inDirection(s.events, q.Backward) {
		site, _ := e.Site()
		if q.reaches(e.Index) && q.takes(e.Kind, e.Class, e.Deliberate, site) && q.finds(&e) && !visit(e) {
			break
		}
	}
	return nil
}

func inDirection[T any](items []T, backward bool) func(yield func(int, T) bool) {
	if backward {
		return slices.Backward(items)
	}
	return slices.All(items)
}

// block is a checkpoint: a stretch of a log that holds whole records.
type block struct {
	log          *logReader // only its input, name and text, which don't change
	state        logs.State
	ending       logs.Ending
	offset       int64
	length       int
	first, count int64
	kinds        kindSet
}

type liveTimeline struct {
	as     EventKind
	mu     sync.Mutex
	blocks []block
}

func (t *liveTimeline) add(b block) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.blocks = append(t.blocks, b)
}

func (t *liveTimeline) known() []block {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.blocks
}

func (t *liveTimeline) length() (records int64, complete bool) {
	if blocks := t.known(); len(blocks) > 0 {
		last := blocks[len(blocks)-1]
		records = last.first + last.count
	}
	return records, true
}

func (t *liveTimeline) walk(ctx context.Context, q Query, visit func(Event) bool) error {
	wanted := ^kindSet(0)
	if q.Site != nil {
		wanted = 1 << kindIndex(q.Site.Kind)
	} else if len(q.Kinds) > 0 {
		wanted = 0
		for _, kind := range q.Kinds {
			wanted |= 1 << kindIndex(kind)
		}
	}
	var traces logs.Traces
	for _, b := range inDirection(t.known(), q.Backward) {
		if b.kinds&wanted == 0 || !q.reaches(b.first) && !q.reaches(b.first+b.count-1) {
			continue
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		events, err := t.selectFrom(b, &q, &traces)
		if err != nil {
			return err
		}
		for _, e := range inDirection(events, q.Backward) {
			if !visit(e) {
				return nil
			}
		}
	}
	return nil
}

func (t *liveTimeline) selectFrom(b block, q *Query, traces *logs.Traces) (events []Event, err error) {
	text := make([]byte, b.length)
	if _, err := b.log.text.ReadAt(text, b.offset); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	index := b.first
	parser := logs.NewParser(b.log.name, t.as, traces, func(r *logs.Record) {
		at := position{input: b.log.input, index: index}
		index++
		if !q.reaches(at.index) || !q.Backward && len(events) >= q.Limit {
			return
		}
		class := r.Class
		if r.AlsoInf && q.Class == Inf {
			class = Inf
		}
		if q.takes(r.Kind, class, r.Deliberate, r.Trace.SiteFrame()) {
			if e := keep(r, at); q.finds(&e) {
				events = append(events, e)
			}
		}
	})
	parser.State = b.state
	if parser.Parse(string(text), b.ending); index != b.first+b.count {
		return nil, fmt.Errorf("%s has been rewritten since it was read; run again", b.log.name)
	}
	return events, nil
}

func keep(r *logs.Record, at position) Event {
	e := r.Keep()
	e.Input, e.Index = at.input, at.index
	return e
}
