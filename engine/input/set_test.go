package input

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"

	"github.com/ulpscope/ulpscope/engine/finding"
)

func TestNamesThatCannotBeRead(t *testing.T) {
	set := newSet(t, Options{Dir: t.TempDir()})
	for name, want := range map[string]string{
		"missing.log":           "check the name",
		"run 12:30.log":         "check the name",
		"-oProxyCommand=x:path": "check the name",
		"\x1b[2Jmissing":        `\x1b[2Jmissing: `,
		".":                     ".: is a folder",
		"":                      "the name is empty",
		"https://example.org/a": "is a URL",
	} {
		_, err := set.Open(t.Context(), name)
		wantError(t, err, want)
	}
	if _, err := set.Open(t.Context(), "missing.log"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want it to wrap fs.ErrNotExist", err)
	}
	// Root can read any file, so the advice is tested apart.
	wantError(t, advise(&fs.PathError{Op: "open", Path: "x", Err: fs.ErrPermission}), "permission denied; ask its owner")
}

func TestLocalFileInfo(t *testing.T) {
	path := writeFile(t, "a.log", "1 2\n")
	t.Chdir(filepath.Dir(filepath.Dir(path)))
	file, err := newSet(t, Options{Dir: filepath.Base(filepath.Dir(path))}).Open(t.Context(), "a.log")
	must(t, err)
	got := file.Info()
	if want := (finding.Input{Name: "a.log", Origin: finding.LocalFile, Path: path, Size: 4, Modified: got.Modified}); got != want || got.Modified.IsZero() {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestFileThatChangesWhileRead(t *testing.T) {
	text := table(300_000)
	later := time.Now().Add(time.Hour) // the file system's clock may not have ticked
	for change, apply := range map[string]func(path string, size int64) error{
		"truncated": func(path string, size int64) error { return os.Truncate(path, size/2) },
		"grown":     func(path string, size int64) error { return os.Truncate(path, size+1) },
		"rewritten": func(path string, _ int64) error { return os.Chtimes(path, later, later) },
	} {
		for form, stored := range map[string]string{"plain": text, "gzip": gzipped(text)} {
			t.Run(change+" "+form, func(t *testing.T) {
				set, path := newSet(t, Options{Keep: true}), writeFile(t, "a.log", stored)
				file, reader := openText(t, set, path)
				must(t, apply(path, int64(len(stored))))

				_, readErr := io.ReadAll(reader)
				_, againErr := reader.Read(make([]byte, 1))
				_, atErr := file.ReadAt(make([]byte, 1), 0)
				_, textErr := file.Text(t.Context())
				_, describeErr := set.Describe(t.Context(), path)
				for i, err := range []error{readErr, againErr, atErr, textErr, describeErr} {
					if !errors.Is(err, ErrChanged) {
						t.Errorf("call %d: got %v, want ErrChanged", i, err)
					}
				}
			})
		}
	}
}

func TestRedirectedFileThatChanges(t *testing.T) {
	path := writeFile(t, "a.log", table(2*readAhead))
	stdin, err := os.Open(path)
	must(t, err)
	t.Cleanup(func() { must(t, stdin.Close()) })
	_, reader := openText(t, newSet(t, Options{Stdin: stdin}), "-")
	must(t, os.Truncate(path, 10))
	_, err = io.ReadAll(reader)
	wantError(t, err, "standard input: the file changed")
}

func TestRefreshSeesNewFilesAndKeepsStreams(t *testing.T) {
	set := newSet(t, Options{Stdin: strings.NewReader("piped\n"), Keep: true})
	edited, untouched := writeFile(t, "a", "old\n"), writeFile(t, "b", "same\n")
	wantText(t, set, "-", "piped\n")
	wantText(t, set, edited, "old\n")
	before, _ := openText(t, set, untouched)

	must(t, os.WriteFile(edited, []byte("newer\n"), 0o600))
	set.Refresh()
	wantText(t, set, "-", "piped\n")
	wantText(t, set, edited, "newer\n")
	if after, _ := openText(t, set, untouched); after != before {
		t.Error("an unchanged file was opened again")
	}
}

func TestOneStreamNamedTwice(t *testing.T) {
	for _, keep := range []bool{false, true} {
		for _, names := range [][]string{{"-", "-"}, {"-", "/dev/stdin"}, {"/dev/fd/0", "-"}, {"/dev/stdin", "/dev/stdin"}} {
			_, err := newSet(t, Options{Stdin: strings.NewReader("1\n"), Keep: keep}).OpenAll(t.Context(), names...)
			wantError(t, err, "can be read only once")
		}
	}
}

func TestOtherInputsMayBeNamedTwice(t *testing.T) {
	text := table(2 * readAhead)
	set := newSet(t, Options{})
	set.Provide("demo", func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil })
	for name, want := range map[string]string{writeFile(t, "a", text): text, "demo": text, os.DevNull: ""} {
		_, err := set.OpenAll(t.Context(), name, name)
		must(t, err)
		wantText(t, set, name, want)
		wantText(t, set, name, want)
	}
}

func TestStreamWithoutKeepIsReadOnce(t *testing.T) {
	text := table(3 * readAhead)
	set := newSet(t, Options{Stdin: iotest.DataErrReader(strings.NewReader(text))})
	wantText(t, set, "-", text)
	_, err := readText(t, set, "-")
	wantError(t, err, "only once")
	_, err = set.Describe(t.Context(), "-")
	wantError(t, err, "not hashed")
}

func TestDescribeFinishesAStream(t *testing.T) {
	text := table(2 * readAhead)
	set := newSet(t, Options{Stdin: strings.NewReader(text), Hash: true})
	_, reader := openText(t, set, "-")
	info, err := set.Describe(t.Context(), "-")
	must(t, err)
	if want := fmt.Sprintf("%x", sha256.Sum256([]byte(text))); info.SHA256 != want || info.Size != int64(len(text)) {
		t.Errorf("got %+v, want size %d and hash %s", info, len(text), want)
	}
	_, err = io.ReadAll(reader)
	wantError(t, err, "only once")
}

func TestFailingStreamIsNeverAShorterOne(t *testing.T) {
	text := table(20_000)
	for _, stored := range []string{"", "1\n", text, gzipped(text)[:5000], gzipped(text), zstded(text)} {
		for _, failure := range []error{errors.New("cable pulled"), io.ErrUnexpectedEOF, fmt.Errorf("wrapped %w", io.EOF)} {
			stdin := io.MultiReader(strings.NewReader(stored), iotest.ErrReader(failure))
			set := newSet(t, Options{Stdin: stdin, Keep: true})
			for range 2 {
				_, err := readText(t, set, "-")
				wantError(t, err, "standard input: ", failure.Error())
			}
		}
	}
}

func TestRerunAfterCancelLosesNothing(t *testing.T) {
	text := table(400_000)
	for form, stored := range map[string]string{"plain": text, "gzip": gzipped(text)} {
		t.Run(form, func(t *testing.T) {
			stdin, producer := io.Pipe()
			set := newSet(t, Options{Stdin: stdin, Keep: true})
			file, err := set.Open(t.Context(), "-")
			must(t, err)
			_, err = io.WriteString(producer, stored[:len(stored)/2])
			must(t, err)

			ctx, cancel := context.WithCancel(t.Context())
			reader, err := file.Text(ctx)
			must(t, err)
			time.AfterFunc(20*time.Millisecond, cancel) // most likely once the read below is blocked
			if _, err := io.ReadAll(reader); !errors.Is(err, context.Canceled) {
				t.Fatalf("got %v, want context.Canceled", err)
			}
			go func() {
				_, err := io.WriteString(producer, stored[len(stored)/2:])
				producer.CloseWithError(err)
			}()
			wantText(t, set, "-", text)
			checkAfterReading(t, set, "-", stored, text)
		})
	}
}

func TestBrowsingWhileReading(t *testing.T) {
	text := table(1 << 20)
	set := newSet(t, Options{Stdin: strings.NewReader(gzipped(text)), Keep: true})
	var readers sync.WaitGroup
	for range 3 {
		file, reader := openText(t, set, "-")
		readers.Go(func() {
			block, again := make([]byte, 30_000), make([]byte, 30_000)
			for offset := 0; offset < len(text); {
				n, _ := reader.Read(block)
				if _, err := file.ReadAt(again[:n], int64(offset)); err != nil || n == 0 || string(again[:n]) != text[offset:offset+n] {
					t.Errorf("at %d: wrong bytes, or error %v", offset, err)
					return
				}
				offset += n
			}
		})
	}
	readers.Wait()
}

func TestCloseEndsABlockedRead(t *testing.T) {
	stdin, producer := io.Pipe()
	t.Cleanup(func() { must(t, producer.Close()) })
	set := NewSet(Options{Stdin: stdin})
	file, err := set.Open(t.Context(), "-")
	must(t, err)
	time.AfterFunc(20*time.Millisecond, func() { _ = set.Close() })
	_, err = file.Text(t.Context())
	wantError(t, err, "closed")
	_, err = set.Open(t.Context(), "-")
	wantError(t, err, "closed")
}
