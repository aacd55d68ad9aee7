package stored

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/internal/npy"
)

// Layout describes raw data. One length of the shape may be Rest.
type Layout struct {
	npy.Header
	// Offset is the bytes to skip at the start.
	Offset int64
}

// Rest stands for the length that makes a shape fit the data.
const Rest = -1

// ParseType reads a type by NumPy's name or code, or by bits as in f32 and i16.
// A leading > or a final "be" makes it big-endian.
func ParseType(text string) (npy.Type, error) {
	lower := strings.ToLower(strings.TrimSpace(text))
	name := strings.TrimLeft(lower, "<>|=")
	isCode := name != lower
	t := npy.Type{BigEndian: strings.HasPrefix(lower, ">") || strings.HasSuffix(name, "be")}
	if name != "double" && name != "single" {
		name = strings.TrimSuffix(strings.TrimSuffix(name, "be"), "le")
	}
	if (name == "i8" || name == "u8") && !isCode {
		return t, fmt.Errorf("dtype %q could mean 8 bits or 8 bytes; write it out, as in int8 or int64", text)
	}
	if format, err := ieee.FormatNamed(name); err == nil {
		if t.Kind, t.Size = npy.Float, format.Width()/8; format == ieee.BF16 {
			t.Kind = npy.Brain
		}
		return t, nil
	}
	for _, kind := range []struct {
		npy.Kind
		sizes []int
	}{{npy.Float, []int{2, 4, 8}}, {npy.Complex, []int{8, 16}}, {npy.Int, []int{8, 4, 2, 1}}, {npy.Uint, []int{8, 4, 2, 1}}, {npy.Bool, []int{1}}} {
		for _, size := range kind.sizes {
			t.Kind, t.Size = kind.Kind, size
			letter := string(rune(kind.Kind))
			if name == t.String() || name == letter+strconv.Itoa(size) || name == letter+strconv.Itoa(8*size) {
				return t, nil
			}
		}
	}
	return t, fmt.Errorf("dtype wants a type such as f32, float64, bf16, int16, uint8, complex128, bool or '>f8', not %q", text)
}

// ParseShape reads "100,3", "100x3" or "(-1, 3)". No text is one axis of any length.
func ParseShape(text string) ([]int64, error) {
	if text == "" {
		return []int64{Rest}, nil
	}
	mistake := fmt.Errorf("shape wants lengths such as 100,3, of which one may be -1, not %q", text)
	var shape []int64
	const largestElement = 16
	size := int64(largestElement)
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("()[], x×", r) }) {
		length, err := strconv.ParseInt(word, 10, 64)
		if err != nil || length < Rest || length == Rest && slices.Contains(shape, Rest) || length > math.MaxInt64/2/size {
			return nil, mistake
		}
		shape, size = append(shape, length), size*max(length, 1)
	}
	if shape == nil || len(shape) > npy.MostAxes || slices.Contains(shape, Rest) && slices.Contains(shape, 0) {
		return nil, mistake
	}
	return shape, nil
}

func (f *File) raw(ctx context.Context) (*Array, error) {
	a := &Array{Header: f.layout.Header, name: f.name}
	rest := slices.Index(a.Shape, Rest)
	if rest < 0 && f.whole == nil {
		return a, f.streamRaw(ctx, a)
	}
	if err := f.gather(ctx); err != nil {
		return nil, err
	}
	size := f.whole.Size() - f.layout.Offset
	if size < 0 {
		return nil, f.endsBeforeOffset()
	}
	if rest >= 0 {
		step := -a.Len() * int64(a.Type.Size)
		if size%step != 0 {
			return nil, fmt.Errorf("%s: its %d bytes of data are not a multiple of %d, so it is cut off, or --dtype, --shape or --offset is wrong", f.name, size, step)
		}
		a.Shape = slices.Clone(a.Shape)
		a.Shape[rest] = size / step
	}
	if wanted := a.Len() * int64(a.Type.Size); size != wanted {
		return nil, fmt.Errorf("%s: has %d bytes of data, but that shape of %s takes %d; check --dtype, --shape and --offset", f.name, size, a.Type, wanted)
	}
	a.random = io.NewSectionReader(f.whole, f.layout.Offset, size)
	return a, nil
}

func (f *File) streamRaw(ctx context.Context, a *Array) error {
	content, err := f.content(ctx)
	if err != nil {
		return err
	}
	if _, err = io.CopyN(io.Discard, content, f.layout.Offset); err == io.EOF { //nolint:errorlint // as io.CopyN returns it
		return f.endsBeforeOffset()
	}
	a.stream = npy.NewRawReader(f.name, a.Header, content)
	return err
}

func (f *File) endsBeforeOffset() error {
	return fmt.Errorf("%s: ends before --offset %d", f.name, f.layout.Offset)
}
