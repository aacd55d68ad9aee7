package folders

import (
	"bytes"
	"context"
	"os"
	"slices"
	"unicode/utf8"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/arrays"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/folders/internal/tree"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// formOf tells how to compare the files of one name. What is taken for text may yet prove to be bytes.
func (c *comparer) formOf(ctx context.Context, files []*input.File) Form {
	isArray := func(file *input.File) bool {
		return arrays.Holds(ctx, file) || c.options.Raw.DType != "" && looksRaw(ctx, file)
	}
	if slices.ContainsFunc(files, isArray) {
		return Array
	}
	return Text
}

// looksRaw is keener than the diff's test for binary data, which a few floats can slip through.
func looksRaw(ctx context.Context, file *input.File) bool {
	const headSize = 4 << 10
	_, head := file.Peek(ctx, headSize)
	if bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff")) { // UTF-16
		return false
	}
	odd := 0
	for _, r := range string(head) {
		if r < ' ' && (r < '\a' || r > '\r') && r != '\x1b' {
			return true
		}
		if r == utf8.RuneError {
			odd++
		}
	}
	return odd > len(head)/16 // more than the accents of an 8-bit encoding
}

// requestFor is the request to compare a pair's numbers. A side that lacks the file is empty.
func (c *comparer) requestFor(pair tree.Pair, form Form) (request finding.Request, err error) {
	names := [2]string{os.DevNull, os.DevNull}
	for side, node := range pair.Sides {
		if node.Kind != tree.Absent {
			names[side] = c.nameOf(side, pair.Name)
		}
	}
	if options := c.options.forFile(pair.Name); form == Array {
		request, err = arrays.NewRequest(names[0], names[1], arrays.Options{Options: options, Raw: c.options.Raw})
	} else {
		request, err = numdiff.NewRequest(names[0], names[1], options)
	}
	request.Dir = c.request.Dir
	return request, err
}

func runFor(form Form) engine.RunFunc {
	if form == Array {
		return arrays.Run
	}
	return numdiff.Run
}
