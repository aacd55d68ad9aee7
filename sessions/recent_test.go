package sessions

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/ulpscope/ulpscope/sessions/internal/journal"
)

func TestRecentListsEachSessionOnceNewestFirst(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	notes, err := stateFolder("recent")
	for i := range mostRemembered + 2 {
		path, _ := filepath.Abs(fmt.Sprint(i, ".ulp"))
		err = errors.Join(err, os.WriteFile(path, []byte(journal.Header), 0o600))
		Remember(path)
		err = errors.Join(err, os.Chtimes(noteOfUse(notes, path), time.Time{}, time.Unix(int64(1e9+i), 0)))
	}
	if err = errors.Join(err, os.Remove("30.ulp"), os.WriteFile("text", nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	Remember("5.ulp")
	Remember("text")
	var got []string
	for _, use := range Recent() {
		got = append(got, filepath.Base(use.Path))
	}
	if len(got) != mostRemembered-1 || fmt.Sprint(got[:3]) != "[5.ulp 31.ulp 29.ulp]" {
		t.Errorf("the recent sessions are %q", got)
	}
}
