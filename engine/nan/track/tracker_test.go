package track_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
	"github.com/ulpscope/ulpscope/engine/nan/track"
)

var (
	zero, one = track.F64{}, track.New[float64](1)
	nan, inf  = track.New[float64](math.NaN()), track.New[float64](math.Inf(1))
)

func parse(t *testing.T, log []byte, of recorder.Type) (records []recorder.Record) {
	t.Helper()
	if cut, err := recorder.Scan(bytes.NewReader(log), func(r *recorder.Record) {
		if r.Type == of {
			records = append(records, *r)
		}
	}); cut || err != nil {
		t.Fatal(cut, err)
	}
	return records
}

// tracked returns the log of work, and Close's error.
func tracked(t *testing.T, options track.Options, work func(*track.Tracker)) ([]byte, error) {
	t.Helper()
	var log bytes.Buffer
	if options.Writer == nil {
		options.Writer = &log
	}
	tracker, err := track.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = tracker.Close() })
	work(tracker)
	err = tracker.Close()
	return log.Bytes(), err
}

func events(t *testing.T, options track.Options, work func()) []recorder.Record {
	t.Helper()
	log, err := tracked(t, options, func(*track.Tracker) { work() })
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, log, recorder.Event)
}

func TestEventsAndTheirSites(t *testing.T) {
	var got []string
	for _, e := range events(t, track.Options{}, func() {
		one.Div(zero).Sub(inf).Add(inf).Pow(zero)
		track.Convert[track.Half](track.New[float32](1e6)).Int()
		track.New[float32](1e39).IsInf()
		track.Slice[track.Half](1, 7e4, math.NaN())[1].IsNaN()
		nan.IsNaN()
		less := nan.Less
		less(one)
		one.Add(one).Less(one)
	}) {
		got = append(got, fmt.Sprint(e.Kind, " ", e.Class, " ", e.Op, e.Operands, e.Result))
		if top := e.Stack[0]; !strings.HasSuffix(top.File, "tracker_test.go") || !strings.Contains(top.Func, t.Name()+".func") {
			t.Errorf("%s is at %v", e.Op, e.Stack)
		}
	}
	want := []string{
		"gen Inf /[1 0]+Inf", "gen NaN -[+Inf +Inf]NaN", "prop NaN +[NaN +Inf]NaN", "kill NaN math.Pow[NaN 0]1",
		"gen Inf float16[1e+06]+Inf", fmt.Sprint("kill Inf int[+Inf]", math.MaxInt), "gen Inf float32[1e+39]+Inf", "test Inf math.IsInf[+Inf]true",
		"gen Inf float16[70000]+Inf", "test NaN math.IsNaN[NaN]true", "kill NaN <[NaN 1]false",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

// Each method that has a namesake in package math must agree with it, and every operation must see a NaN.
func TestEveryOperation(t *testing.T) {
	const a, b = 2.7, 0.4
	x, y := track.New[float64](a), track.New[float64](b)
	for name, want := range map[string]any{
		"Mod": math.Mod(a, b), "Pow": math.Pow(a, b), "Hypot": math.Hypot(a, b), "Atan2": math.Atan2(a, b), "Min": b, "Max": a,
		"Neg": -a, "Abs": a, "Exp": math.Exp(a), "Log": math.Log(a), "Sin": math.Sin(a), "Cos": math.Cos(a), "Tan": math.Tan(a),
		"Tanh": math.Tanh(a), "Floor": 2, "Ceil": 3, "Int": 2,
		"Less": false, "LessEq": false, "Greater": true, "GreaterEq": true, "Equal": false, "NotEqual": true,
	} {
		call := func(x track.F64) any {
			method := reflect.ValueOf(x).MethodByName(name)
			return method.Call([]reflect.Value{reflect.ValueOf(y)}[:method.Type().NumIn()])[0].Interface()
		}
		if got := call(x); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s gives %v, want %v", name, got, want)
		}
		if seen := events(t, track.Options{}, func() { call(nan) }); len(seen) != 1 {
			t.Errorf("%s of NaN makes %d events", name, len(seen))
		}
	}
	if seen := events(t, track.Options{}, func() { x.Apply("acos", math.Acos) }); len(seen) != 1 || seen[0].Op != "acos" {
		t.Errorf("Apply makes %v", seen)
	}
}

func TestGoroutinesAreCountedExactly(t *testing.T) {
	log, err := tracked(t, track.Options{}, func(tracker *track.Tracker) {
		var group sync.WaitGroup
		for range 4 {
			group.Go(func() {
				for range 10000 {
					nan.Add(one)
				}
				if err := tracker.Flush(); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		if n := tracker.Count(track.Prop); n != 40000 {
			t.Errorf("Count is %d", n)
		}
	})
	var total int64
	records := append(parse(t, log, recorder.Event), parse(t, log, recorder.More)...)
	for _, r := range records {
		total += r.Count
	}
	if err != nil || total != 40000 || len(records) > 100 {
		t.Errorf("%d records count %d events: %v", len(records), total, err)
	}
}

func thirty() {
	for range 30 {
		nan.Add(one).Less(one)
	}
}

func TestLimits(t *testing.T) {
	for _, c := range []struct {
		options         track.Options
		logged, omitted int64
	}{
		{track.Options{PerSite: track.Every}, 60, 0},
		{track.Options{PerSite: track.Every, Exclude: []track.Kind{track.Prop}}, 30, 30},
		{track.Options{MaxEvents: 5, MaxFrames: 1}, 5, 55},
		{track.Options{MaxFrames: 1000, Exclude: []track.Kind{track.Prop, track.Kill}}, 0, 60},
	} {
		log, err := tracked(t, c.options, func(*track.Tracker) { thirty() })
		logged, omitted := parse(t, log, recorder.Event), int64(0)
		for _, r := range parse(t, log, recorder.Omitted) {
			omitted += r.Count
		}
		if err != nil || int64(len(logged)) != c.logged || omitted != c.omitted || c.options.MaxFrames == 1 && len(logged[0].Stack) != 1 {
			t.Errorf("%+v: %d logged, %d omitted, %v", c.options, len(logged), omitted, err)
		}
	}
}

func TestBufferHoldsAllButFirstEvents(t *testing.T) {
	file := filepath.Join(t.TempDir(), "nan.log")
	written := func() int {
		log, _ := os.ReadFile(file)
		return len(parse(t, log, recorder.Event))
	}
	if _, err := tracked(t, track.Options{File: file, Buffer: 1000, PerSite: track.Every}, func(tracker *track.Tracker) {
		thirty()
		before := written()
		if err := errors.Join(tracker.Flush(), tracker.Flush()); err != nil || before != 2 || written() != 60 {
			t.Errorf("%d events before flushing and %d after: %v", before, written(), err)
		}
	}); err != nil {
		t.Fatal(err)
	}
}

func TestCSTG(t *testing.T) {
	base := filepath.Join(t.TempDir(), "run")
	events(t, track.Options{MaxFrames: 1, CSTG: track.CSTG{Base: base, Args: true, OmitLines: true}}, func() { inf.Sub(inf) })
	gens, _ := os.ReadFile(base + "_cstg_gens.txt")
	kills, err := os.ReadFile(base + "_cstg_kills.txt")
	lines := strings.Split(string(gens), "\n")
	if err != nil || len(kills) > 0 || len(lines) != 5 || !strings.HasPrefix(lines[0], "[NaN] check_error(Any[Inf, Inf]) at ") ||
		!strings.HasPrefix(lines[1], "- at ") || !strings.HasSuffix(lines[2], "tracker_test.go") {
		t.Errorf("%v: gens %q, kills %q", err, gens, kills)
	}
}

func squares(n int) (bad []int) {
	for i := range n {
		if x := track.New[float64](float64(i)); math.IsNaN(x.Mul(x).Float64()) {
			bad = append(bad, i)
		}
	}
	return bad
}

func underOuter() []int { return squares(3) }

func TestInjection(t *testing.T) {
	inject := func(in track.Injection, n int) (bad []int, err error) {
		_, err = tracked(t, track.Options{Inject: in}, func(*track.Tracker) { bad = squares(n) })
		return bad, err
	}
	recording := filepath.Join(t.TempDir(), "recording")
	first, _ := inject(track.Injection{Count: 5, Odds: 50, Seed: 1, Record: recording}, 2000)
	again, _ := inject(track.Injection{Count: 5, Odds: 50, Seed: 1}, 2000)
	other, _ := inject(track.Injection{Count: 5, Odds: 50, Seed: 2}, 2000)
	replayed, err := inject(track.Injection{Replay: recording}, 2000)
	if err != nil || len(first) != 5 || !slices.Equal(first, again) || slices.Equal(first, other) || !slices.Equal(first, replayed) {
		t.Fatal(first, again, other, replayed, err)
	}
	if _, err := inject(track.Injection{Replay: recording}, first[3]); !errors.Is(err, track.ErrReplay) ||
		!strings.Contains(err.Error(), fmt.Sprintf("execution %d of `*`", first[3]+1)) || !strings.Contains(err.Error(), "nor were 1 more") {
		t.Errorf("a short replay gives %v", err)
	}
	if many, _ := inject(track.Injection{Count: 5000, Odds: 10}, 5000); len(many) < 400 || len(many) > 600 {
		t.Errorf("odds of 10 hit %d of 5000", len(many))
	}
}

func TestInjectionFilters(t *testing.T) {
	for _, c := range []struct {
		in   track.Injection
		want int
	}{
		{track.Injection{Functions: []string{"underOuter"}}, 3},
		{track.Injection{Functions: []string{"Outer"}}, 0},
		{track.Injection{Packages: []string{"nan/track_test"}}, 5},
		{track.Injection{Packages: []string{"engine/..."}, Value: math.Inf(-1)}, 5},
		{track.Injection{Packages: []string{"other"}, Functions: []string{"track_test.underOuter"}}, 3},
	} {
		c.in.Count = 100
		got := events(t, track.Options{Inject: c.in}, func() { squares(2); underOuter() })
		if len(got) != c.want || c.in.Value < 0 && got[0].Result != "-Inf" {
			t.Errorf("%+v injects %d", c.in, len(got))
		}
	}
}

type full struct{}

func (full) Write([]byte) (int, error) { return 0, os.ErrClosed }

func TestErrors(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "no", "file")
	for _, options := range []track.Options{
		{File: missing}, {CSTG: track.CSTG{Base: missing}}, {Buffer: -1}, {Exclude: []track.Kind{"props"}},
		{Inject: track.Injection{Replay: missing}}, {Inject: track.Injection{Count: 1, Value: 3}},
	} {
		if _, err := track.Start(options); err == nil {
			t.Fatalf("%+v starts", options)
		}
	}
	if _, err := tracked(t, track.Options{Writer: full{}}, func(*track.Tracker) {
		if _, err := track.Start(track.Options{}); !errors.Is(err, track.ErrRunning) {
			t.Errorf("a second Start gives %v", err)
		}
	}); !errors.Is(err, os.ErrClosed) {
		t.Errorf("a failed write gives %v", err)
	}
}

func TestNeedsOnlyTheStandardLibrary(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{if not .Standard}}{{.Name}}{{end}}").Output()
	if err != nil {
		t.Skip("needs the go command:", err)
	}
	if got := strings.Fields(string(out)); !slices.Equal(got, []string{"recorder", "track"}) {
		t.Errorf("it is built from %v", got)
	}
}
