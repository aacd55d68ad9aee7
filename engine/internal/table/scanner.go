package table

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/lines"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// part is a set of lines that hold the same columns: a grid, or a shape.
type part struct {
	key     string
	columns []Column
	prints  []Print
	// line is the first, from 1.
	line, rows int64
	// indexed says that it has a step or a time. Of the stretches between such lines, it was in
	// as many as spans, and the latest of them was stretch.
	indexed        bool
	spans, stretch int64
}

func newPart(key string, columns []Column, line int64) part {
	return part{key: key, columns: distinct(columns), prints: make([]Print, len(columns)), line: line, indexed: hasIndex(columns)}
}

// count notes a line of p.
func (s *scanner) count(p *part) {
	if p.rows++; p.indexed {
		s.stretch++
	}
	if p.stretch != s.stretch {
		p.spans, p.stretch = p.spans+1, s.stretch
	}
}

// scanner sorts the lines of a text into parts, and reads their numbers.
type scanner struct {
	name string
	feed *lines.Feed
	// line is the number of the latest line, and values are its numbers.
	line   int64
	values []float64
	// wrap has the widths of the lines that a row wraps over, and joined counts those after line.
	wrap    []int
	joined  int64
	stretch int64
	// current is the grid of the line before, if that was a row.
	current *grid
	// grids has the latest grid of each width, which goes on after a message.
	grids    map[int]*grid
	keyed    map[string]*grid
	shapes   map[string]*shape
	headings headings
	settings settings

	// What has been seen is listed while there is room, which counts columns.
	listed    []*grid
	shapeList []*shape
	sequence  []int32
	started   int
	room      int

	text    []byte
	row     cells
	scanned numtext.Line
	numbers []numtext.Number
}

func newScanner(name string, text io.Reader) *scanner {
	const room = 100_000
	return &scanner{name: name, feed: lines.NewFeed(name, text), grids: map[int]*grid{}, keyed: map[string]*grid{}, shapes: map[string]*shape{}, room: room}
}

// event is a line with numbers, which are in the scanner's values.
type event struct {
	grid  *grid
	shape *shape
	// flaw says what is wrong with a line that should have been a row of grid.
	flaw string
	// unfinished says that the text ends inside the line.
	unfinished bool
}

// next returns io.EOF at the end of the text.
func (s *scanner) next() (event, error) {
	for {
		line, err := s.feed.LineAt(0)
		if err != nil {
			return event{}, err
		}
		if len(line) == 0 {
			return event{}, io.EOF
		}
		s.text = s.feed.Take(s.text[:0], len(line), 1)
		s.line += 1 + s.joined
		s.joined = s.unwrap()
		var e event
		switch {
		case s.current != nil && s.readRow(s.current, s.text):
			e.grid = s.current
		case bytes.IndexByte(s.text, 0) >= 0:
			return e, lines.BinaryError(s.name, s.line)
		default:
			e = s.sort(uncoloured(bytes.TrimRight(s.text, "\r\n\x1a")))
		}
		e.unfinished = s.text[len(s.text)-1] != '\n'
		if s.current = e.grid; e.grid != nil && e.flaw == "" {
			g := e.grid
			g.rising, g.latest = g.rising && (g.rows == 0 || s.values[0] > g.latest), s.values[0]
			s.count(&g.part)
			s.headings = s.headings[:0]
		}
		if e.grid != nil || e.shape != nil {
			return e, nil
		}
	}
}

// sort is the slow path, for any line.
func (s *scanner) sort(line []byte) event {
	trimmed := bytes.TrimLeft(line, " \t\"\ufeff")
	if len(bytes.Trim(trimmed, " \t,;|-=+_*\"")) == 0 {
		return event{}
	}
	if text := bytes.TrimLeft(trimmed, "#%!@/"); len(text) < len(trimmed) && !numtext.StartsWithSpreadsheetError(string(trimmed)) {
		s.settings.read(text)
		s.headings.add(bytes.TrimLeft(text, " \t"), true)
		return event{}
	}
	// A log's own lines are many, and needn't be tried as rows again.
	const established = 16
	if s.current == nil && len(s.sequence) > established {
		s.scanLabelled(line)
		if known := s.shapes[string(s.scanned.Skeleton)]; known != nil && known.rows > established && s.scanned.Words > 0 && !s.mayHead(line) {
			return s.takeShape(known)
		}
	}
	s.cut(line)
	if old := s.current; old != nil && s.row.texts == 0 && s.row.numbers > 0 && len(s.row.all) != len(old.columns) {
		return event{grid: old, flaw: fmt.Sprintf("it has %s where the rows before have %d; correct the line or remove it",
			finding.Plural(int64(len(s.row.all)), "cell"), len(old.columns))}
	}
	if g := s.gridFor(); g != nil {
		return event{grid: g, flaw: s.takeCells(g)}
	}
	known := s.shapeFor(line)
	s.headings.add(line, false)
	if known == nil {
		return event{}
	}
	return s.takeShape(known)
}

// mayHead reports the header of a known grid, which may hold numbers.
func (s *scanner) mayHead(line []byte) bool {
	for _, g := range s.grids {
		if len(g.names) > 0 && bytes.Contains(line, []byte(g.names[0])) && bytes.Contains(line, []byte(g.names[len(g.names)-1])) {
			return true
		}
	}
	return false
}

func (s *scanner) takeShape(known *shape) event {
	const longestSequence = 1 << 18
	if len(s.sequence) < longestSequence {
		s.sequence = append(s.sequence, known.id)
	}
	s.count(&known.part)
	s.take(&known.part, s.scanned.Numbers, s.scanned.Text)
	return event{shape: known}
}

func (s *scanner) take(p *part, numbers []numtext.Number, line []byte) {
	s.values = slices.Grow(s.values[:0], len(numbers))[:len(numbers)]
	for i := range numbers {
		s.values[i] = valueOf(&numbers[i], line)
		p.prints[i].note(&numbers[i])
	}
}

// Table describes one table of an input: a grid, or a block of labelled lines that recurs.
type Table struct {
	Columns []Column
	// Line is where it starts, and Rows counts those that have been seen.
	Line, Rows int64
	// Key is the same for tables with the same header, which make one series.
	Key string

	serial int
	spans  int64
	block  []string
	widths []int
}

// Indexed reports a column with the name of a step or a time.
func (t *Table) Indexed() bool { return hasIndex(t.Columns) }

func hasIndex(columns []Column) bool {
	return slices.ContainsFunc(columns, func(c Column) bool { return Counts(c.Name) != Nothing })
}

// isProfile reports a table of where the time went.
func (t *Table) isProfile() bool {
	times := 0
	for _, c := range t.Columns {
		if slices.Contains(Words(c.Name), "time") || strings.Contains(c.Name, "%") {
			times++
		}
	}
	return 2*times > len(t.Columns)
}

// Size counts the table's values.
func (t *Table) Size() int64 { return t.Rows * int64(len(t.Columns)) }

// tables lists what has been seen, in order. Beside a table with steps, the small
// ones without are a log's summaries and settings, and are left out, unless they come with the steps.
func (s *scanner) tables() []Table {
	var all []Table
	runs := int64(0)
	for _, g := range s.listed {
		t := Table{Columns: g.columns, Line: g.line, Rows: g.rows, Key: g.key, serial: g.serial, spans: g.spans}
		if all = append(all, t); t.Indexed() && t.Rows > 1 {
			runs++
		}
	}
	// LAMMPS marks the end of each run, which tells many runs of one row from one run with a header at each.
	ends := int64(0)
	for _, sh := range s.shapeList {
		if sh.columns[0].Name == "Loop time of" {
			ends += sh.rows
		}
	}
	runs = max(runs, ends)
	for _, block := range s.blocks() {
		if block[0].rows <= runs {
			continue // what is printed once for each table is its settings or its summary
		}
		t := Table{Columns: blockColumns(block), Line: block[0].line, Rows: block[0].rows, Key: block[0].key, spans: block[0].spans}
		for _, sh := range block {
			t.block, t.widths = append(t.block, sh.key), append(t.widths, len(sh.columns))
		}
		all = append(all, t)
	}
	var largest, largestIndexed, steps int64
	for i := range all {
		if all[i].Indexed() {
			steps = max(steps, all[i].Rows)
		}
	}
	all = slices.DeleteFunc(all, func(t Table) bool { return len(t.Columns) == 1 && t.Indexed() && len(all) > 1 })
	for i := range all {
		if largest = max(largest, all[i].Size()); all[i].Indexed() {
			largestIndexed = max(largestIndexed, all[i].Size())
		}
	}
	all = slices.DeleteFunc(all, func(t Table) bool {
		const often = 8
		if t.spans > 2*runs && t.spans >= min(often, max(steps-1, 2)) {
			return false
		}
		small := t.Size()/max(t.spans, 1) < 4*largestIndexed || t.Rows < 3 && t.Size() < largest
		return !t.Indexed() && (small || steps > 0 && (ends > 0 || t.isProfile()))
	})
	slices.SortStableFunc(all, func(x, y Table) int { return int(x.Line - y.Line) })
	return all
}
