package stored

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/scratch"
)

// tileBytes is the least that is transposed at a time. It is a variable for tests.
var tileBytes int64 = 2 << 20

// Transpose puts an array that is stored by columns into C order: in memory if
// it is one tile, and otherwise tile by tile into a temporary file.
func (a *Array) Transpose(ctx context.Context) error {
	if err := a.MakeRandom(ctx); err != nil {
		return err
	}
	shape := slices.DeleteFunc(slices.Clone(a.Shape), func(length int64) bool { return length == 1 })
	size := int64(a.Type.Size)
	extents := tileFor(shape, size)
	t := tile{shape: shape, size: size, origin: make([]int64, len(shape)), extents: extents}
	t.read, t.turned = make([]byte, product(extents)*size), make([]byte, product(extents)*size)
	if slices.Equal(extents, shape) {
		err := t.load(a)
		a.Close()
		a.random, a.release, a.Fortran = bytes.NewReader(t.turned), nil, false
		return err
	}
	file, err := scratch.File()
	if err != nil {
		return noRoom(a.name, err)
	}
	release := func() { _ = file.Close() } // nothing in it is wanted any more
	for more := true; more && err == nil; more = advance(t.origin, extents, shape) {
		t.extents = make([]int64, len(shape))
		for axis := range shape {
			t.extents[axis] = min(extents[axis], shape[axis]-t.origin[axis])
		}
		if err = ctx.Err(); err == nil {
			err = t.load(a)
		}
		if err == nil {
			err = eachRun(shape, t.origin, t.extents, func(position, inTile, count int64) error {
				_, err := file.WriteAt(t.turned[inTile*size:][:count*size], position*size)
				return noRoom(a.name, err)
			})
		}
	}
	a.Close()
	a.random, a.release, a.Fortran = file, release, false
	return err
}

func noRoom(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: can't put the array in C order (%w); set TMPDIR to a folder with room for it", name, err)
}

// tileFor finds a box that is long at both ends of the shape, so that it is read and written in long runs.
func tileFor(shape []int64, size int64) []int64 {
	for run := int64(2); ; run *= 2 {
		extents := slices.Repeat([]int64{1}, len(shape))
		front, back := run, run
		for i := range shape {
			j := len(shape) - 1 - i
			extents[i] = max(extents[i], min(shape[i], front))
			extents[j] = max(extents[j], min(shape[j], back))
			front, back = (front+shape[i]-1)/shape[i], (back+shape[j]-1)/shape[j]
		}
		if product(extents)*size >= tileBytes || slices.Equal(extents, shape) {
			return extents
		}
	}
}

// tile is a box of an array, in Fortran order as it is read and in C order once turned.
type tile struct {
	shape, origin, extents []int64
	size                   int64
	read, turned           []byte
}

func (t *tile) load(a *Array) error {
	err := eachRun(reversed(t.shape), reversed(t.origin), reversed(t.extents), func(position, inTile, count int64) error {
		return a.Read(t.read[inTile*t.size:][:count*t.size], position)
	})
	last := len(t.extents) - 1
	stride, index, ones := product(t.extents[:last])*t.size, make([]int64, last), slices.Repeat([]int64{1}, last)
	for to, more := t.turned, err == nil; more; more = advance(index, ones, t.extents) {
		var from int64
		for axis := last - 1; axis >= 0; axis-- {
			from = from*t.extents[axis] + index[axis]
		}
		row := t.extents[last] * t.size
		gatherRow(to[:row], t.read[from*t.size:], int(stride), int(t.size))
		to = to[row:]
	}
	return err
}

// gatherRow fills row with elements that lie stride bytes apart. The usual sizes get moves in place of calls.
func gatherRow(row, from []byte, stride, size int) {
	for to, at := 0, 0; to < len(row); to, at = to+size, at+stride {
		switch size {
		case 8:
			*(*[8]byte)(row[to:]) = [8]byte(from[at:])
		case 4:
			*(*[4]byte)(row[to:]) = [4]byte(from[at:])
		default:
			copy(row[to:to+size], from[at:])
		}
	}
}

// eachRun visits the unbroken runs of a box in an array of C order, with their positions in the array and in the box.
func eachRun(shape, origin, extents []int64, visit func(position, inBox, count int64) error) error {
	outer := len(shape) - 1
	for outer > 0 && extents[outer] == shape[outer] {
		outer--
	}
	count, index, ones := product(extents[outer:]), make([]int64, len(shape)), slices.Repeat([]int64{1}, outer)
	for inBox, more := int64(0), true; more; inBox, more = inBox+count, advance(index[:outer], ones, extents) {
		var position int64
		for axis, length := range shape {
			position = position*length + origin[axis] + index[axis]
		}
		if err := visit(position, inBox, count); err != nil {
			return err
		}
	}
	return nil
}

// advance steps an index in C order, and reports false once it has gone round.
func advance(index, steps, ends []int64) bool {
	for axis := len(index) - 1; axis >= 0; axis-- {
		if index[axis] += steps[axis]; index[axis] < ends[axis] {
			return true
		}
		index[axis] = 0
	}
	return false
}

func product(lengths []int64) int64 {
	n := int64(1)
	for _, length := range lengths {
		n *= length
	}
	return n
}

func reversed(values []int64) []int64 {
	values = slices.Clone(values)
	slices.Reverse(values)
	return values
}
