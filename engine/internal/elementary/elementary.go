// Package elementary has exp, log and log1p with the same bits on every
// processor and device, but for those of a NaN. Each errs by less than 1 ULP.
// They are generated from package recipe.
package elementary

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/internal/elementary/recipe"
)

//go:generate go run ./gen/scalar

func choose(condition bool, yes, no float64) float64 {
	if condition {
		return yes
	}
	return no
}

func powerOfTwo(x float64) float64 { return math.Float64frombits(math.Float64bits(x) << 52) }

func split(x float64) (m, k float64) {
	bits := int64(math.Float64bits(x))
	exponent := (bits - recipe.SplitAt<<32) >> 52
	return math.Float64frombits(uint64(bits - exponent<<52)), float64(exponent)
}
