package numdiff

import (
	"cmp"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// quotation is some neighbouring rows, and their rank among all that a finding quotes.
type quotation struct {
	title string
	rank  int
	rows  []Row
}

func (q *quotation) span() Range { return Range{q.rows[0].Index, q.rows[len(q.rows)-1].end()} }

// excerpts quotes the first failure and the worst pair, and after them the
// next few of each and the first tolerated differences, joined where they touch.
func (t *totals) excerpts() []finding.Excerpt {
	var leading, further []quotation
	add := func(to *[]quotation, title string, rows []Row) {
		*to = append(*to, quotation{title, len(leading) + len(further), rows})
	}
	for i, rows := range t.first[finding.Failing] {
		if i == 0 {
			add(&leading, "First failure", rows)
		} else {
			add(&further, "Further failures", rows)
		}
	}
	for i, pair := range t.worst.pairs[:min(storedWorst, len(t.worst.pairs))] {
		if i == 0 && (leading == nil || pair.Row >= leading[0].span().End || pair.Row < leading[0].span().First) {
			add(&leading, "Worst pair", pair.context)
		} else {
			add(&further, "Among the worst", pair.context)
		}
	}
	for _, rows := range t.first[finding.Tolerated] {
		add(&further, "First tolerated differences", rows)
	}

	var excerpts []finding.Excerpt
	for _, q := range slices.Concat(leading, joined(withoutRowsOf(leading, further))) {
		excerpts = append(excerpts, Excerpt(q.title, q.rows))
	}
	return excerpts
}

// withoutRowsOf drops the quotations that add nothing to those already made.
func withoutRowsOf(made, all []quotation) []quotation {
	return slices.DeleteFunc(all, func(q quotation) bool {
		return slices.ContainsFunc(made, func(m quotation) bool { return m.span().First <= q.span().First && q.span().End <= m.span().End })
	})
}

// joined merges the quotations that touch, each under its best rank.
func joined(all []quotation) []quotation {
	slices.SortStableFunc(all, func(x, y quotation) int { return cmp.Compare(x.span().First, y.span().First) })
	var runs []quotation
	for _, q := range all {
		if len(runs) == 0 || q.span().First > runs[len(runs)-1].span().End {
			runs = append(runs, quotation{q.title, q.rank, slices.Clone(q.rows)})
			continue
		}
		run := &runs[len(runs)-1]
		covered := int(run.span().End - q.span().First)
		if run.rows = append(run.rows, q.rows[min(covered, len(q.rows)):]...); q.rank < run.rank {
			run.title, run.rank = q.title, q.rank
		}
	}
	slices.SortFunc(runs, func(x, y quotation) int { return x.rank - y.rank })
	return runs
}
