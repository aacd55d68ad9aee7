package input

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A watch polls, since notifications don't come for what another machine writes to a shared disk.
const (
	pollEvery = 150 * time.Millisecond
	// quietPolls is how many polls must find nothing new before a change counts as finished.
	quietPolls = 3
	// quietPollsIfGone gives whatever removed a file longer to make it again.
	quietPollsIfGone = 12
	// restPerScan keeps the scans of a large or slow folder to a small share of the time.
	restPerScan = 10
)

// Watch tells when local files and folders have changed. It is for one goroutine at a time.
type Watch struct {
	roots, except []string
	seen          snapshot
	every         time.Duration
}

// snapshot has the regular files at and below a watch's roots, by path.
type snapshot map[string]fs.FileInfo

// NewWatch makes a watch that passes over the files in except, such as the reports that each run writes.
func NewWatch(except ...string) *Watch {
	return &Watch{except: except, seen: snapshot{}, every: pollEvery}
}

// Add watches inputs from now on, so call it before reading them. Relative names start from dir.
// They need not exist yet. Standard input, pipes and remote files are passed over.
func (w *Watch) Add(dir string, names ...string) {
	known := make(map[string]bool, len(w.roots))
	for _, root := range w.roots {
		known[root] = true
	}
	var added []string
	for _, name := range names {
		if name == "" || isStdin(name) || IsRemote(dir, name) {
			continue
		}
		if dir != "" && !filepath.IsAbs(name) {
			name = dir + string(filepath.Separator) + name
		}
		if info, err := os.Stat(name); !known[name] && (err != nil || info.IsDir() || !isStream(info)) {
			known[name], added = true, append(added, name)
		}
	}
	for path, info := range w.scan(added) {
		if _, ok := w.seen[path]; !ok {
			w.seen[path] = info
		}
	}
	w.roots = append(w.roots, added...)
}

// Empty reports that there is nothing to watch.
func (w *Watch) Empty() bool { return len(w.roots) == 0 }

// Wait returns once something has changed and then stayed as it is for a moment, so that a file which
// is still being written is not read too soon. It gives the paths that differ, which may be none if the
// change was undone. Changing, if not nil, is called when the change is first seen.
func (w *Watch) Wait(ctx context.Context, changing func()) (changed []string, err error) {
	last, stirred, quiet := w.seen, false, 0
	for rest := w.every; ; {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(rest):
		}
		began := time.Now()
		now := w.scan(w.roots)
		rest = max(w.every, restPerScan*time.Since(began))
		if quiet++; !maps.EqualFunc(last, now, sameState) {
			if !stirred && changing != nil {
				changing()
			}
			last, stirred, quiet = now, true, 0
		}
		if stirred && (quiet >= quietPollsIfGone || quiet >= quietPolls && len(now) >= len(w.seen)) {
			changed, w.seen = w.seen.differences(now), now
			return changed, nil
		}
	}
}

// sameState compares identities too, since a file that is renamed over another may have its size and time.
func sameState(a, b fs.FileInfo) bool {
	return a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && a.Mode() == b.Mode() && os.SameFile(a, b)
}

func (s snapshot) differences(now snapshot) (paths []string) {
	for path, before := range s {
		if after, ok := now[path]; !ok || !sameState(before, after) {
			paths = append(paths, path)
		}
	}
	for path := range now {
		if _, ok := s[path]; !ok {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

func (w *Watch) scan(roots []string) snapshot {
	var except []fs.FileInfo
	for _, path := range w.except {
		if info, err := os.Stat(path); err == nil {
			except = append(except, info)
		}
	}
	found := snapshot{}
	for _, root := range roots {
		found.take(root, except)
	}
	return found
}

// take follows links. Each folder joins except on the way down, which ends a loop of them.
func (s snapshot) take(path string, except []fs.FileInfo) {
	info, err := os.Stat(path)
	if err != nil || slices.ContainsFunc(except, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
		return
	}
	if info.Mode().IsRegular() {
		os.SameFile(info, info) // Windows looks a file's identity up when it is first asked for
		s[filepath.Clean(path)] = info
	}
	if !info.IsDir() {
		return
	}
	entries, _ := os.ReadDir(path) // an unreadable folder is an empty one, and the run will say why
	for _, entry := range entries {
		if !isClutter(entry.Name()) {
			s.take(path+string(filepath.Separator)+entry.Name(), append(slices.Clip(except), info))
		}
	}
}

// isClutter knows what editors and version control write while nothing has been saved.
func isClutter(name string) bool {
	return name == ".git" || strings.HasSuffix(name, "~") || strings.HasPrefix(name, ".#") || strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#") ||
		strings.HasPrefix(name, ".") && slices.Contains([]string{".swp", ".swo", ".swx"}, filepath.Ext(name))
}
