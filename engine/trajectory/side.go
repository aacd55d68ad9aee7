package trajectory

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/table"
)

// batch is some rows of one side.
type batch struct {
	values []float64
	lines  []int64
	// prints are as they stood after these rows.
	prints []table.Print
	// err follows the rows. It is io.EOF at the end.
	err error
}

// side walks along one series, which another goroutine reads ahead.
type side struct {
	name   string
	reader *table.Reader
	chain  table.Chain
	width  int

	ready, spare chan *batch
	batch        *batch
	at           int

	// index is the column of the steps, or -1 to count rows from origin.
	index  int
	origin float64
	// sign is -1 where the steps fall, so that step, which is multiplied by it, rises.
	sign float64

	// The current row, unless ended.
	values []float64
	line   int64
	ended  bool
	rows   int64
	step   float64
	// spacing is the latest rise in step.
	spacing float64
	// lap counts the times that the steps have started over from start, as each solve's iterations do.
	lap   int
	start float64
}

func newSide(name string, reader *table.Reader, chain table.Chain) *side {
	const batches = 3
	s := &side{
		name: name, reader: reader, chain: chain, width: len(reader.Columns), index: -1, sign: 1,
		ready: make(chan *batch, batches), spare: make(chan *batch, batches),
	}
	for range batches {
		s.spare <- &batch{}
	}
	return s
}

// readAhead fills batches until the series or ctx ends.
func (s *side) readAhead(ctx context.Context) {
	rows := min(max(4, (1<<16)/max(s.width, 1)), 4096)
	for {
		var b *batch
		select {
		case b = <-s.spare:
		case <-ctx.Done():
			return
		}
		b.values, b.lines = b.values[:0], b.lines[:0]
		for len(b.lines) < rows && b.err == nil {
			values, line, err := s.reader.Next()
			if b.err = err; err == nil {
				b.values, b.lines = append(b.values, values...), append(b.lines, line)
			}
		}
		b.prints = append(b.prints[:0], s.reader.Prints...)
		last := b.err != nil
		if s.ready <- b; last {
			return
		}
	}
}

func (s *side) nextBatch(ctx context.Context) error {
	if s.batch != nil {
		s.spare <- s.batch
	}
	select {
	case s.batch = <-s.ready:
		s.at = 0
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil || errors.Is(s.batch.err, io.EOF) {
		return err
	}
	return s.batch.err
}

// first is the start of a column, before any row has been taken.
func (s *side) first(column int) (values []float64) {
	for i := range min(len(s.batch.lines), 512) {
		values = append(values, s.batch.values[i*s.width+column])
	}
	return slices.DeleteFunc(values, math.IsNaN)
}

// advance moves to the next row.
func (s *side) advance(ctx context.Context) error {
	for s.at == len(s.batch.lines) {
		if s.ended = s.batch.err != nil; s.ended {
			return nil
		}
		if err := s.nextBatch(ctx); err != nil {
			return err
		}
	}
	s.values, s.line = s.batch.values[s.at*s.width:][:s.width], s.batch.lines[s.at]
	step := s.origin + float64(s.rows)
	if s.index >= 0 {
		if step = s.sign * s.values[s.index]; !finite(step) {
			step = s.step // a run that blows up may take its clock with it
		}
	}
	switch {
	case s.rows == 0:
		s.start = step
	case step > s.step:
		s.spacing = step - s.step
	case step < s.step && step <= s.start:
		s.lap, s.start = s.lap+1, step
	}
	s.step = step
	s.at++
	s.rows++
	return nil
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
