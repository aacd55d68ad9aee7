// Package syntax parses Stan programs. It takes the whole language, since
// generated quantities may use any of it, and leaves refusals to the compiler.
package syntax

import (
	"fmt"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

// Error is a fault at a place in a file.
type Error struct {
	File    string
	At      ir.Position
	Message string
}

func (e *Error) Error() string {
	return finding.Visible(fmt.Sprintf("%s:%d:%d: %s", e.File, e.At.Line, e.At.Column, e.Message))
}

// Fail unwinds to [Catch]. Parsing and tracing recurse deeply, and end at their first fault.
func Fail(file string, at ir.Position, format string, args ...any) {
	panic(abort{&Error{file, at, fmt.Sprintf(format, args...)}})
}

// Abort unwinds to [Catch] with any error.
func Abort(err error) { panic(abort{err}) }

type abort struct{ err error }

// Catch stores the error of a [Fail] or an [Abort]. It must be deferred.
func Catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case abort:
		*err = cause.err
	default:
		panic(cause)
	}
}

// Program is a parsed file. A block that it lacks is the zero Block.
type Program struct {
	Functions []*Function

	Data, TransformedData, Parameters, TransformedParameters, Model, GeneratedQuantities Block
}

// Block is one of a program's parts.
type Block struct {
	At   ir.Position
	Body []Statement
	// Mentions holds every name in the block's expressions.
	Mentions []string
}

// Function is a definition, or a forward declaration if Body is nil.
type Function struct {
	At        ir.Position
	Name      string
	Result    Type
	Arguments []Argument
	Body      Statement
	Mentions  []string
}

// Argument is a function's formal argument.
type Argument struct {
	At   ir.Position
	Name string
	Type Type
	// Data says that it may not depend on the parameters.
	Data bool
}

// Type is a type as written. One of a function's has no sizes, and its ArraySizes are nil.
type Type struct {
	At         ir.Position
	Name       string
	ArraySizes []*Expr
	Sizes      []*Expr

	Lower, Upper, Offset, Multiplier *Expr
}

// ExprKind says what an [Expr] is.
type ExprKind uint8

// The kinds of expression.
const (
	// Integer and Real have a Number, and String and Variable a Text.
	Integer ExprKind = iota
	Real
	String
	Variable
	// Operator has its symbol as Text, and one or two Operands.
	Operator
	// Conditional is Operands[0] ? Operands[1] : Operands[2].
	Conditional
	// Call has the function's name as Text.
	Call
	// Indexed applies Operands[1:] to Operands[0].
	Indexed
	// Range is an index with two Operands, each nil if it is left open.
	Range
	// ArrayOf is {a, b}, and RowOf is [a, b].
	ArrayOf
	RowOf
	// Exotic is a construct that is parsed only to be skipped. Text names it.
	Exotic
)

// Expr is an expression.
type Expr struct {
	Kind     ExprKind
	At       ir.Position
	Text     string
	Number   float64
	Operands []*Expr
	// Bar says that a call's first argument is followed by |.
	Bar bool
}

// Statement is one of the types below.
type Statement interface{ Position() ir.Position }

// Place is where a statement starts.
type Place struct{ At ir.Position }

// Position implements [Statement].
func (p Place) Position() ir.Position { return p.At }

type (
	// Declaration declares one name. Value may be nil.
	Declaration struct {
		Place
		Name  string
		Type  Type
		Value *Expr
	}
	// Assignment is Left = Right, or Left Operator= Right.
	Assignment struct {
		Place
		Operator    string
		Left, Right *Expr
	}
	// Increment adds to the target or the jacobian.
	Increment struct {
		Place
		Name  string
		Value *Expr
	}
	// Sampling is a ~ statement, with the left side as the first argument of Call.
	// Truncation is a [Range], or nil.
	Sampling struct {
		Place
		Call, Truncation *Expr
	}
	// Invocation is a call as a statement, print and reject included.
	Invocation struct {
		Place
		Call *Expr
	}
	// If has a nil Else if there is none.
	If struct {
		Place
		Condition  *Expr
		Then, Else Statement
	}
	// For runs over a [Range] or over the elements of a container.
	For struct {
		Place
		Name string
		Over *Expr
		Body Statement
	}
	// While is a loop.
	While struct {
		Place
		Condition *Expr
		Body      Statement
	}
	// Jump is break, continue or return. Value may be nil.
	Jump struct {
		Place
		Word  string
		Value *Expr
	}
	// Sequence is statements in braces.
	Sequence struct {
		Place
		Body []Statement
	}
)
