package trajectory

import (
	"context"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/probe"
	"github.com/ulpscope/ulpscope/engine/trajectory"
	"github.com/ulpscope/ulpscope/engine/verify"
)

// source is the rows of a live run or of a stored finding. It has at least one.
// The methods that take a context may read a file, so they belong in commands.
type source interface {
	Len() int64
	Columns() []trajectory.ColumnFigures
	// near is the first row that there is from row on, going by way, or else the last that way.
	near(row int64, way int) int64
	Row(ctx context.Context, row int64) (trajectory.Row, error)
	Find(ctx context.Context, step float64) (int64, error)
	// picture sums up the rows of a span in about n points.
	picture(ctx context.Context, rows span, n int) (picture, error)
}

// descender is a sampler's live source, which can run an iteration again.
type descender interface {
	Trajectory() any
	Descend(ctx context.Context, iteration int) (*verify.Descent, error)
	Operation(ctx context.Context, iteration, step int) (*probe.Operation, error)
}

var _ descender = (*verify.Source)(nil)

// span is the rows from From up to, but not including, To.
type span struct {
	From int64 `json:"from"`
	To   int64 `json:"to"`
}

func (s span) len() int64 { return s.To - s.From }

// picture is what the charts draw of a span. Its series are empty for a column that was not kept.
type picture interface {
	axis() finding.Axis
	worst() finding.Series
	errors(column int) finding.Series
	sides(column int) [2]finding.Series
}

// xOf is where a row is on the charts.
func xOf(row int64, step finding.Float, byRow bool) finding.Float {
	if byRow {
		return finding.Float(row)
	}
	return step
}

type live struct {
	*trajectory.Source
	byRow bool
}

func (l *live) near(row int64, _ int) int64 { return min(max(row, 0), l.Len()-1) }

func (l *live) picture(ctx context.Context, rows span, n int) (picture, error) {
	const mostValues = 2 << 20 // keeps a picture of very many columns within tens of megabytes
	stretches, err := l.Range(ctx, rows.From, rows.To, min(n, max(mostValues/max(len(l.Columns()), 1), 2)))
	if err != nil {
		return nil, err
	}
	last, err := l.Row(ctx, rows.To-1)
	if err != nil {
		return nil, err
	}
	pic := &livePicture{stretches: stretches, end: xOf(last.Row, last.Step, l.byRow)}
	for _, s := range stretches {
		pic.x = append(pic.x, xOf(s.From, finding.Float(s.Step), l.byRow))
	}
	return pic, nil
}

type livePicture struct {
	stretches []trajectory.Stretch
	x         []finding.Float
	end       finding.Float
}

func (l *livePicture) axis() finding.Axis {
	if len(l.x) == 0 {
		return finding.Axis{}
	}
	return finding.Axis{Min: l.x[0], Max: l.end}
}

func (l *livePicture) series(y func(*trajectory.Stretch) float64) finding.Series {
	series := finding.Series{X: l.x, Y: make([]finding.Float, len(l.x))}
	for i := range l.stretches {
		series.Y[i] = finding.Float(y(&l.stretches[i]))
	}
	return series
}

func (l *livePicture) worst() finding.Series {
	return l.series(func(s *trajectory.Stretch) float64 { return s.Error })
}

func (l *livePicture) errors(column int) finding.Series {
	return l.series(func(s *trajectory.Stretch) float64 { return s.Errors[column] })
}

func (l *livePicture) sides(column int) [2]finding.Series {
	return [2]finding.Series{
		l.series(func(s *trajectory.Stretch) float64 { return s.A[column] }),
		l.series(func(s *trajectory.Stretch) float64 { return s.B[column] }),
	}
}
