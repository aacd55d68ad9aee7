// Package field cuts lines into fields and reads the numbers among them, by numdiff's rules.
package field

import (
	"bytes"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// Range is a run of field positions, which count from 1.
type Range struct {
	First, Last int
}

// Has reports whether position is in r.
func (r Range) Has(position int) bool { return r.First <= position && position <= r.Last }

// Ranges is a set of field positions.
type Ranges []Range

// Has reports whether position is in the set.
func (rs Ranges) Has(position int) bool {
	for _, r := range rs {
		if r.Has(position) {
			return true
		}
	}
	return false
}

// Syntax is how one file's lines are read.
type Syntax struct {
	// Separators part the fields. Where several fit, the longest does.
	Separators []string
	Format     Format
	// Excluded fields keep their positions, and are never seen.
	Excluded Ranges
}

// Equal reports whether s and other read every line alike.
func (s *Syntax) Equal(other *Syntax) bool {
	return s.Format == other.Format && slices.Equal(s.Separators, other.Separators) && slices.Equal(s.Excluded, other.Excluded)
}

// Scanner goes through the fields of one line after another.
type Scanner struct {
	Line []byte
	// Position is the present field's, and Line[Start:End] is its text.
	Position, Start, End int
	// Number is the field's value, once IsNumber has said that it has one.
	Number Number

	parsed bool
	syntax *Syntax
	// single marks the separators of one byte, and opens the first bytes of the longer ones.
	single, opens [256]bool
	longer        [][]byte
	// plain says that a number as printf writes it can be read before its field's end is known.
	plain bool

	// run is the fields after the present one, as far as they have been read in bulk.
	run  []numtext.Number
	runs numtext.Runs
}

// NewScanner makes a scanner, for one goroutine.
func NewScanner(syntax *Syntax) *Scanner {
	s := &Scanner{syntax: syntax, plain: syntax.Format == Usual()}
	for _, separator := range syntax.Separators {
		if len(separator) == 1 {
			s.single[separator[0]] = true
		} else {
			s.opens[separator[0]], s.longer = true, append(s.longer, []byte(separator))
		}
	}
	slices.SortFunc(s.longer, func(a, b []byte) int { return len(b) - len(a) })
	for _, c := range []byte("0123456789+-.eE") {
		s.plain = s.plain && !s.single[c]
	}
	return s
}

// Reset starts on a line.
func (s *Scanner) Reset(line []byte) {
	s.Line, s.Position, s.End, s.run = line, 0, 0, nil
	s.runs.Reset()
}

// Run is the number of fields ahead that are known to be numbers, for [Scanner.Step] to take. It may be 0 at any time.
func (s *Scanner) Run() int {
	if len(s.run) > 0 || !s.plain || s.longer != nil || s.syntax.Excluded != nil {
		return len(s.run)
	}
	line, start := s.Line, s.End
	for start < len(line) && s.single[line[start]] {
		start++
	}
	// Less than this is read sooner by Next.
	const shortest = 16
	if len(line)-start >= shortest && line[start] <= '9' {
		s.run = s.runs.Read(line, start, &s.single)
	}
	return len(s.run)
}

// Step is a cheaper [Scanner.Next] for a field that [Scanner.Run] has counted.
func (s *Scanner) Step() {
	n := &s.run[0]
	s.Number.Digits, s.Number.Exp, s.Number.Negative, s.Number.Long = n.Digits, int(n.Exp), n.Negative, nil
	s.Start, s.End, s.parsed, s.run = int(n.Start), int(n.End), true, s.run[1:]
	s.Position++
}

// Text is the present field.
func (s *Scanner) Text() []byte { return s.Line[s.Start:s.End] }

// IsNumber reports whether the whole field is a number.
func (s *Scanner) IsNumber() bool { return s.parsed || s.parse() }

func (s *Scanner) parse() bool {
	s.Number, s.parsed = s.syntax.Format.Parse(s.Text())
	return s.parsed
}

// Next moves to the next field that isn't excluded, if there is one.
func (s *Scanner) Next() bool {
	if len(s.run) > 0 {
		s.Step()
		return true
	}
	line := s.Line
	for {
		var end int
		start := s.End
		s.parsed = false
		if s.longer != nil {
			start, end = s.boundsAmongStrings(start)
		} else {
			for start < len(line) && s.single[line[start]] {
				start++
			}
			if end = start; s.plain && start < len(line) {
				end = readPlain(line, start, &s.Number)
				s.parsed = end == len(line) || s.single[line[end]]
			}
			for end < len(line) && !s.single[line[end]] {
				end++
			}
		}
		if start == end {
			return false
		}
		s.Start, s.End = start, end
		if s.Position++; !s.syntax.Excluded.Has(s.Position) {
			return true
		}
	}
}

func (s *Scanner) boundsAmongStrings(from int) (start, end int) {
	for start, end = from, from; end < len(s.Line); {
		switch size := s.separatorAt(end); {
		case size == 0:
			end++
		case end > start:
			return start, end
		default:
			start, end = end+size, end+size
		}
	}
	return start, end
}

// separatorAt is the length of the separator at Line[i], or 0.
func (s *Scanner) separatorAt(i int) int {
	if s.opens[s.Line[i]] {
		for _, separator := range s.longer {
			if bytes.HasPrefix(s.Line[i:], separator) {
				return len(separator)
			}
		}
	}
	if s.single[s.Line[i]] {
		return 1
	}
	return 0
}
