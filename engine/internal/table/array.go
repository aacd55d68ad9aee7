package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/internal/npy"
	"github.com/ulpscope/ulpscope/engine/internal/scratch"
)

// widestArray bounds what a header alone can make us allocate.
const widestArray = 1 << 18

// arrayTables makes the first axis the steps, and every element of the other axes a column.
func arrayTables(h npy.Header) []Table {
	if h.Len() == 0 || len(h.Shape) == 0 {
		return nil
	}
	t := Table{Rows: h.Shape[0]}
	width := h.Len() / h.Shape[0]
	if width > widestArray {
		return []Table{t}
	}
	for i := range width {
		name := ""
		if len(h.Shape) > 2 {
			var places []string
			for _, place := range placesOf(i, h.Shape[1:]) {
				places = append(places, strconv.FormatInt(place, 10))
			}
			name = "[" + strings.Join(places, ",") + "]"
		}
		if h.Type.Kind != npy.Complex {
			t.Columns = append(t.Columns, Column{Name: name, Unnamed: true})
			continue
		}
		if name == "" {
			name = "column " + strconv.FormatInt(i+1, 10)
		}
		t.Columns = append(t.Columns, Column{Name: name + ".re", Unnamed: true}, Column{Name: name + ".im", Unnamed: true})
	}
	distinct(t.Columns)
	return []Table{t}
}

// placesOf is the position on each axis of element i, with the last axis varying fastest.
func placesOf(i int64, shape []int64) []int64 {
	places := make([]int64, len(shape))
	for axis, length := range slices.Backward(shape) {
		places[axis], i = i%length, i/length
	}
	return places
}

func readArray(ctx context.Context, name string, array *npy.Reader, t Table) (*Reader, error) {
	if t.Columns == nil {
		return nil, fmt.Errorf("%s: an array of shape %v has more than %d values a step; put the steps on its first axis", name, array.Shape, widestArray)
	}
	r := &Reader{Columns: t.Columns, Prints: make([]Print, len(t.Columns))}
	r.Format, _ = array.Type.Format()
	width := len(t.Columns) / array.Type.Parts()
	rows := max(1, (1<<18)/width)
	nextBlock := func() ([]byte, error) { return array.Next(rows * width) }
	if array.Fortran && width > 1 {
		turned, err := transpose(ctx, array, width, rows)
		if err != nil {
			return nil, err
		}
		nextBlock, r.close = turned.next, turned.stored.Close
	}
	var block []byte
	var row []float64
	r.next = func() (_ []float64, _ int64, err error) {
		if len(block) == 0 {
			if block, err = nextBlock(); err != nil {
				return nil, 0, err
			}
		}
		size := width * array.Type.Size
		row, block = array.Type.AppendFloats(row[:0], block[:size]), block[size:]
		noteExact(r.Prints, row)
		return row, 0, nil
	}
	return r, nil
}

// transposed reads by rows an array that is stored by columns.
type transposed struct {
	npy.Header
	stored       *scratch.Buffer
	width        int
	rows, done   int64
	column, rest []byte
}

func transpose(ctx context.Context, array *npy.Reader, width, rows int) (*transposed, error) {
	t := &transposed{Header: array.Header, stored: scratch.New(), width: width, rows: int64(rows)}
	for {
		raw, err := array.Next(1 << 16)
		if errors.Is(err, io.EOF) {
			return t, nil
		}
		if err == nil {
			err = errors.Join(t.stored.Append(raw), ctx.Err())
		}
		if err != nil {
			t.stored.Close()
			return nil, err
		}
	}
}

func (t *transposed) next() ([]byte, error) {
	rows, size := int(min(t.rows, t.Shape[0]-t.done)), t.Type.Size
	if rows == 0 {
		return nil, io.EOF
	}
	t.column = slices.Grow(t.column[:0], rows*size)[:rows*size]
	t.rest = slices.Grow(t.rest[:0], rows*size*t.width)[:rows*size*t.width]
	for k := range t.width {
		start, stride := t.done, t.Shape[0]
		for axis, place := range placesOf(int64(k), t.Shape[1:]) {
			start, stride = start+place*stride, stride*t.Shape[axis+1]
		}
		if err := t.stored.ReadAt(t.column, start*int64(size)); err != nil {
			return nil, err
		}
		for i := range rows {
			copy(t.rest[(i*t.width+k)*size:], t.column[i*size:][:size])
		}
	}
	t.done += int64(rows)
	return t.rest, nil
}
