// Package library holds Stan's types, and the operators and functions on them.
package library

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

// Base is a type without its array dimensions.
type Base uint8

// The base types.
const (
	Void Base = iota
	Int
	Real
	Vector
	RowVector
	Matrix
)

// Type is a type without its sizes and constraints.
type Type struct {
	Base Base
	// Dims counts the array dimensions.
	Dims int
}

func (t Type) String() string {
	name := [...]string{"void", "int", "real", "vector", "row_vector", "matrix"}[t.Base]
	if t.Dims > 0 {
		return "array[" + strings.Repeat(",", t.Dims-1) + "] " + name
	}
	return name
}

// Rank counts all dimensions.
func (t Type) Rank() int { return t.Dims + [...]int{Vector: 1, RowVector: 1, Matrix: 2}[t.Base] }

// IsScalar reports an int or a real.
func (t Type) IsScalar() bool { return t.Rank() == 0 && t.Base != Void }

// Promoted has reals in place of ints.
func (t Type) Promoted() Type {
	if t.Base == Int {
		t.Base = Real
	}
	return t
}

// Accepts reports whether a value of another type can be assigned to one of this type.
func (t Type) Accepts(other Type) bool { return t == other || t == other.Promoted() }

// Common is the type that accepts both of two types, if there is one.
func Common(a, b Type) (Type, bool) {
	if a.Accepts(b) {
		return a, true
	}
	return b, b.Accepts(a)
}

type (
	tracer = trace.Tracer
	tensor = trace.Tensor
)

// Run traces a function. Its result may share cells with its arguments.
type Run func(t *trace.Tracer, x []trace.Tensor) trace.Tensor

// overload gives a result's type and how to trace it, or a nil Run for arguments that it doesn't take.
type overload func(args []Type) (Type, Run)

// Function is an operator or a built-in function.
type Function []overload

// Resolve picks the first overload that takes these arguments. The Run is nil if none does.
func (f Function) Resolve(args []Type) (Type, Run) {
	for _, try := range f {
		if result, run := try(args); run != nil {
			return result, run
		}
	}
	return Type{}, nil
}

type table map[string]Function

func (all table) add(names string, overloads ...overload) {
	for name := range strings.FieldsSeq(names) {
		all[name] = append(all[name], overloads...)
	}
}

var everything = sync.OnceValue(func() table {
	all := table{}
	for _, define := range []func(table){operators, scalars, reductions, shapes, builders, algebra, distributions} {
		define(all)
	}
	return all
})

// Find looks up a function's name or an operator's symbol. It gives nil if there is none.
func Find(name string) Function { return everything()[name] }

// Names lists all that Find finds, in order.
func Names() []string { return slices.Sorted(maps.Keys(everything())) }

// letter is a type in a signature. Capitals are arrays of one dimension.
func letter(c rune) Type {
	const letters = " irvwm"
	if base := strings.IndexRune(letters, c); base > 0 {
		return Type{Base: Base(base)}
	}
	return Type{Base(strings.IndexRune(letters, c|' ')), 1}
}

// matches reports whether any letter of a pattern takes a type. Besides the types, a is any array and * is anything.
func matches(pattern string, t Type) bool {
	return strings.ContainsFunc(pattern, func(c rune) bool {
		return c == '*' || c == 'a' && t.Dims > 0 || c != 'a' && letter(c).Accepts(t)
	})
}

// takes makes an overload from signatures such as "vw i:v": a pattern for each argument, and the
// result. There i is int, r real, v vector, w row_vector, m matrix, and = the first argument's type.
func takes(run Run, signatures ...string) overload {
	return func(args []Type) (Type, Run) {
		for _, signature := range signatures {
			patterns, result, _ := strings.Cut(signature, ":")
			switch {
			case !slices.EqualFunc(strings.Fields(patterns), args, matches):
			case result == "=":
				return args[0], run
			default:
				return letter(rune(result[0])), run
			}
		}
		return Type{}, nil
	}
}

// SameShape fails unless two values have one size.
func SameShape(t *trace.Tracer, name string, a, b trace.Tensor) {
	if !slices.Equal(a.Shape, b.Shape) {
		t.Fail("%s needs equal sizes, and has %s and %s", name, trace.ShapeText(a.Shape), trace.ShapeText(b.Shape))
	}
}
