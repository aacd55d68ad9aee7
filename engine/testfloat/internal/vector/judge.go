package vector

import (
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/softfloat"
)

// Strictness says what is compared. The zero value is testfloat_ver's default.
type Strictness struct {
	// NaNs asks for the very NaN. Otherwise any quiet one will do.
	NaNs bool
	// InvalidInts asks for the very integer of an invalid conversion. Otherwise
	// either end of the range will do, and zero for a NaN.
	InvalidInts bool
	// NoFlags is set where there are none to compare.
	NoFlags bool
}

// Passes reports whether got agrees with the result and flags that f should give for its operands.
func (s Strictness) Passes(f softfloat.Function, got *Vector, want softfloat.Bits, flags softfloat.Flags) bool {
	return (got.Flags == flags || s.NoFlags) && (got.Result == want || s.ValuePasses(f, got, want, flags))
}

// ValuePasses is Passes for the result alone.
func (s Strictness) ValuePasses(f softfloat.Function, got *Vector, want softfloat.Bits, flags softfloat.Flags) bool {
	switch {
	case got.Result == want:
		return true
	case f.Result.IsFloat():
		return !s.NaNs && f.Result.IsNaN(want) && f.Result.Class(got.Result) == ieee.QuietNaN
	case !f.Result.IsInteger() || s.InvalidInts || flags&softfloat.Invalid == 0:
		return false
	}
	ones, x := ^uint64(0)>>(64-f.Result.Width()), got.Result.Lo
	if !f.Result.IsSigned() {
		return x == 0 || x == ones
	}
	return x == ones>>1 || x == ones>>1+1 || x == 0 && f.Operand.IsNaN(got.Operands[0])
}
