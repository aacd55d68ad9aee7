package tui

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

const hostile = "宽\x1b]0;title\a\x1b[2J\r\n\u202e\xff"

var styling = regexp.MustCompile("\x1b\\[[0-9;:]*m")

func (s *screen) checkFrame() {
	s.Helper()
	lines := strings.Split(styling.ReplaceAllString(s.m.View().Content, ""), "\n")
	if len(lines) != s.m.height {
		s.Fatalf("%d lines on a screen of %d:\n%s", len(lines), s.m.height, s.text())
	}
	for _, line := range lines {
		if widget.Width(line) > s.m.width || finding.Visible(line) != line {
			s.Fatalf("%q is too wide for %d columns, or not plain text", line, s.m.width)
		}
	}
}

func hostileSession(l *lab) {
	long := strings.Repeat(hostile+" word ", 30)
	r := finding.Request{Kind: hostile, Inputs: []string{hostile, long}, Dir: hostile, Command: []string{hostile}}
	l.store(append(manyFindings(12),
		&finding.Finding{Kind: hostile, Verdict: hostile, Headline: long, Request: r},
		&finding.Finding{Kind: hostile, Verdict: finding.Fail, Headline: long, Request: r, Device: hostile,
			Inputs:   []finding.Input{{Name: hostile, Path: hostile, SHA256: hostile}},
			Evidence: finding.Evidence{Notes: []string{long}}})...)
	store, err := sessions.Open(l.Context(), "s.ulp")
	l.must(err)
	quoted := finding.Excerpt{Rows: []finding.ExcerptRow{{Lines: []finding.Line{{Input: -1, Number: 7, Text: long, Spans: []finding.Span{{Start: 1, End: 9999}}}}}}}
	for _, entry := range []string{"lost", store.Snapshot().Entries[13].ID} {
		place := finding.Place{Input: -1, Line: 7, Label: hostile}
		l.must(store.PutMark(l.Context(), sessions.Mark{Entry: entry, Place: place, Note: long, Author: hostile, Evidence: quoted}))
	}
	l.must(store.Close())
}

func TestRandomKeysAndSizes(t *testing.T) {
	// No slash is typed, so whatever is saved or exported stays in the test's folder.
	keys := strings.Fields("j k g G e E m a ' y s x o r i T M ? q [ ] [ 1 9 t b d n 宽 enter enter esc esc esc tab left backspace ctrl+c ctrl+t ctrl+u")
	for seed := range uint64(4) {
		l := newLab(t)
		hostileSession(l)
		var s *screen
		switch seed % 4 {
		case 0:
			s = l.resume()
		case 1:
			s = l.guest(l.hub(false), hostile)
		case 2:
			s = l.run(request("wait"), request("panic"), request(""))
		case 3:
			s = l.open(Options{})
		}
		random := rand.New(rand.NewPCG(seed, 1))
		for range 500 {
			at := tea.Mouse{X: random.IntN(s.m.width), Y: random.IntN(s.m.height), Button: tea.MouseLeft}
			switch random.IntN(24) {
			case 0:
				s.send(tea.WindowSizeMsg{Width: 20 + random.IntN(180), Height: 5 + random.IntN(55)})
			case 1:
				s.send(tea.WindowSizeMsg{Width: random.IntN(24), Height: random.IntN(9)})
			case 2:
				s.send(tea.MouseClickMsg(at))
			case 3:
				at.Button = tea.MouseWheelDown
				s.send(tea.MouseWheelMsg(at))
			case 4:
				s.send(tea.PasteMsg{Content: hostile})
			default:
				s.press(keys[random.IntN(len(keys))])
			}
			select {
			case msg := <-s.msgs:
				s.send(msg)
			default:
			}
			s.checkFrame()
		}
	}
}

func TestALongHeadlineCanBeRead(t *testing.T) {
	l := newLab(t)
	headline := strings.Repeat("212 of 48,000 numbers are outside rel 1e-9. ", 5) + "The end."
	l.store(&finding.Finding{Kind: "same", Verdict: finding.Fail, Headline: headline})
	s := l.resume()
	s.send(tea.WindowSizeMsg{Width: 80, Height: 24})
	s.expect(headline, "? help")
	s.send(tea.WindowSizeMsg{Width: 20, Height: 5})
	s.expect("1 Same ✗", "✗ 212 of 48,000…", "source=", "? help")
	s.send(tea.WindowSizeMsg{Width: 60, Height: 14})
	s.lacks("The end.").press("i").expect("The end.")
}

func TestOnlyThePaneMovesWithTheCursor(t *testing.T) {
	s := newLab(t).run(request("")).settle()
	before := s.m.View().Content
	if after := s.press("j").m.View().Content; after != strings.Replace(before, "line=1", "line=2", 1) {
		t.Errorf("more than the pane changed:\n%s\n%s", before, after)
	}
}

func TestHelpComesFromTheBindings(t *testing.T) {
	s := newLab(t).run(request("")).expect("t tolerance m mark")
	s.press("?").expect("Spying", "t tolerance", "save the session").press("q").expect("source=")
}

func TestThemeFollowsTheTerminal(t *testing.T) {
	s := newLab(t).run(request("")).settle()
	colored := func() bool { return strings.Contains(s.m.View().Content, "38;5;") }
	if !s.m.theme.Dark || !colored() {
		t.Error("the default is not dark and coloured")
	}
	if s.send(tea.BackgroundColorMsg{Color: lipgloss.Color("#ffffff")}); s.m.theme.Dark {
		t.Error("a white background got the dark theme")
	}
	if s.send(tea.EnvMsg{"NO_COLOR=please", "ULPSCOPE_THEME=dark"}); !s.m.theme.Dark || colored() {
		t.Error("the environment was ignored")
	}
}
