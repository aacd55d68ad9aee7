package logs

import (
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/nan/internal/event"
)

// Trace is a parsed stack.
type Trace struct {
	// Frames has the innermost first.
	Frames []event.Frame
	// Site indexes the innermost frame of users' code, and is -1 if there is none.
	Site int
	// Tracker counts the tracker's own frames, which come first.
	Tracker int
	// ID numbers the traces that are kept, from 0. It is -1 for one that lasts only as long as its record.
	ID int

	op      string // the operation that the tracker's frames name
	test    bool   // it runs through a test such as isnan
	swapped bool   // it runs through > or >=, which Julia turns into < or <=
}

var noTrace = Trace{Site: -1, ID: -1}

// Traces remembers stacks by their text, since most logs repeat a few. Its
// zero value is ready, and its size is bounded.
type Traces struct {
	known   map[string]*Trace
	size    int
	misses  int
	scratch Trace
}

const (
	tracesBudget = 12 << 20
	// These two stand for what a trace and a frame cost beyond their text, here and in a tally.
	traceCost, frameCost = 512, 64
)

// of is the trace for text. Fill adds its frames, and is called only if text is new.
func (t *Traces) of(text string, fill func(trace *Trace, text string)) *Trace {
	// In a run of stacks that are new and find no room, searching costs more than it saves.
	const patience, retry = 256, 32
	if t.misses < patience || t.misses%retry == 0 {
		if trace := t.known[text]; trace != nil {
			t.misses = 0
			return trace
		}
	}
	if t.size > tracesBudget {
		t.misses++
	}
	if t.size > tracesBudget || len(text) > tracesBudget/256 {
		return t.passing(text, fill)
	}
	text = strings.Clone(text)
	trace := *t.passing(text, fill)
	trace.Frames, trace.ID = slices.Clone(trace.Frames), len(t.known)
	if t.known == nil {
		t.known = map[string]*Trace{}
	}
	t.known[text] = &trace
	t.size += len(text) + traceCost + frameCost*len(trace.Frames)
	return &trace
}

// passing parses a trace that is not kept.
func (t *Traces) passing(text string, fill func(trace *Trace, text string)) *Trace {
	clear(t.scratch.Frames)
	t.scratch = Trace{Frames: t.scratch.Frames[:0], ID: -1}
	fill(&t.scratch, text)
	t.scratch.Site = slices.IndexFunc(t.scratch.Frames, func(frame event.Frame) bool { return !frame.Library })
	return &t.scratch
}

// any reports whether a frame of a kept trace matches.
func (t *Traces) any(match func(event.Frame) bool) bool {
	for _, trace := range t.known {
		if slices.ContainsFunc(trace.Frames, match) {
			return true
		}
	}
	return false
}

// SiteFrame is the innermost frame of users' code, or an empty one.
func (t *Trace) SiteFrame() event.Frame {
	if t.Site < 0 {
		return event.Frame{}
	}
	return t.Frames[t.Site]
}
