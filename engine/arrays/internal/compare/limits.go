package compare

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// Limits are a tolerance, as it applies to stored numbers. These have no printed digits, so last-digit allows nothing.
type Limits struct {
	FailOnNaN bool
	abs, rel  limit
	// ulps is -1 where not given.
	ulps   int64
	as     ieee.Format
	rounds bool
	// extreme marks a limit near the ends of float64's range, which needs exact arithmetic throughout.
	extreme bool
}

// limit is one tolerance. Where none is given, exact is nil and inverse is +Inf.
type limit struct {
	text  string
	exact *big.Rat
	// floor is the largest float64 that is within the limit.
	floor, inverse float64
}

// NewLimits readies a tolerance that [numdiff.NewRequest] has checked.
func NewLimits(t numdiff.Tolerance, failOnNaN bool) (l Limits, err error) {
	l = Limits{FailOnNaN: failOnNaN, abs: limitOf(t.Abs), rel: limitOf(t.Rel), ulps: -1, rounds: t.As != ""}
	l.extreme = l.abs.isExtreme() || l.rel.isExtreme()
	if t.ULPs != "" {
		ulps, err := strconv.ParseFloat(t.ULPs, 64)
		if err != nil {
			return l, fmt.Errorf("reading ulps: %w", err)
		}
		l.ulps = int64(ulps)
	}
	if l.rounds {
		l.as, err = ieee.FormatNamed(t.As)
	}
	return l, err
}

func limitOf(text string) limit {
	none := limit{inverse: math.Inf(1)}
	n, ok := numtext.Parse([]byte(text), false)
	if text == "" || !ok {
		return none
	}
	plain := n.Plain([]byte(text))
	near, _ := strconv.ParseFloat(plain, 64) // out of range gives 0 or Inf
	if math.IsInf(near, 0) {
		plain = "1e309" // as good as any larger, since no two elements are so far apart
	}
	if near == 0 {
		return none
	}
	exact, ok := new(big.Rat).SetString(plain)
	if !ok {
		return none
	}
	l := limit{text: text, exact: exact, floor: min(near, math.MaxFloat64)}
	if l.inverse = 1 / l.floor; new(big.Rat).SetFloat64(l.floor).Cmp(exact) > 0 {
		l.floor = math.Nextafter(l.floor, 0)
	}
	return l
}

func (l *limit) isExtreme() bool { return l.exact != nil && (l.floor < 1e-280 || l.floor > 1e280) }

// Tolerates reports whether some difference is allowed.
func (j *Judge) Tolerates() bool {
	return j.abs.exact != nil || j.rel.exact != nil || j.ulps > 0 && j.HasFormat
}

// HasAbs reports an absolute limit.
func (l *Limits) HasAbs() bool { return l.abs.exact != nil }

// String names the tolerance: "abs 1e-12 or 4 float32 ULPs". It is empty if values must be equal.
func (j *Judge) String() string {
	var limits []string
	if j.abs.exact != nil {
		limits = append(limits, "abs "+j.abs.text)
	}
	if j.rel.exact != nil {
		limits = append(limits, "rel "+j.rel.text)
	}
	if j.ulps >= 0 && j.HasFormat {
		limits = append(limits, finding.Plural(j.ulps, j.Format.LongName()+" ULP"))
	}
	return strings.Join(limits, " or ")
}

// share is the smaller of the shares of abs and rel that a difference takes.
func (l *Limits) share(v *Judgement) float64 {
	return math.Float64frombits(min(math.Float64bits(v.Rel*l.rel.inverse), math.Float64bits(v.Abs*l.abs.inverse)))
}

// isDoubtful reports a share too close to 1 for float64 to be trusted with it.
func isDoubtful(share float64) bool { return share > 1-1e-12 && share < 1+1e-12 }

// sided moves a share to the side of 1 that it is known to be on.
func sided(share float64, within bool) float64 {
	if within {
		return min(share, 1)
	}
	return max(share, 1+0x1p-52)
}

// exactShare is the smallest share of a limit, on the right side of 1 for certain.
func (l *Limits) exactShare(x, y value, v *Judgement) float64 {
	// Whole arrays can sit right on a limit, as integers do, so those cases are spared big numbers.
	isReal := x.rest == 0 && y.rest == 0 && x.im == 0 && y.im == 0
	used := math.Inf(1)
	if l.abs.exact != nil {
		within := v.Abs <= l.abs.floor
		if !isReal || !subtractsExactly(x.re, y.re) {
			within = x.exactSquare(y).Cmp(square(l.abs.exact)) <= 0
		}
		used = sided(v.Abs*l.abs.inverse, within)
	}
	if l.rel.exact != nil && used > 1 {
		within := l.rel.floor >= 1
		if x != (value{}) && y != (value{}) {
			size, other := x.exactSquare(value{}), y.exactSquare(value{})
			if other.Cmp(size) > 0 {
				size = other
			}
			within = x.exactSquare(y).Cmp(size.Mul(size, square(l.rel.exact))) <= 0
		}
		used = min(used, sided(v.Rel*l.rel.inverse, within))
	}
	return used
}

func square(x *big.Rat) *big.Rat { return new(big.Rat).Mul(x, x) }

// subtractsExactly uses Dekker's fact that the sum less its larger term is always exact.
func subtractsExactly(x, y float64) bool {
	if math.Abs(x) < math.Abs(y) {
		x, y = y, x
	}
	return x-(x-y) == y
}
