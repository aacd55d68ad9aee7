package numdiff

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/internal/align"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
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
func (v *blockView) around(index, field, context int) []Row {
	var rows []Row
	for raw := range v.from(max(0, index-context)) {
		if raw.index > index+context {
			break
		}
		rows = append(rows, v.render(raw, field, quotedLineBytes))
	}
	return rows
}

func (v *blockView) render(raw rawRow, field, limit int) Row {
	row := Row{Index: v.firstRow + int64(raw.index), Count: 1}
	var spans [2][]finding.Span
	var focus [2]int
	p := v.pair
	p.Scan(sideA, raw.text[sideA])
	p.Scan(sideB, raw.text[sideB])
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
	var j judgement
	notable := 0
	for i := 0; i < len(numbers) && row.Status != finding.Failing; i++ {
		if p.judge(p.number(sideA, i), p.number(sideB, i), &j); j.status() != finding.Neutral && j.status() != row.Status {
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
	labels := labelsOf(&p.lines[sideA], v.log.at(index, v.inherited), first, end)
	for i := first; i < end; i++ {
		a, b := p.number(sideA, i), p.number(sideB, i)
		p.judge(a, b, &j)
		row.Pairs = append(row.Pairs, p.pairOf(a, b, &j))
		for side, n := range [...]number{a, b} {
			spans[side] = append(spans[side], finding.Span{Start: int(n.Start), End: int(n.End), Status: j.status(), Label: labels[i-first]})
		}
	}
	return spans, focus
}

func (r *rules) pairOf(a, b number, j *judgement) Pair {
	return Pair{Difference: j.difference(a, b), PlainA: a.Plain(a.line), PlainB: b.Plain(b.line), Remark: r.remark(a, b, j)}
}

// remark describes a pair in a few words, where there is something to say.
func (r *rules) remark(a, b number, j *judgement) string {
	switch j.outcome {
	case same:
		return ""
	case signedZero:
		return "only the sign of zero differs"
	case sameInFormat:
		return "the same " + r.format.LongName()
	case bothNaN:
		return "NaN on both sides"
	case nonFiniteDifference:
		return "no tolerance covers NaN or Inf"
	}
	if math.IsInf(j.size, 0) || j.abs == math.SmallestNonzeroFloat64 {
		return "beyond the range of float64"
	}
	const fewULPs = 1000
	format := r.format
	if r.As == "" && j.rel > 1e-12 && j.lastDigits > 1 && a.couldBeFloat32() && b.couldBeFloat32() && a.Digits >= 1e7 {
		format = ieee.F32
	}
	if r.ulps >= 0 || r.As != "" || j.rel < 1e-12 || format != r.format {
		if ulps, ok := ulpsApart(a, b, format); ok && (ulps < fewULPs || r.ulps >= 0 && format == r.format) {
			return finding.Plural(int64(min(ulps, math.MaxInt64)), format.LongName()+" ULP")
		}
	}
	if j.lastDigits <= mostUnits && !a.Integer && !b.Integer && a.Kind != numtext.Hex {
		return finding.Short(j.lastDigits, 2) + " in the last printed digit"
	}
	return ""
}

// differingWords finds the words that one line has and the other lacks, numbers aside.
func differingWords(lines *[2]numtext.Line) (spans [2][]finding.Span, focus [2]int) {
	words := [2][]word{wordsOf(&lines[sideA]), wordsOf(&lines[sideB])}
	for len(words[sideA]) > 0 && len(words[sideB]) > 0 && words[sideA][0].key == words[sideB][0].key {
		words = [2][]word{words[sideA][1:], words[sideB][1:]}
	}
	for a, b := words[sideA], words[sideB]; len(a) > 0 && len(b) > 0 && a[len(a)-1].key == b[len(b)-1].key; a, b = words[sideA], words[sideB] {
		words = [2][]word{a[:len(a)-1], b[:len(b)-1]}
	}
	inStep := len(words[sideA]) == len(words[sideB])
	for side := range words {
		for i, w := range words[side] {
			if !inStep || w.key != words[1-side][i].key {
				spans[side] = append(spans[side], finding.Span{Start: w.start, End: w.end, Status: finding.Failing})
			}
		}
		if focus[side] = len(lines[side].Text); len(spans[side]) > 0 {
			focus[side] = spans[side][0].Start
		}
	}
	return spans, focus
}

// word is a number, whose key is empty, or a run of other characters that are not spaces.
type word struct {
	field
	key string
}

func wordsOf(line *numtext.Line) []word {
	var words []word
	text, at := string(line.Text), 0
	addText := func(end int) {
		for piece := range strings.FieldsSeq(text[at:end]) {
			at += strings.Index(text[at:], piece)
			words = append(words, word{field{at, at + len(piece)}, piece})
			at += len(piece)
		}
	}
	for _, n := range line.Numbers {
		addText(int(n.Start))
		words, at = append(words, word{field: field{int(n.Start), int(n.End)}}), int(n.End)
	}
	addText(len(text))
	return words
}

// clipRange is the part of a line that is shown: limit bytes, with focus well inside.
func clipRange(length, focus, limit int) (from, to int) {
	if length <= limit || focus < limit/2 {
		return 0, min(length, limit)
	}
	from = min(focus-limit/4, length-limit)
	return from, from + limit
}

// shown makes the part of raw around focus safe to show, and moves the spans
// to match. With keepAll it widens the part to hold every span; otherwise it drops those outside.
func shown(raw []byte, spans []finding.Span, focus, limit int, keepAll bool) (string, []finding.Span) {
	from, to := clipRange(len(raw), focus, limit)
	if !keepAll {
		spans = slices.DeleteFunc(spans, func(s finding.Span) bool { return s.Start < from || s.End > to })
	} else if len(spans) > 0 {
		from, to = min(from, spans[0].Start), max(to, spans[len(spans)-1].End)
	}
	var out strings.Builder
	if from > 0 {
		out.WriteString("…")
	}
	at, column, width := from, utf8.RuneCount(raw[:from])+1, 0
	copyUpTo := func(end int) int {
		const tabStop = 8
		column += utf8.RuneCount(raw[at:end])
		for piece := range strings.SplitAfterSeq(string(raw[at:end]), "\t") {
			piece, tabbed := strings.CutSuffix(piece, "\t")
			piece = finding.Visible(piece)
			if width += utf8.RuneCountInString(piece); tabbed {
				piece += strings.Repeat(" ", tabStop-width%tabStop)
				width += tabStop - width%tabStop
			}
			out.WriteString(piece)
		}
		at = end
		return out.Len()
	}
	for i := range spans {
		s := &spans[i]
		start := copyUpTo(s.Start)
		s.Column = column
		s.Start, s.End = start, copyUpTo(s.End)
	}
	if copyUpTo(to); to < len(raw) {
		out.WriteString("…")
	}
	return out.String(), spans
}
