//go:build unix

package serve

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// patience bounds every wait, so that a fault is a failure and not a hang.
const patience = time.Minute

// transcript collects output, and lets a test wait for it.
type transcript struct {
	mu      sync.Mutex
	text    bytes.Buffer
	screen  *vt.Emulator // or nil
	written chan struct{}
}

func newTranscript(screen *vt.Emulator) *transcript {
	return &transcript{screen: screen, written: make(chan struct{}, 1)}
}

func (r *transcript) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.screen != nil {
		_, _ = r.screen.Write(p)
	}
	select {
	case r.written <- struct{}{}:
	default:
	}
	return r.text.Write(p)
}

// bytes is all that was written.
func (r *transcript) bytes() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.String()
}

// shown is the screen, or all that was written if there is none.
func (r *transcript) shown() string {
	if r.screen == nil {
		return r.bytes()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.screen.String()
}

func (r *transcript) until(t testing.TB, what string, ready func(shown string) bool) {
	t.Helper()
	for deadline := time.After(patience); !ready(r.shown()); {
		select {
		case <-r.written:
		case <-deadline:
			t.Fatalf("gave up waiting for %s in:\n%s", what, r.shown())
		}
	}
}

func (r *transcript) await(t testing.TB, text string) {
	t.Helper()
	r.until(t, fmt.Sprintf("%q", text), func(shown string) bool { return strings.Contains(shown, text) })
}

// command prepares ssh or sftp with the key of that name, and none of the user's configuration.
func (f *fixture) command(t testing.TB, program, key string, args ...string) *exec.Cmd {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		t.Skipf("needs OpenSSH's %s", program)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*patience)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, path, append([]string{
		"-F", os.DevNull, "-i", f.path(key), "-oPort=" + f.port, "-oHostName=127.0.0.1", "-oUser=anyone",
		"-oIdentitiesOnly=yes", "-oIdentityAgent=none", "-oBatchMode=yes", "-oStrictHostKeyChecking=yes",
		"-oHostKeyAlias=server", "-oUserKnownHostsFile=" + f.path("known_hosts"), "-oGlobalKnownHostsFile=" + os.DevNull,
	}, args...)...)
	cmd.Env = []string{"TERM=xterm-256color"}
	return cmd
}

// guest is the real OpenSSH client on an emulated terminal.
type guest struct {
	*transcript
	cmd      *exec.Cmd
	terminal *os.File
	ended    chan struct{}
}

func (f *fixture) connect(t testing.TB, key string, columns, rows uint16, options ...string) *guest {
	t.Helper()
	screen := vt.NewEmulator(int(columns), int(rows))
	screen.SetScrollbackSize(1)
	g := &guest{transcript: newTranscript(screen), cmd: f.command(t, "ssh", key, append(options, "server")...), ended: make(chan struct{})}
	var err error
	g.terminal, err = pty.StartWithSize(g.cmd, &pty.Winsize{Cols: columns, Rows: rows})
	must(t, err)
	go func() { // the terminal's answers to queries
		_, _ = io.Copy(g.terminal, screen)
		_, _ = io.Copy(io.Discard, screen)
	}()
	go func() {
		defer close(g.ended)
		_, _ = io.Copy(g.transcript, g.terminal)
		_ = g.cmd.Wait() // see status
		_ = screen.InputPipe().(io.Closer).Close()
	}()
	t.Cleanup(func() {
		_ = g.cmd.Process.Kill()
		<-g.ended
		_ = g.terminal.Close()
	})
	return g
}

func (g *guest) press(t testing.TB, keys string) {
	t.Helper()
	_, err := g.terminal.WriteString(keys)
	must(t, err)
}

// wantEnd waits for ssh to exit, leaving the terminal as it found it.
func (g *guest) wantEnd(t testing.TB, status int, said string) {
	t.Helper()
	select {
	case <-g.ended:
	case <-time.After(patience):
		t.Fatalf("ssh is still running, showing:\n%s", g.shown())
	}
	if got := g.cmd.ProcessState.ExitCode(); got != status || !strings.Contains(g.bytes(), said) || g.screen.IsAltScreen() {
		t.Fatalf("want status %d and %q on the normal screen, got %d and:\n%s", status, said, got, g.shown())
	}
}
