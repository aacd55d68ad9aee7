package recorder

import (
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
)

// Injection says which results to replace. The zero value replaces none.
//
// An execution is known by its site and by how often that site has run, so a
// choice doesn't depend on what other sites, or other goroutines' sites, do.
type Injection struct {
	// Count is the most values that a process injects.
	Count int
	// Odds is 1 in how many executions is chosen; 0 is 1. Seed picks which.
	Odds int64
	Seed uint64
	// Functions and Packages, if either is given, admit only operations that run
	// under one of the functions, however deep, or stand in one of the packages.
	Functions, Packages []string
	// At admits only the site of this name, or of a name that ends so; the column may be left out. It makes Count at least 1.
	At string
	// Value is "NaN", "+Inf" or "-Inf"; empty is NaN.
	Value string
	// Record is a file to which each injection is added. Replay is such a file, or a log, and overrides all of the above.
	Record, Replay string
	// Survey injects nothing, and logs each site that could have taken an injection.
	Survey bool
}

// Active reports whether finite results must be shown to the recorder too.
func (in Injection) Active() bool { return in.Count > 0 || in.At != "" || in.Replay != "" || in.Survey }

// Check says what is wrong with the settings.
func (in Injection) Check() error {
	if in.Count < 0 || in.Odds < 0 {
		return errors.New("an injection's count and odds can't be negative")
	}
	_, err := valueNamed(in.Value)
	return err
}

// ValueName is the usual spelling of an Injection's Value.
func ValueName(name string) (string, error) {
	value, err := valueNamed(name)
	return fmt.Sprint(value), err
}

func valueNamed(name string) (float64, error) {
	switch strings.ToLower(name) {
	case "", "nan":
		return math.NaN(), nil
	case "inf", "+inf":
		return math.Inf(1), nil
	case "-inf":
		return math.Inf(-1), nil
	}
	return 0, fmt.Errorf("%q can't be injected; use NaN, +Inf or -Inf", name)
}

// injector's fields are guarded by the recorder's lock, or fixed by start.
type injector struct {
	Injection
	active     int32 // atomic
	value      float64
	made       int
	recording  *os.File
	failure    error
	plans      map[string]*sitePlan
	replay     []*replayed
	mismatches []string
	inFunction sync.Map // return address → whether it lies in one of Functions
}

// sitePlan is what may be injected at one site.
type sitePlan struct {
	runs     uint64 // atomic; first, for alignment
	seed     uint64
	surveyed int32 // atomic
	// admitted means that the filters need no look at the stack.
	admitted bool
	replay   map[uint64]*replayed
}

func (in *injector) start(settings Injection, program string) error {
	if err := settings.Check(); err != nil {
		return err
	}
	in.Injection, in.plans = settings, map[string]*sitePlan{}
	in.value, _ = valueNamed(in.Value)
	if in.At != "" && in.Count == 0 {
		in.Count = 1
	}
	if in.Replay != "" {
		if err := in.loadReplay(program); err != nil {
			return err
		}
	}
	if in.Record != "" {
		var err error
		if in.recording, err = openToAppend(in.Record); err != nil {
			return err
		}
	}
	if in.Count > 0 || in.Survey {
		in.active = 1
	}
	return nil
}

func (in *injector) stop() error {
	atomic.StoreInt32(&in.active, 0)
	if in.recording != nil {
		if err := in.recording.Close(); in.failure == nil {
			in.failure = err
		}
		in.recording = nil
	}
	return in.failure
}

// Injecting reports whether Float may still replace a finite result.
func (r *Recorder) Injecting() bool { return atomic.LoadInt32(&r.injector.active) != 0 }

// planFor gives sites of one name and operation one plan, as where a function is inlined twice.
func (in *injector) planFor(s *Site) *sitePlan {
	if !in.Active() {
		return nil
	}
	name := s.Name()
	key := planKey(name, s.Op)
	if plan := in.plans[key]; plan != nil || in.Replay != "" {
		return plan
	}
	plan := &sitePlan{seed: in.Seed, admitted: len(in.Functions)+len(in.Packages) == 0}
	for _, pattern := range in.Packages {
		plan.admitted = plan.admitted || namesPackage(pattern, s.Package)
	}
	if !plan.admitted && len(in.Functions) == 0 || in.At != "" && !namesSite(in.At, name) {
		return nil
	}
	for i := 0; i < len(key); i++ {
		plan.seed = mix(plan.seed) ^ uint64(key[i])
	}
	in.plans[key] = plan
	return plan
}

func planKey(site, op string) string { return site + "\t" + op }

// namesSite reports whether pattern is a site's name or an end of it, with or without the column.
func namesSite(pattern, name string) bool {
	if strings.Count(name, ":") == 2 && strings.Count(pattern, ":") == 1 {
		name = name[:strings.LastIndexByte(name, ':')]
	}
	return strings.HasSuffix("/"+name, "/"+pattern)
}

// inject decides on one execution. Outside a replay only an ordinary one, with finite operands and result, is replaced.
func (r *Recorder) inject(s *Site, result float64, operands []float64, ordinary bool) (float64, bool) {
	in, plan := &r.injector, r.stateOf(s).plan
	if plan == nil || atomic.LoadInt32(&plan.surveyed) != 0 {
		return 0, false
	}
	nth := atomic.AddUint64(&plan.runs, 1)
	if in.Replay != "" {
		if plan.replay[nth] == nil {
			return 0, false
		}
	} else if !ordinary || in.Odds > 1 && mix(mix(plan.seed)+nth)%uint64(in.Odds) != 0 || !plan.admitted && !in.underFunction() {
		return 0, false
	}
	return r.replace(s, plan, nth, result, operands)
}

func (r *Recorder) replace(s *Site, plan *sitePlan, nth uint64, result float64, operands []float64) (float64, bool) {
	var calls callers
	calls.capture()
	in := &r.injector
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.Injecting() {
		return 0, false
	}
	event := Record{Type: Event, Program: r.program, Site: s.Name(), Op: s.Op, Nth: int64(nth), Stack: r.frames(&calls, s, 0)}
	if in.Survey {
		if event.Type = Reached; atomic.CompareAndSwapInt32(&plan.surveyed, 0, 1) {
			r.emit(&event, true)
		}
		return 0, false
	}
	value, earlier := in.value, plan.replay[nth]
	if earlier != nil {
		value = earlier.value
	}
	event.Kind, event.Class, event.Count, event.Replaced = Injected, Inf, 1, s.format(result)
	if math.IsNaN(value) {
		event.Class = NaN
	}
	event.describe(s, outcome{form: 'f', float: value}, operands)
	if in.made++; in.made >= in.Count {
		atomic.StoreInt32(&in.active, 0)
	}
	if earlier != nil {
		r.mismatch(earlier.meet(&event))
	}
	r.logInjection(&event)
	return value, true
}

func (r *Recorder) logInjection(event *Record) {
	if in := &r.injector; in.recording != nil && in.failure == nil {
		_, in.failure = in.recording.Write(event.Append(nil))
	}
	if r.omits(injected) {
		r.omit(injected, 1)
		return
	}
	if limit := r.limits.MaxFrames; limit > 0 && len(event.Stack) > limit {
		event.Stack = event.Stack[:limit]
	}
	r.logged++
	r.emit(event, true)
}

func (r *Recorder) mismatch(text string) {
	if text != "" && !r.closed {
		r.injector.mismatches = append(r.injector.mismatches, text)
		r.emit(&Record{Type: Mismatch, Text: text}, true)
	}
}

// underFunction reports whether one of Functions is on the stack.
func (in *injector) underFunction() bool {
	var calls callers
	calls.capture()
	for _, pc := range calls.pcs[:calls.depth] {
		found, known := in.inFunction.Load(pc)
		if !known {
			frame, _ := runtime.CallersFrames([]uintptr{pc}).Next()
			found = in.namesFunction(frame)
			in.inFunction.Store(pc, found)
		}
		if found == true {
			return true
		}
	}
	return false
}

func (in *injector) namesFunction(frame runtime.Frame) bool {
	if strings.HasPrefix(frame.Function, ownPackage()+".") && !strings.HasSuffix(frame.File, "_test.go") {
		return false
	}
	for _, pattern := range in.Functions {
		if namesFunction(pattern, frame.Function) {
			return true
		}
	}
	return false
}

// ownPackage is found at run time, since the source is copied under other paths.
func ownPackage() string {
	pc, _, _, _ := runtime.Caller(0)
	frame, _ := runtime.CallersFrames([]uintptr{pc + 1}).Next()
	return PackageOf(frame.Function)
}
