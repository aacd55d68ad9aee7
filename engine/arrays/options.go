package arrays

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/arrays/internal/stored"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// Kind is the kind of this analysis's requests and findings.
const Kind = "arrays"

// Options are the settings of a comparison. Of the diff's, Ignore and the rules'
// labels select the members of a .npz by name, and those about text do nothing.
type Options struct {
	numdiff.Options
	Raw Raw `json:"raw,omitzero"`
}

// Raw describes the inputs that are neither .npy nor .npz. All but Shape may
// hold two values with a comma between, for a and for b.
type Raw struct {
	// DType is the type of an element: f32, int16, complex128, >f8.
	DType string `json:"dtype,omitempty"`
	// Shape is as in "100,3", and one length may be -1. Without it, raw data
	// takes the shape of a .npy file of the same length, or else has one axis.
	Shape string `json:"shape,omitempty"`
	// Order is C, the default, or F.
	Order string `json:"order,omitempty"`
	// Offset is the number of bytes to skip at the start.
	Offset string `json:"offset,omitempty"`
}

// NewRequest checks options and builds the request to compare inputs a and b.
func NewRequest(a, b string, options Options) (finding.Request, error) {
	request, err := numdiff.NewRequest(a, b, options.Options)
	if err == nil {
		options.Options, err = finding.OptionsOf[numdiff.Options](request)
	}
	if err == nil {
		_, err = options.Raw.layouts()
	}
	if err == nil {
		request.Options, err = json.Marshal(options)
	}
	if err != nil {
		return finding.Request{}, err
	}
	raw := options.Raw
	for _, flag := range [][2]string{{"offset", raw.Offset}, {"order", raw.Order}, {"shape", raw.Shape}, {"dtype", raw.DType}} {
		if flag[1] != "" {
			request.Command = slices.Insert(request.Command, 2, "--"+flag[0], flag[1])
		}
	}
	request.Kind = Kind
	return request, nil
}

// Holds reports whether an input is a .npy or .npz file, by its name or its
// first bytes. It uses up nothing of a pipe, if it comes before any reader.
func Holds(ctx context.Context, file *input.File) bool { return stored.Holds(ctx, file) }

// FromDiff makes a request of [numdiff.Kind] into one for arrays, with the same
// options, if either input [Holds] arrays. Otherwise it returns the request as it is.
func FromDiff(ctx context.Context, request finding.Request, inputs *input.Set) (finding.Request, error) {
	files, err := inputs.OpenAll(ctx, request.Inputs...)
	if err == nil && slices.ContainsFunc(files, func(file *input.File) bool { return Holds(ctx, file) }) {
		request.Kind = Kind
	}
	return request, err
}

// layouts are nil where no type is given.
func (r Raw) layouts() (layouts [2]*stored.Layout, err error) {
	if r.DType == "" {
		if r != (Raw{}) {
			err = errors.New("shape, order and offset describe raw data, so they need a dtype")
		}
		return layouts, err
	}
	for side := range layouts {
		own := func(text string) string {
			if a, b, both := strings.Cut(text, ","); both {
				return strings.TrimSpace([...]string{a, b}[side])
			}
			return text
		}
		l := new(stored.Layout)
		if l.Type, err = stored.ParseType(own(r.DType)); err != nil {
			return layouts, err
		}
		if l.Shape, err = stored.ParseShape(r.Shape); err != nil {
			return layouts, err
		}
		order := strings.ToUpper(own(r.Order))
		if l.Fortran = order == "F" || order == "FORTRAN"; !l.Fortran && order != "C" && order != "" {
			return layouts, fmt.Errorf("order wants C or F, not %q", r.Order)
		}
		if r.Offset != "" {
			if l.Offset, err = strconv.ParseInt(own(r.Offset), 10, 64); err != nil || l.Offset < 0 {
				return layouts, fmt.Errorf("offset wants a number of bytes, such as 128, not %q", r.Offset)
			}
		}
		layouts[side] = l
	}
	return layouts, nil
}
