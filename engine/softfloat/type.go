package softfloat

import (
	"fmt"

	"github.com/ulpscope/ulpscope/engine/ieee"
)

// Bits is an operand or a result of any [Type], in the low bits of a 128-bit
// word. An extF80 has its sign and exponent in Hi and its significand in Lo.
// Signed integers are two's complement and are not sign-extended. Bits beyond
// the type's width are ignored in operands and clear in results.
type Bits struct{ Hi, Lo uint64 }

// Type is the type of an operand or a result.
type Type uint8

// The types.
const (
	F16 Type = iota
	BF16
	F32
	F64
	ExtF80
	F128
	I32
	I64
	U32
	U64
	Bool // the result of a comparison: 0 or 1
)

// String is TestFloat's name: "f16", "extF80", "ui32".
func (t Type) String() string {
	return nameOf(t, "f16", "bf16", "f32", "f64", "extF80", "f128", "i32", "i64", "ui32", "ui64", "bool")
}

// IsFloat reports whether t is a floating-point type.
func (t Type) IsFloat() bool { return t <= F128 }

// IsInteger reports whether t is one of the four integer types.
func (t Type) IsInteger() bool { return I32 <= t && t <= U64 }

// IsSigned reports whether t has negative values.
func (t Type) IsSigned() bool { return t <= I64 }

// Width is the number of bits in a value.
func (t Type) Width() int { return int(t.format().width) }

// Digits is the number of hexadecimal digits that TestFloat writes.
func (t Type) Digits() int { return (t.Width() + 3) / 4 }

// Hex writes x as TestFloat does: Digits digits, in upper case.
func (t Type) Hex(x Bits) string {
	x = x.low(t.format().width)
	return fmt.Sprintf("%016X%016X", x.Hi, x.Lo)[32-t.Digits():]
}

// Precision is the number of significant bits of a floating-point type, the
// leading one included. Like the other methods that describe a floating-point
// format, it has no meaning for other types.
func (t Type) Precision() int { return int(t.format().precision) }

// ExponentBits is the width of the exponent field.
func (t Type) ExponentBits() int { return int(t.format().width - 1 - t.format().stored) }

// Bias is the exponent field of 1.0. The normal numbers have exponents from
// 1−Bias to Bias.
func (t Type) Bias() int { return t.format().bias }

// Negative reports whether the sign bit of x is set. It serves the integer
// types too.
func (t Type) Negative(x Bits) bool { return t.IsSigned() && x.bit(t.format().width-1) }

// Negate flips the sign bit of a floating-point value.
func (t Type) Negate(x Bits) Bits { return x.xor(power(t.format().width - 1)) }

// Fields splits a floating-point value into its sign, its biased exponent and
// the Precision−1 bits of its fraction. The integer bit of an extF80 is left out.
func (t Type) Fields(x Bits) (negative bool, exponent int, fraction Bits) {
	f := t.format()
	return x.bit(f.width - 1), f.exponent(x), x.low(f.precision - 1)
}

// FromFields is the inverse of Fields. It drops bits that do not fit a field,
// and gives an extF80 the integer bit that its exponent calls for.
func (t Type) FromFields(negative bool, exponent int, fraction Bits) Bits {
	f := t.format()
	return f.pack(negative, exponent&f.special, fraction)
}

// Zero is a floating-point zero.
func (t Type) Zero(negative bool) Bits { return t.format().zero(negative) }

// Infinity is a floating-point infinity.
func (t Type) Infinity(negative bool) Bits { return t.format().infinity(negative) }

// Class says what kind of datum a floating-point value is. A value of another
// type is Zero or Normal.
func (t Type) Class(x Bits) ieee.Class {
	f := t.format()
	if !t.IsFloat() {
		if x.low(f.width).isZero() {
			return ieee.Zero
		}
		return ieee.Normal
	}
	n := f.unpack(x)
	if n.class == ieee.Normal && n.exp < 1-f.bias {
		return ieee.Subnormal
	}
	return n.class
}

// IsNaN reports whether x is a NaN, quiet or signaling.
func (t Type) IsNaN(x Bits) bool {
	f := t.format()
	return t.IsFloat() && f.exponent(x) == f.special && !x.low(f.precision-1).isZero()
}

// Canonical reports whether x is an encoding that arithmetic can produce. Only
// an extF80 whose integer bit contradicts its exponent is not.
func (t Type) Canonical(x Bits) bool {
	return t != ExtF80 || x.bit(63) == (t.format().exponent(x) != 0)
}

// Value gives a finite value, of any type, as ±significand × 2^exponent. For a
// floating-point value 2^exponent is one unit in the last place.
func (t Type) Value(x Bits) (negative bool, significand Bits, exponent int) {
	f := t.format()
	negative = t.Negative(x)
	if !t.IsFloat() {
		if negative {
			x = Bits{}.sub(x)
		}
		return negative, x.low(f.width), 0
	}
	field := f.exponent(x)
	return negative, f.significand(x, field), max(field, 1) - f.bias - int(f.precision-1)
}
