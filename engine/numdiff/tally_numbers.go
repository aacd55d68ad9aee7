package numdiff

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/internal/align"
)

// countNumbers tallies the numbers of two scanned lines with the same text.
// This is the inner loop. It makes several short passes over the judgements,
// each with no calls, which is much faster than one pass that does it all.
func (t *tallier) countNumbers() {
	count := len(t.lines[sideA].Numbers)
	t.compared += int64(count)
	t.rows = append(t.rows, differingRow{index: t.row.index, line: t.row.line})
	row := &t.rows[len(t.rows)-1]
	differs := false
	for first := 0; first < count; first += len(t.judged) {
		judged := t.judged[:min(len(t.judged), count-first)]
		t.judgeAll(&t.lines, first, judged)
		finite, notable := t.sumUp(judged, row)
		if first == 0 && judged[0].outcome == finiteDifference {
			row.disagreement += (align.LeadWeight(count) - 1) * align.Disagreement(judged[0].rel)
		}
		if finite > 0 {
			differs = true
			t.histogram.add(judged)
			t.known.find(&t.lines[sideA], t.tally).add(row.line[sideA], first, judged)
		}
		if notable || finite > 0 && !t.likeness.refuted() {
			t.lookCloser(first, judged, row)
		}
	}
	if !differs && !row.failing {
		t.rows = t.rows[:len(t.rows)-1]
		return
	}
	weights := uint32(count + align.LeadWeight(count) - 1)
	row.disagreement = int((uint32(row.disagreement) + weights - 1) / weights)
}

// sumUp counts the finite differences, and reports whether any pair needs a closer look.
func (t *tallier) sumUp(judged []judgement, row *differingRow) (finite int, notable bool) {
	// Positive floats order as their bits do, and integers need no branch.
	var maxAbs, maxRel, maxUsed uint64
	failing, disagreement := 0, 0
	for i := range judged {
		j := &judged[i]
		if j.outcome != finiteDifference {
			notable = notable || j.outcome != same
			continue
		}
		finite++
		if j.failing {
			failing++
		}
		maxAbs, maxRel, maxUsed = max(maxAbs, math.Float64bits(j.abs)), max(maxRel, math.Float64bits(j.rel)), max(maxUsed, math.Float64bits(j.used))
		disagreement += align.Disagreement(j.rel)
	}
	rel, used := math.Float64frombits(maxRel), math.Float64frombits(maxUsed)
	t.outcomes[finiteDifference] += int64(finite)
	t.failing += int64(failing)
	row.failing, row.disagreement = row.failing || failing > 0, row.disagreement+disagreement
	row.maxAbs = math.Float64frombits(max(maxAbs, math.Float64bits(row.maxAbs)))
	row.maxRel = math.Float64frombits(max(maxRel, math.Float64bits(row.maxRel)))
	if used > t.maxUsed {
		t.maxUsed = used
	}
	return finite, notable || finite > 0 && severity(used, rel) > t.floor
}

// lookCloser deals with what is rare: special values, and pairs that may be among the worst.
func (t *tallier) lookCloser(first int, judged []judgement, row *differingRow) {
	for i := range judged {
		j, a, b := &judged[i], t.number(sideA, first+i), t.number(sideB, first+i)
		rank := math.Inf(1)
		if j.outcome == finiteDifference {
			if !t.likeness.refuted() {
				t.likeness.add(t.rules, a, b)
			}
			if rank = severity(j.used, j.rel); rank <= t.floor {
				continue
			}
		} else if t.countSpecial(first+i, j, row); !j.failing {
			continue
		}
		t.consider(candidate{
			severity: rank, row: row.index, line: row.line, field: first + i, layout: t.known.find(&t.lines[sideA], t.tally),
			a: *a.Number, b: *b.Number, raw: t.raw, judgement: *j,
		})
	}
}

func (t *tallier) countSpecial(field int, j *judgement, row *differingRow) {
	if j.outcome == same {
		return
	}
	t.outcomes[j.outcome]++
	if j.outcome == bothNaN && t.firstNaN == 0 {
		t.firstNaN = row.line[sideA]
	}
	if j.failing {
		t.failing++
		row.failing = true
		row.disagreement += align.Disagreement(j.rel)
		t.known.find(&t.lines[sideA], t.tally).column(field).addNonFinite(row.line[sideA], j)
	}
}
