package input

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// remoteScript sends a file. It goes to the remote sh on standard input, so the
// login shell, whose quoting may be csh's or fish's, never sees the path. The
// header marks the end of whatever the start-up files print, and gives the size
// of a regular file, or 0.
const remoteScript = `{
f=%s
stamp() { stat -L -c '%%s %%y' "$f" || stat -L -f '%%z %%Fm' "$f" || ls -dlnL "$f"; } 2>/dev/null
[ -d "$f" ] && exit %d
ls -dlnL "$f" >/dev/null || exit %d
[ -r "$f" ] || exit %d
before= size=0
if [ -f "$f" ]; then before=$(stamp); set -f; set -- $(ls -dlnL "$f"); size=$5; fi
printf '\n%s%%s\n' "$size"
cat "$f" || exit
[ -z "$before" ] || [ "$before" = "$(stamp)" ] || exit %d
exit 0
} </dev/null
`

const (
	header = "ulpscope-sends "
	// maxGreeting bounds what start-up files may print before the header.
	maxGreeting = 1 << 20

	exitFolder     = 71
	exitMissing    = 72
	exitUnreadable = 73
	exitChanged    = 74
	exitSSH        = 255 // ssh's own failures
)

// transfer reads one file from a running ssh.
type transfer struct {
	address
	cmd      *exec.Cmd
	stop     context.CancelFunc
	wait     func() error
	stdout   *bufio.Reader
	stderr   tail
	batch    bool // ssh may ask nothing
	begun    bool // the header has come
	size     int64
	received int64
}

// open is an [upstream].
func (a address) open(ctx context.Context) (io.ReadCloser, int64, error) {
	t := &transfer{address: a, batch: terminalIsTaken()}
	if err := t.start(ctx); err != nil {
		t.stop()
		return nil, 0, fmt.Errorf("no local file has this name, and ssh can't be run (%w); install OpenSSH or copy the file here", err)
	}
	if err := t.readHeader(); err != nil {
		_ = t.Close()
		return nil, 0, err
	}
	return t, t.size, nil
}

// terminalIsTaken reports whether a question from ssh would fight the workbench for the keyboard.
func terminalIsTaken() bool {
	terminal, err := os.OpenFile(controllingTerminal, os.O_RDWR, 0)
	if err != nil {
		return false // with no terminal, ssh can still use SSH_ASKPASS
	}
	defer terminal.Close() //nolint:errcheck // nothing was written
	return isRawTerminal(terminal)
}

func (t *transfer) start(ctx context.Context) error {
	// As scp does, turn off what a configuration sets up for logins. The
	// keep-alives turn a dead connection into an error where it would be a hang.
	args := []string{
		"-T", "-x", "-oClearAllForwardings=yes", "-oPermitLocalCommand=no",
		"-oRemoteCommand=none", "-oServerAliveInterval=30",
	}
	if t.batch {
		args = append(args, "-oBatchMode=yes")
	}
	ctx, t.stop = context.WithCancel(ctx)
	cmd := exec.CommandContext(ctx, "ssh", append(args, "--", t.destination, "exec sh")...)
	cmd.Stdin = strings.NewReader(fmt.Sprintf(remoteScript,
		t.shellPath(), exitFolder, exitMissing, exitUnreadable, header, exitChanged))
	cmd.Stderr = &t.stderr
	cmd.WaitDelay = time.Second // a ControlPersist master may hold on to stderr
	if t.batch {
		detach(cmd)
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	cmd.Cancel = func() error { return errors.Join(interrupt(cmd.Process), stdout.Close()) }
	t.stdout, t.wait = bufio.NewReader(stdout), sync.OnceValue(cmd.Wait)
	t.cmd = cmd
	return cmd.Start()
}

func (t *transfer) readHeader() error {
	for skipped := 0; skipped < maxGreeting; {
		line, err := t.stdout.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return t.outcome()
		}
		if size, ok := strings.CutPrefix(string(line), header); ok {
			t.size, _ = strconv.ParseInt(strings.TrimSpace(size), 10, 64) // unknown if ls is unusual
			t.begun = true
			return nil
		}
		skipped += len(line)
	}
	return errors.New("the host prints without end when ssh runs a command; check your shell's start-up files there")
}

func (t *transfer) Read(p []byte) (int, error) {
	n, err := t.stdout.Read(p)
	t.received += int64(n)
	switch {
	case t.size > 0 && t.received > t.size:
		return 0, ErrChanged
	case err != nil:
		return n, t.outcome()
	}
	return n, nil
}

func (t *transfer) Close() error {
	t.stop()
	return t.wait()
}

// outcome waits for ssh once its output has ended. It is io.EOF only if the whole file came.
func (t *transfer) outcome() error {
	_ = t.wait() // the status below says more
	status, said := t.cmd.ProcessState.ExitCode(), t.stderr.quote()
	switch {
	case t.begun && status == 0 && t.received >= t.size:
		return io.EOF
	case status == exitChanged:
		return ErrChanged
	case t.begun:
		of := ""
		if t.size > 0 {
			of = " of " + finding.Count(t.size)
		}
		return fmt.Errorf("the transfer broke after %s%s bytes%s; run again, or copy the file here first",
			finding.Count(t.received), of, said)
	case status == exitFolder:
		return errFolder
	case status == exitMissing:
		return fmt.Errorf("no such file on %s%s; a relative path starts from your home folder there", t.destination, said)
	case status == exitUnreadable:
		return fmt.Errorf("permission denied on %s; ask the file's owner for read access", t.destination)
	case status != exitSSH:
		return fmt.Errorf("%s didn't send the file%s; your account there must be able to run sh and cat", t.destination, said)
	case t.batch:
		return fmt.Errorf("ssh failed%s; it can't ask for a password or confirm a host key inside the workbench, "+
			"so name this input on the command line, or make `ssh %s` work without questions", said, t.destination)
	}
	return fmt.Errorf("no local file has this name, and ssh failed%s; check that `ssh %s` works", said, t.destination)
}

// tail keeps the end of what ssh writes to standard error, since a login banner may come first.
type tail struct{ text []byte }

func (t *tail) Write(p []byte) (int, error) {
	const kept = 600
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-kept):]
	return len(p), nil
}

// quote is the text on one line, in brackets after a space, or nothing.
func (t *tail) quote() string {
	said := strings.Join(strings.Fields(string(t.text)), " ")
	if said == "" {
		return ""
	}
	return " (" + finding.Visible(said) + ")"
}
