package tui

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/sessions"
)

// patience only ends a test that would otherwise hang.
const patience = 30 * time.Second

// lab is a folder with two files, and an analysis that compares their text.
type lab struct {
	*testing.T
	runs atomic.Int32
	// gate holds back the runs that have the option "wait".
	gate chan struct{}
}

func newLab(t *testing.T) *lab {
	t.Chdir(t.TempDir())
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	t.Setenv("USER", "owner")
	l := &lab{T: t, gate: make(chan struct{})}
	l.write("a.log", "one\n")
	l.write("b.log", "two\n")
	return l
}

func (l *lab) must(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l *lab) write(name, text string) { l.must(os.WriteFile(name, []byte(text), 0o600)) }

func (l *lab) read(name string) string {
	l.Helper()
	text, err := os.ReadFile(name)
	l.must(err)
	return string(text)
}

func (l *lab) session(name string) *sessions.Session {
	l.Helper()
	store, err := sessions.Open(l.Context(), name)
	l.must(err)
	defer func() { l.must(store.Close()) }()
	return store.Snapshot()
}

func request(option string, inputs ...string) finding.Request {
	if inputs == nil {
		inputs = []string{"a.log", "b.log"}
	}
	return finding.Request{Kind: "same", Inputs: inputs, Options: json.RawMessage(strconv.Quote(option)), Command: append([]string{"ulpscope", "same"}, inputs...)}
}

func (l *lab) analyses() []panes.Analysis {
	return []panes.Analysis{{
		Kind: "same", Title: "Same", Run: l.compare,
		OnlyReads: func(r finding.Request) bool { return string(r.Options) != `"program"` },
		Recognise: func(in []panes.Sample) (finding.Request, bool) {
			return request("", in[0].Name, in[len(in)-1].Name), len(in) == 2
		},
		NewPane: func(setup panes.Setup) panes.Pane { return &spyPane{setup: setup, line: 1} },
	}}
}

func (l *lab) compare(ctx context.Context, r finding.Request, env engine.Env) (*finding.Finding, error) {
	l.runs.Add(1)
	files, err := env.Inputs.OpenAll(ctx, r.Inputs...)
	if err != nil {
		return nil, err
	}
	f := &finding.Finding{Kind: r.Kind, Request: r, Verdict: finding.Fail, Headline: "The texts differ."}
	var texts []string
	for _, file := range files {
		reader, err := file.Text(ctx)
		if err != nil {
			return nil, err
		}
		text, err := io.ReadAll(reader)
		if err != nil {
			return nil, err
		}
		texts, f.Inputs = append(texts, strings.TrimSpace(string(text))), append(f.Inputs, file.Info())
	}
	env.Browse(strings.Join(texts, "+"))
	option, _ := finding.OptionsOf[string](r)
	switch option {
	case "panic":
		panic("out of range")
	case "wait":
		env.Progress(engine.Progress{Done: 420, Total: 1000})
		select {
		case <-l.gate:
		case <-ctx.Done(): // a careless analysis, whose late pass must be dropped
		}
	}
	if texts[0] == texts[1] || option == "lax" || option == "wait" {
		f.Verdict, f.Headline = finding.Pass, "The texts agree."
	}
	return f, nil
}

// spyPane shows what it has been told. j moves, e seeks until arriveMsg, t reruns, and b sends a batch.
type spyPane struct {
	setup         panes.Setup
	size          panes.SizeMsg
	source        any
	marks, echoes int
	line          int64
	busy          bool
	mouse         tea.Mouse
	code          panes.CodeMsg
}

type (
	arriveMsg struct{}
	echoMsg   struct{}
	optionMsg string
)

func (p *spyPane) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case panes.SizeMsg:
		p.size = msg
	case panes.SourceMsg:
		p.source = msg.Source
	case panes.CodeMsg:
		p.code = msg
	case panes.MarksMsg:
		p.marks = len(msg.Marks)
	case panes.GoToMsg:
		p.line = msg.Place.Line
	case panes.RestoreMsg:
		_ = json.Unmarshal(msg.State, &p.line)
	case tea.MouseMsg:
		p.mouse = msg.Mouse()
	case arriveMsg:
		p.line, p.busy = 99, false
	case echoMsg:
		p.echoes++
	case optionMsg:
		return panes.Rerun(request(string(msg), "other", "files"))
	case tea.KeyPressMsg:
		echo := func() tea.Msg { return echoMsg{} }
		switch msg.String() {
		case "j":
			p.line++
		case "e":
			p.busy = true
		case "esc":
			p.busy = false
		case "b":
			return tea.Batch(echo, tea.Batch(echo, echo))
		}
	}
	return nil
}

func (p *spyPane) View() string {
	return fmt.Sprintf("source=%v line=%d marks=%d echoes=%d\n%s", p.source, p.line, p.marks, p.echoes,
		strings.Repeat(strings.Repeat("宽", p.size.Width/2+1)+"\n", p.size.Height))
}

func (p *spyPane) Help() panes.Help {
	bindings := []key.Binding{panes.Bind("t", "tolerance", "t")}
	return panes.Help{Hints: bindings, Groups: []panes.KeyGroup{{Title: "Spying", Bindings: bindings}}}
}

func (p *spyPane) Selection() panes.Selection {
	return panes.Selection{Place: finding.Place{Line: p.line}, Text: "copied\x1b[2J\nagain"}
}

func (p *spyPane) State() json.RawMessage { return fmt.Append(nil, p.line) }
func (p *spyPane) Rule(int) string        { return "─ views" }
func (p *spyPane) Busy() bool             { return p.busy }

func (p *spyPane) Prompt(pressed tea.KeyPressMsg) (panes.Prompt, bool) {
	return panes.Prompt{Label: "Tolerance", Submit: func(text string) (tea.Msg, error) {
		if text == "bad" {
			return nil, errors.New("that is no tolerance")
		}
		return optionMsg(text), nil
	}}, pressed.String() == "t"
}

// screen drives a model as Bubble Tea would, but only when the test lets it.
type screen struct {
	*lab
	m      *model
	msgs   chan tea.Msg
	stderr strings.Builder
	// seen names the types of the messages that were meant for Bubble Tea itself, with their values.
	seen     []string
	finished bool
}

func (l *lab) open(options Options) *screen {
	l.Helper()
	store := sessions.New()
	if options.resumes() {
		var err error
		store, err = sessions.Open(l.Context(), options.Session)
		l.must(err)
	}
	s := &screen{lab: l}
	if options.Stderr = &s.stderr; options.Analyses == nil {
		options.Analyses = l.analyses()
	}
	l.Cleanup(func() { _ = s.finish() })
	return s.attach(newOwner(l.Context(), store, options))
}

func (l *lab) run(requests ...finding.Request) *screen { return l.open(Options{Requests: requests}) }

func (s *screen) attach(m tea.Model) *screen {
	s.m, s.msgs = m.(*model), make(chan tea.Msg)
	s.start(m.Init())
	s.send(tea.ColorProfileMsg{Profile: colorprofile.ANSI256})
	s.send(tea.WindowSizeMsg{Width: 100, Height: 24})
	return s
}

func (s *screen) finish() error {
	if s.finished {
		return nil
	}
	s.finished = true
	return s.m.finish()
}

func (s *screen) start(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	go func() {
		select {
		case s.msgs <- cmd():
		case <-s.m.ctx.Done():
		}
	}()
}

func (s *screen) send(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.BatchMsg:
		for _, cmd := range msg {
			s.start(cmd)
		}
	default:
		s.seen = append(s.seen, fmt.Sprintf("%T %q", msg, fmt.Sprint(msg)))
		_, cmd := s.m.Update(msg)
		s.start(cmd)
	}
}

// press sends keys by name. Any other word is typed letter by letter.
func (s *screen) press(words ...string) *screen {
	named := map[string]rune{"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "left": tea.KeyLeft, "backspace": tea.KeyBackspace}
	for _, word := range words {
		if code, ok := named[word]; ok {
			s.send(tea.KeyPressMsg{Code: code})
		} else if letter, ok := strings.CutPrefix(word, "ctrl+"); ok {
			s.send(tea.KeyPressMsg{Code: rune(letter[0]), Mod: tea.ModCtrl})
		} else {
			for _, r := range word {
				s.send(tea.KeyPressMsg{Code: r, Text: string(r)})
			}
		}
	}
	return s
}

func (s *screen) text() string { return ansi.Strip(s.m.View().Content) }

// shows looks for text, wherever lines were broken.
func (s *screen) shows(text string) bool {
	return strings.Contains(strings.Join(strings.Fields(s.text()), " "), text)
}

func (s *screen) until(what string, done func() bool) *screen {
	s.Helper()
	timeout := time.After(patience)
	for !done() {
		select {
		case msg := <-s.msgs:
			s.send(msg)
		case <-timeout:
			s.Fatalf("waited in vain for %s:\n%s", what, s.text())
		}
	}
	return s
}

// await lets the background work go on until the screen shows each text.
func (s *screen) await(texts ...string) *screen {
	s.Helper()
	for _, text := range texts {
		s.until(strconv.Quote(text), func() bool { return s.shows(text) })
	}
	return s
}

// settle waits until nothing is running or being written.
func (s *screen) settle() *screen {
	s.Helper()
	return s.until("the work to end", func() bool {
		for _, t := range s.m.tabs {
			if t.running || t.revival != nil && !t.revived.Done {
				return false
			}
		}
		return s.m.writes == 0
	})
}

func (s *screen) awaitMessage(part string) {
	s.Helper()
	s.until(part, func() bool { return strings.Contains(strings.Join(s.seen, "\n"), part) })
}

// expect checks the screen as it is, with no background work allowed to report.
func (s *screen) expect(texts ...string) *screen {
	s.Helper()
	for _, text := range texts {
		if !s.shows(text) {
			s.Fatalf("the screen lacks %q:\n%s", text, s.text())
		}
	}
	return s
}

func (s *screen) lacks(text string) *screen {
	s.Helper()
	if s.shows(text) {
		s.Fatalf("the screen shows %q:\n%s", text, s.text())
	}
	return s
}

func (s *screen) expectVerdict(want finding.Verdict) {
	s.Helper()
	if got := s.m.tab().current().Verdict; got != want {
		s.Fatalf("the verdict is %s, want %s:\n%s", got, want, s.text())
	}
}

func (l *lab) expectRuns(want int32) {
	l.Helper()
	if got := l.runs.Load(); got != want {
		l.Fatalf("the analysis ran %d times, want %d", got, want)
	}
}

// saved makes s.ulp from a run with a note on line 3, where the cursor is left.
func (l *lab) saved(embed bool) {
	l.Helper()
	s := l.open(Options{Requests: []finding.Request{request("")}, Session: "s.ulp", Embed: embed}).settle()
	s.press("jja", "look here", "enter").settle()
	l.must(s.finish())
	l.runs.Store(0)
}

// store adds findings to s.ulp, as another process would.
func (l *lab) store(findings ...*finding.Finding) {
	l.Helper()
	store := sessions.New()
	for _, f := range findings {
		l.must(store.PutFinding(l.Context(), sessions.NewID(), f, nil))
	}
	l.must(errors.Join(store.SaveAs(l.Context(), "s.ulp"), store.Close()))
}

func (l *lab) resume() *screen { return l.open(Options{Session: "s.ulp"}) }
