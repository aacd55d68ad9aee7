//go:build unix

package input

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func makeFIFO(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, unix.Mkfifo(path, 0o600))
	return path
}

// The producer opens the pipes in the other order, and feeds both in step, as tee does.
func TestTwoPipesFromOneProducer(t *testing.T) {
	text, a, b := table(500_000), makeFIFO(t), makeFIFO(t)
	var producer sync.WaitGroup
	producer.Go(func() {
		second, errB := os.OpenFile(b, os.O_WRONLY, 0)
		first, errA := os.OpenFile(a, os.O_WRONLY, 0)
		for line := range strings.Lines(text) {
			_, _ = io.WriteString(io.MultiWriter(first, second), line)
		}
		if err := errors.Join(errA, errB, first.Close(), second.Close()); err != nil {
			t.Error(err)
		}
	})
	set := newSet(t, Options{})
	_, err := set.OpenAll(t.Context(), a, b)
	must(t, err)
	producer.Wait()
	wantText(t, set, a, text)
	wantText(t, set, b, text)
}

func TestPipeWithNoWriterCanBeCancelled(t *testing.T) {
	file, err := newSet(t, Options{}).Open(t.Context(), makeFIFO(t))
	must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := file.Text(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the context's error", err)
	}
}

func TestOnePipeUnderTwoNames(t *testing.T) {
	pipe := makeFIFO(t)
	must(t, os.Symlink(pipe, pipe+"-link"))
	stdin, err := os.OpenFile(pipe, os.O_RDWR, 0)
	must(t, err)
	t.Cleanup(func() { must(t, stdin.Close()) })
	for _, other := range []string{pipe, pipe + "-link", "-"} {
		_, err := newSet(t, Options{Stdin: stdin, Keep: true}).OpenAll(t.Context(), pipe, other)
		wantError(t, err, "can be read only once")
	}
}

func TestEndlessDeviceIsRefused(t *testing.T) {
	_, err := readText(t, newSet(t, Options{}), "/dev/zero")
	wantError(t, err, "/dev/zero: is binary")
}

func TestSpoolsHaveNoName(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	set := newSet(t, Options{Stdin: strings.NewReader(gzipped("1\n")), Keep: true})
	wantText(t, set, "-", "1\n")
	if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
		t.Errorf("the temporary folder holds %v (error %v), which kill -9 would leave behind", left, err)
	}
}

func TestSpoolThatCannotBeWritten(t *testing.T) {
	compressed := writeFile(t, "a.gz", gzipped("1\n"))
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	for _, name := range []string{"-", compressed} {
		_, err := readText(t, newSet(t, Options{Stdin: strings.NewReader("1\n"), Keep: true}), name)
		wantError(t, err, "set TMPDIR")
		wantText(t, newSet(t, Options{Stdin: strings.NewReader("1\n")}), name, "1\n")
	}
}

func TestDotDotAfterALinkIsLeftToTheSystem(t *testing.T) {
	target := writeFile(t, "a", "beside the target\n")
	decoy := writeFile(t, "a", "beside the link\n")
	inner := filepath.Join(filepath.Dir(target), "inner")
	must(t, os.Mkdir(inner, 0o700))
	must(t, os.Symlink(inner, filepath.Join(filepath.Dir(decoy), "link")))
	wantText(t, newSet(t, Options{Dir: filepath.Dir(decoy)}), "link/../a", "beside the target\n")
}

func TestFileReplacedByRenameIsReadWhole(t *testing.T) {
	set, path := newSet(t, Options{}), writeFile(t, "a", "old\n")
	wantText(t, set, path, "old\n")
	must(t, os.Rename(writeFile(t, "b", "new\n"), path))
	wantText(t, set, path, "old\n")
	set.Refresh()
	wantText(t, set, path, "new\n")
}
