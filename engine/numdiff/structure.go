package numdiff

import "github.com/ulpscope/ulpscope/engine/internal/align"

// structure sums up the rows that differ in more than their numbers.
type structure struct {
	mismatches lineSet
	only       [2]lineSet
	// cutShort marks the side that ends within a line.
	cutShort [2]bool
}

// lineSet sums up some lines of one side, added in order.
type lineSet struct {
	count       int64
	first, last int64
	// runs counts the places where such lines stand together.
	runs int64
	// The latest run: how many lines it has, the row it starts at, and the other
	// side's next line, which stays the same throughout a one-sided run.
	runCount, runRow, otherLine int64
}

func (s *lineSet) add(line, otherLine, row int64) {
	if s.count == 0 {
		s.first = line
	}
	if s.count == 0 || otherLine != s.otherLine {
		s.runs, s.runCount, s.runRow = s.runs+1, 0, row
	}
	s.count++
	s.runCount++
	s.last, s.otherLine = line, otherLine
}

func (s *structure) add(rows []differingRow, firstRow int64) {
	for i := range rows {
		row := &rows[i]
		switch index := firstRow + int64(row.index); {
		case row.mismatch:
			s.mismatches.add(row.line[sideA], row.line[sideB], index)
			s.cutShort = row.cutShort
		case row.op == align.OnlyA:
			s.only[sideA].add(row.line[sideA], row.line[sideB], index)
		case row.op == align.OnlyB:
			s.only[sideB].add(row.line[sideB], row.line[sideA], index)
		}
	}
}

func (s *structure) differs() bool {
	return s.mismatches.count+s.only[sideA].count+s.only[sideB].count > 0
}

// endsEarly reports that a side, of the given length, stops while the other
// goes on. Where their last shared lines differ in text, they end differently instead.
func (s *structure) endsEarly(side int, length int64) bool {
	const trailingBlanks = 2
	extra := &s.only[1-side]
	endsDifferently := s.mismatches.count > 0 && s.mismatches.runRow >= extra.runRow-1-trailingBlanks
	return s.cutShort[side] || extra.count > 0 && extra.otherLine > length && !endsDifferently
}
