//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

// screen is a program on a terminal of its own.
type screen struct {
	t        *testing.T
	cmd      *exec.Cmd
	terminal *os.File
	printed  []byte
}

// onTerminal starts cmd with a terminal for each stream that it doesn't have yet.
func onTerminal(t *testing.T, cmd *exec.Cmd, environment ...string) *screen {
	t.Helper()
	cmd.Stderr = nil
	cmd.Env = append(append(os.Environ(), "TERM=xterm-256color", "NO_COLOR="), environment...)
	terminal, err := pty.StartWithAttrs(cmd, &pty.Winsize{Rows: 24, Cols: 100}, &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 2})
	noErrors(t, err)
	watchdog := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
	t.Cleanup(func() {
		watchdog.Stop()
		_ = terminal.Close()
	})
	return &screen{t: t, cmd: cmd, terminal: terminal}
}

// await reads until text has been printed.
func (s *screen) await(text string) {
	s.t.Helper()
	for buffer := make([]byte, 4096); !strings.Contains(string(s.printed), text); {
		n, err := s.terminal.Read(buffer)
		if s.printed = append(s.printed, buffer[:n]...); err != nil {
			s.t.Fatalf("%q never came: %v\n%q", text, err, s.printed)
		}
	}
}

// finish types keys, requires an exit status, and returns all that was printed.
func (s *screen) finish(keys string, status int) string {
	s.t.Helper()
	if keys != "" {
		_, err := s.terminal.WriteString(keys)
		noErrors(s.t, err)
	}
	rest, _ := io.ReadAll(s.terminal) // Linux ends with EIO
	wantExit(s.t, s.cmd, status)
	return string(s.printed) + string(rest)
}

const alternateScreen = "\x1b[?1049h"

func TestWhatATerminalGets(t *testing.T) {
	inputFolder(t)
	for _, c := range []struct {
		environment, args string
		escapes           bool
	}{
		{"NO_COLOR=", "diff a b", true},
		{"NO_COLOR=1", "diff a b", false},
		{"TERM=dumb", "a b", false},
		{"NO_COLOR=", "a b --json", false},
	} {
		printed := onTerminal(t, program(t, strings.Fields(c.args)...), c.environment).finish("", 1)
		// A busy machine may be slow enough for a progress line.
		if i := strings.LastIndex(printed, eraseLine); i >= 0 {
			printed = printed[i+len(eraseLine):]
		}
		if strings.Contains(printed, "\x1b") != c.escapes || strings.Contains(printed, alternateScreen) || !strings.Contains(printed, "energy") {
			t.Errorf("%s ulpscope %s printed %q", c.environment, c.args, printed)
		}
	}
}

func TestWaysIntoTheWorkbench(t *testing.T) {
	inputFolder(t)
	for _, args := range []string{"a b", "a -", "diff -i a b --save s.ulp", "s.ulp"} {
		cmd := program(t, append(strings.Fields(args), "--report", "r.xml")...)
		if strings.HasSuffix(args, "-") {
			cmd.Stdin = strings.NewReader("energy 1.75\n")
		}
		s := onTerminal(t, cmd)
		s.await(alternateScreen)
		s.await("✗")
		s.finish("q", 1)
		wantInFile(t, "r.xml", "<failure")
		noErrors(t, os.Remove("r.xml"))
	}
}

func TestVersion1SessionStillOpens(t *testing.T) {
	content, err := os.ReadFile("../../sessions/testdata/version1.ulp")
	inputFolder(t)
	noErrors(t, err, os.WriteFile("v1.ulp", content, 0o666))
	s := onTerminal(t, program(t, "v1.ulp", "--report", "r.html", "--report", "r.md"))
	s.await("gamma")
	s.finish("q", 1)
	wantInFile(t, "r.html", "order matters here")
	wantInFile(t, "r.md", "7.1290101155912")
}

func TestSlowRunShowsProgressThenClearsIt(t *testing.T) {
	inputFolder(t)
	lines := strings.Repeat("energy 1.25\n", 500_000)
	noErrors(t, os.WriteFile("a", []byte(lines+lines), 0o666))
	cmd := program(t, "diff", "a", "-")
	feed, err := cmd.StdinPipe()
	noErrors(t, err)
	s := onTerminal(t, cmd)
	_, err = io.WriteString(feed, lines)
	s.await(eraseLine + "ulpscope: ")
	_, again := io.WriteString(feed, lines)
	noErrors(t, err, again, feed.Close())
	printed := s.finish("", 0)
	if last := printed[strings.LastIndex(printed, eraseLine):]; strings.Contains(last, "ulpscope: ") || !strings.Contains(last, "1,000,000") {
		t.Errorf("the report doesn't follow a cleared line: %q", last)
	}
}
