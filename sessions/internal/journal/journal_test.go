package journal

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ulpscope/ulpscope/sessions/internal/filelock"
)

// collector is a Sink that keeps what it is told.
type collector struct {
	records []string
	damaged []int64
	resets  int
}

func (c *collector) Record(r Record, _ Location) {
	c.records = append(c.records, r.Type+" "+string(r.Payload))
}
func (c *collector) Damaged(line int64) { c.damaged = append(c.damaged, line) }
func (c *collector) Reset()             { *c = collector{resets: c.resets + 1} }

func note(text string) Record { return Record{Type: "note", Payload: []byte(text)} }

// sample is a journal of three records, and the offset at which each one's text ends.
func sample() (data []byte, records []string, ends []int) {
	data = []byte(Header)
	for _, text := range []string{`{"n":1}`, "two words", ""} {
		data = note(text).AppendTo(data)
		records, ends = append(records, "note "+text), append(ends, len(data)-1)
	}
	return data, records, ends
}

func scanAll(t *testing.T, data []byte) (found collector, torn bool, err error) {
	var s Scanner
	err = s.Scan(t.Context(), bytes.NewReader(data), &found)
	_, torn = s.Torn()
	return found, torn, err
}

func writeTemp(t *testing.T, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "s.ulp")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestStoredForm(t *testing.T) {
	// The sum is Python's zlib.crc32(b"note hello").
	if got, want := string(note("hello").AppendTo(nil)), "\na974ba45 note hello\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTruncationAtEveryByteThenAppend(t *testing.T) {
	data, records, ends := sample()
	for size := range len(data) + 1 {
		whole, _ := slices.BinarySearch(ends, size+1)
		wantTorn := size < len(Header) || data[size-1] != '\n' && !slices.Contains(ends, size)
		found, torn, err := scanAll(t, data[:size])
		if err != nil || !slices.Equal(found.records, records[:whole]) || torn != wantTorn || found.damaged != nil {
			t.Fatalf("cut at %d: %+v, torn %v, %v; want %d records, torn %v", size, found, torn, err, whole, wantTorn)
		}

		// One who read the torn file and one who comes later must agree.
		early, later := File{Path: writeTemp(t, data[:size])}, collector{}
		found = collector{}
		writer := File{Path: early.Path}
		if err := errors.Join(early.Read(t.Context(), &found), writer.Append(t.Context(), &later, note("new")), early.Read(t.Context(), &found)); err != nil {
			t.Fatalf("cut at %d: %v", size, err)
		}
		want := append(slices.Clone(records[:whole]), "note new")
		for _, got := range []collector{found, later} {
			if !slices.Equal(got.records, want) || (len(got.damaged) == 1) != (wantTorn && size > len(Header)) {
				t.Fatalf("cut at %d, then appended to: %+v, want %q", size, got, want)
			}
		}
	}
}

func TestDamageAtEveryByteLosesOneRecord(t *testing.T) {
	data, records, _ := sample()
	for at := len(Header); at < len(data); at++ {
		for _, b := range []byte{data[at] ^ 1, data[at] ^ 0x20, 0, '\n'} {
			if b == data[at] {
				continue
			}
			damaged := slices.Clone(data)
			damaged[at] = b
			found, torn, err := scanAll(t, damaged)
			invented := slices.ContainsFunc(found.records, func(r string) bool { return !slices.Contains(records, r) })
			if err != nil || invented || len(found.records) != len(records)-1 || !torn && found.damaged == nil {
				t.Fatalf("byte %d made %q: %+v, torn %v, %v", at, b, found, torn, err)
			}
		}
	}
}

func TestWindowsLineEnds(t *testing.T) {
	data, records, _ := sample()
	found, torn, err := scanAll(t, bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n")))
	if err != nil || torn || found.damaged != nil || !slices.Equal(found.records, records) {
		t.Errorf("%+v, torn %v, %v", found, torn, err)
	}
}

func TestOtherFilesAreNeverAppendedTo(t *testing.T) {
	for content, want := range map[string]string{
		"1.0 2.0\n":                  "not a ulpscope session",
		"\n":                         "not a ulpscope session",
		"ulpscope session notes\n":   "not a ulpscope session",
		"ulpscope session 0\n":       "not a ulpscope session",
		"ulpscope session 2\n":       "format version 2",
		"ulpscope session 10 zstd\n": "format version 10",
		"ulpscope session 3":         "format version 3",
	} {
		j := File{Path: writeTemp(t, []byte(content))}
		for _, err := range []error{j.Read(t.Context(), &collector{}), j.Append(t.Context(), &collector{}, note("x"))} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q: got %v, want %q", content, err, want)
			}
		}
		if after, _ := os.ReadFile(j.Path); string(after) != content {
			t.Errorf("%q became %q", content, after)
		}
	}
}

func TestReplacedFileIsReadAfresh(t *testing.T) {
	data, _, _ := sample()
	for _, text := range []string{"short", strings.Repeat("long", 100)} {
		j, found := File{Path: writeTemp(t, data)}, collector{}
		err := errors.Join(j.Read(t.Context(), &found), os.WriteFile(j.Path, note(text).AppendTo([]byte(Header)), 0o600), j.Read(t.Context(), &found))
		if err != nil || found.resets != 1 || !slices.Equal(found.records, []string{"note " + text}) {
			t.Errorf("%+v, %v", found, err)
		}
	}
}

func holdLock(t *testing.T, path string) (f *os.File, unlock func()) {
	t.Helper()
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	if err == nil {
		t.Cleanup(func() { _ = f.Close() })
		unlock, err = filelock.Lock(t.Context(), f, filelock.Exclusive, 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	return f, unlock
}

func TestAppendGivesUpOnTheLock(t *testing.T) {
	data, records, _ := sample()
	j, found := File{Path: writeTemp(t, data), Patience: 10 * time.Millisecond}, collector{}
	holdLock(t, j.Path)
	if err := j.Append(t.Context(), &found, note("x")); !errors.Is(err, filelock.ErrBusy) {
		t.Errorf("got %v, want the lock busy", err)
	}
	if err := j.Read(t.Context(), &found); err != nil || !slices.Equal(found.records, records) {
		t.Errorf("reading needs no lock, but got %+v, %v", found, err)
	}
}

// finisher completes a write once the reader has got as far as it can.
type finisher struct {
	collector
	finish func()
}

func (f *finisher) Record(r Record, at Location) {
	if f.collector.Record(r, at); len(f.records) == 1 {
		f.finish()
	}
}

func TestWriteInProgressIsNotDamage(t *testing.T) {
	data, records, ends := sample()
	withHole := slices.Clone(data)
	clear(withHole[ends[1]-4 : ends[1]])
	j := File{Path: writeTemp(t, withHole)}
	writer, unlock := holdLock(t, j.Path)
	found := finisher{finish: func() {
		if _, err := writer.WriteAt(data, 0); err != nil {
			t.Error(err)
		}
		unlock()
	}}
	if err := j.Read(t.Context(), &found); err != nil || found.damaged != nil || !slices.Equal(found.records, records) {
		t.Errorf("%+v, %v", found.collector, err)
	}
}

// padded is a file whose middle is a long run of zeros, as a crash can leave.
type padded struct {
	head, tail []byte
	zeros      int64
}

func (p padded) ReadAt(b []byte, offset int64) (int, error) {
	clear(b)
	tailAt := int64(len(p.head)) + p.zeros
	copy(b, p.head[min(offset, int64(len(p.head))):])
	if skip := tailAt - offset; skip < int64(len(b)) {
		copy(b[max(skip, 0):], p.tail[min(max(-skip, 0), int64(len(p.tail))):])
	}
	if left := tailAt + int64(len(p.tail)) - offset; left < int64(len(b)) {
		return int(max(left, 0)), io.EOF
	}
	return len(b), nil
}

func TestOverlongLineIsOnlyDamage(t *testing.T) {
	var found collector
	err := new(Scanner).Scan(t.Context(), padded{[]byte(Header), note("after").AppendTo(nil), MaxRecord + 1}, &found)
	if err != nil || !slices.Equal(found.damaged, []int64{2}) || !slices.Equal(found.records, []string{"note after"}) {
		t.Errorf("%+v, %v", found, err)
	}
	for _, payload := range [][]byte{make([]byte, MaxRecord), []byte("a\nb")} {
		if (Record{Type: "note", Payload: payload}).Check() == nil {
			t.Errorf("a payload of %d bytes that can't be read back was let through", len(payload))
		}
	}
}

// FuzzScan checks that whatever a file holds, reading it in two steps equals
// reading it at once, and a record appended to it is found.
func FuzzScan(f *testing.F) {
	data, _, _ := sample()
	f.Add(data[len(Header):], uint(20))
	f.Add([]byte("\r\n00000000  \n\x00"), uint(1))
	f.Fuzz(func(t *testing.T, body []byte, cut uint) {
		before, _, _ := scanAll(t, append([]byte(Header), body...))
		whole := note("new").AppendTo(append([]byte(Header), body...))
		once, torn, err := scanAll(t, whole)
		if err != nil || torn || !slices.Equal(once.records, append(before.records, "note new")) {
			t.Fatalf("%+v, torn %v, %v; before the append: %+v", once, torn, err, before)
		}
		// Writers only ever continue a file with a line feed, or finish a record.
		at := int(cut % uint(len(whole)))
		at += bytes.IndexByte(whole[at:], '\n')
		var s Scanner
		var twice collector
		err = errors.Join(s.Scan(t.Context(), bytes.NewReader(whole[:at]), &twice), s.Scan(t.Context(), bytes.NewReader(whole), &twice))
		if err != nil || fmt.Sprint(twice) != fmt.Sprint(once) {
			t.Fatalf("in two steps %+v, %v; at once %+v", twice, err, once)
		}
	})
}
