package numdiff

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// outcome says how two numbers relate.
type outcome uint8

const (
	// These count as equal.
	same outcome = iota
	signedZero
	sameInFormat
	bothNaN
	// ignoredPair is not compared.
	ignoredPair
	// These count as differing.
	finiteDifference
	nonFiniteDifference
)

// judgement is the decision on one pair of numbers.
type judgement struct {
	distance
	outcome outcome
	failing bool
	// used is the share of the most generous tolerance that the pair takes.
	used float64
}

func (j *judgement) status() finding.Status {
	return statusOf(j.outcome >= finiteDifference, j.failing)
}

func statusOf(differs, fails bool) finding.Status {
	switch {
	case fails:
		return finding.Failing
	case differs:
		return finding.Tolerated
	}
	return finding.Neutral
}

// judge decides on a pair.
func (r *rules) judge(a, b number, j *judgement) {
	if !a.Finite() || !b.Finite() {
		*j = r.judgeNonFinite(a, b)
		return
	}
	j.distance = distanceBetween(a, b)
	if j.Abs == 0 {
		j.outcome, j.failing, j.used = same, false, 0
		if a.Negative != b.Negative {
			j.outcome = signedZero
		}
		return
	}
	j.outcome, j.Integer = finiteDifference, a.Integer || b.Integer

	j.used = r.share(&j.Gap)
	if r.lastDigit.given {
		j.used = min(j.used, j.lastDigits*r.lastDigit.inverse)
	}
	if r.extremeLimit || isDoubtful(j.used) {
		j.used = r.exactShare(a, b)
	}
	if r.ulps >= 0 || r.As != "" {
		r.judgeULPs(a, b, j)
	}
	j.failing = j.used > 1
}

// share is the smaller of the shares of abs and rel that a difference takes.
func (r *rules) share(g *numtext.Gap) float64 {
	// Positive floats order as their bits do, and integers need no branch.
	return math.Float64frombits(min(math.Float64bits(g.Rel*r.rel.inverse), math.Float64bits(g.Abs*r.abs.inverse)))
}

// isDoubtful reports a share too close to 1 for float64 to be trusted with it.
func isDoubtful(share float64) bool {
	const doubt = 1e-12
	return !(share <= 1-doubt || share >= 1+doubt)
}

// exactShare is the smallest share of a limit, on the right side of 1 for certain.
func (r *rules) exactShare(a, b number) float64 {
	gap := exactGapBetween(a, b)
	used := math.Inf(1)
	for _, l := range []struct {
		*limit
		per numtext.Decimal
	}{{&r.abs, numtext.NewDecimal(1, false, 0)}, {&r.rel, gap.larger}, {&r.lastDigit, gap.unit}} {
		if !l.given {
			continue
		}
		allowed := l.exact.Mul(l.per)
		share := gap.apart.Ratio(allowed)
		switch gap.apart.Cmp(allowed) {
		case 0:
			share = 1
		case 1:
			share = max(share, math.Nextafter(1, 2))
		default:
			share = min(share, 1)
		}
		used = min(used, share)
	}
	return used
}

func (r *rules) judgeULPs(a, b number, j *judgement) {
	ulps, ok := ulpsApart(a, b, r.format)
	switch {
	case !ok:
	case ulps == 0 && r.As != "":
		*j = judgement{outcome: sameInFormat}
	case ulps == 0:
		j.used = 0
	case r.ulps > 0:
		share := float64(ulps) / r.ulps
		if ulps > uint64(r.ulps) {
			share = max(share, math.Nextafter(1, 2))
		}
		j.used = min(j.used, share)
	}
}

// ulpsApart is the distance of two finite numbers in a format. It reports
// false if either overflows it: two infinities say nothing of the values.
func ulpsApart(a, b number, format ieee.Format) (uint64, bool) {
	x, okA := a.in(format)
	y, okB := b.in(format)
	if !okA || !okB {
		return 0, false
	}
	return ieee.Distance(x, y)
}

func (n number) in(format ieee.Format) (value ieee.Value, finite bool) {
	var buffer [32]byte
	value, err := format.Parse(string(n.AppendPlain(buffer[:0], n.line)))
	return value, err == nil && value.IsFinite()
}

// judgeNonFinite lets NaN equal only NaN, and Inf only the same Inf, whatever the tolerance.
func (r *rules) judgeNonFinite(a, b number) judgement {
	inf := math.Inf(1)
	switch {
	case a.Kind == numtext.NaN && b.Kind == numtext.NaN && r.FailOnNaN:
		return judgement{outcome: bothNaN, failing: true, used: inf}
	case a.Kind == numtext.NaN && b.Kind == numtext.NaN:
		return judgement{outcome: bothNaN}
	case a.Kind == numtext.Inf && b.Kind == numtext.Inf && a.Negative == b.Negative:
		return judgement{}
	}
	return judgement{distance: distance{Gap: numtext.Gap{Abs: inf, Rel: inf, Size: inf}}, outcome: nonFiniteDifference, failing: true, used: inf}
}
