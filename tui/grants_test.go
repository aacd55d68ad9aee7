package tui

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
)

// wish sends what one of the open pane's commands would.
func (s *screen) wish(cmd tea.Cmd) *screen {
	s.send(paneMsg{tab: s.m.tab(), pane: s.m.tab().pane, msg: cmd()})
	return s
}

func (s *screen) code(file string, asked bool) panes.CodeMsg {
	s.Helper()
	spy := s.m.tab().pane.(*spyPane)
	spy.code = panes.CodeMsg{}
	s.wish(panes.ReadCode(file, asked)).until("the code", func() bool { return spy.code.File == file })
	return spy.code
}

func (s *screen) startedEditor() bool { return strings.Contains(strings.Join(s.seen, " "), "execMsg") }

func outsideSource(l *lab) string {
	path := filepath.Join(l.TempDir(), "far.go")
	l.write(path, "far\n")
	l.write("near.go", "near\n")
	return path
}

func TestOwnRunReadsSourceAnywhere(t *testing.T) {
	l := newLab(t)
	far := outsideSource(l)
	s := l.run(request("")).await("differ")
	if got := s.code(far, false); len(got.Lines) != 1 || got.Lines[0] != "far" {
		t.Errorf("got %+v", got)
	}
	s.wish(panes.Edit(far, 1)).until("the editor", s.startedEditor)
}

func TestSessionReadsSourceOutsideItsFolderOnlyWhenAsked(t *testing.T) {
	l := newLab(t)
	far := outsideSource(l)
	l.saved(false)
	s := l.resume()
	if got := s.code("/their/project/near.go", false); len(got.Lines) != 1 {
		t.Errorf("in the folder: %+v", got)
	}
	if got := s.code(far, false); !got.Withheld || got.Lines != nil {
		t.Errorf("unasked: %+v", got)
	}
	if got := s.code(far, true); len(got.Lines) != 1 {
		t.Errorf("asked: %+v", got)
	}
	if s.wish(panes.Edit(far, 1)).await("The session names"); s.startedEditor() {
		t.Error("the editor started before the answer")
	}
	s.press("y").until("the editor", s.startedEditor)
}

func TestGuestsGetNoGrants(t *testing.T) {
	l := newLab(t)
	outsideSource(l)
	l.saved(false)
	hub, err := NewHub(t.Context(), HubOptions{Analyses: l.analyses(), Session: "s.ulp"})
	l.must(err)
	defer func() { l.must(hub.Close()) }()
	s := (&screen{lab: l}).attach(hub.Guest(t.Context(), "guest"))
	folder, _ := os.Getwd()
	if got := s.code(filepath.Join(folder, "near.go"), true); got.Lines != nil || got.Path != "" {
		t.Errorf("a guest got %+v", got)
	}
	s.wish(panes.Edit("near.go", 1)).expect("Guests can't open an editor")
	s.wish(panes.Follow(following(nil))).expect("Guests can't follow files")
}

// following makes a finding of each verdict that it is sent, and ends in trouble.
func following(verdicts <-chan finding.Verdict) panes.Follower {
	return func(ctx context.Context, r finding.Request, update func(*finding.Finding, any)) error {
		for {
			select {
			case v := <-verdicts:
				if v == finding.Trouble {
					return errors.New("the log shrank")
				}
				update(&finding.Finding{Kind: r.Kind, Request: r, Verdict: v, Headline: "Now " + string(v) + "."}, "grown")
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
}

func TestFollowingChangesTheVerdictTheSessionAndTheReports(t *testing.T) {
	l, verdicts := newLab(t), make(chan finding.Verdict, 1)
	s := l.open(Options{Requests: []finding.Request{request("lax")}, Session: "s.ulp", Reports: []string{"r.txt"}}).await("agree")
	verdicts <- finding.Fail
	s.wish(panes.Follow(following(verdicts))).await("Now fail.", "source=grown")
	s.expectVerdict(finding.Fail)
	l.must(s.finish())
	if got := l.session("s.ulp").Entries[0].Finding.Headline; got != "Now fail." || !strings.Contains(l.read("r.txt"), got) {
		t.Errorf("the session has %q, and the report:\n%s", got, l.read("r.txt"))
	}
}

func TestFollowingThatBreaksIsNoPass(t *testing.T) {
	l, verdicts := newLab(t), make(chan finding.Verdict, 2)
	s := l.run(request("lax")).await("agree")
	verdicts <- finding.Pass
	verdicts <- finding.Trouble
	s.wish(panes.Follow(following(verdicts))).await("the log shrank")
	s.expectVerdict(finding.Trouble)
}
