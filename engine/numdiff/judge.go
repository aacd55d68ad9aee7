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
	// integer says that one of the two is printed as an integer.
	integer bool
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

// judgeAll decides on the pairs of two lines from first on, as many as out holds.
// The usual pair, of one sign and much the same size, is done in line. It gets
// the same bits as from judge, but no lastDigits.
func (r *rules) judgeAll(lines *[2]numtext.Line, first int, out []judgement) {
	as, bs := lines[sideA].Numbers[first:][:len(out)], lines[sideB].Numbers[first:][:len(out)]
	for i := 0; i < len(out); i++ {
		if r.onlyAbsAndRel {
			i += r.judgeUsual(as[i:], bs[i:], out[i:])
		}
		if i < len(out) {
			r.judge(number{&as[i], lines[sideA].Text}, number{&bs[i], lines[sideB].Text}, &out[i])
		}
	}
}

// judgeUsual stops at the first pair that is not usual, and returns its index.
// It makes no call, so that its variables stay in registers.
func (r *rules) judgeUsual(as, bs []numtext.Number, out []judgement) int {
	as, bs = as[:len(out)], bs[:len(out)]
	perRel, perAbs := r.rel.inverse, r.abs.inverse
	for i := range out {
		a, b := &as[i], &bs[i]
		x, y, exp := a.Digits, b.Digits, a.Exp
		if a.Kind|b.Kind != numtext.Short || a.Negative != b.Negative {
			return i
		}
		if shift := exp - b.Exp; shift != 0 {
			const mostShift = 2 // %g drops trailing zeros
			if shift < -mostShift || shift > mostShift || x|y >= 1<<57 {
				return i
			}
			exp = min(exp, b.Exp)
			x, y = x*numtext.PowersOfTen[a.Exp-exp], y*numtext.PowersOfTen[b.Exp-exp]
		}
		if uint32(-exp) >= uint32(len(numtext.Divisors)) || int64(x|y) < 0 {
			return i
		}
		j := &out[i]
		if x == y {
			j.outcome, j.failing = same, false
			continue
		}
		larger, divisor := max(int64(x), int64(y)), numtext.Divisors[uint8(-exp)]
		apart, size := float64(larger-min(int64(x), int64(y))), float64(larger)
		abs, rel := apart/divisor, apart/size
		// Positive floats order as their bits do, and integers need no branch.
		used := math.Float64frombits(min(math.Float64bits(rel*perRel), math.Float64bits(abs*perAbs)))
		if used > 1-doubt && used < 1+doubt {
			return i
		}
		j.abs, j.rel, j.size, j.used = abs, rel, size/divisor, used
		j.outcome, j.failing, j.integer = finiteDifference, used > 1, a.Integer || b.Integer
	}
	return len(out)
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
	j.outcome, j.integer = finiteDifference, a.Integer || b.Integer

	j.used = min(j.rel*r.rel.inverse, j.abs*r.abs.inverse)
	if r.lastDigit.given {
		j.used = min(j.used, j.lastDigits*r.lastDigit.inverse)
	}
	if r.extremeLimit || !(j.used <= 1-doubt || j.used >= 1+doubt) {
		j.used = r.exactShare(a, b)
	}
	if r.ulps >= 0 || r.As != "" {
		r.judgeULPs(a, b, j)
	}
	j.failing = j.used > 1
}

// doubt is how close to 1 a share must be for float64 not to be trusted with it.
const doubt = 1e-12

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
	return judgement{distance: distance{inf, inf, inf, inf}, outcome: nonFiniteDifference, failing: true, used: inf}
}
