package input

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/fileerr"
)

// ErrChanged is wrapped by the error for a file that has changed since it was opened.
var ErrChanged = errors.New("the file changed while it was being read; let its writer finish, then run again")

var (
	errClosed   = errors.New("the input has been closed")
	errReadOnce = errors.New("a stream can be read only once; save it to a file first")
	errNotKept  = errors.New("the input was not kept for browsing")
	errFolder   = errors.New("is a folder; name a file in it")
)

// named puts the input's name in front of err, if there is an err.
func named(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", display(name), err)
}

func display(name string) string {
	switch name {
	case "-":
		return "standard input"
	case "":
		return `""`
	}
	return finding.Visible(name)
}

func sameStream(first, second string) error {
	if first == second {
		return fmt.Errorf("%s is named twice, but can be read only once; save one side to a file", display(first))
	}
	return fmt.Errorf("%s and %s are the same stream, which can be read only once; save one side to a file",
		display(first), display(second))
}

// advise adds what to do to an error from the file system, and drops its copy of the path.
func advise(err error) error {
	err = fileerr.Reason(err)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%w; check the name and the current folder", err)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%w; ask its owner for read access", err)
	case errors.Is(err, fs.ErrClosed):
		return errClosed
	}
	return fmt.Errorf("can't be read: %w", err)
}
