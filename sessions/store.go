package sessions

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
)

// Store is a live session, safe for goroutines. The workbench and its SSH
// guests share one.
//
// Methods that take a context wait for the disk, and perhaps for a lock. Those
// that don't, Close and Discard aside, return at once. A change shows in
// [Store.Snapshot] before it is written. If writing fails, the change is kept,
// goes to the recovery file if there are unsaved notes, and is tried again with the next one.
type Store struct {
	// disk is held during file operations, and is taken before mu.
	disk     sync.Mutex
	file     *file // nil until the session has a name
	recovery recoveryFile
	// spool is the temporary file of a session that [Read] took from a stream.
	spool *file

	mu sync.Mutex
	// These are copies of what file holds, so that looking never waits for the disk.
	path     string
	saved    *changes
	embedded map[string]embeddedInput
	warnings []string
	// folder is where the session is, if known, and embeddedIn the file that has its embedded inputs.
	folder, embeddedIn string
	// recoveryPath is likewise a copy of recovery's.
	recoveryPath string
	// pending is what file doesn't hold yet.
	pending     changes
	subscribers map[chan struct{}]bool
	hashed      map[string]hashedFile
}

// New returns an empty session with no name. It touches no file until a mark is made.
func New() *Store {
	return &Store{saved: new(changes), subscribers: map[chan struct{}]bool{}, hashed: map[string]hashedFile{}}
}

// Open reads a session file, which may be read-only or damaged; see
// [Session.Warnings]. It looks at no input. A recovery file opens as a session
// with no name and unsaved notes.
func Open(ctx context.Context, path string) (*Store, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, fmt.Errorf("can't open %s: %w", path, err)
	}
	f := newFile(absolute)
	if err := f.read(ctx); err != nil {
		return nil, fmt.Errorf("can't open %s: %w", path, withoutPath(err))
	}
	if info, err := os.Stat(absolute); err == nil && info.Size() == 0 {
		return nil, fmt.Errorf("can't open %s: the file is empty", path)
	}
	s := New()
	if s.recovery.adopt(ctx, absolute) {
		s.pending, s.warnings, s.recoveryPath = f.changes, f.allWarnings(), s.recovery.path
		return s, nil
	}
	s.file = f
	s.publish(nil)
	return s, nil
}

// Path is the absolute name of the session's file, or empty if it has none yet.
func (s *Store) Path() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.path
}

// Snapshot is the session as it is now. Its findings and excerpts are shared:
// don't modify them. To tell whether an entry's finding was replaced, compare
// [Entry.Created], not pointers.
func (s *Store) Snapshot() *Session {
	s.mu.Lock()
	defer s.mu.Unlock()
	session := s.current().session()
	session.Warnings = append(session.Warnings, s.warnings...)
	return session
}

// Unsaved reports whether there are marks or notes that the session's own file lacks.
func (s *Store) Unsaved() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.pending.list(), func(c *change) bool {
		saved := s.saved.last[c.key]
		return c.mark != nil || saved != nil && saved.mark != nil
	})
}

// Subscribe returns a channel that receives after entries, marks, warnings, the
// path or [Store.Unsaved] change. Changes in quick succession arrive as one.
// Cancel closes the channel.
func (s *Store) Subscribe() (changed <-chan struct{}, cancel func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	channel := make(chan struct{}, 1)
	s.subscribers[channel] = true
	return channel, sync.OnceFunc(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.subscribers, channel)
		close(channel)
	})
}

// PutFinding adds an entry under an ID from [NewID], or replaces that entry's
// finding and keeps its marks. Inputs is the set that the finding was made
// from, or nil. It should stay open, since inputs are hashed only on saving.
func (s *Store) PutFinding(ctx context.Context, id string, f *finding.Finding, inputs *input.Set) error {
	entry := NewEntry(withFolder(f))
	entry.ID = id
	c, err := newChange(entryRecord, entry)
	if err != nil {
		return err
	}
	c.inputs = inputs
	return s.commit(ctx, c)
}

// PutMark adds a mark, or replaces the one with its ID. It fills in ID
// and Created if they are empty.
func (s *Store) PutMark(ctx context.Context, mark Mark) error {
	c, err := s.markChange(mark)
	if err != nil {
		return err
	}
	return s.commit(ctx, c)
}

// ReviseMark replaces the mark with the ID old by one with a new ID. Where two
// people revise one mark at once, in any processes, both revisions stay.
func (s *Store) ReviseMark(ctx context.Context, old string, revised Mark) error {
	added, err := s.markChange(revised)
	if err != nil {
		return err
	}
	removed, err := newChange(unmarkRecord, identified{old})
	if err != nil {
		return err
	}
	return s.commit(ctx, added, removed)
}

func (s *Store) markChange(mark Mark) (*change, error) {
	if mark.ID == "" {
		mark.ID = NewID()
	}
	if mark.Created.IsZero() {
		mark.Created = s.markTime(mark.ID)
	}
	s.mu.Lock()
	in := s.current().last[key{entryRecord, mark.Entry}]
	s.mu.Unlock()
	// The entry may have the inputs' hashes, which outlast their times.
	if in != nil && mark.Basis != nil && len(mark.Basis.Inputs) > 0 && slices.EqualFunc(mark.Basis.Inputs, in.entry.Finding.Inputs, sameBytes) {
		mark.Basis = &Basis{Options: mark.Basis.Options, Inputs: in.entry.Finding.Inputs}
	}
	mark.Outdated = ""
	return newChange(markRecord, mark)
}

// markTime is when a mark was first made, so that editing it keeps its position.
func (s *Store) markTime(id string) time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c := s.current().last[key{markRecord, id}]; c != nil && c.mark != nil {
		return c.mark.Created
	}
	return time.Now().UTC()
}

// RemoveMark removes a mark and its note.
func (s *Store) RemoveMark(ctx context.Context, id string) error {
	c, err := newChange(unmarkRecord, identified{id})
	if err != nil {
		return err
	}
	return s.commit(ctx, c)
}

// SetCursor remembers where the workbench is. That is written with the next
// change, Save or Close. It fails only if a pane's state is not JSON.
func (s *Store) SetCursor(cursor Cursor) error {
	c, err := newChange(cursorRecord, cursor)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if now := s.current().last[c.key]; now == nil || !bytes.Equal(now.record.Payload, c.record.Payload) {
		s.pending.put(c)
	}
	return nil
}

// Refresh picks up what other processes have added to the file.
func (s *Store) Refresh(ctx context.Context) error {
	s.disk.Lock()
	defer s.disk.Unlock()
	if s.file == nil {
		return nil
	}
	err := s.file.read(ctx)
	s.publish(nil)
	if err != nil {
		return fmt.Errorf("can't read %s: %w", s.file.journal.Path, withoutPath(err))
	}
	return nil
}

// Follow refreshes the session every second until ctx ends. It polls because
// nothing announces another host's writes on NFS.
func (s *Store) Follow(ctx context.Context) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			_ = s.Refresh(ctx) // what was read stays, and the next write reports the trouble
		}
	}
}

// commit shows changes, then writes them.
func (s *Store) commit(ctx context.Context, all ...*change) error {
	s.mu.Lock()
	s.pending.put(all...)
	s.notify()
	s.mu.Unlock()

	s.disk.Lock()
	defer s.disk.Unlock()
	return s.flush(ctx)
}

// publish copies what was read from the file to where Snapshot sees it, and
// takes the written changes off the pending list. The caller holds disk.
func (s *Store) publish(written []*change) {
	s.mu.Lock()
	defer s.mu.Unlock()
	saved, warnings := s.file.changes.with(), s.file.allWarnings()
	changed := s.path != s.file.journal.Path || !slices.Equal(warnings, s.warnings) || !slices.Equal(saved.list(), s.saved.list())
	s.path, s.saved, s.warnings, s.embedded = s.file.journal.Path, saved, warnings, s.file.embedded.complete()
	s.folder, s.embeddedIn = filepath.Dir(s.path), s.path
	s.pending.drop(written)
	if vanished := s.file.takeVanished(); len(vanished) > 0 {
		s.pending = *new(changes).with(slices.Concat(vanished, s.pending.list())...)
	}
	if changed {
		s.notify()
	}
}

// current is the saved changes under the pending ones. The caller holds mu.
func (s *Store) current() *changes { return s.saved.with(s.pending.list()...) }

// notify wakes the subscribers. The caller holds mu.
func (s *Store) notify() {
	for channel := range s.subscribers {
		select {
		case channel <- struct{}{}:
		default:
		}
	}
}
