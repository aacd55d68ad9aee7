package folders

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
)

// judgeBytes compares a pair that is neither text nor arrays, with any compression undone.
func (c *comparer) judgeBytes(ctx context.Context, set *input.Set, r *result) error {
	var readers [2]io.Reader
	for side := range readers {
		var err error
		if readers[side], err = set.Unpacked(ctx, c.nameOf(side, r.pair.Name)); err != nil {
			return err
		}
	}
	common, ended, err := commonStart(readers)
	switch {
	case err != nil:
		return err
	case ended[0] && ended[1]:
		r.file = newFile(Equal, "Not text; all "+finding.Plural(common, "byte")+" are equal.")
	case ended[0] || ended[1]:
		short := "a"
		if ended[1] {
			short = "b"
		}
		r.file = newFile(Failing, fmt.Sprintf("Not text; %s ends early, after %s.", short, finding.Plural(common, "byte")))
	default:
		r.file = newFile(Failing, "Not text, so no tolerance applies; the bytes differ from offset "+finding.Count(common)+".")
	}
	r.form, r.file.Form = Bytes, Bytes
	return nil
}

// commonStart counts the bytes that both readers start with, and says which have no more.
func commonStart(readers [2]io.Reader) (common int64, ended [2]bool, err error) {
	const blockSize = 32 << 10
	blocks := [2][]byte{make([]byte, blockSize), make([]byte, blockSize)}
	for {
		for side, reader := range readers {
			// An input's own errors never wrap these two, so a truncated archive is not taken for an end.
			n, err := io.ReadFull(reader, blocks[side])
			if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
				return 0, ended, err
			}
			blocks[side] = blocks[side][:n]
		}
		a, b := blocks[0], blocks[1]
		if len(a) == blockSize && bytes.Equal(a, b) {
			common += blockSize
			continue
		}
		n := 0
		for n < min(len(a), len(b)) && a[n] == b[n] {
			n++
		}
		return common + int64(n), [2]bool{n == len(a), n == len(b)}, nil
	}
}
