package tui

import (
	"bytes"
	"context"
	"io"
	"strings"
	"sync"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/exp/teatest/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions"
)

// program is the whole workbench, on a terminal made of pipes.
type program struct {
	*lab
	keyboard io.Writer
	output   *lockedBuffer
	hangUp   context.CancelFunc
	ended    chan struct{}
	verdict  finding.Verdict
	err      error
}

func (l *lab) launch(options Options) *program {
	keys, keyboard := io.Pipe()
	ctx, hangUp := context.WithCancel(l.Context())
	p := &program{lab: l, keyboard: keyboard, output: new(lockedBuffer), hangUp: hangUp, ended: make(chan struct{})}
	options.Analyses, options.Stderr = l.analyses(), io.Discard
	go func() {
		defer close(p.ended)
		options.Terminal = []tea.ProgramOption{tea.WithInput(keys), tea.WithOutput(p.output), tea.WithWindowSize(100, 24)}
		p.verdict, p.err = run(ctx, options)
	}()
	l.Cleanup(func() { hangUp(); l.must(keyboard.Close()); <-p.ended })
	return p
}

// after types keys once text has been drawn.
func (p *program) after(text, keys string) *program {
	p.Helper()
	teatest.WaitFor(p.T, p.output, func(drawn []byte) bool { return bytes.Contains(drawn, []byte(text)) }, teatest.WithDuration(patience))
	if keys != "" {
		_, err := io.WriteString(p.keyboard, keys)
		p.must(err)
	}
	return p
}

func TestRunReturnsTheWorstVerdict(t *testing.T) {
	for want, c := range map[finding.Verdict]struct {
		requests []finding.Request
		drawn    string
	}{
		finding.Pass:         {[]finding.Request{request("lax")}, "agree"},
		finding.Fail:         {[]finding.Request{request(""), request("wait")}, "differ"},
		finding.Inconclusive: {[]finding.Request{request("wait")}, "42%"},
		finding.Trouble:      {[]finding.Request{request("panic")}, "bug"},
	} {
		p := newLab(t).launch(Options{Requests: c.requests, Reports: []string{"out.json"}}).after(c.drawn, "q")
		if <-p.ended; p.verdict != want || p.err != nil {
			t.Errorf("got %s and %v, want %s", p.verdict, p.err, want)
		}
		if text := p.read("out.json"); !strings.Contains(text, `"`+string(want)+`"`) {
			t.Errorf("the report lacks %s:\n%s", want, text)
		}
	}
}

func TestWhatCannotBeReadOrWrittenIsTrouble(t *testing.T) {
	lax := []finding.Request{request("lax")}
	for _, options := range []Options{
		{Session: "a.log"},
		{Requests: lax, Session: "no/folder.ulp"},
		{Requests: lax, Reports: []string{"no/folder.md"}},
	} {
		p := newLab(t).launch(options)
		if !options.resumes() {
			p.after("agree", "q")
		}
		if <-p.ended; p.verdict != finding.Trouble || p.err == nil {
			t.Errorf("%+v gave %s and %v", options, p.verdict, p.err)
		}
	}
}

func TestAHangUpKeepsEvenTheNoteBeingTyped(t *testing.T) {
	p := newLab(t).launch(Options{Open: []string{"a.log", "b.log"}}).after("differ", "mjahalf§").after("§", "")
	p.hangUp()
	if <-p.ended; p.verdict != finding.Trouble {
		t.Errorf("the verdict is %s", p.verdict)
	}
	left := sessions.Recoverable(t.Context())
	if len(left) != 1 {
		t.Fatalf("%d sessions can be recovered", len(left))
	}
	if marks := p.session(left[0].Path).Marks; len(marks) != 2 || marks[1].Note != "half§" {
		t.Errorf("recovered %+v", marks)
	}
}

func TestAGuestOnARealProgram(t *testing.T) {
	l := newLab(t)
	l.saved(false)
	hub := l.hub(false)
	guest := teatest.NewTestModel(t, hub.Guest(t.Context(), "guest"), teatest.WithInitialTermSize(80, 24))
	teatest.WaitFor(t, guest.Output(), func(drawn []byte) bool { return bytes.Contains(drawn, []byte("differ")) }, teatest.WithDuration(patience))
	guest.Type("jmq")
	guest.WaitFinished(t, teatest.WithFinalTimeout(patience))
	l.must(hub.Close())
	if marks := l.session("s.ulp").Marks; len(marks) != 2 || marks[1].Author != "guest" || marks[1].Place.Line != 4 {
		t.Errorf("the session has %+v", marks)
	}
}

// lockedBuffer is a buffer that one goroutine can read while another writes.
type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Read(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Read(p)
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}
