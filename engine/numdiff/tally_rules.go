package numdiff

import (
	"bytes"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/align"
	"github.com/ulpscope/ulpscope/engine/internal/lines"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// This file tallies lines under rules for parts of the files, and counts what each rule does.

func (t *tallier) countRunByRules(a, b []byte) {
	for len(a)+len(b) > 0 && t.err == nil && !t.outOfStep {
		var lineA, lineB []byte
		lineA, a = lines.Cut(a)
		lineB, b = lines.Cut(b)
		t.at, t.assigned = t.row.line, nil
		sides := [2]bool{t.row.op.Has(sideA), t.row.op.Has(sideB)}
		switch {
		case t.row.op != align.Both:
			t.countOneSided(lineA, lineB)
		case !t.outlined && t.sameBytesAreEqual() && bytes.Equal(lineA, lineB):
			t.countEqualLine(lineA)
			sides[sideB] = false
		default:
			t.Scan(sideA, lineA)
			t.Scan(sideB, lineB)
			t.countPair()
		}
		t.creditLines(sides)
		t.row.advance(1)
	}
}

// creditLines counts the row once for each rule that selected either of its lines.
func (t *tallier) creditLines(sides [2]bool) {
	credit := func(s *selection, c *clause) (matched, ignored bool) {
		ignored = c == s.dropper || slices.Contains(s.maskers, c)
		return ignored || !c.PicksNumbers() && (c.Mask == nil || c.Last || c.competes) && slices.Contains(s.clauses, c), ignored
	}
	for side, has := range sides {
		if !has {
			continue
		}
		for _, c := range t.selections[side].clauses {
			matched, ignored := credit(&t.selections[side], c)
			if side == sideB && sides[sideA] {
				matchedInA, ignoredInA := credit(&t.selections[sideA], c)
				matched, ignored = matched && !matchedInA, ignored && !ignoredInA
			}
			if matched {
				t.uses[c.index].Matched++
			}
			if ignored {
				t.uses[c.index].Lines++
			}
		}
	}
}

// creditNumbers assigns the scanned line's numbers, counts them for their rules, and returns how many are ignored.
func (t *tallier) creditNumbers() (ignored int64) {
	if t.byLabel && t.aboveChanges != len(t.headings) {
		t.above, t.aboveChanges = t.headings.after(len(t.headings), nil), len(t.headings)
	}
	if t.assign(t.above); t.assigned == nil {
		t.uses[t.selections[sideA].judge.index].Numbers += int64(len(t.lines[sideA].Numbers))
		return 0
	}
	t.leansOnInherited = t.leansOnInherited || t.byLabel && len(t.headings) == 0
	for _, share := range t.assigned.shares {
		use := &t.uses[share.index]
		if use.Numbers += share.numbers; share.PicksNumbers() {
			use.Matched++
		}
		if share.Ignore {
			ignored += share.numbers
		}
	}
	t.ignoredPairs += ignored
	return ignored
}

// ruleUses is what each rule of the file did.
func (t *totals) ruleUses() []RuleUse {
	uses, _ := t.rules.RuleUses() // newRules has parsed them
	for _, c := range t.rules.clauses {
		i := slices.IndexFunc(uses, func(u RuleUse) bool { return u.Line == c.At })
		switch {
		case i < 0:
		case t.rules.perLine:
			uses[i].Add(t.uses[c.index])
		case c == t.rules.base:
			uses[i].Add(RuleUse{Matched: t.rows, Numbers: t.compared, Failing: t.failing})
		default:
			uses[i].Matched = t.rows
		}
	}
	return uses
}

// alignment shows the aligner lines as the comparison will see them.
type alignment struct {
	linePair
	// inherited are the headings at the start of the block being aligned, and log has
	// their changes, by line, in as many of its bytes and lines as have been read.
	inherited           headings
	log                 headingLog
	readBytes, readLine int64
}

// restart gets ready for a block after a line of a, with the headings in force there.
func (al *alignment) restart(line int64, inherited legacy) {
	al.inherited, al.readBytes, al.readLine = inherited.headings, 0, line
	al.log.start(inherited)
}

// Scan implements align.Rules.
func (al *alignment) Scan(side int, line int64, raw []byte) *numtext.Line {
	al.at[side] = line
	return al.linePair.Scan(side, raw)
}

// Blank implements align.Rules.
func (al *alignment) Blank(side int, line int64, raw []byte) bool {
	al.at[side] = line
	return numtext.IsBlank(al.visible(side, raw))
}

// Agree implements align.Rules.
func (al *alignment) Agree(at [2]int64, a, b, before []byte) bool {
	if bytes.Equal(a, b) {
		return true
	}
	if al.byLabel {
		al.readHeadings(before)
	}
	al.Scan(sideA, at[sideA], a)
	al.Scan(sideB, at[sideB], b)
	if !al.comparable() {
		return false
	}
	if al.perLine {
		al.assign(al.log.at(int(at[sideA]), al.inherited))
	}
	var j judgement
	for i := range al.lines[sideA].Numbers {
		if al.judgeAt(i, &j); j.failing && j.outcome != bothNaN {
			return false
		}
	}
	return true
}

func (al *alignment) readHeadings(before []byte) {
	for raw := range bytes.Lines(before[min(int(al.readBytes), len(before)):]) {
		al.readBytes, al.readLine = al.readBytes+int64(len(raw)), al.readLine+1
		if line := al.Scan(sideA, al.readLine, raw); !line.Blank() {
			al.log.note(int(al.readLine), line)
			al.log.detach(int(al.readLine))
		}
	}
}
