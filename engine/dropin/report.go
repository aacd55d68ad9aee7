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
	// heads start the rows of a pair of fields, all but their positions, if the labels have the usual length.
	heads [2][headLength]byte
}

const (
	labelLength = len("##1       ")
	headLength  = labelLength + len("#:1   <== ")
	// mostHeld is how much of the report a worker keeps while it waits for its turn.
	mostHeld = 8 * blockSize
)

const rule = "----------------\n"

var arrows = [2]string{"<==", "==>"}

func newReport(o *options.Options, send func([]byte)) report {
	r := report{Options: o, send: send, silent: o.Quiet || o.Listing == options.Alignment}
	for side, arrow := range arrows {
		copy(r.heads[side][labelLength:], "#:    "+arrow+" ")
	}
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
	if len(r.out) >= mostHeld {
		r.flush()
	}
}

// open starts a difference, with a heading if it is the first in its lines.
func (r *report) open() {
	if !r.opened || len(r.out) >= mostHeld {
		r.begin()
	}
}

func (r *report) begin() {
	if r.flushIfFull(); r.opened {
		return
	}
	r.opened = true
	for side, number := range r.numbers {
		if side == 1 && number == r.numbers[0] {
			r.labels[1] = append(r.labels[1][:0], r.labels[0]...)
		} else {
			r.labels[side] = appendPadded(append(r.labels[side][:0], "##"...), number, 8)
		}
		*(*[labelLength]byte)(r.heads[side][:]) = [labelLength]byte(r.labels[side])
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
	const short = 32
	label, start, length, position := r.labels[side], len(dst), uint(f.End-f.Start), uint(f.Position)
	if len(label) != labelLength || position >= 100 || length >= short || cap(dst)-start < headLength+short || cap(f.Line)-f.Start < short {
		dst = appendPadded(append(append(dst, label...), "#:"...), int64(f.Position), 4)
		return append(append(append(append(dst, arrows[side]...), ' '), f.Text()...), '\n')
	}
	// Most of a long report is this case, in which constant lengths make the copies cheap.
	row := (*[headLength + short]byte)(dst[start : start+headLength+short])
	head, text := r.heads[side], [short]byte(f.Line[f.Start:f.Start+short])
	*(*[headLength]byte)(row[:]), *(*[short]byte)(row[headLength:]) = head, text
	if row[labelLength+2] = '0' + byte(position); position >= 10 {
		row[labelLength+2], row[labelLength+3] = '0'+byte(position/10), '0'+byte(position%10)
	}
	row[uint(headLength)+length] = '\n'
	return dst[:start+headLength+int(length)+1]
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
