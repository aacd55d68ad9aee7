package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ulpscope/ulpscope/sessions"
)

// replaceFile puts what write writes at path, in one step, and only if write succeeds.
// Write's error is returned as it is. What names the content in other errors: "the graph".
func replaceFile(path, what string, write func(io.Writer) error) error {
	out, final, err := createBeside(path)
	if err != nil {
		return cannotWrite(path, what, err)
	}
	if final != "" {
		defer os.Remove(out.Name()) //nolint:errcheck // it is gone if all went well
	}
	writeErr := write(out)
	if err = out.Close(); writeErr != nil {
		return writeErr
	}
	if err == nil && final != "" {
		err = os.Rename(out.Name(), final)
	}
	return cannotWrite(path, what, err)
}

// cannotWrite is nil for a nil err.
func cannotWrite(path, what string, err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err // its path may be the temporary one
	}
	return fmt.Errorf("can't write %s to %s: %w", what, path, err)
}

// createBeside opens a temporary file to be renamed to final. A pipe or a
// device, which renaming would destroy, is opened itself and has no final name.
func createBeside(path string) (out *os.File, final string, err error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		final = path
	case !info.Mode().IsRegular():
		out, err = os.OpenFile(path, os.O_WRONLY, 0)
		return out, "", err
	case sessions.IsSession(path):
		return nil, "", errors.New("it is a session file; choose another name")
	default:
		if final, err = filepath.EvalSymlinks(path); err != nil {
			return nil, "", err
		}
	}
	folder, _ := filepath.Split(final)
	out, err = os.OpenFile(folder+".ulpscope-"+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	return out, final, err
}
