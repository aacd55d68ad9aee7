package testfloat

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/generate"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// GenOptions say which vectors to generate.
type GenOptions struct {
	// SpecOptions must name a function, or a type such as f32 for operands alone.
	SpecOptions
	// Operands is how many go on a line when a type is named: 1 (or 0), 2 or 3.
	Operands int
	// Seed picks the stream, which is the same on every platform.
	Seed uint64
}

// ThoroughCount is how many generated vectors it takes to have every
// combination of special values, beside many of each constructed kind.
const ThoroughCount = generate.Thorough

// Generator writes right vectors in TestFloat's line format, the most telling first.
type Generator struct {
	layout  vector.Layout
	vectors iter.Seq[vector.Vector]
}

// NewGenerator checks the options.
func NewGenerator(options GenOptions) (*Generator, error) {
	columns := vector.Complete
	if t, ok := operandTypeNamed(options.Function); ok {
		f, err := exercising(t, options.Operands)
		if err != nil {
			return nil, err
		}
		options.Function, columns = f.String(), vector.OperandsOnly
	} else if options.Operands != 0 {
		return nil, fmt.Errorf("a number of operands goes with a type such as f32, not with %q; -n says how many vectors", options.Function)
	}
	settings, err := options.settings()
	if err != nil {
		return nil, err
	}
	if !settings.Has(vector.Function) {
		return nil, errors.New("name a function, such as f64_mulAdd")
	}
	layout := vector.Layout{Function: settings.Spec.Function, Columns: columns}
	return &Generator{layout, generate.Vectors(settings.Spec, options.Seed)}, nil
}

func operandTypeNamed(name string) (softfloat.Type, bool) {
	for t := softfloat.F16; t < softfloat.Bool; t++ {
		if strings.EqualFold(name, t.String()) {
			return t, true
		}
	}
	return 0, false
}

// exercising is the function whose operands stand for those of a type.
func exercising(t softfloat.Type, operands int) (softfloat.Function, error) {
	f := softfloat.Function{Op: softfloat.Convert, Operand: t, Result: softfloat.F32}
	most := 1
	if t.IsFloat() && t != softfloat.BF16 {
		if most = 3; t == softfloat.ExtF80 {
			most = 2
		}
		f.Op, f.Result = softfloat.RoundToInt, t
	}
	switch {
	case operands < 0 || operands > most:
		return f, fmt.Errorf("no function takes %d operands of type %v (the most is %d)", operands, t, most)
	case operands == 2:
		f.Op = softfloat.Add
	case operands == 3:
		f.Op = softfloat.MulAdd
	}
	return f, nil
}

// Write streams the first count vectors to w, in constant memory. With a
// negative count it goes on until w fails or ctx ends.
func (g *Generator) Write(ctx context.Context, w io.Writer, count int64) error {
	const flushAt = 32 << 10
	var text []byte
	for v := range g.vectors {
		if count == 0 {
			break
		}
		count = max(count-1, -1)
		if text = g.layout.Append(text, &v); len(text) < flushAt {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, err := w.Write(text); err != nil {
			return err
		}
		text = text[:0]
	}
	_, err := w.Write(text)
	return err
}
