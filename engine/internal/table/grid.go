package table

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// grid is a table of rows and columns, as opposed to labelled lines.
type grid struct {
	part
	// serial tells apart the grids that have one key.
	serial    int
	names     []string
	delimiter byte
	comma     bool
	// texts is the most cells of text in a row.
	texts int
	// headed is the count of rows at its latest header.
	headed int64
	// rising says that the first column has risen at every row, to latest.
	rising bool
	latest float64
}

// readRow is the fast path, for a row of plain numbers.
func (s *scanner) readRow(g *grid, line []byte) bool {
	mark := byte('.')
	if g.comma && g.delimiter != ',' {
		mark = ','
	}
	numbers := slices.Grow(s.numbers[:0], len(g.columns))[:len(g.columns)]
	s.numbers = numbers
	i := skipBlanks(line, 0)
	for k := range numbers {
		if i == len(line) {
			return false
		}
		end := readPlain(line, i, mark, &numbers[k])
		if end == 0 {
			return false
		}
		switch i = skipBlanks(line, end); {
		case k == len(numbers)-1:
		case g.delimiter == space && i > end:
		case i < len(line) && line[i] == g.delimiter:
			i = skipBlanks(line, i+1)
		default:
			return false
		}
	}
	if i < len(line) {
		return false
	}
	s.take(&g.part, numbers, line)
	return true
}

func skipBlanks(line []byte, i int) int {
	for i < len(line) && line[i] <= ' ' && isBlank(line[i]) {
		i++
	}
	return i
}

// cut reads line into s.row.
func (s *scanner) cut(line []byte) {
	delimiter := delimiterOf(line)
	if i := bytes.Index(line, []byte(" #")); i > 0 && delimiter == space {
		line = line[:i]
	}
	comma := s.current != nil && s.current.comma
	if delimiter == space && bytes.IndexByte(line, '\t') >= 0 {
		// Tabs keep empty cells and names with spaces, if that fits the table. Otherwise they only align.
		s.row.read(line, '\t', comma)
		if s.current != nil && len(s.current.columns) == len(s.row.all) || s.headings.find(&s.row).delimited {
			return
		}
	}
	s.row.read(line, delimiter, comma)
	if s.row.texts > 0 && delimiter == space && len(bytes.Trim(line, numtext.PlainBytes)) == 0 {
		if s.scanned.Scan(line, false); len(bytes.Trim(s.scanned.Skeleton, string(numtext.Hole))) == 0 {
			s.row.separate(&s.scanned)
		}
	}
}

// gridFor finds or starts the grid that s.row belongs to. It is nil if the line is no row.
func (s *scanner) gridFor() *grid {
	row := &s.row
	if row.numbers == 0 || row.texts > 0 && row.labelled() {
		return nil
	}
	old := s.grids[len(row.all)]
	found := s.headings.find(row)
	if names := s.settings.legends; len(names) == len(row.all) {
		found = header{names, true}
		s.settings.legends = nil
	}
	if found.names != nil && (old == nil || old.givesWayTo(found, row)) {
		if row.texts == 0 || row.delimiter != space && found.delimited || row.numbers >= row.texts && anyCounts(found.names) {
			return s.startGrid(found.names)
		}
	}
	switch {
	case old != nil && old.takes(row, old == s.current):
		return old
	case row.texts == 0:
		return s.startGrid(nil)
	}
	return nil
}

// givesWayTo tells a new header from a message that happens to have as many words as g has columns.
func (g *grid) givesWayTo(h header, row *cells) bool {
	if h.delimited && Counts(h.names[0]) != Nothing || slices.ContainsFunc(h.names, func(name string) bool { return name != "" && slices.Contains(g.names, name) }) {
		return true
	}
	if row.delimiter <= space && g.names != nil && g.rows == g.headed+1 && (!g.indexed || !g.takes(row, false)) {
		return true // rows of one width that each have their own header, as GROMACS's energies do
	}
	first := &row.all[0]
	continues := g.rising && first.kind == numberCell && valueOf(&first.number, first.text) > g.latest
	return h.delimited && !continues && (g.names == nil || !anyCounts(g.names))
}

// takes reports whether row, which is as wide as g, is one of its rows. Right after another, one cell may be bad.
func (g *grid) takes(row *cells, adjacent bool) bool {
	if row.delimiter != g.delimiter && (row.delimiter > space || g.delimiter > space) {
		return false
	}
	if adjacent {
		return row.texts <= g.texts+1 || row.delimiter > space
	}
	first := &row.all[0]
	counted := g.prints[0].Seen && !g.prints[0].Fraction && Counts(g.columns[0].Name) == Steps
	return row.texts <= g.texts && (!counted || first.kind == numberCell && first.number.Integer)
}

func (s *scanner) startGrid(names []string) *grid {
	columns := make([]Column, len(s.row.all))
	for i, name := range names {
		columns[i].Name = name
	}
	key := fmt.Sprint(len(columns), ":", strings.Join(names, "\n"))
	old := s.keyed[key]
	// A header that is printed again at every step starts no new table.
	if old != nil && (!old.indexed || old.rows == old.headed+1) {
		s.grids[len(columns)], old.headed = old, old.rows
		return old
	}
	s.started++
	g := &grid{part: newPart(key, columns, s.line), serial: s.started, names: names, delimiter: s.row.delimiter, rising: true}
	if old != nil {
		g.prints = old.prints
	}
	if s.grids[len(columns)] = g; s.room > 0 {
		s.keyed[key] = g
		s.room -= len(columns)
		s.listed = append(s.listed, g)
	}
	return g
}

// takeCells reads s.row as a row of g. Text is an empty cell, unless its column holds numbers.
func (s *scanner) takeCells(g *grid) (flaw string) {
	g.comma, g.texts = g.comma || s.row.comma, max(g.texts, s.row.texts)
	if g.delimiter == '\t' {
		g.delimiter = space
	}
	s.values = s.values[:0]
	for i := range s.row.all {
		c, value := &s.row.all[i], Missing()
		if c.kind == numberCell {
			value = valueOf(&c.number, c.text)
			g.prints[i].note(&c.number)
		} else if date, ok := dateOf(c.text); ok && (g.prints[i].Date || !g.prints[i].Seen) {
			value, g.prints[i] = date, Print{Seen: true, Exact: true, Fraction: true, Date: true}
		} else if c.kind == textCell && !g.prints[i].Seen {
			value = textValue(c.text)
		} else if c.kind == textCell && flaw == "" {
			flaw = fmt.Sprintf("%s is %.40q, which is not a number; correct the line or remove it", g.columns[i].Name, c.text)
		}
		s.values = append(s.values, value)
	}
	return flaw
}
