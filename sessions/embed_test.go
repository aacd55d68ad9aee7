package sessions

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/sessions/internal/journal"
)

func sum(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

func readEmbedded(in embeddedInput, path string) (string, error) {
	r, err := in.open(path)
	if err != nil {
		return "", err
	}
	defer closeRead(r)
	content, err := io.ReadAll(r)
	return string(content), err
}

// numbers is text of the given size in which no two chunks are alike.
func numbers(size int) string {
	random := rand.New(rand.NewPCG(1, 2))
	var text []byte
	for len(text) < size {
		text = append(text, strings.Repeat(fmt.Sprintln(random.Float64()), 200)...)
	}
	return string(text[:size])
}

func TestEmbeddedInputsTravel(t *testing.T) {
	sandbox(t)
	large := numbers(chunksPerWrite*chunkSize + 1)
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, err := io.WriteString(zipper, "zipped 1\n")
	must(t, err, zipper.Close())
	writeFile(t, "large", large)
	writeFile(t, "twin", large)
	writeFile(t, "empty", "")
	writeFile(t, "a.gz", zipped.String())
	s, set := saveInputs(t, "s.ulp", input.Options{Stdin: strings.NewReader("piped 1\n"), Keep: true}, "large", "twin", "empty", "a.gz", "-")
	must(t, s.Embed(t.Context(), "read", set), s.Embed(t.Context(), "read", set))
	if stored := readFile(t, "s.ulp"); strings.Count(stored, " embed {") != 4 || len(stored) > len(large)/10 {
		t.Errorf("%d inputs in %d bytes; want 4, compressed", strings.Count(stored, " embed {"), len(stored))
	}
	wantStates(t, s, Unchanged, Unchanged, Unchanged, Unchanged, Embedded)

	writeFile(t, "twin", "edited")
	must(t, os.Remove("large"), os.Remove("empty"), os.Remove("a.gz"), open(t, "s.ulp").SaveAs(t.Context(), "copy.ulp"), os.Remove("s.ulp"))
	s = open(t, "copy.ulp")
	if checks := wantStates(t, s, Embedded, Embedded, Embedded, Embedded, Embedded); !strings.Contains(checks[1].String(), "changed on disk") {
		t.Errorf("the change is not flagged: %s", checks[1])
	}
	wantTexts(t, s, large, large, "", "zipped 1\n", "piped 1\n")
}

// embedThreeChunks returns a session's lines, and the index of the one with the first chunk.
func embedThreeChunks(t *testing.T) (lines []string, first int) {
	sandbox(t)
	writeFile(t, "a", numbers(3*chunkSize))
	s, set := saveInputs(t, "s.ulp", input.Options{}, "a")
	must(t, s.Embed(t.Context(), "read", set), os.Remove("a"))
	lines = strings.Split(readFile(t, "s.ulp"), "\n")
	return lines, slices.IndexFunc(lines, func(l string) bool { return strings.Contains(l, " chunk ") })
}

func TestIncompleteEmbeddedInputIsNeverRead(t *testing.T) {
	lines, first := embedThreeChunks(t)
	for _, lost := range []int{first, first + 2, first + 4, first + 6} {
		writeFile(t, "s.ulp", strings.Join(slices.Delete(slices.Clone(lines), lost, lost+1), "\n"))
		wantStates(t, open(t, "s.ulp"), Missing)
	}
}

func TestEmbeddedInputIsVerified(t *testing.T) {
	lines, first := embedThreeChunks(t)
	s := open(t, "s.ulp")
	writeFile(t, "s.ulp", strings.Join(lines[:first+1], "\n"))
	_, err := reopenedTexts(t, s)
	wantError(t, err, "damaged")

	// Every record is sound here, but the second chunk has the wrong data.
	fields := strings.Fields(lines[first])
	for _, data := range []string{fields[4], fields[4][:40], "", "!"} {
		lines[first+2] = strings.Trim(line("chunk", fields[2]+" 1 "+data), "\n")
		writeFile(t, "s.ulp", strings.Join(lines, "\n"))
		_, err = reopenedTexts(t, open(t, "s.ulp"))
		wantError(t, err, "damaged")
	}
}

func TestBrokenSourceIsNotEmbedded(t *testing.T) {
	write := func(records ...journal.Record) error {
		t.Errorf("wrote %d records", len(records))
		return nil
	}
	cut := io.MultiReader(strings.NewReader("1"), iotest.ErrReader(io.ErrUnexpectedEOF))
	wantError(t, writeEmbedded(t.Context(), cut, sum("1"), write), "unexpected EOF")
	wantError(t, writeEmbedded(t.Context(), strings.NewReader("2"), sum("1"), write), "changed")
	wantError(t, New().Embed(t.Context(), "read", nil), "no file yet")
}

func TestEmbeddedRemoteInputNeedsNoHost(t *testing.T) {
	sandbox(t)
	t.Setenv("PATH", "") // so there is no ssh to run, whatever happens
	f, set := passing("read"), input.NewSet(input.Options{Keep: true})
	defer closeRead(set)
	const name = "cluster:out.log"
	set.Provide(name, func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("1\n")), nil })
	f.Request.Inputs, f.Inputs = []string{name}, []finding.Input{{Name: name, Origin: finding.Remote, Size: 2, SHA256: sum("1\n")}}
	s := New()
	must(t, s.PutFinding(t.Context(), "read", f, nil), s.SaveAs(t.Context(), "s.ulp"), s.Embed(t.Context(), "read", set))
	wantStates(t, open(t, "s.ulp"), Embedded)
	wantTexts(t, open(t, "s.ulp"), "1\n")
}
