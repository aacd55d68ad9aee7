// Package target says what vectors can be run on, and holds the simplest such
// thing, our own soft float. The processor and users' programs are in its
// subpackages.
package target

import (
	"context"
	"errors"
	"fmt"

	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// Target is an implementation of floating-point functions. Its methods, Close
// aside, may be called from several goroutines at once.
type Target interface {
	Info() Info
	// CanRun returns nil, or an [Unsupported] that says why the spec is not run.
	CanRun(spec vector.Spec) error
	// Run fills in the Result and Flags of each vector from its Operands. It may
	// return an [Unsupported] too, where a target learns its limits only by
	// trying. Any other error is trouble, and may be a [*VectorError].
	Run(ctx context.Context, spec vector.Spec, vectors []vector.Vector) error
	Close() error
}

// Info describes a target.
type Info struct {
	// Name is the target as --on spells it: "cpu", "cmd:./sim".
	Name string
	// Device names the processor, GPU or program, for people.
	Device string
	// NoFlags is set where the target has no exception flags to report.
	NoFlags bool
	// Convention is how it makes NaNs and invalid integers, or nil if that is unknown.
	Convention *softfloat.Convention
	// Batch is how many vectors to give Run at once, where each call has a high
	// price, such as starting a program. Zero means that any number is as good.
	Batch int
}

// Rulebook is a target whose own specification asks less than IEEE 754 does.
type Rulebook interface {
	// Rules names the specification: "Vulkan".
	Rules() string
	// Permits reports whether it allows got.Result for got.Operands.
	Permits(spec vector.Spec, got vector.Vector) bool
}

// Selective is a target that can run a spec but for a few of its vectors: those
// where IEEE 754 leaves a choice, and the spec has made the other one. They
// count as not run, whatever Run gives for them.
type Selective interface {
	// Declines returns nil if every vector of spec can be run. Otherwise it returns
	// a function that says why a vector's operands can't be, or "" if they can.
	// checkNaNs tells whether the bits of NaN results will be compared.
	Declines(spec vector.Spec, checkNaNs bool) func(v *vector.Vector) Unsupported
}

// Unsupported is the reason why something is not run, as a clause with no
// capital or full stop: "x86 has no f128 instructions". It is no failure.
type Unsupported string

func (u Unsupported) Error() string { return string(u) }

// Unsupportedf formats an [Unsupported].
func Unsupportedf(format string, args ...any) error {
	return Unsupported(fmt.Sprintf(format, args...))
}

// NotRun reports whether err is an [Unsupported], and its reason.
func NotRun(err error) (reason string, ok bool) {
	unsupported, ok := errors.AsType[Unsupported](err)
	return string(unsupported), ok
}

// VectorError is trouble with one vector of a batch. Its text quotes the
// operands; the caller knows the file and the line.
type VectorError struct {
	// Index is the vector's position in the batch.
	Index int
	Err   error
}

func (e *VectorError) Error() string { return e.Err.Error() }
func (e *VectorError) Unwrap() error { return e.Err }

// ZeroTimesInfinity reports whether a×b is invalid by itself.
func ZeroTimesInfinity(t softfloat.Type, a, b softfloat.Bits) bool {
	is := func(x, positive softfloat.Bits) bool { return x == positive || x == t.Negate(positive) }
	zero, infinity := t.Zero(false), t.Infinity(false)
	return is(a, zero) && is(b, infinity) || is(a, infinity) && is(b, zero)
}
