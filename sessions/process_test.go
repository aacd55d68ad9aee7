//go:build unix

package sessions

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions/internal/filelock"
)

const jobVariable = "ULPSCOPE_TEST_JOB"

// jobs are what a child process can be asked to do, in the test's folder.
var jobs = map[string]func(ctx context.Context, argument string) error{
	"save":      saveJob,
	"scribble":  scribbleJob,
	"half":      halfWriteJob,
	"full-disk": fullDiskJob,
	"read-only": readOnlyJob,
}

func TestMain(m *testing.M) {
	name, argument, isChild := strings.Cut(os.Getenv(jobVariable), "=")
	if !isChild {
		os.Exit(m.Run())
	}
	if err := jobs[name](context.Background(), argument); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

type child struct {
	*exec.Cmd
	stdin  io.Closer
	stdout *bufio.Scanner
}

func start(t *testing.T, job, argument string) child {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	cmd := exec.CommandContext(t.Context(), self)
	cmd.Env = append(os.Environ(), jobVariable+"="+job+"="+argument, "GORACE=atexit_sleep_ms=0")
	cmd.Stderr = t.Output()
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	must(t, inErr, outErr, cmd.Start())
	return child{cmd, stdin, bufio.NewScanner(stdout)}
}

// killAfter kills the child, as kill -9 does, once it has printed n lines. It returns how many it printed in all.
func (c child) killAfter(t *testing.T, n int) (printed int) {
	t.Helper()
	for c.stdout.Scan() {
		if printed++; printed == n {
			must(t, c.Process.Kill())
		}
	}
	wantError(t, c.Wait(), "killed")
	return printed
}

func waitForParent() { _, _ = io.Copy(io.Discard, os.Stdin) }

// bulky is a finding too large to be written in one step.
func bulky(headline string) *finding.Finding {
	f := passing(headline)
	f.Evidence.Notes = []string{strings.Repeat("x", 70_000)}
	return f
}

func saveJob(ctx context.Context, headline string) error {
	s := New()
	err := s.PutFinding(ctx, NewID(), bulky(headline), nil)
	fmt.Println("ready")
	waitForParent()
	if err := errors.Join(err, s.SaveAs(ctx, "s.ulp")); err != nil {
		return err
	}
	if warnings := s.Snapshot().Warnings; warnings != nil {
		return fmt.Errorf("another job's write was taken for damage: %q", warnings)
	}
	return nil
}

func TestTwentyJobsAllLand(t *testing.T) {
	sandbox(t)
	var children []child
	var want, got []string
	for i := range 20 {
		want = append(want, fmt.Sprintf("job%02d", i))
		children = append(children, start(t, "save", want[i]))
	}
	for _, c := range children {
		c.stdout.Scan()
	}
	for _, c := range children {
		must(t, c.stdin.Close())
	}
	for _, c := range children {
		must(t, c.Wait())
	}
	s := open(t, "s.ulp")
	for _, entry := range s.Snapshot().Entries {
		got = append(got, entry.Finding.Headline)
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	wantWarnings(t, s)
}

// scribbleJob makes notes without end, and prints a line when each is safe.
func scribbleJob(ctx context.Context, path string) error {
	s := New()
	err := s.PutFinding(ctx, "one", bulky("one"), nil)
	if path != "" {
		err = errors.Join(err, s.SaveAs(ctx, path))
	}
	for err == nil {
		if err = s.PutMark(ctx, Mark{Entry: "one", Note: strings.Repeat("n", 20_000)}); err == nil {
			fmt.Println("safe")
		}
	}
	return err
}

func TestKillLosesNoFinishedNote(t *testing.T) {
	sandbox(t)
	safe := 0
	for n := 1; n <= 4; n++ {
		safe += start(t, "scribble", "s.ulp").killAfter(t, n)
		if got := len(open(t, "s.ulp").Snapshot().Marks); got < safe {
			t.Fatalf("%d notes were safe, and %d are left", safe, got)
		}
	}
	safe = start(t, "scribble", "").killAfter(t, 3)
	if found := Recoverable(t.Context()); len(found) != 1 || found[0].Marks < safe {
		t.Fatalf("%d unsaved notes were safe, and recovery offers %+v", safe, found)
	}
}

// halfWriteJob stops in the middle of a record, holding the lock.
func halfWriteJob(ctx context.Context, path string) error {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, lockErr := filelock.Lock(ctx, f, filelock.Exclusive, time.Minute)
	_, err = f.WriteString(line("mark", `{"id":"m","note":"half"}`)[:25])
	fmt.Println("halfway")
	waitForParent()
	return errors.Join(lockErr, err, f.Close())
}

func TestKillInTheMiddleOfARecord(t *testing.T) {
	sandbox(t)
	saveFindings(t, "s.ulp", "before")
	start(t, "half", "s.ulp").killAfter(t, 1)
	s := open(t, "s.ulp")
	wantContent(t, s, "before |")
	wantWarnings(t, s, "cut short on line 5")
	saveFindings(t, "s.ulp", "after")
	must(t, s.Refresh(t.Context()))
	wantContent(t, s, "before after |")
	wantWarnings(t, s, "Line 5 ")
}

// fullDiskJob makes a note with room for only a part of it, and another once there is room again.
func fullDiskJob(ctx context.Context, room string) error {
	signal.Ignore(syscall.SIGXFSZ)
	var unlimited syscall.Rlimit
	s, err := Open(ctx, "s.ulp")
	if err = errors.Join(err, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &unlimited)); err != nil {
		return err
	}
	limited := unlimited
	if _, err := fmt.Sscan(room, &limited.Cur); err != nil {
		return err
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limited); err != nil {
		return err
	}
	fmt.Println(s.PutMark(ctx, Mark{Note: "first"}), s.Unsaved())
	waitForParent()
	return errors.Join(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &unlimited), s.PutMark(ctx, Mark{Note: "second"}))
}

func TestFullDisk(t *testing.T) {
	sandbox(t)
	saveFindings(t, "s.ulp", "one")
	before := readFile(t, "s.ulp")
	c := start(t, "full-disk", strconv.Itoa(len(before)+20))
	c.stdout.Scan()
	if said := c.stdout.Text(); !strings.Contains(said, "s.ulp: file too large") || !strings.HasSuffix(said, "true") {
		t.Errorf("the failure was told as %q", said)
	}
	if readFile(t, "s.ulp") != before {
		t.Error("the failed write left something in the file")
	}
	must(t, c.stdin.Close(), c.Wait())
	s := open(t, "s.ulp")
	wantContent(t, s, "one | first second")
	wantWarnings(t, s)
	if left := stateFiles(t); left != nil {
		t.Errorf("left behind: %v", left)
	}
}

// readOnlyJob makes a note in a session that it may not write to.
func readOnlyJob(ctx context.Context, path string) error {
	const nobody = 65534
	if os.Getuid() == 0 { // root may write to anything
		if err := syscall.Setuid(nobody); err != nil {
			return err
		}
	}
	s, err := Open(ctx, path)
	if err != nil {
		return err
	}
	fmt.Println(s.PutMark(ctx, Mark{Entry: "one", Note: "note"}))
	return errors.Join(s.SetCursor(Cursor{Entry: "one"}), s.Close())
}

func TestReadOnlySession(t *testing.T) {
	sandbox(t)
	saveFindings(t, "s.ulp", "one")
	here, _ := os.Getwd()
	must(t, os.Chmod("s.ulp", 0o444), os.Chmod(filepath.Dir(here), 0o755), os.Chmod(here, 0o755), os.Chmod(os.Getenv("XDG_STATE_HOME"), 0o777))
	c := start(t, "read-only", "s.ulp")
	c.stdout.Scan()
	if said := c.stdout.Text(); !strings.Contains(said, "permission denied; the notes are kept for recovery") {
		t.Errorf("the failure was told as %q", said)
	}
	must(t, c.Wait())
	wantContent(t, open(t, "s.ulp"), "one |")
	found := Recoverable(t.Context())
	if len(found) != 1 {
		t.Fatalf("got %v, want one recovery file", found)
	}
	wantContent(t, open(t, found[0].Path), "one | note")
}

func TestPipesAndDevicesAreNotOpened(t *testing.T) {
	sandbox(t)
	must(t, syscall.Mkfifo("pipe", 0o600))
	pipe, _ := filepath.Abs("pipe")
	f := passing("read")
	f.Request.Inputs = []string{pipe, os.DevNull}
	for _, path := range f.Request.Inputs {
		f.Inputs = append(f.Inputs, finding.Input{Name: path, Origin: finding.LocalFile, Path: path, SHA256: sum("")})
	}
	s := New()
	must(t, s.PutFinding(t.Context(), "read", f, nil))
	wantStates(t, s, Missing, Missing)
	_, err := Open(t.Context(), pipe)
	for _, err := range []error{err, CheckDestination(pipe), s.SaveAs(t.Context(), pipe)} {
		wantError(t, err, "not a regular file")
	}
	if IsSession(pipe) {
		t.Error("a pipe is a session")
	}
}
