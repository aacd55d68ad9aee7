//go:build unix

package folders

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// giveUpRoot makes permissions count until the test ends. It acts on the whole process.
func (l *lab) giveUpRoot() {
	const nobody = 65534
	if os.Geteuid() != 0 {
		return
	}
	l.must(os.Chmod(filepath.Dir(l.dir), 0o755))
	l.must(syscall.Seteuid(nobody))
	l.Cleanup(func() { l.must(syscall.Seteuid(0)) })
}

func TestAnUnlistedFolderIsTroubleWhateverTheGlobs(t *testing.T) {
	l := newLab(t, files{"a/d/x.log": "1", "b/d/x.log": "1", "a/y.log": "1", "b/y.log": "1"})
	l.must(os.Chmod(l.path("b/d"), 0))
	t.Cleanup(func() { l.must(os.Chmod(l.path("b/d"), 0o777)) })
	l.giveUpRoot()
	if _, figures, _ := l.run(Options{Include: []string{"*.log"}}); listOf(figures) != "d=unreadable y.log=equal" {
		t.Error(listOf(figures))
	}
}
