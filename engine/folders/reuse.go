package folders

import (
	"bytes"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/folders/internal/tree"
)

// reviewed is the source whose file was last accepted. Accepting is followed by a run that gives the
// new verdict, and a request can't carry results, so that run finds here those which still hold.
var reviewed atomic.Pointer[Source]

// clockTick is the coarsest step of file times. A file that was read within it of being written may change unseen.
const clockTick = 2 * time.Second

// takeReviewed gives the source that c's run follows on from, or nil. Only one run gets it.
func (c *comparer) takeReviewed() *Source {
	s := reviewed.Load()
	if s == nil || s.comparer.roots != c.roots || !slices.Equal(s.comparer.request.Inputs, c.request.Inputs) ||
		!bytes.Equal(s.comparer.request.Options, c.request.Options) || !reviewed.CompareAndSwap(s, nil) {
		return nil
	}
	return s
}

// reuseOrCompare takes a pair's result from earlier, which may be nil, if neither side has changed.
func (c *comparer) reuseOrCompare(ctx context.Context, earlier *Source, pair tree.Pair) *result {
	if earlier != nil {
		if r := earlier.standing(pair); r != nil {
			return r
		}
	}
	return c.compare(ctx, pair)
}

// standing is the result of a pair that is as it was, or nil.
func (s *Source) standing(pair tree.Pair) *result {
	was, err := s.lookUp(pair.Name)
	isFresh := func(stamp finding.Input) bool { return stamp.Modified.After(s.comparer.started.Add(-clockTick)) }
	if err != nil || was.status == Unreadable || !was.hasOnlyFiles() || was.pair != pair ||
		slices.ContainsFunc(was.stamps[:], isFresh) || s.checkStamps(&was) != nil {
		return nil
	}
	r := &result{pair: pair, file: was.file, form: was.form, stamps: was.stamps, thresholds: was.thresholds, rules: was.rules}
	if !was.hadFinding {
		return r
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	isWhole := func(d detail) bool { return d.file.Name == pair.Name && d.lacking == nil }
	if at := slices.IndexFunc(s.tally.detailed, isWhole); at >= 0 {
		r.finding = s.tally.detailed[at].finding
	} else {
		r.finding, r.brief = new(finding.Finding), true
	}
	return r
}
