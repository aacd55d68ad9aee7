package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
)

func TestCopiedFolderIsJudgedOnItsOwnFiles(t *testing.T) {
	l := newLab(t)
	l.write("a.txt", "one\n")
	l.write("b.log", "one\n")
	l.must(l.open(Options{Requests: []finding.Request{request("", "a.txt", "b.log")}, Session: "s.ulp"}).settle().finish())
	copied := filepath.Join(t.TempDir(), "copy")
	l.must(os.CopyFS(copied, os.DirFS(".")))
	t.Chdir(copied)
	l.resume().settle().expect("unchanged, and read from")

	l.write("b.log", "two\n")
	s := l.resume().settle().expect("b.log has changed")
	s.press("x", "a.txt", "enter").await("Replace it?").press("y").await("one of the inputs")
	s.press("x", "r.txt", "enter").await("Wrote r.txt")
	if l.read("a.txt") != "one\n" || !strings.Contains(l.read("r.txt"), "b.log has changed") {
		t.Errorf("a.txt is %q, and the report is\n%s", l.read("a.txt"), l.read("r.txt"))
	}
	s.press("r").await("Read again").expectVerdict(finding.Fail)
}

func TestMarksFromAnEarlierRunSaySo(t *testing.T) {
	l := newLab(t)
	s := l.open(Options{Requests: []finding.Request{request("")}, Session: "s.ulp"}).settle()
	outdated := func(want string) {
		t.Helper()
		if got := l.session("s.ulp").Marks[0].Outdated; got != want {
			t.Fatalf("the mark is %q, want %q", got, want)
		}
	}
	s.press("m").settle().press("r").await("Read again").settle()
	outdated("")
	s.press("t", "lax", "enter").await("agree").settle()
	outdated("from an earlier run, with other options")
	l.write("b.log", "three\n")
	s.press("r").await("Read again").settle().press("'").await("from an earlier run, on other inputs")

	l.must(os.Remove("b.log"))
	s.press("r").await("Trouble").settle().lacks("Read again")
}

func TestUnfinishedJobIsSaved(t *testing.T) {
	l := newLab(t)
	l.must(l.open(Options{Requests: []finding.Request{request("wait")}, Session: "s.ulp"}).finish())
	if entries := l.session("s.ulp").Entries; len(entries) != 1 || entries[0].Finding.Verdict != finding.Inconclusive {
		t.Errorf("the session holds %+v", entries)
	}
}

func TestTwoScreensEditOneNote(t *testing.T) {
	l := newLab(t)
	l.saved(false)
	first, second := l.resume().settle().press("a", " one"), l.resume().settle().press("a", " two")
	first.press("enter").settle()
	second.press("enter").settle()
	if marks := l.session("s.ulp").Marks; len(marks) != 2 || marks[0].Note != "look here one" || marks[1].Note != "look here two" {
		t.Errorf("the session holds %+v", marks)
	}
}

func TestNotesThatCannotBeKeptHoldTheWorkbenchOpen(t *testing.T) {
	l := newLab(t)
	state, err := filepath.Abs("a.log") // no folder can be made in a file
	l.must(err)
	t.Setenv("XDG_STATE_HOME", state)
	s := l.run(request("")).settle().press("a", "precious", "enter").settle()
	s.press("q").await("not saved").press("k").await("Still open")
	if strings.Contains(strings.Join(s.seen, "\n"), "QuitMsg") {
		t.Error("the workbench quit")
	}
	if err := s.finish(); err == nil || !strings.Contains(err.Error(), "line 1 of a: precious") {
		t.Errorf("a forced exit said %v", err)
	}
}

func TestLongNotesAreNeverCut(t *testing.T) {
	s := newLab(t).run(request("")).settle().press("a")
	s.send(tea.PasteMsg{Content: strings.Repeat("x", 9000)})
	s.send(tea.PasteMsg{Content: strings.Repeat("y", 100_000)})
	s.expect("was not added").press("enter").settle()
	if got := len(s.m.marks[0].Note); got != 9000 {
		t.Errorf("the note has %d characters", got)
	}
}

func TestRecoveryOfferGivesWay(t *testing.T) {
	l := newLab(t)
	l.must(l.run(request("")).settle().press("m").settle().finish())
	s := l.run(request(""))
	s.m.mentionTime = 0
	s.await("never saved", "? help").lacks("never saved")
}
