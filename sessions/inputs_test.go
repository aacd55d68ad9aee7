package sessions

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
)

// saveInputs saves a finding about the named inputs, with the ID "read".
func saveInputs(t *testing.T, path string, options input.Options, names ...string) (*Store, *input.Set) {
	t.Helper()
	f, set := readThrough(t, options, names...)
	s := New()
	must(t, s.PutFinding(t.Context(), "read", f, set), s.SaveAs(t.Context(), path))
	return s, set
}

func TestInputStates(t *testing.T) {
	sandbox(t)
	for _, name := range []string{"same", "touched", "edited", "grown", "removed"} {
		writeFile(t, name, name+" 1\n")
	}
	s, _ := saveInputs(t, "s.ulp", input.Options{Stdin: strings.NewReader("1\n"), Hash: true}, "same", "touched", "edited", "grown", "removed", "-")
	inputs := s.Snapshot().Entries[0].Finding.Inputs
	if inputs[0].SHA256 != sum("same 1\n") || inputs[5].SHA256 != sum("1\n") {
		t.Errorf("saved with the wrong hashes: %+v", inputs)
	}
	writeFile(t, "edited", "edited 2\n")
	writeFile(t, "grown", "grown 1\n2\n")
	must(t, os.Chtimes("edited", inputs[2].Modified, inputs[2].Modified), os.Chtimes("touched", inputs[1].Modified, inputs[1].Modified.Add(5e9)), os.Remove("removed"))

	checks := wantStates(t, open(t, "s.ulp"), Unchanged, Unchanged, Changed, Changed, Missing, Unchecked)
	for i, check := range checks {
		if intact := checks[i : i+1].Intact(); intact != (i < 2) {
			t.Errorf("%s, but Intact is %v", check, intact)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.CheckInputs(ctx, s.Snapshot().Entries[0]); err == nil {
		t.Error("a cancelled check gave an answer")
	}
}

func TestInputChangedBeforeSavingIsFlagged(t *testing.T) {
	sandbox(t)
	writeFile(t, "a", "1\n")
	f, set := readThrough(t, input.Options{}, "a")
	writeFile(t, "a", "22\n")
	_, err := Describe(t.Context(), f, set)
	wantError(t, err, "changed")
	s := New()
	must(t, s.PutFinding(t.Context(), "read", f, set), s.SaveAs(t.Context(), "s.ulp"))
	wantStates(t, s, Changed)
	wantError(t, s.Embed(t.Context(), "read", set), "changed")
}

func TestMovedFolder(t *testing.T) {
	for _, session := range []string{"s.ulp", "gnu/s.ulp"} {
		sandbox(t)
		writeFile(t, "old/gnu/out.log", "1\n")
		writeFile(t, "old/intel/out.log", "2\n")
		a, _ := filepath.Abs("old/gnu/out.log")
		saveInputs(t, "old/"+session, input.Options{}, a, "old/intel/out.log")
		must(t, os.Rename("old", "new"))
		s := open(t, "new/"+session)
		if checks := wantStates(t, s, Unchanged, Unchanged); !strings.Contains(checks[0].String(), "now at") {
			t.Errorf("the move is not told: %s", checks[0])
		}
		wantTexts(t, s, "1\n", "2\n")
	}
}

func TestSessionFromAnotherSystemFindsInputsBesideIt(t *testing.T) {
	sandbox(t)
	writeFile(t, "a.log", "1\n")
	writeFile(t, "b.log", "9\n")
	f := passing("read")
	f.Request = finding.Request{Dir: `C:\runs`, Inputs: []string{"a.log", "b.log"}}
	for _, name := range f.Request.Inputs {
		f.Inputs = append(f.Inputs, finding.Input{Name: name, Origin: finding.LocalFile, Path: `C:\runs\` + name, Size: 2, SHA256: sum("1\n")})
	}
	s := New()
	must(t, s.PutFinding(t.Context(), "read", f, nil), s.SaveAs(t.Context(), "s.ulp"))
	wantStates(t, s, Unchanged, Changed)
	wantTexts(t, s, "1\n", "9\n")
}

func TestStoredNamesLeadOnlyToWhatWasChecked(t *testing.T) {
	sandbox(t)
	t.Setenv("PATH", "") // so there is no ssh to run, whatever happens
	writeFile(t, "checked", "1\n")
	writeFile(t, "other", "2\n")
	path, _ := filepath.Abs("checked")
	f := passing("read")
	f.Request.Inputs = []string{"cluster:out.log", "-", "other"}
	for _, name := range f.Request.Inputs {
		f.Inputs = append(f.Inputs, finding.Input{Name: name, Origin: finding.LocalFile, Path: path, Size: 2, SHA256: sum("1\n")})
	}
	s := New()
	must(t, s.PutFinding(t.Context(), "read", f, nil))
	wantTexts(t, s, "1\n", "1\n", "1\n")

	f.Inputs[0].Origin, f.Inputs = finding.Remote, f.Inputs[:1]
	must(t, s.PutFinding(t.Context(), "read", f, nil))
	if checks := wantStates(t, s, Unchecked, Unchecked, Unchecked); !strings.Contains(checks[0].String(), "not contacted") {
		t.Errorf("got %q", checks[0])
	}

	f.Request.Inputs = []string{"-"}
	must(t, s.PutFinding(t.Context(), "read", f, nil))
	_, err := reopenedTexts(t, s)
	wantError(t, err, "not kept")
}
