package tui

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
)

func TestMarksOutlastGrowthButNotReplacement(t *testing.T) {
	l, sizes := newLab(t), make(chan int64, 2)
	s := l.open(Options{Requests: []finding.Request{request("lax")}, Session: "s.ulp"}).await("agree").settle().press("m").settle()
	inputs := l.session("s.ulp").Entries[0].Finding.Inputs
	const replaced = 0
	s.wish(panes.Follow(func(ctx context.Context, r finding.Request, update func(*finding.Finding, any)) error {
		for {
			select {
			case size := <-sizes:
				if size == replaced {
					update(nil, nil)
					continue
				}
				grown := slices.Clone(inputs)
				grown[0].Size, grown[0].SHA256 = size, ""
				update(&finding.Finding{Kind: r.Kind, Request: r, Inputs: grown, Verdict: finding.Fail, Headline: fmt.Sprint("Size ", size)}, "grown")
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}))
	growTo := func(size int64, want string) {
		t.Helper()
		sizes <- size
		s.await(fmt.Sprint("Size ", size)).press("s", "enter").settle()
		session := l.session("s.ulp")
		if got := session.Marks[0].Outdated; got != want || session.Entries[0].Finding.Inputs[0].Size != size {
			t.Fatalf("at size %d the mark is %q, want %q; the session has %+v", size, got, want, session.Entries[0].Finding.Inputs)
		}
	}
	growTo(1000, "")
	growTo(2000, "")
	sizes <- replaced
	growTo(3000, "from an earlier run, on other inputs")
	growTo(4000, "from an earlier run, on other inputs")
}
