package ieee

import "math"

// Value is one datum of a format. It sits in the low bits of Bits; any higher
// bits are ignored. The zero value is a float64 +0.
type Value struct {
	Format Format
	Bits   uint64
}

// Class is the kind of datum that a bit pattern encodes, sign aside.
type Class uint8

// The classes.
const (
	Zero Class = iota
	Subnormal
	Normal
	Infinite
	QuietNaN
	SignalingNaN
)

// String names the class for people.
func (c Class) String() string {
	switch c {
	case Zero:
		return "zero"
	case Subnormal:
		return "subnormal"
	case Normal:
		return "normal"
	case Infinite:
		return "infinite"
	case QuietNaN:
		return "quiet NaN"
	case SignalingNaN:
		return "signaling NaN"
	}
	return "unknown"
}

// magnitude is all bits but the sign. As integers, magnitudes are in the same order as their values.
func (v Value) magnitude() uint64 { return v.Bits & (v.Format.signBit() - 1) }

func (v Value) negative() bool { return v.Bits&v.Format.signBit() != 0 }

// Sign is the sign field: 1 for a negative value, otherwise 0.
func (v Value) Sign() uint64 { return v.Bits >> (v.Format.Width() - 1) & 1 }

// Exponent is the exponent field as stored, with its bias.
func (v Value) Exponent() uint64 { return v.magnitude() >> v.Format.FractionBits() }

// Fraction is the fraction field, without the hidden bit.
func (v Value) Fraction() uint64 { return v.Bits & (v.Format.hiddenBit() - 1) }

// IsNaN reports whether v is a NaN of either kind.
func (v Value) IsNaN() bool { return v.magnitude() > v.Format.infinityBits() }

// IsInf reports whether v is an infinity of either sign.
func (v Value) IsInf() bool { return v.magnitude() == v.Format.infinityBits() }

// IsFinite reports whether v is neither a NaN nor an infinity.
func (v Value) IsFinite() bool { return v.magnitude() < v.Format.infinityBits() }

// Class says what kind of datum v is.
func (v Value) Class() Class {
	switch {
	case v.magnitude() == 0:
		return Zero
	case v.Exponent() == 0:
		return Subnormal
	case v.IsFinite():
		return Normal
	case v.IsInf():
		return Infinite
	case v.Bits&v.Format.quietBit() != 0:
		return QuietNaN
	}
	return SignalingNaN
}

// parts splits the magnitude of a finite v into significand × 2^power.
func (v Value) parts() (significand uint64, power int) {
	significand, exponent := v.Fraction(), int(v.Exponent())
	if exponent > 0 {
		significand |= v.Format.hiddenBit()
	}
	return significand, max(exponent, 1) - v.Format.Bias() - v.Format.FractionBits()
}

// Float64 is v as a float64, which is always exact. A NaN keeps its sign and payload.
func (v Value) Float64() float64 {
	if v.Format == F64 {
		return math.Float64frombits(v.Bits)
	}
	magnitude := F64.infinityBits() | v.Fraction()<<(F64.FractionBits()-v.Format.FractionBits())
	if v.IsFinite() {
		significand, power := v.parts()
		magnitude = math.Float64bits(math.Ldexp(float64(significand), power))
	}
	return math.Float64frombits(F64.signed(v.negative(), magnitude).Bits)
}

// Next is the least value above v, as IEEE 754's nextUp. NaN and +Inf stay as they are.
func (v Value) Next() Value {
	switch {
	case v.IsNaN(), v.IsInf() && !v.negative():
		return v
	case v.negative() && v.magnitude() > 0:
		return v.Format.signed(true, v.magnitude()-1)
	}
	return v.Format.signed(false, v.magnitude()+1)
}

// Prev is the greatest value below v, as IEEE 754's nextDown. NaN and -Inf stay as they are.
func (v Value) Prev() Value { return v.negated().Next().negated() }

func (v Value) negated() Value { return v.Format.signed(!v.negative(), v.magnitude()) }

// ULP is the weight of v's last fraction bit: the gap to its neighbour away
// from zero. It is NaN where v is not finite.
func (v Value) ULP() float64 {
	if !v.IsFinite() {
		return math.NaN()
	}
	_, power := v.parts()
	return math.Ldexp(1, power)
}

// Distance counts the steps of [Value.Next] between a and b. The two zeros are
// 0 apart, and an infinity is one step beyond the largest finite value. It is
// not ok if either is a NaN or their formats differ.
func Distance(a, b Value) (ulps uint64, ok bool) {
	if a.Format != b.Format || a.IsNaN() || b.IsNaN() {
		return 0, false
	}
	x, y := a.magnitude(), b.magnitude()
	if a.negative() != b.negative() {
		return x + y, true
	}
	return max(x, y) - min(x, y), true
}
