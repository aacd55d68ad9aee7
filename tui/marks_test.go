package tui

import (
	"os"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/sessions"
)

func TestMarksShowBeforeTheDiskAnswers(t *testing.T) {
	s := newLab(t).run(request("")).settle()
	disk := make(chan struct{})
	s.m.hub.writes.Add(func() error { <-disk; return nil })
	s.press("m").expect("marks=1", "◆ 1 unsaved").press("m").expect("marks=0").press("mjm").expect("marks=2")
	s.press("q").expect("Finishing the writes")
	close(disk)
	s.await("not saved")
	if marks := s.m.hub.store.Snapshot().Marks; len(marks) != 2 {
		t.Errorf("the session has %d marks, want 2", len(marks))
	}
}

func TestMarkList(t *testing.T) {
	s := newLab(t).run(request(""), request("lax")).settle()
	s.press("ja", "first", "enter", "]", "jjja", "second", "enter", "j")
	s.press("m", "m", "'").expect("tab 1 line 2 first", "tab 2 line 4 second")
	s.press("a", " draft", "enter").expect("first draft")
	s.press("j", "enter").expect("line=4").press("'", "enter").expect("line=2", "The texts differ.")
	s.press("m").expect("Remove this mark and its note").press("enter", "n").expect("marks=1")
	s.press("'", "d", "y").lacks("first").settle()
	if marks := s.m.hub.store.Snapshot().Marks; len(marks) != 1 || marks[0].Note != "second" || marks[0].Author != "owner" {
		t.Errorf("the session has %+v", marks)
	}
}

func TestAMarkOnNoLineQuotesThePanesText(t *testing.T) {
	s := newLab(t).run(request("")).settle()
	here := panes.Selection{Place: finding.Place{Key: "step:7", Label: "step 7"}, Text: "step 7\nx\t1.5\t1.25\ny\t2\t3"}
	s.m.setMarks([]sessions.Mark{{ID: "m", Entry: s.m.tab().entry.ID, Place: here.Place, Evidence: quoteOf(here)}})
	s.press("'").expect("x 1.5 1.25", "y 2 3").lacks("a 0")
	here.Text = strings.Repeat("-1.5e-7  ", 12) + "\n" + strings.Repeat("-1.5e-7 ", 12)
	if rows := quoteOf(here).Rows; len(rows) != 3 || !strings.HasPrefix(rows[2].Lines[0].Text, "-1.5e-7") {
		t.Errorf("a table's row must stay whole, and prose break between words: %+v", rows)
	}
}

func TestTypingWaitsForTheCursor(t *testing.T) {
	s := newLab(t).run(request("")).settle()
	s.press("e", "a", "quick", "enter").expect("marks=0")
	s.send(paneMsg{tab: s.m.tab(), pane: s.m.tab().pane, msg: arriveMsg{}})
	s.press("'").expect("line 99 quick")
	s.press("esc", "j", "e", "m", "esc").expect("marks=1")
}

func TestCopyIsHarmless(t *testing.T) {
	newLab(t).run(request("")).press("y").expect("Copied 2 lines").awaitMessage(`setClipboardMsg "copied\\x1b[2J\nagain"`)
}

func TestQuitAsksAboutUnsavedNotes(t *testing.T) {
	for answer, recoverable := range map[string]int{"k": 1, "ctrl+c": 1, "d": 0} {
		s := newLab(t).run(request("")).settle().press("mq").await("not saved")
		s.press("esc").lacks("not saved").press("q", answer).awaitMessage("tea.QuitMsg")
		s.must(s.finish())
		left := sessions.Recoverable(t.Context())
		if len(left) != recoverable || recoverable == 1 != strings.Contains(s.stderr.String(), "To get them back") {
			t.Fatalf("after %s, %d sessions can be recovered, and stderr has %q", answer, len(left), &s.stderr)
		}
		if recoverable == 1 {
			s.run(request("")).await("never saved").press("o").expect("1 mark from").press("enter").expect(left[0].Path[:20])
			s.open(Options{Session: left[0].Path}).expect("marks=1", "unsaved")
		}
	}
}

func TestSaveOnTheWayOut(t *testing.T) {
	s := newLab(t).run(request("")).settle().press("mq").await("not saved")
	s.press("s").expect("Save session: a-vs-b.ulp").press("no/such/folder", "enter").await("can't")
	s.press("q", "s", "enter").awaitMessage("tea.QuitMsg")
	s.must(s.finish())
	if saved := s.session("a-vs-b.ulp"); len(saved.Marks) != 1 || saved.Entries[0].Finding.Inputs[0].SHA256 == "" {
		t.Errorf("saved %+v", saved)
	}
}

func TestSaveEmbedsOnRequest(t *testing.T) {
	l := newLab(t)
	l.saved(false)
	s := l.resume().press("s").expect("[ ] embed the inputs (8 bytes", "Save session: s.ulp")
	s.press("ctrl+t", "enter").await("with the inputs")
	l.must(s.finish())
	l.must(os.Remove("a.log"))
	l.resume().await("source=one+two").expect("From the session's copy of a.log")
}

func TestAMarkDuringARunHasAnEntry(t *testing.T) {
	l := newLab(t)
	s := l.open(Options{Requests: []finding.Request{request("wait")}, Session: "s.ulp"}).press("m")
	l.must(s.finish())
	close(l.gate)
	l.resume().expect("had not finished").press("r").await("1 Same ✓", "marks=1")
}

func TestExportAsksBeforeReplacing(t *testing.T) {
	l := newLab(t)
	l.write("a-vs-b.html", "precious")
	s := l.run(request("")).settle().press("a", "my note", "enter")
	s.press("x", "enter").await("a-vs-b.html exists").press("n").settle()
	if l.read("a-vs-b.html") != "precious" {
		t.Fatal("the file was replaced")
	}
	s.press("x", "backspace", "z", "enter").expect("can't tell the format").press("backspace", "l", "enter").await("exists").press("y").await("Wrote")
	if text := l.read("a-vs-b.html"); !strings.Contains(text, "my note") || !strings.Contains(text, "The texts differ.") {
		t.Errorf("the report lacks the note or the headline:\n%s", text)
	}
}

func TestDefaultNames(t *testing.T) {
	for want, inputs := range map[string][]string{
		"gnu-vs-intel":       {"runs/gnu/out.log", "runs/intel/out.log"},
		"stdin-vs-b":         {"-", "b.log.gz"},
		"host-my-out-vs-out": {"host:my out.txt", "out.txt"},
		"a":                  {"a.log", "a.txt"},
		"same":               {},
	} {
		m := newLab(t).open(Options{}).m
		m.tabs = []*tab{storedTab(sessions.Entry{Finding: &finding.Finding{Kind: "same", Request: finding.Request{Inputs: inputs}}})}
		if got := m.defaultStem(); got != want {
			t.Errorf("%q is named %q, want %q", inputs, got, want)
		}
	}
}

func TestTheFooterOffersExportOnceThereAreMarks(t *testing.T) {
	s := newLab(t).run(request("")).settle()
	s.send(tea.WindowSizeMsg{Width: 60, Height: 24})
	s.expect("m mark").press("m").settle().press("j").expect("x export")
}
