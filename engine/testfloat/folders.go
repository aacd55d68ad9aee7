package testfloat

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/phrase"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// expandFolders puts the vector files of each folder in its place, and drops repeated names.
// It also lists the folders' other files.
func expandFolders(inputs []string) (files, skipped []string, err error) {
	if len(inputs) == 0 {
		return nil, nil, errors.New("name a file or a folder of vectors")
	}
	for _, name := range inputs {
		info, err := os.Stat(name)
		if name == "-" || err != nil || !info.IsDir() {
			files = append(files, name) // opening it will say what is wrong
			continue
		}
		found, err := filesIn(name, []fs.FileInfo{info})
		if err != nil {
			return nil, nil, err
		}
		before := len(files)
		for _, path := range found {
			if isVectorName(filepath.Base(path)) || holdsVectors(path) {
				files = append(files, path)
			} else {
				skipped = append(skipped, path)
			}
		}
		if len(files) == before {
			return nil, nil, fmt.Errorf("%s: no vectors: nothing in the folder holds any, ends in .tv or is named for a function, as f32_add.txt is", name)
		}
	}
	seen := map[string]bool{}
	repeated := func(name string) bool {
		before := seen[name]
		seen[name] = true
		return before
	}
	return slices.DeleteFunc(files, repeated), slices.DeleteFunc(skipped, repeated), nil
}

// filesIn follows links, except those back to a folder above. It skips hidden names.
func filesIn(folder string, above []fs.FileInfo) ([]string, error) {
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
			files = append(files, path)
		case !slices.ContainsFunc(above, func(other fs.FileInfo) bool { return os.SameFile(info, other) }):
			below, err := filesIn(path, append(above, info))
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
	if hasVectorExtension(name) {
		return true
	}
	if settings, err := vector.Named(plain); err == nil && !settings.Has(vector.Function) {
		return false
	}
	const otherKinds = ".c .h .cc .cpp .hpp .s .v .sv .vh .vhd .vhdl .py .sh .go .rs .mk .d .o .a .so .exe .elf .md .html .xml .json .ulp .png .svg .pdf .vcd .fst"
	return !slices.Contains(strings.Fields(otherKinds), filepath.Ext(plain))
}

// holdsVectors reports whether a plain file starts with a heading or mostly with vectors.
func holdsVectors(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false // a pipe can't be read twice
	}
	file, err := os.Open(path) //nolint:gosec // it is in the folder that the user named
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // it was only read
	head := make([]byte, 4<<10)
	n, _ := io.ReadFull(file, head)
	lead := 0
	for line := range bytes.Lines(head[:n]) {
		switch {
		case vector.IsHeading(line) && lead == 0:
			return true
		case vector.IsBlank(line):
		case len(vector.Fitting(line, vector.NoFlags)) > 0:
			lead++
		default:
			lead--
		}
	}
	return lead > 0
}

// skippedFiles are those of a folder that were not taken for vectors.
type skippedFiles struct {
	Count int64 `json:"count"`
	// Names are the first few.
	Names []string `json:"names"`
}

func skippedOf(paths []string) skippedFiles {
	const mostNames = 20
	return skippedFiles{int64(len(paths)), paths[:min(len(paths), mostNames)]}
}

// mention adds them to a finding, if there are any.
func (s skippedFiles) mention(f *finding.Finding) {
	if s.Count == 0 {
		return
	}
	names := slices.Clone(s.Names)
	if more := s.Count - int64(len(names)); more > 0 {
		names = append(names, finding.Count(more)+" more")
	}
	f.Headline += fmt.Sprintf(" %s %s skipped.", finding.Plural(s.Count, "other file"), agree(s.Count, "was", "were"))
	f.Evidence.Notes = append(f.Evidence.Notes, fmt.Sprintf("Skipped, as not vectors by name or by content: %s. Name a file to have it checked.", phrase.Listed(names)))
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
