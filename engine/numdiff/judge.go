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
	if j.abs == 0 {
		j.outcome, j.failing, j.used = same, false, 0
		if a.Negative != b.Negative {
			j.outcome = signedZero
		}
		return
	}
	j.outcome = finiteDifference

	used, unsure := math.Inf(1), false
	if r.rel.given {
		used, unsure = r.rel.share(j.rel, used, unsure)
	}
	if r.abs.given {
		used, unsure = r.abs.share(j.abs, used, unsure)
	}
	if r.lastDigit.given {
		used, unsure = r.lastDigit.share(j.lastDigits, used, unsure)
	}
	if unsure {
		used = r.exactShare(a, b)
	}
	j.used = used
	if r.ulps >= 0 || r.As != "" {
		r.judgeULPs(a, b, j)
	}
	j.failing = j.used > 1
}

// share lowers used to the share of l that measured takes, and notes where
// that is too close to 1 for float64 to decide.
func (l *limit) share(measured, used float64, unsure bool) (float64, bool) {
	const doubt = 1e-12
	share := float64(measured * l.inverse)
	if share < used {
		used = share
	}
	return used, unsure || math.Abs(share-1) < doubt || l.inverse == 0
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
	return judgement{distance{inf, inf, inf, inf}, nonFiniteDifference, true, inf}
}
