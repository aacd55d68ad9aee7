package compare

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/internal/suggest"
)

// Survey describes the elements that a and b start with, as a suggestion of rules needs them.
func (j *Judge) Survey(a, b []byte, v *Judgement) suggest.Pair {
	x, y, inf := valueOf(j.Types[0], a), valueOf(j.Types[1], b), math.Inf(1)
	j.values(x, y, v)
	p := suggest.Pair{Integers: !j.HasFormat, LastDigits: inf, ULPs64: inf, ULPs32: inf}
	switch {
	case !v.Failing && x.isFinite():
		p.Size = x.distance(value{})
	case !v.Failing:
	case v.Outcome != Finite || math.IsInf(v.Abs, 0) || math.IsInf(v.Size, 0):
		p.Abs, p.Rel = inf, inf
	default:
		p.Abs, p.Rel, p.Size = v.Abs, v.Rel, v.Size
		p.Higher, p.Larger, p.Crosses = y.re > x.re, y.distance(value{}) > x.distance(value{}), v.Rel >= 1
		// A rule's ULPs are those of the stored type, whatever that is.
		if p.ULPs64 = float64(v.ULPs); j.Format != ieee.F64 {
			p.ULPs32 = p.ULPs64
		}
	}
	return p
}
