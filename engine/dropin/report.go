package dropin

import (
	"bytes"
	"strconv"

	"github.com/ulpscope/ulpscope/engine/dropin/internal/field"
	"github.com/ulpscope/ulpscope/engine/dropin/internal/gap"
	"github.com/ulpscope/ulpscope/engine/dropin/internal/options"
)

// report words differences in numdiff's layouts, which scripts read, so the files' bytes go out as they are.
type report struct {
	*options.Options
	// silent says that differences aren't shown one by one.
	silent  bool
	listing *listing
	out     []byte
	send    func([]byte)

	// lines are those being compared, and numbers are their line numbers.
	lines   [2][]byte
	numbers [2]int64
	// opened says that a difference in these lines has been shown, and labels then hold their numbers.
	opened bool
	labels [2][]byte
}

const rule = "----------------\n"

var arrows = [2]string{"<==", "==>"}

func newReport(o *options.Options, send func([]byte)) report {
	r := report{Options: o, send: send, silent: o.Quiet || o.Listing == options.Alignment}
	if o.Listing != options.NoListing && !o.Quiet && !o.Raw {
		r.silent, r.listing = true, newListing(o)
	}
	return r
}

func (r *report) flush() {
	r.send(r.out)
	r.out = r.out[:0]
}

func (r *report) flushIfFull() {
	if len(r.out) >= 8*blockSize {
		r.flush()
	}
}

// open starts a difference, with a heading if it is the first in its lines.
func (r *report) open() {
	if r.flushIfFull(); r.opened {
		return
	}
	r.opened = true
	for side, number := range r.numbers {
		r.labels[side] = appendPadded(append(r.labels[side][:0], "##"...), number, 8)
	}
	if r.Raw {
		return
	}
	if r.out = append(r.out, rule...); r.Verbose {
		r.wholeLines()
	}
}

func (r *report) wholeLines() {
	for side, line := range r.lines {
		if line == nil {
			r.out = append(append(append(r.out, "          "...), arrows[side]...), '\n')
		} else {
			r.out = appendTail(append(r.out, r.labels[side]...), side, line)
		}
	}
	r.out = append(r.out, '\n')
}

// appendPadded writes n and at least one space, to fill width.
func appendPadded(dst []byte, n int64, width int) []byte {
	start := len(dst)
	dst = strconv.AppendInt(dst, n, 10)
	return append(dst, "        "[:max(1, width-(len(dst)-start))]...)
}

// appendTail writes the end of a line after its arrow, and marks a missing newline.
func appendTail(dst []byte, side int, tail []byte) []byte {
	dst = append(append(append(dst, arrows[side]...), ' '), tail...)
	if tail[len(tail)-1] != '\n' {
		dst = append(dst, "<<*>>\n"...)
	}
	return dst
}

func (r *report) appendField(dst []byte, side int, f *field.Scanner) []byte {
	if label := r.labels[side]; len(label) == 10 && f.Position < 10 {
		// Most of a long report is this case, in which constant lengths make the copies cheap.
		dst = append(dst, "##1       #:1   <== "...)
		head := dst[len(dst)-20:]
		*(*[10]byte)(head) = [10]byte(label)
		head[12], head[16], head[18] = '0'+byte(f.Position), "<="[side], "=>"[side]
	} else {
		dst = appendPadded(append(append(dst, label...), "#:"...), int64(f.Position), 4)
		dst = append(append(dst, arrows[side]...), ' ')
	}
	return append(append(dst, f.Text()...), '\n')
}

func (r *report) unequalNumbers(x, y *field.Scanner, g *gap.Gap) {
	if r.silent || r.HideNumbers {
		return
	}
	if r.open(); r.Raw {
		out := append(g.Append(r.appendRawPlace(x.Position, y.Position), gap.Absolute), ':')
		r.out = appendRawPair(g.Append(out, gap.Relative), x, y)
		return
	}
	out := r.appendField(r.appendField(r.out, 0, x), 1, y)
	out = g.Append(append(out, "@ Absolute error = "...), gap.Absolute)
	r.out = append(g.Append(append(out, ", Relative error = "...), gap.Relative), '\n')
}

func (r *report) unequalText(x, y *field.Scanner) {
	if r.silent || r.HideText {
		return
	}
	if r.open(); r.Raw {
		r.out = appendRawPair(append(r.appendRawPlace(x.Position, y.Position), "*:*"...), x, y)
		return
	}
	r.out = append(r.appendField(r.appendField(r.out, 0, x), 1, y), "@                                                     @@\n"...)
}

// extraFields shows the rest of the longer line, from the field that f is at.
func (r *report) extraFields(longer int, f *field.Scanner) {
	if r.silent || r.HideStructure {
		return
	}
	tail := f.Line[f.Start:]
	if r.open(); r.Raw {
		var positions [2]int
		positions[longer] = f.Position
		r.out = append(append(r.appendRawPlace(positions[0], positions[1]), bytes.TrimSuffix(tail, []byte("\n"))...), '\n')
		return
	}
	for side, label := range r.labels {
		if r.out = append(r.out, label...); side == longer {
			r.out = appendTail(appendPadded(append(r.out, "#>"...), int64(f.Position), 4), side, tail)
		} else {
			r.out = append(append(append(r.out, "      "...), arrows[side]...), '\n')
		}
	}
	r.out = strconv.AppendInt(append(r.out, "@ Line "...), r.numbers[1-longer], 10)
	r.out = append(append(append(r.out, ` in file "`...), r.Files[1-longer].Name...), "\" is shorter than expected!\n"...)
}

// extraLine shows a line that only one side has.
func (r *report) extraLine(side int) {
	if r.silent || r.HideStructure {
		return
	}
	if r.open(); r.Raw {
		var numbers [2]int64
		numbers[side] = r.numbers[side]
		r.out = appendRawNumbers(r.out, numbers[:]...)
		r.out[len(r.out)-1] = '\n'
	} else if !r.Verbose {
		r.wholeLines()
	}
}

func (r *report) appendRawPlace(first, second int) []byte {
	return appendRawNumbers(r.out, r.numbers[0], r.numbers[1], int64(first), int64(second))
}

// appendRawNumbers writes each with a colon, and a star for 0.
func appendRawNumbers(dst []byte, numbers ...int64) []byte {
	for _, n := range numbers {
		if n == 0 {
			dst = append(dst, "*:"...)
		} else {
			dst = append(strconv.AppendInt(dst, n, 10), ':')
		}
	}
	return dst
}

func appendRawPair(dst []byte, x, y *field.Scanner) []byte {
	return append(append(append(append(append(dst, ':'), x.Text()...), " ==> "...), y.Text()...), '\n')
}
