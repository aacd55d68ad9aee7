package code

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFind(t *testing.T) {
	home, away := t.TempDir(), t.TempDir()
	deep, shallow := write(t, filepath.Join(home, "src", "m.jl"), ""), write(t, filepath.Join(home, "m.jl"), "")
	outside, secret := write(t, filepath.Join(away, "out.go"), ""), write(t, filepath.Join(home, "secret"), "")
	if err := errors.Join(os.Symlink(outside, filepath.Join(home, "link.go")), os.Symlink(secret, filepath.Join(home, "secret.go"))); err != nil {
		t.Skip("no links here:", err)
	}
	for _, c := range []struct{ name, free, confined string }{
		{"/elsewhere/project/src/m.jl", deep, deep},
		{`C:\project\src\m.jl`, deep, deep},
		{"m.jl", shallow, shallow},
		{outside, outside, ""},
		{"../" + filepath.Base(away) + "/out.go", outside, ""},
		{"link.go", filepath.Join(home, "link.go"), ""},
		{secret, "", ""},
		{"secret.go", "", ""},
		{"missing.go", "", ""},
		{"", "", ""},
	} {
		for confined, want := range map[bool]string{false: c.free, true: c.confined} {
			if got, err := (Finder{Folders: []string{home}, Confined: confined}).Find(c.name); got != want || (err == nil) != (want != "") {
				t.Errorf("%q, confined %t: got %q, %v; want %q", c.name, confined, got, err, want)
			}
		}
	}
}

func TestReadDropsTheMarkAndLineEnds(t *testing.T) {
	lines, _, err := Read(write(t, filepath.Join(t.TempDir(), "a.go"), "\ufeffone\r\n\ntwo"))
	if err != nil || !slices.Equal(lines, []string{"one", "", "two"}) {
		t.Errorf("got %q, %v", lines, err)
	}
}

func TestEditorGetsThePathAsOneWord(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs sh")
	}
	const path = "/a b/$(x)'.go"
	t.Setenv("VISUAL", "")
	for editor, want := range map[string]string{
		`printf '%s|'`:              "+7|" + path + "|",
		`printf '%s|' /bin/code -w`: "/bin/code|-w|--goto|" + path + ":7|",
		`printf '%s|' hx`:           "hx|" + path + ":7|",
	} {
		t.Setenv("EDITOR", editor)
		if got, err := Editor(t.Context(), path, 7).Output(); err != nil || string(got) != want {
			t.Errorf("%s: got %q, %v; want %q", editor, got, err, want)
		}
	}
}
