package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/sessions"
)

// savingFailures gives a check that writes its failing vectors to path. The
// file is replaced only once there is a verdict; a pass leaves it empty.
func savingFailures(path string) engine.RunFunc {
	return func(ctx context.Context, request finding.Request, env engine.Env) (*finding.Finding, error) {
		trouble := func(err error) error {
			if inner, ok := errors.AsType[*fs.PathError](err); ok {
				err = inner.Err // its path may be the temporary one
			}
			return fmt.Errorf("can't write the failures to %s: %w", path, err)
		}
		out, final, err := createBeside(path)
		if err != nil {
			return nil, trouble(err)
		}
		if final != "" {
			defer os.Remove(out.Name()) //nolint:errcheck // it is gone if all went well
		}
		f, runErr := testfloat.RunSavingFailures(out, path)(ctx, request, env)
		if err = out.Close(); runErr != nil {
			return nil, runErr
		}
		if err == nil && final != "" {
			err = os.Rename(out.Name(), final)
		}
		if err != nil {
			return nil, trouble(err)
		}
		return f, nil
	}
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
