package sessions

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/sessions/internal/journal"
)

// ErrNotSession is the error for opening what doesn't start as a session does.
var ErrNotSession = journal.ErrNotSession

// Read opens a session under any name that an input may have: compressed, a
// pipe or host:path. It is never written back, so the store has no name.
func Read(ctx context.Context, inputs *input.Set, name string) (*Store, error) {
	source, err := inputs.Unpacked(ctx, name)
	if err != nil {
		return nil, err
	}
	content := bufio.NewReader(source)
	if start, err := content.Peek(len(journal.Magic)); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	} else if string(start) != journal.Magic {
		return nil, fmt.Errorf("can't open %s: %w", name, ErrNotSession)
	}
	spool, err := spoolSession(ctx, content)
	if err != nil {
		return nil, fmt.Errorf("can't open the session: %w", err)
	}
	s := New()
	s.spool, s.embeddedIn = spool, spool.journal.Path
	s.saved, s.warnings, s.embedded = spool.changes.with(), spool.allWarnings(), spool.embedded.complete()
	if opened, err := inputs.Open(ctx, name); err == nil && opened.Info().Path != "" {
		s.folder = filepath.Dir(opened.Info().Path)
	}
	return s, nil
}

// spoolSession reads a session through a private file, since embedded inputs are read later, in any order.
func spoolSession(ctx context.Context, content io.Reader) (*file, error) {
	temporary, err := os.CreateTemp("", "ulpscope-*.ulp")
	if err != nil {
		return nil, err
	}
	spool := newFile(temporary.Name())
	_, err = io.Copy(temporary, content)
	if err = errors.Join(err, temporary.Close()); err == nil {
		err = spool.read(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(temporary.Name()))
	}
	return spool, nil
}
