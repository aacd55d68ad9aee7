package sessions

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/ulpscope/ulpscope/engine/input"
)

func stateFiles(t *testing.T) []string {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(os.Getenv("XDG_STATE_HOME"), "*", "*", "*"))
	must(t, err)
	return names
}

// withNote is an unnamed session with a finding and a note.
func withNote(t *testing.T) *Store {
	t.Helper()
	s := New()
	must(t, s.PutFinding(t.Context(), "one", passing("one"), nil))
	if s.Unsaved() || stateFiles(t) != nil {
		t.Fatal("a finding alone is worth no recovery file")
	}
	must(t, s.PutMark(t.Context(), Mark{ID: "m", Entry: "one", Note: "note"}))
	if !s.Unsaved() || s.RecoveryPath() == "" {
		t.Fatal("the note is not kept")
	}
	return s
}

func TestUnsavedNotesAreRecovered(t *testing.T) {
	sandbox(t)
	s := withNote(t)
	if found := Recoverable(t.Context()); found != nil {
		t.Errorf("a running workbench's notes are offered: %v", found)
	}
	if info, err := os.Stat(s.RecoveryPath()); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the recovery file is not private: %v, %v", info, err)
	}
	must(t, s.PutFinding(t.Context(), "one", passing("rerun"), nil), s.Close())

	found := Recoverable(t.Context())
	if len(found) != 1 || found[0].Marks != 1 {
		t.Fatalf("got %+v, want one file with one mark", found)
	}
	must(t, open(t, found[0].Path).Close()) // looking doesn't use it up
	s = open(t, found[0].Path)
	wantContent(t, s, "rerun | note")
	if s.Path() != "" || !s.Unsaved() {
		t.Error("recovered notes count as saved")
	}
	wantError(t, s.Save(t.Context()), "no file yet")
	wantError(t, s.SaveAs(t.Context(), found[0].Path), "recovery file")
	must(t, s.SaveAs(t.Context(), "s.ulp"))
	wantContent(t, open(t, "s.ulp"), "rerun | note")
	if left := stateFiles(t); left != nil {
		t.Errorf("saving left %v", left)
	}
}

func TestRecoveryFileEnds(t *testing.T) {
	for name, end := range map[string]func(*Store) error{
		"save":    func(s *Store) error { return s.SaveAs(t.Context(), "s.ulp") },
		"discard": (*Store).Discard,
		"unmark":  func(s *Store) error { return s.RemoveMark(t.Context(), "m") },
	} {
		sandbox(t)
		s := withNote(t)
		must(t, end(s), s.Close())
		if left := stateFiles(t); left != nil || s.Unsaved() || s.RecoveryPath() != "" {
			t.Errorf("%s left %v", name, left)
		}
	}
}

func TestFailedSaveKeepsTheNotes(t *testing.T) {
	sandbox(t)
	s := withNote(t)
	wantError(t, s.SaveAs(t.Context(), "no/such.ulp"), "create its folder")
	// Discarding a second look at the file must not take it from its owner.
	second := open(t, s.RecoveryPath())
	wantContent(t, second, "one | note")
	must(t, second.Discard(), s.Close())
	if len(Recoverable(t.Context())) != 1 {
		t.Error("the note is gone")
	}
}

func TestNoteIsKeptWithoutAStateFolder(t *testing.T) {
	sandbox(t)
	writeFile(t, "file", "")
	here, _ := filepath.Abs("file")
	t.Setenv("XDG_STATE_HOME", here)
	s := New()
	wantError(t, s.PutMark(t.Context(), Mark{Note: "note"}), "save the session elsewhere")
	must(t, s.SaveAs(t.Context(), "s.ulp"))
	wantContent(t, open(t, "s.ulp"), "| note")
}

func TestRecoveredFindingChecksSizeAndTime(t *testing.T) {
	sandbox(t)
	writeFile(t, "a", "1\n")
	writeFile(t, "b", "2\n")
	f, set := readThrough(t, input.Options{Keep: true}, "a", "b")
	s := New()
	must(t, s.PutFinding(t.Context(), "one", f, set), s.PutMark(t.Context(), Mark{Entry: "one"}), s.Close())
	must(t, os.Chtimes("b", f.Inputs[1].Modified, f.Inputs[1].Modified.Add(5e9)))
	wantStates(t, open(t, Recoverable(t.Context())[0].Path), Unchanged, Changed)
}
