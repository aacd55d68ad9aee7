package tui

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
)

func TestResumeShowsStoredEvidenceThenGoesLive(t *testing.T) {
	l := newLab(t)
	l.saved(false)
	before := l.session("s.ulp").Entries[0].Created
	s := l.resume().expect("The texts differ.", "source=<nil> line=3 marks=1", "checking the inputs")
	s.await("source=one+two").lacks("Stored evidence")
	l.must(s.finish())
	if !l.session("s.ulp").Entries[0].Created.Equal(before) {
		t.Error("browsing replaced the stored finding")
	}
}

func TestAChangedInputIsFlaggedAndNotRead(t *testing.T) {
	l := newLab(t)
	l.saved(false)
	l.write("b.log", "one\n")
	s := l.resume().await("Stored evidence only: b.log has changed").expect("source=<nil>", "1 Same ✗")
	s.press("t", "lax", "enter").await("That needs the inputs")
	s.press("i").expect("The rest of the inputs was left out", "a.log is unchanged")
	l.expectRuns(0)
	s.press("r").await("1 Same ✓", "source=one+one line=3 marks=1")
}

func TestEmbeddedInputsStandInForChangedOnes(t *testing.T) {
	l := newLab(t)
	l.saved(true)
	l.write("b.log", "new\n")
	s := l.resume().await("source=one+two").expect("! b.log has changed on disk")
	s.press("t", "lax", "enter").await("1 Same ✓").settle().expect("source=one+two")
	l.must(s.finish())
	l.resume().await("source=one+two").press("r").await("source=one+new")
}

func TestOpeningContactsNoHostAndStartsNoProgram(t *testing.T) {
	const remote = "host.invalid:b.log"
	t.Setenv("PATH", "") // so that a mistake finds no ssh
	l := newLab(t)
	l.store(&finding.Finding{
		Kind: "same", Verdict: finding.Pass, Request: request("", remote, remote),
		Inputs: []finding.Input{{Name: remote, Origin: finding.Remote, SHA256: "00"}},
	})
	s := l.resume().await("which was not contacted")
	s.press("r").await("That will fetch "+remote).press("enter", "n").settle()
	l.expectRuns(0)

	l.must(l.open(Options{Requests: []finding.Request{request("program")}, Session: "p.ulp"}).settle().finish())
	s = l.open(Options{Session: "p.ulp"}).await("opening a session doesn't run this analysis")
	s.press("r").await("may start programs")
	l.expectRuns(1)
	s.press("y").await("source=one+two")
}

func TestATornTailIsShown(t *testing.T) {
	l := newLab(t)
	l.saved(false)
	whole := l.read("s.ulp")
	l.write("s.ulp", whole[:len(whole)-9])
	s := l.resume().expect("! 1 warning", "The texts differ.")
	warning := s.m.warnings[0]
	s.expect(warning).press("j").lacks(warning).press("i", "G").expect(warning)
	if !slices.Contains(s.m.verdicts(), finding.Inconclusive) {
		t.Error("a damaged session could pass")
	}
}

func TestAnUnknownKindShowsItsEvidence(t *testing.T) {
	l := newLab(t)
	f := &finding.Finding{Kind: "future", Verdict: finding.Fail, Headline: "It drifts."}
	for i := range 60 {
		f.Evidence.Facts = append(f.Evidence.Facts, finding.Fact{Label: fmt.Sprint("Fact", i), Value: "holds"})
	}
	l.store(f)
	s := l.resume().expect("1 future ✗", "Fact0 holds").lacks("Fact50")
	s.press("/", "fact50", "enter").expect("Fact50").press("r").expect(`no "future" analysis`)
}

func manyFindings(count int) []*finding.Finding {
	all := make([]*finding.Finding, count)
	for i := range all {
		all[i] = &finding.Finding{Kind: "same", Verdict: finding.Pass, Headline: fmt.Sprintf("Finding %d.", i+1)}
	}
	return all
}

func TestManyTabs(t *testing.T) {
	l := newLab(t)
	all := manyFindings(60)
	all[41].Verdict = finding.Fail
	l.store(all...)
	s := l.resume()
	for i := range all {
		s.expect(fmt.Sprintf("%d Same", i+1), fmt.Sprintf("Finding %d.", i+1)).press("]")
	}
	s.press("T").expect("Tabs: 1 fail, 59 pass").press("e", "enter").expect("42 Same ✗", "‹", "›")
	l.must(s.finish())
	l.resume().expect("Finding 42.")
}

func TestAddingToASessionJudgesOnlyTheNewFinding(t *testing.T) {
	l := newLab(t)
	l.saved(false)
	s := l.open(Options{Requests: []finding.Request{request("lax")}, Session: "s.ulp"}).settle().await("1 Same ✓ 2 Same ✗")
	if judged := s.m.judged(); len(judged) != 1 || judged[0].current().Verdict != finding.Pass {
		t.Errorf("%d tabs are judged", len(judged))
	}
}

func (l *lab) hub(readOnly bool) *Hub {
	hub, err := NewHub(l.Context(), HubOptions{Analyses: l.analyses(), Session: "s.ulp", ReadOnly: readOnly})
	l.must(err)
	l.Cleanup(func() { l.must(hub.Close()) })
	return hub
}

func (l *lab) guest(hub *Hub, name string) *screen {
	return (&screen{lab: l}).attach(hub.Guest(l.Context(), name))
}

func TestGuestsShareMarksAndOneRun(t *testing.T) {
	l := newLab(t)
	l.saved(true)
	hub := l.hub(false)
	var guests []*screen
	for i := range 30 {
		guests = append(guests, l.guest(hub, fmt.Sprint("guest", i)))
	}
	guests[0].press("jja", "seen", "enter").settle()
	for _, g := range guests[1:] {
		g.await("source=one+two line=3 marks=2")
	}
	l.expectRuns(1)
	guests[1].press("'").expect("guest0 seen").press("d").expect("only their own marks")
	guests[2].press("a", "cut sh").m.Leave()
	l.must(hub.Close())
	if saved := l.session("s.ulp"); len(saved.Marks) != 3 || saved.Marks[2].Note != "cut sh" || string(saved.Cursor.Panes[saved.Cursor.Entry]) != "3" {
		t.Errorf("the session has %d marks and the cursor %s", len(saved.Marks), saved.Cursor.Panes)
	}
}

func TestGuestsSeeTheSessionAlone(t *testing.T) {
	l := newLab(t)
	l.saved(false)
	g := l.guest(l.hub(false), "guest").await("the session doesn't embed its inputs").expect("source=<nil>")
	if g.m.tab().pane.(*spyPane).setup.CanRerun {
		t.Error("the pane was told that it can rerun")
	}
	for _, refused := range []string{"o", "s", "x", "r", "ctrl+z"} {
		g.press(refused).expect("Guests can't")
	}
	g.press("t", "lax", "enter").await("Guests can't rerun")
	g.press("?").lacks("save").lacks("export")
	l.expectRuns(0)
	if files, _ := os.ReadDir("."); len(files) != 3 {
		t.Errorf("the folder has %v", files)
	}
}

func TestReadOnlyGuestsChangeNothing(t *testing.T) {
	l := newLab(t)
	l.saved(false)
	before, hub := l.read("s.ulp"), l.hub(true)
	l.guest(hub, "owner").press("jm").expect("read-only").press("a", "'", "d", "a", "q", "q").awaitMessage("tea.QuitMsg")
	l.must(hub.Close())
	if l.read("s.ulp") != before {
		t.Error("the session's file changed")
	}
}

func TestGuestsFollowTheOwnersRerun(t *testing.T) {
	l := newLab(t)
	l.saved(false)
	hub := l.hub(false)
	g := l.guest(hub, "guest").press("jj")
	l.resume().await("source=one+two").press("t", "lax", "enter").await("1 Same ✓").settle()
	l.must(hub.store.Refresh(t.Context()))
	g.await("1 Same ✓").expect("line=5", "rerun elsewhere")
}
