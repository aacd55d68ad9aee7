// Package align decides which lines of two streams belong together, from the
// lines' shapes and values, in bounded memory and linear time.
//
// Lines that agree are paired as they come. At one that doesn't, the next few
// lines of each side are aligned by dynamic programming. If that doesn't lead
// back to good pairs, a widening search looks for a place where they resume.
package align

import (
	"bytes"
	"errors"

	"github.com/ulpscope/ulpscope/engine/internal/lines"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// How far ahead a search looks, on each side.
const (
	MaxLines = 1 << 16
	MaxBytes = 8 << 20
)

// Op says which sides a row has a line from.
type Op uint8

// The operations.
const (
	Both Op = iota
	OnlyA
	OnlyB
)

// Has reports whether the operation takes a line from the side, 0 being a.
func (op Op) Has(side int) bool { return op == Both || op == OnlyA+Op(side) }

// Step is a run of rows with the same operation.
type Step struct {
	Op    Op
	Count int32
}

// Script is an alignment.
type Script []Step

func (s Script) add(op Op, count int) Script {
	switch {
	case count == 0:
		return s
	case len(s) > 0 && s[len(s)-1].Op == op:
		s[len(s)-1].Count += int32(count)
		return s
	}
	return append(s, Step{op, int32(count)})
}

// Rules tell the aligner how the comparison sees lines, which are numbered from 1.
type Rules interface {
	// Scan scans a line of one side. The result is valid until that side's next.
	Scan(side int, line int64, text []byte) *numtext.Line
	// Blank reports a line with nothing to compare.
	Blank(side int, line int64, text []byte) bool
	// Agree reports lines that pass as a pair. These are never pulled apart, so
	// files that pass line by line pass here too. before is what comes ahead of
	// a, from where the script that is being made starts.
	Agree(lines [2]int64, a, b, before []byte) bool
}

// Effort is the aligner's memory of how its searches have gone. A caller that
// puts text back restores the Effort that it had then, and gets the same result again.
type Effort struct {
	// spent counts the lines visited by fruitless searches, less an allowance for lines aligned.
	spent int
	// expected is the score that pairs have had lately. Only worse ones start a search.
	expected int
	// pause is how many lines to align before searching again.
	pause int
}

// Aligner aligns two feeds.
type Aligner struct {
	Effort   Effort
	rules    Rules
	lockstep bool
	sides    [2]lookahead
	table    table
	script   Script
	// plan holds the rows that are decided but not yet in a script.
	plan Script
}

// New returns an aligner. With lockstep it pairs line n with line n.
func New(a, b *lines.Feed, rules Rules, lockstep bool) *Aligner {
	aligner := &Aligner{rules: rules, lockstep: lockstep, Effort: Effort{expected: usualScore}}
	for side, feed := range []*lines.Feed{a, b} {
		aligner.sides[side] = lookahead{side: side, feed: feed, rules: rules, keepBlanks: lockstep}
	}
	return aligner
}

// Midway reports that the last script ended within something longer, such as an insertion.
func (al *Aligner) Midway() bool { return len(al.plan) > 0 }

// Forget drops what was looked at. Call it when using the feeds directly.
func (al *Aligner) Forget() {
	al.plan = nil
	al.sides[0].forget()
	al.sides[1].forget()
}

// Next aligns about size bytes of each side and takes them from the feeds. It
// appends to the empty slices that it is given. The script is empty once both
// feeds have ended.
func (al *Aligner) Next(size int, script Script, text [2][]byte) (Script, [2][]byte, error) {
	al.script = script
	a, b := &al.sides[0], &al.sides[1]
	for more := true; more && max(a.usedBytes, b.usedBytes) < size; {
		more = al.advance()
	}
	if err := errors.Join(a.err, b.err); err != nil {
		return nil, text, err
	}
	return al.script, [2][]byte{a.take(text[0]), b.take(text[1])}, nil
}

// advance aligns or plans at least one more line, and reports whether there was one.
func (al *Aligner) advance() bool {
	a, b := &al.sides[0], &al.sides[1]
	hasA, hasB := a.reach(1) > 0, b.reach(1) > 0
	fillerA, fillerB := hasA && a.at(0).isFiller(), hasB && b.at(0).isFiller()
	switch {
	case !hasA && !hasB, a.err != nil, b.err != nil:
		return false
	case al.Midway():
		al.emit(al.plan[0].Op)
		if al.plan[0].Count--; al.plan[0].Count == 0 {
			al.plan = al.plan[1:]
		}
	case fillerA && fillerB:
		al.emit(Both)
	case !hasB, fillerA:
		al.emit(OnlyA)
	case !hasA, fillerB:
		al.emit(OnlyB)
	case al.lockstep:
		al.emit(Both)
	case bytes.Equal(a.text(0), b.text(0)):
		al.Effort.expected = min(al.Effort.expected+10, bestScore)
		al.emit(Both)
	case al.agree(offsets{}):
		al.Effort.expected = max(al.Effort.expected, usualScore)
		al.emit(Both)
	case al.isLoneChange():
		al.emit(Both)
	default:
		al.resynchronise()
	}
	return true
}

func (al *Aligner) agree(at offsets) bool {
	a, b := &al.sides[0], &al.sides[1]
	before := a.feed.Ahead()[:a.at(at[0]).start-a.feed.Position().Offset]
	return al.rules.Agree([2]int64{a.at(at[0]).line, b.at(at[1]).line}, a.text(at[0]), b.text(at[1]), before)
}

// isLoneChange reports that the lines after the first are the same on both sides.
func (al *Aligner) isLoneChange() bool {
	const witnesses = 4
	a, b := &al.sides[0], &al.sides[1]
	if a.reach(1+witnesses) <= witnesses || b.reach(1+witnesses) <= witnesses {
		return false
	}
	for i := 1; i <= witnesses; i++ {
		if !bytes.Equal(a.text(i), b.text(i)) {
			return false
		}
	}
	// In a run of repeated lines, an inserted one looks like this too.
	return !bytes.Equal(a.text(0), b.text(1)) && !bytes.Equal(a.text(1), b.text(0))
}

// resynchronise aligns the lines from a pair that doesn't agree.
func (al *Aligner) resynchronise() {
	local := al.alignWindow(offsets{})
	if local.median < usualScore && al.planStride(local.median) {
		return
	}
	if al.shouldSearch(&local) {
		if to, found := al.search(local.quality); found {
			al.bridge(to)
			return
		}
	} else {
		al.Effort.expected = max(al.Effort.expected, local.quality)
	}
	// The far half of the path was chosen without seeing what follows it.
	var done offsets
	for _, op := range local.ops() {
		al.emit(op)
		done = done.after(op)
		if local.open[0] && 2*done[0] >= local.size[0] || local.open[1] && 2*done[1] >= local.size[1] {
			return
		}
	}
}

// bridge plans everything up to an anchor. Where that is little, the gaps may fall within its run too.
func (al *Aligner) bridge(to anchor) {
	const maxCells = 1 << 20
	end := al.endOfRun(to.at)
	if end[0]*end[1] > maxCells {
		end = al.extendBack(to)
	}
	if end[0]*end[1] <= maxCells {
		for _, op := range al.table.align(al.features(offsets{}, end), true) {
			al.plan = al.plan.add(op, 1)
		}
	} else {
		paired := min(end[0], end[1])
		al.plan = al.plan.add(Both, paired).add(OnlyA, end[0]-paired).add(OnlyB, end[1]-paired)
	}
	al.plan = al.plan.add(Both, 1)
}

// emit adds a row, after the blank lines that come before its lines.
func (al *Aligner) emit(op Op) {
	var blanks [2]int
	rows := 1
	for side := range al.sides {
		if op.Has(side) {
			used := al.sides[side].use()
			blanks[side] = int(used.blanks)
			if used.isFiller() {
				rows = 0
			}
		}
	}
	shared := min(blanks[0], blanks[1])
	al.script = al.script.add(Both, shared).add(OnlyA, blanks[0]-shared).add(OnlyB, blanks[1]-shared).add(op, rows)
	al.Effort.spent, al.Effort.pause = max(0, al.Effort.spent-allowancePerLine), max(0, al.Effort.pause-1)
}

// offsets count lines from the head of each side, blank ones aside.
type offsets [2]int

func (o offsets) after(op Op) offsets {
	for side := range o {
		if op.Has(side) {
			o[side]++
		}
	}
	return o
}

// features describes the lines from first up to end, which have been reached.
func (al *Aligner) features(first, end offsets) [2][]entry {
	return [2][]entry{al.sides[0].described(first[0], end[0]), al.sides[1].described(first[1], end[1])}
}
