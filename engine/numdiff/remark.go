package numdiff

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

func (r *rules) pairOf(a, b number, j *judgement) Pair {
	return Pair{Difference: j.difference(a, b), PlainA: a.Plain(a.line), PlainB: b.Plain(b.line), Remark: r.remark(a, b, j)}
}

// remark describes a pair in a few words, where there is something to say.
func (r *rules) remark(a, b number, j *judgement) string {
	switch j.outcome {
	case same, ignoredPair:
		return ""
	case signedZero:
		return "only the sign of zero differs"
	case sameInFormat:
		return "the same " + r.format.LongName()
	case bothNaN:
		return "NaN on both sides"
	case nonFiniteDifference:
		return "no tolerance covers NaN or Inf"
	}
	if math.IsInf(j.Size, 0) || j.Abs == math.SmallestNonzeroFloat64 {
		return "beyond the range of float64"
	}
	const fewULPs = 1000
	format := r.format
	if r.As == "" && j.Rel > 1e-12 && j.lastDigits > 1 && a.couldBeFloat32() && b.couldBeFloat32() && a.Digits >= 1e7 {
		format = ieee.F32
	}
	if r.ulps >= 0 || r.As != "" || j.Rel < 1e-12 || format != r.format {
		if ulps, ok := ulpsApart(a, b, format); ok && (ulps < fewULPs || r.ulps >= 0 && format == r.format) {
			return finding.Plural(int64(min(ulps, math.MaxInt64)), format.LongName()+" ULP")
		}
	}
	if j.lastDigits <= mostUnits && !a.Integer && !b.Integer && a.Kind != numtext.Hex {
		return finding.Short(j.lastDigits, 2) + " in the last printed digit"
	}
	return ""
}
