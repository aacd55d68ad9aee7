// Package logs parses the logs of NaN trackers. It tells formats apart record by
// record, and takes whatever else it meets for the program's own output.
package logs

import (
	"math"
	"strings"

	"github.com/ulpscope/ulpscope/engine/nan/internal/event"
)

// Format names a form of log.
type Format string

// The formats.
const (
	ErrorLog  Format = "floattracker-errors"
	CSTG      Format = "cstg"
	Recording Format = "floattracker-recording"
	Detector  Format = "gpu-fpx-detector"
	Analyzer  Format = "gpu-fpx-analyzer"
	Nixnan    Format = "nixnan"
	FPChecker Format = "fpchecker"
	Own       Format = "ulpscope"
)

// Record is one event as it is parsed. It and its strings point into the
// parser's text and scratch space, so use [Record.Keep] to hold on to it.
type Record struct {
	Kind  event.Kind
	Class event.Class
	// AlsoInf marks a report of NaN that names Inf too.
	AlsoInf bool
	// Echo marks the second of the two records that FloatTracker writes for one injection.
	Echo                  bool
	Deliberate, Converted bool
	// Program tells apart the processes that share one of our own logs.
	Program string
	// Operands are separated by commas, or are GPU-FPX's account of the registers.
	Op, Operands, Result, Remark string
	Count                        uint64
	Line                         int64
	// Trace is never nil, but may have no frames.
	Trace *Trace

	// label and number make a remark, such as "goroutine 7", if the record is kept.
	label, number string
}

// Bounds on what is kept of one event.
const (
	mostFrames   = 64
	mostOperands = 8
	longestText  = 1024
)

// Keep copies the record, with a bound on its size.
func (r *Record) Keep() event.Event {
	e := event.Event{
		LogLine: r.Line, Kind: event.Kind(Clip(string(r.Kind))), Class: r.Class, Op: Clip(r.Op), Result: Clip(plainValue(r.Result)), Remark: Clip(r.Remark),
		Count: r.Count, Deliberate: r.Deliberate, Converted: r.Converted, Operands: operandsOf(r.Operands),
	}
	if r.number != "" {
		e.Remark = Clip(r.label + r.number)
	}
	for i, frame := range r.Trace.Frames {
		if i < mostFrames || i == r.Trace.Site {
			e.Stack = append(e.Stack, event.Frame{Function: Clip(frame.Function), File: Clip(frame.File), Line: frame.Line, Library: frame.Library})
		}
	}
	return e
}

// Clip copies text, so that it doesn't hold a whole block in memory, and bounds its length.
func Clip(text string) string {
	if len(text) > longestText {
		return strings.ToValidUTF8(text[:longestText], "") + "…"
	}
	return strings.Clone(text)
}

func operandsOf(text string) (operands []string) {
	if strings.HasPrefix(text, registerWord) {
		return sourceRegisters(text)
	}
	for operand := range strings.SplitSeq(text, ",") {
		if operand = strings.TrimSpace(operand); operand != "" && len(operands) < mostOperands {
			operands = append(operands, Clip(plainValue(operand)))
		}
	}
	return operands
}

// plainValue drops the width that Julia adds, as in Inf32.
func plainValue(value string) string {
	if hasNaN(value) || hasInf(value) {
		return strings.TrimSuffix(strings.TrimSuffix(value, "32"), "16")
	}
	return value
}

func hasNaN(text string) bool { return strings.Contains(text, "NaN") }
func hasInf(text string) bool { return strings.Contains(text, "Inf") }

// classOf is the class of a printed value, or Unknown for a finite one.
func classOf(value string) event.Class {
	switch {
	case hasNaN(value):
		return event.NaN
	case hasInf(value):
		return event.Inf
	}
	return event.Unknown
}

// Sum adds counts, and stops at the largest.
func Sum(a, b uint64) uint64 {
	if a+b < a {
		return math.MaxUint64
	}
	return a + b
}

// leadingNumber reads the digits that text starts with, and stops at the largest uint64.
func leadingNumber(text string) (n uint64, digits int) {
	for ; digits < len(text) && text[digits]-'0' <= 9; digits++ {
		if n > math.MaxUint64/10 {
			n = math.MaxUint64
		} else {
			n = Sum(n*10, uint64(text[digits]-'0'))
		}
	}
	return n, digits
}

// splitPlace parts "path:line". Line -1, which Julia writes for none, becomes 0.
func splitPlace(place string) (file string, line int, numbered bool) {
	colon := strings.LastIndexByte(place, ':')
	if colon < 0 {
		return place, 0, false
	}
	number := place[colon+1:]
	if n, digits := leadingNumber(number); digits > 0 && digits == len(number) && n <= math.MaxInt32 {
		return place[:colon], int(n), true
	}
	if number == "-1" {
		return place[:colon], 0, true
	}
	return place, 0, false
}
