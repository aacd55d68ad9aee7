// Package event is the one model of a NaN or Inf event that every log format is read into.
package event

import (
	"strconv"
	"strings"
)

// Kind is an event's part in a value's life.
type Kind string

// The kinds. Seen is for formats with no lifecycle.
const (
	Gen      Kind = "gen"
	Prop     Kind = "prop"
	Kill     Kind = "kill"
	Injected Kind = "injected"
	Seen     Kind = "seen"
)

// Class is the sort of value that an event is about.
type Class string

// The classes. A division by zero counts as Inf.
const (
	// Unknown is NaN or Inf, where the log doesn't say which.
	Unknown   Class = ""
	NaN       Class = "nan"
	Inf       Class = "inf"
	Subnormal Class = "subnormal"
)

// String is the class as people write it.
func (c Class) String() string {
	switch c {
	case NaN:
		return "NaN"
	case Inf:
		return "Inf"
	case Unknown:
		return "NaN or Inf"
	}
	return string(c)
}

// Frame is one call of a stack. Any field may be missing; a GPU kernel often has only its Function.
type Frame struct {
	Function string `json:"function,omitempty"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	// Library is set for the tracker and the language's base library, but not for users' dependencies.
	Library bool `json:"library,omitempty"`
}

// Place is short, as in "models.jl:16". With no file it is the function.
func (f Frame) Place() string {
	switch {
	case f.File == "":
		return f.Function
	case f.Line <= 0:
		return BaseName(f.File)
	}
	return BaseName(f.File) + ":" + strconv.Itoa(f.Line)
}

// BaseName is the last part of a path from any system.
func BaseName(path string) string {
	for i := len(path) - 1; i >= 0; i-- {
		if path[i] == '/' || path[i] == '\\' {
			return path[i+1:]
		}
	}
	return path
}

// Event is one record of a log. Its strings are users' text.
type Event struct {
	// Index is the record's position in the run, from 0.
	Index int64 `json:"index"`
	// Input indexes the finding's inputs, and LogLine is the line there on which the record starts.
	Input   int   `json:"input"`
	LogLine int64 `json:"log_line"`
	Kind    Kind  `json:"kind"`
	Class   Class `json:"class,omitempty"`
	// Op is an operator, a function or a GPU instruction.
	Op       string   `json:"op,omitempty"`
	Operands []string `json:"operands,omitempty"`
	Result   string   `json:"result,omitempty"`
	// Count is how many events the record stands for.
	Count uint64 `json:"count"`
	// Deliberate marks a test such as isnan, which is no fault.
	Deliberate bool `json:"deliberate,omitempty"`
	// Converted marks a kill after which the result is still not finite, as when Inf − Inf gives NaN.
	Converted bool `json:"converted,omitempty"`
	// Remark is whatever else the log says, such as a precision or a goroutine.
	Remark string `json:"remark,omitempty"`
	// Stack has the innermost frame first. It may be empty.
	Stack []Frame `json:"stack,omitempty"`
}

// Site is the innermost frame of users' code.
func (e *Event) Site() (Frame, bool) {
	for _, frame := range e.Stack {
		if !frame.Library {
			return frame, true
		}
	}
	return Frame{}, false
}

// Expression is the operation as far as the log gives it: "Inf + −Inf", "exp(800.0)" or only "+".
func (e *Event) Expression() string {
	operands := make([]string, len(e.Operands))
	for i, operand := range e.Operands {
		if rest, negative := strings.CutPrefix(operand, "-"); negative {
			operand = "−" + rest
		}
		operands[i] = strings.TrimPrefix(operand, "+")
	}
	infix := e.Op != "" && strings.Trim(e.Op, "+-*/^%<>=!÷") == ""
	switch {
	case len(operands) == 0:
		return e.Op
	case infix && len(operands) > 1:
		return strings.Join(operands, " "+e.Op+" ")
	}
	return e.Op + "(" + strings.Join(operands, ", ") + ")"
}
