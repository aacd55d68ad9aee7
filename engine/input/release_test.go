package input

import (
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestReleaseClosesOnlyWhatIsNotNeededAgain(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.txt")
	if err := os.WriteFile(path, []byte("1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for options, closes := range map[Options]bool{{}: true, {Keep: true}: false, {Hash: true}: false} {
		set := NewSet(options)
		file, err := set.Open(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		set.Release(file)
		text, err := file.Text(t.Context())
		if err == nil {
			_, err = io.ReadAll(text)
		}
		if (err != nil) != closes {
			t.Errorf("%+v: reading after Release gave %v", options, err)
		}
		if _, err := set.Describe(t.Context(), path); err != nil {
			t.Errorf("%+v: opening it again: %v", options, err)
		}
		if err := set.Close(); err != nil {
			t.Errorf("%+v: %v", options, err)
		}
	}
}
