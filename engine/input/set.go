// Package input is the one way that analyses read what users name: a file,
// "-", a pipe or host:path, perhaps compressed, perhaps not in UTF-8.
//
// Its promise is that io.EOF means the whole input was read. A truncated
// archive, a broken transfer or a file that changes under the reader is an
// error, never a shorter text. Errors name the input and say what to do.
package input

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// Options configure a [Set]. The zero value suits a command that reads its inputs once.
type Options struct {
	// Dir is the folder that relative names start from; empty is the current one.
	Dir string
	// Stdin is what "-" reads; nil is os.Stdin. It is never closed.
	Stdin io.Reader
	// Keep spools streams and decoded text to private temporary files, so that
	// they can be read again and at random. It implies Hash.
	Keep bool
	// Hash hashes streams as they are read, for [Set.Describe]. Local files need no warning.
	Hash bool
}

// Set holds the inputs of one investigation. It is safe for goroutines.
type Set struct {
	options Options

	mu       sync.Mutex
	provided map[string]func() (io.ReadCloser, error)
	byName   map[string]*File
	all      []*File // those that byName has forgotten too, since a browser may still read them
	closed   bool
}

// NewSet makes an empty set. It opens nothing.
func NewSet(options Options) *Set {
	if options.Stdin == nil {
		options.Stdin = os.Stdin
	}
	return &Set{
		options:  options,
		provided: map[string]func() (io.ReadCloser, error){},
		byName:   map[string]*File{},
	}
}

// Hashes reports whether the inputs are wanted with their hashes, as they are for saving and browsing.
func (s *Set) Hashes() bool { return s.options.Keep || s.options.Hash }

// Provide makes name read the stored bytes that open returns, in place of any
// file or host. Open is called on another goroutine, when name is first opened.
func (s *Set) Provide(name string, open func() (io.ReadCloser, error)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.provided[name] = open
	delete(s.byName, name)
}

// Provides reports whether name was given to [Set.Provide], and so is no file.
func (s *Set) Provides(name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.provided[name] != nil
}

// Open opens one input; the same name gives the same File. For host:path it
// waits until the transfer has begun, and ssh may ask questions meanwhile.
// To open the inputs of one request, use [Set.OpenAll].
func (s *Set) Open(ctx context.Context, name string) (*File, error) {
	return s.open(ctx, name, s.options.Keep)
}

// OpenAll opens inputs that are to be read side by side. It refuses standard
// input or a pipe named twice, which could only be compared with itself.
func (s *Set) OpenAll(ctx context.Context, names ...string) ([]*File, error) {
	files := make([]*File, len(names))
	for i, name := range names {
		repeated := slices.Contains(names[i+1:], name)
		file, err := s.open(ctx, name, s.options.Keep || repeated)
		if err != nil {
			return nil, err
		}
		if repeated && file.info.Origin == finding.Stream {
			return nil, sameStream(name, name)
		}
		files[i] = file
	}
	return files, nil
}

func (s *Set) open(ctx context.Context, name string, replayable bool) (*File, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	file, err := s.lookUp(name, replayable)
	if err != nil {
		return nil, err
	}
	if transfer, ok := file.transfer(); ok {
		if err := transfer.awaitOpen(ctx); err != nil {
			if ctx.Err() == nil { // so that the next Open tries again
				s.forget(func(f *File) bool { return f == file })
			}
			return nil, file.explain(err)
		}
	}
	return file, nil
}

func (s *Set) lookUp(name string, replayable bool) (*File, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, named(name, errClosed)
	}
	if file := s.byName[name]; file != nil {
		return file, nil
	}
	file, err := s.locate(name, replayable)
	if err != nil {
		return nil, err
	}
	s.byName[name] = file
	s.all = append(s.all, file)
	return file, nil
}

// locate decides what name stands for, and starts to read it if it is a stream.
func (s *Set) locate(name string, replayable bool) (*File, error) {
	file := &File{info: finding.Input{Name: name, Origin: finding.Stream}, keep: s.options.Keep}
	var from upstream
	if open := s.provided[name]; open != nil {
		file.info.Origin, from = finding.Provided, fromProgram(open)
	} else if isStdin(name) {
		file.identity, from = identify(s.options.Stdin), fromStdin(s.options.Stdin)
	} else if remote, ok := parseRemote(s.options.Dir, name); ok {
		file.info.Origin, from = finding.Remote, remote.open
	} else {
		path, stat, err := findLocal(s.options.Dir, name)
		if err != nil {
			return nil, named(name, err)
		}
		if !isStream(stat) {
			file.info.Origin, file.info.Path = finding.LocalFile, path
			file.source, err = openLocal(path)
			return file, named(name, err)
		}
		file.identity, from = stat, fromPipe(path, stat)
	}

	for _, other := range s.all {
		if file.sharesStream(other) {
			return nil, sameStream(other.info.Name, name)
		}
	}
	file.source = startStream(from, replayable, s.options.Keep || s.options.Hash)
	return file, nil
}

// isStdin knows the aliases by name, since they reopen a redirected file and so hide what they are.
func isStdin(name string) bool {
	return name == "-" || name == "/dev/stdin" || name == "/dev/fd/0" || name == "/proc/self/fd/0"
}

func identify(stdin io.Reader) fs.FileInfo {
	if file, ok := stdin.(*os.File); ok {
		if stat, err := file.Stat(); err == nil {
			return stat
		}
	}
	return nil
}

// Describe is [File.Info] with the SHA-256, for saving. A local file is hashed
// now, and must not have changed since it was opened. A stream needs Keep or
// Hash, and is read to its end if it hasn't been.
func (s *Set) Describe(ctx context.Context, name string) (finding.Input, error) {
	file, err := s.Open(ctx, name)
	if err != nil {
		return finding.Input{}, err
	}
	digest, err := file.source.digest(ctx)
	if err != nil {
		return finding.Input{}, file.explain(err)
	}
	info := file.Info()
	info.SHA256 = digest
	return info, nil
}

// Raw reads an input's bytes as they are stored, from the start. A stream that
// is also read as text needs Keep.
func (s *Set) Raw(ctx context.Context, name string) (io.ReadCloser, error) {
	file, err := s.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	stored, err := file.readStored(ctx)
	if err != nil {
		return nil, err
	}
	return io.NopCloser(&checkedReader{file: file, stored: stored, decoded: stored}), nil
}

// Release closes a local file that has been read and is needed no more, so that
// a run over thousands holds few open. A set with Keep or Hash keeps it.
func (s *Set) Release(file *File) {
	if s.options.Keep || s.options.Hash || file.info.Origin != finding.LocalFile {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if at := slices.Index(s.all, file); at >= 0 {
		s.all = slices.Delete(s.all, at, at+1)
		delete(s.byName, file.info.Name)
		_ = file.source.close() // it was only read
	}
}

// Unpacked is [Set.Raw] with gzip or zstd undone, for an input that is not text to analyse.
func (s *Set) Unpacked(ctx context.Context, name string) (io.Reader, error) {
	file, err := s.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	stored, err := file.readStored(ctx)
	if err != nil {
		return nil, err
	}
	head := &peeker{reader: stored}
	unpacked := decompress(head, name)
	if unpacked == nil {
		unpacked = head
	}
	return &checkedReader{file: file, stored: stored, decoded: unpacked}, nil
}

// Refresh makes the next Open see the inputs as they are now, for a rerun. It
// forgets remote inputs and the local files that have changed. Standard input
// and pipes can't be read afresh, so they stay. Files already open are unaffected.
func (s *Set) Refresh() {
	s.forget(func(f *File) bool {
		if local, ok := f.source.(*localFile); ok {
			return local.outdated()
		}
		return f.info.Origin == finding.Remote
	})
}

func (s *Set) forget(stale func(*File) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for name, file := range s.byName {
		if stale(file) {
			delete(s.byName, name)
		}
	}
}

// Close closes the files, ends any ssh and frees the spools. Reads in progress fail.
func (s *Set) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var errs []error
	for _, file := range s.all {
		errs = append(errs, file.source.close(), file.textSpool.close())
		// No ssh may outlive the program. Other pumps can be stuck in a read that nothing interrupts.
		if transfer, ok := file.transfer(); ok {
			transfer.pumping.Wait()
		}
	}
	s.closed, s.all = true, nil
	return errors.Join(errs...)
}
