package trajectory

import "context"

// Source gives both sides' values at any step. [Run] hands one to env.Browse when
// it has read the inputs. It is safe for goroutines. Its methods may read a file.
type Source struct {
	rows    int64
	columns []ColumnFigures
}

// Len is the number of rows.
func (s *Source) Len() int64 { return s.rows }

// Columns are all the columns that both sides have, in the order of a. Don't change them.
func (s *Source) Columns() []ColumnFigures { return s.columns }

// Row gives every column at one row.
func (s *Source) Row(ctx context.Context, row int64) (Row, error) { return Row{}, errPending }

// Find is the first row whose step is at least step, or else the last row.
func (s *Source) Find(ctx context.Context, step float64) (int64, error) { return 0, errPending }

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
func (s *Source) Range(ctx context.Context, from, to int64, n int) ([]Stretch, error) {
	return nil, errPending
}
