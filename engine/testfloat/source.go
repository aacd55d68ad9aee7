package testfloat

import (
	"context"
	"fmt"

	"github.com/ulpscope/ulpscope/engine/testfloat/internal/fault"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// Source gives the rows of a check, a few at a time. A live one reads them from
// the inputs again, and grows while the run goes on; a stored one has only the
// failures that a finding quotes. It is safe for goroutines.
type Source struct{ rows rowStore }

// rowStore is where a Source gets its rows.
type rowStore interface {
	files() []File
	// file is one of files, what its vectors are for, and whether all its rows are there.
	file(index int) (file File, spec vector.Spec, strict vector.Strictness, complete, ok bool)
	// walk visits rows from q.From until visit returns false. It may skip any that q.Filter rejects.
	walk(ctx context.Context, q Query, visit func(*Row) bool) error
}

// Query asks for rows of one file.
type Query struct {
	// File indexes [Source.Files].
	File int
	// From is the line to start at. It is included if it is a row.
	From     int64
	Backward bool
	Limit    int
	Filter
}

// Files lists the files so far, as [Figures] will. One that is still being read has no cause yet.
func (s *Source) Files() []File { return s.rows.files() }

// Complete reports whether all the checked vectors of a file are there to be had.
func (s *Source) Complete(file int) bool {
	_, _, _, complete, _ := s.rows.file(file)
	return complete
}

// FileAt finds the file that holds a line of an input, or the nearest before it.
func (s *Source) FileAt(input int, line int64) (file int, ok bool) {
	return fileAt(s.Files(), input, line)
}

func fileAt(files []File, input int, line int64) (file int, ok bool) {
	for i := range files {
		if files[i].Input == input && (!ok || files[i].FirstLine <= line) {
			file, ok = i, true
		}
	}
	return file, ok
}

// Rows gives the rows that the filter selects, in the order in which they are met.
func (s *Source) Rows(ctx context.Context, q Query) ([]Row, error) {
	file, spec, strict, _, ok := s.rows.file(q.File)
	if !ok {
		return nil, fmt.Errorf("there is no file %d among the vectors", q.File)
	}
	if q.Limit <= 0 {
		return nil, nil
	}
	blame := blamer(file, spec, strict)
	const longestLine = 4*33 + 3
	scratch := make([]byte, longestLine)
	var rows []Row
	err := s.rows.walk(ctx, q, func(r *Row) bool {
		if !q.admits(r, scratch) {
			return true
		}
		if r.Failed() {
			r.Cause, r.Explanation = blame(r.got())
		}
		if q.admitsCause(r) {
			rows = append(rows, *r)
		}
		return len(rows) < q.Limit
	})
	return rows, err
}

// blamer gives what finds the cause of one of a file's failures.
func blamer(file File, spec vector.Spec, strict vector.Strictness) func(*vector.Vector) (cause, explanation string) {
	blame := fault.Blamer(spec, strict, file.Model)
	return func(got *vector.Vector) (cause, explanation string) {
		if faults := blame(got); len(faults) > 0 {
			d := fault.Describe(faults)
			return d.Cause, d.Phrase
		}
		if file.Cause == nil {
			return Unexplained, ""
		}
		return *file.Cause, file.Explanation
	}
}

// inRange reports whether a query's walk passes over a line.
func (q Query) inRange(line int64) bool { return line == q.From || (line < q.From) == q.Backward }

// nth is the index of step i of a query's walk through n things.
func (q Query) nth(i, n int) int {
	if q.Backward {
		return n - 1 - i
	}
	return i
}
