// Package track has floating-point types that log where a NaN or an Inf is born,
// where it goes, and where it vanishes. It can also inject them, and replay that.
//
//	tracker, err := track.Start(track.Options{File: "nan.log"})
//	if err != nil { … }
//	defer tracker.Close()
//	x := track.New[float64](0)
//	x.Div(x).Less(x) // logs a Gen and a Kill
//
// [F16], [F32] and [F64] give the results of IEEE 754 arithmetic, rounded to
// nearest. The operations + − × ÷, Sqrt, FMA and conversions are correctly
// rounded. The other functions are package math's, rounded to the type.
// While no Tracker runs, they are plain numbers. All of it is safe for goroutines.
//
// The package needs nothing beyond the standard library. To track a program
// without changing it, use "ulpscope nan run".
package track

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
)

// ErrRunning is Start's error while another Tracker is open.
var ErrRunning = errors.New("track: a tracker is already running; close it first")

// ErrReplay is wrapped by Close's error if the program no longer did what the replayed recording says.
var ErrReplay = errors.New("track: the replay no longer matches")

// Tracker watches all tracked numbers of the process, from Start until Close.
type Tracker struct {
	recorder      *recorder.Recorder
	outputs       *outputs
	calls, places sync.Map // call or place → *recorder.Site

	closing sync.Once
	closed  error
}

var (
	// running is global because a number has no room to name its tracker.
	running  atomic.Pointer[Tracker]
	starting sync.Mutex
)

// Start begins tracking. One Tracker runs at a time.
func Start(options Options) (*Tracker, error) {
	starting.Lock()
	defer starting.Unlock()
	if running.Load() != nil {
		return nil, ErrRunning
	}
	t, err := newTracker(&options)
	if err != nil {
		return nil, fmt.Errorf("track: %w", err)
	}
	running.Store(t)
	return t, nil
}

func newTracker(options *Options) (*Tracker, error) {
	limits, err := options.limits()
	if err != nil {
		return nil, err
	}
	injection := options.Inject.settings()
	if err := (recorder.Config{Log: options.File, Injection: injection}).Prepare(); err != nil {
		return nil, err
	}
	t := &Tracker{outputs: &outputs{buffer: options.Buffer}}
	if err = t.outputs.open(options); err == nil {
		t.recorder, err = recorder.New(limits, injection, "", t.outputs.take)
	}
	if err != nil {
		return nil, errors.Join(err, t.outputs.close())
	}
	return t, nil
}

// Count is how many events of a kind there have been, whether or not they were logged.
func (t *Tracker) Count(kind Kind) int64 { return t.recorder.Count(recorder.Kind(kind)) }

// Flush writes the events that wait, and brings the log's counts up to date. It returns the first error of any write so far.
func (t *Tracker) Flush() error {
	t.recorder.Flush()
	return t.outputs.flush()
}

// Close stops tracking, and completes the log. It returns the first error of any write, and any ErrReplay.
// A log that was never closed still has every site's first event. Closing again returns the same.
func (t *Tracker) Close() error {
	t.closing.Do(func() {
		starting.Lock()
		defer starting.Unlock()
		running.Store(nil)
		mismatches, err := t.recorder.Close()
		t.closed = errors.Join(err, t.outputs.close())
		if len(mismatches) > 0 {
			const most = 3
			if more := len(mismatches) - most; more > 0 {
				mismatches = append(mismatches[:most:most], fmt.Sprintf("and %d more", more))
			}
			t.closed = errors.Join(t.closed, fmt.Errorf("%w: %s", ErrReplay, strings.Join(mismatches, ";\n")))
		}
	})
	return t.closed
}
