// Package tree walks two folders side by side, and pairs what they hold by name.
package tree

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/internal/fileerr"
)

// Kind is what a name leads to, once links are followed.
type Kind int

// The kinds.
const (
	Absent Kind = iota
	File
	Folder
	// Loop is a link back to a folder that holds it.
	Loop
	// Special is a pipe, a socket or a device, which opening could block or disturb.
	Special
	Unreadable
)

// Node is one side of a [Pair].
type Node struct {
	Kind Kind
	// Up is how many levels above a Loop the folder is that it leads to.
	Up int
	// Err is why it is Unreadable.
	Err error
}

// Pair is a name under both folders, with slashes, and what each side has there.
type Pair struct {
	Name  string
	Sides [2]Node
}

// Filter says which names take part.
type Filter interface {
	// Enters is asked about a folder, and Takes about anything else.
	Enters(name string) bool
	Takes(name string) bool
}

// Join is the path of name under root. It doesn't clean, which would change the meaning of "link/..".
func Join(root, name string) string {
	if name == "" {
		return root
	}
	return strings.TrimSuffix(root, "/") + "/" + name
}

// Walk lists the pairs in order of name, folder by folder. A folder is listed
// itself only if it can't be read, or the other side has something else there.
// Where one root lies within the other, it is no part of that one.
func Walk(ctx context.Context, roots [2]string, filter Filter) ([]Pair, error) {
	w := walker{roots: roots, filter: filter}
	var top [2]*folder
	for side, root := range roots {
		info, err := os.Stat(root)
		if err == nil {
			top[side], err = open(root, info, nil)
		}
		if err != nil {
			return nil, &RootError{Side: side, Err: fileerr.Reason(err)}
		}
		w.rootInfos[side] = info
	}
	err := w.walk(ctx, "", top)
	return w.pairs, err
}

// RootError says that one of the two folders can't be listed at all.
type RootError struct {
	Side int
	Err  error
}

func (e *RootError) Error() string { return e.Err.Error() }

type walker struct {
	roots     [2]string
	rootInfos [2]fs.FileInfo
	filter    Filter
	pairs     []Pair
}

// folder is one side's listing. Its parents tell a loop.
type folder struct {
	info    fs.FileInfo
	parent  *folder
	entries map[string]fs.FileMode
}

func open(path string, info fs.FileInfo, parent *folder) (*folder, error) {
	if !info.IsDir() { // opening a pipe would wait
		return nil, errors.New("it is not a folder")
	}
	entries, err := os.ReadDir(path)
	f := &folder{info: info, parent: parent, entries: make(map[string]fs.FileMode, len(entries))}
	for _, entry := range entries {
		f.entries[entry.Name()] = entry.Type()
	}
	return f, err
}

// walk goes through one folder. A side is nil where it lacks that folder.
func (w *walker) walk(ctx context.Context, at string, sides [2]*folder) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	var bases []string
	for _, side := range sides {
		if side != nil {
			bases = slices.AppendSeq(bases, maps.Keys(side.entries))
		}
	}
	slices.Sort(bases)
	for _, base := range slices.Compact(bases) {
		if err := w.visit(ctx, path.Join(at, base), sides); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) visit(ctx context.Context, name string, parents [2]*folder) error {
	if !w.filter.Enters(name) {
		return nil
	}
	pair := Pair{Name: name}
	var below [2]*folder
	hidesFiles := false
	for side, parent := range parents {
		var isFolder bool
		pair.Sides[side], below[side], isFolder = w.look(side, name, parent)
		hidesFiles = hidesFiles || isFolder && below[side] == nil
	}
	isLeaf := func(n Node) bool { return n.Kind != Absent && n.Kind != Folder }
	// A folder that can't be listed may hold files that the filter would take.
	if hidesFiles || slices.ContainsFunc(pair.Sides[:], isLeaf) && w.filter.Takes(name) {
		w.pairs = append(w.pairs, pair)
	}
	if hidesFiles || below == [2]*folder{} {
		return nil
	}
	return w.walk(ctx, name, below)
}

// look finds what one side has under a name, and lists it if it is a folder.
func (w *walker) look(side int, name string, parent *folder) (n Node, listing *folder, isFolder bool) {
	if parent == nil {
		return Node{}, nil, false
	}
	mode, exists := parent.entries[path.Base(name)]
	if !exists {
		return Node{}, nil, false
	}
	if mode.IsRegular() {
		return Node{Kind: File}, nil, false
	}
	full := Join(w.roots[side], name)
	info, err := os.Stat(full)
	switch {
	case errors.Is(err, fs.ErrNotExist) && mode&fs.ModeSymlink != 0:
		target, _ := os.Readlink(full) // the sentence stands without it
		return Node{Kind: Unreadable, Err: errors.New("it is a link to " + target + ", which is not there")}, nil, false
	case err != nil:
		return Node{Kind: Unreadable, Err: fileerr.Reason(err)}, nil, mode.IsDir()
	case info.Mode().IsRegular():
		return Node{Kind: File}, nil, false
	case !info.IsDir():
		return Node{Kind: Special}, nil, false
	}
	for up, above := 1, parent; above != nil; up, above = up+1, above.parent {
		if os.SameFile(info, above.info) {
			return Node{Kind: Loop, Up: up}, nil, false
		}
	}
	if os.SameFile(info, w.rootInfos[1-side]) {
		return Node{}, nil, false
	}
	if listing, err = open(full, info, parent); err != nil {
		return Node{Kind: Unreadable, Err: fileerr.Reason(err)}, nil, true
	}
	return Node{Kind: Folder}, listing, true
}
