package trajectory

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/trajectory"
)

// stored is the source that a finding alone gives: its kept rows and its charts.
type stored struct {
	figures trajectory.Figures
	charts  map[string]finding.Chart

	mu sync.Mutex
	// rows are in order, and are replaced rather than changed. Some have no values.
	rows []trajectory.Row
}

func newStored(f *finding.Finding, figures *trajectory.Figures) *stored {
	s := &stored{figures: *figures, charts: map[string]finding.Chart{}}
	for _, c := range f.Evidence.Charts {
		s.charts[c.ID] = c
	}
	kept := slices.Clone(figures.Kept)
	for i := range kept {
		kept[i].Values = slices.DeleteFunc(slices.Clone(kept[i].Values), func(v trajectory.Value) bool {
			return v.Column < 0 || v.Column >= len(figures.Columns)
		})
	}
	s.include(kept)
	return s
}

// include adds the rows that are new, and within the series.
func (s *stored) include(more []trajectory.Row) {
	rows := slices.DeleteFunc(slices.Concat(s.all(), more), func(r trajectory.Row) bool { return r.Row < 0 || r.Row >= s.Len() })
	slices.SortStableFunc(rows, func(a, b trajectory.Row) int { return cmp.Compare(a.Row, b.Row) })
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rows = slices.CompactFunc(rows, func(a, b trajectory.Row) bool { return a.Row == b.Row })
}

func (s *stored) all() []trajectory.Row {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.rows
}

// Len is held far below overflow, since a session file may say anything.
func (s *stored) Len() int64 { return min(s.figures.Rows, 1<<53) }

func (s *stored) Columns() []trajectory.ColumnFigures { return s.figures.Columns }

func (s *stored) at(row int64, way int) trajectory.Row {
	rows := s.all()
	i, found := slices.BinarySearchFunc(rows, row, func(r trajectory.Row, row int64) int { return cmp.Compare(r.Row, row) })
	if !found && way < 0 {
		i--
	}
	return rows[min(max(i, 0), len(rows)-1)]
}

func (s *stored) near(row int64, way int) int64 { return s.at(row, way).Row }

func (s *stored) Row(_ context.Context, row int64) (trajectory.Row, error) { return s.at(row, 1), nil }

func (s *stored) Find(_ context.Context, step float64) (int64, error) {
	rows := s.all()
	if i := slices.IndexFunc(rows, func(r trajectory.Row) bool { return float64(r.Step) >= step }); i >= 0 {
		return rows[i].Row, nil
	}
	return rows[len(rows)-1].Row, nil
}

func (s *stored) x(r trajectory.Row) finding.Float { return xOf(r.Row, r.Step, s.figures.ByRow) }

func (s *stored) picture(_ context.Context, rows span, _ int) (picture, error) {
	return &storedPicture{s, finding.Axis{Min: s.x(s.at(rows.From, -1)), Max: s.x(s.at(rows.To-1, 1))}}, nil
}

type storedPicture struct {
	*stored
	within finding.Axis
}

func (s *storedPicture) axis() finding.Axis { return s.within }

// crop leaves out the points beyond the axis.
func (s *storedPicture) crop(whole finding.Series) finding.Series {
	var part finding.Series
	for i := range min(len(whole.X), len(whole.Y)) {
		if s.within.Min <= whole.X[i] && whole.X[i] <= s.within.Max {
			part.X, part.Y = append(part.X, whole.X[i]), append(part.Y, whole.Y[i])
		}
	}
	return part
}

// fromRows is a series through the kept rows that have a column.
func (s *storedPicture) fromRows(column int, y func(trajectory.Value) finding.Float) finding.Series {
	var series finding.Series
	for _, row := range s.all() {
		if i := slices.IndexFunc(row.Values, func(v trajectory.Value) bool { return v.Column == column }); i >= 0 {
			series.X, series.Y = append(series.X, s.x(row)), append(series.Y, y(row.Values[i]))
		}
	}
	return s.crop(series)
}

func (s *storedPicture) worst() finding.Series {
	if series := s.charts[trajectory.ErrorChart].Series; len(series) > 0 {
		return s.crop(series[0])
	}
	return finding.Series{}
}

func (s *storedPicture) errors(column int) finding.Series {
	for _, series := range s.charts[trajectory.HeatChart].Series {
		if series.Name == s.figures.Columns[column].Name {
			return s.crop(series)
		}
	}
	return s.fromRows(column, func(v trajectory.Value) finding.Float { return v.Error })
}

func (s *storedPicture) sides(column int) [2]finding.Series {
	if c := s.charts[trajectory.OverlayChart]; len(c.Series) == 2 && c.Y.Label == s.figures.Columns[column].Name {
		return [2]finding.Series{s.crop(c.Series[0]), s.crop(c.Series[1])}
	}
	return [2]finding.Series{
		s.fromRows(column, func(v trajectory.Value) finding.Float { return v.A }),
		s.fromRows(column, func(v trajectory.Value) finding.Float { return v.B }),
	}
}
