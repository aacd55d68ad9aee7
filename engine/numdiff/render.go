package numdiff

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/align"
)

// How much of a line a row holds: in a finding's evidence, and in a live source.
const (
	quotedLineBytes = 400
	liveLineBytes   = 32 << 10
)

// anyField asks for the part of a long line that has its first failure.
const anyField = -1

// blockView turns the rows of a block into [Row] values.
type blockView struct {
	*block
	log       headingLog
	inherited headings
	pair      *linePair
}

// around quotes a row and context rows on each side, as far as the block has
// them. Long lines are cut to the part with the given number.
func (v *blockView) around(index, field, context int) []Row { return v.quote(index, field, context)() }

// quote is like around, but puts off the work for rows that may never be
// needed. The result doesn't depend on the block's memory.
func (v *blockView) quote(index, field, context int) func() []Row {
	var raws []rawRow
	size := 0
	for raw := range v.from(max(0, index-context)) {
		if raw.index > index+context {
			break
		}
		raws, size = append(raws, raw), size+len(raw.text[sideA])+len(raw.text[sideB])
	}
	kept := &blockView{block: &block{firstRow: v.firstRow}, log: v.log, inherited: v.inherited, pair: v.pair}
	render := func() (rows []Row) {
		for _, raw := range raws {
			rows = append(rows, kept.render(raw, field, quotedLineBytes))
		}
		return rows
	}
	if size > liveLineBytes || len(v.log) > 0 {
		rows := render()
		return func() []Row { return rows }
	}
	kept.log = nil
	for i := range raws {
		raws[i].text = [2][]byte{slices.Clone(raws[i].text[sideA]), slices.Clone(raws[i].text[sideB])}
	}
	return render
}

func (v *blockView) mismatchReason(index int) (reason string) {
	for raw := range v.from(index) {
		v.pair.scanRow(&raw)
		return v.pair.mismatchReason()
	}
	return ""
}

func (v *blockView) render(raw rawRow, field, limit int) Row {
	row := Row{Index: v.firstRow + int64(raw.index), Count: 1}
	var spans [2][]finding.Span
	var focus [2]int
	p := v.pair
	p.scanRow(&raw)
	switch {
	case raw.op != align.Both:
		row.Kind = map[align.Op]RowKind{align.OnlyA: OnlyInA, align.OnlyB: OnlyInB}[raw.op]
		row.Status = statusOf(false, !p.lines[sideA].Blank() || !p.lines[sideB].Blank())
	case p.comparable():
		row.Kind = Paired
		spans, focus = v.renderPairs(&row, raw.index, field, limit)
	default:
		row.Kind, row.Status = TextMismatch, finding.Failing
		spans, focus = differingWords(&p.lines)
	}
	for side, line := range []*finding.Line{&row.A, &row.B} {
		if line.Input = side; raw.op.Has(side) {
			line.Number = raw.line[side]
			if c := p.selections[side].ignorer(); c != nil {
				line.Rule = c.At
			}
			line.Text, line.Spans = shown(withoutEnding(raw.text[side]), spans[side], focus[side], limit, row.Kind == Paired)
		}
	}
	return row
}

// renderPairs fills in the row's status, and the pairs that fit in limit bytes around the field.
func (v *blockView) renderPairs(row *Row, index, field, limit int) (spans [2][]finding.Span, focus [2]int) {
	p := v.pair
	numbers := p.lines[sideA].Numbers
	if len(numbers) == 0 {
		return spans, focus
	}
	above := v.log.at(index, v.inherited)
	if p.perLine {
		p.assign(above)
	}
	var j judgement
	notable := 0
	for i := 0; i < len(numbers) && row.Status != finding.Failing; i++ {
		if p.judgeAt(i, &j); j.status() != finding.Neutral && j.status() != row.Status {
			row.Status, notable = j.status(), i
		}
	}
	if field == anyField || field >= len(numbers) {
		field = notable
	}
	first, end := 0, len(numbers)
	for side := range p.lines {
		all := p.lines[side].Numbers
		focus[side] = int(all[field].Start)
		from, to := clipRange(len(p.raw[side]), focus[side], limit)
		for int(all[first].Start) < from {
			first++
		}
		for end > field+1 && int(all[end-1].End) > to {
			end--
		}
	}
	row.Pairs, spans = make([]Pair, 0, end-first), [2][]finding.Span{make([]finding.Span, 0, end-first), make([]finding.Span, 0, end-first)}
	labels := labelsOf(&p.lines[sideA], above, first, end)
	for i := first; i < end; i++ {
		a, b := p.number(sideA, i), p.number(sideB, i)
		pair := p.pairUnder(p.clauseAt(i), a, b, &j)
		row.Pairs = append(row.Pairs, pair)
		for side, n := range [...]number{a, b} {
			spans[side] = append(spans[side], finding.Span{Start: int(n.Start), End: int(n.End), Status: j.status(), Label: labels[i-first], Rule: pair.Rule})
		}
	}
	return spans, focus
}
