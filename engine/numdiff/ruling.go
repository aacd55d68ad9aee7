package numdiff

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// This file finds the rules for a line, and for each of its numbers.

// selection is what the rules say of one line.
type selection struct {
	// clauses are those whose patterns and blocks take the line, the weakest first.
	clauses []*clause
	// judge is the strongest that is for all of the line's numbers.
	judge *clause
	// dropper ignores the whole line, and maskers each some of its text.
	dropper *clause
	maskers []*clause
}

// choose selects for a line without its ending. placed says whether a rule's blocks hold the line, and its last match.
func (s *selection) choose(b *book, line []byte, placed func(*clause) (inBlock, kept bool)) {
	*s = selection{clauses: s.clauses[:0], maskers: s.maskers[:0], judge: b.clauses[0]}
	for _, c := range b.clauses[1:] {
		inBlock, kept := true, true
		if c.NeedsOutline() {
			inBlock, kept = placed(c)
		}
		if !inBlock || c.Line != nil && !c.Line.Finds(line) {
			continue
		}
		if s.clauses = append(s.clauses, c); !kept {
			s.dropper = c
		}
		if c.competes && !c.PicksNumbers() {
			s.judge = c
		}
	}
	if s.dropper == nil && s.judge.Ignore {
		s.dropper = s.judge
	}
}

// ignorer is the clause that sets aside the line or some of its text, if any does.
func (s *selection) ignorer() *clause {
	if s.dropper == nil && len(s.maskers) > 0 {
		return s.maskers[len(s.maskers)-1]
	}
	return s.dropper
}

// applyRules blanks out of text, which is raw or a masked copy, what the rules ignore.
func (p *linePair) applyRules(side int, raw, text []byte) []byte {
	line, s, number := withoutEnding(raw), &p.selections[side], p.at[side]
	s.choose(&p.book, line, func(c *clause) (inBlock, kept bool) {
		outline := c.outlines[side]
		return !c.HasBlock() || outline.InBlock(number), !c.Last || outline.Keeps(number)
	})
	if s.dropper != nil && numtext.IsBlank(line) {
		s.dropper = nil
	}
	if s.dropper != nil || len(text) == 0 {
		return nil
	}
	for _, c := range s.clauses {
		if c.Mask == nil || !c.Mask.MayMatch(line) {
			continue
		}
		for _, match := range c.Mask.FindAllIndex(line, -1) {
			if match[0] == match[1] {
				continue
			}
			if len(s.maskers) == 0 {
				p.scratch[side] = append(p.scratch[side][:0], text...)
				text = p.scratch[side]
			}
			if !slices.Contains(s.maskers, c) {
				s.maskers = append(s.maskers, c)
			}
			for i := match[0]; i < match[1]; i++ {
				text[i] = ' '
			}
		}
	}
	return text
}

// assignment gives each number of a line its rule.
type assignment struct {
	// judges has one for each number. Where it is empty, the line's own has them all.
	judges []*clause
	// shares has each clause that picks a number or judges one, with how many it judges.
	shares []clauseShare
}

type clauseShare struct {
	*clause
	numbers int64
}

// judgeOf is the clause for number i of a line's count.
func (s *selection) judgeOf(label string, i, count int, picked func(*clause)) *clause {
	judge := s.judge
	for _, c := range s.clauses {
		if c.PicksNumbers() && c.Picks(label, i, count) {
			if picked(c); c.index > judge.index {
				judge = c
			}
		}
	}
	return judge
}

// assignments remembers those of the lines seen under the same headings, since labels are slow to work out.
type assignments struct {
	above   headings
	byShape map[string]*assignment
	shape   []byte
	size    int
}

// assign finds the rules for the numbers of a's scanned line.
func (p *linePair) assign(above headings) {
	s, line, known := &p.selections[sideA], &p.lines[sideA], &p.assignments
	p.assigned = nil
	if len(line.Numbers) == 0 || !slices.ContainsFunc(s.clauses, func(c *clause) bool { return c.PicksNumbers() }) {
		return
	}
	const mostBytes = 4 << 20
	if known.byShape == nil || known.size > mostBytes || !known.above.equal(above) {
		known.above, known.byShape, known.size = above.clone(), map[string]*assignment{}, 0
	}
	known.shape = appendShape(known.shape[:0], line)
	for _, c := range s.clauses {
		known.shape = binary.AppendUvarint(append(known.shape, 0), uint64(c.index))
	}
	if p.assigned = known.byShape[string(known.shape)]; p.assigned == nil {
		p.assigned = s.assignment(labelsOf(line, above, 0, len(line.Numbers)))
		known.byShape[string(known.shape)] = p.assigned
		known.size += 8*len(known.shape) + 256
	}
}

func (s *selection) assignment(labels []string) *assignment {
	a := &assignment{judges: make([]*clause, len(labels))}
	shareOf := func(c *clause) *clauseShare {
		i := slices.IndexFunc(a.shares, func(s clauseShare) bool { return s.clause == c })
		if i < 0 {
			i, a.shares = len(a.shares), append(a.shares, clauseShare{clause: c})
		}
		return &a.shares[i]
	}
	for i, label := range labels {
		a.judges[i] = s.judgeOf(label, i, len(labels), func(c *clause) { shareOf(c) })
		shareOf(a.judges[i]).numbers++
	}
	return a
}

// appendShape appends all of a line that its labels depend on. Unlike a
// skeleton, it tells numbers that touch from those with space between.
func appendShape(shape []byte, line *numtext.Line) []byte {
	at := int32(0)
	text := func(end int32) {
		for _, c := range line.Text[at:end] {
			if c != ' ' || len(shape) > 0 && shape[len(shape)-1] != ' ' {
				shape = append(shape, c)
			}
		}
	}
	for i := range line.Numbers {
		text(line.Numbers[i].Start)
		shape, at = append(shape, numtext.Hole), line.Numbers[i].End
	}
	if text(int32(len(line.Text))); line.Numbers[0].Integer {
		shape = append(shape, numtext.Hole)
	}
	return shape
}

func (h headings) equal(other headings) bool { return slices.EqualFunc(h, other, bytes.Equal) }

// clauseAt is the clause for number i of the scanned lines, once they are assigned. It is nil with no rules file.
func (p *linePair) clauseAt(i int) *clause {
	switch {
	case !p.perLine:
		return p.base
	case p.assigned != nil:
		return p.assigned.judges[i]
	}
	return p.selections[sideA].judge
}

// judgeAt decides on pair i of the scanned lines, once they are assigned.
func (p *linePair) judgeAt(i int, j *judgement) {
	if p.perLine {
		p.clauseAt(i).judge(p.number(sideA, i), p.number(sideB, i), j)
	} else {
		p.judge(p.number(sideA, i), p.number(sideB, i), j)
	}
}

func (c *clause) judge(a, b number, j *judgement) {
	if c.Ignore {
		*j = judgement{outcome: ignoredPair}
	} else {
		c.limits.judge(a, b, j)
	}
}

// pairUnder judges and describes a pair under a clause, or under r itself if that is nil.
func (r *rules) pairUnder(c *clause, a, b number, j *judgement) Pair {
	if c == nil {
		r.judge(a, b, j)
		return r.pairOf(a, b, j)
	}
	c.judge(a, b, j)
	pair := c.limits.pairOf(a, b, j)
	pair.Rule, pair.Ignored = c.At, c.Ignore
	return pair
}
