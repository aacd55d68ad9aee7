package gpu

import (
	"math/big"

	"github.com/ulpscope/ulpscope/engine/softfloat"
)

// exact is a rational number, or the square root of one.
type exact struct {
	value  *big.Rat
	isRoot bool
}

// cmp is −1, 0 or +1 as x is below, at or above r.
func (x exact) cmp(r *big.Rat) int {
	switch {
	case !x.isRoot:
		return x.value.Cmp(r)
	case r.Sign() < 0:
		return +1
	default:
		return x.value.Cmp(new(big.Rat).Mul(r, r))
	}
}

// rational is the finite x, exactly.
func rational(x float64) *big.Rat { return new(big.Rat).SetFloat64(x) }

func sum(a, b *big.Rat) *big.Rat { return new(big.Rat).Add(a, b) }

func difference(a, b *big.Rat) *big.Rat { return new(big.Rat).Sub(a, b) }

func midpoint(a, b float64) *big.Rat {
	total := sum(rational(a), rational(b))
	return total.Quo(total, rational(2))
}

// grid is the finite floats of a type from +0 up. Their bit patterns are in order.
type grid struct{ t softfloat.Type }

func (g grid) value(pattern uint64) float64 { return valueOf(g.t, softfloat.Bits{Lo: pattern}) }

func (g grid) at(pattern uint64) *big.Rat { return rational(g.value(pattern)) }

func (g grid) largest() uint64 { return g.t.Infinity(false).Lo - 1 }

func (g grid) smallestNormal() uint64 { return 1 << (g.t.Precision() - 1) }

// first finds the first float from which on reached holds, or else the infinity.
func (g grid) first(reached func(*big.Rat) bool) uint64 {
	low, high := uint64(0), g.largest()+1
	for low < high {
		if middle := low + (high-low)/2; reached(g.at(middle)) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}

// ulps is n times the smallest gap between two floats that have x between them, so
// at a power of two it counts the lower gap. Beyond the floats it counts the last gap.
func (g grid) ulps(n float64, x exact) *big.Rat {
	above := min(max(1, g.first(func(f *big.Rat) bool { return x.cmp(f) <= 0 })), g.largest())
	gap := difference(g.at(above), g.at(above-1))
	return gap.Mul(gap, rational(n*float64(int64(1)<<spareBits(g.t))))
}

// within finds the least and the greatest float within n ULPs of x.
func (g grid) within(n float64, x exact) (least, most uint64) {
	bound := g.ulps(n, x)
	least = g.first(func(f *big.Rat) bool { return x.cmp(sum(f, bound)) <= 0 })
	most = g.first(func(f *big.Rat) bool { return x.cmp(difference(f, bound)) < 0 }) - 1
	return least, most
}
