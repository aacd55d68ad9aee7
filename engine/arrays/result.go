package arrays

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"github.com/ulpscope/ulpscope/engine/arrays/internal/compare"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/decades"
	"github.com/ulpscope/ulpscope/engine/internal/npy"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// A finding lists mostListed arrays, and has elements and maps for the mostDetailed worst.
const mostListed, mostDetailed = 2000, 24

// result is what is known of one array.
type result struct {
	Array
	// flagged marks an array that --ignore names, and countsDigits a tolerance with last-digit in it.
	flagged, countsDigits bool
	judge                 *compare.Judge
	// tally is dropped for all but the worst arrays, which leaves worst to rank the others.
	tally *compare.Tally
	worst compare.Judgement
	// firstNaN is the place of the first pair that is NaN on both sides.
	firstNaN string
	// blocks has the highest level in each block, for browsing.
	blocks []compare.Level
}

func (r *result) take(t *compare.Tally) {
	r.Totals, r.Tolerance = totalsOf(t), r.judge.String()
	if r.judge.HasFormat {
		r.Format = r.judge.Format.String()
	}
	if first := t.FirstOf[compare.BothNaN]; first != nil {
		r.firstNaN = r.place(first)
	}
	switch {
	case r.Failing > 0:
		r.State = Failed
	case r.Differing > 0:
		r.State = Tolerated
	case r.Compared > 0:
		r.State = Equal
	default:
		r.State = Empty
	}
	if t.Places != nil {
		r.tally, r.worst = t, t.Worst[0].Judgement
		r.Where = r.gathering()
	}
}

func totalsOf(t *compare.Tally) Totals {
	totals := Totals{
		Compared: t.Compared, Differing: t.Differing(), Failing: t.Failing(),
		MaxAbs: finding.Float(t.MaxAbs.Abs), MaxRel: finding.Float(t.MaxRel.Rel),
		NonFinite: t.Outcomes[compare.NonFinite], BothNaN: t.Outcomes[compare.BothNaN], SignedZeros: t.Outcomes[compare.SignedZero],
	}
	if t.Outcomes[compare.Finite] > 0 && t.MaxULPs != compare.NoULPs {
		totals.MaxULPs = new(t.MaxULPs)
	}
	return totals
}

// keep adds a result, and now and then lets go of the details of all but the worst.
func (c *comparison) keep(r *result) {
	if c.results = append(c.results, r); len(c.results)%1024 == 0 {
		c.rank()
	}
}

func (c *comparison) rank() {
	order := []State{Failed, ShapeMismatch, OnlyInA, OnlyInB, Tolerated, Equal, Empty, Ignored}
	slices.SortStableFunc(c.results, func(x, y *result) int {
		return cmp.Or(slices.Index(order, x.State)-slices.Index(order, y.State), compare.Worse(&x.worst, &y.worst))
	})
	detailed := 0
	for _, r := range c.results {
		if r.tally != nil {
			if detailed++; detailed > mostDetailed {
				r.tally = nil
			}
		}
	}
}

// among lists the results that are in any of the states, worst first.
func (c *comparison) among(states ...State) []*result {
	return slices.DeleteFunc(slices.Clone(c.results), func(r *result) bool { return !slices.Contains(states, r.State) })
}

func (r *result) place(p *compare.Pair) string {
	return (&Element{Array: r.Name, Index: r.Index(p.Position)}).Place()
}

func (r *result) element(p *compare.Pair) Element {
	types := r.judge.Types
	e := Element{
		Array: r.Name, Index: r.Index(p.Position), Position: p.Position, Status: statusOf(&p.Judgement),
		BitsA: bitsText(types[0], p.Raw[0][:]), BitsB: bitsText(types[1], p.Raw[1][:]),
		Difference: numdiff.Difference{
			A: compare.Text(types[0], types[1], p.Raw[0][:]), B: compare.Text(types[1], types[0], p.Raw[1][:]),
			Abs: finding.Float(p.Abs), Rel: finding.Float(p.Rel), Failing: p.Failing,
		},
	}
	if p.Outcome == compare.Finite && p.ULPs != compare.NoULPs {
		e.ULPs = new(p.ULPs)
	}
	return e
}

func statusOf(v *compare.Judgement) finding.Status {
	switch {
	case v.Failing:
		return finding.Failing
	case v.Outcome >= compare.Finite:
		return finding.Tolerated
	}
	return finding.Neutral
}

func bitsText(t npy.Type, raw []byte) string {
	if t.Kind == npy.Complex {
		return fmt.Sprintf("0x%0*x 0x%0*x", t.Size, t.Bits(raw), t.Size, t.Bits(raw[t.Size/2:]))
	}
	return fmt.Sprintf("0x%0*x", 2*t.Size, t.Bits(raw))
}

// detailed is the array with its elements and its map, if they were kept.
func (r *result) detailed() Array {
	a := r.Array
	if r.tally == nil {
		return a
	}
	pairs := slices.Concat(r.tally.First[0], r.tally.First[1], r.tally.Worst)
	for _, p := range []*compare.Pair{r.tally.FirstOf[compare.NonFinite], &r.tally.MaxAbs, &r.tally.MaxRel} {
		if p != nil && p.Abs > 0 {
			pairs = append(pairs, *p)
		}
	}
	slices.SortFunc(pairs, func(x, y compare.Pair) int { return cmp.Compare(x.Position, y.Position) })
	for _, p := range slices.CompactFunc(pairs, func(x, y compare.Pair) bool { return x.Position == y.Position }) {
		a.Elements = append(a.Elements, r.element(&p))
	}
	if p := r.tally.Places; r.Compared > 1 {
		a.Map = &Map{RowAxis: p.RowAxis, ColumnAxis: p.ColumnAxis, RowStep: 1, ColumnStep: 1 << p.Shifts[p.ColumnAxis]}
		if p.RowAxis >= 0 {
			a.Map.RowStep <<= p.Shifts[p.RowAxis]
		}
		for levels := range slices.Chunk(p.Cells, p.Columns) {
			row := make([]byte, len(levels))
			for i, level := range levels {
				row[i] = byte(cellOf(level))
			}
			a.Map.Rows = append(a.Map.Rows, string(row))
		}
	}
	return a
}

func (c *comparison) figures() Figures {
	mean := func(sum *big.Float) finding.Float {
		total, _ := sum.Float64()
		return finding.Float(total / float64(max(1, c.total.Outcomes[compare.Finite])))
	}
	f := Figures{
		Totals:  totalsOf(c.total),
		OnlyInA: int64(len(c.among(OnlyInA))), OnlyInB: int64(len(c.among(OnlyInB))), ShapeMismatches: int64(len(c.among(ShapeMismatch))),
		MeanAbs: mean(&c.total.SumAbs), MeanPercent: 100 * mean(&c.total.SumRel), Thresholds: c.thresholds(),
		Worst: c.worst(), Arrays: []Array{}, Omitted: int64(max(0, len(c.results)-mostListed)), Rules: c.uses,
	}
	if slices.ContainsFunc(c.results, func(r *result) bool { return r.judge != nil && r.judge.Tolerates() }) {
		f.ToleranceUsed = new(finding.Float(c.total.MaxUsed))
	}
	for _, r := range c.results[:min(len(c.results), mostListed)] {
		f.Arrays = append(f.Arrays, r.detailed())
	}
	return f
}

// worst can't miss a pair, since more arrays keep their details than there are pairs to list.
func (c *comparison) worst() []Element {
	type candidate struct {
		*compare.Pair
		in *result
	}
	var all []candidate
	for _, r := range c.results {
		for i := 0; r.tally != nil && i < len(r.tally.Worst); i++ {
			all = append(all, candidate{&r.tally.Worst[i], r})
		}
	}
	slices.SortStableFunc(all, func(x, y candidate) int { return compare.Worse(&x.Judgement, &y.Judgement) })
	worst := []Element{}
	for _, p := range all[:min(len(all), compare.Kept)] {
		worst = append(worst, p.in.element(p.Pair))
	}
	return worst
}

func (c *comparison) thresholds() []numdiff.Threshold {
	var rows []numdiff.Threshold
	decades.Thresholds(func(decade int) (int64, float64) {
		next := compare.Level(decade + 1 - decades.Lowest)
		above := c.total.Sum(compare.ToleratedLevel+next, compare.FailingLevel)
		above.Add(c.total.Sum(compare.FailingLevel+next, compare.NonFiniteLevel))
		return above.Count, above.MaxAbs
	}, func(percent, maxAbs float64, count int64) {
		rows = append(rows, numdiff.Threshold{Percent: finding.Float(percent), MaxAbs: finding.Float(maxAbs), Count: count})
	})
	slices.Reverse(rows)
	return rows
}
