package softfloat

import "github.com/ulpscope/ulpscope/engine/ieee"

// format describes an encoding. The integer types have only a width.
type format struct {
	width     uint
	precision uint // significant bits, the leading one included
	stored    uint // bits below the exponent field: one fewer, except in extF80
	bias      int
	special   int // the exponent field of infinities and NaNs
}

// formats is never written. Its length is a power of two so that any Type indexes it.
var formats = [16]format{
	F16:    {width: 16, precision: 11, stored: 10, bias: 15, special: 31},
	BF16:   {width: 16, precision: 8, stored: 7, bias: 127, special: 255},
	F32:    {width: 32, precision: 24, stored: 23, bias: 127, special: 255},
	F64:    {width: 64, precision: 53, stored: 52, bias: 1023, special: 2047},
	ExtF80: {width: 80, precision: 64, stored: 64, bias: 16383, special: 32767},
	F128:   {width: 128, precision: 113, stored: 112, bias: 16383, special: 32767},
	I32:    {width: 32},
	I64:    {width: 64},
	U32:    {width: 32},
	U64:    {width: 64},
	Bool:   {width: 1},
}

func (t Type) format() *format { return &formats[t%Type(len(formats))] }

// number is a datum freed from its encoding. Subnormals are normalised, so the
// class is never Subnormal. A Normal number is ±sig × 2^(exp−127) with the top
// bit of sig set; its lowest bit may stand for further bits that are not all
// zero. A NaN has its fraction at the top of sig.
type number struct {
	sig      Bits
	exp      int
	negative bool
	class    ieee.Class
}

func (n number) isNaN() bool { return n.class >= ieee.QuietNaN }

// normalised is the number ±sig × 2^(exp−127), whatever the top bit of sig.
func normalised(negative bool, exp int, sig Bits) number {
	if sig.isZero() {
		return number{negative: negative, class: ieee.Zero}
	}
	shift := sig.leadingZeros()
	return number{sig.shl(shift), exp - int(shift), negative, ieee.Normal}
}

func (f *format) storesIntegerBit() bool { return f.stored == f.precision }

func (f *format) exponent(x Bits) int { return int(x.shr(f.stored).Lo) & f.special }

func (f *format) significand(x Bits, field int) Bits {
	if field == 0 || f.storesIntegerBit() {
		return x.low(f.stored)
	}
	return x.low(f.stored).or(power(f.stored))
}

func (f *format) unpack(x Bits) number {
	negative, field := x.bit(f.width-1), f.exponent(x)
	if field != f.special {
		return normalised(negative, max(field, 1)-f.bias+128-int(f.precision), f.significand(x, field))
	}
	n := number{sig: x.shl(129 - f.precision), negative: negative, class: ieee.SignalingNaN}
	if n.sig.isZero() {
		n.class = ieee.Infinite
	} else if n.sig.Hi&topBit != 0 {
		n.class = ieee.QuietNaN
	}
	return n
}

// pack encodes the fields, taking the fraction from the low bits of sig.
func (f *format) pack(negative bool, field int, sig Bits) Bits {
	head := uint64(field) | one(negative)*uint64(f.special+1)
	x := Bits{Lo: head}.shl(f.stored).or(sig.low(f.precision - 1))
	if f.storesIntegerBit() && field != 0 {
		x.Lo |= topBit
	}
	return x
}

func (f *format) zero(negative bool) Bits     { return Bits{Lo: one(negative)}.shl(f.width - 1) }
func (f *format) infinity(negative bool) Bits { return f.pack(negative, f.special, Bits{}) }
