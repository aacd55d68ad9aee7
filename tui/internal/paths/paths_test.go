package paths

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestSplit(t *testing.T) {
	home, err := os.UserHomeDir()
	if err != nil {
		t.Skip("there is no home folder")
	}
	got, err := Split(` a  'b c' d\ é "it's" C:\x ~/y 'o'\''k'`)
	if want := []string{"a", "b c", "d é", "it's", `C:\x`, filepath.Join(home, "y"), "o'k"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
	if _, err := Split("a 'b"); err == nil {
		t.Error("an open quote was accepted")
	}
}

func TestCompleteLast(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"run é.log", "run è.log", "my dir/out.log", ".hidden"} {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		typed, want string
		choices     int
	}{
		{"r", "'run '", 2},
		{"'run 'é", "'run é.log' ", 0},
		{"x m", "x 'my dir/'", 0},
		{"x 'my dir/'", "x 'my dir/out.log' ", 0},
		{"x ", "x ", 3},
		{".", ".hidden ", 0},
		{"no/such", "no/such", 0},
	} {
		if got, choices := CompleteLast(c.typed); got != c.want || len(choices) != c.choices {
			t.Errorf("%q became %q with %q, want %q with %d choices", c.typed, got, choices, c.want, c.choices)
		}
	}
}
