//go:build unix

package main

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"

	"github.com/ulpscope/ulpscope/sessions"
)

func noErrors(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// inputFolder moves the test into a folder with two inputs that differ.
func inputFolder(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	noErrors(t, os.WriteFile("a", []byte("energy 1.25\n"), 0o666), os.WriteFile("b", []byte("energy 1.75\n"), 0o666))
}

// program is this package's main, which TestMain has put on the PATH.
func program(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "ulpscope", args...)
	cmd.Stderr = t.Output()
	return cmd
}

func wantExit(t *testing.T, cmd *exec.Cmd, want int) {
	t.Helper()
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != want {
		t.Errorf("%v ended with %v, want status %d", cmd.Args, err, want)
	}
}

func wantInFile(t *testing.T, path, want string) {
	t.Helper()
	if content, err := os.ReadFile(path); err != nil || !strings.Contains(string(content), want) {
		t.Errorf("%s lacks %q: %v\n%s", path, want, err, content)
	}
}

func TestClosedPipeKeepsTheVerdictAndTheFiles(t *testing.T) {
	inputFolder(t)
	reader, writer, err := os.Pipe()
	noErrors(t, err, reader.Close())
	cmd := program(t, "diff", "a", "b", "--report", "r.xml", "--save", "s.ulp")
	cmd.Stdout = writer
	noErrors(t, cmd.Start(), writer.Close())
	wantExit(t, cmd, 1)
	wantInFile(t, "r.xml", "<failure")
	wantInFile(t, "s.ulp", `"verdict":"fail"`)
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestUnwritableOutputIsTrouble(t *testing.T) {
	inputFolder(t)
	var stderr bytes.Buffer
	if status := run(t.Context(), []string{"diff", "a", "a", "--json"}, streams{nil, fullDisk{}, &stderr}); status != 2 || !strings.Contains(stderr.String(), "no space left") {
		t.Errorf("status %d, %s", status, &stderr)
	}
}

func TestSignalsLeaveNoStalePass(t *testing.T) {
	for _, c := range []struct {
		signal syscall.Signal
		status int
		report string
	}{
		{syscall.SIGINT, 2, "stopped by a signal"},
		{syscall.SIGTERM, 2, "stopped by a signal"},
		{syscall.SIGHUP, 2, "stopped by a signal"},
		{syscall.SIGKILL, -1, "has not finished"},
	} {
		inputFolder(t)
		noErrors(t, program(t, "diff", "a", "a", "--report", "r.json").Run(), syscall.Mkfifo("pipe", 0o600))
		var stdout bytes.Buffer
		cmd := program(t, "diff", "a", "pipe", "--report", "r.json", "--save", "s.ulp")
		cmd.Stdout = &stdout
		withDefaultSignals(t, func() { noErrors(t, cmd.Start()) })
		pipe, err := os.OpenFile("pipe", os.O_WRONLY, 0) // returns once the run is under way
		noErrors(t, err, cmd.Process.Signal(c.signal))
		wantExit(t, cmd, c.status)
		wantInFile(t, "r.json", c.report)
		if noErrors(t, pipe.Close()); stdout.Len() > 0 {
			t.Errorf("after %v there is a result: %s", c.signal, &stdout)
		}
		if c.signal != syscall.SIGKILL {
			wantInFile(t, "s.ulp", c.report)
		}
	}
}

// withDefaultSignals starts children that heed signals even if the tests run under nohup.
func withDefaultSignals(t *testing.T, start func()) {
	_, stop := signal.NotifyContext(t.Context(), syscall.SIGINT, syscall.SIGHUP)
	defer stop()
	start()
}

func TestTwentySavesAtOnce(t *testing.T) {
	inputFolder(t)
	var jobs []*exec.Cmd
	var feeds []io.WriteCloser
	for range 20 {
		cmd := program(t, "diff", "-q", "a", "-", "--save", "s.ulp", "--embed")
		feed, err := cmd.StdinPipe()
		noErrors(t, err, cmd.Start())
		jobs, feeds = append(jobs, cmd), append(feeds, feed)
	}
	for i, feed := range feeds {
		_, err := io.WriteString(feed, "energy 1.25"+strings.Repeat("0", i)+"\n")
		noErrors(t, err, feed.Close())
	}
	for _, cmd := range jobs {
		wantExit(t, cmd, 0)
	}
	store, err := sessions.Open(t.Context(), "s.ulp")
	noErrors(t, err)
	session := store.Snapshot()
	if len(session.Entries) != 20 || session.Warnings != nil {
		t.Errorf("%d findings landed; warnings: %q", len(session.Entries), session.Warnings)
	}
	for _, entry := range session.Entries {
		if checks, err := store.CheckInputs(t.Context(), entry); err != nil || !checks.Intact() {
			t.Errorf("%v, %v", checks, err)
		}
	}
}
