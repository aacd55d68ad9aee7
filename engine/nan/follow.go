package nan

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
	"unicode/utf8"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/nan/internal/logs"
)

// pollInterval is how often logs are looked at. Polling works on network file systems too.
const pollInterval = 250 * time.Millisecond

// Follow calls update with the finding so far, at once and whenever the request's logs
// grow, until ctx ends. It reads only what was added, and starts afresh if a log shrinks or is
// replaced. A record is counted once it is known to be whole.
func Follow(ctx context.Context, request finding.Request, update func(*finding.Finding, *Source)) error {
	options, err := optionsOf(request)
	if err != nil {
		return err
	}
	f, err := newFollower(request, options)
	for told := false; err == nil; {
		var grew bool
		if grew, err = f.poll(ctx, func(engine.Progress) {}); errors.Is(err, errReplaced) {
			f, err = newFollower(request, options)
			told = false
			continue
		}
		if err == nil && (grew || !told) {
			var result *finding.Finding
			if result, err = report(request, options, f.run, f.tally); err == nil {
				update(result, &Source{f.timeline})
				told = true
			}
		}
		if err == nil {
			select {
			case <-ctx.Done():
				err = context.Cause(ctx)
			case <-time.After(pollInterval):
			}
		}
	}
	return err
}

// Continues reports whether no log was replaced between two sources that [Follow] gave.
func (s *Source) Continues(earlier *Source) bool { return *s == *earlier }

// snapshot reads logs that may be growing, as far as they go now.
func snapshot(ctx context.Context, request finding.Request, options requestOptions, env engine.Env) (*finding.Finding, error) {
	f, err := newFollower(request, options)
	if err != nil {
		return nil, err
	}
	if env.Browse != nil {
		env.Browse(&Source{f.timeline})
	}
	if env.Progress == nil {
		env.Progress = func(engine.Progress) {}
	}
	if _, err := f.poll(ctx, env.Progress); err != nil {
		return nil, err
	}
	return report(request, options, f.run, f.tally)
}

var errReplaced = errors.New("a log was replaced while it was being read; run again")

// follower reads files itself, since package input refuses those that change.
type follower struct {
	*run
	tally *tally
	files []*growingFile // by input
}

// growingFile holds no descriptor, so that a source needs no closing.
type growingFile struct {
	path     string
	identity fs.FileInfo
	// read is how many bytes have been taken, and tail the last of them, by which a rewritten file is known.
	read int64
	tail []byte
	// mark is the length of a byte-order mark.
	mark int64
}

func newFollower(request finding.Request, options requestOptions) (*follower, error) {
	f := &follower{tally: newTally(options.Options)}
	f.run = newRun(request.Inputs, options.As, f.tally.add)
	f.timeline = &liveTimeline{as: options.As}
	for _, l := range f.logs {
		path := l.name
		if !filepath.IsAbs(path) {
			path = filepath.Join(request.Dir, path)
		}
		file, err := newGrowingFile(path)
		if err != nil || l.name == "-" {
			return nil, fmt.Errorf("%s: only a local, uncompressed UTF-8 file can be followed: %w", l.name, cause(err))
		}
		l.text, l.growing = file, true
		l.info = finding.Input{Name: l.name, Origin: finding.LocalFile, Path: file.path}
		f.files = append(f.files, file)
	}
	return f, nil
}

var errNotPlain = errors.New("this is not one")

func cause(err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return inner.Err
	}
	return errNotPlain
}

func newGrowingFile(path string) (file *growingFile, err error) {
	file = &growingFile{}
	if file.path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	if file.identity, err = os.Stat(path); err != nil {
		return nil, err
	}
	if !file.identity.Mode().IsRegular() {
		return nil, errNotPlain
	}
	head := make([]byte, 4)
	n, err := file.ReadAt(head, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	const byteOrderMark = "\ufeff"
	if bytes.HasPrefix(head, []byte(byteOrderMark)) {
		file.mark = int64(len(byteOrderMark))
	}
	// The magic numbers of gzip, zstd and UTF-16 all go wrong as UTF-8 in their first two bytes.
	if n == len(head) && (!utf8.RuneStart(head[1]) && head[0] < utf8.RuneSelf || head[0] >= 0xfe || head[0] == 0 || head[1] == 0) {
		return nil, errNotPlain
	}
	return file, nil
}

func (g *growingFile) ReadAt(p []byte, offset int64) (int, error) {
	file, err := os.Open(g.path)
	if err != nil {
		return 0, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	return file.ReadAt(p, offset+g.mark)
}

// tailAt is the last few bytes before end.
func (g *growingFile) tailAt(end int64) []byte {
	tail := make([]byte, min(end, 256))
	n, _ := g.ReadAt(tail, end-int64(len(tail))) // a short tail is a change
	return tail[:n]
}

func (f *follower) poll(ctx context.Context, progress func(engine.Progress)) (grew bool, err error) {
	for _, l := range f.inOrder() {
		file := f.files[l.input]
		info, err := os.Stat(file.path)
		if errors.Is(err, fs.ErrNotExist) {
			continue // it may be about to be written afresh
		} else if err != nil {
			return false, err
		}
		size := info.Size() - file.mark
		if !os.SameFile(info, file.identity) || size < file.read || !bytes.Equal(file.tail, file.tailAt(file.read)) {
			return false, errReplaced
		}
		l.info.Size, l.info.Modified = info.Size(), info.ModTime()
		if l.duplicate = f.repeatsErrorLog(l); l.duplicate && l.records > 0 {
			return false, errReplaced // its error log has caught up with it
		}
		if l.duplicate || size == file.read {
			continue
		}
		added := io.NewSectionReader(file, file.read, size-file.read)
		if err := f.drain(ctx, l, added, logs.More, func() { progress(engine.Progress{Done: l.offset, Total: size}) }); err != nil {
			return false, err
		}
		file.read, file.tail, grew = size, file.tailAt(size), true
	}
	return grew, nil
}
