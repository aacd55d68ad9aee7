package testfloat

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// Row is one checked vector.
type Row struct {
	// Input indexes the request's inputs.
	Input    int
	Line     int64
	Function softfloat.Function
	Mode     softfloat.Mode
	Operands [3]softfloat.Bits
	// Got is the file's or the target's, and Want is IEEE 754's.
	Got, Want           softfloat.Bits
	GotFlags, WantFlags softfloat.Flags
	FlagsChecked        bool
	// Class is empty for a row that passes.
	Class Class
	// Permitted is set for a failure that the target's own rules allow.
	Permitted bool
	// Cause, for a failure, names the fault that reproduces it, and Explanation is
	// that as a phrase. In a file with a cause, it is that cause or the part of it that
	// is needed here. In another, it is a fault that fits this row alone, or Unexplained.
	Cause, Explanation string
}

// ID is function:line.
func (r Row) ID() string { return fmt.Sprintf("%s:%d", r.Function, r.Line) }

// Failed reports whether the row differs from IEEE 754.
func (r Row) Failed() bool { return r.Class != "" }

// Text is the row as TestFloat writes it, with what it got.
func (r Row) Text() string { return r.layout().Format(r.got()) }

func (r Row) got() *vector.Vector {
	return &vector.Vector{Operands: r.Operands, Result: r.Got, Flags: r.GotFlags}
}

func (r Row) layout() vector.Layout {
	if r.FlagsChecked {
		return vector.Layout{Function: r.Function}
	}
	return vector.Layout{Function: r.Function, Columns: vector.NoFlags}
}

func (r Row) failure() Failure {
	want := &vector.Vector{Operands: r.Operands, Result: r.Want, Flags: r.WantFlags}
	return Failure{ID: r.ID(), Line: r.Line, Got: r.Text(), Want: r.layout().Format(want), Class: r.Class, Permitted: r.Permitted}
}

// Filter selects rows. The zero value selects all; a row must meet everything that is set.
type Filter struct {
	Failing bool
	// Breaching leaves only the failures that the target's own rules don't allow.
	Breaching bool
	Class     Class
	// Cause is one fault's name, or Unexplained.
	Cause string
	// Pattern is matched against the row's Text.
	Pattern *regexp.Regexp
}

func (f Filter) failuresOnly() bool {
	return f.Failing || f.Breaching || f.Class != "" || f.Cause != ""
}

// admits tests all but the cause, which takes longer to find. It may write over scratch.
func (f Filter) admits(r *Row, scratch []byte) bool {
	if f.failuresOnly() && !r.Failed() || f.Breaching && r.Permitted || f.Class != "" && f.Class != r.Class {
		return false
	}
	if f.Pattern == nil {
		return true
	}
	line := r.layout().Append(scratch[:0], r.got())
	return f.Pattern.Match(line[:len(line)-1])
}

func (f Filter) admitsCause(r *Row) bool {
	return f.Cause == "" || f.Cause == r.Cause || slices.Contains(strings.Split(r.Cause, "+"), f.Cause)
}

// Excerpt quotes rows, with what is wrong in them marked.
func Excerpt(title string, rows []Row) finding.Excerpt {
	excerpt := finding.Excerpt{Title: title}
	for _, r := range rows {
		quoted := finding.ExcerptRow{Index: r.Line - 1, Kind: string(r.Class)}
		line := finding.Line{Input: r.Input, Number: r.Line, Text: r.Text()}
		if r.Failed() {
			if quoted.Status = finding.Failing; r.Permitted {
				quoted.Status = finding.Tolerated
			}
			line.Spans, quoted.Remark = r.wrongFields(quoted.Status), r.remark()
		}
		quoted.Lines = []finding.Line{line}
		excerpt.Rows = append(excerpt.Rows, quoted)
	}
	return excerpt
}

func (r Row) wrongFields(status finding.Status) []finding.Span {
	var spans []finding.Span
	for i, wrong := range []bool{r.Class != FlagsOnly, r.flagsDiffer()} {
		if start, end := r.layout().Span(r.Function.Arity() + i); wrong {
			spans = append(spans, finding.Span{Start: start, End: end, Status: status, Label: []string{"result", "flags"}[i], Column: start + 1})
		}
	}
	return spans
}

func (r Row) flagsDiffer() bool { return r.FlagsChecked && r.GotFlags != r.WantFlags }

// remark says what the row should have been: "should be 00800000 03 (underflow is missing)".
func (r Row) remark() string {
	remark := "should be " + r.Function.Result.Hex(r.Want)
	if r.FlagsChecked {
		remark += fmt.Sprintf(" %02X", uint8(r.WantFlags))
	}
	var faults []string
	if r.Class != FlagsOnly && r.Class != WrongValue {
		faults = append(faults, string(r.Class))
	}
	if missing := r.WantFlags &^ r.GotFlags; r.FlagsChecked && missing != 0 {
		faults = append(faults, "lacks "+missing.String())
	}
	if extra := r.GotFlags &^ r.WantFlags; r.FlagsChecked && extra != 0 {
		faults = append(faults, "needless "+extra.String())
	}
	if len(faults) == 0 {
		return remark
	}
	return remark + " (" + strings.Join(faults, "; ") + ")"
}
