package folders

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ulpscope/ulpscope/engine/folders/internal/tree"
	"github.com/ulpscope/ulpscope/engine/input"
)

// Acceptance is a plan to make one file of a, the baseline, as it is in b.
type Acceptance struct {
	// Question says what would be done to which file, and Verb says it in a word.
	Question, Verb string
	// Done says it afterwards.
	Done string

	source *Source
	was    seen
}

// Accept plans to accept a file as the baseline. It changes nothing.
func (s *Source) Accept(name string) (*Acceptance, error) {
	was, err := s.lookUp(name)
	switch {
	case err != nil:
		return nil, err
	case was.status == Unreadable || was.status == Skipped:
		return nil, errors.New(name + " was not compared, so it can't be accepted")
	case !was.hasOnlyFiles():
		return nil, errors.New(name + " is not a regular file on both sides; move or remove it yourself")
	case was.stamps[0].SHA256 == was.stamps[1].SHA256:
		return nil, errors.New(name + " has the same bytes on both sides, so there is nothing to accept")
	}
	if err := s.checkStamps(&was); err != nil {
		return nil, err
	}
	a := &Acceptance{source: s, was: was}
	baseline, other := a.shown(0), a.shown(1)
	switch was.status {
	case OnlyInA:
		a.Verb, a.Question, a.Done = "delete", "Delete "+baseline+" from the baseline (a), since b lacks it?", "Deleted "+baseline+"."
	case OnlyInB:
		a.Verb, a.Question, a.Done = "add", "Add "+baseline+" to the baseline (a), as a copy of "+other+" (b)?", "Added "+baseline+"."
	default:
		a.Verb, a.Question, a.Done = "overwrite", "Overwrite the baseline "+baseline+" (a) with "+other+" (b)?", "Overwrote "+baseline+"."
	}
	if target, err := os.Readlink(a.path(0)); err == nil {
		a.Question += " It is a link: the link goes, and " + target + " stays as it is."
	}
	return a, nil
}

func (a *Acceptance) path(side int) string {
	return tree.Join(a.source.comparer.roots[side], a.was.pair.Name)
}

// shown is a side's path from the current folder. For the baseline it is the
// place that would really be written, since a link or a session may lead anywhere.
func (a *Acceptance) shown(side int) string {
	path := a.path(side)
	if side == 0 {
		path = resolveFolders(path)
	}
	here, err := os.Getwd()
	if err != nil {
		return path
	}
	for _, from := range []string{here, filepath.Dir(resolveFolders(filepath.Join(here, "x")))} {
		if short, err := filepath.Rel(from, path); err == nil && filepath.IsLocal(short) {
			return short
		}
	}
	return path
}

// resolveFolders follows the links among those of path's folders that exist.
func resolveFolders(path string) string {
	folder, base := filepath.Split(path)
	if target, err := filepath.EvalSymlinks(folder); err == nil {
		return filepath.Join(target, base)
	}
	if len(folder) <= len(filepath.VolumeName(folder))+1 {
		return path
	}
	return filepath.Join(resolveFolders(folder[:len(folder)-1]), base)
}

// Apply carries out the plan, unless either side has changed since it was
// compared. The baseline is replaced in one step and keeps its mode. The next
// browsed run of the same request reads only the files whose size or time has changed.
func (a *Acceptance) Apply(ctx context.Context) error {
	err := a.source.checkStamps(&a.was)
	if err == nil && a.was.status == OnlyInA {
		if err = a.read(ctx, 0, io.Discard); err == nil {
			err = os.Remove(a.path(0))
		}
	} else if err == nil {
		err = a.replace(ctx)
	}
	if err != nil {
		return fmt.Errorf("the baseline is left as it was: %w", err)
	}
	reviewed.Store(a.source)
	return nil
}

func (a *Acceptance) replace(ctx context.Context) error {
	modeFrom := a.path(0)
	if a.was.status == OnlyInB {
		modeFrom = a.path(1)
	}
	like, err := os.Stat(modeFrom)
	if err != nil {
		return err
	}
	folder, _ := filepath.Split(a.path(0))
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	temporary := folder + temporaryPrefix + rand.Text()
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("can't write in %s: %w", folder, inner.Err)
	}
	_ = file.Chmod(like.Mode().Perm()) // some file systems have no permissions
	err = cmp.Or(a.read(ctx, 1, file), file.Sync(), file.Close())
	if err == nil && a.was.status != OnlyInB {
		err = a.read(ctx, 0, io.Discard)
	}
	// Copying may have taken long, so look once more.
	if err = cmp.Or(err, a.source.checkStamps(&a.was)); err == nil {
		err = os.Rename(temporary, a.path(0))
	}
	if err != nil {
		_ = os.Remove(temporary) // the first error is the one to tell
	}
	return err
}

// read copies a side, and fails unless it has the very bytes that were compared. Size and time can be the same by chance.
func (a *Acceptance) read(ctx context.Context, side int, to io.Writer) error {
	set := input.NewSet(input.Options{})
	defer set.Close() //nolint:errcheck // it was only read
	from, err := set.Raw(ctx, a.path(side))
	if err != nil {
		return err
	}
	hash := sha256.New()
	if _, err := io.Copy(io.MultiWriter(hash, to), from); err != nil {
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != a.was.stamps[side].SHA256 {
		return a.source.changed(&a.was, side)
	}
	return nil
}
