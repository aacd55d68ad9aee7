package fuzz

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/shard/shardtest"
	"github.com/ulpscope/ulpscope/engine/nan/internal/instrument"
	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
)

// process is one run of a model program, which uses the real recorder and needs no compiler.
type process struct {
	recorder *recorder.Recorder
	options  instrument.RunOptions
	outcome  instrument.Outcome
	// number counts the runs, from 1.
	number int64
}

// hit carries out the operation on a line, and reports whether it gave NaN.
func (p *process) hit(line int32) bool {
	return math.IsNaN(p.recorder.Float(&recorder.Site{Package: "m", File: "/m/main.go", Line: line, Column: 3, Op: "*"}, 6, 2, 3))
}

func (p *process) kill(file string) {
	p.recorder.Bool(&recorder.Site{Package: "m", File: file, Line: 50, Op: ">"}, false, math.NaN(), 0.1)
}

func (p *process) print(words ...any) { _, _ = fmt.Fprintln(p.options.Stdout, words...) }

type model struct {
	main func(*process)
	runs atomic.Int64
}

func (m *model) Run(_ context.Context, config recorder.Config, options instrument.RunOptions) (instrument.Outcome, error) {
	var log []byte
	r, err := recorder.New(recorder.Limits{}, config.Injection, "", func(r *recorder.Record, _ bool) { log = r.Append(log) })
	if err != nil {
		return instrument.Outcome{}, err
	}
	p := &process{recorder: r, options: options, number: m.runs.Add(1)}
	m.main(p)
	return p.outcome, os.WriteFile(config.Log, log, 0o600)
}

func (m *model) fuzz(ctx context.Context, t *testing.T, options Options) (*finding.Finding, Figures, error) {
	t.Helper()
	options.Command = []string{"go", "run", ".", "a b"}
	if options.State == "" {
		options.State = filepath.Join(t.TempDir(), "state")
	}
	request, err := NewRequest(options)
	if err != nil {
		return nil, Figures{}, err
	}
	f, err := newFuzzer(request)
	if err != nil {
		t.Fatal(err)
	}
	f.program = m
	result, err := f.fuzz(ctx, request, engine.Env{})
	if err != nil {
		return nil, Figures{}, err
	}
	figures, err := finding.FiguresOf[Figures](result)
	return result, figures, err
}

func (m *model) mustFuzz(t *testing.T, options Options) (*finding.Finding, Figures) {
	t.Helper()
	result, figures, err := m.fuzz(t.Context(), t, options)
	if err != nil {
		t.Fatal(err)
	}
	return result, figures
}

func everyOutcome(p *process) {
	p.print("time:", p.number)
	switch {
	case p.hit(1):
		p.kill("/m/main.go")
		p.print("answer 0")
	case p.hit(2):
		p.kill("/m/main_test.go")
		p.print("answer 42")
	case p.hit(3):
		p.outcome.TimedOut = true
	case p.hit(4):
		p.outcome.Status = 2
		p.print("panic: index out of range")
	case p.hit(5):
		p.outcome.Status, p.outcome.Signal = -1, "segmentation fault"
	case p.number == 1 && p.hit(6):
	case p.hit(7):
		p.print("answer NaN")
	case p.hit(8):
		p.outcome.Status = 1
		p.print("    main_test.go:9: got NaN")
	case p.hit(9):
		p.print("warning: no convergence\nanswer 1")
	default:
		p.hit(10)
		p.print("answer 42")
	}
}

func TestEveryOutcome(t *testing.T) {
	result, figures := (&model{main: everyOutcome}).mustFuzz(t, Options{Timeout: "5s"})
	var got []string
	for _, site := range figures.Sites {
		got = append(got, fmt.Sprint(site.Line, " ", site.Outcome, ": ", site.Detail))
	}
	want := []string{
		"1 silent: “answer 42” became “answer 0”", "2 silent: the tests pass, since NaN > 0.1 is false", "3 hang: still running after 5s",
		"4 crash: panic: index out of range", "5 crash: signal: segmentation fault", "6 unclear: this run didn't reach the site",
		"7 output: answer NaN", "8 error: main_test.go:9: got NaN", "9 error: warning: no convergence", "10 unchanged: ",
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	const headline = "An injected NaN gives silently wrong output at 2 of 10 sites, a hang at 1 and a crash at 2. " +
		"The first is `*` at main.go:1, likely killed by `>` at main.go:50."
	if result.Verdict != finding.Fail || result.Headline != headline {
		t.Errorf("%s: %s", result.Verdict, result.Headline)
	}
	if got := figures.Sites[0].Replay; got != "ulpscope nan run --at m/main.go:1:3 -- go run . 'a b'" {
		t.Error(got)
	}
}

func TestWrongOrderAmongLinesThatSwapByThemselves(t *testing.T) {
	orders := []string{"a\nb", "b\na"}
	_, f := (&model{main: func(p *process) {
		p.print(orders[max(0, p.number-plainRuns)%2]) // the plain runs happen to agree
		if p.hit(1) {
			p.print("second\nfirst")
		} else {
			p.hit(2)
			p.print("first\nsecond")
		}
	}}).mustFuzz(t, Options{Jobs: 1})
	if f.Sites[0].Detail != "the order changed: “second” stands where “first” did" || f.Sites[1].Outcome != Unchanged {
		t.Errorf("%+v", f.Sites)
	}
}

func TestNoFalsePass(t *testing.T) {
	for _, c := range []struct {
		main    func(*process)
		options Options
		want    string
	}{
		{func(p *process) { p.hit(1); p.print("x") }, Options{}, "pass"},
		{func(p *process) { p.print("x") }, Options{}, "inconclusive: The program reached no"},
		{func(p *process) { p.hit(1); p.print("x NaN") }, Options{}, "a NaN in the output already"},
		{func(p *process) { p.hit(1); p.print("--- PASS: TestMax/NaN (0.00s)") }, Options{}, "pass"},
		{func(p *process) { p.hit(1) }, Options{}, "no output to compare"},
		{func(p *process) { p.hit(1); p.print("x", p.number) }, Options{}, "output that varies"},
		{func(p *process) { p.hit(1); p.print("x id", p.number) }, Options{Ignore: []string{`id \d+`}}, "pass"},
		{func(p *process) { p.hit(1); p.hit(2); p.print("x") }, Options{Limit: 1}, "1 site yet to try"},
		{func(p *process) { p.hit(1); p.print("x", p.number > plainRuns) }, Options{}, "1 site unclear"},
		{func(p *process) { p.hit(1); p.print("x", p.number == plainRuns+1) }, Options{}, "1 site unclear"},
		{func(p *process) { p.outcome.Status = 1; p.print("no such file") }, Options{}, "fails with nothing injected (exit status 1)"},
		{func(p *process) { p.outcome.TimedOut = true }, Options{Timeout: "1s"}, "takes over 1s"},
		{nil, Options{Value: "3"}, "can't be injected"},
		{nil, Options{Timeout: "3"}, "such as 30s"},
		{nil, Options{Ignore: []string{"("}}, "--ignore"},
		{nil, Options{Stdin: "missing"}, "missing"},
	} {
		result, _, err := (&model{main: c.main}).fuzz(t.Context(), t, c.options)
		got := fmt.Sprint(err)
		if err == nil {
			got = string(result.Verdict) + ": " + result.Headline
		}
		if !strings.Contains(got, c.want) || strings.HasPrefix(got, "pass") != (c.want == "pass") {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestResuming(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	answer := 1
	m := &model{main: func(p *process) {
		for line := range int32(5) {
			if p.hit(line+1) && line == 3 {
				interrupt()
			}
		}
		p.print(answer)
	}}
	options := Options{State: filepath.Join(t.TempDir(), "state"), Jobs: 1, Limit: 2}
	m.mustFuzz(t, options)
	options.Limit = 0
	if _, _, err := m.fuzz(ctx, t, options); !errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), "after 3 of 5 sites") {
		t.Fatal(err)
	}
	saved, _ := os.ReadFile(options.State)
	if err := os.WriteFile(options.State, saved[:len(saved)-9], 0o600); err != nil {
		t.Fatal(err)
	}
	m.runs.Store(0)
	if result, f := m.mustFuzz(t, options); f.Resumed != 2 || f.Tried != 5 || m.runs.Load() != plainRuns+3 || result.Verdict != finding.Pass {
		t.Errorf("%d runs give %+v", m.runs.Load(), f)
	}
	answer = 2
	if result, f := m.mustFuzz(t, options); f.Resumed != 0 || !strings.Contains(result.Evidence.Notes[0], "discarded") {
		t.Errorf("a changed program resumes %d", f.Resumed)
	}
	for text, want := range map[string]string{"package main": "won't be overwritten", `{"ulpscope_nan_fuzz":2}`: "version 2"} {
		if err := os.WriteFile(options.State, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, _, err := m.fuzz(t.Context(), t, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", text, err)
		}
	}
}

func TestShardsMergeToTheWhole(t *testing.T) {
	options := Options{Timeout: "9s", Jobs: 1}
	whole, _ := (&model{main: everyOutcome}).mustFuzz(t, options)
	var shards []*finding.Finding
	for _, options.Shard = range []string{"2/3", "0/3", "1/3"} {
		options.Jobs++
		one, _ := (&model{main: everyOutcome}).mustFuzz(t, options)
		shards = append(shards, one)
	}
	merged, err := Merge(t.Context(), shardtest.Saved(t, shards...))
	if err != nil || !strings.HasPrefix(shards[0].Headline, "Shard 2/3, with 3 of 10 sites.") {
		t.Fatal(err, shards[0].Headline)
	}
	if merged.Headline != whole.Headline || !reflect.DeepEqual(merged.Evidence, whole.Evidence) {
		t.Errorf("merged: %+v\nwhole: %+v", merged.Evidence, whole.Evidence)
	}
	for _, count := range []int{1, 12} { // which is more than there are sites
		merged, err := Merge(t.Context(), shardtest.Split(t, count, func(shard string) *finding.Finding {
			one, _ := (&model{main: everyOutcome}).mustFuzz(t, Options{Timeout: "9s", Jobs: 1, Shard: shard})
			return one
		}))
		// The figures have the model's stacks, which run through this test.
		if err != nil || merged.Verdict != whole.Verdict || merged.Headline != whole.Headline || !reflect.DeepEqual(merged.Evidence, whole.Evidence) {
			t.Errorf("%d shards gave another finding, %v", count, err)
		}
	}
	edited := *shards[2]
	edited.Carry = []byte(`{"source":"edited"}`)
	for want, wrong := range map[string][]*finding.Finding{
		"1/3 is missing": shards[:2], "twice": {shards[0], shards[0]}, "not a shard": {whole}, "other source code": {shards[0], shards[1], &edited},
	} {
		if _, err := Merge(t.Context(), shardtest.Saved(t, wrong...)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
