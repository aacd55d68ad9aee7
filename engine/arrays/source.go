package arrays

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/ulpscope/ulpscope/engine/arrays/internal/compare"
	"github.com/ulpscope/ulpscope/engine/arrays/internal/stored"
	"github.com/ulpscope/ulpscope/engine/finding"
)

// Query asks for some of an array's elements.
type Query struct {
	Array string
	// From is the first position to look at, and Backward goes down from there.
	From     int64
	Backward bool
	Count    int
	// Least leaves out the elements of a lesser status.
	Least finding.Status
	// Low and High, unless nil, are the first and last index to take on each axis.
	Low, High []int64
}

func (q *Query) takes(status finding.Status, index func() []int64) bool {
	if q.Least != finding.Neutral && status != finding.Failing && status != q.Least {
		return false
	}
	if q.Low == nil {
		return true
	}
	for axis, place := range index() {
		if axis < min(len(q.Low), len(q.High)) && (place < q.Low[axis] || place > q.High[axis]) {
			return false
		}
	}
	return true
}

// Kept answers a query from the elements that a finding keeps.
func (a *Array) Kept(q Query) []Element {
	found := slices.DeleteFunc(slices.Clone(a.Elements), func(e Element) bool {
		return e.Position != q.From && e.Position < q.From != q.Backward || !q.takes(e.Status, func() []int64 { return e.Index })
	})
	if q.Backward {
		slices.Reverse(found)
	}
	return found[:min(len(found), q.Count)]
}

// Source reads any element of a finished comparison. It is safe for goroutines.
type Source struct {
	comparison *comparison

	mu sync.Mutex
	// pair is the latest array asked for, ready to be read at random.
	pair   pair
	result *result
}

// Elements answers a query, in the order in which it goes. The first for a
// compressed array takes as long as unpacking that does.
func (s *Source) Elements(ctx context.Context, q Query) ([]Element, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.prepare(ctx, q.Array); err != nil {
		return nil, err
	}
	r, way, low, high := s.result, int64(1), int64(0), s.result.Compared-1
	if first, ok := r.Position(q.Low); ok && q.Low != nil {
		low = first
	}
	if last, ok := r.Position(q.High); ok && q.High != nil {
		high = last
	}
	at := max(q.From, low)
	if q.Backward {
		way, at = -1, min(q.From, high)
	}
	least := map[finding.Status]compare.Level{finding.Tolerated: compare.ToleratedLevel, finding.Failing: compare.FailingLevel}[q.Least]
	var found []Element
	var raw [2][]byte
	for at >= low && at <= high && len(found) < q.Count {
		start := at / compare.Block * compare.Block
		end := min(start+compare.Block, r.Compared)
		if r.blocks[at/compare.Block] < least {
			if at = end; q.Backward {
				at = start - 1
			}
			continue
		}
		for side, array := range s.pair {
			size := int(end-start) * array.Type.Size
			raw[side] = slices.Grow(raw[side][:0], size)[:size]
			if err := array.Read(raw[side], start); err != nil {
				return nil, err
			}
		}
		for ; at >= start && at < end && len(found) < q.Count; at += way {
			p := compare.Pair{Position: at}
			for side, t := range r.judge.Types {
				copy(p.Raw[side][:t.Size], raw[side][int(at-start)*t.Size:])
			}
			r.judge.Pair(p.Raw[0][:], p.Raw[1][:], &p.Judgement)
			if q.takes(statusOf(&p.Judgement), func() []int64 { return r.Index(at) }) {
				found = append(found, r.element(&p))
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func (s *Source) prepare(ctx context.Context, name string) error {
	if s.result != nil && s.result.Name == name {
		return nil
	}
	results := s.comparison.results
	at := slices.IndexFunc(results, func(r *result) bool { return r.Name == name && r.judge != nil })
	if at < 0 {
		return fmt.Errorf("no array called %q was compared", name)
	}
	next, err := s.comparison.open(ctx, results[at])
	if err == nil {
		_, err = next.align(ctx)
	}
	if err == nil {
		err = next.each(func(a *stored.Array) error { return a.MakeRandom(ctx) })
	}
	if err != nil {
		next.close()
		return err
	}
	s.pair.close()
	s.pair, s.result = next, results[at]
	return nil
}
