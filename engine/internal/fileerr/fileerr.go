// Package fileerr prepares the file system's errors for messages that name the file themselves.
package fileerr

import (
	"errors"
	"io/fs"
)

// Reason drops the operation and the path from err.
func Reason(err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return inner.Err
	}
	return err
}
