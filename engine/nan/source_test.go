package nan

import (
	"context"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
)

func TestSources(t *testing.T) {
	const rounds, perRound = 300, 8
	text := strings.Repeat("step\n"+heatLog+isnan, rounds)
	inputs := input.NewSet(input.Options{Keep: true})
	defer inputs.Close() //nolint:errcheck // it was only read
	var live *Source
	f, err := try(t, Options{}, engine.Env{Inputs: inputs, Browse: func(s any) { live = s.(*Source) }}, write(t, "log", text)...)
	if err != nil || len(text) < 2*blockSize {
		t.Fatal(err, len(text))
	}
	ask := func(s *Source, q Query) []Event {
		events, err := s.Events(t.Context(), q)
		if err != nil {
			t.Fatal(err)
		}
		return events
	}
	all, lines := ask(live, Query{Limit: 1e6}), strings.Split(text, "\n")
	if len(all) != rounds*perRound || live.Len() != rounds*perRound || !live.Complete() {
		t.Fatalf("got %d events of %d", len(all), live.Len())
	}
	for i, e := range all {
		if e.Index != int64(i) || !strings.HasPrefix(lines[e.LogLine-1], strings.ToUpper(string(e.Kind))) || !slices.Equal(e.Stack, all[i%perRound].Stack) {
			t.Fatalf("event %d is %+v", i, e)
		}
	}
	back := ask(live, Query{From: 2000, Backward: true, Limit: 1500})
	if slices.Reverse(back); !reflect.DeepEqual(back, all[501:2001]) {
		t.Error("walking backward gives other events")
	}
	site := figuresOf[Figures](t, f).Sites[0]
	for want, filter := range map[int]Filter{
		0: {File: "other.jl"}, 1: {Text: "LAPLACE"}, 2: {Class: Inf}, 3: {Site: &site}, 4: {Kinds: []EventKind{Kill}, SkipDeliberate: true}, 8: {File: "heat"},
	} {
		if got := len(ask(live, Query{Limit: 1e6, Filter: filter})); got != want*rounds {
			t.Errorf("%+v takes %d events", filter, got)
		}
	}
	stored, err := Stored(f)
	if err != nil || stored.Complete() || stored.Len() != live.Len() || !reflect.DeepEqual(ask(stored, Query{Limit: 1e6}), all[:mostTimeline]) {
		t.Errorf("the stored timeline is not the start of the live one: %v", err)
	}
}

func TestFollow(t *testing.T) {
	path := write(t, "log", "")[0]
	request, err := NewRequest([]string{path}, Options{Follow: true})
	if err != nil {
		t.Fatal(err)
	}
	steps := []struct {
		records int64
		// then is added to the log, or replaces it.
		then string
		how  int
	}{
		{0, overflow + birth[:70], os.O_APPEND},
		{1, birth[70:] + death, os.O_APPEND},
		{4, strings.Repeat(death, 9), os.O_TRUNC}, // it is longer than before
		{9, "", 0},
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	_ = Follow(ctx, request, func(f *finding.Finding, source *Source) {
		step := steps[0]
		events, err := source.Events(ctx, Query{Limit: 100})
		if err != nil || int64(len(events)) != step.records || figuresOf[Figures](t, f).Records != step.records || f.Verdict == finding.Pass {
			t.Fatalf("want %d records; got %d, %v: %s", step.records, len(events), err, f.Headline)
		}
		if steps = steps[1:]; len(steps) == 0 {
			stop()
			return
		}
		file, err := os.OpenFile(path, os.O_WRONLY|step.how, 0)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = file.WriteString(step.then)
		_ = file.Close()
	})
	if len(steps) > 0 {
		t.Errorf("following ended with %d steps to go", len(steps))
	}
	for _, name := range append(write(t, "log.gz", "\x1f\x8b\x08\x00", "log.zst", "\x28\xb5\x2f\xfd", "wide", "\xff\xfeG\x00"), "-", "host:log") {
		if _, err := newFollower(finding.Request{Kind: Kind, Inputs: []string{name}}, requestOptions{}); err == nil {
			t.Errorf("%s can be followed", name)
		}
	}
}
