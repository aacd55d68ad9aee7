package softfloat

import (
	"math/bits"

	"github.com/ulpscope/ulpscope/engine/ieee"
)

// What is dropped in rounding is held as a fraction of the last place kept, in
// 64 bits. It rounds up if adding one of these to it carries.
const (
	never     = 0
	aboveHalf = 1<<63 - 1
	fromHalf  = 1 << 63
	ifAny     = 1<<64 - 1
)

// thresholds is the whole definition of the rounding directions. It is never written.
var thresholds = [8][4]uint64{
	//          +even      +odd      −even      −odd
	NearEven:   {aboveHalf, fromHalf, aboveHalf, fromHalf},
	NearMaxMag: {fromHalf, fromHalf, fromHalf, fromHalf},
	MinMag:     {never, never, never, never},
	Min:        {never, never, ifAny, ifAny},
	Max:        {ifAny, ifAny, never, never},
	Odd:        {ifAny, never, ifAny, never},
}

// increment is 1 if the magnitude kept + rest/2^64 rounds up, and otherwise 0.
func (r Rounding) increment(sign, kept, rest uint64) uint64 {
	_, carry := bits.Add64(rest, thresholds[r&7][(sign<<1|kept&1)&3], 0)
	return carry
}

// cut rounds the lowest drop bits off n's significand.
func (r Rounding) cut(n number, drop uint) (kept Bits, inexact bool) {
	rest := uint64(1)
	if drop <= 128 {
		kept, rest = n.sig.shr(drop), n.sig.shl(128-drop).top()
	}
	return kept.add(Bits{Lo: r.increment(one(n.negative), kept.Lo, rest)}), rest != 0
}

// encode rounds any number but a NaN to the format's full precision.
func (f *format) encode(m *Mode, n number) (Bits, Flags) { return f.round(m, n, f.precision) }

// round owns overflow, underflow and inexactness for every format. It takes any
// number but a NaN, and keeps at most precision bits of it.
func (f *format) round(m *Mode, n number, precision uint) (Bits, Flags) {
	switch n.class {
	case ieee.Zero:
		return f.zero(n.negative), 0
	case ieee.Infinite:
		return f.infinity(n.negative), 0
	}
	field, drop := n.exp+f.bias, 128-precision
	ifInexact := Inexact
	if field < 1 {
		if field < 0 || m.Tininess == BeforeRounding || !m.Rounding.reachesNextBinade(n, precision) {
			ifInexact |= Underflow
		}
		field, drop = 1, drop+uint(1-field)
	}
	kept, inexact := m.Rounding.cut(n, drop)
	// The bits above the fraction are 0 for a subnormal, and 2 after a carry.
	field += int(kept.shr(precision-1).Lo) - 1
	if field >= f.special {
		return f.overflowed(m.Rounding, n.negative, precision), Overflow | Inexact
	}
	return f.pack(n.negative, field, kept.shl(f.precision-precision)), ifInexact * Flags(one(inexact))
}

func (r Rounding) reachesNextBinade(n number, precision uint) bool {
	kept, _ := r.cut(n, 128-precision)
	return kept.bit(precision)
}

// overflowed is an infinity if the direction would ever round up from the
// largest finite number, whose last bit is odd, and otherwise that number.
func (f *format) overflowed(r Rounding, negative bool, precision uint) Bits {
	if r.increment(one(negative), 1, ifAny) != 0 {
		return f.infinity(negative)
	}
	return f.pack(negative, f.special-1, Bits{ifAny, ifAny}.shl(f.precision-precision))
}
