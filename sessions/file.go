package sessions

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions/internal/journal"
)

// maxWarnings is how many unreadable lines are named one by one.
const maxWarnings = 10

// file is what has been read of one session file. It is the [journal.Sink].
type file struct {
	journal  journal.File
	changes  changes
	embedded embeddedIndex
	// vanished is what the file held before someone replaced or shortened it.
	vanished []*change

	warnings     []string
	moreWarnings int64
}

func newFile(path string) *file { return &file{journal: journal.File{Path: path}} }

func (f *file) read(ctx context.Context) error { return f.journal.Read(ctx, f) }

func (f *file) append(ctx context.Context, records ...journal.Record) error {
	return f.journal.Append(ctx, f, records...)
}

// Record implements [journal.Sink].
func (f *file) Record(record journal.Record, at journal.Location) {
	var err error
	switch record.Type {
	case chunkRecord:
		err = f.embedded.addChunk(record.Payload, at)
	case embedRecord:
		err = f.embedded.finish(record.Payload)
	default:
		var c *change
		c, err = decodeChange(record)
		f.changes.put(c)
	}
	if err != nil {
		f.warn("The %s on line %s of the session was skipped: %v.", record.Type, finding.Count(at.Line), err)
	}
}

// Damaged implements [journal.Sink].
func (f *file) Damaged(line int64) {
	f.warn("Line %s of the session is damaged or was cut short, so one record is lost. The others were read.", finding.Count(line))
}

// Reset implements [journal.Sink].
func (f *file) Reset() {
	*f = file{journal: f.journal, vanished: append(f.vanished, f.changes.list()...)}
}

// takeVanished returns the changes that the file once held and now lacks.
func (f *file) takeVanished() []*change {
	lost := slices.DeleteFunc(f.vanished, func(c *change) bool { return f.changes.last[c.key] != nil })
	f.vanished = nil
	return lost
}

func (f *file) warn(format string, args ...any) {
	if len(f.warnings) == maxWarnings {
		f.moreWarnings++
		return
	}
	f.warnings = append(f.warnings, fmt.Sprintf(format, args...))
}

func (f *file) allWarnings() []string {
	all := slices.Clone(f.warnings)
	if f.moreWarnings > 0 {
		all = append(all, finding.Plural(f.moreWarnings, "more line")+" of the session could not be read.")
	}
	if line, torn := f.journal.Torn(); torn {
		all = append(all, "The session is cut short on line "+finding.Count(line)+", by an interrupted write or copy. All before that was read.")
	}
	return all
}

// Magic is how every session starts.
const Magic = journal.Magic

// IsSession reports whether path is a regular file that starts as a session
// does, of whatever version. It never reads from a pipe.
func IsSession(path string) bool {
	f, err := journal.OpenRegular(path, os.O_RDONLY)
	if err != nil {
		return false
	}
	defer closeRead(f)
	start := make([]byte, len(journal.Magic))
	_, err = io.ReadFull(f, start)
	return err == nil && string(start) == journal.Magic
}

// CheckDestination says why [Store.SaveAs] could not write to path, so that a
// long run need not end in that. It leaves nothing behind.
func CheckDestination(path string) error {
	f, err := journal.OpenRegular(path, os.O_RDWR)
	if err == nil {
		defer closeRead(f)
		return saveError(path, journal.CheckHeader(f))
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return saveError(path, err)
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".ulpscope-*")
	if err != nil {
		return saveError(path, err)
	}
	return saveError(path, errors.Join(probe.Close(), os.Remove(probe.Name())))
}

func saveError(path string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, journal.ErrNotSession):
		return fmt.Errorf("can't save to %s: it is %w, and was left as it is; choose another name", path, err)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("can't save to %s: %w; create its folder first", path, withoutPath(err))
	default:
		return fmt.Errorf("can't save to %s: %w", path, withoutPath(err))
	}
}

// withoutPath strips the operation and path from an error, for a message that names the file itself.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// closeRead closes what was only read, where a failure loses nothing.
func closeRead(c io.Closer) { _ = c.Close() }
