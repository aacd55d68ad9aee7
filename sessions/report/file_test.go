package report

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func TestWriteFileWritesWhatIsReportRecognises(t *testing.T) {
	dir := t.TempDir()
	bare := sessionOf(&finding.Finding{Verdict: finding.Trouble})
	for name, format := range map[string]Format{"r.txt": Text, "r.md": Markdown, "r.HTML": HTML, "r.json": JSON, "r.xml": JUnit} {
		for _, session := range []*sessions.Session{sampleSession(), sessionOf(samplePass()), bare, {}} {
			path := filepath.Join(dir, name)
			must(t, WriteFile(path, session, Options{Color: true, Descriptive: true}))
			if got := read(t, path); got != rendered(t, format, session, Options{Full: true}) || !IsReport(path) {
				t.Errorf("%s is not recognised, or not the full, plain report:\n%s", name, got)
			}
		}
	}
	if left, err := os.ReadDir(dir); err != nil || len(left) != 5 {
		t.Errorf("the folder holds %v (%v)", left, err)
	}
}

func TestIsReportRefusesOtherFiles(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "other")
	for _, content := range []string{"", "ulpscope\n", "PASS  1.0\n", "{\n  \"schema\": 1,\n  \"x\": 2\n}\n", "<!DOCTYPE html>\n", `<testsuites name="other">`} {
		must(t, os.WriteFile(path, []byte(content), 0o666))
		if IsReport(path) {
			t.Errorf("%q is taken for a report", content)
		}
	}
	if IsReport(dir) || IsReport(filepath.Join(dir, "missing")) {
		t.Error("a folder or a missing file is taken for a report")
	}
}

func TestWriteFileRefusesAndChangesNothing(t *testing.T) {
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	must(t, os.WriteFile(in("a.txt"), []byte("1.0\n"), 0o666))
	must(t, os.Link(in("a.txt"), in("linked.md")))
	must(t, os.Mkdir(in("folder.html"), 0o777))
	store := sessions.New()
	must(t, store.PutFinding(t.Context(), "id", samplePass(), nil))
	must(t, store.SaveAs(t.Context(), in("run.ulp")))
	must(t, os.Rename(in("run.ulp"), in("run.json")))
	saved := read(t, in("run.json"))

	child := &finding.Finding{Request: finding.Request{Dir: dir, Inputs: []string{"a.txt"}}}
	session := sessionOf(&finding.Finding{Children: []*finding.Finding{child}})
	for name, want := range map[string]string{
		"a.txt":       "one of the inputs",
		"linked.md":   "one of the inputs",
		"run.json":    "a session file",
		"none/r.html": "folder doesn't exist",
		"folder.html": "can't write the report",
		"r.pdf":       ".html, .md, .json, .xml (JUnit) or .txt",
	} {
		err := WriteFile(in(name), session, Options{})
		if err == nil {
			t.Fatalf("%s was written", name)
		}
		mustContain(t, err.Error(), filepath.Base(name), want)
	}
	if read(t, in("a.txt")) != "1.0\n" || read(t, in("run.json")) != saved {
		t.Error("a protected file changed")
	}
}

func TestWriteFileKeepsLinksAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links and Unix permissions")
	}
	dir := t.TempDir()
	link, target := filepath.Join(dir, "latest.txt"), filepath.Join(dir, "run1.txt")
	must(t, os.Symlink("run1.txt", link))
	must(t, WriteFile(link, sessionOf(samplePass()), Options{}))
	must(t, os.Chmod(target, 0o640))
	must(t, WriteFile(link, sessionOf(sampleFailure()), Options{}))
	mustContain(t, read(t, target), "✗ FAIL")
	if info, err := os.Stat(target); err != nil || info.Mode().Perm() != 0o640 {
		t.Errorf("the permissions were not kept: %v, %v", info, err)
	}
}
