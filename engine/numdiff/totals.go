package numdiff

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/decades"
)

// totals adds up the tallies of blocks, in order.
type totals struct {
	rules *rules
	names [2]string
	// brief keeps only the rows that the headline needs.
	brief bool

	counts
	rows      int64
	lines     [2]int64
	histogram histogram
	likeness  likeness
	maxUsed   float64
	columns   columnSet
	worst     ranking
	profile   profile
	structure structure
	// uses has what each clause of the rules did.
	uses []RuleUse
	// first holds the first rows of each status, and those around them.
	first          map[finding.Status][][]Row
	firstFailure   *Located
	firstNonFinite *Located
	firstNaN       int64

	shifts shiftDetector
	// legacy has the headings in force at the end of the last block, and inherited those at its start.
	legacy, inherited legacy
	pair              linePair
}

func newTotals(r *rules, names [2]string, keep int) *totals {
	return &totals{
		rules: r, names: names, worst: ranking{keep: keep}, first: map[finding.Status][][]Row{},
		pair: linePair{rules: r}, uses: make([]RuleUse, len(r.clauses)),
	}
}

// accept adds the next block, unless it was a wrong guess.
func (t *totals) accept(j *job) bool {
	j.firstRow = t.rows
	shifts := t.shifts
	if shifted := shifts.observe(&j.block, j.tally.rows); j.guessed && (shifted || j.tally.outOfStep) {
		return false
	}
	t.shifts = shifts

	found := &j.tally
	t.merge(&found.counts)
	for i, use := range found.uses {
		t.uses[i].Add(use)
	}
	t.histogram.merge(&found.histogram)
	t.likeness.merge(&found.likeness)
	t.maxUsed = max(t.maxUsed, found.maxUsed)
	t.firstNaN = earliest(t.firstNaN, found.firstNaN)
	t.inherited = t.legacy
	for _, l := range found.layouts {
		t.columns.add(l, found.headings.after(l.headingChanges, t.inherited.headings), t.rules.comma[sideA])
	}
	if t.firstNonFinite == nil && found.firstNonFinite.layout != nil {
		t.firstNonFinite = new(found.firstNonFinite.locate(&j.block))
	}

	view := &blockView{block: &j.block, log: found.headings, inherited: t.inherited.headings, pair: &t.pair}
	t.worst.add(found.worst, view, !t.brief)
	t.quote(found.rows, view)
	t.quoteColumns(found.rows, view)
	t.profile.add(found.rows)
	t.structure.add(found.rows, view)
	t.advance(j)
	return true
}

func (t *totals) advance(j *job) {
	if log := j.tally.headings; len(log) > 0 {
		t.legacy = legacy{log.after(len(log), nil).clone(), t.rules.byLabel && log[len(log)-1].open}
	}
	for _, step := range j.script {
		t.rows += int64(step.Count)
		for side := range t.lines {
			if step.Op.Has(side) {
				t.lines[side] += int64(step.Count)
			}
		}
	}
}

func (t *totals) figures() Figures {
	all, _, _ := t.columns.total()
	f := Figures{
		Compared: t.compared, Differing: t.differing(), Failing: t.failing,
		TextMismatches: t.structure.mismatches.count,
		OnlyInA:        t.structure.only[sideA].count, OnlyInB: t.structure.only[sideB].count,
		MaxAbs: finding.Float(all.maxAbs.abs), MaxRel: finding.Float(all.maxRel.rel),
		MeanAbs: mean(all.sumAbs, all.count), MeanPercent: 100 * mean(all.sumRel, all.count),
		Thresholds: t.thresholds(),
		NonFinite:  t.outcomes[nonFiniteDifference], BothNaN: t.outcomes[bothNaN], SignedZeros: t.outcomes[signedZero],
		LinesA: t.lines[sideA], LinesB: t.lines[sideB], Rows: t.rows,
		Worst: located(t.worst.pairs[:min(storedWorst, len(t.worst.pairs))]),
		Rules: t.ruleUses(), Ignored: t.ignoredPairs,
	}
	if t.brief {
		f.Worst = largestFailure(f.Worst)
	} else {
		f.Lead, f.Columns, f.Profile = t.lead(), t.columns.figures(), t.profile.figures(t.lines[sideA])
	}
	if t.rules.hasLimit() {
		f.ToleranceUsed = new(finding.Float(t.maxUsed))
	}
	return f
}

// thresholds has Sharp's five rows, after finer ones where these say more.
func (t *totals) thresholds() []Threshold {
	var rows []Threshold
	decades.Thresholds(func(decade int) (int64, float64) {
		_, above := t.histogram.split(decade)
		return above.count, above.maxAbs
	}, func(percent, maxAbs float64, count int64) {
		rows = append(rows, Threshold{finding.Float(percent), finding.Float(maxAbs), count})
	})
	slices.Reverse(rows)
	return rows
}

func (t *totals) verdict() finding.Verdict {
	_, ofBlocks := t.rules.openBlock()
	return finding.Worst(ofBlocks, t.verdictOfRows())
}

func (t *totals) verdictOfRows() finding.Verdict {
	switch {
	case t.failing > 0 || t.structure.differs():
		return finding.Fail
	case t.compared == 0 && (t.textRows == 0 || t.ignoresAny()):
		return finding.Inconclusive
	}
	return finding.Pass
}
