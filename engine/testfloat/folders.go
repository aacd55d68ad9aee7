package testfloat

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// expandFolders puts the vector files of each folder in its place, and drops repeated names.
func expandFolders(inputs []string) ([]string, error) {
	if len(inputs) == 0 {
		return nil, errors.New("name a file or a folder of vectors")
	}
	var files []string
	for _, name := range inputs {
		info, err := os.Stat(name)
		if name == "-" || err != nil || !info.IsDir() {
			files = append(files, name) // opening it will say what is wrong
			continue
		}
		found, err := vectorFilesIn(name, []fs.FileInfo{info})
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s: no vectors: nothing in the folder ends in .tv or is named for a function, as f32_add.txt is", name)
		}
		files = append(files, found...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(files, func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	}), nil
}

// vectorFilesIn follows links, except those back to a folder above. It skips hidden names.
func vectorFilesIn(folder string, above []fs.FileInfo) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, fmt.Errorf("can't list a folder of vectors: %w", err)
	}
	var files []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		// Joining by hand keeps the meaning of "link/..".
		path := strings.TrimSuffix(filepath.FromSlash(folder), string(filepath.Separator)) + string(filepath.Separator) + entry.Name()
		var info fs.FileInfo
		if !entry.Type().IsRegular() {
			info, _ = os.Stat(path) // a broken link is reported when it is opened
		}
		switch {
		case info == nil || !info.IsDir():
			if isVectorName(entry.Name()) {
				files = append(files, path)
			}
		case !slices.ContainsFunc(above, func(other fs.FileInfo) bool { return os.SameFile(info, other) }):
			below, err := vectorFilesIn(path, append(above, info))
			if err != nil {
				return nil, err
			}
			files = append(files, below...)
		}
	}
	return files, nil
}

// isVectorName takes *.tv, and what is named for a function unless it is plainly something else, such as f32_add.c.
func isVectorName(name string) bool {
	plain := uncompressedName(name)
	extension := filepath.Ext(plain)
	if hasVectorExtension(name) {
		return true
	}
	if settings, err := vector.Named(plain); err == nil && !settings.Has(vector.Function) {
		return false
	}
	ending, _ := vector.Named(extension)
	return ending != vector.Settings{} || slices.Contains([]string{"", ".txt", ".out", ".dat", ".hex", ".vec"}, extension)
}

func hasVectorExtension(name string) bool { return filepath.Ext(uncompressedName(name)) == ".tv" }

// uncompressedName is name in lower case, without a compressor's ending.
func uncompressedName(name string) string {
	name = strings.ToLower(name)
	if extension := filepath.Ext(name); slices.Contains([]string{".gz", ".zst", ".zstd", ".bz2", ".xz"}, extension) {
		return strings.TrimSuffix(name, extension)
	}
	return name
}
