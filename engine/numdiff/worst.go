package numdiff

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// How many of the worst pairs a finding holds, and a live source.
const (
	storedWorst = 20
	liveWorst   = 1000
)

// severity orders finite pairs: by the share of the tolerance that they take, so
// that failures come first, or without a tolerance by their relative error.
func severity(used, rel float64) float64 {
	const aboveAnyShare = 1e100
	if used <= aboveAnyShare {
		return used
	}
	return aboveAnyShare * max(1, aboveAnyShare*rel)
}

// candidate is a pair that may be among the worst. It points into its block.
type candidate struct {
	severity   float64
	row, field int
	rule       int
	line       [2]int64
	layout     *layout
	a, b       numtext.Number
	raw        [2][]byte
	judgement  judgement
}

// consider keeps c for now. Ties go to the earlier pair, so the floor can rise
// as soon as there are enough.
func (t *tallier) consider(c candidate) {
	if t.worst = append(t.worst, c); len(t.worst) >= 2*t.keep {
		t.worst = worstFirst(t.worst, t.keep)
		t.floor = t.worst[t.keep-1].severity
	}
}

func worstFirst(candidates []candidate, keep int) []candidate {
	slices.SortFunc(candidates, func(x, y candidate) int {
		return cmp.Or(cmp.Compare(y.severity, x.severity), x.row-y.row, x.field-y.field)
	})
	return candidates[:min(keep, len(candidates))]
}

// locate copies c out of its block. The layout must have been named.
func (c *candidate) locate(b *block) Located {
	return Located{
		Row: b.firstRow + int64(c.row), LineA: c.line[sideA], LineB: c.line[sideB],
		Column:     utf8.RuneCount(c.raw[sideA][:c.a.Start]) + 1,
		Label:      c.layout.label(c.field),
		Rule:       c.rule,
		Difference: c.judgement.difference(number{&c.a, c.raw[sideA]}, number{&c.b, c.raw[sideB]}),
	}
}

func (j *judgement) difference(a, b number) Difference {
	return Difference{A: string(a.text()), B: string(b.text()), Abs: finding.Float(j.Abs), Rel: finding.Float(j.Rel), Failing: j.failing}
}

// ranked is one of the worst pairs. Those that a finding will hold have the rows around them.
type ranked struct {
	Located
	severity float64
	context  func() []Row
}

// ranking holds the worst pairs so far, worst first.
type ranking struct {
	keep  int
	pairs []ranked
}

// floor is the severity that a later pair must beat.
func (r *ranking) floor() float64 {
	if len(r.pairs) < r.keep {
		return -1
	}
	return r.pairs[r.keep-1].severity
}

// add merges a block's candidates. The slice
// of pairs is replaced and not changed, so that it can be shared.
func (r *ranking) add(candidates []candidate, view *blockView, quotes bool) {
	floor := r.floor()
	candidates = worstFirst(slices.DeleteFunc(candidates, func(c candidate) bool { return c.severity <= floor }), r.keep)
	if len(candidates) == 0 {
		return
	}
	old, merged := r.pairs, make([]ranked, 0, min(r.keep, len(r.pairs)+len(candidates)))
	for len(merged) < cap(merged) {
		if len(candidates) == 0 || len(old) > 0 && old[0].severity >= candidates[0].severity {
			merged, old = append(merged, old[0]), old[1:]
			continue
		}
		c := &candidates[0]
		pair := ranked{Located: c.locate(view.block), severity: c.severity}
		if quotes && len(merged) < storedWorst {
			pair.context = view.quote(c.row, c.field, 1)
		}
		merged, candidates = append(merged, pair), candidates[1:]
	}
	r.pairs = merged
}

// largestFailure keeps only the failing pair with the largest relative difference, if any fails.
func largestFailure(pairs []Located) []Located {
	if pairs = slices.DeleteFunc(pairs, func(p Located) bool { return !p.Failing }); len(pairs) == 0 {
		return nil
	}
	return []Located{slices.MaxFunc(pairs, func(x, y Located) int { return cmp.Compare(x.Rel, y.Rel) })}
}

func located(pairs []ranked) []Located {
	all := make([]Located, len(pairs))
	for i := range pairs {
		all[i] = pairs[i].Located
	}
	return all
}
