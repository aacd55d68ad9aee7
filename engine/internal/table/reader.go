package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/ulpscope/ulpscope/engine/ieee"
)

// Reader streams the rows of one table.
type Reader struct {
	Columns []Column
	// Prints say how each column has been printed so far.
	Prints []Print
	// Format is that of an array's elements, and float64 for anything else.
	Format ieee.Format
	// CutOff is the line in the middle of which the text ended, once it has. That row is left out.
	CutOff int64
	// Unfinished is the last line, once the text has ended, if it has no line break.
	Unfinished int64

	next  func() ([]float64, int64, error)
	close func()
}

// Next returns a row, which is valid until the next call, and its line, or 0 in an array.
// After the last row it returns io.EOF.
func (r *Reader) Next() (values []float64, line int64, err error) { return r.next() }

// Close frees any temporary file.
func (r *Reader) Close() {
	if r.close != nil {
		r.close()
	}
}

// FromRows reads rows of exact values from memory.
func FromRows(name string, columns []string, rows [][]float64) *Reader {
	r := &Reader{Columns: make([]Column, len(columns)), Prints: make([]Print, len(columns))}
	for i, column := range columns {
		r.Columns[i].Name = column
	}
	distinct(r.Columns)
	at := 0
	r.next = func() ([]float64, int64, error) {
		if at == len(rows) {
			return nil, 0, io.EOF
		}
		row := rows[at]
		if at++; len(row) != len(columns) {
			return nil, 0, fmt.Errorf("%s: row %d has %d values for %d columns", name, at, len(row), len(columns))
		}
		noteExact(r.Prints, row)
		return row, 0, nil
	}
	return r
}

func noteExact(prints []Print, row []float64) {
	for i, x := range row {
		p := &prints[i]
		p.Seen, p.Exact = true, true
		p.Fraction = p.Fraction || x != float64(int32(x))
	}
}

// textRows picks one table's lines out of a text.
type textRows struct {
	*scanner
	ctx    context.Context
	reader *Reader
	table  Table
	alone  bool
	ended  func()

	// offsets say where each line of a block goes in record, which started at recordLine.
	offsets      map[string]int
	record, full []float64
	recordLine   int64
}

func (t *textRows) next() ([]float64, int64, error) {
	for {
		if t.line%1024 == 0 && t.ctx.Err() != nil {
			return nil, 0, t.ctx.Err()
		}
		e, err := t.scanner.next()
		if errors.Is(err, io.EOF) {
			t.ended()
			return t.lastRecord()
		}
		if e.unfinished {
			t.reader.Unfinished = t.line
		}
		switch {
		case err != nil:
			return nil, 0, err
		case e.shape != nil:
			if line := t.gather(e.shape); line > 0 {
				return t.full, line, nil
			}
		case t.table.block != nil || e.grid.key != t.table.Key || t.alone && e.grid.serial != t.table.serial:
		case e.flaw == "":
			t.reader.Prints = e.grid.prints
			return t.values, t.line, nil
		case e.unfinished:
			t.reader.CutOff = t.line
		default:
			return nil, 0, fmt.Errorf("%s: line %d: %s", t.name, t.line, e.flaw)
		}
	}
}

// gather adds a labelled line to the record. If it starts a new one, the one before is in t.full, and its line is returned.
func (t *textRows) gather(sh *shape) (finished int64) {
	offset, ok := t.offsets[sh.key]
	if !ok {
		return 0
	}
	if offset == 0 {
		finished, t.recordLine = t.recordLine, t.line
		t.full, t.record = t.record, t.full[:0]
		for range t.table.Columns {
			t.record = append(t.record, Missing())
		}
	}
	if t.recordLine > 0 && IsMissing(t.record[offset]) {
		copy(t.record[offset:], t.values)
		copy(t.reader.Prints[offset:], sh.prints)
	}
	return finished
}

func (t *textRows) lastRecord() ([]float64, int64, error) {
	line := t.recordLine
	if t.recordLine = 0; line == 0 {
		return nil, 0, io.EOF
	}
	if len(t.full) > 0 && slices.ContainsFunc(t.record, IsMissing) && t.text[len(t.text)-1] != '\n' {
		t.reader.CutOff = t.line
		return nil, 0, io.EOF
	}
	return t.record, line, nil
}
