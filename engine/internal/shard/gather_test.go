package shard

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
)

func saved(place string, changes ...func(*engine.Shard)) engine.Shard {
	s := engine.Shard{From: "s" + place[:1] + ".ulp", Version: "1", Finding: &finding.Finding{
		Kind: "toy", Verdict: finding.Pass, Inputs: []finding.Input{{Name: "in", Size: 1, SHA256: "aa"}},
		Request: finding.Request{Options: fmt.Appendf(nil, `{"seed":1,"shard":%q,"jobs":%s}`, place, place[:1]), Command: []string{"toy", flag, place, "in"}},
	}}
	for _, change := range changes {
		change(&s)
	}
	return s
}

func withOptions(text string) func(*engine.Shard) {
	return func(s *engine.Shard) { s.Finding.Request.Options = []byte(text) }
}

func troubled(s *engine.Shard) {
	s.Finding.Request.Kind = "toy"
	s.Finding = finding.Troubled(s.Finding.Request, errors.New("disk full"))
}

var toyRules = Rules{Kind: "toy", Free: []string{"jobs"}, Traits: func(f *finding.Finding) ([]Trait, error) {
	return []Trait{{"ran on another device", f.Device, true}}, nil
}}

func TestGatherOrdersShardsAndLetsARerunReplaceTrouble(t *testing.T) {
	renamed := func(s *engine.Shard) { s.Finding.Inputs[0].Name = "copy" }
	parts, err := toyRules.Gather([]engine.Shard{saved("2/3", renamed), saved("1/3", troubled), saved("0/3"), saved("1/3")})
	if got := fmt.Sprint(parts); err != nil || got != "[shard 0/3 in s0.ulp shard 1/3 in s1.ulp shard 2/3 in s2.ulp]" {
		t.Fatal(got, err)
	}
	type options struct {
		Seed  int    `json:"seed"`
		Shard string `json:"shard,omitempty"`
	}
	request, whole, err := Whole[options](parts[1])
	if err != nil || whole != (options{Seed: 1}) || string(request.Options) != `{"seed":1}` || !slices.Equal(request.Command, []string{"toy", "in"}) {
		t.Errorf("%+v, %v", request, err)
	}
	if _, err := CarryOf[options](parts[0]); err == nil {
		t.Error("a shard with no carry gave one")
	}
}

func TestGatherNamesWhatIsWrong(t *testing.T) {
	for want, first := range map[string][]engine.Shard{
		"shard 0/3 is missing; name its session too, or run it with --shard 0/3":           nil,
		"shard 0/3 in s0.ulp is there twice":                                               {saved("0/3"), saved("0/3")},
		"shard 0/3 is there twice, in s0.ulp and in t.ulp":                                 {saved("0/3"), saved("0/3", func(s *engine.Shard) { s.From = "t.ulp" })},
		"shard 0/3 in s0.ulp ended in trouble: disk full":                                  {saved("0/3"), saved("0/3", troubled)},
		"shard 0/4 in s0.ulp is from a run with another number of shards":                  {saved("0/3"), saved("0/4")},
		"shard 0/3 in s0.ulp has other options than shard 2/3 in s2.ulp: seed is 2, not 1": {saved("0/3", withOptions(`{"seed":2,"shard":"0/3"}`))},
		"seed is unset, not 1":                                          {saved("0/3", withOptions(`{"shard":"0/3"}`))},
		"a finding in s0.ulp is not a shard":                            {saved("0/3"), saved("0/3", withOptions(`{}`))},
		"is damaged":                                                    {saved("0/3"), saved("0/3", withOptions(`{"shard":"3/3"}`))},
		"is of diff, and the others are of toy":                         {saved("0/3", func(s *engine.Shard) { s.Finding.Kind = "diff" })},
		"shard 0/3 in s0.ulp is from ulpscope 2":                        {saved("0/3", func(s *engine.Shard) { s.Version = "2" })},
		"shard 0/3 in s0.ulp read other contents in in":                 {saved("0/3", func(s *engine.Shard) { s.Finding.Inputs[0].SHA256 = "bb" })},
		"another number of inputs":                                      {saved("0/3", func(s *engine.Shard) { s.Finding.Inputs = nil })},
		"another device than shard 2/3 in s2.ulp: it is gpu, not unset": {saved("0/3", func(s *engine.Shard) { s.Finding.Device = "gpu" })},
	} {
		_, err := toyRules.Gather(append(first, saved("1/3"), saved("2/3")))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want only %q", err, want)
		}
	}
}

func TestGatherBoundsItsError(t *testing.T) {
	if _, err := toyRules.Gather([]engine.Shard{saved("1/2000000000")}); err == nil || !strings.Contains(err.Error(), "8/2000000000 and 1,999,999,991 more are missing") {
		t.Error(err)
	}
	if _, err := toyRules.Gather(slices.Repeat([]engine.Shard{saved("0/1")}, 100)); err == nil || strings.Count(err.Error(), "\n") != mostNamed {
		t.Error(err)
	}
	if _, err := toyRules.Gather(nil); err == nil {
		t.Error("no shards made a whole")
	}
}
