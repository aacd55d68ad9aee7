//go:build unix

package serve

import (
	"bufio"
	"io"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

func TestEachGuestHasTheirOwnTerminal(t *testing.T) {
	t.Parallel()
	f := startProbe(t, nil)
	left, right := f.connect(t, "left", 120, 40), f.connect(t, "right", 80, 24, "-oSetEnv=NO_COLOR=yes")
	left.await(t, "left@desk 120x40 ANSI256")
	right.await(t, "right@desk 80x24 Ascii")

	must(t, pty.Setsize(left.terminal, &pty.Winsize{Cols: 100, Rows: 30}))
	left.await(t, "100x30")
	must(t, pty.Setsize(left.terminal, &pty.Winsize{Cols: 9000, Rows: 30}))
	left.await(t, "500x30")
	left.press(t, "azb") // z asks to suspend, which would stop this whole process
	left.await(t, "keys: azb.")
	left.press(t, "q")
	left.wantEnd(t, 0, "")
	f.log.await(t, "left@desk left")
	right.press(t, "c")
	right.await(t, "80x24 Ascii\nkeys: c.")
}

func TestOnlyAuthorizedKeysGetIn(t *testing.T) {
	t.Parallel()
	f := startProbe(t, nil)
	const refused = "Permission denied (publickey)." // which also shows that no other method is offered
	f.connect(t, "stranger", 80, 24).wantEnd(t, 255, refused)
	f.log.await(t, "without showing an authorized key")
	f.connect(t, "stranger", 80, 24, "-i", f.path("right")).await(t, "right@desk")

	f.write(t, "authorized_keys", `from="192.0.2.0/24" `+f.publicKey(t, "left")+"\n"+
		`command="backup" `+f.publicKey(t, "right")+"\n"+
		`from="127.0.0.1",restrict,pty `+f.publicKey(t, "stranger")+" invited\n")
	f.connect(t, "left", 80, 24).wantEnd(t, 255, refused)
	f.connect(t, "right", 80, 24).wantEnd(t, 255, refused)
	f.connect(t, "stranger", 80, 24).await(t, "invited 80x24")

	f.write(t, "authorized_keys", "")
	f.connect(t, "stranger", 80, 24).wantEnd(t, 255, refused)
}

func TestNothingButTheWorkbenchIsServed(t *testing.T) {
	t.Parallel()
	f := startProbe(t, nil)
	for want, args := range map[string][]string{
		"runs no commands":              {"ssh", "server", "echo hello"},
		"connect without one":           {"ssh", "-tt", "server", "echo hello"},
		"needs a terminal":              {"ssh", "-T", "server"},
		"subsystem request failed":      {"sftp", "server"},
		"stdio forwarding failed":       {"ssh", "-W", "127.0.0.1:" + f.port, "server"},
		"remote port forwarding failed": {"ssh", "-N", "-oExitOnForwardFailure=yes", "-R", "127.0.0.1:0:127.0.0.1:" + f.port, "server"},
		"failed for listen path":        {"ssh", "-N", "-oExitOnForwardFailure=yes", "-R", f.path("socket") + ":127.0.0.1:" + f.port, "server"},
	} {
		said, err := f.command(t, args[0], "left", args[1:]...).CombinedOutput()
		if err == nil || !strings.Contains(string(said), want) {
			t.Errorf("%v: got %v and %q, want a failure with %q", args, err, said, want)
		}
	}
}

func TestSharedConnectionsEachGetASession(t *testing.T) {
	t.Parallel()
	f := startProbe(t, nil)
	sockets, err := os.MkdirTemp("", "ssh") //nolint:usetesting // a socket's path must be short
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(sockets)) })
	for range 2 {
		f.connect(t, "left", 80, 24, "-oControlMaster=auto", "-oControlPath="+sockets+"/s").await(t, "keys: .")
	}
}

func TestOneGuestsCrashLeavesTheOthers(t *testing.T) {
	t.Parallel()
	f := startProbe(t, func(s *server) { s.lobby.seats = 2 }) // so a crash must also free its seat
	bystander := f.connect(t, "left", 80, 24)
	bystander.await(t, "keys: .")
	for _, key := range []string{"!", "?"} {
		victim := f.connect(t, "right", 80, 24)
		victim.await(t, "keys: .")
		victim.press(t, key)
		victim.wantEnd(t, 2, "your view crashed")
	}
	f.write(t, "authorized_keys", f.publicKey(t, "right")+" unlucky\n")
	f.connect(t, "right", 80, 24).wantEnd(t, 2, "your view crashed")
	bystander.press(t, "a")
	bystander.await(t, "keys: a.")
}

func TestSeatsAreCappedAndFreed(t *testing.T) {
	t.Parallel()
	f := startProbe(t, func(s *server) { s.lobby.seats = 1 })
	first := f.connect(t, "left", 80, 24)
	first.await(t, "keys: .")
	f.connect(t, "right", 80, 24).wantEnd(t, 2, "the server is full")
	must(t, first.cmd.Process.Kill())
	f.log.await(t, "left@desk left: the connection was lost")
	f.connect(t, "right", 80, 24).await(t, "keys: .")
}

// dialSilently connects, waits for the server's greeting and says nothing.
func (f *fixture) dialSilently(t *testing.T) io.Reader {
	t.Helper()
	conn, err := net.Dial("tcp", "127.0.0.1:"+f.port)
	must(t, err)
	t.Cleanup(func() { must(t, conn.Close()) })
	must(t, conn.SetDeadline(time.Now().Add(patience)))
	_, _ = bufio.NewReader(conn).ReadString('\n')
	return conn
}

func wantHangUp(t *testing.T, conn io.Reader) {
	t.Helper()
	_, err := io.ReadAll(conn)
	must(t, err)
}

func TestSilentConnectionsKeepNobodyOut(t *testing.T) {
	t.Parallel()
	f := startProbe(t, func(s *server) { s.lobby.seats = 2 })
	seated := f.connect(t, "left", 80, 24)
	seated.await(t, "keys: .")
	oldest := f.dialSilently(t)
	for range 2 + spareWaiting {
		f.dialSilently(t)
	}
	wantHangUp(t, oldest)
	f.connect(t, "right", 80, 24).await(t, "keys: .")
	seated.press(t, "a")
	seated.await(t, "keys: a.")
}

func TestConnectionsThatNeverBrowseAreDropped(t *testing.T) {
	t.Parallel()
	f := startProbe(t, func(s *server) { s.lobby.grace = 500 * time.Millisecond })
	wantHangUp(t, f.dialSilently(t))
	f.connect(t, "left", 80, 24, "-N").wantEnd(t, 255, "")
}

func TestIdleGuestIsToldAndDropped(t *testing.T) {
	t.Parallel()
	f := startProbe(t, func(s *server) { s.Idle = 1500 * time.Millisecond })
	f.connect(t, "left", 80, 24, "-oServerAliveInterval=1", "-oServerAliveCountMax=60").wantEnd(t, 2, "no key was pressed for 1.5s")
}

func TestShutdownSaysGoodbyeAndWaitsForNoOne(t *testing.T) {
	t.Parallel()
	f := startProbe(t, nil)
	awake, frozen, silent := f.connect(t, "left", 80, 24), f.connect(t, "right", 80, 24), f.dialSilently(t)
	awake.await(t, "keys: .")
	frozen.await(t, "keys: .")
	must(t, frozen.cmd.Process.Signal(syscall.SIGSTOP))
	f.stop()
	awake.wantEnd(t, 2, "the server has been stopped")
	wantHangUp(t, silent)
}
