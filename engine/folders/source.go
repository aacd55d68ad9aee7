package folders

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/folders/internal/tree"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// Source gives the files of a run, also while it goes on. It is safe for goroutines.
type Source struct {
	comparer *comparer

	mu    sync.Mutex
	tally *tally
	// seen is by the files' names. It is nil where nobody browses.
	seen map[string]seen
}

// seen is how a pair was when it was compared.
type seen struct {
	pair   tree.Pair
	status Status
	form   Form
	stamps [2]finding.Input
	// The rest is for the run that follows an acceptance.
	file       File
	thresholds []numdiff.Threshold
	rules      []numdiff.RuleUse
	hadFinding bool
}

func (s *Source) add(ctx context.Context, r *result, total int64, progress func(engine.Progress)) {
	if ctx.Err() != nil { // the file was cut short, through no fault of its own
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tally.add(r)
	if s.seen != nil {
		s.seen[r.file.Name] = seen{r.pair, r.file.Status, r.form, r.stamps, r.file, r.thresholds, r.rules, r.finding != nil}
	}
	if progress != nil {
		progress(engine.Progress{Done: int64(len(s.tally.figures.Files)), Total: total, Unit: "file"})
	}
}

// Files lists those compared so far, worst first.
func (s *Source) Files() []File {
	s.mu.Lock()
	files := slices.Clone(s.tally.figures.Files)
	s.mu.Unlock()
	slices.SortFunc(files, worse)
	return files
}

func (s *Source) lookUp(name string) (seen, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	was, ok := s.seen[name]
	if !ok {
		return was, fmt.Errorf("%s is not among the files that were compared", name)
	}
	return was, nil
}

// Request is the request that compares one file, without reading it. A side that lacks the file counts as empty.
func (s *Source) Request(name string) (finding.Request, error) {
	was, err := s.lookUp(name)
	if err != nil {
		return finding.Request{}, err
	}
	if was.status == Unreadable || was.status == Skipped || was.form == Bytes || !was.hasOnlyFiles() {
		return finding.Request{}, errors.New("there are no numbers to show in " + name)
	}
	return s.comparer.requestFor(was.pair, was.form)
}

func (was *seen) hasOnlyFiles() bool {
	return !slices.ContainsFunc(was.pair.Sides[:], func(n tree.Node) bool { return n.Kind != tree.File && n.Kind != tree.Absent })
}

// Open carries out a file's [Source.Request] for browsing, unless the file has
// changed since it was compared. The file stays open until ctx ends; env.Inputs is not used.
func (s *Source) Open(ctx context.Context, name string, env engine.Env) (*finding.Finding, error) {
	request, err := s.Request(name)
	if err != nil {
		return nil, err
	}
	was, _ := s.lookUp(name) // Request has found it
	if err := s.checkStamps(&was); err != nil {
		return nil, err
	}
	env.Inputs = input.NewSet(input.Options{Dir: request.Dir, Keep: true})
	context.AfterFunc(ctx, func() { _ = env.Inputs.Close() }) // they were only read
	return runFor(was.form)(ctx, request, env)
}

// checkStamps makes sure that each side has the size and time that it had, or is still absent.
func (s *Source) checkStamps(was *seen) error {
	for side, stamp := range was.stamps {
		path := tree.Join(s.comparer.roots[side], was.pair.Name)
		if was.pair.Sides[side].Kind == tree.Absent {
			if _, err := os.Lstat(path); err == nil {
				return s.changed(was, side)
			}
		} else if now, err := os.Stat(path); err != nil || !now.Mode().IsRegular() || now.Size() != stamp.Size || !now.ModTime().Equal(stamp.Modified) {
			return s.changed(was, side)
		}
	}
	return nil
}

func (s *Source) changed(was *seen, side int) error {
	return fmt.Errorf("%s has changed since it was compared; compare again", s.comparer.nameOf(side, was.pair.Name))
}
