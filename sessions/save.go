package sessions

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// closePatience bounds the last write, so that quitting never hangs on a lock.
const closePatience = 5 * time.Second

var errNoName = errors.New("the session has no file yet; save it under a name first")

// Save writes what the session's file still lacks, such as the cursor.
func (s *Store) Save(ctx context.Context) error {
	s.disk.Lock()
	defer s.disk.Unlock()
	if s.file == nil {
		return errNoName
	}
	return s.flush(ctx)
}

// SaveAs writes the session to path, embedded inputs included, and from then on
// writes each change there. If path is a session already, this one is added to
// it, and the store shows both. Any other file is refused. On failure the store
// stays with its old file.
func (s *Store) SaveAs(ctx context.Context, path string) error {
	s.disk.Lock()
	defer s.disk.Unlock()
	absolute, err := filepath.Abs(path)
	if err != nil {
		return saveError(path, err)
	}
	if s.file != nil && sameFile(absolute, s.file.journal.Path) {
		return s.flush(ctx)
	}
	if sameFile(absolute, s.recovery.path) {
		return saveError(path, errors.New("that is the recovery file, which saving removes; choose another name"))
	}
	s.mu.Lock()
	all := s.current().list()
	s.mu.Unlock()

	target := newFile(absolute)
	copied, err := s.copiedTo(filepath.Dir(absolute), all)
	if err == nil {
		err = writeChanges(ctx, target, copied)
	}
	if from := cmp.Or(s.file, s.spool); err == nil && from != nil {
		err = copyEmbedded(ctx, target, from)
	}
	if err != nil {
		return saveError(path, err)
	}
	s.file = target
	s.publish(all)
	return s.protectNotes()
}

// copiedTo is all as a copy in another folder must hold it: with what the
// session has lost, and with the way back to its entries' homes.
// The recovery file's folder is given as empty, and changes no way.
func (s *Store) copiedTo(folder string, all []*change) ([]*change, error) {
	s.mu.Lock()
	from, warnings := s.folder, s.warnings
	s.mu.Unlock()
	all = slices.Clone(all)
	back, unrelated := filepath.Rel(folder, from)
	for i, c := range all {
		if c.entry == nil || c.entry.Home == "" || from == "" || folder == "" || unrelated != nil {
			continue
		}
		var err error
		if all[i], err = withField(c, "to_home", filepath.ToSlash(filepath.Join(back, c.entry.ToHome))); err != nil {
			return nil, err
		}
	}
	for _, warning := range warnings {
		const lead = "This is a copy of a damaged session, so a finding may be missing. Of the original: "
		lost, err := newChange(lostRecord, loss{lead + warning})
		if err != nil {
			return nil, err
		}
		all = append(all, lost)
	}
	return all, nil
}

// withField sets one field of an entry, and keeps those that this version doesn't know.
func withField(c *change, name, value string) (*change, error) {
	var fields map[string]json.RawMessage
	err := json.Unmarshal(c.record.Payload, &fields)
	if err == nil {
		fields[name], err = json.Marshal(value)
	}
	if err != nil {
		return nil, err
	}
	return newChange(entryRecord, fields)
}

// KeepNotes makes sure that the unsaved notes are in the recovery file.
func (s *Store) KeepNotes() error {
	s.disk.Lock()
	defer s.disk.Unlock()
	return s.protectNotes()
}

// unkeptNotes lists the marks that the session's file lacks, a line each.
func (s *Store) unkeptNotes() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var text strings.Builder
	for _, mark := range s.pending.session().Marks {
		at := mark.Place
		place := cmp.Or(at.Label, "the whole finding")
		if at.Line > 0 {
			place = strings.TrimPrefix(fmt.Sprintf("%s, line %d of %s", at.Label, at.Line, finding.SideName(at.Input)), ", ")
		}
		fmt.Fprintf(&text, "\n  %s: %s", place, cmp.Or(mark.Note, "marked"))
	}
	return text.String()
}

// Close writes the cursor. Unsaved notes stay in the recovery file, and only a
// failure to keep them is an error. That error quotes them, as their last copy.
func (s *Store) Close() error {
	s.disk.Lock()
	defer s.disk.Unlock()
	defer s.recovery.release()
	// Someone who removed the file doesn't want it back for the cursor's sake.
	if s.file != nil && IsSession(s.file.journal.Path) {
		ctx, cancel := context.WithTimeout(context.Background(), closePatience)
		defer cancel()
		_ = s.writePending(ctx) // a read-only session is no fault
	}
	if s.spool != nil {
		_ = os.Remove(s.spool.journal.Path) // it holds nothing that the original lacks
	}
	err := s.protectNotes()
	if notes := s.unkeptNotes(); err != nil && notes != "" {
		return fmt.Errorf("%w\nthese notes could not be kept:%s", err, notes)
	}
	return err
}

// Discard deliberately drops whatever is unsaved, and removes the recovery file.
func (s *Store) Discard() error {
	s.disk.Lock()
	defer s.disk.Unlock()
	s.mu.Lock()
	s.pending = changes{}
	s.notify()
	s.mu.Unlock()
	return s.protectNotes()
}

// RecoveryPath is the file that holds the unsaved notes, or empty if there is none.
func (s *Store) RecoveryPath() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.recoveryPath
}

// flush writes the pending changes, or failing that protects the notes among
// them. The caller holds disk, as for all that follows.
func (s *Store) flush(ctx context.Context) error {
	saveErr := s.writePending(ctx)
	recoveryErr := s.protectNotes()
	switch {
	case saveErr == nil:
		return recoveryErr
	case recoveryErr != nil:
		return fmt.Errorf("%w; %w", saveErr, recoveryErr)
	case s.Unsaved():
		return fmt.Errorf("%w; the notes are kept for recovery until you save under another name", saveErr)
	default:
		return saveErr
	}
}

func (s *Store) writePending(ctx context.Context) error {
	if s.file == nil {
		return nil
	}
	// Twice, because the first write may find the file replaced, and so more to write.
	for range 2 {
		s.mu.Lock()
		pending := s.pending.list()
		s.mu.Unlock()
		if len(pending) == 0 {
			break
		}
		if err := writeChanges(ctx, s.file, pending); err != nil {
			s.publish(nil)
			return saveError(s.file.journal.Path, err)
		}
		s.publish(pending)
	}
	return nil
}

// protectNotes keeps the recovery file in step: the whole session while there
// are unsaved notes, and no file otherwise.
func (s *Store) protectNotes() error {
	var err error
	if s.Unsaved() {
		s.mu.Lock()
		all := s.current().list()
		s.mu.Unlock()
		if all, err = s.copiedTo("", all); err == nil {
			err = s.recovery.write(recordsOf(all))
		}
	} else {
		err = s.recovery.remove()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.recoveryPath = s.recovery.path
	return err
}

func writeChanges(ctx context.Context, to *file, all []*change) error {
	all = slices.Clone(all)
	for i, c := range all {
		var err error
		if c.inputs != nil {
			// An input that has changed since it was read has no true hash. Its size
			// and time are saved all the same, and flag it when the session is opened.
			entry := *c.entry
			entry.Finding, _ = Describe(ctx, entry.Finding, c.inputs)
			c, err = newChange(entryRecord, entry)
		}
		if err == nil && c.entry != nil && c.entry.Home == "" && len(allInputs(c.entry.Finding)) > 0 {
			c, err = withField(c, "home", filepath.Dir(to.journal.Path))
		}
		if err != nil {
			return err
		}
		all[i] = c
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return to.append(ctx, recordsOf(all)...)
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return a == b || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
