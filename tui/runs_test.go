package tui

import (
	"os"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
)

func TestKeysWorkWhileRunning(t *testing.T) {
	l := newLab(t)
	s := l.run(request("wait")).expect("1 Same ⋯", "Running")
	s.press("jj").expect("line=3")
	s.await("42% of 1 kB", "source=one+two").expectVerdict(finding.Inconclusive)
	size := s.m.tab().size
	close(l.gate)
	s.await("1 Same ✓", "The texts agree.").expect("line=3")
	if s.m.tab().size != size {
		t.Errorf("the pane went from %v to %v when the run ended", size, s.m.tab().size)
	}
}

func TestCancelDropsALatePass(t *testing.T) {
	s := newLab(t).run(request("wait")).await("42%")
	s.press("ctrl+c").expect("1 Same ?", "Cancelled at 42%, so there is no verdict.", "source=one+two")
	run := s.m.tab().run
	s.until("the run to end", func() bool { return run.Status().Done })
	s.press("b").await("echoes=3").expectVerdict(finding.Inconclusive)
}

func TestTrouble(t *testing.T) {
	for want, r := range map[string]finding.Request{
		"Trouble: ulpscope has a bug: out of range": request("panic"),
		"gone.log":                        request("", "a.log", "gone.log"),
		`has no "other" analysis`:         {Kind: "other"},
		"can't tell what to do with a.lo": {Inputs: []string{"a.log"}},
	} {
		s := newLab(t).run(r).settle()
		s.expect(want, "r tries again").lacks("source=").expectVerdict(finding.Trouble)
		if s.must(s.finish()); !strings.Contains(s.stderr.String(), strings.TrimPrefix(want, "Trouble: ")) {
			t.Errorf("standard error has %q, want %q", &s.stderr, want)
		}
	}
}

func TestChangedRequestRunsOnTheSameInputs(t *testing.T) {
	s := newLab(t).run(request("")).await("1 Same ✗")
	s.press("t", "bad", "enter").expect("that is no tolerance", "Tolerance: bad")
	s.press("ctrl+u", "lax", "enter").await("1 Same ✓").expect("source=one+two").settle()
	if entries := s.m.hub.store.Snapshot().Entries; len(entries) != 1 || entries[0].Finding.Verdict != finding.Pass {
		t.Errorf("the session holds %+v, want the one new finding", entries)
	}
}

func TestCancellingARerunGoesBack(t *testing.T) {
	s := newLab(t).run(request("")).await("1 Same ✗")
	s.press("t", "wait", "enter").await("42%").press("ctrl+c").expect("This is the earlier result", "The texts differ.")
	s.press("r").await("Read again").settle().expectVerdict(finding.Fail)
}

func TestRerunReadsTheFilesAsTheyAreNow(t *testing.T) {
	l := newLab(t)
	s := l.run(request("")).await("1 Same ✗")
	l.write("b.log", "one\n\n")
	s.press("r").await("1 Same ✓", "source=one+one")

	l.must(os.Remove("b.log"))
	s.press("r").await("1 Same !").expect("the earlier result, which may be out of date").expectVerdict(finding.Trouble)
	s.press("x", "ctrl+u", "out.json", "enter").await("Wrote out.json")
	if text := l.read("out.json"); strings.Contains(text, `"pass"`) {
		t.Errorf("the report keeps a stale pass:\n%s", text)
	}
}

func TestRerunExplainsAPipe(t *testing.T) {
	l := newLab(t)
	s := l.open(Options{Requests: []finding.Request{request("", "-", "b.log")}, Stdin: strings.NewReader("piped"), Session: "s.ulp"}).settle()
	s.press("r").await("uses the kept copy of standard input").settle().expect("source=piped+two")
	l.must(s.finish())
	l.resume().settle().press("r").await("standard input was a pipe, which can be read only once")
	l.expectRuns(2)
}

func TestOpenCompletesAndRecognises(t *testing.T) {
	l := newLab(t)
	l.write("my run.log", "one")
	s := l.open(Options{}).expect("Two runs gave different numbers")
	s.press("o", "-", "enter").expect("only be given on the command line")
	// All of this is typed before the first completion has come back.
	s.press("ctrl+u", "my", "tab", "a", "tab", "enter").await("1 Same ✓", "my run.log, a.log")
}

func TestOpenASessionAsksFirst(t *testing.T) {
	l := newLab(t)
	l.saved(false)
	s := l.run(request("")).settle().press("o", "s.ulp", "enter").await("Close these tabs")
	s.press("y").awaitMessage("tea.QuitMsg")
	if s.m.leaving.next != "s.ulp" {
		t.Errorf("next is %q", s.m.leaving.next)
	}
}

func TestAHiddenPaneGetsItsOwnMessages(t *testing.T) {
	s := newLab(t).run(request(""), request("lax")).settle()
	s.press("b", "2")
	first := s.m.tabs[0].pane.(*spyPane)
	s.until("the echoes", func() bool { return first.echoes == 3 }).expect("echoes=0", "The texts agree.")
}

func TestMouse(t *testing.T) {
	s := newLab(t).run(request(""), request("lax")).settle()
	bar, _, _ := strings.Cut(s.text(), "2 Same")
	s.send(tea.MouseClickMsg{X: len([]rune(bar)), Button: tea.MouseLeft})
	s.expect("The texts agree.")

	header, _, _ := strings.Cut(s.expect("─ views").text(), "source=")
	row := strings.Count(header, "\n")
	s.send(tea.MouseClickMsg{Y: row - 1, Button: tea.MouseLeft})
	if at := s.m.tab().pane.(*spyPane).mouse; at.Y != -1 {
		t.Errorf("a click on the pane's rule came with Y = %d", at.Y)
	}
	s.send(tea.MouseClickMsg{X: 7, Y: row + 2, Button: tea.MouseLeft})
	if at := s.m.tab().pane.(*spyPane).mouse; at.X != 7 || at.Y != 2 {
		t.Errorf("the pane got a click at %d,%d, want 7,2", at.X, at.Y)
	}
	if s.m.View().MouseMode == tea.MouseModeNone || s.press("M").m.View().MouseMode != tea.MouseModeNone {
		t.Error("M didn't switch the mouse off")
	}
}

func TestTheTabListCountsRunsApart(t *testing.T) {
	newLab(t).run(request(""), request("wait")).await("1 Same ✗").press("T").expect("Tabs: 1 fail, 1 running")
}
