package tui

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

// moreAnalyses make a ring of three, the last of which reads nothing, and add a form.
func (l *lab) moreAnalyses() []panes.Analysis {
	var ring []panes.Analysis
	kinds := []string{"same", "other", "picky"}
	for i, kind := range kinds {
		a := l.analyses()[0]
		a.Kind, a.Title, a.Then = kind, strings.ToUpper(kind[:1])+kind[1:], kinds[(i+1)%len(kinds)]
		a.TakePair = func(from finding.Request) (finding.Request, error) {
			from.Kind = kind
			return from, nil
		}
		a.AlsoWatch = func(finding.Request) []string { return []string{"rules"} }
		ring = append(ring, a)
	}
	ring[2].Run = func(context.Context, finding.Request, engine.Env) (*finding.Finding, error) {
		return nil, errors.New("no draws")
	}
	ring[1].Form = &panes.Form{
		Fields: func(finding.Request) []panes.Field {
			choices := func(context.Context, []string) []panes.Choice {
				return []panes.Choice{{Value: "a.log"}, {Value: "b.log", Meaning: "the second"}}
			}
			return []panes.Field{{Label: "Model", File: true, Choices: choices}}
		},
		Request: func(values []string) (finding.Request, error) {
			if values[0] == "" {
				return finding.Request{}, errors.New("choose a model")
			}
			return request("", values[0], "b.log"), nil
		},
	}
	return ring
}

func (l *lab) openWithMore(options Options) *screen {
	options.Analyses = l.moreAnalyses()
	options.Demo = func(inputs *input.Set) ([]finding.Request, error) {
		inputs.Provide("made", func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("up")), nil })
		return []finding.Request{request("", "made", "a.log"), request("", "made", "made")}, nil
	}
	return l.open(options)
}

func (s *screen) space() *screen {
	s.send(tea.KeyPressMsg{Code: tea.KeySpace, Text: " "})
	return s
}

func TestPickingTwoFilesInDifferentFolders(t *testing.T) {
	l := newLab(t)
	l.must(os.Mkdir("run", 0o700))
	l.write("run/c.log", "three\n")
	l.write(".hidden", "")
	s := l.openWithMore(Options{}).await("b.log").lacks(".hidden").press(".").expect(".hidden").press(".")
	s.press("G", "enter").await("Compare b.log with what?")
	s.press("kk", "enter").await("c.log").press("enter").await("source=two+three")
	s.press("ctrl+o").await("c.log").press("h").await("▶ run/").press("esc").expect("source=two+three")
}

func TestAWrongPickCostsNoTab(t *testing.T) {
	l := newLab(t)
	l.write("c.log", "three\n")
	s := l.openWithMore(Options{}).await("c.log")
	s.press("G").space().press("k").space().press("k").space().press("enter").await("can't tell what to do with c.log, b.log, a.log")
	s.press("esc").lacks("[1]").press("/", "B.", "enter").expect("▶ b.log").lacks("a.log").press("esc", "esc").expect("a.log", "Demo")
	s.press("q").awaitMessage("QuitMsg")
	l.expectRuns(0)
}

func TestStartScreenListsSessionsAndUnsavedNotes(t *testing.T) {
	l := newLab(t)
	l.saved(false)
	l.must(l.run(request("")).settle().press("m").settle().finish())
	s := l.openWithMore(Options{}).await("never saved ◆ 1 mark same a.log b.log", "Recent sessions s.ulp")
	s.press("jjj").expect("▶ s.ulp").press("enter").awaitMessage("QuitMsg")
	if !strings.HasSuffix(s.m.leaving.next, "s.ulp") {
		t.Errorf("the next session is %q", s.m.leaving.next)
	}
}

func TestTheDemoOpensOnceAndItsFailuresDontCount(t *testing.T) {
	s := newLab(t).openWithMore(Options{}).press("enter").await("source=up+one").settle()
	s.press("2", "ctrl+o", "d").expect("source=up+one")
	if len(s.m.tabs) != 2 || len(s.m.verdicts()) != 0 {
		t.Errorf("%d tabs give the verdicts %v", len(s.m.tabs), s.m.verdicts())
	}
	s.press("2", "ctrl+r").await("nothing to watch").lacks("watching")
}

func TestFormChecksAndStarts(t *testing.T) {
	s := newLab(t).openWithMore(Options{}).press("B", "G", "enter").expect("choose a model")
	s.press("g", "enter", "lost", "enter", "G", "enter").await("There is no file lost.")
	s.until("the choices", func() bool { return len(s.m.overlay.(*form).choices[0]) > 0 })
	s.press("gll").expect("b.log the second", "ulpscope same b.log b.log").press("G", "enter").await("The texts agree.")
}

func TestAPipedPairMovesBetweenAnalyses(t *testing.T) {
	l := newLab(t)
	s := l.openWithMore(Options{Open: []string{"-", "b.log"}, Stdin: strings.NewReader("piped")}).await("source=piped+two").settle()
	s.press("jj", "m").settle().press("C").await("2 Other", "source=piped+two line=1 marks=0").settle()
	s.press("C").await("Picky can't read this pair: no draws. C goes on to Same.").lacks("3 Picky")
	s.press("C").expect("line=3 marks=1").press("C").expect("line=1").press("C").expect("line=3")
	l.expectRuns(2)
	if got := finding.Worst(s.m.verdicts()...); got != finding.Fail {
		t.Errorf("the verdict is %s", got)
	}
}

func TestWatchKeepsTheCursorAndMarksThroughTrouble(t *testing.T) {
	l := newLab(t)
	s := l.openWithMore(Options{Open: []string{"a.log", "b.log"}, Watch: true}).await("source=one+two", "watching").settle()
	s.press("jjm").settle()
	l.write("b.log", "\x00\x01\x02")
	s.await("Trouble")
	l.write("new", "one\n")
	l.must(os.Rename("new", "b.log"))
	s.await("The texts agree.", "since b.log changed").expect("source=one+one line=3 marks=1")
	s.press("ctrl+r").expect("No longer watching")
	l.write("b.log", "later\n")
	s.press("ctrl+r").await("source=one+later", "watching")
}

func TestWatchBuildsTheRequestAgainWhenTheRulesChange(t *testing.T) {
	l := newLab(t)
	replan := func(context.Context) (finding.Request, error) {
		rules, _ := os.ReadFile("rules")
		return request(string(rules)), nil
	}
	s := l.openWithMore(Options{Requests: []finding.Request{request("")}, Replan: replan, Watch: true}).await("The texts differ.")
	l.write("rules", "lax")
	s.await("The texts agree.")
}

func TestARerunKeepsThePanesChangesToTheOptions(t *testing.T) {
	for _, c := range [][4]string{
		{`{"rel":"1"}`, `{"rel":"2"}`, `{"rel":"1"}`, `{"rel":"2"}`},
		{`{"rel":"1"}`, `{}`, `{"rel":"1","rules":{"text":"new"}}`, `{"rules":{"text":"new"}}`},
		{`{"rules":{"text":"old"}}`, `{"abs":"3","rules":{"added":["x"],"text":"old"}}`, `{"rules":{"text":"new"}}`, `{"abs":"3","rules":{"added":["x"],"text":"new"}}`},
		{`{"rules":{"text":"old"}}`, `{"abs":"3","rules":{"text":"saved"}}`, `{}`, `{"abs":"3"}`},
	} {
		if got := mergeOptions(json.RawMessage(c[0]), json.RawMessage(c[1]), json.RawMessage(c[2])); string(got) != c[3] {
			t.Errorf("%s, changed to %s, and planned again as %s, gives %s", c[0], c[1], c[2], got)
		}
	}
}

func TestGuestsStartNothing(t *testing.T) {
	l := newLab(t)
	l.saved(true)
	hub, err := NewHub(l.Context(), HubOptions{Analyses: l.moreAnalyses(), Session: "s.ulp"})
	l.must(err)
	defer func() { l.must(hub.Close()) }()
	s := (&screen{lab: l}).attach(hub.Guest(l.Context(), "ann")).settle().lacks("C other")
	for _, pressed := range []string{"ctrl+o", "ctrl+r", "B", "C"} {
		if s.press(pressed).expect("Guests can't"); s.m.overlay != nil || len(s.m.tabs) != 1 || s.m.tab().watch.on {
			t.Errorf("%s did something:\n%s", pressed, s.text())
		}
	}
}

func TestStartScreenAndFormFitAnyScreen(t *testing.T) {
	l := newLab(t)
	l.write("宽 a long name that holds many words, and goes on and on.log", "")
	s := l.openWithMore(Options{}).await("a.log")
	random := rand.New(rand.NewPCG(1, 2))
	words := []string{"j", "k", "G", "g", "l", " ", ".", "B", "esc", "?", "ctrl+o", "ctrl+d", "i", "T", "'", "C", "ctrl+r", "m", "r"}
	for range 600 {
		width, height := 1+random.IntN(90), 1+random.IntN(25)
		s.send(tea.WindowSizeMsg{Width: width, Height: height})
		s.press(words[random.IntN(len(words))])
		s.send(tea.MouseWheelMsg{Button: tea.MouseWheelDown})
		lines := strings.Split(s.text(), "\n")
		for _, line := range lines {
			if widget.Width(line) > width || len(lines) != height {
				t.Fatalf("at %d×%d:\n%s", width, height, s.text())
			}
		}
	}
}

func TestAChangeThatIsSettlingTakesNoLineFromThePane(t *testing.T) {
	l := newLab(t)
	s := l.openWithMore(Options{Open: []string{"a.log", "b.log"}, Watch: true}).await("source=one+two").settle()
	s.send(tea.WindowSizeMsg{Width: 20, Height: 24}) // the headline takes two lines
	size := s.m.tab().size
	l.write("b.log", "three\n")
	s.await("The inputs are").await("one+three").settle()
	if s.m.tab().size != size {
		t.Errorf("the pane went from %v to %v", size, s.m.tab().size)
	}
}
