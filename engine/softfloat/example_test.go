package softfloat_test

import (
	"fmt"
	"math"

	"github.com/ulpscope/ulpscope/engine/softfloat"
)

func ExampleMode_DivF64() {
	for _, r := range []softfloat.Rounding{softfloat.Min, softfloat.Max} {
		third, flags := softfloat.Mode{Rounding: r}.DivF64(math.Float64bits(1), math.Float64bits(3))
		fmt.Println(r, math.Float64frombits(third), flags)
	}
	// Output:
	// min 0.3333333333333333 inexact
	// max 0.33333333333333337 inexact
}

// A number just under the least normal f16 rounds up to it. The two tininess
// rules disagree on whether that is an underflow.
func ExampleFunction_Eval() {
	f, _ := softfloat.FunctionNamed("f32_to_f16")
	var unused softfloat.Bits
	for _, rule := range []softfloat.Tininess{softfloat.AfterRounding, softfloat.BeforeRounding} {
		result, flags := f.Eval(softfloat.Mode{Tininess: rule}, softfloat.Bits{Lo: 0x387FFFFF}, unused, unused)
		fmt.Println(rule, f.Result.Hex(result), flags)
	}
	// Output:
	// after 0400 inexact
	// before 0400 underflow, inexact
}
