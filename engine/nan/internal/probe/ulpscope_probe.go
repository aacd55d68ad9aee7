// Package probe is the slow path of a rewritten program, into whose build its
// source is copied. So it uses only the recorder and what Go 1.21 had.
//
// Rewritten code computes a whole expression as it always did, and tests once
// whether anything was NaN or Inf. Only then does it come here, where the
// expression is done again, one operation at a time, in the recorder's sight.
//
// The file's name is one that no user's file has, since stacks are cut at the site's file.
package probe

import (
	"math"
	"os"
	"reflect"
	"sync"

	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
)

// MarkerVariable names, in the environment, a file to create at the first tracked operation.
const MarkerVariable = "ULPSCOPE_NAN_MARKER"

// Gate is what the fast path compares a value's bits with, after shifting out the sign.
// It is 0, which sends every value here, until the first operation and while injecting.
var Gate uint64

const nonFinite = 0x7ff << 53

var (
	events *recorder.Recorder
	marker string
	mark   sync.Once
)

// Start is called as each rewritten package is initialised, before the program can change its environment.
func Start() {
	if events == nil {
		events, marker = recorder.Default(), os.Getenv(MarkerVariable)
	}
}

// arrive opens the gate if it can. The write races with the fast path, where either value will do.
//
//go:norace
func arrive() {
	if Gate == 0 {
		mark.Do(func() { _ = os.WriteFile(marker, nil, 0o600) }) // without it the run is inconclusive
		if !events.Injecting() {
			Gate = nonFinite
		}
	}
}

// Number is the types whose arithmetic may be floating-point.
type Number interface {
	~float32 | ~float64 | ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Ordered is the types whose comparisons may be floating-point.
type Ordered interface{ Number | ~string }

// Step is one instruction of an expression. The arithmetic operators stand for themselves.
type Step = byte

// The other steps.
const (
	Operand  Step = 'v'
	Negate   Step = '~'
	Compare  Step = '?' // of two values, by the site's Op
	Convert  Step = 'c' // to the expression's To
	Select   Step = 's' // a switch or a map's key, where NaN matches nothing
	Call     Step = 'f' // of all operands, to a float or a bool
	CallsInt Step = 'i' // of all operands, to an integer
)

// Site is the recorder's, so that generated code needs no import of it.
type Site = recorder.Site

// Expr is one expression in the source.
type Expr struct {
	// Steps is in postfix order. Each but Operand has one of Sites.
	Steps string
	Sites []Site
	To    reflect.Kind
	// Copy means that the program doesn't use the result, so nothing can be injected.
	Copy bool
}

// Value takes an expression whose operands have size bytes, and returns its result or what an injection made of it.
// Tested is the value that the fast path tested.
func (e *Expr) Value(size uintptr, tested, result float64, operands ...float64) float64 {
	arrive()
	last := &e.Sites[len(e.Sites)-1]
	switch e.Steps[0] {
	case Call:
		return e.float(last, result, operands...)
	case CallsInt:
		events.Int(last, int64(result), operands...)
		return result
	}
	x, _, injected := e.redo(size, tested, operands)
	if injected {
		result = x
	}
	switch e.Steps[len(e.Steps)-1] {
	case Convert:
		return e.convert(last, e.To, result)
	case Select:
		if math.IsNaN(result) {
			events.Bool(last, false, result)
		}
	}
	return result
}

// Truth is Value for a comparison or a test.
func (e *Expr) Truth(size uintptr, tested float64, result bool, operands ...float64) bool {
	arrive()
	last := &e.Sites[len(e.Sites)-1]
	if e.Steps[0] == Call {
		events.Bool(last, result, operands...)
		return result
	}
	x, y, injected := e.redo(size, tested, operands)
	if injected {
		result = compare(last.Op, x, y)
	}
	events.Bool(last, result, x, y)
	return result
}

// redo carries out the arithmetic, and returns the one or two values that are left.
func (e *Expr) redo(size uintptr, tested float64, operands []float64) (x, y float64, injected bool) {
	var room [8]float64
	stack, site := room[:0], 0
	for i := 0; i < len(e.Steps); i++ {
		top, arity := len(stack)-1, 2
		var r float64
		switch e.Steps[i] {
		case Operand:
			stack, operands = append(stack, operands[0]), operands[1:]
			continue
		case Negate:
			r, arity = -stack[top], 1
		case '+':
			r = stack[top-1] + stack[top]
		case '-':
			r = stack[top-1] - stack[top]
		case '*':
			r = stack[top-1] * stack[top]
		case '/':
			r = stack[top-1] / stack[top]
		default:
			continue
		}
		if size == 4 {
			r = float64(float32(r)) // float64 is wide enough that rounding twice does no harm
		}
		if !finite(r) && finite(tested) && !injected {
			return 0, 0, false // the program fused this product with a sum, and never overflowed
		}
		rest := len(stack) - arity
		seen := e.float(&e.Sites[site], r, stack[rest:]...)
		injected = injected || math.Float64bits(seen) != math.Float64bits(r)
		stack, site = append(stack[:rest], seen), site+1
	}
	return stack[0], stack[len(stack)-1], injected
}

func (e *Expr) float(site *Site, result float64, operands ...float64) float64 {
	if e.Copy && finite(result) && finite(operands...) {
		return result
	}
	return events.Float(site, result, operands...)
}

func finite(values ...float64) bool {
	for _, x := range values {
		if math.Float64bits(x)<<1 >= nonFinite {
			return false
		}
	}
	return true
}

func compare(op string, x, y float64) bool {
	switch op {
	case "<":
		return x < y
	case "<=":
		return x <= y
	case ">":
		return x > y
	case ">=":
		return x >= y
	case "==":
		return x == y
	}
	return x != y
}

// convert returns the value that the program should go on to convert.
func (e *Expr) convert(site *Site, to reflect.Kind, x float64) float64 {
	switch to {
	case reflect.Float32, reflect.Float64:
		r := x
		if to == reflect.Float32 {
			r = float64(float32(x))
		}
		if seen := e.float(site, r, x); math.Float64bits(seen) != math.Float64bits(r) {
			return seen
		}
	case reflect.Int:
		events.Int(site, int64(int(x)), x)
	case reflect.Int8:
		events.Int(site, int64(int8(x)), x)
	case reflect.Int16:
		events.Int(site, int64(int16(x)), x)
	case reflect.Int32:
		events.Int(site, int64(int32(x)), x)
	case reflect.Int64:
		events.Int(site, int64(x), x)
	case reflect.Uint8:
		events.Uint(site, uint64(uint8(x)), x)
	case reflect.Uint16:
		events.Uint(site, uint64(uint16(x)), x)
	case reflect.Uint32:
		events.Uint(site, uint64(uint32(x)), x)
	case reflect.Uint, reflect.Uintptr:
		events.Uint(site, uint64(uint(x)), x)
	default:
		events.Uint(site, uint64(x), x)
	}
	return x
}

// ConvertTo takes a conversion to a type parameter, and returns the value to convert.
func ConvertTo[To, From Number](e *Expr, _ To, x From) From {
	if From(1)/2 == 0 || math.Float64bits(float64(x)+float64(To(x)))<<1 < Gate {
		return x
	}
	arrive()
	to := reflect.TypeOf(To(0)).Kind()
	if to == reflect.TypeOf(From(0)).Kind() {
		return x
	}
	return From(e.convert(&e.Sites[0], to, float64(x)))
}

// Boxed takes one operation on a type that might have been a string, but has turned out to hold a NaN.
func (e *Expr) Boxed(result any, boxed ...any) {
	arrive()
	operands := make([]float64, len(boxed))
	for i, x := range boxed {
		operands[i] = reflect.ValueOf(x).Float()
	}
	if truth, ok := result.(bool); ok {
		events.Bool(&e.Sites[0], truth, operands...)
	} else {
		events.Float(&e.Sites[0], reflect.ValueOf(result).Float(), operands...)
	}
}
