// Package input opens what users name as inputs: files, standard input, pipes
// and host:path.
package input

import (
	"context"
	"errors"
	"io"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// Options configure a [Set].
type Options struct {
	Dir        string
	Stdin      io.Reader
	Keep, Hash bool
}

// Set holds the inputs of a run.
type Set struct{}

// File is one opened input.
type File struct{}

func NewSet(Options) *Set                                            { return &Set{} }
func (*Set) Provide(name string, open func() (io.ReadCloser, error)) {}
func (*Set) Open(ctx context.Context, name string) (*File, error)    { return nil, errors.ErrUnsupported }
func (*Set) OpenAll(ctx context.Context, names ...string) ([]*File, error) {
	return nil, errors.ErrUnsupported
}
func (*Set) Describe(ctx context.Context, name string) (finding.Input, error) {
	return finding.Input{}, errors.ErrUnsupported
}
func (*Set) Raw(ctx context.Context, name string) (io.ReadCloser, error) {
	return nil, errors.ErrUnsupported
}
func (*Set) Refresh()                                     {}
func (*Set) Close() error                                 { return nil }
func IsRemote(dir, name string) bool                      { return false }
func (*File) Text(ctx context.Context) (io.Reader, error) { return nil, errors.ErrUnsupported }
func (*File) ReadAt(p []byte, off int64) (int, error)     { return 0, errors.ErrUnsupported }
func (*File) Progress() (done, total int64)               { return 0, 0 }
func (*File) Info() finding.Input                         { return finding.Input{} }
