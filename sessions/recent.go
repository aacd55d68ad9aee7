package sessions

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// mostRemembered is how many sessions the list of recent ones keeps.
const mostRemembered = 30

// Use is when a session's file was last opened or saved.
type Use struct {
	Path string
	Time time.Time
}

// Remember puts a session's file at the top of [Recent]. The list is only a convenience, so a failure is not
// reported. Each session has its own small file, so that any number of processes can do this at once.
func Remember(path string) {
	folder, err := stateFolder("recent")
	if err != nil || !IsSession(path) {
		return
	}
	if path, err = filepath.Abs(path); err != nil || os.MkdirAll(folder, 0o700) != nil {
		return
	}
	_ = os.WriteFile(noteOfUse(folder, path), []byte(path), 0o600)
	all := usesIn(folder)
	for _, old := range all[min(len(all), mostRemembered):] {
		_ = os.Remove(noteOfUse(folder, old.Path))
	}
}

// Recent lists the remembered sessions that are still there, newest first.
func Recent() []Use {
	folder, err := stateFolder("recent")
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(usesIn(folder), func(use Use) bool { return !IsSession(use.Path) })
}

func noteOfUse(folder, path string) string {
	return filepath.Join(folder, fmt.Sprintf("%.8x", sha256.Sum256([]byte(path))))
}

func usesIn(folder string) (all []Use) {
	const longestPath = 32 << 10
	entries, _ := os.ReadDir(folder) // there is no folder before the first session
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || !info.Mode().IsRegular() || info.Size() > longestPath {
			continue
		}
		note := filepath.Join(folder, entry.Name())
		if path, err := os.ReadFile(note); err == nil && noteOfUse(folder, string(path)) == note {
			all = append(all, Use{Path: string(path), Time: info.ModTime()})
		}
	}
	slices.SortStableFunc(all, func(a, b Use) int { return b.Time.Compare(a.Time) })
	return all
}
