package arrays

import (
	"context"
	"fmt"

	"github.com/ulpscope/ulpscope/engine/arrays/internal/stored"
	"github.com/ulpscope/ulpscope/engine/internal/npy"
)

// pair is the two sides' arrays of one name. A side that lacks it is nil.
type pair [2]*stored.Array

// open may return open arrays along with an error.
func (c *comparison) open(ctx context.Context, r *result) (p pair, err error) {
	for side, file := range c.files {
		if file.Form == stored.Empty || len(file.Names) == 0 {
			continue
		}
		array, err := file.Array(ctx, r.Name)
		if err != nil && file.Form == stored.NPZ && npy.IsRefusal(err) {
			return p, fmt.Errorf("%w, or leave it out with --ignore or a rule", err)
		}
		if err != nil {
			return p, err
		}
		p[side] = array
	}
	for side, array := range p {
		if other := p[1-side]; c.files[side].Form == stored.Raw && c.Raw.Shape == "" && other != nil && other.Len() == array.Len() {
			array.Shape = other.Shape
		}
	}
	return p, nil
}

// align puts both arrays in one order, and reports whether that is Fortran's.
func (p pair) align(ctx context.Context) (fortran bool, err error) {
	if p[0].ByColumns() == p[1].ByColumns() {
		return p[0].ByColumns(), nil
	}
	if p[0].ByColumns() {
		return false, p[0].Transpose(ctx)
	}
	return false, p[1].Transpose(ctx)
}

func (p pair) types() [2]npy.Type { return [2]npy.Type{p[0].Type, p[1].Type} }

func (p pair) each(do func(*stored.Array) error) error {
	for _, array := range p {
		if array == nil {
			continue
		}
		if err := do(array); err != nil {
			return err
		}
	}
	return nil
}

func (p pair) close() {
	for _, array := range p {
		if array != nil {
			array.Close()
		}
	}
}

func layoutOf(a *stored.Array) *Layout {
	if a == nil {
		return nil
	}
	return &Layout{DType: a.Type.String(), Shape: append([]int64{}, a.Shape...), Fortran: a.ByColumns(), BigEndian: a.Type.BigEndian && a.Type.Size > 1}
}
