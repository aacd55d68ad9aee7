package numdiff

import (
	"cmp"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/align"
)

// How many of the first rows and columns a finding quotes, and with how many rows on each side.
const (
	quotedFailures  = 20
	quotedTolerated = 3
	quotedColumns   = 32
	quotedContext   = 2
)

// quote keeps the first differing rows.
func (t *totals) quote(rows []differingRow, view *blockView) {
	failing, tolerated := quotedFailures-len(t.first[finding.Failing]), quotedTolerated-len(t.first[finding.Tolerated])
	if t.failing == 0 && !slices.ContainsFunc(rows, isFailing) {
		failing = 0
	}
	if t.brief {
		failing, tolerated = 0, 0
	}
	for i := range rows {
		if failing+tolerated == 0 && (t.firstFailure != nil || t.failing == 0) {
			return
		}
		row, wanted := &rows[i], &tolerated
		if row.failing {
			wanted = &failing
		}
		if *wanted > 0 {
			*wanted--
			t.first[row.status()] = append(t.first[row.status()], view.around(row.index, anyField, quotedContext))
		}
		if t.firstFailure == nil && row.failing && row.op == align.Both && !row.mismatch {
			t.firstFailure = failureIn(view.around(row.index, anyField, 0)[0], "")
		}
	}
}

// failureIn finds a row's first failing pair, with the label if that is not empty.
func failureIn(row Row, label string) *Located {
	i := slices.IndexFunc(row.A.Spans[:len(row.Pairs)], func(s finding.Span) bool { return s.Status == finding.Failing && (label == "" || s.Label == label) })
	if i < 0 {
		return nil
	}
	span := row.A.Spans[i]
	return &Located{Row: row.Index, LineA: row.A.Number, LineB: row.B.Number, Column: span.Column, Label: span.Label, Rule: span.Rule, Difference: row.Pairs[i].Difference}
}

// quoteColumns keeps the rows where columns first fail, since the headline may lead with one.
func (t *totals) quoteColumns(rows []differingRow, view *blockView) {
	context := quotedContext
	if t.brief {
		context = 0
	}
	for _, c := range t.columns.all[:min(quotedColumns, len(t.columns.all))] {
		if c.failing.count == 0 || c.firstRows != nil {
			continue
		}
		isFirst := func(r differingRow) bool { return r.op == align.Both && r.line[sideA] == c.failing.first.line }
		c.firstRows = view.around(rows[slices.IndexFunc(rows, isFirst)].index, anyField, context)
	}
}

// quotation is some neighbouring rows, and their rank among all that a finding quotes.
type quotation struct {
	title string
	rank  int
	rows  []Row
}

func (q *quotation) span() Range { return Range{q.rows[0].Index, q.rows[len(q.rows)-1].end()} }

func (q *quotation) holds(r Range) bool { return q.span().First <= r.First && r.End <= q.span().End }

// excerpts quotes the first failure and the worst pair, and after them the
// next few of each and the first tolerated differences, joined where they touch.
func (t *totals) excerpts() []finding.Excerpt {
	var leading, further []quotation
	add := func(to *[]quotation, title string, rows []Row) {
		*to = append(*to, quotation{title, len(leading) + len(further), rows})
	}
	if results, aside := t.columns.results(); aside != nil && results != nil && firstToPart(results).firstRows != nil {
		lead := firstToPart(results)
		add(&leading, "First failure in "+lead.label, lead.firstRows)
	}
	for i, rows := range t.first[finding.Failing] {
		if i == 0 {
			add(&leading, "First failure", rows)
		} else {
			add(&further, "Further failures", rows)
		}
	}
	for i, pair := range t.worst.pairs[:min(storedWorst, len(t.worst.pairs))] {
		if i == 0 && !slices.ContainsFunc(leading, func(q quotation) bool { return q.holds(Range{pair.Row, pair.Row + 1}) }) {
			add(&leading, "Worst pair", pair.context())
		} else {
			add(&further, "Among the worst", pair.context())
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

// withoutRowsOf trims from each quotation the rows that those already made have.
func withoutRowsOf(made, all []quotation) []quotation {
	isMade := func(row Row) bool {
		return slices.ContainsFunc(made, func(m quotation) bool { return m.holds(Range{row.Index, row.end()}) })
	}
	for i := range all {
		for q := &all[i]; len(q.rows) > 0 && (isMade(q.rows[0]) || isMade(q.rows[len(q.rows)-1])); {
			if isMade(q.rows[0]) {
				q.rows = q.rows[1:]
			} else {
				q.rows = q.rows[:len(q.rows)-1]
			}
		}
	}
	return slices.DeleteFunc(all, func(q quotation) bool {
		return !slices.ContainsFunc(q.rows, func(row Row) bool { return row.Status != finding.Neutral })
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
