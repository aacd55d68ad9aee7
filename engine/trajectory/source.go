package trajectory

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/scratch"
)

// Source gives both sides' values at any step. [Run] hands one to env.Browse when
// it has read the inputs. It is safe for goroutines. Its methods may read a file.
type Source struct {
	tally   *tally
	columns []ColumnFigures
	// stored has for each row its step, its two lines and its values, 8 bytes each.
	stored *scratch.Buffer
	buffer []byte
}

const rowHead = 3

func (s *Source) store(row *snapshot) error {
	s.buffer = binary.LittleEndian.AppendUint64(s.buffer[:0], math.Float64bits(row.step))
	for _, line := range row.lines {
		s.buffer = binary.LittleEndian.AppendUint64(s.buffer, uint64(line))
	}
	for _, x := range row.values {
		s.buffer = binary.LittleEndian.AppendUint64(s.buffer, math.Float64bits(x))
	}
	return s.stored.Append(s.buffer)
}

// each visits the rows from from up to to, until visit returns false. With
// each row come the columns' largest magnitudes so far, which are right for those that grow.
func (s *Source) each(ctx context.Context, from, to int64, visit func(row *snapshot, peaks []float64) bool) error {
	t := s.tally
	size := int64(8 * (rowHead + 2*len(t.columns)))
	row, peaks := snapshot{values: make([]float64, 2*len(t.columns))}, make([]float64, len(t.columns))
	for i, cell := range t.profile.buckets[from/t.profile.width].cells {
		peaks[i] = cell.before
	}
	if row.row = from; slices.ContainsFunc(s.columns, func(c ColumnFigures) bool { return c.Grows }) {
		row.row -= from % t.profile.width
	}
	buffer := make([]byte, size*min(to-row.row, max(1, (1<<20)/size)))
	for row.row < to {
		block := buffer[:min(int64(len(buffer)), size*(to-row.row))]
		if err := cmp.Or(ctx.Err(), s.stored.ReadAt(block, size*row.row)); err != nil {
			return err
		}
		for ; len(block) > 0; block = block[size:] {
			word := func(i int) uint64 { return binary.LittleEndian.Uint64(block[8*i:]) }
			row.step, row.lines = math.Float64frombits(word(0)), [2]int64{int64(word(1)), int64(word(2))}
			for i := range peaks {
				a, b := math.Float64frombits(word(rowHead+2*i)), math.Float64frombits(word(rowHead+2*i+1))
				if row.values[2*i], row.values[2*i+1] = a, b; finite(a) && finite(b) {
					peaks[i] = larger(peaks[i], larger(math.Abs(a), math.Abs(b)))
				}
			}
			if row.row >= from && !visit(&row, peaks) {
				return nil
			}
			row.row++
		}
	}
	return nil
}

// Len is the number of rows.
func (s *Source) Len() int64 { return s.tally.rows }

// Columns are all the columns that both sides have, in the order of a. Don't change them.
func (s *Source) Columns() []ColumnFigures { return s.columns }

// Row gives every column at one row.
func (s *Source) Row(ctx context.Context, row int64) (found Row, err error) {
	if row < 0 || row >= s.Len() {
		return found, fmt.Errorf("there is no row %d among %d", row, s.Len())
	}
	err = s.each(ctx, row, row+1, func(row *snapshot, peaks []float64) bool {
		found = newRow(row)
		for i, peak := range peaks {
			found.Values = append(found.Values, s.tally.columns[i].value(i, row.values[2*i], row.values[2*i+1], peak))
		}
		return false
	})
	found.sort(s.columns)
	return found, err
}

func newRow(row *snapshot) Row {
	return Row{Row: row.row, Step: finding.Float(row.step), LineA: row.lines[0], LineB: row.lines[1]}
}

func (r *Row) sort(columns []ColumnFigures) {
	rank := func(v Value) finding.Float {
		if columns[v.Column].Role != Judged {
			return -1
		}
		return v.Error
	}
	slices.SortStableFunc(r.Values, func(x, y Value) int { return cmp.Compare(rank(y), rank(x)) })
}

func (c *column) value(place int, a, b, peak float64) Value {
	return Value{place, finding.Float(a), finding.Float(b), finding.Float(c.errorOf(a, b, peak))}
}

func (c *column) errorOf(a, b, peak float64) float64 {
	switch {
	case finite(a) != finite(b):
		return math.Inf(1)
	case a == b || !finite(a):
		return 0
	}
	return gapBetween(a, b) / c.over(peak)
}

// Find is the first row whose step is at least step, or else the last row. Where steps fall, it is at most step.
func (s *Source) Find(ctx context.Context, step float64) (int64, error) {
	t := s.tally
	if t.rows == 0 {
		return 0, nil
	}
	sign, from, found := t.sides[0].sign, int64(0), t.rows-1
	for _, b := range t.profile.buckets {
		if !t.byRow && b.first.step < step {
			from = b.first.row
		}
	}
	err := s.each(ctx, from, t.rows, func(row *snapshot, _ []float64) bool {
		if sign*row.step >= sign*step {
			found = row.row
		}
		return found != row.row
	})
	return found, err
}

// Stretch sums up the rows from From up to, but not including, To.
type Stretch struct {
	From, To int64
	// Step, A and B are those of row From. A, B and Errors have an entry for each of [Source.Columns].
	Step float64
	A, B []float64
	// Errors are each column's largest, and Error is the largest among the judged columns.
	Errors []float64
	Error  float64
}

// Range cuts the rows from from up to to into at most n stretches of about equal length.
// A long range is answered from memory, and its ends may reach out by up to one stretch.
func (s *Source) Range(ctx context.Context, from, to int64, n int) ([]Stretch, error) {
	t := s.tally
	if from, to = max(from, 0), min(to, t.rows); from >= to || n < 1 {
		return nil, nil
	}
	if width := t.profile.width; width == 1 || (to-from)/width >= int64(min(n, t.profile.limit/2)) {
		return t.stretches(int(from/width), int((to+width-1)/width), n), nil
	}
	count := min(int64(n), to-from)
	var all []Stretch
	err := s.each(ctx, from, to, func(row *snapshot, peaks []float64) bool {
		if len(all) == 0 || row.row == all[len(all)-1].To {
			all = append(all, newStretch(row, from+int64(len(all)+1)*(to-from)/count))
		}
		for i, peak := range peaks {
			c := &t.columns[i]
			all[len(all)-1].include(i, c.errorOf(row.values[2*i], row.values[2*i+1], peak), c.role)
		}
		return true
	})
	return all, err
}
