// Package fault says why an implementation is wrong. It replays vectors on
// models of faulty devices, and rules out each one at the first vector that it
// would not have given. Those left at the end reproduce every vector.
package fault

import (
	"strings"

	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// Fault is one way of being wrong.
type Fault struct {
	// Cause is its name for programs: "flush-to-zero".
	Cause string
	// Phrase completes "explained by": "flushing subnormal results to zero".
	// The forms of one fault share it, and are told apart by Form.
	Phrase, Form string
	// Label is a short name for lists.
	Label string

	// part is what the fault changes. Two that change the same part are never combined.
	part part
	// needs are the traits, one of which a vector must have for the fault to
	// show. A fault with none can show anywhere.
	needs traits
	// harmless is set where the fault changes nothing in this mode, except together with another.
	harmless bool
	build    func(*device)
}

// part is a part of a device. Each flag is one too, after these.
type part uint8

const (
	flushPart part = iota
	denormalsPart
	splitPart
	formatPart
	tininessPart
	roundingPart
	conventionPart
	signalingPart
	addendPart
	clearingPart
	flagParts
)

// Catalogue lists the faults that could show in a spec's vectors, the likelier first.
func Catalogue(spec vector.Spec, strict vector.Strictness) []Fault {
	c := catalogue{spec: spec, strict: strict}
	c.addSubnormals()
	c.addSplits()
	c.addDetours()
	c.addModes()
	c.addConventions()
	if !strict.NoFlags {
		c.addFlags()
		c.addNaNFlags()
	}
	return c.faults
}

// model is the phrase with its form.
func (f Fault) model() string { return strings.TrimSuffix(f.Phrase+", "+f.Form, ", ") }

// Reproduces reports whether a device with this fault alone would have given got.
func (f Fault) Reproduces(spec vector.Spec, strict vector.Strictness, got *vector.Vector) bool {
	d := device{function: spec.Function, mode: spec.Mode}
	f.build(&d)
	return (&trial{device: &d}).reproduces(strict, got)
}

// raisable is the flags that a correct implementation raises for some operands.
func raisable(spec vector.Spec) softfloat.Flags {
	const rounding = softfloat.Inexact | softfloat.Underflow | softfloat.Overflow
	f, flags := spec.Function, softfloat.Invalid
	switch op := f.Op; {
	case f.UsesExact() && spec.Mode.Exact, op == softfloat.Sqrt:
		flags |= softfloat.Inexact
	case op == softfloat.Div:
		flags |= rounding | softfloat.DivideByZero
	case op == softfloat.Mul, op == softfloat.MulAdd, narrows(f):
		flags |= rounding
	case op == softfloat.Add, op == softfloat.Sub:
		if flags |= rounding; !f.UsesPrecision() || spec.Mode.Precision == softfloat.Precision80 {
			flags &^= softfloat.Underflow // a tiny sum is exact
		}
	case f.Operand.IsInteger() && f.Result == softfloat.F16:
		return softfloat.Inexact | softfloat.Overflow
	case f.Operand.IsInteger() && f.UsesRounding():
		return softfloat.Inexact
	case f.Operand.IsInteger():
		return 0
	}
	return flags
}

// narrows reports whether f converts to a floating-point type with fewer bits.
func narrows(f softfloat.Function) bool {
	return f.Op == softfloat.Convert && f.Operand.IsFloat() && f.Result.IsFloat() && f.Result.Precision() < f.Operand.Precision()
}

// isArithmetic reports whether f rounds an exact result of its own type's operands.
func isArithmetic(f softfloat.Function) bool {
	return f.Op >= softfloat.Add && f.Op <= softfloat.Sqrt && f.Op != softfloat.Rem
}

// canBeTiny reports whether f has subnormal results.
func canBeTiny(f softfloat.Function) bool {
	return isArithmetic(f) && f.Op != softfloat.Sqrt || f.Op == softfloat.Rem ||
		f.Op == softfloat.Convert && f.Operand.IsFloat() && f.Result.IsFloat() && f.Result.Bias() <= f.Operand.Bias()
}
