package draws

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/memory"
)

// Load reads the named inputs, telling each one's format from its content, and
// describes them. It calls progress after each.
func Load(ctx context.Context, inputs *input.Set, names []string, progress func(done int)) (*Set, []finding.Input, error) {
	set := &Set{}
	var read []finding.Input
	folder := sharedFolder(names)
	for _, name := range names {
		file, err := inputs.Open(ctx, name)
		if err != nil {
			return nil, nil, err
		}
		from := source{ctx: ctx, set: set, name: name, folder: folder, alone: len(names) == 1}
		if name == "-" {
			from.name = "standard input"
		}
		if err := from.load(inputs, file); err != nil {
			return nil, nil, err
		}
		read = append(read, file.Info())
		inputs.Release(file)
		progress(len(read))
	}
	var count int64
	for _, c := range set.Chains {
		count += int64(c.Len())
	}
	atOnce := int64(min(runtime.GOMAXPROCS(0), len(set.Names())))
	return set, read, cmp.Or(set.checkOrigins(), set.checkShards(), memory.Afford(ctx, atOnce*count*workBytes))
}

// workBytes is about what ranking and transforming a parameter take for each of its draws.
const workBytes = 100

// affordDraws stops a parameter with too many draws to work on, before the growth of its column outruns the watch on memory.
func (s source) affordDraws(count int) error {
	const period = 1 << 16
	if count%period != 0 {
		return nil
	}
	if err := memory.Afford(s.ctx, int64(count)*workBytes); err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	return nil
}

func sharedFolder(names []string) (folder string) {
	for i, name := range names {
		if own, _ := filepath.Split(name); i == 0 {
			folder = own
		} else if own != folder {
			return ""
		}
	}
	return folder
}

// source is one input that is being read into a set.
type source struct {
	ctx  context.Context
	set  *Set
	name string
	// folder starts the names of all the inputs, so that labels can leave it out.
	folder string
	// alone says that it is the only one, so that labels need not name it.
	alone bool
}

func (s source) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", s.name, line, fmt.Sprintf(format, args...))
}

// add labels the chains of the input, which so far have only their ids, and adds them to the set.
func (s source) add(chains []*Chain) error {
	name := strings.TrimPrefix(s.name, s.folder)
	for _, c := range chains {
		switch {
		case len(chains) == 1:
			c.Label = name
		case s.alone:
			c.Label = "chain " + c.Label
		default:
			c.Label = "chain " + c.Label + " of " + name
		}
		if err := s.set.add(c); err != nil {
			return err
		}
	}
	return nil
}

// load looks at the stored bytes first, since a zip archive is no text.
func (s source) load(inputs *input.Set, file *input.File) error {
	ctx, info := s.ctx, file.Info()
	raw, err := inputs.Raw(ctx, info.Name)
	if err != nil {
		return err
	}
	stored := bufio.NewReader(raw)
	head, err := stored.Peek(len(zipMagic))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case string(head) == zipMagic:
		return s.readZip(stored)
	case info.Origin != finding.LocalFile:
		// A stream can't be read twice, so what is left of it is decoded in a set of its own.
		rest := input.NewSet(input.Options{})
		defer rest.Close() //nolint:errcheck // it was only read
		rest.Provide(info.Name, func() (io.ReadCloser, error) { return io.NopCloser(unnamed{stored, s.name}), nil })
		if file, err = rest.Open(ctx, info.Name); err != nil {
			return err
		}
	}
	text, err := file.Text(ctx)
	if err != nil {
		return err
	}
	return s.readText(text)
}

// unnamed takes an input's name off its errors, for a reader that will put it on again.
type unnamed struct {
	io.Reader
	name string
}

func (u unnamed) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	if err != nil && strings.HasPrefix(err.Error(), u.name+": ") {
		err = cmp.Or(errors.Unwrap(err), err)
	}
	return n, err
}

func (s source) readText(text io.Reader) error {
	const bufferSize, headSize = 64 << 10, 512
	buffered := bufio.NewReaderSize(text, bufferSize)
	head, err := buffered.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if head = bytes.TrimSpace(head); len(head) > 0 && (head[0] == '[' || head[0] == '{') {
		return s.readJSON(buffered)
	}
	return s.readCSV(buffered)
}

// Files puts the files of draws in each folder in its place, and drops repeated names.
func Files(names []string) ([]string, error) {
	var files []string
	for _, name := range names {
		found := []string{name} // if it is no file, opening it will say so
		if info, err := os.Stat(name); name != "-" && err == nil && info.IsDir() {
			if found, err = filesIn(name); err != nil {
				return nil, err
			}
		}
		for _, file := range found {
			if !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files, nil
}

// filesIn takes the first kind of file that the folder has, so that the data and
// reports beside a run's chains are left alone.
func filesIn(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, fmt.Errorf("can't list a folder of draws: %w", err)
	}
	for _, extension := range []string{".csv", ".tsv", ".zip", ".json"} {
		var files []string
		for _, entry := range entries {
			plain := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(entry.Name()), ".gz"), ".zst")
			if !entry.IsDir() && !strings.HasPrefix(plain, ".") && strings.HasSuffix(plain, extension) {
				files = append(files, PathIn(folder, entry.Name()))
			}
		}
		if len(files) > 0 {
			// Shorter names first puts fit_2 before fit_10.
			slices.SortStableFunc(files, func(a, b string) int { return len(a) - len(b) })
			return files, nil
		}
	}
	return nil, fmt.Errorf("%s: no draws: nothing in the folder ends in .csv, .tsv, .zip or .json", folder)
}

// PathIn joins a folder and a name without cleaning them, which would change the meaning of "link/..".
func PathIn(folder, name string) string {
	isSeparator := func(r rune) bool { return r == '/' || r == filepath.Separator }
	return strings.TrimRightFunc(folder, isSeparator) + string(filepath.Separator) + name
}
