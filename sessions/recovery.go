package sessions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/ulpscope/ulpscope/sessions/internal/filelock"
	"github.com/ulpscope/ulpscope/sessions/internal/journal"
)

// claimSuffix names the file whose lock shows that a recovery file's store is still running.
const claimSuffix = ".open"

// Recovery describes notes that were never saved. [Open] its Path to get them back.
type Recovery struct {
	Path     string
	Modified time.Time
	Marks    int
	// Command is the command line of the first finding.
	Command string
}

// Recoverable lists the user's recovery files that no running ulpscope is using, newest first.
func Recoverable(ctx context.Context) []Recovery {
	folder, err := recoveryFolder()
	if err != nil {
		return nil
	}
	names, _ := os.ReadDir(folder) // there is no folder before the first note
	var all []Recovery
	for _, name := range names {
		path := filepath.Join(folder, name.Name())
		info, err := name.Info()
		f := newFile(path)
		if err != nil || !strings.HasSuffix(path, ".ulp") || isClaimed(ctx, path) || f.read(ctx) != nil {
			continue
		}
		session := f.changes.session()
		found := Recovery{Path: path, Modified: info.ModTime(), Marks: len(session.Marks)}
		if len(session.Entries) > 0 {
			found.Command = session.Entries[0].Finding.Request.CommandLine()
		}
		all = append(all, found)
	}
	slices.SortFunc(all, func(a, b Recovery) int { return b.Modified.Compare(a.Modified) })
	return all
}

func recoveryFolder() (string, error) { return stateFolder("recovery") }

func stateFolder(name string) (string, error) {
	state := os.Getenv("XDG_STATE_HOME")
	if runtime.GOOS == "windows" {
		state = cmp.Or(state, os.Getenv("LocalAppData"))
	}
	if !filepath.IsAbs(state) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		state = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(state, "ulpscope", name), nil
}

// recoveryFile is where one store keeps its unsaved notes. The zero value has no file yet.
type recoveryFile struct {
	path    string
	unclaim func()
}

// adopt reports whether path is a recovery file, and takes it over unless another store is using it.
func (r *recoveryFile) adopt(ctx context.Context, path string) bool {
	folder, err := recoveryFolder()
	if err != nil || !sameFile(folder, filepath.Dir(path)) {
		return false
	}
	if !isClaimed(ctx, path) {
		r.path, r.unclaim = path, claim(path)
	}
	return true
}

func (r *recoveryFile) write(records []journal.Record) error {
	folder, err := recoveryFolder()
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err == nil {
		err = r.writeIn(folder, records)
	}
	if err != nil {
		return fmt.Errorf("can't keep the notes for recovery (%w); save the session elsewhere, or set XDG_STATE_HOME", err)
	}
	return nil
}

func (r *recoveryFile) writeIn(folder string, records []journal.Record) error {
	if r.path != "" {
		return journal.Replace(r.path, records)
	}
	path := filepath.Join(folder, time.Now().Format("2006-01-02-1504-")+NewID()[:6]+".ulp")
	unclaim := claim(path)
	if err := journal.Replace(path, records); err != nil {
		unclaim()
		return err
	}
	r.path, r.unclaim = path, unclaim
	return nil
}

func (r *recoveryFile) remove() error {
	if r.path == "" {
		return nil
	}
	if err := os.Remove(r.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("removing the recovery file: %w", err)
	}
	r.release()
	r.path = ""
	return nil
}

// release leaves the file for the next start to find.
func (r *recoveryFile) release() {
	if r.unclaim != nil {
		r.unclaim()
		r.unclaim = nil
	}
}

// claim hides path from [Recoverable] while this process lives. Where that
// fails, the notes are merely offered too early.
func claim(path string) (unclaim func()) {
	f, err := os.OpenFile(path+claimSuffix, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return func() {}
	}
	unlock, err := filelock.Lock(context.Background(), f, filelock.Shared, 0)
	return func() {
		if err == nil {
			unlock()
		}
		closeRead(f)
		_ = os.Remove(f.Name()) // unlocked, it claims nothing
	}
}

func isClaimed(ctx context.Context, path string) bool {
	f, err := journal.OpenRegular(path+claimSuffix, os.O_RDWR)
	if err != nil {
		return false
	}
	defer closeRead(f)
	unlock, err := filelock.Lock(ctx, f, filelock.Exclusive, 0)
	if err == nil {
		unlock()
	}
	return errors.Is(err, filelock.ErrBusy)
}
