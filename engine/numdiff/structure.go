package numdiff

import "github.com/ulpscope/ulpscope/engine/internal/align"

// structure sums up the rows that differ in more than their numbers.
type structure struct {
	mismatches lineSet
	only       [2]lineSet
	// cutShort marks the side that ends within a line.
	cutShort [2]bool
	// firstReason explains the first mismatch, if it can. lastMismatch is the latest.
	firstReason  string
	lastMismatch func() []Row
}

// lineSet sums up some lines of one side, added in order.
type lineSet struct {
	count       int64
	first, last int64
	// runs counts the places where such lines stand together.
	runs int64
	// runCount is the length of the latest run. For one-sided lines, its key is the other side's next line.
	runCount, key, lastRow int64
}

// add takes in a line. A run goes on as long as the key stays the same.
func (s *lineSet) add(line, key, row int64) {
	if s.count == 0 {
		s.first = line
	}
	if s.count == 0 || key != s.key {
		s.runs, s.runCount = s.runs+1, 0
	}
	s.count++
	s.runCount++
	s.last, s.key, s.lastRow = line, key, row
}

func (s *structure) add(rows []differingRow, view *blockView) {
	last := -1
	for i := range rows {
		row := &rows[i]
		switch index := view.firstRow + int64(row.index); {
		case row.mismatch:
			if s.mismatches.count == 0 {
				s.firstReason = view.mismatchReason(row.index)
			}
			s.mismatches.add(row.line[sideA], index-s.mismatches.count, index)
			s.cutShort, last = row.cutShort, row.index
		case row.op == align.OnlyA:
			s.only[sideA].add(row.line[sideA], row.line[sideB], index)
		case row.op == align.OnlyB:
			s.only[sideB].add(row.line[sideB], row.line[sideA], index)
		}
	}
	// It is quoted only where it is the one line that a side ends with.
	if last >= 0 && s.mismatches.runCount == 1 {
		s.lastMismatch = view.quote(last, anyField, 0)
	}
}

func (s *structure) differs() bool {
	return s.mismatches.count+s.only[sideA].count+s.only[sideB].count > 0
}

// missingEnd is how many lines the other side has after the end of this one.
func (s *structure) missingEnd(side int, lengths [2]int64) int64 {
	if extra := &s.only[1-side]; extra.key > lengths[side] && lengths[side] < lengths[1-side] {
		return extra.runCount
	}
	return 0
}

// lastWords is how many lines a side that stops first ends with, in text that the other lacks.
func (s *structure) lastWords(side int) int64 {
	const trailingBlanks = 2
	if extra := &s.only[1-side]; s.mismatches.lastRow < extra.lastRow-extra.runCount-trailingBlanks {
		return 0
	}
	return s.mismatches.runCount
}

// endsEarly reports that a side stops while the other goes on, perhaps with a
// short message. If it has much to say there, the two just end differently.
func (s *structure) endsEarly(side int, lengths [2]int64) bool {
	const outweighs = 50
	missing, words := s.missingEnd(side, lengths), s.lastWords(side)
	// Where lines are missing all along, a few more at the end are nothing new.
	const scattered = 10
	stands := missing > 0 && (s.only[1-side].runs < scattered || 2*missing > s.only[1-side].count)
	return s.cutShort[side] || stands && (words == 0 || missing > words && missing >= outweighs*(words-1))
}
