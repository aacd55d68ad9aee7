//go:build unix

package scratch

import (
	"errors"
	"os"
)

// File makes a file with no name, which lasts until it is closed or the process ends.
func File() (*os.File, error) {
	file, err := os.CreateTemp("", "ulpscope-spool-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
