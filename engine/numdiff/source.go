package numdiff

import (
	"context"
	"regexp"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// Source gives the rows of a comparison, a few at a time. A live one reads
// them from the inputs again, and grows while the run goes on; a stored one has
// only what a finding quotes. It is safe for goroutines.
type Source struct {
	store rowStore
}

// rowStore is what live and stored sources do differently.
type rowStore interface {
	length() int64
	// known is the longest range around a row that is either all at hand or all missing.
	known(index int64) (r Range, atHand bool)
	row(ctx context.Context, index int64) (Row, error)
	next(ctx context.Context, from int64, way Direction, filter Filter) (int64, bool, error)
	search(ctx context.Context, from int64, way Direction, pattern *regexp.Regexp) (int64, bool, error)
	rowOfLine(ctx context.Context, side int, line int64) (int64, error)
	worst() []Located
}

// Len is the number of rows so far.
func (s *Source) Len() int64 { return s.store.length() }

// Next finds the first row beyond from that the filter selects. It doesn't wrap around.
func (s *Source) Next(ctx context.Context, from int64, way Direction, filter Filter) (row int64, found bool, err error) {
	return s.store.next(ctx, from, way, filter)
}

// Search finds the first row beyond from with a match on either side. It doesn't wrap around.
func (s *Source) Search(ctx context.Context, from int64, way Direction, pattern *regexp.Regexp) (row int64, found bool, err error) {
	return s.store.search(ctx, from, way, pattern)
}

// RowOfLine finds the row with a line of input 0 or 1, or the nearest there is.
func (s *Source) RowOfLine(ctx context.Context, input int, line int64) (int64, error) {
	return s.store.rowOfLine(ctx, max(sideA, min(sideB, input)), line)
}

// Worst lists the worst pairs so far, worst first.
func (s *Source) Worst() []Located { return s.store.worst() }

// Window gives the rows around one, with the runs that the query hides folded.
func (s *Source) Window(ctx context.Context, q Query) (Window, error) {
	w := windower{store: s.store, Query: q, length: s.store.length()}
	if w.length == 0 {
		return Window{AtStart: true, AtEnd: true}, nil
	}
	centre, err := w.shownAt(ctx, max(0, min(q.Around, w.length-1)))
	rows := []Row{centre}
	for last := centre; err == nil && len(rows) <= q.Before && last.Index > 0; {
		last, err = w.shownAt(ctx, last.Index-1)
		rows = append(rows, last)
	}
	slices.Reverse(rows)
	at := len(rows) - 1
	for last := centre; err == nil && len(rows) <= at+q.After && last.end() < w.length; {
		last, err = w.shownAt(ctx, last.end())
		rows = append(rows, last)
	}
	if err != nil {
		return Window{}, err
	}
	return Window{Rows: rows, At: at, AtStart: rows[0].Index == 0, AtEnd: rows[len(rows)-1].end() == w.length}, nil
}

func (r *Row) end() int64 { return r.Index + r.Count }

func (f Filter) selects(status finding.Status) bool {
	return f == AllRows || status == finding.Failing || f == DifferingRows && status == finding.Tolerated
}

// windower answers one query, over the rows that there were when it was asked.
type windower struct {
	store rowStore
	Query
	length int64
}

// shownAt gives the row at index, or the run that it is hidden in.
func (w *windower) shownAt(ctx context.Context, index int64) (Row, error) {
	run, atHand := w.store.known(index)
	run.End = min(run.End, w.length)
	if !atHand {
		return Row{Index: run.First, Count: run.End - run.First, Kind: NotStored}, nil
	}
	if w.Show == AllRows {
		return w.store.row(ctx, index)
	}
	shown := slices.Clone(w.Unfolded)
	for _, way := range []Direction{Backward, Forward} {
		selected, found, err := w.store.next(ctx, index-int64(way), way, w.Show)
		if err != nil {
			return Row{}, err
		}
		if found && selected < w.length {
			shown = append(shown, Range{selected - int64(w.Context), selected + int64(w.Context) + 1})
		}
	}
	for _, r := range shown {
		switch {
		case r.End <= index:
			run.First = max(run.First, r.End)
		case r.First > index:
			run.End = min(run.End, r.First)
		default:
			return w.store.row(ctx, index)
		}
	}
	// A fold of one row would take as much room as the row.
	if run.End-run.First == 1 {
		return w.store.row(ctx, index)
	}
	return Row{Index: run.First, Count: run.End - run.First, Kind: Folded}, nil
}
