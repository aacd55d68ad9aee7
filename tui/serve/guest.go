package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/ssh"
	"github.com/charmbracelet/colorprofile"
)

// framesPerSecond sets the delay after a key, since a frame waits for the next tick. The ticks stop on an idle screen.
const framesPerSecond = 120

var (
	errCommand    = errors.New("this server only shows a session, and runs no commands; connect without one")
	errNoTerminal = errors.New("the workbench needs a terminal; connect with ssh -t, and with TERM set")
	errCrashed    = errors.New("your view crashed, which is a bug in ulpscope; saved notes are safe, so connect again")
	errHungUp     = errors.New("the connection was lost")
)

// host sees one session through, and tells the guest and the log how it ended.
func (s *server) host(ctx context.Context, session ssh.Session) {
	c, author := connectionOf(session.Context()), session.Permissions().Extensions[authorExtension]
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	context.AfterFunc(ctx, c.hangUpSoon)
	sizes := followResizes(c, end)

	err := s.admit(session, c)
	if err != nil {
		s.log("%s was turned away: %v", author, err)
		part(session, err)
		return
	}
	defer s.lobby.rise()
	s.log("%s joined from %s", author, c.RemoteAddr())
	idle := time.AfterFunc(s.Idle, func() { end(fmt.Errorf("no key was pressed for %v; connect again to go on", s.Idle)) })
	defer idle.Stop()
	keys := &watchedReader{session, func() { idle.Reset(s.Idle) }}

	if err = s.browse(ctx, author, keys, session, sizes); err != nil {
		s.log("%s left: %v", author, err)
	} else {
		s.log("%s left", author)
	}
	end(nil)
	part(session, err)
	if errors.Is(err, errStopped) { // the process must not exit before the client has read that
		<-session.Context().Done()
	}
}

func (s *server) admit(session ssh.Session, c *connection) error {
	switch {
	case session.RawCommand() != "":
		return errCommand
	case c.resizes == nil || c.terminal.Term == "" || c.terminal.Term == "dumb":
		return errNoTerminal
	}
	return s.lobby.sit(c)
}

// part ends a session. It can only fail if the guest has gone already.
func part(session ssh.Session, reason error) {
	status := 0
	if reason != nil {
		_, _ = fmt.Fprintf(session.Stderr(), "ulpscope: %v\n", reason)
		status = 2
	}
	_ = session.Exit(status)
}

// browse runs one guest's workbench. It returns nil if the guest quit.
func (s *server) browse(ctx context.Context, author string, keys io.Reader, session ssh.Session, sizes <-chan tea.WindowSizeMsg) (err error) {
	defer func() { // Bubble Tea catches the panics of a running model, but not those of making one
		if cause := recover(); cause != nil {
			s.log("panic: %v: %s", cause, debug.Stack())
			err = errCrashed
		}
	}()
	terminal := connectionOf(session.Context()).terminal
	environment, size := guestEnvironment(terminal.Term, session.Environ()), screenSize(terminal.Window)
	model := s.newModel(ctx, author)
	if workbench, ok := model.(interface{ Leave() }); ok {
		defer workbench.Leave() // saves a note that was still being typed
	}
	program := tea.NewProgram(model,
		tea.WithContext(ctx), tea.WithInput(keys), tea.WithOutput(screenOf(session)), tea.WithFPS(framesPerSecond),
		tea.WithEnvironment(environment), tea.WithColorProfile(colorprofile.Env(environment)),
		tea.WithWindowSize(size.Width, size.Height), tea.WithoutSignalHandler(), tea.WithFilter(neverSuspend))
	go func() {
		for size := range sizes {
			program.Send(size)
		}
	}()

	_, err = program.Run()
	switch {
	case errors.Is(err, tea.ErrProgramPanic):
		return errCrashed
	case err == nil || errors.Is(err, tea.ErrInterrupted):
		return nil
	}
	return cmp.Or(context.Cause(ctx), errHungUp)
}

// watchedReader tells when the guest sends something. Watching the socket would count ssh's keep-alives.
type watchedReader struct {
	reader io.Reader
	active func()
}

func (r *watchedReader) Read(p []byte) (int, error) {
	n, err := r.reader.Read(p)
	if n > 0 {
		r.active()
	}
	return n, err
}
