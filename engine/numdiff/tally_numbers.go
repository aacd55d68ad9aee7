package numdiff

import (
	"bytes"
	"math"

	"github.com/ulpscope/ulpscope/engine/internal/align"
	"github.com/ulpscope/ulpscope/engine/internal/decades"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// This file is the inner loop: the numbers of one pair of lines.

// batch holds what is measured of up to batchSize pairs. Where a pair is not
// a finite difference, its gap's Abs is 0.
type batch struct {
	gaps [batchSize]numtext.Gap
	used [batchSize]float64
}

const batchSize = 256

// countPlain tallies the next lines of the block if they hold only plain
// numbers, which it need not scan. It reports false, having done nothing, if not.
func (t *tallier) countPlain(lineA, lineB []byte) bool {
	startA, startB := cap(t.text[sideA])-cap(lineA), cap(t.text[sideB])-cap(lineB)
	if !t.subtraction.Plain(t.text[sideA], t.text[sideB], [2]int{startA, startB}, [2]int{startA + len(lineA), startB + len(lineB)}) {
		return false
	}
	gaps, skeleton := t.subtraction.Gaps, t.subtraction.Skeleton
	if len(skeleton) > len(gaps) && bytes.IndexByte(lineA, '.') < 0 || t.hasTabs && hasEmptyCell(lineA) {
		return false // the commas may be decimal marks, or the tabs matter
	}
	used := t.batch.used[:len(gaps)]
	differs, doubtful := t.plainShares(gaps, used)
	if doubtful {
		return false
	}
	t.compared += int64(len(gaps))
	t.textRows++
	t.headings.noteNumbers()
	if !differs {
		return true
	}
	row := t.openRow()
	if t.addFinite(row, t.known.find(lineA, skeleton, len(gaps), t.tally), 0, gaps, used) {
		t.Scan(sideA, lineA)
		t.Scan(sideB, lineB)
		t.lookCloser(row, 0, gaps, used)
	}
	t.closeRow(row, len(gaps), lineA, lineB)
	return true
}

// plainShares fills used for the pairs that differ, and reports whether there are any.
//
//go:noinline
func (r *rules) plainShares(gaps []numtext.Gap, used []float64) (differs, doubtful bool) {
	used = used[:len(gaps)]
	for i := range gaps {
		if math.Float64bits(gaps[i].Abs) != 0 {
			share := r.share(&gaps[i])
			if used[i], differs = share, true; isDoubtful(share) {
				return true, true
			}
		}
	}
	return differs, false
}

// countNumbers tallies the numbers of two scanned lines with the same text.
func (t *tallier) countNumbers() {
	count := len(t.lines[sideA].Numbers)
	if t.compared += int64(count); t.perLine {
		t.compared -= t.creditNumbers()
	}
	row, differs := t.openRow(), false
	var j judgement
	for first := 0; first < count; first += batchSize {
		size, finite := min(batchSize, count-first), false
		gaps, used := t.batch.gaps[:size], t.batch.used[:size]
		for i := range gaps {
			if !t.perLine {
				t.judge(t.number(sideA, first+i), t.number(sideB, first+i), &j)
			} else if t.judgeAt(first+i, &j); j.failing {
				t.uses[t.clauseAt(first+i).index].Failing++
			}
			gaps[i], used[i] = j.Gap, j.used
			if j.outcome == finiteDifference {
				finite, differs = true, true
			} else if gaps[i].Abs = 0; j.outcome != same {
				t.countSpecial(row, first+i, &j)
			}
		}
		if finite && t.addFinite(row, t.layoutOfScanned(), first, gaps, used) {
			t.lookCloser(row, first, gaps, used)
		}
	}
	if differs || row.failing {
		t.closeRow(row, count, t.raw[sideA], t.raw[sideB])
	} else {
		t.rows = t.rows[:len(t.rows)-1]
	}
}

func (t *tallier) openRow() *differingRow {
	// It is filled in place, since copying fields that were just stored stalls the processor.
	t.rows = append(t.rows, differingRow{})
	row := &t.rows[len(t.rows)-1]
	row.index, row.line[sideA], row.line[sideB] = t.row.index, t.row.line[sideA], t.row.line[sideB]
	return row
}

// closeRow turns the row's summed disagreement into the mean over its numbers, rounded up.
func (t *tallier) closeRow(r *differingRow, numbers int, lineA, lineB []byte) {
	if r.failing {
		t.noteFailingLines(lineA, lineB)
	}
	weights := uint32(numbers + align.LeadWeight(numbers) - 1)
	r.disagreement = int((uint32(r.disagreement+(align.LeadWeight(numbers)-1)*r.leadDisagreement) + weights - 1) / weights)
}

func (t *tallier) layoutOfScanned() *layout {
	line := &t.lines[sideA]
	return t.known.find(line.Text, line.Skeleton, len(line.Numbers), t.tally)
}

// addFinite adds the finite differences of a row, from field first on, to the
// histogram and the columns. It reports whether any deserves a closer look.
// Its loops are apart and make no call, so that their variables stay in registers.
func (t *tallier) addFinite(row *differingRow, shape *layout, first int, gaps []numtext.Gap, used []float64) bool {
	maxUsed := addToRow(row, &t.histogram, gaps, used)
	addToColumns(shape.columns[min(first, len(shape.columns)-1):], row.line[sideA], gaps, used)
	if maxUsed > 1 {
		row.failing = true
		t.addFailing(shape, first, gaps, used)
	}
	if first == 0 && gaps[0].Abs != 0 {
		row.leadDisagreement = align.Disagreement(gaps[0].Rel)
	}
	if maxUsed > t.maxUsed {
		t.maxUsed = maxUsed
	}
	return severity(maxUsed, row.maxRel) > t.floor || !t.likeness.refuted()
}

// binade is what the binary exponent of a relative error says of it.
type binade struct {
	// edge is the bits of the upper end of decade. Above it lies the next.
	edge                 int64
	decade, disagreement int32
}

// lowestBinade is the exponent field of the first of binades, which stands for all below it too.
const lowestBinade = 960

var binades = func() (all [66]binade) {
	for i := range all {
		rel := math.Float64frombits(uint64(lowestBinade+i) << 52)
		decade := decades.Of(rel)
		all[i] = binade{int64(math.Float64bits(decades.Edges[decade])), int32(decade), int32(align.Disagreement(rel))}
	}
	return all
}()

// addToRow also fills the histogram, but for its failures. It returns the largest share.
func addToRow(row *differingRow, bins *histogram, gaps []numtext.Gap, used []float64) float64 {
	used = used[:len(gaps)]
	// Positive floats order as their bits do, and integers need no branch.
	maxAbs, maxRel, maxUsed := math.Float64bits(row.maxAbs), math.Float64bits(row.maxRel), uint64(0)
	for i := range gaps {
		g := &gaps[i]
		abs, rel := math.Float64bits(g.Abs), math.Float64bits(g.Rel)
		if abs == 0 {
			continue
		}
		maxAbs, maxRel, maxUsed = max(maxAbs, abs), max(maxRel, rel), max(maxUsed, math.Float64bits(used[i]))
		known := &binades[max(0, int(rel>>52)-lowestBinade)]
		row.disagreement += int(known.disagreement)
		b := &bins[int64(known.decade)-(known.edge-int64(rel))>>63]
		b.count++
		if abs > math.Float64bits(b.maxAbs) {
			b.maxAbs = math.Float64frombits(abs)
		}
		if rel > math.Float64bits(b.maxRel) {
			b.maxRel = math.Float64frombits(rel)
		}
		if g.Size > b.maxSize {
			b.maxSize = g.Size
		}
	}
	row.maxAbs, row.maxRel = math.Float64frombits(maxAbs), math.Float64frombits(maxRel)
	return math.Float64frombits(maxUsed)
}

// addToColumns puts each pair in its column. The last takes any that have none.
func addToColumns(columns []columnStats, line int64, gaps []numtext.Gap, used []float64) {
	used = used[:len(gaps)]
	for i := range gaps {
		g := &gaps[i]
		if math.Float64bits(g.Abs) == 0 {
			continue
		}
		abs, rel, size, column := g.Abs, g.Rel, g.Size, &columns[min(i, len(columns)-1)]
		e := &column.tolerated
		if used[i] > 1 {
			e = &column.failing
		}
		e.count++
		e.sumAbs += abs
		e.sumRel += rel
		e.lastLine = line
		if g.Integer {
			e.integers++
		}
		if size > e.maxSize {
			e.maxSize = size
		}
		if abs > e.maxAbs.abs {
			e.maxAbs = sample{line, abs, rel}
		}
		if rel > e.maxRel.rel {
			if e.maxRel = (sample{line, abs, rel}); e.count == 1 {
				e.first = e.maxRel
			}
		}
	}
}

// addFailing notes the decades of a row's failures.
func (t *tallier) addFailing(shape *layout, first int, gaps []numtext.Gap, used []float64) {
	for i := range gaps {
		if gaps[i].Abs != 0 && used[i] > 1 {
			decade := decades.Of(gaps[i].Rel)
			t.histogram[decade].failing++
			shape.column(first + i).failing.decades |= 1 << (decade & 31)
		}
	}
}

// lookCloser deals with what is rare: finite pairs that may be among the worst,
// or fit a description of them all. The lines have been scanned.
func (t *tallier) lookCloser(row *differingRow, first int, gaps []numtext.Gap, used []float64) {
	for i, gap := range gaps {
		if gap.Abs == 0 {
			continue
		}
		if !t.likeness.refuted() {
			t.likeness.add(t.rules, t.number(sideA, first+i), t.number(sideB, first+i))
		}
		if rank := severity(used[i], gap.Rel); rank > t.floor {
			t.consider(t.candidate(row, first+i, rank, &judgement{distance: distance{Gap: gap}, failing: used[i] > 1}))
		}
	}
}

// countSpecial tallies a pair that is neither plainly the same nor a finite difference.
func (t *tallier) countSpecial(row *differingRow, field int, j *judgement) {
	t.outcomes[j.outcome]++
	if j.outcome == bothNaN && t.firstNaN == 0 {
		t.firstNaN = row.line[sideA]
	}
	if !j.failing {
		return
	}
	row.failing = true
	row.nonFinite++
	row.disagreement += align.Disagreement(j.Rel)
	t.failing++
	t.layoutOfScanned().column(field).addNonFinite(row.line[sideA], j)
	c := t.candidate(row, field, math.Inf(1), j)
	if j.outcome == nonFiniteDifference && t.firstNonFinite.layout == nil {
		t.firstNonFinite = c
	}
	if c.severity > t.floor {
		t.consider(c)
	}
}

func (t *tallier) candidate(row *differingRow, field int, severity float64, j *judgement) candidate {
	rule := 0
	if c := t.clauseAt(field); c != nil {
		rule = c.At
	}
	return candidate{
		severity: severity, row: row.index, line: row.line, field: field, rule: rule, layout: t.layoutOfScanned(),
		a: t.lines[sideA].Numbers[field], b: t.lines[sideB].Numbers[field], raw: t.raw, judgement: *j,
	}
}
