package report

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions"
)

// WriteFile writes a report to path, in the format that its extension names. A
// text file is full and plain, with its verdict. The file is replaced in one step,
// so a reader sees the old report or the new one. It refuses to replace one of
// the findings' inputs or a session file, under whatever name.
func WriteFile(path string, session *sessions.Session, options Options) error {
	format, err := FormatOf(path)
	if err != nil {
		return err
	}
	content, err := render(format, session, Options{Width: options.Width, Full: true})
	if err == nil {
		err = replace(path, content, session, options.Protected)
	}
	if err != nil {
		return fmt.Errorf("can't write the report %s: %w", finding.Visible(path), withoutPath(err))
	}
	return nil
}

func replace(path string, content []byte, session *sessions.Session, protected []string) error {
	old, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return writeAtomically(followLinks(path), content, nil)
	}
	if err != nil {
		return err
	}
	if isAmong(protected, old) || slices.ContainsFunc(entriesOf(session), func(e sessions.Entry) bool { return hasInput(e.Finding, old) }) {
		return errors.New("it is one of the inputs; choose another name")
	}
	if !old.Mode().IsRegular() { // a pipe or a device, which renaming would destroy
		return os.WriteFile(path, content, 0o666)
	}
	if sessions.IsSession(path) {
		return errors.New("it is a session file; choose another name")
	}
	return writeAtomically(followLinks(path), content, old)
}

func hasInput(f *finding.Finding, file fs.FileInfo) bool {
	var paths []string
	for _, name := range f.Request.Inputs {
		switch {
		case name == "-":
			if stdin, err := os.Stdin.Stat(); err == nil && os.SameFile(stdin, file) {
				return true
			}
		case f.Request.Dir == "" || filepath.IsAbs(name):
			paths = append(paths, name)
		default:
			// Not filepath.Join, which would resolve ".." without regard to links.
			paths = append(paths, f.Request.Dir+string(filepath.Separator)+name)
		}
	}
	for _, in := range f.Inputs {
		paths = append(paths, in.Path)
	}
	return isAmong(paths, file) || slices.ContainsFunc(f.Children, func(child *finding.Finding) bool { return child != nil && hasInput(child, file) })
}

func isAmong(paths []string, file fs.FileInfo) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && os.SameFile(info, file)
	})
}

// followLinks finds the file that path stands for, also if it doesn't exist yet.
func followLinks(path string) string {
	const maxLinks = 40
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, _ := filepath.Split(path); !filepath.IsAbs(target) {
			target = dir + target
		}
		path = target
	}
	return path
}

// writeAtomically keeps the permissions of old, the file that it replaces, if there is one.
func writeAtomically(path string, content []byte, old fs.FileInfo) error {
	dir, _ := filepath.Split(path)
	temporary := dir + ".ulpscope-" + rand.Text()
	// Not os.CreateTemp, whose files ignore the umask: others must be able to read a report.
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("its folder doesn't exist; create it first")
	}
	if err != nil {
		return err
	}
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	_, err = file.Write(content)
	if closing := file.Close(); err == nil {
		err = closing
	}
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary) // the first error is the one to tell
	}
	return err
}

// withoutPath drops the operation and the path, which may be the temporary file's.
func withoutPath(err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return inner.Err
	}
	if inner, ok := errors.AsType[*os.LinkError](err); ok {
		return inner.Err
	}
	return err
}
