// Package recorder turns floating-point operations into NaN and Inf events, and
// injects such values. It serves both package track and the programs that
// "nan run" rewrites, into which its source is copied. So it uses only the
// standard library, and only what Go 1.18 had.
//
// It starts no goroutine and no timer, which would hide a program's deadlock.
package recorder

import (
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"unsafe"
)

const (
	// defaultPerSite events at a site are logged one by one.
	defaultPerSite = 20
	// For tracedFactor times as long, a site's events are counted by stack, up to
	// tracedStacks stacks. After that an event costs one atomic addition.
	tracedFactor = 500
	tracedStacks = 100
)

// Limits bound what a Recorder logs. The zero value logs every kind, with whole stacks.
type Limits struct {
	// PerSite is how many events of a kind at one site are logged one by one before
	// the rest are sampled and counted. 0 is 20, and a negative number is all.
	PerSite int
	// MaxFrames and MaxEvents bound a stack and the log's events; 0 is no bound.
	MaxFrames, MaxEvents int
	// Exclude lists the kinds that are only counted.
	Exclude []Kind
	// Roots are pairs PREFIX=FOLDER. A frame's file that starts with such a prefix is logged as lying in the folder.
	Roots []string
}

// Sink takes the records of a log, one call at a time. An urgent one must reach its file before Sink returns.
type Sink func(record *Record, urgent bool)

// Recorder takes the operations of one process. It is safe for goroutines.
type Recorder struct {
	limits   Limits
	program  string
	injector injector

	mu      sync.Mutex
	sink    Sink
	store   store
	tallies []*tally
	logged  int
	// omitted counts by kind what the limits kept out, and reported how much of that the log has been told.
	omitted, reported [len(kinds)]int64
	closed            bool
}

// New starts a log in sink. Counters are kept in the folder counts, if it is named, where they outlive the process.
func New(limits Limits, injection Injection, counts string, sink Sink) (*Recorder, error) {
	if limits.PerSite == 0 {
		limits.PerSite = defaultPerSite
	}
	r := &Recorder{limits: limits, program: programName(), sink: sink, store: store{folder: counts}}
	if err := r.injector.start(injection, r.program); err != nil {
		return nil, err
	}
	sink(&Record{Type: Log, Program: r.program}, true)
	return r, nil
}

func programName() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Path != "" {
		return info.Path
	}
	if len(os.Args) > 0 {
		return baseName(os.Args[0])
	}
	return ""
}

// Float takes an operation that gave a float, and returns that result or what is injected
// in its place. It need only be called if a value is not finite, or while Injecting.
func (r *Recorder) Float(s *Site, result float64, operands ...float64) float64 {
	kind, class, ok := classify(result, operands)
	if s.Deliberate {
		kind = test
	} else if r.Injecting() {
		if value, injected := r.inject(s, result, operands, !ok); injected {
			return value
		}
	}
	if ok {
		r.count(s, kind, class, outcome{form: 'f', float: result}, operands)
	}
	return result
}

// Bool takes a comparison, or a test at a Deliberate site.
func (r *Recorder) Bool(s *Site, result bool, operands ...float64) {
	o := outcome{form: 'b'}
	if result {
		o.bits = 1
	}
	r.lose(s, o, operands)
}

// Int takes an operation that gave a signed integer.
func (r *Recorder) Int(s *Site, result int64, operands ...float64) {
	r.lose(s, outcome{form: 'i', bits: uint64(result)}, operands)
}

// Uint takes an operation that gave an unsigned integer.
func (r *Recorder) Uint(s *Site, result uint64, operands ...float64) {
	r.lose(s, outcome{form: 'u', bits: result}, operands)
}

// lose takes an operation whose result can hold neither NaN nor Inf.
func (r *Recorder) lose(s *Site, result outcome, operands []float64) {
	if kind, class, ok := classify(0, operands); ok {
		if s.Deliberate {
			kind = test
		}
		r.count(s, kind, class, result, operands)
	}
}

// stream is the events of one kind and class at one site.
type stream struct {
	hot    unsafe.Pointer // *tally, once stacks are no longer told apart
	traced int
	stacks map[uint64]*tally
}

// tally counts events that share a record.
type tally struct {
	next   uint64 // the total at which one is logged again; first, for alignment
	counts *counts
	// before is how many events the stream had before this tally, if it is the hot one.
	before uint64
	kind   int
	more   Record
}

// counts may lie in a mapped file.
type counts struct{ total, written uint64 }

func (r *Recorder) count(s *Site, kind, class int, result outcome, operands []float64) {
	slot := &r.stateOf(s).streams[kind][class]
	if st := (*stream)(atomic.LoadPointer(slot)); st != nil {
		if t := (*tally)(atomic.LoadPointer(&st.hot)); t != nil {
			if atomic.AddUint64(&t.counts.total, 1) >= atomic.LoadUint64(&t.next) {
				r.sample(s, t, result, operands)
			}
			return
		}
	}
	r.trace(s, slot, kind, class, result, operands)
}

// trace counts an event under its own stack.
func (r *Recorder) trace(s *Site, slot *unsafe.Pointer, kind, class int, result outcome, operands []float64) {
	var calls callers
	calls.capture()
	r.mu.Lock()
	defer r.mu.Unlock()
	st := (*stream)(atomic.LoadPointer(slot))
	if st == nil {
		st = &stream{stacks: map[uint64]*tally{}}
		atomic.StorePointer(slot, unsafe.Pointer(st))
	}
	st.traced++
	singly := r.limits.PerSite < 0 || st.traced <= r.limits.PerSite
	key := calls.hash()
	t := st.stacks[key]
	cool := singly || (st.traced-1)/tracedFactor < r.limits.PerSite && (t != nil || len(st.stacks) < tracedStacks)
	if hot := (*tally)(atomic.LoadPointer(&st.hot)); hot != nil {
		t = hot
	} else if !cool || r.omits(kind) {
		t = r.newTally(s, kind, class, &calls)
		t.before = uint64(st.traced - 1)
		atomic.StorePointer(&st.hot, unsafe.Pointer(t))
	} else if t == nil {
		t = r.newTally(s, kind, class, &calls)
		st.stacks[key] = t
	}
	if atomic.AddUint64(&t.counts.total, 1) >= atomic.LoadUint64(&t.next) || singly {
		r.log(s, t, t.more.Stack, result, operands, !singly)
	}
}

func (r *Recorder) newTally(s *Site, kind, class int, calls *callers) *tally {
	t := &tally{kind: kind, more: Record{
		Type: More, Program: r.program, Kind: kinds[kind], Class: classes[class], Count: 1,
		Site: s.Name(), Op: s.Op, Stack: r.frames(calls, s, r.limits.MaxFrames),
	}}
	t.counts = r.store.allocate(&t.more)
	r.tallies = append(r.tallies, t)
	return t
}

// sample logs one event of a hot site.
func (r *Recorder) sample(s *Site, t *tally, result outcome, operands []float64) {
	var calls callers
	calls.capture()
	r.mu.Lock()
	defer r.mu.Unlock()
	if atomic.LoadUint64(&t.counts.total) >= atomic.LoadUint64(&t.next) {
		r.log(s, t, r.frames(&calls, s, r.limits.MaxFrames), result, operands, true)
	}
}

// log writes an event that stands for all of the tally's that are unwritten. The next is due when the count has
// grown by a quarter, so a billion events take a hundred lines, and a log that is never closed is a fifth short at most.
func (r *Recorder) log(s *Site, t *tally, stack []Frame, result outcome, operands []float64, sampled bool) {
	first := t.counts.written == 0
	record := t.more
	record.Count = t.take()
	atomic.StoreUint64(&t.next, t.counts.written+(t.before+t.counts.written)/4+1)
	if r.omits(t.kind) {
		r.omit(t.kind, record.Count)
		return
	}
	record.Type, record.Stack = Event, stack
	r.write(&record, s, result, operands, first || sampled)
}

// take returns how many events are not yet in the log, and counts them as written.
func (t *tally) take() int64 {
	total := atomic.LoadUint64(&t.counts.total)
	n := total - t.counts.written
	t.counts.written = total
	return int64(n)
}

// write completes an event and logs it.
func (r *Recorder) write(event *Record, s *Site, result outcome, operands []float64, urgent bool) {
	event.describe(s, result, operands)
	if event.Count > 0 {
		r.logged++
		r.emit(event, urgent)
	}
}

func (r *Record) describe(s *Site, result outcome, operands []float64) {
	r.Goroutine, r.Result, r.Operands = goroutine(), result.format(s), make([]string, len(operands))
	for i, x := range operands {
		r.Operands[i] = s.format(x)
	}
}

func (r *Recorder) emit(record *Record, urgent bool) {
	if !r.closed {
		r.sink(record, urgent)
	}
}

func (r *Recorder) omits(kind int) bool {
	for _, excluded := range r.limits.Exclude {
		if excluded == kinds[kind] {
			return true
		}
	}
	return r.limits.MaxEvents > 0 && r.logged >= r.limits.MaxEvents
}

// omit owns up to a kind's first omission at once, so that even a log that is cut off never looks clean.
func (r *Recorder) omit(kind int, n int64) {
	r.omitted[kind] += n
	if r.reported[kind] == 0 {
		r.reportOmitted(kind)
	}
}

func (r *Recorder) reportOmitted(kind int) {
	if n := r.omitted[kind] - r.reported[kind]; n > 0 {
		r.reported[kind] += n
		r.emit(&Record{Type: Omitted, Kind: kinds[kind], Count: n}, true)
	}
}

// Count is how many events of a kind there have been, logged or not.
func (r *Recorder) Count(kind Kind) int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	if kind == Injected {
		return int64(r.injector.made)
	}
	var n uint64
	for _, t := range r.tallies {
		if kinds[t.kind] == kind {
			n += atomic.LoadUint64(&t.counts.total)
		}
	}
	return int64(n)
}

// Flush brings the log's counts up to date.
func (r *Recorder) Flush() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.flush()
}

func (r *Recorder) flush() {
	for _, t := range r.tallies {
		more := t.more
		if more.Count = t.take(); r.omits(t.kind) {
			r.omitted[t.kind] += more.Count
		} else if more.Count > 0 {
			r.emit(&more, false)
		}
	}
	for kind := range kinds {
		r.reportOmitted(kind)
	}
}

// Close ends the log, and returns how a replay departed from its recording. Later events are dropped.
func (r *Recorder) Close() (mismatches []string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.flush()
	for _, text := range r.injector.unreached() {
		r.mismatch(text)
	}
	r.emit(&Record{Type: End}, true)
	r.closed = true
	return r.injector.mismatches, r.injector.stop()
}
