package sessions

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
)

func TestAFolderIsFoundOrMissing(t *testing.T) {
	path := t.TempDir()
	f := &finding.Finding{Request: finding.Request{Inputs: []string{"a", "b"}}, Inputs: []finding.Input{
		{Name: "a", Origin: finding.Folder, Path: path}, {Name: "b", Origin: finding.Folder, Path: filepath.Join(path, "b")},
	}}
	checks, err := New().CheckInputs(t.Context(), Entry{Finding: f})
	if err != nil || checks[0].State != Found || checks[1].State != Missing || checks.Intact() {
		t.Fatal(checks, err)
	}
	if err := os.Mkdir(f.Inputs[1].Path, 0o777); err != nil {
		t.Fatal(err)
	}
	if checks, err = New().CheckInputs(t.Context(), Entry{Finding: f}); err != nil || !checks.Intact() {
		t.Error(checks, err)
	}
}
