// Package code finds and reads the source files that a finding names, and
// builds the command that edits one. The names come from logs and sessions, so
// they may be from another machine, or may not be source code at all.
package code

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	maxSize = 8 << 20
	// deepest is the most parts of a path's end that are tried in each folder.
	deepest = 8
	// extensions keep a name such as ~/.ssh/id_rsa off the screen and out of the editor.
	extensions = ".go .s .jl .c .h .cc .cp .cpp .cxx .c++ .hh .hpp .hxx .inl .inc .ipp .tcc .tpp .cu .cuh .hip .cl .ptx .comp .glsl .metal " +
		".f .for .f77 .f90 .f95 .f03 .f08 .cuf .py .pyx .rs .m .mm .r .stan .java .swift .zig"
)

// ErrWithheld is for a file that is not within a confined [Finder]'s folders. Nothing outside them was looked at.
var ErrWithheld = errors.New("is outside this folder")

// Finder looks for source files.
type Finder struct {
	// Folders are absolute. Relative names start from them, and a file that has moved is sought in them.
	Folders []string
	// Confined keeps to Folders, whatever a name or a link says.
	Confined bool
}

// Find is the absolute path of the named file, or else of the file in one of
// the folders that has the longest end of its name.
func (f Finder) Find(name string) (string, error) {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '\\' })
	if len(parts) == 0 || !isSource(name) {
		return "", errors.New("is not a file of source code")
	}
	var candidates []string
	if filepath.IsAbs(name) {
		candidates = append(candidates, filepath.Clean(name))
	}
	for n := min(len(parts), deepest); n > 0; n-- {
		for _, folder := range f.Folders {
			candidates = append(candidates, filepath.Join(folder, filepath.Join(parts[len(parts)-n:]...)))
		}
	}
	missing := errors.New("is not on this machine")
	if f.Confined {
		missing = ErrWithheld
	}
	for _, path := range candidates {
		if !f.allows(path, func(folder string) string { return folder }) {
			continue
		}
		target := resolved(path)
		if !isSource(target) || !f.allows(target, resolved) {
			continue
		}
		if info, err := os.Stat(target); err == nil && info.Mode().IsRegular() {
			return path, nil
		}
	}
	return "", missing
}

func isSource(name string) bool {
	return slices.Contains(strings.Fields(extensions), strings.ToLower(filepath.Ext(name)))
}

// resolved follows links. It is empty for what doesn't exist.
func resolved(path string) string {
	target, _ := filepath.EvalSymlinks(path)
	return target
}

func (f Finder) allows(path string, spell func(folder string) string) bool {
	return !f.Confined || slices.ContainsFunc(f.Folders, func(folder string) bool {
		step, err := filepath.Rel(spell(folder), path)
		return err == nil && filepath.IsLocal(step)
	})
}

// Read gives the lines of a file that [Finder.Find] found, and when it was last changed.
func Read(path string) (lines []string, modified time.Time, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, modified, fmt.Errorf("can't be read: %w", errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }() // it was only read
	content, err := io.ReadAll(io.LimitReader(file, maxSize+1))
	if err != nil {
		return nil, modified, fmt.Errorf("can't be read: %w", err)
	}
	if len(content) > maxSize {
		return nil, modified, fmt.Errorf("is over %d MB", maxSize>>20)
	}
	if info, err := file.Stat(); err == nil {
		modified = info.ModTime()
	}
	for line := range strings.Lines(strings.TrimPrefix(string(content), "\ufeff")) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines, modified, nil
}
