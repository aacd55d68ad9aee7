package tui

import (
	"context"
	"errors"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/sessions"
)

// refining opens a run that is handed to the analysis "finer", with the error given, once the gate is closed.
func (l *lab) refining(refusal error) *screen {
	first, finer := l.analyses()[0], l.analyses()[0]
	first.Refine = func(ctx context.Context, r finding.Request, _ *input.Set) (finding.Request, error) {
		select {
		case <-l.gate:
		case <-ctx.Done():
		}
		r.Kind = "finer"
		return r, refusal
	}
	finer.Kind, finer.Title = "finer", "Finer"
	finer.NewPane = func(setup panes.Setup) panes.Pane { return &spyPane{setup: setup, line: 50} }
	s := &screen{lab: l}
	l.Cleanup(func() { _ = s.finish() })
	options := Options{Requests: []finding.Request{request("")}, Analyses: []panes.Analysis{first, finer}, Stderr: &s.stderr}
	return s.attach(newOwner(l.Context(), sessions.New(), options))
}

func TestARefinedRequestSwapsThePane(t *testing.T) {
	l := newLab(t)
	s := l.refining(nil).expect("1 Same ⋯").press("j").expect("line=2")
	close(l.gate)
	s.await("1 Finer ✗", "source=one+two").settle().expect("line=50")
	if size := s.m.tab().pane.(*spyPane).size; size.Width != 100 {
		t.Errorf("the new pane's size is %v", size)
	}
	s.press("t", "lax", "enter").await("1 Finer ✓").settle()
	if entries := s.m.hub.store.Snapshot().Entries; len(entries) != 1 || entries[0].Finding.Kind != "finer" {
		t.Errorf("the session holds %+v, want one finding of the finer kind", entries)
	}
}

func TestAFailureToRefineIsTrouble(t *testing.T) {
	l := newLab(t)
	close(l.gate)
	l.refining(errors.New("the head is unreadable")).settle().expect("the head is unreadable").expectVerdict(finding.Trouble)
	l.expectRuns(0)
}
