package sessions

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// places are where an input may be now.
type places struct {
	// carried are where it is if it was moved or copied along with the session.
	// The first file there is the input, whatever the original folder still holds.
	carried []string
	// A file with other bytes in a likely place is that input, changed; in a possible place it is a stranger.
	likely, possible []string
}

func (s *Store) placesFor(in finding.Input, of Entry) (at places) {
	s.mu.Lock()
	folder := s.folder
	s.mu.Unlock()
	if filepath.IsAbs(in.Path) {
		at.likely = []string{in.Path}
	}
	if folder == "" {
		return at
	}
	var beside []string
	if !filepath.IsAbs(in.Name) {
		beside = []string{filepath.Join(folder, in.Name)}
	}
	if home := filepath.Join(folder, of.ToHome); of.Home == "" || sameFile(of.Home, home) {
		at.likely = slices.Compact(append(at.likely, beside...))
	} else {
		if step, err := filepath.Rel(of.Home, in.Path); err == nil {
			at.carried = []string{filepath.Join(home, step)}
		}
		at.carried = slices.DeleteFunc(append(at.carried, beside...), func(path string) bool { return path == in.Path })
	}
	// Some folder above the input was moved, with the session in it or one level down.
	const deepest = 8
	parts := strings.FieldsFunc(in.Path, func(r rune) bool { return r == '/' || r == '\\' })
	for n := 1; n <= min(len(parts), deepest); n++ {
		tail := filepath.Join(parts[len(parts)-n:]...)
		at.possible = append(at.possible, filepath.Join(folder, tail), filepath.Join(folder, "..", tail))
	}
	at.possible = slices.DeleteFunc(at.possible, func(path string) bool { return slices.Contains(at.likely, path) })
	return at
}

// InputPaths lists every place where an input of any of the session's findings
// may be, changed or not. No output should be written to one. It reads no input.
func (s *Store) InputPaths() []string {
	var paths []string
	for _, entry := range s.Snapshot().Entries {
		for _, in := range namedInputs(entry.Finding) {
			if in.Origin == finding.LocalFile {
				at := s.placesFor(in, entry)
				paths = append(paths, slices.Concat(at.carried, at.likely, at.possible)...)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// namedInputs is allInputs, or for a run that ended before it could describe any, the files that it named.
func namedInputs(f *finding.Finding) []finding.Input {
	inputs := allInputs(f)
	if len(inputs) > 0 {
		return inputs
	}
	for _, name := range f.Request.Inputs {
		path := name
		if !filepath.IsAbs(name) {
			path = filepath.Join(f.Request.Dir, name)
		}
		inputs = append(inputs, finding.Input{Name: name, Origin: finding.LocalFile, Path: path})
	}
	return inputs
}
