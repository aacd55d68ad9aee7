package sessions

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/input"
)

func TestCopiedFolderReadsItsOwnFiles(t *testing.T) {
	sandbox(t)
	writeFile(t, "k1/a", "1\n")
	writeFile(t, "k1/b", "1\n")
	writeFile(t, "shared/c", "3\n")
	saveInputs(t, "k1/s.ulp", input.Options{}, "k1/a", "k1/b", "shared/c")
	must(t, os.CopyFS("k2", os.DirFS("k1")))
	writeFile(t, "k2/b", "2\n")
	s := open(t, "k2/s.ulp")
	wantStates(t, s, Unchanged, Changed, Unchanged)
	wantTexts(t, s, "1\n", "2\n", "3\n")

	// Saving elsewhere takes the session away from its inputs, and not back to the originals.
	writeFile(t, "out/deep/b", "9\n")
	must(t, s.SaveAs(t.Context(), "out/deep/s.ulp"))
	wantTexts(t, open(t, "out/deep/s.ulp"), "1\n", "2\n", "3\n")

	must(t, os.Remove("k2/b"))
	checks := wantStates(t, open(t, "k2/s.ulp"), Unchanged, Unchanged, Unchanged)
	if b := checks[1]; !b.Elsewhere() || !strings.HasSuffix(b.String(), filepath.Join("k1", "b")) {
		t.Errorf("reading the original's file is not told: %s", b)
	}
}

func TestUnmovedSessionIgnoresStrangersBesideIt(t *testing.T) {
	sandbox(t)
	writeFile(t, "a", "1\n")
	writeFile(t, "out/a", "2\n")
	saveInputs(t, "out/s.ulp", input.Options{}, "a")
	wantTexts(t, open(t, "out/s.ulp"), "1\n")
}

func TestTwoRevisionsOfOneNoteBothStay(t *testing.T) {
	sandbox(t)
	first := saveFindings(t, "s.ulp", "f")
	must(t, first.PutMark(t.Context(), Mark{ID: "m", Entry: "f", Note: "old"}))
	second := open(t, "s.ulp")
	must(t, first.ReviseMark(t.Context(), "m", Mark{Entry: "f", Note: "mine"}), second.ReviseMark(t.Context(), "m", Mark{Entry: "f", Note: "yours"}))
	wantContent(t, open(t, "s.ulp"), "f | mine yours")
}

func TestCompressedSessionIsReadAndNeverWritten(t *testing.T) {
	sandbox(t)
	writeFile(t, "a", "1\n")
	s, set := saveInputs(t, "s.ulp", input.Options{}, "a")
	must(t, s.Embed(t.Context(), "read", set), os.Remove("a"))
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(readFile(t, "s.ulp") + " \t\n"))
	must(t, err, w.Close())
	writeFile(t, "s.ulp.gz", packed.String())
	writeFile(t, "cut.ulp.gz", packed.String()[:packed.Len()-9])

	read, err := Read(t.Context(), set, "s.ulp.gz")
	must(t, err)
	wantWarnings(t, read) // a line of white space is no damage
	wantTexts(t, read, "1\n")
	must(t, read.PutMark(t.Context(), Mark{Entry: "read", Note: "new"}))
	if !read.Unsaved() || readFile(t, "s.ulp.gz") != packed.String() {
		t.Error("a note on a compressed session must be unsaved, and leave the file alone")
	}
	must(t, read.Close())
	_, err = Read(t.Context(), set, "cut.ulp.gz")
	wantError(t, err, "cut.ulp.gz")
}
