package sessions

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// TestVersion1 reads a file that the first release wrote. Files like it are in
// users' hands, so if this fails, change the reader and never the file.
func TestVersion1(t *testing.T) {
	content := readFile(t, filepath.Join("testdata", "version1.ulp"))
	if sum(content) != "29a39613125b05e47590fa888bd5dde05df500ff706ff0e2d608e1eb987153cc" {
		t.Fatal("testdata/version1.ulp was changed")
	}
	sandbox(t)
	writeFile(t, "v1.ulp", content)
	s := open(t, "v1.ulp")
	session := s.Snapshot()
	if wantWarnings(t, s); len(session.Entries) != 2 || len(session.Marks) != 2 {
		t.Fatalf("got %d findings and %d marks, want 2 and 2", len(session.Entries), len(session.Marks))
	}
	entry, mark := session.Entries[0], session.Marks[0]
	f := entry.Finding
	figures, err := finding.FiguresOf[struct{ Compared, Failing int }](f)
	must(t, err)
	for name, c := range map[string]struct{ got, want any }{
		"verdict":        {f.Verdict, finding.Fail},
		"second verdict": {session.Entries[1].Finding.Verdict, finding.Pass},
		"compared":       {figures.Compared, 37},
		"failing":        {figures.Failing, 6},
		"command":        {f.Request.CommandLine(), "ulpscope diff --rel 5e-16 forward.log backward.log.gz"},
		"options":        {string(f.Request.Options), `{"rel":"5e-16"}`},
		"input path":     {f.Inputs[0].Path, "/example/harmonic/forward.log"},
		"input size":     {f.Inputs[0].Size, int64(637)},
		"host":           {entry.Host, Host{"example", "linux", "amd64", "Example CPU", "(devel)"}},
		"created":        {entry.Created.IsZero(), false},
		"table":          {f.Evidence.Tables[0].Rows[0][3], "7.1290101155912335"},
		"chart":          {len(f.Evidence.Charts[1].Series[1].Y), 6},
		"excerpt":        {f.Evidence.Excerpts[0].Rows[0].Lines[0].Text, "harmonic sums, 12 blocks"},
		"note":           {mark.Note, "order matters here"},
		"mark's entry":   {mark.Entry, entry.ID},
		"mark's place":   {mark.Place, finding.Place{Line: 6, Column: 17, Label: "sum"}},
		"mark's quote":   {len(mark.Evidence.Rows) > 0, true},
		"open tab":       {session.Cursor.Entry, session.Entries[1].ID},
		"panes":          {len(session.Cursor.Panes), 2},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}

	wantStates(t, s, Embedded, Embedded)
	texts, err := reopenedTexts(t, s)
	if must(t, err); sum(texts[0]) != f.Inputs[0].SHA256 || !strings.Contains(texts[1], "\nwarning: <restart> | résumé\n") {
		t.Errorf("the embedded inputs are %q", texts)
	}

	must(t, s.PutMark(t.Context(), Mark{Entry: entry.ID}))
	if !strings.HasPrefix(readFile(t, "v1.ulp"), content) || len(open(t, "v1.ulp").Snapshot().Marks) != 3 {
		t.Error("adding to the file doesn't just append")
	}
}
