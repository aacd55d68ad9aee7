// Package compare judges the elements of two arrays of one shape, on all cores,
// and adds up how large the differences are and where they lie.
package compare

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/internal/npy"
)

// Outcome says how two elements relate.
type Outcome uint8

// The outcomes. Those before Finite count as equal.
const (
	Same Outcome = iota
	SignedZero
	SameInFormat
	BothNaN
	Finite
	NonFinite
)

// Judgement is the decision on one pair of elements.
type Judgement struct {
	// Abs is |a−b|, Size is max(|a|,|b|), and Rel is their ratio.
	Abs, Rel, Size float64
	// Used is the share of the most generous limit that the pair takes.
	Used float64
	// ULPs is the distance in the judge's format, or NoULPs.
	ULPs    uint64
	Outcome Outcome
	Failing bool
}

// NoULPs is the distance of integers, and of values that overflow the format.
const NoULPs = math.MaxUint64

// Judge holds a tolerance, made ready for two types. It is read-only.
type Judge struct {
	Types [2]npy.Type
	Limits
	// Format is that in which ULPs are counted, if HasFormat: the one asked for, or else the coarser stored.
	Format    ieee.Format
	HasFormat bool
	// exactBelow is the magnitude from which a float64 may not hold an element.
	exactBelow float64
}

// NewJudge readies limits for arrays of the given types.
func NewJudge(limits Limits, types [2]npy.Type) *Judge {
	j := &Judge{Types: types, Limits: limits, Format: limits.as, HasFormat: limits.rounds, exactBelow: math.Inf(1)}
	for _, t := range types {
		format, floating := t.Format()
		if floating && !limits.rounds && (!j.HasFormat || format.FractionBits() < j.Format.FractionBits()) {
			j.Format, j.HasFormat = format, true
		}
		if !floating && t.Size == 8 {
			j.exactBelow = 1 << 53
		}
	}
	return j
}

// Pair judges the elements that a and b start with.
func (j *Judge) Pair(a, b []byte, v *Judgement) {
	j.values(valueOf(j.Types[0], a), valueOf(j.Types[1], b), v)
}

func (j *Judge) values(x, y value, v *Judgement) {
	if !x.isFinite() || !y.isFinite() {
		j.nonFinite(x, y, v)
		return
	}
	if x == y {
		*v = Judgement{}
		if math.Signbit(x.re) != math.Signbit(y.re) || math.Signbit(x.im) != math.Signbit(y.im) && j.Types[0].Parts() == j.Types[1].Parts() {
			v.Outcome = SignedZero
		}
		return
	}
	v.Abs, v.Size = x.distance(y), max(x.distance(value{}), y.distance(value{}))
	if v.Rel = v.Abs / v.Size; math.IsInf(v.Abs, 0) || math.IsInf(v.Size, 0) {
		x, y := x.quarter(), y.quarter()
		v.Rel = x.distance(y) / max(x.distance(value{}), y.distance(value{}))
	}
	v.Rel = max(v.Rel, math.SmallestNonzeroFloat64)
	if v.Used = j.share(v); j.extreme || isDoubtful(v.Used) || v.Size < 0x1p-1000 && (x.im != 0 || y.im != 0) {
		v.Used = j.exactShare(x, y, v)
	}
	v.ULPs = max(j.ulpsApart(x.sticky(j.Format), y.sticky(j.Format)), j.ulpsApart(x.im, y.im))
	j.conclude(v)
}

// plain judges two real numbers that differ, unless they need the care of [Judge.values].
func (j *Judge) plain(x, y float64, v *Judgement) bool {
	// Positive floats order as their bits do, and integers need no branch.
	v.Abs, v.Size = math.Abs(x-y), math.Float64frombits(max(math.Float64bits(math.Abs(x)), math.Float64bits(math.Abs(y))))
	v.Rel = v.Abs / v.Size
	if v.Used = j.share(v); !(v.Rel > 0 && v.Rel <= 2 && v.Size < j.exactBelow) || j.extreme || isDoubtful(v.Used) {
		return false
	}
	v.ULPs = j.ulpsApart(x, y)
	j.conclude(v)
	return true
}

// conclude lets the ULPs have their say.
func (j *Judge) conclude(v *Judgement) {
	v.Outcome = Finite
	switch {
	case j.ulps < 0 && !j.rounds, v.ULPs == NoULPs:
	case v.ULPs == 0 && j.rounds:
		*v = Judgement{Outcome: SameInFormat}
	case v.ULPs == 0:
		v.Used = 0
	case j.ulps > 0:
		v.Used = min(v.Used, sided(float64(v.ULPs)/float64(j.ulps), v.ULPs <= uint64(j.ulps)))
	}
	v.Failing = v.Used > 1
}

func (j *Judge) ulpsApart(x, y float64) uint64 {
	var p, q int64
	switch {
	case !j.HasFormat:
		return NoULPs
	case j.Format == ieee.F64:
		p, q = ordinal(math.Float64bits(x)), ordinal(math.Float64bits(y))
	case j.Format == ieee.F32 && math.Abs(x) <= math.MaxFloat32 && math.Abs(y) <= math.MaxFloat32:
		p, q = ordinal(uint64(math.Float32bits(float32(x)))<<32)>>32, ordinal(uint64(math.Float32bits(float32(y)))<<32)>>32
	default:
		a, b := j.Format.FromFloat64(x), j.Format.FromFloat64(y)
		if ulps, ok := ieee.Distance(a, b); ok && a.IsFinite() && b.IsFinite() {
			return ulps
		}
		return NoULPs
	}
	return uint64(max(p, q) - min(p, q))
}

// ordinal turns sign and magnitude into two's complement.
func ordinal(bits uint64) int64 {
	sign := int64(bits) >> 63
	return int64(bits&^(1<<63)) ^ sign - sign
}

// nonFinite lets NaN equal only NaN, and Inf only the same Inf, whatever the tolerance.
// That holds for each part of a complex number, whose finite parts must then be equal.
func (j *Judge) nonFinite(x, y value, v *Judgement) {
	inf := math.Inf(1)
	alike := func(p, q float64) bool { return p == q || math.IsNaN(p) && math.IsNaN(q) }
	switch isNaN := math.IsNaN(x.re) || math.IsNaN(x.im); {
	case !alike(x.re, y.re) || !alike(x.im, y.im):
		*v = Judgement{Abs: inf, Rel: inf, Size: inf, Used: inf, ULPs: NoULPs, Outcome: NonFinite, Failing: true}
	case isNaN && j.FailOnNaN:
		*v = Judgement{Used: inf, ULPs: NoULPs, Outcome: BothNaN, Failing: true}
	case isNaN:
		*v = Judgement{ULPs: NoULPs, Outcome: BothNaN}
	default:
		*v = Judgement{}
	}
}
