package input

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func watchedFolder(t *testing.T) (w *Watch, write func(name, text string)) {
	t.Chdir(t.TempDir())
	write = func(name, text string) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Error(err)
		}
	}
	write("a", "1")
	write("out/sub/b", "1")
	_ = os.Symlink("..", "out/sub/loop") // not every system lets us
	w = NewWatch("out/report.html")
	w.every = time.Millisecond
	w.Add("", "a", "out", "later", "-", "host:file")
	return w, write
}

func TestWatchSeesEachKindOfChange(t *testing.T) {
	w, write := watchedFolder(t)
	patient, cancel := context.WithTimeout(t.Context(), 30*time.Second) // only to end a test that would hang
	defer cancel()
	for _, step := range []struct {
		want   string
		change func() error
	}{
		{"a", func() error { write("a", "22"); return nil }},
		{"a", func() error { // an editor's save, with the old size and time
			old, err := os.Stat("a")
			write("a.new", "33")
			return errors.Join(err, os.Chtimes("a.new", old.ModTime(), old.ModTime()), os.Rename("a.new", "a"))
		}},
		{"later", func() error { write("later", "1"); return nil }},
		{"out/sub/b", func() error { return os.Remove("out/sub/b") }},
		{"out/new/c", func() error {
			for _, name := range []string{"out/report.html", "out/.c.swp", "out/c~", "out/.git/index", "unrelated", "out/new/c"} {
				write(name, "1")
			}
			return nil
		}},
	} {
		if err := step.change(); err != nil {
			t.Fatal(err)
		}
		if changed, err := w.Wait(patient, nil); err != nil || !slices.Equal(changed, []string{filepath.FromSlash(step.want)}) {
			t.Fatalf("got %q, %v; want %s", changed, err, step.want)
		}
	}
}

func TestWatchWaitsForTheWriterToFinish(t *testing.T) {
	w, write := watchedFolder(t)
	write("a", "12")
	if _, err := w.Wait(t.Context(), func() { write("a", "123") }); err != nil {
		t.Fatal(err)
	}
	if size := w.seen["a"].Size(); size != 3 {
		t.Errorf("the wait ended at %d bytes of 3", size)
	}
}

func TestWatchOfNothingButStreamsIsEmpty(t *testing.T) {
	w := NewWatch()
	w.Add("", "-", "/dev/stdin", "host:file")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := w.Wait(ctx, nil); !w.Empty() || !errors.Is(err, context.Canceled) {
		t.Errorf("empty: %v; waiting gave %v", w.Empty(), err)
	}
}
