package paths

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Entry is a regular file or a folder, or a link to one.
type Entry struct {
	Name     string
	Folder   bool
	Size     int64
	Modified time.Time
}

// List reads a folder: its folders first, and each kind by name. It leaves
// out pipes and devices, since opening one may wait for ever.
func List(folder string) ([]Entry, error) {
	found, err := os.ReadDir(folder)
	var folders, files []Entry
	for _, entry := range found {
		switch info, err := os.Stat(filepath.Join(folder, entry.Name())); {
		case err != nil:
		case info.IsDir():
			folders = append(folders, Entry{Name: entry.Name(), Folder: true, Modified: info.ModTime()})
		case info.Mode().IsRegular():
			files = append(files, Entry{Name: entry.Name(), Size: info.Size(), Modified: info.ModTime()})
		}
	}
	for _, entries := range [][]Entry{folders, files} {
		slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	}
	return append(folders, files...), err
}

// ShortenHome undoes [ExpandHome].
func ShortenHome(path string) string {
	home, err := os.UserHomeDir()
	if err != nil || filepath.Dir(home) == home {
		return path
	}
	if below, err := filepath.Rel(home, path); err == nil && filepath.IsLocal(below) {
		return filepath.Join("~", below)
	}
	return path
}
