package numdiff

import (
	"bytes"
	"hash/maphash"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/align"
	"github.com/ulpscope/ulpscope/engine/internal/lines"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// tally is all that was found in one block. It points into the block's text.
type tally struct {
	counts
	histogram histogram
	likeness  likeness
	maxUsed   float64
	rows      []differingRow
	layouts   []*layout
	headings  headingLog
	worst     []candidate
	// firstNaN and firstNonFinite have line 0 where there is none.
	firstNaN       int64
	firstNonFinite candidate
	// uses has what each clause of the rules did.
	uses []RuleUse
	// leansOnInherited says that a rule by label went by the headings that the block was taken to inherit.
	leansOnInherited bool
	// outOfStep says that a guessed block was given up, as its text doesn't match.
	outOfStep bool
	err       error
}

// differingRow sums up a row that is not neutral.
type differingRow struct {
	index int
	line  [2]int64
	op    align.Op
	// mismatch says that the text differs.
	mismatch bool
	// maxAbs and maxRel cover the finite pairs.
	maxAbs, maxRel float64
	// disagreement is the mean [align.Disagreement] of the row's numbers, rounded up.
	disagreement, leadDisagreement int
	failing                        bool
	nonFinite                      int32
	// cutShort marks the side that ends within this row.
	cutShort [2]bool
}

func isFailing(r differingRow) bool { return r.failing }

func (r *differingRow) status() finding.Status { return statusOf(true, r.failing) }

// tallier tallies blocks, one after another.
type tallier struct {
	linePair
	*tally
	names   [2]string
	guessed bool
	row     rawRow
	// text is the whole block.
	text [2][]byte
	// hasTabs is false only if a's side of the block has none.
	hasTabs bool
	// floor is the severity that a pair must beat to be among the keep worst.
	floor       float64
	keep        int
	known       layoutIndex
	batch       batch
	subtraction numtext.Subtraction
	// above holds the headings in force after aboveChanges changes, for rules by label.
	above        headings
	aboveChanges int
	// lastMismatch is the index of the latest row whose text differs.
	lastMismatch int
	// slowLines is how many equal lines to scan before trying to count in bulk again.
	slowLines, nextSlowLines int
	// slowPairs is the same for differing lines and countPlain.
	slowPairs, nextSlowPairs int
}

func newTallier(r *rules, names [2]string, keep int) *tallier {
	return &tallier{linePair: linePair{rules: r}, names: names, keep: keep}
}

// hints are what earlier blocks have settled. They save work and never change the result.
type hints struct {
	floor    float64
	likeness likeness
	// inherited is a guess at the headings where the block starts. If it is wrong
	// and the tally leans on it, the block is counted again.
	inherited legacy
}

// count tallies c into the memory of out.
func (t *tallier) count(c *cut, hints hints, out *tally) {
	*out = tally{rows: out.rows[:0], worst: out.worst[:0], layouts: out.layouts[:0], headings: out.headings[:0], uses: out.uses[:0]}
	out.uses = append(out.uses, make([]RuleUse, len(t.clauses))...)
	t.above, t.aboveChanges = hints.inherited.headings, 0
	out.headings.start(hints.inherited)
	t.tally, t.guessed, t.floor, t.text = out, c.guessed, hints.floor, c.text
	t.row = rawRow{line: [2]int64{c.start[sideA].Line + 1, c.start[sideB].Line + 1}}
	t.hasTabs = bytes.IndexByte(c.text[sideA], '\t') >= 0
	t.known.reset()
	t.likeness = hints.likeness
	t.lastMismatch, t.slowLines, t.nextSlowLines = -mismatchSpacing, 0, 0

	rest := c.text
	for i, step := range c.script {
		t.row.op = step.Op
		run := rest
		rest = [2][]byte{}
		for side := range run {
			if !step.Op.Has(side) {
				run[side], rest[side] = nil, run[side]
			} else if i < len(c.script)-1 {
				run[side], rest[side] = lines.Split(run[side], int(step.Count))
			}
		}
		if t.perLine {
			t.countRunByRules(run[sideA], run[sideB])
		} else {
			t.countRun(run[sideA], run[sideB])
		}
	}
	finite := out.histogram.total()
	out.outcomes[finiteDifference], out.failing = finite.count, out.failing+finite.failing
	if t.guessed && t.row.index-t.lastMismatch < mismatchSpacing {
		t.outOfStep = true
	}
}

func (t *tallier) countRun(a, b []byte) {
	mayBeEqual := t.row.op == align.Both && t.sameBytesAreEqual()
	for len(a)+len(b) > 0 && t.err == nil && !t.outOfStep {
		lineA, restA := lines.Cut(a)
		lineB, restB := lines.Cut(b)
		switch {
		case t.row.op != align.Both:
			t.countOneSided(lineA, lineB)
		case mayBeEqual && bytes.Equal(lineA, lineB):
			length := len(lineA) + len(lines.Whole(restA[:commonPrefix(restA, restB)]))
			t.countEqual(a[:length])
			a, b = a[length:], b[length:]
			continue
		case t.allPlain && t.slowPairs == 0 && t.countPlain(lineA, lineB):
			t.nextSlowPairs = 0
		default:
			t.backOff()
			t.Scan(sideA, lineA)
			t.Scan(sideB, lineB)
			t.countPair()
		}
		t.row.advance(1)
		a, b = restA, restB
	}
}

// backOff tries countPlain ever less often while it fails.
func (t *tallier) backOff() {
	const mostSlowPairs = 16
	if t.slowPairs > 0 {
		t.slowPairs--
		return
	}
	t.slowPairs, t.nextSlowPairs = t.nextSlowPairs/2, min(t.nextSlowPairs+1, 2*mostSlowPairs)
}

// commonPrefix is the length of the bytes that a and b start with alike.
func commonPrefix(a, b []byte) int {
	n, length := min(len(a), len(b)), 0
	for _, stride := range [...]int{2048, 128, 8} {
		for length+stride <= n && bytes.Equal(a[length:length+stride], b[length:length+stride]) {
			length += stride
		}
	}
	for length < n && a[length] == b[length] {
		length++
	}
	return length
}

// countEqual counts lines that are the same on both sides, by reading one side.
func (t *tallier) countEqual(text []byte) {
	const mostSlowLines, worthCountingInBulk = 64, 256
	for len(text) > 0 && t.err == nil {
		if t.slowLines == 0 && len(text) >= worthCountingInBulk && t.readsPlain {
			numbers, length := numtext.CountPlain(text)
			t.nextSlowLines = min(2*t.nextSlowLines+1, mostSlowLines)
			if numbers > 0 {
				t.compared += int64(numbers)
				t.headings.noteNumbers()
				t.row.advance(lines.Count(text[:length]))
				text, t.nextSlowLines = text[length:], 1
			}
			t.slowLines = t.nextSlowLines
			continue
		}
		t.slowLines = max(0, t.slowLines-1)
		var line []byte
		line, text = lines.Cut(text)
		t.countEqualLine(line)
		t.row.advance(1)
	}
}

func (t *tallier) countEqualLine(raw []byte) {
	line := t.Scan(sideA, raw)
	for i := range line.Numbers {
		if line.Numbers[i].Kind == numtext.NaN {
			t.Scan(sideB, raw)
			t.countPair()
			return
		}
	}
	t.noteLine(sideA)
	if t.compared += int64(len(line.Numbers)); t.perLine {
		t.compared -= t.creditNumbers()
	}
}

// noteLine takes note of a scanned line apart from its numbers.
func (t *tallier) noteLine(side int) {
	line := &t.lines[side]
	if t.ignored[side] && (side == sideA || !t.row.op.Has(sideA) || !t.ignored[sideA]) {
		t.ignoredLines++
	}
	if t.byOption[side] && (side == sideA || !t.row.op.Has(sideA) || !t.byOption[sideA]) {
		t.optionLines++
	}
	if len(line.Skeleton) > len(line.Numbers) && t.err == nil && bytes.IndexByte(line.Skeleton, 0) >= 0 {
		t.err = lines.BinaryError(t.names[side], t.row.line[side])
	}
	if side == sideA && !line.Blank() {
		t.textRows++
		if t.headings.note(t.row.index, line); t.ignored[side] {
			t.headings.detach(t.row.index)
		}
	}
}

func (t *tallier) countOneSided(lineA, lineB []byte) {
	side, raw := sideA, lineA
	if t.row.op == align.OnlyB {
		side, raw = sideB, lineB
	}
	blank := t.Scan(side, raw).Blank()
	t.noteLine(side)
	switch {
	case !blank:
		t.noteFailingLines(lineA, lineB)
		t.rows = append(t.rows, differingRow{index: t.row.index, line: t.row.line, op: t.row.op, failing: true})
	case !t.ignored[side]:
		t.strayBlanks++
	}
}

var lineSeed = maphash.MakeSeed()

func (t *tallier) noteFailingLines(a, b []byte) {
	t.imbalance += maphash.Bytes(lineSeed, withoutEnding(a)) - maphash.Bytes(lineSeed, withoutEnding(b))
}

// mismatchSpacing is how many rows apart two text mismatches must be, for the
// rows between to show that the sides are still in step.
const mismatchSpacing = 5

func (t *tallier) countPair() {
	t.noteLine(sideA)
	t.noteLine(sideB)
	if t.comparable() {
		t.countNumbers()
		return
	}
	if t.guessed && (t.row.index-t.lastMismatch < mismatchSpacing || t.lines[sideA].Blank() || t.lines[sideB].Blank()) {
		t.outOfStep = true
	}
	t.lastMismatch = t.row.index
	t.noteFailingLines(t.raw[sideA], t.raw[sideB])
	t.rows = append(t.rows, differingRow{
		index: t.row.index, line: t.row.line, mismatch: true, failing: true,
		cutShort: [2]bool{t.cutShort(sideA), t.cutShort(sideB)},
	})
}
