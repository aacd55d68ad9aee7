// Package ieee works with the binary floating-point formats float16, bfloat16,
// float32 and float64 as bit patterns: parsing, rounding, printing, neighbours
// and distances. All rounding is to nearest, ties to even, and the results are
// the same on every platform.
package ieee

import (
	"fmt"
	"strings"
)

// Format is a binary floating-point format. The zero value is [F64].
type Format uint8

// The formats.
const (
	F64  Format = iota // IEEE 754 binary64
	F32                // IEEE 754 binary32
	F16                // IEEE 754 binary16
	BF16               // bfloat16: the upper half of a binary32
)

// Formats lists every format, the 16-bit ones first.
func Formats() []Format { return []Format{F16, BF16, F32, F64} }

// FormatNamed finds a format by any of its usual names, in either case:
// f32, fp32, float32, binary32, single and so on.
func FormatNamed(name string) (Format, error) {
	switch strings.ToLower(name) {
	case "f16", "fp16", "float16", "binary16", "half":
		return F16, nil
	case "bf16", "bfloat16", "bfloat":
		return BF16, nil
	case "f32", "fp32", "float32", "binary32", "single", "float":
		return F32, nil
	case "f64", "fp64", "float64", "binary64", "double":
		return F64, nil
	}
	return F64, fmt.Errorf("%q is not a floating-point format; use f16, bf16, f32 or f64", name)
}

type layout struct {
	name, longName             string
	exponentBits, fractionBits int
}

var layouts = [...]layout{
	F64:  {"f64", "float64", 11, 52},
	F32:  {"f32", "float32", 8, 23},
	F16:  {"f16", "float16", 5, 10},
	BF16: {"bf16", "bfloat16", 8, 7},
}

func (f Format) layout() *layout {
	if int(f) >= len(layouts) {
		f = F64
	}
	return &layouts[f]
}

// String is the short name: "f16", "bf16", "f32" or "f64".
func (f Format) String() string { return f.layout().name }

// LongName is the name for prose: "float16", "bfloat16", "float32" or "float64".
func (f Format) LongName() string { return f.layout().longName }

// ExponentBits is the width of the exponent field.
func (f Format) ExponentBits() int { return f.layout().exponentBits }

// FractionBits is the width of the fraction field, without the hidden bit.
func (f Format) FractionBits() int { return f.layout().fractionBits }

// Width is the number of bits in a value.
func (f Format) Width() int { return 1 + f.ExponentBits() + f.FractionBits() }

// Bias is the exponent field of 1.0.
func (f Format) Bias() int { return 1<<(f.ExponentBits()-1) - 1 }

// MarshalText writes the short name.
func (f Format) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads any name that [FormatNamed] knows.
func (f *Format) UnmarshalText(text []byte) (err error) {
	*f, err = FormatNamed(string(text))
	return err
}

func (f Format) signBit() uint64      { return 1 << (f.Width() - 1) }
func (f Format) hiddenBit() uint64    { return 1 << f.FractionBits() }
func (f Format) quietBit() uint64     { return f.hiddenBit() >> 1 }
func (f Format) infinityBits() uint64 { return f.signBit() - f.hiddenBit() }

// signed joins a sign and the other bits of a value.
func (f Format) signed(negative bool, magnitude uint64) Value {
	if negative {
		magnitude |= f.signBit()
	}
	return Value{f, magnitude}
}
