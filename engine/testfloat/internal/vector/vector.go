// Package vector reads and writes TestFloat's lines, OPERAND… RESULT FLAGS,
// and the names that say which function and mode a file of them is for.
package vector

import (
	"github.com/ulpscope/ulpscope/engine/softfloat"
)

// Vector is one line. Operands beyond the function's arity are zero.
type Vector struct {
	Operands [3]softfloat.Bits
	Result   softfloat.Bits
	Flags    softfloat.Flags
}

// Columns says how much of a vector a line holds.
type Columns uint8

// The forms of a line, each with one column fewer than the last.
const (
	Complete     Columns = iota // operands, result and flags
	NoFlags                     // operands and result
	OperandsOnly                // as testfloat_gen prints for a type
)

// Layout is the form of all the lines of a file.
type Layout struct {
	Function softfloat.Function
	Columns  Columns
}

const (
	maxFields   = 5
	flagsDigits = 2
)

// fields is the number of fields in a line.
func (l Layout) fields() int { return l.Function.Arity() + 2 - int(l.Columns) }

// digits is the width of field i.
func (l Layout) digits(i int) int {
	switch arity := l.Function.Arity(); {
	case i < arity:
		return l.Function.Operand.Digits()
	case i == arity:
		return l.Function.Result.Digits()
	}
	return flagsDigits
}

// Span is where field i stands in a line that Append wrote.
func (l Layout) Span(i int) (start, end int) {
	for before := range i {
		start += l.digits(before) + 1
	}
	return start, start + l.digits(i)
}

// Append adds v to dst as TestFloat writes it, with its newline.
func (l Layout) Append(dst []byte, v *Vector) []byte {
	arity := l.Function.Arity()
	for i := range l.fields() {
		value := softfloat.Bits{Lo: uint64(v.Flags)}
		if i < arity {
			value = v.Operands[i]
		} else if i == arity {
			value = v.Result
		}
		dst = append(appendHex(dst, value, l.digits(i)), ' ')
	}
	dst[len(dst)-1] = '\n'
	return dst
}

// Format is v as TestFloat writes it, without a newline.
func (l Layout) Format(v *Vector) string {
	line := l.Append(nil, v)
	return string(line[:len(line)-1])
}

func appendHex(dst []byte, x softfloat.Bits, digits int) []byte {
	const hex = "0123456789ABCDEF"
	for ; digits > 16; digits-- {
		dst = append(dst, hex[x.Hi>>(4*(digits-17))&15])
	}
	for shift := 4 * (digits - 1); shift >= 0; shift -= 4 {
		dst = append(dst, hex[x.Lo>>(shift&63)&15])
	}
	return dst
}
